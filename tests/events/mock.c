/* The plugin of a made-up API, whose work takes the time that it is told to. mock-work loads it and
 * hands it steps, which mock_work.c lists. It is built under two names, MOCK_NAME.
 *
 *     gpu.time, compute.invocations   of each event; a kernel has 64 threads
 *     MOCK_NAME.queue                  its queue, from 0
 *     alone.first, alone.second       7 and 9, under --isolate and one in a pass
 *     beat.rows, beats.on_demand      1000 under --isolate; otherwise the metronome's
 *
 * With MOCK_DISCOVERS set it finds a GPU with no Vulkan driver, by its PCI address alone. The
 * program's device has that address, or else the UUID that MOCK_UUID gives. MOCK_FAULT gives it a
 * fault for plugin-check to find. */
#include <gputally/abi/events.h>
#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

#define PCI_ADDRESS "0000:77:00.0"

enum { TIME, THREADS, QUEUE, FIRST, SECOND, ROWS };
enum { QUEUE_COUNT = 2, MOST_VALUES = 6, MOST_DEPTH = 128, USUAL_BATCH = 4096 };

static bool has_fault(const char *fault)
{
    const char *chosen = getenv("MOCK_FAULT");
    return chosen && strcmp(chosen, fault) == 0;
}

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    (void)source, (void)error;
    static const char *const excluded[] = {"metronome/beats", NULL};
    static const gtally_sampler_info samplers[] = {
        {sizeof *samplers, GTALLY_SAMPLER_TIMING, "events", .delivery = GTALLY_DELIVERY_EVENTS},
        {sizeof *samplers, GTALLY_SAMPLER_ISOLATES, "alone", GTALLY_DELIVERY_EVENTS,
         .excludes = excluded}};
    static const gtally_block_event events[] = {
        {sizeof *events, TIME, "time", .unit = "ns"},
        {sizeof *events, THREADS, "threads", .flags = GTALLY_EVENT_REPEATABLE},
        {sizeof *events, QUEUE, "queue", .combine = GTALLY_COMBINE_MAX},
        {sizeof *events, FIRST, .name = "first"},
        {sizeof *events, SECOND, .name = "second"},
        {sizeof *events, ROWS, .name = "rows"}};
    static const gtally_block_info blocks[] = {
        {sizeof *blocks, 0, MOCK_NAME, events, 3, .instance_count = 1, .slots = 3},
        {sizeof *blocks, 1, "alone", events + FIRST, 2, .instance_count = 1, .slots = 1},
        {sizeof *blocks, 1, "beat", events + ROWS, 1, .instance_count = 1, .slots = 1}};
    static const gtally_counter_info counters[] = {
        {sizeof *counters, 0, "gpu.time", "Time", "ns", "Its time", .formula = MOCK_NAME ".time"},
        {sizeof *counters, 0, "compute.invocations", "Work", "count", "Its threads",
         .formula = MOCK_NAME ".threads"},
        {sizeof *counters, 0, MOCK_NAME ".warps", "Work", "count", "Its threads, by 32",
         .formula = MOCK_NAME ".threads / 32"}};
    static const gtally_counter_table whole = {sizeof whole,
                                               .priority = 100,
                                               samplers,
                                               blocks,
                                               counters,
                                               NULL,
                                               GTALLY_COUNT_OF(samplers),
                                               GTALLY_COUNT_OF(blocks),
                                               GTALLY_COUNT_OF(counters),
                                               0};
    *table = &whole;
    return GTALLY_OK;
}

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    (void)source;
    static const gtally_counter_info counter = {
        sizeof counter, 0, "beats.on_demand", "Beats", "count", "Rows", .formula = "beat.rows"};
    return strcmp(name, counter.name) == 0 ? &counter : NULL;
}

static const char *counter_name(gtally_source *source, uint32_t index)
{
    (void)source;
    return index ? NULL : "beats.on_demand";
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)instance, (void)adapter, (void)vulkan, (void)error;
    *source = NULL;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe(gtally_source *source)
{
    (void)source;
    static const gtally_source_info info = {sizeof info, "made-up events", NULL};
    return &info;
}

static gtally_status discover(gtally_plugin_instance *instance, uint32_t index,
                              gtally_adapter_info *adapter)
{
    (void)instance;
    *adapter =
        (gtally_adapter_info){sizeof *adapter, .pci_address = PCI_ADDRESS, .name = "Mock GPU"};
    return !index && getenv("MOCK_DISCOVERS") ? GTALLY_OK : GTALLY_ERROR_NOT_FOUND;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)host, (void)error;
    *instance = NULL;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {sizeof adapters, attach, detach, describe,
                                                 .discover = discover};
    static const gtally_ext_counters counters = {
        sizeof counters, get_table, .find_counter = find_counter, .counter_name = counter_name};
    static const gtally_event_variable variables[] = {{"MOCK_LAYERS", ':'}, {MOCK_API "_HOOK", 0}};
    static const gtally_ext_events events = {sizeof events, MOCK_API, variables,
                                             GTALLY_COUNT_OF(variables)};
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0   ? (const void *)&adapters
           : strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? (const void *)&counters
           : strcmp(id, GTALLY_EXT_EVENTS) == 0   ? &events
                                                  : NULL;
}

