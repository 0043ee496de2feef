#include "metrics/chip_metrics.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

bool write_name(char name[NAME_BYTES], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(name, NAME_BYTES, format, arguments);
    va_end(arguments);
    return length < NAME_BYTES;
}

static gtally_status create_host(const chip_metrics *metrics, CUpti_Profiler_Host_Object **host,
                                 gtally_error *error)
{
    CUPTI_PARAMS(Profiler_Host_Initialize, made,
                 .profilerType = metrics->replays ? CUPTI_PROFILER_TYPE_RANGE_PROFILER
                                                  : CUPTI_PROFILER_TYPE_PM_SAMPLING,
                 .pChipName = metrics->chip, .pCounterAvailabilityImage = metrics->availability);
    const CUptiResult result = metrics->api->cuptiProfilerHostInitialize(&made);
    *host = result == CUPTI_SUCCESS ? made.pHostObject : NULL;
    return cupti_check(metrics->api, result, "looking up the chip", error);
}

static void destroy_host(const chip_metrics *metrics, CUpti_Profiler_Host_Object *host)
{
    CUPTI_PARAMS(Profiler_Host_Deinitialize, gone, .pHostObject = host);
    if (host)
        metrics->api->cuptiProfilerHostDeinitialize(&gone);
}

static gtally_status add_bases(chip_metrics *metrics, CUpti_MetricType type, gtally_error *error)
{
    CUPTI_PARAMS(Profiler_Host_GetBaseMetrics, list, .pHostObject = metrics->host,
                 .metricType = type);
    const gtally_status status =
        cupti_check(metrics->api, metrics->api->cuptiProfilerHostGetBaseMetrics(&list),
                    "listing the metrics", error);
    if (status != GTALLY_OK)
        return status;
    base_metric *bases =
        reallocarray(metrics->bases, metrics->base_count + list.numMetrics + 1, sizeof *bases);
    if (!bases)
        return GTALLY_FAIL_MEMORY(error);
    metrics->bases = bases;
    for (size_t i = 0; i < list.numMetrics; i++) {
        char *name = strdup(list.ppMetricNames[i]);
        if (!name)
            return GTALLY_FAIL_MEMORY(error);
        bases[metrics->base_count++] = (base_metric){name, type};
    }
    return GTALLY_OK;
}

static int by_name(const void *left, const void *right)
{
    return strcasecmp(((const base_metric *)left)->name, ((const base_metric *)right)->name);
}

gtally_status chip_metrics_open(chip_metrics *metrics, const cupti_api *api, const char *chip,
                                const uint8_t *availability, bool replays, gtally_error *error)
{
    *metrics = (chip_metrics){.api = api, .availability = availability, .replays = replays};
    for (size_t i = 0; chip[i] && i < sizeof metrics->chip - 1; i++)
        metrics->chip[i] = (char)toupper(chip[i]);
    gtally_status status = create_host(metrics, &metrics->host, error);
    for (int type = 0; status == GTALLY_OK && type <= CUPTI_METRIC_TYPE_THROUGHPUT; type++)
        status = add_bases(metrics, type, error);
    if (status == GTALLY_OK)
        qsort(metrics->bases, metrics->base_count, sizeof *metrics->bases, by_name);
    return status;
}

void chip_metrics_close(chip_metrics *metrics)
{
    destroy_host(metrics, metrics->host);
    for (size_t i = 0; i < metrics->base_count; i++)
        free(metrics->bases[i].name);
    free(metrics->bases);
    *metrics = (chip_metrics){0};
}

static const base_metric *find_base(const chip_metrics *metrics, char *name)
{
    const base_metric *exact = bsearch(&(base_metric){.name = name}, metrics->bases,
                                       metrics->base_count, sizeof *exact, by_name);
    for (size_t i = 0; !exact && i < metrics->base_count; i++) {
        const char *dot = strrchr(metrics->bases[i].name, '.');
        if (dot && strcasecmp(dot + 1, name) == 0)
            return &metrics->bases[i];
    }
    return exact;
}

const char *usual_suffix(const base_metric *base)
{
    if (base->type == CUPTI_METRIC_TYPE_RATIO)
        return strstr(base->name, "hit_rate") ? ".pct" : ".ratio";
    return base->type == CUPTI_METRIC_TYPE_COUNTER ? ".sum" : ".avg.pct_of_peak_sustained_elapsed";
}

