/* A run laid out in time, as lanes of spans. The HTML page and the trace are both drawn from this,
 * so a new kind of lane is added here once. */
#ifndef GTALLY_REPORT_TIMELINE_TIMELINE_H
#define GTALLY_REPORT_TIMELINE_TIMELINE_H

#include "run/rows.h"

typedef enum gtally_lane_kind {
    GTALLY_LANE_ZONES,  /* the frame profiler's, on a thread or a queue */
    GTALLY_LANE_CALLS,  /* a thread's calls of Vulkan */
    GTALLY_LANE_FRAMES, /* a device's work, frame by frame */
    GTALLY_LANE_LABELS, /* a queue's labels */
    GTALLY_LANE_EVENTS, /* a queue's events */
    GTALLY_LANE_COUNTER /* one counter of a time series */
} gtally_lane_kind;

typedef struct gtally_lane {
    uint32_t id;    /* from 0, in the order in which lanes are announced */
    uint32_t group; /* likewise; a group is one process's threads, or one of its devices */
    const char *group_name;
    const char *name;
    gtally_lane_kind kind;
    uint32_t plan;                /* not for zones or calls */
    uint32_t counter;             /* within that plan, for a counter's lane */
    const gtally_plan *zone_plan; /* of its zones' counters; NULL if they have none */
} gtally_lane;

/* A lane's spans come in the order of their starts, parents before their children. */
typedef struct gtally_lane_span {
    uint32_t lane;
    uint32_t depth; /* from 0 */
    const char *name;
    uint64_t start_ns; /* both 0 if it was not timed */
    uint64_t end_ns;
    bool unaligned;             /* its length holds, but its place is a guess */
    const gtally_work *work;    /* of an event or a frame; otherwise NULL */
    const gtally_plan *plan;    /* NULL if it has no values */
    const gtally_value *values; /* one for each of the plan's counters; in a counter's lane, one */
} gtally_lane_span;

/* A lane is announced before its first span, and both last only for the call. A failure ends the
 * walk, which returns it. */
typedef struct gtally_timeline_visitor {
    void *user_data;
    gtally_status (*lane)(void *user_data, const gtally_lane *lane, gtally_error *error);
    gtally_status (*span)(void *user_data, const gtally_lane_span *span, gtally_error *error);
    bool parts_overlaps; /* events that overlap go to further lanes, whose spans come mixed */
} gtally_timeline_visitor;

/* The repeat that `query` names, or else the first whole one. */
uint32_t gtally_timeline_repeat(const gtally_run *run, const gtally_query *query);

/* Memory grows with the number of lanes and the labels of one submit or frame, never with the run.
 */
gtally_status gtally_timeline_walk(gtally_run *run, uint32_t repeat,
                                   const gtally_timeline_visitor *visitor, gtally_error *error);

#endif