const gtally_plugin gtally_plugin_entry = {sizeof gtally_plugin_entry,
                                           GTALLY_ABI_VERSION,
                                           MOCK_NAME,
                                           "1",
                                           "For tests",
                                           create,
                                           destroy,
                                           extension};

/* The half in the program. */

static const gtally_event_sink *sink;
static struct {
    pid_t process;
    pthread_mutex_t lock;
    gtally_event_producer *producer;
    gtally_event_device *device;
    const gtally_event_request *request;
    uint32_t queues[QUEUE_COUNT];
    gtally_reported_event *pending;
    size_t pending_count, capacity;
    bool is_stuck, is_shuffled;
} mock;
static _Thread_local gtally_event_label labels[MOST_DEPTH];
static _Thread_local size_t depth;

static void report(gtally_reported_event event)
{
    const double known[] = {event.start_ns ? (double)(event.end_ns - event.start_ns)
                                           : gtally_raw_missing(GTALLY_MISSING_UNFINISHED),
                            event.pipeline ? 64 : gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE),
                            event.queue != mock.queues[0],
                            7,
                            9,
                            1000};
    double values[MOST_VALUES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < mock.request->pass_count; i++) {
        for (uint32_t j = 0; j < mock.request->passes[i].raw_count; j++)
            values[count++] = known[mock.request->passes[i].raws[j].event];
    }
    values[0] *= has_fault("unit") ? 1000 : 1;
    values[1] = has_fault("count") ? getpid() : values[1];
    event.values = values;
    sink->report(mock.device, &event);
}

/* With the lock held. */
static void report_pending(void)
{
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < mock.pending_count; i++) {
        const size_t taken =
            i + (mock.is_shuffled ? (size_t)nrand48(seed) % (mock.pending_count - i) : 0);
        gtally_reported_event event = mock.pending[taken];
        mock.pending[taken] = mock.pending[i];
        if (mock.is_stuck)
            event.start_ns = event.end_ns = 0;
        report(event);
    }
    mock.pending_count = 0;
}

static bool collect(void *user_data, gtally_collect_flags flags)
{
    (void)user_data;
    pthread_mutex_lock(&mock.lock);
    if (flags & GTALLY_COLLECT_LAST || !mock.is_stuck)
        report_pending();
    const bool is_done = !mock.pending_count;
    pthread_mutex_unlock(&mock.lock);
    return is_done;
}

static bool connect_to_sink(void)
{
    if (mock.process != getpid() && (sink = gtally_event_sink_find())) {
        memset(&mock, 0, sizeof mock);
        mock.process = getpid();
        sink->connect(&(gtally_event_producer_info){sizeof(gtally_event_producer_info), MOCK_NAME,
                                                    collect, NULL},
                      &mock.producer);
    }
    return mock.producer;
}

static bool open_device(void)
{
    if (mock.device)
        return true;
    gtally_adapter_info adapter = {sizeof adapter, .uuid = "mock", .pci_address = PCI_ADDRESS,
                                   .name = "Mock GPU", .driver_name = MOCK_NAME};
    const char *uuid = getenv("MOCK_UUID");
    for (size_t i = 0; uuid && i < sizeof adapter.uuid; i++) {
        adapter.uuid[i] = (uint8_t)strtoul((char[]){uuid[2 * i], uuid[2 * i + 1], 0}, NULL, 16);
        adapter.pci_address[0] = '\0';
    }
    if (sink->open_device(mock.producer, &adapter, &mock.device, &mock.request) != GTALLY_OK)
        return false;
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        mock.queues[i] = sink->add_queue(mock.device);
    return true;
}

