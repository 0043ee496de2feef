#include "cuda/program/activity.h"

#include "cuda/counters.h"
#include "cuda/program/buffers.h"
#include "cuda/program/devices.h"
#include "cuda/program/kernels.h"
#include "cuda/program/launches.h"
#include "cuda/program/tracer.h"

#include <sys/param.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

typedef enum work_type {
    WORK_KERNEL,
    WORK_COPY_TO_DEVICE,
    WORK_COPY_TO_HOST,
    WORK_COPY_ON_DEVICE,
    WORK_COPY_TO_PEER,
    WORK_OTHER_COPY,
    WORK_FILL,
    WORK_GRAPH,
    WORK_TYPE_COUNT
} work_type;

/* A command stands for all the forms of its call, and for such a node of a graph. */
static const struct {
    const char *name;
    const char *kind;
} commands[WORK_TYPE_COUNT] = {
    [WORK_KERNEL] = {"cuLaunchKernel", "kernel"},
    [WORK_COPY_TO_DEVICE] = {"cuMemcpyHtoD", "copy"},
    [WORK_COPY_TO_HOST] = {"cuMemcpyDtoH", "copy"},
    [WORK_COPY_ON_DEVICE] = {"cuMemcpyDtoD", "copy"},
    [WORK_COPY_TO_PEER] = {"cuMemcpyPeer", "copy"},
    [WORK_OTHER_COPY] = {"cuMemcpy", "copy"},
    [WORK_FILL] = {"cuMemset", "fill"},
    [WORK_GRAPH] = {"cuGraphLaunch", "graph"},
};

typedef struct stream_id {
    uint32_t device, context, stream;
} stream_id;

/* What the kinds of record have in common. */
typedef struct activity {
    work_type type;
    uint32_t correlation;
    stream_id stream;
    uint64_t start_ns, end_ns;
    uint64_t bytes;
    const CUpti_ActivityKernel9 *kernel;
} activity;

#define ACTIVITY_OF(record, type_, ...) \
    (activity) \
    { \
        (type_), (record)->correlationId, \
            {(record)->deviceId, (record)->contextId, (record)->streamId}, (record)->start, \
            (record)->end, __VA_ARGS__ \
    }

typedef struct stream_queue {
    UT_hash_handle hh;
    stream_id stream;
    uint32_t id;
    uint64_t last_end_ns;
} stream_queue;

static stream_queue *queues;

static work_type type_of_copy(const CUpti_ActivityMemcpy5 *copy)
{
    switch (copy->copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
        return WORK_COPY_TO_DEVICE;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
        return WORK_COPY_TO_HOST;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOD:
        return WORK_COPY_ON_DEVICE;
    default:
        return WORK_OTHER_COPY;
    }
}

static bool read_record(const CUpti_Activity *record, activity *work)
{
    const CUpti_ActivityKernel9 *kernel = (const void *)record;
    const CUpti_ActivityMemcpy5 *copy = (const void *)record;
    const CUpti_ActivityMemcpyPtoP4 *peer_copy = (const void *)record;
    const CUpti_ActivityMemset4 *fill = (const void *)record;
    const CUpti_ActivityGraphTrace2 *graph = (const void *)record;
    switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        *work = ACTIVITY_OF(kernel, WORK_KERNEL, 0, kernel);
        return true;
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        *work = ACTIVITY_OF(copy, type_of_copy(copy), copy->bytes, NULL);
        return true;
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        *work = ACTIVITY_OF(peer_copy, WORK_COPY_TO_PEER, peer_copy->bytes, NULL);
        return true;
    case CUPTI_ACTIVITY_KIND_MEMSET:
        *work = ACTIVITY_OF(fill, WORK_FILL, fill->bytes, NULL);
        return true;
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
        *work = ACTIVITY_OF(graph, WORK_GRAPH, 0, NULL);
        return true;
    default:
        return false;
    }
}

