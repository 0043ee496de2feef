/* The middle of some numbers. */
#ifndef GTALLY_UTIL_MEDIAN_H
#define GTALLY_UTIL_MEDIAN_H

#include <stddef.h>

/* Sorts the numbers, of which none may be NaN. NaN if there are none. */
double gtally_median_of(double *numbers, size_t count);

/* Likewise, but by nearest rank, so that it is one of the numbers. */
double gtally_percentile_of(double *numbers, size_t count, double percent);

#endif
