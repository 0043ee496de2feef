/* What is known of the times of a group's events, beyond their sum. A render pass that was timed
 * whole counts as one. */
#ifndef GTALLY_RUN_AGGREGATE_GROUP_TIME_H
#define GTALLY_RUN_AGGREGATE_GROUP_TIME_H

#include "run/scan.h"

/* Zeroed, it covers no work. Compiling is in none of its times. */
typedef struct gtally_group_time {
    double time_ns; /* by the clock */
    double timed_events;
    double squares;           /* of the events' times */
    double divided_margin_ns; /* from dividing a measured time among events */
    double scaled_margin_ns;  /* from scaling the timed events up to all */
} gtally_group_time;

/* The time of the piece's own work. */
static inline uint64_t gtally_working_ns(const gtally_piece *piece)
{
    return piece->time_ns > piece->compile_ns ? piece->time_ns - piece->compile_ns : 0;
}

/* Its events, but a render pass that was timed whole is one. */
uint64_t gtally_piece_calls(const gtally_piece *piece);

void gtally_group_time_add(gtally_group_time *timing, const gtally_piece *piece);
void gtally_group_time_merge(gtally_group_time *timing, const gtally_group_time *more);

/* Gives it the margins of an estimate for `events`, of which the timed ones are a sample. */
void gtally_group_time_scale(gtally_group_time *timing, double events);

#endif
