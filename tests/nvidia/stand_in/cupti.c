/* CUPTI's sampling, with the habits that sampling/monitor.h lists, and its range profiler. It is
 * linked to the real library, which gives every function that is neither here nor in tracing.c. */
#include "stand_in.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

enum { BYTES_PER_COUNTER = 4700, PEAK_PER_NS = 10 };

struct CUpti_PmSampling_Object {
    int lock;
    uint64_t interval_ns;
    uint32_t capacity; /* 0 until the size of an image has been asked for */
    bool has_overflowed;
    bool is_first;
    uint64_t next_ns; /* where the next sample to be decoded starts */
    uint64_t stop_ns; /* UINT64_MAX while it samples */
};

typedef struct image {
    size_t count;
    struct sample {
        uint64_t start_ns;
        uint64_t end_ns;
        bool holds_old_work;
    } samples[];
} image;

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *call)
{
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerDeviceSupported(CUpti_Profiler_DeviceSupported_Params *call)
{
    call->wsl = has_fault("wsl") ? CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED : 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *call)
{
    call->pChipName = "GH100";
    return CUPTI_SUCCESS;
}

/* The sampler and the range profiler need the same hardware. */
static CUptiResult take_counters(int *lock)
{
    if (has_fault("restricted"))
        return CUPTI_ERROR_INSUFFICIENT_PRIVILEGES;
    if (has_fault("mig"))
        return CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED;
    *lock = open("sampler.lock", O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (flock(*lock, LOCK_EX | LOCK_NB) == 0)
        return CUPTI_SUCCESS;
    close(*lock);
    return CUPTI_ERROR_HARDWARE_BUSY;
}

CUptiResult cuptiPmSamplingEnable(CUpti_PmSampling_Enable_Params *call)
{
    int lock;
    const CUptiResult result = take_counters(&lock);
    if (result != CUPTI_SUCCESS)
        return result;
    call->pPmSamplingObject = calloc(1, sizeof *call->pPmSamplingObject);
    if (!call->pPmSamplingObject)
        abort();
    call->pPmSamplingObject->lock = lock;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingDisable(CUpti_PmSampling_Disable_Params *call)
{
    close(call->pPmSamplingObject->lock);
    free(call->pPmSamplingObject);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingSetConfig(CUpti_PmSampling_SetConfig_Params *call)
{
    call->pPmSamplingObject->interval_ns = call->samplingInterval;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingStart(CUpti_PmSampling_Start_Params *call)
{
    CUpti_PmSampling_Object *sampler = call->pPmSamplingObject;
    if (sampler->stop_ns == UINT64_MAX)
        return CUPTI_ERROR_INVALID_OPERATION;
    sampler->next_ns = now_ns();
    sampler->stop_ns = UINT64_MAX;
    sampler->is_first = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingStop(CUpti_PmSampling_Stop_Params *call)
{
    if (call->pPmSamplingObject->stop_ns != UINT64_MAX)
        return CUPTI_ERROR_INVALID_OPERATION;
    call->pPmSamplingObject->stop_ns = now_ns();
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingGetCounterDataSize(CUpti_PmSampling_GetCounterDataSize_Params *call)
{
    size_t counters = 0;
    for (size_t i = 0; i < call->numMetrics; i++)
        counters += i == 0 || !strstr(call->pMetricNames[i], ".peak_");
    call->pPmSamplingObject->capacity = call->maxSamples;
    call->counterDataSize = counters * BYTES_PER_COUNTER * call->maxSamples;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiPmSamplingCounterDataImageInitialize(CUpti_PmSampling_CounterDataImage_Initialize_Params *call)
{
    ((image *)call->pCounterData)->count = 0;
    return call->pPmSamplingObject->capacity ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_OPERATION;
}

CUptiResult cuptiPmSamplingDecodeData(CUpti_PmSampling_DecodeData_Params *call)
{
    CUpti_PmSampling_Object *sampler = call->pPmSamplingObject;
    sampler->has_overflowed |= unlink("overflow") == 0;
    call->overflow = sampler->has_overflowed;
    if (call->overflow)
        return CUPTI_ERROR_OUT_OF_MEMORY;
    unlink("undecoded");
    image *into = (image *)call->pCounterDataImage;
    const bool is_lossless = getenv("STAND_IN_LOSSLESS");
    const uint64_t until_ns = sampler->stop_ns == UINT64_MAX ? now_ns() : sampler->stop_ns;
    for (uint64_t end_ns; (end_ns = sampler->next_ns + sampler->interval_ns) <= until_ns;) {
        if (is_lossless && into->count + 2 >= sampler->capacity)
            into->samples[into->count - 1].end_ns = end_ns;
        else if (into->count < sampler->capacity)
            into->samples[into->count++] =
                (struct sample){sampler->next_ns, end_ns, sampler->is_first};
        sampler->next_ns = end_ns;
        sampler->is_first = false;
    }
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPmSamplingGetCounterDataInfo(CUpti_PmSampling_GetCounterDataInfo_Params *call)
{
    call->numPopulatedSamples = call->numCompletedSamples =
        ((const image *)call->pCounterDataImage)->count;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiPmSamplingCounterDataGetSampleInfo(CUpti_PmSampling_CounterData_GetSampleInfo_Params *call)
{
    const struct sample *sample =
        &((const image *)call->pCounterDataImage)->samples[call->sampleIndex];
    call->startTimestamp = sample->start_ns;
    call->endTimestamp = sample->end_ns;
    return CUPTI_SUCCESS;
}

struct CUpti_RangeProfiler_Object {
    int lock;
    bool knows_size;
    image *into;
};

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *call)
{
    static CUpti_RangeProfiler_Object profiler;
    profiler = (CUpti_RangeProfiler_Object){0};
    call->pRangeProfilerObject = &profiler;
    return take_counters(&profiler.lock);
}

CUptiResult cuptiRangeProfilerDisable(CUpti_RangeProfiler_Disable_Params *call)
{
    close(call->pRangeProfilerObject->lock);
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *call)
{
    call->pRangeProfilerObject->knows_size = true;
    call->counterDataSize = sizeof(image) + call->maxNumOfRanges * sizeof(struct sample);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerCounterDataImageInitialize(
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params *call)
{
    if (!call->pRangeProfilerObject->knows_size)
        abort();
    ((image *)call->pCounterData)->count = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *call)
{
    call->pRangeProfilerObject->into = (image *)call->pCounterDataImage;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *call)
{
    stand_in_is_replaying = true;
    stand_in_replayed_ns = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *call)
{
    stand_in_is_replaying = false;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *call)
{
    image *into = call->pRangeProfilerObject->into;
    if (stand_in_replayed_ns)
        into->samples[into->count++] = (struct sample){0, stand_in_replayed_ns, false};
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiRangeProfilerGetCounterDataInfo(CUpti_RangeProfiler_GetCounterDataInfo_Params *call)
{
    call->numTotalRanges = ((const image *)call->pCounterDataImage)->count;
    return CUPTI_SUCCESS;
}

static double rate_of(const char *metric)
{
    const char *busy = getenv("STAND_IN_BUSY");
    if (strstr(metric, ".peak_"))
        return PEAK_PER_NS;
    if (strstr(metric, "gr__cycles_active") || strstr(metric, "sm__cycles_active"))
        return PEAK_PER_NS;
    char pattern[128];
    snprintf(pattern, sizeof pattern, "@(%s)*", busy ? busy : "none");
    return fnmatch(pattern, metric, FNM_EXTMATCH) == 0 ? 9 : 1;
}

CUptiResult
cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *call)
{
    const struct sample *sample =
        &((const image *)call->pCounterDataImage)->samples[call->rangeIndex];
    const double ns = sample->holds_old_work ? 1e12 : (double)(sample->end_ns - sample->start_ns);
    for (size_t i = 0; i < call->numMetrics; i++)
        call->pMetricValues[i] = ns * rate_of(call->ppMetricNames[i]);
    return CUPTI_SUCCESS;
}
