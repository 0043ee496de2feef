#include "trend/statistics/segments.h"

#include "compare/statistics.h"
#include "trend/statistics/pelt.h"
#include "trend/statistics/significance.h"
#include "util/arena.h"
#include "util/median.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* The median distance between two normal values, in standard deviations. */
static const double median_distance = 0.9539;
/* As a share of the values. Equal ones would otherwise make any difference infinite. */
static const double least_noise = 1e-5;
/* In standard deviations, from the median of the window around it. */
static const double stray_distance = 3;
/* The same, from the median of its segment. */
static const double far_distance = 5;
/* The end of a fitted line varies this much more than a mean does. */
static const double line_end_variance = 4;
static const double most_correlation = 0.9;
/* The square of a normal quantile is about 1.6 times the logarithm of its tail. PELT's penalty is
 * a little less, so that the tests decide. */
static const double penalty_weight = 1.3;

enum {
    FEWEST_VALUES = 2 * GTALLY_SHORTEST_SEGMENT,
    WINDOW = FEWEST_VALUES - 1,
    NORMAL_DEGREES = 1000,
    MOST_ROUNDS = 4
};

typedef struct fit {
    uint32_t start;
    uint32_t end;
    double first;
    double slope;
    double evidence; /* of a step at its start, as a share of what is needed */
} fit;

typedef struct segment_search {
    uint32_t count;
    double *values;            /* their logarithms, if all are positive: noise grows with a time */
    double *clean;             /* the same without stray values */
    gtally_running_sums *sums; /* of those */
    double *scratch;
    double least_variance;
    double noise;
    double penalty;
    double dependence;      /* of the whole series */
    double tail;            /* at each end of each test */
    double normal_critical; /* 0 until it is needed */
    fit *fits;
    uint32_t fit_count;
} segment_search;

static double fitted(const fit *line, uint32_t place)
{
    return line->first + line->slope * ((double)place - line->start);
}

/* The noise comes from the differences between neighbours, which a step or a slope hardly moves.
 * Hampel's filter then replaces strays, of which two may be neighbours. */
static void clean_values(segment_search *find)
{
    const uint32_t count = find->count;
    const double *values = find->values;
    for (uint32_t i = 1; i < count; i++)
        find->scratch[i - 1] = values[i] - values[i - 1];
    const double drift = gtally_median_of(find->scratch, count - 1);
    for (uint32_t i = 0; i < count - 1; i++)
        find->scratch[i] = fabs(find->scratch[i] - drift);
    find->noise = fmax(gtally_median_of(find->scratch, count - 1) / median_distance,
                       sqrt(find->least_variance));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = MIN(MAX(i, WINDOW / 2) - WINDOW / 2, count - WINDOW);
        double window[WINDOW];
        for (uint32_t each = 0; each < WINDOW; each++)
            window[each] = values[first + each] - drift * ((double)(first + each) - i);
        const double median = gtally_median_of(window, WINDOW);
        find->clean[i] =
            fabs(values[i] - median) > stray_distance * find->noise ? median : values[i];
    }
}

typedef struct residuals {
    double variance;
    /* The factor on a mean's variance, for their autocorrelation at a lag of one run. */
    double dependence;
} residuals;

/* Strays are cut down to size. Each fitted line takes a little from both figures. */
static residuals residuals_of(const segment_search *find, const fit *lines, uint32_t line_count)
{
    const double most = stray_distance * find->noise;
    double products = 0;
    double squares = find->least_variance;
    for (const fit *line = lines; line < lines + line_count; line++) {
        double previous = 0;
        for (uint32_t i = line->start; i < line->end; i++) {
            const double residual = fmax(-most, fmin(find->values[i] - fitted(line, i), most));
            products += residual * previous;
            squares += residual * residual;
            previous = residual;
        }
    }
    const double count = lines[line_count - 1].end - lines->start;
    const double correlation =
        fmax(0, fmin(products / squares + line_count / count, most_correlation));
    return (residuals){squares / (count - line_count), (1 + correlation) / (1 - correlation)};
}

static double critical_t(const segment_search *find, uint32_t value_count)
{
    return gtally_student_quantile(find->tail, MIN(value_count - 2, NORMAL_DEGREES));
}

static double critical_z(segment_search *find)
{
    if (find->normal_critical == 0)
        find->normal_critical = gtally_student_quantile(find->tail, NORMAL_DEGREES);
    return find->normal_critical;
}

