#include "sampling/monitor.h"

#include <stdlib.h>
#include <sys/param.h>

enum { FIRST_WITH_TIME_TRIGGER = 86 };

bool monitor_goes_by_cycles(const pm_monitor *monitor)
{
    return monitor->settings.catalog->device.compute_capability < FIRST_WITH_TIME_TRIGGER;
}

/* Where intervals are cycles, one is taken for a nanosecond: those clocks run a little faster. */
static gtally_status enable(pm_monitor *monitor, gtally_error *error)
{
    const monitor_settings *settings = &monitor->settings;
    CUPTI_PARAMS(PmSampling_Enable, made, .deviceIndex = settings->catalog->device.index);
    CUptiResult result = monitor->api->cuptiPmSamplingEnable(&made);
    if (result == CUPTI_ERROR_INVALID_OPERATION)
        result = CUPTI_ERROR_HARDWARE_BUSY; /* this process has it already */
    if (result != CUPTI_SUCCESS)
        return cupti_check(monitor->api, result, "enabling the sampler", error);
    monitor->sampling = made.pPmSamplingObject;

    CUPTI_PARAMS(PmSampling_SetConfig, config, .pPmSamplingObject = monitor->sampling,
                 .configSize = monitor->config.image_bytes, .pConfig = monitor->config.image,
                 .hardwareBufferSize = settings->buffer_bytes,
                 .samplingInterval = settings->interval_ns,
                 .triggerMode = monitor_goes_by_cycles(monitor)
                                    ? CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL
                                    : CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL,
                 .hwBufferAppendMode = CUPTI_PM_SAMPLING_HARDWARE_BUFFER_APPEND_MODE_KEEP_OLDEST);
    return cupti_check(monitor->api, monitor->api->cuptiPmSamplingSetConfig(&config),
                       "setting up the sampler", error);
}

static void disable(pm_monitor *monitor)
{
    gtally_error ignored;
    if (!monitor->sampling)
        return;
    monitor_stop(monitor, &ignored);
    CUPTI_PARAMS(PmSampling_Disable, gone, .pPmSamplingObject = monitor->sampling);
    monitor->api->cuptiPmSamplingDisable(&gone);
    monitor->sampling = NULL;
}

static gtally_status size_image(pm_monitor *monitor, uint32_t capacity, gtally_error *error)
{
    CUPTI_PARAMS(PmSampling_GetCounterDataSize, size, .pPmSamplingObject = monitor->sampling,
                 .pMetricNames = monitor->list.names, .numMetrics = monitor->list.count,
                 .maxSamples = capacity);
    const CUptiResult result = monitor->api->cuptiPmSamplingGetCounterDataSize(&size);
    monitor->capacity = capacity;
    monitor->image_bytes = size.counterDataSize;
    return cupti_check(monitor->api, result, "sizing the samples", error);
}

static gtally_status clear_images(pm_monitor *monitor, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < monitor->settings.image_count; i++)
        status = monitor_clear(monitor, &monitor->images[i], error);
    return status;
}

static gtally_status create_images(pm_monitor *monitor, gtally_error *error)
{
    const monitor_settings *settings = &monitor->settings;
    gtally_status status = size_image(monitor, settings->most_samples, error);
    if (status == GTALLY_OK && monitor->image_bytes > settings->most_image_bytes)
        status = size_image(
            monitor, MAX(monitor->capacity * settings->most_image_bytes / monitor->image_bytes, 2),
            error);
    if (status != GTALLY_OK)
        return status;
    for (uint32_t i = 0; i < settings->image_count; i++)
        if (!(monitor->images[i].bytes = malloc(monitor->image_bytes)))
            return GTALLY_FAIL_MEMORY(error);
    return clear_images(monitor, error);
}

gtally_status monitor_open(pm_monitor *monitor, const monitor_settings *settings,
                           const gtally_sampler_pass *pass, gtally_error *error)
{
    const chip_metrics *chip = &settings->catalog->metrics;
    monitor->settings = *settings;
    monitor->api = chip->api;
    gtally_status status = pass_metrics_list(&monitor->list, chip, pass, error);
    if (status == GTALLY_OK)
        status = metric_config_create(chip, monitor->list.names, monitor->list.count,
                                      &monitor->config, error);
    if (status == GTALLY_ERROR_LIMIT)
        return GTALLY_ERROR_UNSUPPORTED;
    if (status == GTALLY_OK)
        status = enable(monitor, error);
    return status == GTALLY_OK ? create_images(monitor, error) : status;
}

