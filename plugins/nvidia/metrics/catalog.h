/* A chip's hardware metrics as counters and events, each made when it is first asked for.
 *
 * Where the metrics cannot be had, anything that looks like one is taken on trust. The user then
 * gets the other counters, and hears the real cause rather than "unknown counter". */
#ifndef NVIDIA_METRICS_CATALOG_H
#define NVIDIA_METRICS_CATALOG_H

#include "metrics/parts.h"

enum { MOST_PARTS_IN_A_PASS = 96 };

/* Zero it, and set `host` and one of the next two. */
typedef struct metric_catalog {
    const gtally_host *host;
    const gtally_adapter_info *adapter;
    const char *target;
    /* Otherwise CUDA's driver would start inside a measured program. */
    bool stays_closed;
    bool replays; /* as in chip_metrics */

    cupti_api api;
    bool has_tried;
    gtally_status status;
    gtally_error problem;
    cupti_device device;
    uint8_t *availability; /* for a chip that CUPTI does not know by name */
    chip_metrics metrics;
    struct made_name *counters;
    struct made_name *events;
    uint32_t event_count;
    char **listed_names;
} metric_catalog;

/* The first call learns which chip it is, and the others repeat its answer. */
gtally_status catalog_open(metric_catalog *catalog, gtally_error *error);
void catalog_release(metric_catalog *catalog);

/* As in gtally_ext_counters. */
const gtally_counter_info *catalog_find_counter(metric_catalog *catalog, const char *name);
const gtally_block_event *catalog_find_event(metric_catalog *catalog, const char *name);
const char *catalog_counter_name(metric_catalog *catalog, uint32_t index);
gtally_status catalog_fits(metric_catalog *catalog, const gtally_sampler_pass *pass,
                           gtally_error *error);

#endif
