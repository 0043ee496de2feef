/* Joins the passes of one queue. The repeat's lowest pass leads: its events are the run's events,
 * and the other passes follow it for as long as they did the same work. */
#ifndef GTALLY_RUN_READ_JOIN_H
#define GTALLY_RUN_READ_JOIN_H

#include "run/read/track.h"
#include "run/scan.h"

/* One pass's place in the join. */
typedef struct gtally_pass_cursor {
    gtally_track track; /* never opened if the process did not run in this pass */
    uint32_t pass;
    bool cut_short; /* so work that it lacks was lost, and is no difference */
    bool has_joined;
    bool has_diverged;
    bool diverged_for_good;
    gtally_missing absent; /* why it has no values in the rest of this submit */
    /* What it has given to the present piece. */
    uint64_t end_position;
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t time_ns;
    uint64_t margin_ns;
    uint64_t compile_ns;
} gtally_pass_cursor;

typedef struct gtally_join {
    gtally_run *run;
    gtally_calculator *calculator;
    gtally_pass_cursor *cursors; /* the leader first */
    uint32_t cursor_count;
    gtally_piece piece; /* whose plan, process, device and queue are set from the start */
    gtally_sum *sums;
} gtally_join;

/* Visits the pieces of the leader's present submit, and moves on to its next. `*next_event` numbers
 * them. */
gtally_status gtally_join_submit(gtally_join *join, uint64_t *next_event,
                                 gtally_piece_visitor visit, void *user_data, gtally_error *error);

/* Once the leader has no submit left: notes those that only other passes have. */
gtally_status gtally_join_finish(gtally_join *join, gtally_error *error);

#endif
