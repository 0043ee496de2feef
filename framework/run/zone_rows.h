/* A repeat's zones, added up by their paths over all frames, threads and queues. */
#ifndef GTALLY_RUN_ZONE_ROWS_H
#define GTALLY_RUN_ZONE_ROWS_H

#include "run/frame_range.h"

/* The zones of one path on one side. Those on the GPU have rows for each plan. */
typedef struct gtally_zone_row {
    bool gpu;
    uint32_t plan;        /* for gtally_run_zone_plan, which may give NULL */
    uint32_t pid;         /* 0 unless the query tells processes apart */
    uint32_t path;        /* 0 for the sum of the outermost zones */
    uint32_t parent_path; /* as in gtally_run_zone */
    uint32_t depth;       /* 0 for that sum */
    const char *name;     /* lives as long as the run */
    const char *label;    /* the names from the top down, joined by '/' */
    uint64_t frames;
    uint64_t calls;
    gtally_value time_ns;
    double longest_frame_ns;
    double first_use_ns;        /* by which its first frame stands out from all the others; or 0 */
    const gtally_value *values; /* one for each counter of the plan; NULL if no zone has any */
} gtally_zone_row;

typedef struct gtally_zone_query {
    uint32_t repeat;
    gtally_zone_frames frames;
    bool by_process;
} gtally_zone_query;

/* `row` lasts only for the call. A failure ends the query, which returns it. */
typedef gtally_status (*gtally_zone_row_visitor)(void *user_data, const gtally_zone_row *row,
                                                 gtally_error *error);

/* Each row is followed by those inside it. Memory grows with the number of paths. */
gtally_status gtally_run_zone_rows(gtally_run *run, const gtally_zone_query *query,
                                   gtally_zone_row_visitor visit, void *user_data,
                                   gtally_error *error);

#endif
