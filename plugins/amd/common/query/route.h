/* The route through RADV's VK_KHR_performance_query, which gives a few counters that the driver
 * has already derived, and no raw events. */
#ifndef GTALLY_AMD_QUERY_ROUTE_H
#define GTALLY_AMD_QUERY_ROUTE_H

#include "common/gpa/budget.h"
#include "common/source.h"

#include <pthread.h>

/* An event's id is the stable number in RADV's UUID for it. All are below this. */
enum { QUERY_EVENT_IDS = 17 };

typedef struct query_route {
    uint32_t family;                    /* the one that has counters */
    uint32_t index_of[QUERY_EVENT_IDS]; /* in the driver's list, which differs by generation */
    gtally_block_event events[QUERY_EVENT_IDS];

    gpa_budget submit_us; /* for the samples that the next submit may hold */

    pthread_mutex_t lock;
    struct query_sampler *open_samplers;
} query_route;

/* Writes the driver's index for each raw counter. False unless the driver has them all and counts
 * them in one pass: its own passes after the first program the wrong events. */
bool query_one_pass_indices(const gtally_source *source, const gtally_sampler_pass *pass,
                            uint32_t indices[QUERY_EVENT_IDS]);

/* About how long the GPU takes over one sample of a pass that query_one_pass_indices accepts. */
uint64_t query_sample_us(const gtally_sampler_pass *pass);

extern const gtally_ext_range query_range_functions;

#endif