/* The values as they would be at `place`, were there no slope. They come out sorted. */
static gtally_observations level_at(const segment_search *find, const fit *line, double place,
                                    double *room)
{
    for (uint32_t i = line->start; i < line->end; i++)
        room[i - line->start] = find->values[i] + line->slope * (place - i);
    gtally_median_of(room, line->end - line->start);
    return (gtally_observations){room, line->end - line->start};
}

static double middle_of(gtally_observations sorted)
{
    return (sorted.values[(sorted.count - 1) / 2] + sorted.values[sorted.count / 2]) / 2;
}

static fit fit_line(const segment_search *find, uint32_t start, uint32_t end, double slope)
{
    fit line = {start, end, .slope = slope};
    line.first = middle_of(level_at(find, &line, start, find->scratch));
    return line;
}

/* A rank test needs a dozen runs however plain the slope is, so a t test may confirm it too. */
static fit fit_segment(segment_search *find, uint32_t start, uint32_t end)
{
    if (gtally_slope_gain(find->sums, start, end) <= find->penalty)
        return fit_line(find, start, end, 0);
    const gtally_observations series = {find->values + start, end - start};
    const fit line = fit_line(find, start, end, gtally_sen_slope(series, find->scratch));
    const double widening = sqrt(residuals_of(find, &line, 1).dependence);
    const bool is_sloped =
        gtally_mann_kendall(series) > widening * critical_z(find) ||
        gtally_slope_t(series, find->least_variance) > widening * critical_t(find, series.count);
    return is_sloped ? line : fit_line(find, start, end, 0);
}

/* Cold or disturbed runs must not hide a step in a short history. The sample is sorted. */
static gtally_observations without_strays(const segment_search *find, gtally_observations sample)
{
    const double median = middle_of(sample);
    const double most = far_distance * find->noise;
    for (uint32_t spare = (sample.count - 1) / 3; spare; spare--, sample.count--) {
        const double below = median - sample.values[0];
        const double above = sample.values[sample.count - 1] - median;
        if (fmax(below, above) <= most)
            break;
        sample.values += below > above;
    }
    return sample;
}

/* Whether any value of `a` could as well be one of `b`. */
static bool has_value_like(const segment_search *find, gtally_observations a, gtally_observations b)
{
    const double middle = middle_of(b);
    const double near = fmin(fabs(middle_of(a) - middle) / 3, stray_distance * find->noise);
    for (uint32_t i = 0; i < a.count; i++) {
        if (fabs(a.values[i] - middle) <= near)
            return true;
    }
    return false;
}

/* Mann and Whitney's statistic has a ceiling, so it is widened as the t statistic of the ranks,
 * which is the same test and has none. */
static double widen_ranks(double statistic, uint32_t count, double widening)
{
    const double explained = statistic * statistic / (count - 1);
    return statistic / sqrt(explained + (1 - explained) * widening * widening);
}

/* The rank test holds for any noise, but cannot confirm a step from a few runs. The t test can, but
 * takes three slow runs in a row for a step: so it counts only if no run is like the other side. */
static double step_evidence(segment_search *find, const fit pair[2])
{
    gtally_observations sides[2];
    double variance = 0;
    double level_variance = 0;
    for (int i = 0; i < 2; i++) {
        sides[i] = level_at(find, &pair[i], pair[1].start - 0.5, find->scratch + pair[i].start);
        variance += (pair[i].slope != 0 ? line_end_variance : 1) / sides[i].count;
        level_variance += 1.0 / sides[i].count;
    }
    const double widening = sqrt(fmax(find->dependence, residuals_of(find, pair, 2).dependence) *
                                 variance / level_variance);
    const double by_rank = widen_ranks(gtally_mann_whitney(sides[0], sides[1]),
                                       pair[1].end - pair[0].start, widening) /
                           critical_z(find);
    if (has_value_like(find, sides[0], sides[1]) || has_value_like(find, sides[1], sides[0]))
        return by_rank;
    const gtally_observations a = without_strays(find, sides[0]);
    const gtally_observations b = without_strays(find, sides[1]);
    return fmax(by_rank, gtally_student_t(a, b, find->least_variance) / widening /
                             critical_t(find, a.count + b.count));
}

static void test_boundary(segment_search *find, uint32_t index)
{
    if (index > 0 && index < find->fit_count)
        find->fits[index].evidence = step_evidence(find, &find->fits[index - 1]);
}

