/* Where a series stepped or crept. */
#ifndef GTALLY_TREND_STATISTICS_MOVES_H
#define GTALLY_TREND_STATISTICS_MOVES_H

#include "trend/statistics/segments.h"

/* From the value at one place to that at a later one. A step's places are neighbours. */
typedef struct gtally_move {
    uint32_t from;
    uint32_t to;
    double before;
    double after;
    bool creeps;
} gtally_move;

typedef GTALLY_ARRAY(gtally_move) gtally_moves;

/* Replaces `moves` with those of the segments that are at least `least_share` of their value.
 * Slopes and smaller steps that go one way add up to a creep. False when memory runs out. */
bool gtally_moves_of_segments(const gtally_segments *segments, double least_share,
                              gtally_moves *moves);

/* The same for exact values, of which every change is a move. Only changes at three or more places
 * in a row add up to a creep. */
bool gtally_moves_of_exact(const double *values, uint32_t count, double least_share,
                           gtally_moves *moves);

/* How many changes take the values back to one of the last few that they had. */
uint32_t gtally_count_returns(const double *values, uint32_t count);

#endif