static stream_queue *queue_of(const cuda_device *device, const stream_id *stream)
{
    stream_queue *queue;
    HASH_FIND(hh, queues, stream, sizeof *stream, queue);
    if (queue || !(queue = calloc(1, sizeof *queue)))
        return queue;
    queue->stream = *stream;
    queue->id = tracer.sink->add_queue(device->measured);
    HASH_ADD(hh, queues, stream, sizeof *stream, queue);
    if (queue->hh.tbl)
        return queue;
    free(queue);
    return NULL;
}

static uint32_t command_of(work_type type)
{
    static uint32_t ids[WORK_TYPE_COUNT];
    if (!ids[type])
        ids[type] =
            tracer.sink->add_command(tracer_producer(), commands[type].name, commands[type].kind);
    return ids[type];
}

/* The driver gives a kernel all the shared memory that it can use, unless it asked for a split. */
static double occupancy_of(architecture sm, const CUpti_ActivityKernel9 *kernel, uint32_t threads,
                           uint32_t shared_bytes)
{
    if (kernel->isSharedMemoryCarveoutRequested)
        sm.shared_kib = kernel->sharedMemoryExecuted >> 10;
    const gtally_shader_usage usage = {.workgroup_size = threads,
                                       .vector_registers = kernel->registersPerThread,
                                       .shared_bytes = shared_bytes};
    gtally_wave_limits limits;
    if (!sm.warps || architecture_occupancy(&sm, &usage, &limits, NULL) != GTALLY_OK)
        return gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    uint32_t warps = limits.most;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        warps = MIN(warps, limits.by_resource[resource]);
    return 100.0 * warps / limits.most;
}

static void count_kernel(const cuda_device *device, const CUpti_ActivityKernel9 *kernel,
                         gtally_reported_event *event, double *values)
{
    const uint32_t threads = (uint32_t)(kernel->blockX * kernel->blockY * kernel->blockZ);
    const uint32_t shared = (uint32_t)(kernel->staticSharedMemory + kernel->dynamicSharedMemory);
    event->pipeline = kernel_pipeline(kernel->name ? kernel->name : "");
    event->size[0] = (uint32_t)kernel->gridX;
    event->size[1] = (uint32_t)kernel->gridY;
    event->size[2] = (uint32_t)kernel->gridZ;
    values[VALUE_GROUPS] = (double)kernel->gridX * kernel->gridY * kernel->gridZ;
    values[VALUE_THREADS] = values[VALUE_GROUPS] * threads;
    values[VALUE_REGISTERS] = kernel->registersPerThread;
    values[VALUE_SHARED_BYTES] = shared;
    values[VALUE_OCCUPANCY] = occupancy_of(device->sm, kernel, threads, shared);
}

static void count_work(const cuda_device *device, const activity *work,
                       gtally_reported_event *event, double *values)
{
    const double none = gtally_raw_missing(
        work->type == WORK_GRAPH ? GTALLY_MISSING_SCOPE : GTALLY_MISSING_NOT_APPLICABLE);
    for (activity_value each = 0; each < ACTIVITY_VALUE_COUNT; each++)
        values[each] = none;
    if (work->kernel) {
        count_kernel(device, work->kernel, event, values);
    } else if (work->type != WORK_GRAPH) {
        values[VALUE_BYTES] = (double)work->bytes;
        event->size[0] = (uint32_t)MIN(work->bytes, UINT32_MAX);
    }
}

/* A kernel may start before the one ahead of it has ended, and wait for it. */
static void time_work(const activity *work, const replay_result *replayed, stream_queue *queue,
                      gtally_reported_event *event, double *values)
{
    /* The record of a kernel that was replayed has no times. */
    const uint64_t start_ns = replayed ? replayed->start_ns : work->start_ns;
    const uint64_t end_ns = replayed ? replayed->end_ns : work->end_ns;
    if (!start_ns || end_ns < start_ns) {
        values[VALUE_ELAPSED] = values[VALUE_DURATION] =
            gtally_raw_missing(GTALLY_MISSING_UNFINISHED);
        return;
    }
    event->start_ns = start_ns;
    event->end_ns = end_ns;
    const bool overlaps =
        !replayed && event->start_ns < queue->last_end_ns && queue->last_end_ns <= event->end_ns;
    values[VALUE_DURATION] = (double)(event->end_ns - event->start_ns);
    values[VALUE_ELAPSED] =
        overlaps ? (double)(event->end_ns - queue->last_end_ns) : values[VALUE_DURATION];
    queue->last_end_ns = event->end_ns;
}