/* Where a slope starts or ends there is no step, and yet the boundary stays. */
static bool remove_weakest_boundary(segment_search *find)
{
    fit *fits = find->fits;
    uint32_t weakest = 0;
    for (uint32_t i = 1; i < find->fit_count; i++) {
        if (fits[i].evidence < 1 && fits[i - 1].slope == 0 && fits[i].slope == 0 &&
            (!weakest || fits[i].evidence < fits[weakest].evidence))
            weakest = i;
    }
    if (!weakest)
        return false;
    fits[weakest - 1] = fit_segment(find, fits[weakest - 1].start, fits[weakest].end);
    memmove(&fits[weakest], &fits[weakest + 1], (--find->fit_count - weakest) * sizeof *fits);
    test_boundary(find, weakest - 1);
    test_boundary(find, weakest);
    return true;
}

static bool propose(segment_search *find, uint32_t *starts)
{
    if (!gtally_pelt(find->sums, find->count, find->penalty, starts))
        return false;
    find->fit_count = 0;
    for (uint32_t end = find->count; end; end = starts[end])
        find->fit_count++;
    for (uint32_t end = find->count, i = find->fit_count; end; end = starts[end])
        find->fits[--i] = fit_segment(find, starts[end], end);
    return true;
}

/* A machine that drifts has more noise over many runs than between neighbours. That shows only in
 * the residuals, so the penalty is raised until it suits its own. */
static bool fit_all(segment_search *find, uint32_t *starts)
{
    if (find->count < FEWEST_VALUES) {
        find->fits[find->fit_count++] = fit_line(find, 0, find->count, 0);
        return true;
    }
    clean_values(find);
    gtally_sum_series(find->clean, find->count, find->sums);
    const double weight = -penalty_weight * log(find->tail);
    double penalty = weight * find->noise * find->noise;
    for (int round = 0; round < MOST_ROUNDS && penalty > find->penalty; round++) {
        find->penalty = penalty;
        if (!propose(find, starts))
            return false;
        const residuals left = residuals_of(find, find->fits, find->fit_count);
        find->dependence = left.dependence;
        penalty = find->fit_count > 1 ? weight * left.variance * left.dependence : 0;
    }
    for (uint32_t i = 1; i < find->fit_count; i++)
        test_boundary(find, i);
    while (remove_weakest_boundary(find))
        ;
    return true;
}

/* Returns whether they are logarithms. */
static bool take_values(segment_search *find, const double *values)
{
    bool is_positive = true;
    double largest = 0;
    for (uint32_t i = 0; i < find->count; i++) {
        is_positive &= values[i] > 0;
        largest = fmax(largest, fabs(values[i]));
    }
    for (uint32_t i = 0; i < find->count; i++)
        find->values[i] = is_positive ? log(values[i]) : values[i];
    find->least_variance = pow(least_noise * (is_positive || largest == 0 ? 1 : largest), 2);
    return is_positive;
}

bool gtally_find_segments(const double *values, uint32_t count, double false_alarm,
                          gtally_segments *segments)
{
    gtally_arena arena = {0};
    /* Bonferroni's correction, for both directions and for each place that PELT could choose. */
    segment_search find = {.count = count, .tail = false_alarm / 2 / count};
    find.values = GTALLY_ARENA_NEW(&arena, double, count);
    find.clean = GTALLY_ARENA_NEW(&arena, double, count);
    find.scratch = GTALLY_ARENA_NEW(&arena, double, MAX(count, GTALLY_SLOPE_PAIRS));
    find.sums = GTALLY_ARENA_NEW(&arena, gtally_running_sums, count + 1);
    find.fits = GTALLY_ARENA_NEW(&arena, fit, count / GTALLY_SHORTEST_SEGMENT + 1);
    uint32_t *starts = GTALLY_ARENA_NEW(&arena, uint32_t, count + 1);
    const bool is_logarithmic = !arena.failed && take_values(&find, values);
    segments->list.count = 0;
    bool ok = !arena.failed && fit_all(&find, starts);
    for (uint32_t i = 0; ok && i < find.fit_count; i++) {
        const fit *line = &find.fits[i];
        const double last = fitted(line, line->end - 1);
        ok = GTALLY_APPEND(&segments->list,
                           (gtally_series_segment){line->start, line->end,
                                                   is_logarithmic ? exp(line->first) : line->first,
                                                   is_logarithmic ? exp(last) : last,
                                                   line->evidence >= 1});
    }
    segments->noise = is_logarithmic && count >= FEWEST_VALUES ? find.noise : NAN;
    gtally_arena_release(&arena);
    return ok;
}
