/* Each AMD driver offers the counters in its own way, or in several. A route is one of them; every
 * usable route is offered the blocks that the better ones left. */
#ifndef GTALLY_AMD_ROUTES_H
#define GTALLY_AMD_ROUTES_H

#include "common/source.h"

#define AMD_ENV_ROUTE "GPUTALLY_AMD_ROUTE"
#define AMD_DIRECT_ADVICE \
    AMD_ENV_ROUTE "=direct adds AMD's counters for each event, at the risk of a GPU reset"

typedef struct amd_route {
    const char *name; /* for `gputally adapters` */
    /* Quick: it runs whenever an adapter is opened. */
    bool (*is_usable)(const gtally_source *source);
    /* Called once, when the table has the generation's blocks and counters and the better routes
     * have had their turn. It adds samplers, takes blocks that still have AMD_NO_SAMPLER, and may
     * add blocks and define counters. False if memory ran out. */
    bool (*serve)(gtally_source *source);
} amd_route;

extern const amd_route amd_gpa_route;
extern const amd_route amd_query_route;
extern const amd_route amd_direct_route;
extern const amd_route amd_capture_route;

/* Whether AMD_ENV_ROUTE asks for it. A route that can harm the program needs that; it is served
 * without it too, and then gives that as the reason why its blocks have no values. */
bool amd_route_is_requested(const amd_route *route);

/* Fills in the source's route, advice and problem. */
void amd_routes_describe(gtally_source *source);

/* False if memory ran out. */
bool amd_routes_build_table(gtally_source *source);

#endif
