/* Combining the raw values of a sample's pieces, or of a stream's intervals, each column by its own
 * rule. */
#ifndef GTALLY_CORE_PLAN_PIECES_H
#define GTALLY_CORE_PLAN_PIECES_H

#include <gputally/plan.h>

/* `piece_share` is the piece's part of the time of both, for a mean. The result is missing if
 * either is, unless that is only because the counter does not apply to it. */
double gtally_combine_raw(gtally_combine rule, double total, double piece, double piece_share);

/* `total` and `piece` have a value for each column of the pass. `total_ns` is the weight of
 * the pieces so far, and starts as 0; a piece whose length is unknown or zero weighs 1 ns. */
void gtally_add_piece(const gtally_plan *plan, uint32_t pass, double *total, double *total_ns,
                      const double *piece, double piece_ns);

#endif
