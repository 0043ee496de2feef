/* PELT (Killick, Fearnhead and Eckley, 2012): the division of a series into segments that has the
 * least squared error, with a penalty for each segment. Here a segment is level or, at a second
 * penalty, a straight line. */
#ifndef GTALLY_TREND_STATISTICS_PELT_H
#define GTALLY_TREND_STATISTICS_PELT_H

#include <stdbool.h>
#include <stdint.h>

enum { GTALLY_SHORTEST_SEGMENT = 3, GTALLY_SHORTEST_SLOPE = 5 };

/* Over the values before some place: of each, of its square, and of it times its place. */
typedef struct gtally_running_sums {
    double values;
    double squares;
    double moments;
} gtally_running_sums;

/* `sums` has room for one more than `count`. */
void gtally_sum_series(const double *values, uint32_t count, gtally_running_sums *sums);

/* The squared error that a line saves over a level, from `start` up to `end`. */
double gtally_slope_gain(const gtally_running_sums *sums, uint32_t start, uint32_t end);

/* There are at least GTALLY_SHORTEST_SEGMENT values. Sets `starts[end]` for the end of each
 * segment, of which the last is `count`. False when memory runs out. */
bool gtally_pelt(const gtally_running_sums *sums, uint32_t count, double penalty, uint32_t *starts);

#endif
