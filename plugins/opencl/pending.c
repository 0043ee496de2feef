#include "pending.h"

#include <sys/param.h>
#include <utlist.h>

enum { LOOKS_A_WAIT = 64 };

/* Only to bound memory. Polling NVIDIA's driver every 64 launches slowed each by a third. */
enum { ENQUEUES_A_HARVEST = 4096 };

/* No clock reads so little. Mesa 22's rusticl gives every command the same few nanoseconds. */
enum { PLACEHOLDER_NS = 1000 };

#define LOCK_PATIENCE_NS (100 * GTALLY_NS_PER_MS)

void pending_init(pending_list *list)
{
    *list = (pending_list){.is_out_of_order = list->is_out_of_order};
    /* Releasing an event may run the program's destructor callbacks, which may call us. */
    pthread_mutexattr_t checked;
    pthread_mutexattr_init(&checked);
    pthread_mutexattr_settype(&checked, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&list->harvesting, &checked);
    pthread_mutexattr_destroy(&checked);
}

void pending_add(pending_list *list, pending_command *command)
{
    list->count++;
    command->later = list->arrived;
    while (!atomic_compare_exchange_weak(&list->arrived, &command->later, command))
        continue;
}

static bool lock(pending_list *list, bool waits)
{
    if (pthread_mutex_trylock(&list->harvesting) == 0)
        return true;
    const uint64_t limit_ns = gtally_clock_ns(CLOCK_REALTIME) + LOCK_PATIENCE_NS;
    const struct timespec limit = {(time_t)(limit_ns / GTALLY_NS_PER_S),
                                   (long)(limit_ns % GTALLY_NS_PER_S)};
    return waits && pthread_mutex_timedlock(&list->harvesting, &limit) == 0;
}

static void take_arrivals(pending_list *list)
{
    pending_command *newest = atomic_exchange(&list->arrived, NULL);
    pending_command *in_order = NULL;
    for (pending_command *command = newest, *earlier; command; command = earlier) {
        earlier = command->later;
        command->later = in_order;
        in_order = command;
    }
    if (!newest)
        return;
    *(list->oldest ? &list->newest->later : &list->oldest) = in_order;
    list->newest = newest;
}

static cl_int status_of(const pending_command *command)
{
    cl_int status;
    const cl_int result = next.clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, NULL);
    return result == CL_SUCCESS ? status : result;
}

static bool read_time(const pending_command *command, cl_profiling_info name, uint64_t *time)
{
    return next.clGetEventProfilingInfo(command->event, name, sizeof *time, time, NULL) ==
           CL_SUCCESS;
}

/* Its arguments say what it would have done. */
static void mark_not_run(pending_command *command, gtally_missing reason)
{
    command->untimed = reason;
    for (int i = 0; i < RAW_COUNT; i++) {
        if (gtally_raw_reason(command->raws[i]) == GTALLY_PRESENT)
            command->raws[i] = gtally_raw_missing(reason);
    }
}

static void read_result(pending_command *command, cl_int status)
{
    static atomic_flag said_failure = ATOMIC_FLAG_INIT;
    static atomic_flag said_untimed = ATOMIC_FLAG_INIT;
    command_times *times = &command->times;
    if (status != CL_COMPLETE) {
        mark_not_run(command, GTALLY_MISSING_DRIVER);
        if (!atomic_flag_test_and_set(&said_failure))
            layer_note(GTALLY_LOG_WARNING,
                       "an OpenCL command failed or was cancelled (status %d), so it has no values",
                       status);
    } else if (read_time(command, CL_PROFILING_COMMAND_START, &times->start) &&
               read_time(command, CL_PROFILING_COMMAND_END, &times->end) &&
               times->start > PLACEHOLDER_NS && times->start <= times->end) {
        read_time(command, CL_PROFILING_COMMAND_QUEUED, &times->queued);
    } else {
        command->untimed = GTALLY_MISSING_DRIVER;
        if (!atomic_flag_test_and_set(&said_untimed))
            layer_note(GTALLY_LOG_WARNING,
                       "the OpenCL driver gave no valid times for some commands: try a newer one");
    }
}

