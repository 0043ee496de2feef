/* CUPTI's callbacks and activity records. As the real one, it writes a record at the launch, hands
 * over a buffer once that is full or flushed, and keeps one that has unfinished work. */
#include "stand_in.h"
#include "work.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/param.h>

enum { CUPTI_ERROR_MAX_LIMIT_REACHED = 12, STREAMS = 8 };

static const char *const calls[] = {"invalid",
                                    "cuLaunchKernel",
                                    "cuMemcpyHtoD_v2",
                                    "cuMemsetD8Async",
                                    "cuGraphLaunch_ptsz",
                                    "cuLaunchHostFunc",
                                    "cuStreamBeginCapture_v2",
                                    "cuStreamEndCapture"};
enum { CALL_COUNT = sizeof calls / sizeof *calls };

typedef union activity_record {
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpy5 copy;
    CUpti_ActivityMemset4 fill;
    CUpti_ActivityGraphTrace2 graph;
} activity_record;

bool stand_in_is_replaying;
uint64_t stand_in_replayed_ns;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    stand_in_tool *driver;
    CUpti_CallbackFunc callback;
    bool is_followed[CALL_COUNT];
    uint64_t kinds;
    CUpti_TimestampCallbackFunc clock;
    CUpti_BuffersCallbackRequestFunc request;
    CUpti_BuffersCallbackCompleteFunc complete;
    uint8_t *buffer;
    size_t bytes, used_bytes;
    bool has_unfinished;
    size_t dropped;
} client;
static _Atomic uint32_t correlation, context_id;
static uint64_t stream_ends_ns[STREAMS];

static CUcontext context(void)
{
    return (CUcontext)&context_id;
}

static void hand_over(void)
{
    if (client.buffer)
        client.complete(NULL, 0, client.buffer, client.bytes, client.used_bytes);
    client.buffer = NULL;
    client.used_bytes = 0;
    client.has_unfinished = false;
}

static void add_record(const activity_record *record)
{
    if (!(client.kinds >> record->kernel.kind & 1))
        return;
    if (client.used_bytes + sizeof *record > client.bytes)
        hand_over();
    if (!client.buffer)
        client.request(&client.buffer, &client.bytes, &(size_t){0});
    if (!client.buffer || (has_fault("drops") && correlation % 2)) {
        client.dropped++;
        return;
    }
    memcpy(client.buffer + client.used_bytes, record, sizeof *record);
    client.used_bytes += sizeof *record;
}

#define COMMON_FIELDS \
    .start = start_ns, .end = end_ns, .contextId = context_id, .streamId = work->stream, \
    .correlationId = id

static void run(const stand_in_work *work, uint32_t id, bool is_whole_graph)
{
    uint64_t *stream_end_ns = &stream_ends_ns[work->stream];
    const uint64_t now_ns = client.clock ? client.clock() : 1;
    uint64_t start_ns =
        work->overlap_ns ? *stream_end_ns - work->overlap_ns : MAX(*stream_end_ns, now_ns);
    uint64_t end_ns = *stream_end_ns = start_ns + work->duration_ns;
    client.has_unfinished |= !work->duration_ns;
    if (stand_in_is_replaying)
        stand_in_replayed_ns = work->duration_ns;
    if (stand_in_is_replaying || !work->duration_ns)
        start_ns = end_ns = 0;

    activity_record record;
    if (is_whole_graph)
        record.graph = (CUpti_ActivityGraphTrace2){CUPTI_ACTIVITY_KIND_GRAPH_TRACE, COMMON_FIELDS};
    else if (work->symbol)
        record.kernel = (CUpti_ActivityKernel9){CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                                COMMON_FIELDS,
                                                .name = work->symbol,
                                                .gridX = (int32_t)work->groups,
                                                .gridY = 1,
                                                .gridZ = 1,
                                                .blockX = (int32_t)work->threads,
                                                .blockY = 1,
                                                .blockZ = 1,
                                                .registersPerThread = (uint16_t)work->registers,
                                                .dynamicSharedMemory = (int32_t)work->shared_bytes};
    else if (work->is_fill)
        record.fill = (CUpti_ActivityMemset4){CUPTI_ACTIVITY_KIND_MEMSET, COMMON_FIELDS,
                                              .bytes = work->bytes};
    else
        record.copy = (CUpti_ActivityMemcpy5){CUPTI_ACTIVITY_KIND_MEMCPY, COMMON_FIELDS,
                                              .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_HTOD,
                                              .bytes = work->bytes};
    add_record(&record);
}

