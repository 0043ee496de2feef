/* The counters that a driver lists through VK_KHR_performance_query, over all its queue families.
 */
#ifndef GTALLY_VULKAN_PERFORMANCE_CATALOG_H
#define GTALLY_VULKAN_PERFORMANCE_CATALOG_H

#include "source.h"

#include <pthread.h>

#define NOT_ON_FAMILY UINT32_MAX

typedef struct performance_counter {
    VkPerformanceCounterKHR driver;
    char name[VK_MAX_DESCRIPTION_SIZE + 32]; /* "perf." and the event's name */
    char description[VK_MAX_DESCRIPTION_SIZE];
    bool is_average; /* though its unit is one of counts */
    uint32_t index_on[MAX_QUEUE_FAMILIES];
} performance_counter;

/* An event's id is its position in `counters`. */
struct performance_catalog {
    performance_counter *counters;
    uint32_t count;
    bool has_buffer_scope; /* counters were left out for that reason */
    pthread_mutex_t lock;  /* over the open samplers and their shared pools */
    struct performance_sampler *open_samplers;
};

/* Leaves out counters that need several of the driver's passes, and those whose query must be a
 * command buffer's first and last command, which no host can arrange. NULL if memory ran out. */
performance_catalog *performance_catalog_create(const gtally_source *source);
void performance_catalog_destroy(performance_catalog *catalog);

/* Otherwise its values are averaged. */
bool performance_is_summed(const performance_counter *counter);

/* Its strings point into the catalog. */
counter_row performance_catalog_row(const performance_catalog *catalog, uint32_t id);

/* For gtally_ext_counters.fits. */
gtally_status performance_fits(gtally_source *source, const gtally_sampler_pass *pass,
                               gtally_error *error);

#endif
