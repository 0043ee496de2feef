#include "util/median.h"

#include <math.h>
#include <stdlib.h>

static int by_size(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double gtally_median_of(double *numbers, size_t count)
{
    if (!count)
        return NAN;
    qsort(numbers, count, sizeof *numbers, by_size);
    return numbers[(count - 1) / 2] / 2 + numbers[count / 2] / 2;
}

double gtally_percentile_of(double *numbers, size_t count, double percent)
{
    if (!count)
        return NAN;
    qsort(numbers, count, sizeof *numbers, by_size);
    return numbers[(size_t)fmax(ceil(percent * (double)count / 100), 1) - 1];
}
