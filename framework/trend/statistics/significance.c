#include "trend/statistics/significance.h"

#include "compare/statistics.h"
#include "util/median.h"

#include <math.h>

/* Ties make both rank statistics vary less than is assumed here, which errs towards no change. */
double gtally_mann_whitney(gtally_observations a, gtally_observations b)
{
    double wins = 0;
    for (uint32_t i = 0, below = 0, not_above = 0; i < a.count; i++) {
        while (below < b.count && b.values[below] < a.values[i])
            below++;
        while (not_above < b.count && b.values[not_above] <= a.values[i])
            not_above++;
        wins += (below + not_above) / 2.0;
    }
    const double pairs = (double)a.count * b.count;
    return fabs(wins - pairs / 2) / sqrt(pairs * (a.count + b.count + 1) / 12);
}

static gtally_moments moments_of(gtally_observations sample)
{
    gtally_moments moments = {0};
    for (uint32_t i = 0; i < sample.count; i++)
        gtally_moments_add(&moments, sample.values[i]);
    return moments;
}

double gtally_student_t(gtally_observations a, gtally_observations b, double least_variance)
{
    const gtally_moments left = moments_of(a);
    const gtally_moments right = moments_of(b);
    const double pooled =
        fmax((left.squares + right.squares) / (a.count + b.count - 2), least_variance);
    return fabs(right.mean - left.mean) /
           sqrt(fmax(pooled, left.squares / (a.count - 1)) / a.count +
                fmax(pooled, right.squares / (b.count - 1)) / b.count);
}

double gtally_mann_kendall(gtally_observations series)
{
    int64_t score = 0;
    for (uint32_t i = 1; i < series.count; i++) {
        for (uint32_t j = 0; j < i; j++)
            score += (series.values[i] > series.values[j]) - (series.values[i] < series.values[j]);
    }
    const double count = series.count;
    return fabs((double)score) / sqrt(count * (count - 1) * (2 * count + 5) / 18);
}

double gtally_slope_t(gtally_observations series, double least_variance)
{
    const gtally_moments moments = moments_of(series);
    const double count = series.count;
    double covariance = 0;
    for (uint32_t i = 0; i < series.count; i++)
        covariance += (i - (count - 1) / 2) * (series.values[i] - moments.mean);
    const double explained = 12 * covariance * covariance / (count * (count * count - 1));
    return sqrt(explained / fmax((moments.squares - explained) / (count - 2), least_variance));
}

double gtally_sen_slope(gtally_observations series, double *scratch)
{
    const uint64_t pairs = (uint64_t)series.count * (series.count - 1) / 2;
    const uint64_t stride = (pairs + GTALLY_SLOPE_PAIRS - 1) / GTALLY_SLOPE_PAIRS;
    uint32_t taken = 0;
    uint64_t first = 0;
    for (uint32_t lag = 1; lag < series.count; first -= series.count - lag, lag++) {
        for (; first + lag < series.count; first += stride)
            scratch[taken++] = (series.values[first + lag] - series.values[first]) / lag;
    }
    return gtally_median_of(scratch, taken);
}
