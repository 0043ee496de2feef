/* Tests of whether two samples differ, and of whether a series rises or falls. Each gives the size
 * of its statistic in standard errors, whichever way the change goes. None of the values is NaN. */
#ifndef GTALLY_TREND_STATISTICS_SIGNIFICANCE_H
#define GTALLY_TREND_STATISTICS_SIGNIFICANCE_H

#include <stdint.h>

typedef struct gtally_observations {
    double *values;
    uint32_t count; /* at least 2 */
} gtally_observations;

/* Mann and Whitney's U, to be held against the normal distribution. Both samples are sorted. */
double gtally_mann_whitney(gtally_observations a, gtally_observations b);

/* Student's t with the pooled variance, or a sample's own or `least_variance` if that is more. It
 * has two degrees of freedom fewer than there are values. */
double gtally_student_t(gtally_observations a, gtally_observations b, double least_variance);

/* Mann and Kendall's S, to be held against the normal distribution. */
double gtally_mann_kendall(gtally_observations series);

/* Student's t for the slope of the least-squares line, likewise. */
double gtally_slope_t(gtally_observations series, double least_variance);

/* Sen's slope: the median of those between all pairs or, in a long series, between evenly chosen
 * ones. `scratch` has room for GTALLY_SLOPE_PAIRS numbers. */
enum { GTALLY_SLOPE_PAIRS = 2048 };
double gtally_sen_slope(gtally_observations series, double *scratch);

#endif
