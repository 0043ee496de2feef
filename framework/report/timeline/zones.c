/* A lane for each thread and each queue on which the frame profiler saw zones. */
#include "run/zones.h"
#include "report/timeline/walk.h"
#include "run/store/map.h"
#include "util/error.h"

#include <gputally/profiler.h>

typedef struct zone_walk {
    gtally_walk *walk;
    gtally_map lanes; /* each one's id plus 1 */
} zone_walk;

/* A lane's first zone may lack the counters that later ones have, so it asks the plan. */
static gtally_status open_lane(gtally_walk *walk, const gtally_run_zone *zone, uint32_t *id,
                               gtally_error *error)
{
    char group[48];
    char unnamed[32];
    snprintf(group, sizeof group, "%s zones of pid %u", zone->gpu ? "GPU" : "CPU", zone->pid);
    snprintf(unnamed, sizeof unnamed, "%s %u", zone->gpu ? "Queue" : "Thread", zone->lane);
    gtally_calculator calculator = {0};
    gtally_status status =
        zone->gpu ? gtally_run_zone_calculator(walk->run, zone->source, &calculator, error)
                  : GTALLY_OK;
    gtally_lane lane = {.group_name = group,
                        .name = *zone->lane_name ? zone->lane_name : unnamed,
                        .kind = GTALLY_LANE_ZONES,
                        .zone_plan = calculator.plan};
    if (status == GTALLY_OK)
        status = gtally_walk_open_lane(walk, &lane, error);
    gtally_calculator_release(&calculator);
    *id = lane.id;
    return status;
}

static gtally_status add_zone(void *user_data, const gtally_run_zone *zone, gtally_error *error)
{
    zone_walk *zones = user_data;
    uint32_t *id_plus_one = gtally_map_obtain(
        &zones->lanes, (gtally_key){.numbers = {zone->source, zone->gpu, zone->lane}},
        sizeof *id_plus_one);
    if (!id_plus_one)
        return GTALLY_FAIL_MEMORY(error);
    if (!*id_plus_one) {
        const gtally_status status = open_lane(zones->walk, zone, id_plus_one, error);
        if (status != GTALLY_OK)
            return status;
        ++*id_plus_one;
    }
    const gtally_lane_span span = {.lane = *id_plus_one - 1,
                                   .depth = zone->depth,
                                   .name = zone->name,
                                   .start_ns = zone->start_ns,
                                   .end_ns = zone->end_ns,
                                   .unaligned = zone->flags & GTALLY_ZONE_UNALIGNED,
                                   .plan = zone->plan,
                                   .values = zone->values};
    return gtally_walk_span(zones->walk, &span, error);
}

gtally_status gtally_walk_zones(gtally_walk *walk, gtally_error *error)
{
    zone_walk zones = {.walk = walk};
    const gtally_status status = gtally_run_zones(walk->run, walk->repeat, add_zone, &zones, error);
    gtally_map_clear(&zones.lanes);
    return status;
}