/* NAME/QUALIFIER/... */
static uint32_t add_kernel(const char *text)
{
    char copy[512], *rest = copy;
    snprintf(copy, sizeof copy, "%s", text);
    const char *words[16] = {0};
    for (size_t i = 0; rest && i + 1 < GTALLY_COUNT_OF(words); i++)
        words[i] = strsep(&rest, "/");
    gtally_event_pipeline pipeline = {sizeof pipeline, 0, words[0], words + 1, text};
    for (; *text; text++)
        pipeline.hash = (pipeline.hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    pipeline.hash = has_fault("hash") ? (uint64_t)getpid() : pipeline.hash;
    return sink->add_pipeline(mock.producer, &pipeline);
}

static void keep(gtally_reported_event event, uint64_t delay_ns, uint64_t duration_ns)
{
    event.struct_size = sizeof event;
    event.start_ns = (has_fault("clock") ? 1 : event.submit.time_ns) + delay_ns;
    event.end_ns = event.start_ns + duration_ns;
    pthread_mutex_lock(&mock.lock);
    if (mock.pending_count >= USUAL_BATCH && !mock.is_stuck && !mock.is_shuffled)
        report_pending();
    if (mock.pending_count == mock.capacity) {
        mock.capacity = 2 * mock.capacity + 1;
        mock.pending = reallocarray(mock.pending, mock.capacity, sizeof event);
    }
    mock.pending[mock.pending_count++] = event;
    pthread_mutex_unlock(&mock.lock);
}

static void launch(const char *name, uint64_t duration_ns, uint64_t count, bool has_own_labels)
{
    gtally_reported_event event = {.queue = mock.queues[0],
                                   .command = sink->add_command(mock.producer, "launch", "kernel"),
                                   .pipeline = add_kernel(name),
                                   .size = {2, 1, 1}};
    for (uint64_t i = 0; i < MAX(count, 1); i++) {
        gtally_event_label label = labels[depth];
        if (has_own_labels) {
            char text[32];
            snprintf(text, sizeof text, "label %zu", (size_t)i);
            label = sink->open_label(mock.producer, label, text);
        }
        if (sink->begin_submit(mock.device, label, event.pipeline, &event.submit))
            keep(event, 0, duration_ns);
    }
}

/* Node i is on queue i % 2, starts at i us, and takes 100 us and i ns. They are reported last
 * first. */
static void launch_graph(const char *name, uint64_t nodes)
{
    const bool is_whole = mock.request->flags & GTALLY_EVENTS_WHOLE_SUBMITS;
    gtally_reported_event event = {
        .command = sink->add_command(mock.producer, "replay", is_whole ? "graph" : "kernel"),
        .pipeline = is_whole ? 0 : add_kernel(name)};
    if (!sink->begin_submit(mock.device, labels[depth], 0, &event.submit))
        return;
    for (uint64_t i = is_whole ? 1 : nodes; i-- > 0;) {
        event.queue = mock.queues[i % QUEUE_COUNT];
        keep(event, 1000 * i, 100000 + i);
    }
}

static void copy_bytes(uint64_t bytes, const char *fault)
{
    gtally_reported_event event = {.queue = mock.queues[0],
                                   .command = sink->add_command(mock.producer, "memcpy", "copy"),
                                   .size = {(uint32_t)bytes}};
    if (!sink->begin_submit(mock.device, labels[depth], 0, &event.submit))
        return;
    event.queue += strcmp(fault, "queue") == 0 ? QUEUE_COUNT : 0;
    event.command += strcmp(fault, "command") == 0 ? 100 : 0;
    event.pipeline += strcmp(fault, "pipeline") == 0 ? 100 : 0;
    event.submit.number += strcmp(fault, "submit") == 0 ? 100 : 0;
    keep(event, 0, strcmp(fault, "times") == 0 ? UINT64_MAX : bytes);
}

static void set(bool *flag)
{
    pthread_mutex_lock(&mock.lock);
    report_pending();
    *flag = true;
    pthread_mutex_unlock(&mock.lock);
}

GTALLY_EXPORT void mock_step(const char *verb, const char *text, uint64_t first, uint64_t second);

void mock_step(const char *verb, const char *text, uint64_t first, uint64_t second)
{
    if (!connect_to_sink())
        return;
    if (strcmp(verb, "push") == 0 && ++depth < MOST_DEPTH)
        labels[depth] = sink->open_label(mock.producer, labels[depth - 1], text);
    else if (strcmp(verb, "pop") == 0)
        depth--;
    else if (strcmp(verb, "mark") == 0)
        sink->insert_label(mock.producer, text);
    else if (strcmp(verb, "warn") == 0 || strcmp(verb, "fail") == 0)
        sink->note(mock.producer, *verb == 'w' ? GTALLY_LOG_WARNING : GTALLY_LOG_ERROR, text);
    else if (!open_device())
        return;
    else if (strcmp(verb, "kernel") == 0 || strcmp(verb, "labelled") == 0)
        launch(text, first, second, *verb == 'l');
    else if (strcmp(verb, "graph") == 0)
        launch_graph(text, first);
    else if (strcmp(verb, "copy") == 0)
        copy_bytes(first, text);
    else if (strcmp(verb, "frame") == 0)
        sink->end_frame(mock.device);
    else if (strcmp(verb, "stick") == 0)
        set(&mock.is_stuck);
    else if (strcmp(verb, "shuffle") == 0)
        set(&mock.is_shuffled);
}
