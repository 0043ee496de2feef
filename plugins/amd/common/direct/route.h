/* The direct route: packets of our own program AMD's counters, within the program's command buffers
 * on RADV. It goes beyond Vulkan's specification, so it runs only on request. This is its state for
 * a source. */
#ifndef GTALLY_AMD_DIRECT_ROUTE_H
#define GTALLY_AMD_DIRECT_ROUTE_H

#include "common/direct/card.h"
#include "common/gpa/budget.h"
#include "common/source.h"

#include <pthread.h>
#include <sys/queue.h>

typedef struct direct_route {
    direct_card card;
    direct_block blocks[AMD_MAX_BLOCKS]; /* for each of the source's */

    gpa_budget submit_us;    /* for the samples that the next submit may hold */
    gpa_budget memory_bytes; /* of packets and results */

    pthread_mutex_t lock; /* guards the lists */
    LIST_HEAD(, direct_device) devices;
    LIST_HEAD(, direct_pool) waiting; /* recorded, and the host has told of no run */
} direct_route;

/* Why the route cannot run on this source, and the remedy. Empty if it can. */
void direct_route_obstacle(const gtally_source *source, gtally_error *obstacle);

#endif