/* Unlinks those that have ended. Behind one that has not, an in-order queue has none. */
static pending_command *take_ended(pending_list *list, bool looks_at_all)
{
    pending_command *ended = NULL;
    pending_command **tail = &ended;
    pending_command *kept = NULL;
    pending_command **link = &list->oldest;
    while (*link) {
        pending_command *command = *link;
        const cl_int status = status_of(command);
        if (status > CL_COMPLETE && !looks_at_all)
            break;
        if (status > CL_COMPLETE) {
            kept = command;
            link = &command->later;
            continue;
        }
        read_result(command, status);
        *link = command->later;
        *tail = command;
        tail = &command->later;
    }
    if (!*link)
        list->newest = kept;
    *tail = NULL;
    return ended;
}

static void report(pending_list *list, pending_command *command, uint64_t now_ns)
{
    measured_device *device = command->device;
    command_times *times = &command->times;
    if (command->untimed) {
        command->raws[RAW_ELAPSED] = command->raws[RAW_DURATION] =
            gtally_raw_missing(command->untimed);
    } else {
        times->seen_ns = now_ns;
        const uint64_t offset = (uint64_t)device_clock_offset(device, times);
        command->report.start_ns = times->start + offset;
        command->report.end_ns = times->end + offset;
        command->raws[RAW_DURATION] = (double)(times->end - times->start);
        command->raws[RAW_ELAPSED] = (double)busy_time_claim(&list->busy, times->start, times->end);
        if (!list->is_out_of_order)
            busy_time_forget(&list->busy, times->start);
    }
    double values[RAW_COUNT];
    for (uint32_t i = 0; i < device->raw_count; i++)
        values[i] = command->raws[device->raws[i]];
    gtally_reported_event event = command->report;
    event.values = values;
    sink->report(device->host, &event);
}

static int by_end(const pending_command *a, const pending_command *b)
{
    return (a->times.end > b->times.end) - (a->times.end < b->times.end);
}

static void report_all(pending_list *list, pending_command *commands, bool releases)
{
    if (list->is_out_of_order)
        LL_SORT2(commands, by_end, later);
    const uint64_t now_ns = gtally_monotonic_ns();
    for (pending_command *later; commands; commands = later) {
        later = commands->later;
        report(list, commands, now_ns);
        if (releases)
            next.clReleaseEvent(commands->event);
        free(commands);
        list->count--;
    }
}

/* No event is released, as the last one would take its queue and context apart during the exit. */
static void harvest_last(pending_list *list)
{
    report_all(list, take_ended(list, true), false);
    size_t count = 0;
    for (pending_command *command = list->oldest; command; command = command->later, count++)
        mark_not_run(command, GTALLY_MISSING_UNFINISHED);
    report_all(list, list->oldest, false);
    list->oldest = NULL;
    if (count)
        layer_note(GTALLY_LOG_ERROR,
                   "the program ended with %zu OpenCL command%s unfinished: let it complete its "
                   "user events and call clFinish before it exits",
                   count, count == 1 ? "" : "s");
}

/* A harvest of an out-of-order queue looks at all that is left, so enough calls must pay for it. */
static bool is_due(pending_list *list, harvest_kind kind)
{
    if (kind >= HARVEST_ALL)
        return true;
    const size_t calls = ++list->calls;
    const size_t cost = list->is_out_of_order ? list->left : 0;
    return kind == HARVEST_AFTER_WAIT ? calls * LOOKS_A_WAIT >= cost
                                      : calls >= MAX(cost, ENQUEUES_A_HARVEST);
}

bool pending_harvest(pending_list *list, harvest_kind kind)
{
    if (!list->count)
        return true;
    if (!is_due(list, kind) || !lock(list, kind >= HARVEST_ALL))
        return false;
    take_arrivals(list);
    if (kind == HARVEST_LAST)
        harvest_last(list);
    else
        report_all(list, take_ended(list, list->is_out_of_order), true);
    list->calls = 0;
    list->left = list->count;
    const bool is_empty = !list->oldest;
    pthread_mutex_unlock(&list->harvesting);
    return is_empty;
}

cl_int pending_count_references(pending_list *list, cl_event event, size_t size, void *value,
                                size_t *size_ret)
{
    const bool is_locked = lock(list, true);
    const cl_int result =
        next.clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, size, value, size_ret);
    if (!is_locked)
        return result;
    take_arrivals(list);
    const pending_command *command = list->oldest;
    while (command && command->event != event)
        command = command->later;
    if (command && value && result == CL_SUCCESS)
        --*(cl_uint *)value;
    pthread_mutex_unlock(&list->harvesting);
    return result;
}