static void arrange_values(const cuda_device *device, const activity *work, const double *traced,
                           const replay_result *replayed, double *values)
{
    const gtally_missing lack =
        work->kernel && device->replayer ? replayer_lack(device->replayer) : GTALLY_MISSING_SCOPE;
    const gtally_event_request *request = device->request;
    for (const gtally_sampler_pass *pass = request->passes;
         pass < request->passes + request->pass_count; pass++) {
        for (uint32_t i = 0; i < pass->raw_count; i++) {
            if (pass->sampler == ACTIVITY_SAMPLER)
                *values++ = traced[pass->raws[i].event];
            else
                *values++ = replayed ? replayed->raw[i] : gtally_raw_missing(lack);
        }
    }
}

/* Work that the GPU launched, or that a graph put on another GPU, is a submit of its own. */
static bool find_submit(const cuda_device *device, const cuda_launch *launch,
                        gtally_event_submit *submit)
{
    static bool has_told;
    if (launch && launch->device == device->ordinal) {
        *submit = launch->submit;
        return launch->is_measured;
    }
    if (!launch && !has_told) {
        has_told = true;
        tracer_note(GTALLY_LOG_WARNING,
                    "some CUDA work came from no call that is known, as when the GPU launches it, "
                    "so it has no labels, and counts towards the frame in which it was read");
    }
    return (!launch || launch->is_measured) &&
           tracer.sink->begin_submit(device->measured, launch ? launch->submit.label : 0, 0,
                                     submit);
}

static void report(const activity *work)
{
    const cuda_device *device = device_numbered(work->stream.device);
    const cuda_launch *launch = launches_find(work->correlation);
    double values[ACTIVITY_VALUE_COUNT + MOST_PARTS_IN_A_PASS];
    gtally_reported_event event = {.struct_size = sizeof event, .values = values};
    stream_queue *queue;
    if (!device || !find_submit(device, launch, &event.submit) ||
        !(queue = queue_of(device, &work->stream)))
        return;
    const replay_result *replayed = launch && work->kernel ? launch->replayed : NULL;
    double traced[ACTIVITY_VALUE_COUNT];
    event.queue = queue->id;
    event.command = command_of(work->type);
    count_work(device, work, &event, traced);
    time_work(work, replayed, queue, &event, traced);
    arrange_values(device, work, traced, replayed, values);
    tracer.sink->report(device->measured, &event);
}

static void note_dropped_records(void)
{
    static bool has_told;
    size_t dropped = 0;
    tracer.cupti.cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped);
    if (!dropped || has_told)
        return;
    has_told = true;
    tracer_note(
        GTALLY_LOG_ERROR,
        "CUPTI dropped the records of at least %zu kernels or copies, for want of memory on "
        "the GPU or since they came faster than they could be written; leave the GPU some "
        "memory, put TMPDIR on a faster disk, or take graphs whole with --sample submit",
        dropped);
}

void activity_report_buffers(void)
{
    /* In this order, each record's launch has been added. */
    activity_buffer *buffer = buffers_take_filled();
    launches_take_added();
    for (activity_buffer *next; buffer; buffer = next) {
        CUpti_Activity *record = NULL;
        activity work;
        while (tracer.cupti.cuptiActivityGetNextRecord(buffer->records, buffer->used_bytes,
                                                       &record) == CUPTI_SUCCESS)
            if (read_record(record, &work))
                report(&work);
        next = buffer->next;
        buffers_recycle(buffer);
    }
    note_dropped_records();
}