/* CUPTI reads the configuration for as long as it is enabled. */
void monitor_close(pm_monitor *monitor)
{
    if (!monitor->api)
        return;
    disable(monitor);
    metric_config_release(&monitor->settings.catalog->metrics, &monitor->config);
    for (size_t i = 0; i < MOST_IMAGES; i++)
        free(monitor->images[i].bytes);
}

gtally_status monitor_start(pm_monitor *monitor, gtally_error *error)
{
    CUPTI_PARAMS(PmSampling_Start, start, .pPmSamplingObject = monitor->sampling);
    const CUptiResult result = monitor->api->cuptiPmSamplingStart(&start);
    monitor->is_started = result == CUPTI_SUCCESS;
    return cupti_check(monitor->api, result, "starting the sampler", error);
}

gtally_status monitor_stop(pm_monitor *monitor, gtally_error *error)
{
    CUPTI_PARAMS(PmSampling_Stop, stop, .pPmSamplingObject = monitor->sampling);
    const CUptiResult result =
        monitor->is_started ? monitor->api->cuptiPmSamplingStop(&stop) : CUPTI_SUCCESS;
    monitor->is_started = false;
    return cupti_check(monitor->api, result, "stopping the sampler", error);
}

gtally_status monitor_reset(pm_monitor *monitor, gtally_error *error)
{
    disable(monitor);
    gtally_status status = enable(monitor, error);
    /* This is also how a new sampling object learns the image's layout. */
    if (status == GTALLY_OK)
        status = size_image(monitor, monitor->capacity, error);
    return status == GTALLY_OK ? clear_images(monitor, error) : status;
}

gtally_status monitor_decode(pm_monitor *monitor, pm_image *image, bool *has_overflowed,
                             gtally_error *error)
{
    CUPTI_PARAMS(PmSampling_DecodeData, decode, .pPmSamplingObject = monitor->sampling,
                 .pCounterDataImage = image->bytes, .counterDataImageSize = monitor->image_bytes);
    CUPTI_PARAMS(PmSampling_GetCounterDataInfo, info, .pCounterDataImage = image->bytes,
                 .counterDataImageSize = monitor->image_bytes);
    CUptiResult result = monitor->api->cuptiPmSamplingDecodeData(&decode);
    if (result == CUPTI_SUCCESS || decode.overflow)
        result = monitor->api->cuptiPmSamplingGetCounterDataInfo(&info);
    image->whole_samples = info.numCompletedSamples;
    image->has_part_sample = info.numPopulatedSamples > info.numCompletedSamples;
    *has_overflowed = decode.overflow;
    return cupti_check(monitor->api, result, "decoding the samples", error);
}

gtally_status monitor_clear(const pm_monitor *monitor, pm_image *image, gtally_error *error)
{
    *image = (pm_image){.bytes = image->bytes};
    CUPTI_PARAMS(PmSampling_CounterDataImage_Initialize, clear,
                 .pPmSamplingObject = monitor->sampling, .counterDataSize = monitor->image_bytes,
                 .pCounterData = image->bytes);
    return cupti_check(monitor->api,
                       monitor->api->cuptiPmSamplingCounterDataImageInitialize(&clear),
                       "making room for samples", error);
}

gtally_status monitor_read(const pm_monitor *monitor, const pm_image *image, size_t sample,
                           gtally_interval *interval, double *raw, gtally_error *error)
{
    double values[MOST_METRICS];
    CUPTI_PARAMS(PmSampling_CounterData_GetSampleInfo, info, .pPmSamplingObject = monitor->sampling,
                 .pCounterDataImage = image->bytes, .counterDataImageSize = monitor->image_bytes,
                 .sampleIndex = sample);
    CUPTI_PARAMS(Profiler_Host_EvaluateToGpuValues, evaluate, .pHostObject = monitor->config.host,
                 .pCounterDataImage = image->bytes, .counterDataImageSize = monitor->image_bytes,
                 .rangeIndex = sample, .ppMetricNames = (const char **)monitor->list.names,
                 .numMetrics = monitor->list.count, .pMetricValues = values);
    CUptiResult result = monitor->api->cuptiPmSamplingCounterDataGetSampleInfo(&info);
    if (result == CUPTI_SUCCESS)
        result = monitor->api->cuptiProfilerHostEvaluateToGpuValues(&evaluate);
    if (result != CUPTI_SUCCESS)
        return cupti_check(monitor->api, result, "reading a sample", error);
    *interval = (gtally_interval){info.startTimestamp, info.endTimestamp, GTALLY_NO_ORDINAL, 0};
    pass_metrics_to_parts(&monitor->list, values, raw);
    return GTALLY_OK;
}
