/* What the functions that make a timeline's lanes share. */
#ifndef GTALLY_REPORT_TIMELINE_WALK_H
#define GTALLY_REPORT_TIMELINE_WALK_H

#include "report/timeline/timeline.h"

#include <jansson.h>

typedef struct gtally_walk {
    gtally_run *run;
    uint32_t repeat;
    const gtally_timeline_visitor *visitor;
    uint32_t lane_count;
    json_t *groups; /* their numbers, by name */
} gtally_walk;

/* Fills in the lane's id and group, and announces it. */
gtally_status gtally_walk_open_lane(gtally_walk *walk, gtally_lane *lane, gtally_error *error);

/* The same, for a lane in the group of the device that did `work`. */
gtally_status gtally_walk_open_device_lane(gtally_walk *walk, const gtally_work *work,
                                           gtally_lane *lane, gtally_error *error);

static inline gtally_status gtally_walk_span(const gtally_walk *walk, const gtally_lane_span *span,
                                             gtally_error *error)
{
    return walk->visitor->span(walk->visitor->user_data, span, error);
}

gtally_status gtally_walk_zones(gtally_walk *walk, gtally_error *error);
gtally_status gtally_walk_calls(gtally_walk *walk, gtally_error *error);
gtally_status gtally_walk_frames(gtally_walk *walk, gtally_error *error);
gtally_status gtally_walk_queues(gtally_walk *walk, gtally_error *error);
gtally_status gtally_walk_series(gtally_walk *walk, gtally_error *error);

#endif
