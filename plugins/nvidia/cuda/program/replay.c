#include "cuda/program/replay.h"

#include "cuda/program/tracer.h"
#include "metrics/pass_metrics.h"

#define DURATION_METRIC "gpu__time_duration.sum"

struct kernel_replayer {
    const gtally_sampler_pass *pass;
    metric_catalog catalog;
    pass_metrics metrics;
    size_t duration; /* its place among them */
    metric_config config;
    gtally_status status; /* after a failure it tries no more */
    CUcontext context;    /* the one that has the GPU's counters */
    CUpti_RangeProfiler_Object *profiler;
    uint8_t *image;
    size_t image_bytes;
};

kernel_replayer *replayer_create(const gtally_adapter_info *adapter,
                                 const gtally_sampler_pass *pass)
{
    kernel_replayer *replayer = calloc(1, sizeof *replayer);
    if (replayer) {
        replayer->pass = pass;
        replayer->catalog = (metric_catalog){.adapter = adapter, .replays = true};
    }
    return replayer;
}

static gtally_status configure(kernel_replayer *self, gtally_error *error)
{
    const chip_metrics *chip = &self->catalog.metrics;
    gtally_status status = catalog_open(&self->catalog, error);
    if (status == GTALLY_OK)
        status = pass_metrics_list(&self->metrics, chip, self->pass, error);
    if (status == GTALLY_OK)
        status = pass_metrics_add(&self->metrics, chip, DURATION_METRIC, &self->duration, error);
    if (status == GTALLY_OK)
        status = metric_config_create(chip, self->metrics.names, self->metrics.count, &self->config,
                                      error);
    return status;
}

void replayer_leave(kernel_replayer *self, CUcontext context)
{
    if (!self->profiler || self->context != context)
        return;
    CUPTI_PARAMS(RangeProfiler_Disable, disable, .pRangeProfilerObject = self->profiler);
    self->catalog.api.cuptiRangeProfilerDisable(&disable);
    self->profiler = NULL;
    self->context = NULL;
}

static CUptiResult enter(kernel_replayer *self, CUcontext context)
{
    const cupti_api *api = &self->catalog.api;
    replayer_leave(self, self->context);
    CUPTI_PARAMS(RangeProfiler_Enable, enable, .ctx = context);
    CUptiResult result = api->cuptiRangeProfilerEnable(&enable);
    if (result != CUPTI_SUCCESS)
        return result;
    self->context = context;
    self->profiler = enable.pRangeProfilerObject;
    /* A profiler that has not been asked this crashes when it is given an image. */
    CUPTI_PARAMS(RangeProfiler_GetCounterDataSize, size, .pRangeProfilerObject = self->profiler,
                 .pMetricNames = self->metrics.names, .numMetrics = self->metrics.count,
                 .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    if ((result = api->cuptiRangeProfilerGetCounterDataSize(&size)) != CUPTI_SUCCESS)
        return result;
    self->image_bytes = size.counterDataSize;
    free(self->image);
    self->image = calloc(1, self->image_bytes);
    return self->image ? CUPTI_SUCCESS : CUPTI_ERROR_OUT_OF_MEMORY;
}

static CUptiResult start(kernel_replayer *self, CUcontext context)
{
    const cupti_api *api = &self->catalog.api;
    CUptiResult result = self->context == context ? CUPTI_SUCCESS : enter(self, context);
    CUPTI_PARAMS(RangeProfiler_CounterDataImage_Initialize, clear,
                 .pRangeProfilerObject = self->profiler, .counterDataSize = self->image_bytes,
                 .pCounterData = self->image);
    CUPTI_PARAMS(RangeProfiler_SetConfig, config, .pRangeProfilerObject = self->profiler,
                 .configSize = self->config.image_bytes, .pConfig = self->config.image,
                 .counterDataImageSize = self->image_bytes, .pCounterDataImage = self->image,
                 .range = CUPTI_AutoRange, .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = 1,
                 .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
    CUPTI_PARAMS(RangeProfiler_Start, begin, .pRangeProfilerObject = self->profiler);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiRangeProfilerCounterDataImageInitialize(&clear);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiRangeProfilerSetConfig(&config);
    return result == CUPTI_SUCCESS ? api->cuptiRangeProfilerStart(&begin) : result;
}

static void give_up(kernel_replayer *self, gtally_status status, const gtally_error *cause)
{
    self->status = status;
    replayer_leave(self, self->context);
    tracer_note(GTALLY_LOG_WARNING, "kernels have times and no hardware counters: %s",
                cause->message);
}

bool replayer_begin(kernel_replayer *self, CUcontext context)
{
    if (self->status != GTALLY_OK)
        return false;
    gtally_error error;
    gtally_status status = self->config.host ? GTALLY_OK : configure(self, &error);
    if (status == GTALLY_OK)
        status =
            cupti_check(&self->catalog.api, start(self, context), "isolating a kernel", &error);
    if (status != GTALLY_OK)
        give_up(self, status, &error);
    return status == GTALLY_OK;
}

static CUptiResult stop(kernel_replayer *self, double *values, bool *has_values)
{
    const cupti_api *api = &self->catalog.api;
    CUPTI_PARAMS(RangeProfiler_Stop, end, .pRangeProfilerObject = self->profiler);
    CUPTI_PARAMS(RangeProfiler_DecodeData, decode, .pRangeProfilerObject = self->profiler);
    CUPTI_PARAMS(RangeProfiler_GetCounterDataInfo, info, .pCounterDataImage = self->image,
                 .counterDataImageSize = self->image_bytes);
    CUPTI_PARAMS(Profiler_Host_EvaluateToGpuValues, evaluate, .pHostObject = self->config.host,
                 .pCounterDataImage = self->image, .counterDataImageSize = self->image_bytes,
                 .ppMetricNames = self->metrics.names, .numMetrics = self->metrics.count,
                 .pMetricValues = values);
    CUptiResult result = api->cuptiRangeProfilerStop(&end);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiRangeProfilerDecodeData(&decode);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiRangeProfilerGetCounterDataInfo(&info);
    /* A launch that failed has no range. */
    *has_values = result == CUPTI_SUCCESS && info.numTotalRanges == 1;
    return *has_values ? api->cuptiProfilerHostEvaluateToGpuValues(&evaluate) : result;
}

replay_result *replayer_end(kernel_replayer *self)
{
    double values[MOST_METRICS];
    bool has_values;
    gtally_error error;
    const gtally_status status = cupti_check(&self->catalog.api, stop(self, values, &has_values),
                                             "reading a kernel's counters", &error);
    const uint64_t end_ns = gtally_monotonic_ns();
    if (status != GTALLY_OK)
        give_up(self, status, &error);
    replay_result *result = status == GTALLY_OK && has_values && values[self->duration] >= 0
                                ? malloc(sizeof *result + self->pass->raw_count * sizeof(double))
                                : NULL;
    if (result) {
        result->end_ns = end_ns;
        result->start_ns = end_ns - (uint64_t)values[self->duration];
        pass_metrics_to_parts(&self->metrics, values, result->raw);
    }
    return result;
}

gtally_missing replayer_lack(const kernel_replayer *self)
{
    switch (self->status) {
    case GTALLY_OK:
        return GTALLY_MISSING_SCOPE;
    case GTALLY_ERROR_PERMISSION:
        return GTALLY_MISSING_PERMISSION;
    case GTALLY_ERROR_BUSY:
        return GTALLY_MISSING_CONFLICT;
    case GTALLY_ERROR_DRIVER:
        return GTALLY_MISSING_DRIVER;
    default:
        return GTALLY_MISSING_UNSUPPORTED;
    }
}
