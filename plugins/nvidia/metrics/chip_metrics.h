/* What CUPTI's host half says of one chip. A metric's name is a base, such as dram__bytes_read, and
 * a suffix, such as .sum.per_second. */
#ifndef NVIDIA_METRICS_CHIP_METRICS_H
#define NVIDIA_METRICS_CHIP_METRICS_H

#include "vendor/cupti.h"

enum { NAME_BYTES = 256 };

/* False if it was cut short. */
bool write_name(char name[NAME_BYTES], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef struct base_metric {
    char *name;
    CUpti_MetricType type;
} base_metric;

/* Zeroed, it is closed. */
typedef struct chip_metrics {
    const cupti_api *api;
    char chip[16];
    const uint8_t *availability;
    bool replays; /* they are counted for one kernel, over any number of passes, and not sampled */
    CUpti_Profiler_Host_Object *host;
    base_metric *bases; /* in order of name, in any letter case */
    size_t base_count;
} chip_metrics;

/* `availability` is NULL, or CUPTI's image of the GPU's counters, which must outlive it. Close it
 * even if this fails. */
gtally_status chip_metrics_open(chip_metrics *metrics, const cupti_api *api, const char *chip,
                                const uint8_t *availability, bool replays, gtally_error *error);
void chip_metrics_close(chip_metrics *metrics);

typedef struct found_metric {
    const base_metric *base;
    char name[NAME_BYTES]; /* as CUPTI spells it */
    const char *suffix;    /* within `name` */
    const char *description;
    const char *hardware_unit;
    const char *dimension;
} found_metric;

/* Takes any letter case, a base with no suffix, and a name without the group that CUPTI puts before
 * some, such as "LTS.TriageCompute.". False if the chip has no such metric. The texts last until
 * the next call. */
bool chip_metrics_find(const chip_metrics *metrics, const char *name, found_metric *found);

/* What a base with no suffix stands for. */
const char *usual_suffix(const base_metric *base);

/* How the hardware is to count some metrics. Zeroed, it is released. */
typedef struct metric_config {
    CUpti_Profiler_Host_Object *host; /* which evaluates them */
    uint8_t *image;
    size_t image_bytes;
} metric_config;

/* GTALLY_ERROR_LIMIT if they are sampled, and need several passes. Release it even if this fails.
 */
gtally_status metric_config_create(const chip_metrics *metrics, const char **names, size_t count,
                                   metric_config *config, gtally_error *error);
void metric_config_release(const chip_metrics *metrics, metric_config *config);

/* The same answer, and nothing to release. */
gtally_status chip_metrics_fit(const chip_metrics *metrics, const char **names, size_t count,
                               gtally_error *error);

#endif