static bool has_suffix(const chip_metrics *metrics, const base_metric *base, const char *suffix)
{
    CUPTI_PARAMS(Profiler_Host_GetSubMetrics, list, .pHostObject = metrics->host,
                 .metricType = base->type, .pMetricName = base->name);
    if (metrics->api->cuptiProfilerHostGetSubMetrics(&list) != CUPTI_SUCCESS)
        return true; /* CUPTI 12.8 lists none, and refuses a wrong one when it packs a pass */
    for (size_t i = 0; i < list.numOfSubmetrics; i++)
        if (strcmp(list.ppSubMetrics[i], suffix) == 0)
            return true;
    return false;
}

bool chip_metrics_find(const chip_metrics *metrics, const char *name, found_metric *found)
{
    const char *divider = strstr(name, "__");
    if (!divider || strlen(name) >= NAME_BYTES)
        return false;
    const char *suffix = strchrnul(divider, '.');
    write_name(found->name, "%.*s", (int)(suffix - name), name);
    found->base = find_base(metrics, found->name);
    if (!found->base || !write_name(found->name, "%s%s", found->base->name,
                                    *suffix ? suffix : usual_suffix(found->base)))
        return false;
    char *own_suffix = found->name + strlen(found->base->name);
    found->suffix = own_suffix;
    for (; *own_suffix; own_suffix++)
        *own_suffix = (char)tolower(*own_suffix);
    if (*suffix && !has_suffix(metrics, found->base, found->suffix))
        return false;

    CUPTI_PARAMS(Profiler_Host_GetMetricProperties, about, .pHostObject = metrics->host,
                 .pMetricName = found->name);
    if (metrics->api->cuptiProfilerHostGetMetricProperties(&about) != CUPTI_SUCCESS)
        return false;
    found->description = about.pDescription ? about.pDescription : "";
    found->hardware_unit = about.pHwUnit ? about.pHwUnit : "";
    found->dimension = about.pDimUnit ? about.pDimUnit : "";
    return true;
}

/* All in one call, which packs them far better than one at a time. A failure spoils the host
 * object, so each configuration has its own. */
static CUptiResult configure(const cupti_api *api, const char **names, size_t count,
                             metric_config *config, size_t *passes)
{
    CUPTI_PARAMS(Profiler_Host_ConfigAddMetrics, add, .pHostObject = config->host,
                 .ppMetricNames = names, .numMetrics = count);
    CUPTI_PARAMS(Profiler_Host_GetConfigImageSize, size, .pHostObject = config->host);
    CUptiResult result = api->cuptiProfilerHostConfigAddMetrics(&add);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiProfilerHostGetConfigImageSize(&size);
    if (result != CUPTI_SUCCESS)
        return result;
    config->image_bytes = size.configImageSize;
    config->image = malloc(config->image_bytes);
    if (!config->image)
        return CUPTI_ERROR_OUT_OF_MEMORY;

    CUPTI_PARAMS(Profiler_Host_GetConfigImage, image, .pHostObject = config->host,
                 .configImageSize = config->image_bytes, .pConfigImage = config->image);
    CUPTI_PARAMS(Profiler_Host_GetNumOfPasses, counted, .configImageSize = config->image_bytes,
                 .pConfigImage = config->image);
    result = api->cuptiProfilerHostGetConfigImage(&image);
    if (result == CUPTI_SUCCESS)
        result = api->cuptiProfilerHostGetNumOfPasses(&counted);
    *passes = counted.numOfPasses;
    return result;
}

gtally_status metric_config_create(const chip_metrics *metrics, const char **names, size_t count,
                                   metric_config *config, gtally_error *error)
{
    *config = (metric_config){0};
    const gtally_status status = create_host(metrics, &config->host, error);
    if (status != GTALLY_OK)
        return status;
    size_t passes = 0;
    if (configure(metrics->api, names, count, config, &passes) != CUPTI_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "CUPTI cannot sample %s on %s; choose another", names[0], metrics->chip);
    if (passes > 1 && !metrics->replays)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_LIMIT,
            "%s takes %zu passes of its own on %s, and a sample has only one; look for a "
            "metric like it with _realtime in its name",
            names[0], passes, metrics->chip);
    return GTALLY_OK;
}

void metric_config_release(const chip_metrics *metrics, metric_config *config)
{
    destroy_host(metrics, config->host);
    free(config->image);
    *config = (metric_config){0};
}

gtally_status chip_metrics_fit(const chip_metrics *metrics, const char **names, size_t count,
                               gtally_error *error)
{
    metric_config config;
    const gtally_status status = metric_config_create(metrics, names, count, &config, error);
    metric_config_release(metrics, &config);
    return status;
}
