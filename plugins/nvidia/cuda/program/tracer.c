#include "cuda/program/tracer.h"

#include "cuda/counters.h"
#include "cuda/program/activity.h"
#include "cuda/program/buffers.h"
#include "cuda/program/callbacks.h"
#include "cuda/program/devices.h"
#include "cuda/program/labels.h"
#include "cuda/program/launches.h"
#include "cuda/program/other_profilers.h"
#include "vendor/cupti_library.h"

#define OWN_PROFILER "the program has a profiler of its own, and CUPTI serves only one"

cuda_tracer tracer = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const unsigned activity_kinds[] = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                          CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2,
                                          CUPTI_ACTIVITY_KIND_MEMSET};

static pthread_mutex_t connection_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(gtally_event_producer *) producer;
static bool has_tried_to_connect;

static CUpti_SubscriberHandle subscriber;

/* With the lock held. */
static bool report_finished(uint32_t flush_flags)
{
    launches_drop_old();
    /* A call has written its records, if it has any, by the time that it returns. */
    launches_take_added();
    const bool have_returned = !callbacks_see_open_call();
    tracer.cupti.cuptiActivityFlushAll(flush_flags);
    const bool is_idle = have_returned && !buffers_are_in_use();
    if (is_idle)
        launches_stop_awaiting();
    activity_report_buffers();
    return is_idle || !launches_are_awaited();
}

static bool collect(void *unused, gtally_collect_flags flags)
{
    (void)unused;
    const uint32_t flush_flags = flags & GTALLY_COLLECT_LAST ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0;
    pthread_mutex_lock(&tracer.lock);
    const bool is_all = tracer.is_tracing ? report_finished(flush_flags) : !launches_are_awaited();
    pthread_mutex_unlock(&tracer.lock);
    return is_all;
}

/* The sink's own handler may run too late, when CUPTI's have torn it down. */
static void collect_at_exit(void)
{
    pthread_mutex_lock(&tracer.lock);
    if (atomic_exchange(&tracer.is_tracing, false))
        report_finished(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_mutex_unlock(&tracer.lock);
}

/* A child can use CUDA only if its parent had not, but it may use NVTX either way. */
static void forget_parent(void)
{
    connection_lock = tracer.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    producer = NULL;
    has_tried_to_connect = false;
    tracer.is_tracing = false;
    labels_forget_parent();
    launches_forget_parent();
}

static void connect_to_sink(void)
{
    static const gtally_event_producer_info info = {sizeof info, PLUGIN_NAME, collect, NULL};
    if (!tracer.sink && (tracer.sink = gtally_event_sink_find()))
        pthread_atfork(NULL, NULL, forget_parent);
    gtally_event_producer *made;
    if (tracer.sink && tracer.sink->connect(&info, &made) == GTALLY_OK)
        producer = made;
}

gtally_event_producer *tracer_producer(void)
{
    if (producer)
        return producer;
    pthread_mutex_lock(&connection_lock);
    if (!has_tried_to_connect)
        connect_to_sink();
    has_tried_to_connect = true;
    pthread_mutex_unlock(&connection_lock);
    return producer;
}

void tracer_note(gtally_log_level level, const char *format, ...)
{
    gtally_error formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    if (tracer_producer())
        tracer.sink->note(producer, level, formatted.message);
}

void tracer_trace_whole_graphs(void)
{
    tracer.cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_GRAPH_TRACE);
}

void tracer_give_way(void)
{
    pthread_mutex_lock(&tracer.lock);
    if (atomic_exchange(&tracer.is_tracing, false)) {
        contexts_release(!callbacks_see_capture());
        tracer.cupti.cuptiUnsubscribe(subscriber);
        for (size_t i = 0; i < GTALLY_COUNT_OF(activity_kinds); i++)
            tracer.cupti.cuptiActivityDisable(activity_kinds[i]);
        tracer.cupti.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_GRAPH_TRACE);
        report_finished(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
        tracer.cupti.cuptiFinalize();
        tracer_note(GTALLY_LOG_ERROR,
                    OWN_PROFILER ", so its CUDA work was measured only until that started; turn "
                                 "that profiler off to measure all of it");
    }
    pthread_mutex_unlock(&tracer.lock);
}

static gtally_status load_cupti(tracing_api *api, void *library, gtally_error *error)
{
    const char *absent = NULL;
    TRACING_FUNCTIONS(FIND_FUNCTION)
    int version = 0;
    tracer.cuda.cuDriverGetVersion(&version);
    if (cupti_needs_driver(library) && version < DRIVER_OF_NEWER_CUPTI)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "this CUPTI is newer than the driver; set GPUTALLY_CUPTI to one of a "
                           "CUDA version no newer than nvidia-smi shows");
    return cupti_check_age(absent, error);
}

static CUptiResult enable_activity(void)
{
    const tracing_api *api = &tracer.cupti;
    CUptiResult result = api->cuptiActivityRegisterTimestampCallback(gtally_monotonic_ns);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiActivityRegisterCallbacks(buffers_lend, buffers_take_back);
    for (size_t i = 0; result == CUPTI_SUCCESS && i < GTALLY_COUNT_OF(activity_kinds); i++)
        result = api->cuptiActivityEnable(activity_kinds[i]);
    return result;
}

static gtally_status start_tracing(void *library, gtally_error *error)
{
    const tracing_api *api = &tracer.cupti;
    CUptiResult result = other_profilers_came_first(library)
                             ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                             : callbacks_subscribe(&subscriber);
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        return GTALLY_FAIL(error, GTALLY_ERROR_BUSY, OWN_PROFILER "; turn that profiler off");
    if (result == CUPTI_SUCCESS && (result = enable_activity()) == CUPTI_SUCCESS)
        return GTALLY_OK;
    if (subscriber)
        api->cuptiUnsubscribe(subscriber);
    const char *name = "an unknown error";
    api->cuptiGetResultString(result, &name);
    return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                       "CUPTI gave %s; check that it is of a CUDA version no newer than nvidia-smi "
                       "shows, and that no other tool is attached",
                       name);
}

static gtally_status start(gtally_error *error)
{
    void *library = cupti_open_library(error);
    if (!library)
        return GTALLY_ERROR_UNSUPPORTED;
    gtally_status status = cuda_load(&tracer.cuda, error);
    if (status == GTALLY_OK)
        status = load_cupti(&tracer.cupti, library, error);
    if (status == GTALLY_OK)
        status = start_tracing(library, error);
    if (status == GTALLY_OK) {
        tracer.is_tracing = true;
        atexit(collect_at_exit);
        other_profilers_watch(library);
    }
    dlclose(library);
    return status;
}

/* CUDA's driver calls it within cuInit, when CUDA_INJECTION64_PATH names this file. */
GTALLY_EXPORT int InitializeInjection(void);
int InitializeInjection(void)
{
    static atomic_bool has_run;
    gtally_error error;
    if (!atomic_exchange(&has_run, true) && tracer_producer() && start(&error) != GTALLY_OK)
        tracer_note(GTALLY_LOG_ERROR, "CUDA's kernels were not measured: %s", error.message);
    return 1;
}
