#include "cuda/program/callbacks.h"

#include "cuda/program/devices.h"
#include "cuda/program/kernels.h"
#include "cuda/program/labels.h"
#include "cuda/program/launches.h"
#include "cuda/program/tracer.h"

#include <fnmatch.h>
#include <stdatomic.h>

typedef enum call_kind {
    CALL_IGNORED,
    CALL_KERNEL,
    CALL_KERNELS,
    CALL_TRANSFER,
    CALL_BEGIN_CAPTURE,
    CALL_END_CAPTURE
} call_kind;

/* The runtime and every library go through the driver's calls. They are matched by name, so that
 * those of a later CUDA are too. The first that matches holds. */
static const struct {
    const char *pattern;
    call_kind kind;
} calls[] = {
    {"cuLaunchHostFunc*", CALL_IGNORED},
    {"cuLaunch*MultiDevice", CALL_KERNELS},
    {"cuLaunch*", CALL_KERNEL},
    {"cuGraphLaunch*", CALL_KERNELS},
    {"cuMemcpy*", CALL_TRANSFER},
    {"cuMemset*", CALL_TRANSFER},
    {"cuStreamBeginCapture*", CALL_BEGIN_CAPTURE},
    {"cuStreamEndCapture*", CALL_END_CAPTURE},
};

enum { MOST_CALLS = 2048 };
static uint8_t kind_of_call[MOST_CALLS];
static atomic_int open_captures, open_calls;

/* While the range profiler runs it counts any thread's kernel, and skips the kernels of a graph. So
 * where kernels are isolated, each such call holds the tracer's lock from entry to exit. */
static _Thread_local struct {
    cuda_device *device;
    cuda_launch launch;
    bool is_replayed;
} isolated;

bool callbacks_see_capture(void)
{
    return open_captures > 0;
}

bool callbacks_see_open_call(void)
{
    return open_calls > 0;
}

static void note_graph(void)
{
    static bool has_told;
    if (!has_told)
        tracer_note(
            GTALLY_LOG_WARNING,
            "CUPTI cannot replay the kernels of a graph, so they have no hardware counters; "
            "have the program launch them one by one, or leave out --isolate");
    has_told = true;
}

/* False once tracing has ended, since the call's exit may then never be told. */
static bool enter_isolated(const CUpti_CallbackData *call, cuda_device *device, cuda_launch launch)
{
    pthread_mutex_lock(&tracer.lock);
    if (!tracer.is_tracing) {
        pthread_mutex_unlock(&tracer.lock);
        return false;
    }
    const uint32_t pipeline =
        launch.is_one_kernel && call->symbolName ? kernel_pipeline(call->symbolName) : 0;
    launch.is_measured =
        tracer.sink->begin_submit(device->measured, labels_current(), pipeline, &launch.submit);
    if (launch.is_measured && !launch.is_one_kernel)
        note_graph();
    isolated.is_replayed = launch.is_measured && launch.is_one_kernel && !callbacks_see_capture() &&
                           replayer_begin(device->replayer, call->context);
    isolated.launch = launch;
    isolated.device = device;
    return true;
}

static void exit_isolated(void)
{
    if (isolated.is_replayed)
        isolated.launch.replayed = replayer_end(isolated.device->replayer);
    isolated.device = NULL;
    launches_add(&isolated.launch);
    pthread_mutex_unlock(&tracer.lock);
}

static void enter_work(const CUpti_CallbackData *call, call_kind kind)
{
    cuda_device *device = device_of_context(call->context, call->contextUid);
    if (!device)
        return;
    cuda_launch launch = {.correlation = call->correlationId,
                          .device = device->ordinal,
                          .is_one_kernel = kind == CALL_KERNEL,
                          .may_have_no_more = callbacks_see_capture()};
    if (device->replayer && kind != CALL_TRANSFER && enter_isolated(call, device, launch))
        return;
    launch.is_measured =
        tracer.sink->begin_submit(device->measured, labels_current(), 0, &launch.submit);
    launches_add(&launch);
}

static void follow_call(const CUpti_CallbackData *call, call_kind kind)
{
    const bool is_entering = call->callbackSite == CUPTI_API_ENTER;
    if (isolated.device) {
        if (!is_entering && call->correlationId == isolated.launch.correlation) {
            open_calls--;
            exit_isolated();
        }
    } else if (kind == CALL_BEGIN_CAPTURE) {
        if (!is_entering && *(const CUresult *)call->functionReturnValue == CUDA_SUCCESS)
            open_captures++;
    } else if (kind == CALL_END_CAPTURE) {
        /* A capture that has failed ends too. */
        if (!is_entering && open_captures > 0)
            open_captures--;
    } else if (is_entering) {
        open_calls++;
        enter_work(call, kind);
    } else {
        open_calls--;
    }
}

static void follow_context(uint32_t change, const CUpti_ResourceData *resource)
{
    if (change == CUPTI_CBID_RESOURCE_CONTEXT_CREATED) {
        contexts_add(resource->context);
        return;
    }
    const cuda_device *device = contexts_remove(resource->context);
    if (!device || !device->replayer || isolated.device)
        return;
    pthread_mutex_lock(&tracer.lock);
    replayer_leave(device->replayer, resource->context);
    pthread_mutex_unlock(&tracer.lock);
}

/* No callback comes after it. */
static void follow_failure(void)
{
    isolated.is_replayed = false;
    if (isolated.device)
        exit_isolated();
    tracer_note(GTALLY_LOG_ERROR,
                "CUPTI failed and shut itself down, so later CUDA work was not measured; check "
                "that the GPU has memory to spare, and that no other tool is attached");
}

static void follow(void *unused, unsigned domain, uint32_t id, const void *data)
{
    (void)unused;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        follow_call(data, kind_of_call[id]);
    else if (domain == CUPTI_CB_DOMAIN_RESOURCE)
        follow_context(id, data);
    else
        follow_failure();
}

static call_kind classify(uint32_t id)
{
    const char *name;
    if (tracer.cupti.cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS)
        return CALL_IGNORED;
    for (size_t i = 0; i < GTALLY_COUNT_OF(calls); i++)
        if (fnmatch(calls[i].pattern, name, 0) == 0)
            return calls[i].kind;
    return CALL_IGNORED;
}

CUptiResult callbacks_subscribe(CUpti_SubscriberHandle *subscriber)
{
    const tracing_api *api = &tracer.cupti;
    CUptiResult result = api->cuptiSubscribe(subscriber, follow, NULL);
    for (uint32_t id = 1; result == CUPTI_SUCCESS && id < MOST_CALLS; id++)
        if ((kind_of_call[id] = classify(id)) != CALL_IGNORED)
            result = api->cuptiEnableCallback(1, *subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    if (result != CUPTI_SUCCESS)
        return result;
    /* Only from CUDA 12.3 on. */
    api->cuptiEnableCallback(1, *subscriber, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
    api->cuptiEnableCallback(1, *subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                             CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    return api->cuptiEnableCallback(1, *subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                                    CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
}