static void run_all(const char *name, const stand_in_work *work, size_t count, uint32_t id)
{
    pthread_mutex_lock(&lock);
    if (strstr(name, "Graph") && client.kinds >> CUPTI_ACTIVITY_KIND_GRAPH_TRACE & 1) {
        stand_in_work whole = {.stream = work->stream};
        for (size_t i = 0; i < count; i++)
            whole.duration_ns += work[i].duration_ns;
        run(&whole, id, true);
    } else {
        for (size_t i = 0; i < count; i++)
            run(&work[i], id, false);
    }
    pthread_mutex_unlock(&lock);
}

/* A name that is not listed stands for work that the GPU launches itself. */
static void call(const char *name, const stand_in_work *work, size_t count)
{
    uint32_t id = CALL_COUNT - 1;
    while (id && strcmp(calls[id], name) != 0)
        id--;
    CUpti_CallbackData data = {.callbackSite = CUPTI_API_ENTER,
                               .functionName = name,
                               .functionReturnValue = &(CUresult){CUDA_SUCCESS},
                               .symbolName = count ? work->symbol : NULL,
                               .context = context(),
                               .contextUid = context_id,
                               .correlationId = ++correlation};
    if (client.is_followed[id])
        client.callback(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
    run_all(name, work, count, data.correlationId);
    data.callbackSite = CUPTI_API_EXIT;
    if (client.is_followed[id])
        client.callback(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
}

static void change_context(bool is_created)
{
    context_id += is_created;
    if (client.callback)
        client.callback(NULL, CUPTI_CB_DOMAIN_RESOURCE,
                        is_created ? CUPTI_CBID_RESOURCE_CONTEXT_CREATED
                                   : CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
                        &(CUpti_ResourceData){context()});
}

static CUptiResult start(void)
{
    if (client.driver)
        return CUPTI_SUCCESS;
    stand_in_tool *driver;
    CUresult (*get_table)(stand_in_tool **, const CUuuid *) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetExportTable");
    get_table(&driver, NULL);
    if (driver->call)
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    *driver = (stand_in_tool){change_context, call};
    client.driver = driver;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize(void)
{
    client = (__typeof__(client)){.driver = client.driver};
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text)
{
    *text = "a stand-in's error";
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback, void *data)
{
    if (start() != CUPTI_SUCCESS || client.callback)
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    client.callback = callback;
    *handle = (CUpti_SubscriberHandle)&client;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle)
{
    client.callback = NULL;
    memset(client.is_followed, 0, sizeof client.is_followed);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle, unsigned domain,
                                uint32_t id)
{
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        client.is_followed[id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(unsigned domain, uint32_t id, const char **name)
{
    *name = id < CALL_COUNT ? calls[id] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_OPERATION;
}

CUptiResult cuptiGetDeviceId(CUcontext handle, uint32_t *device)
{
    *device = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock)
{
    client.clock = clock;
    return start();
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete)
{
    client.request = request;
    client.complete = complete;
    return start();
}

CUptiResult cuptiActivityEnable(unsigned kind)
{
    client.kinds |= UINT64_C(1) << kind;
    return start();
}

CUptiResult cuptiActivityDisable(unsigned kind)
{
    client.kinds &= ~(UINT64_C(1) << kind);
    return start();
}

CUptiResult cuptiActivityFlushAll(uint32_t flags)
{
    const CUptiResult result = start();
    pthread_mutex_lock(&lock);
    if (!client.has_unfinished || flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)
        hand_over();
    pthread_mutex_unlock(&lock);
    return result;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used_bytes, CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof(activity_record) : buffer;
    *record = (CUpti_Activity *)next;
    return next < buffer + used_bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext handle, uint32_t stream, size_t *dropped)
{
    pthread_mutex_lock(&lock);
    *dropped = client.dropped;
    client.dropped = 0;
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}
