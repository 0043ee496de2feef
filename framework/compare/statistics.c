#include "compare/statistics.h"

#include <math.h>
#include <stddef.h>

#define NORMAL_QUANTILE_OF_POWER 1.6449

enum { BISECTIONS = 60 };

void gtally_moments_add(gtally_moments *moments, double observation)
{
    const double step = observation - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (observation - moments->mean);
}

double gtally_variance(const gtally_moments *moments)
{
    return moments->count > 1 ? moments->squares / (moments->count - 1) : 0;
}

/* P(|t| < sqrt(degrees) * tan(angle)): Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double central_probability(double angle, uint32_t degrees)
{
    const bool odd = degrees % 2;
    const double cosine = cos(angle);
    double sum = 0;
    double term = odd ? cosine : 1;
    for (uint32_t power = odd; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double gtally_student_quantile(double tail, uint32_t degrees)
{
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (low + high) / 2;
        *(central_probability(middle, degrees) < 1 - 2 * tail ? &low : &high) = middle;
    }
    return sqrt(degrees) * tan(high);
}

void gtally_family_init(gtally_family *family, uint64_t intervals)
{
    *family = (gtally_family){.tail = (1 - GTALLY_CONFIDENCE) / 2 / fmax((double)intervals, 1)};
}

double gtally_share_of_look(uint32_t runs)
{
    enum { POCOCK_LOOKS = 10 };
    return 0.25 * pow(fmin((double)POCOCK_LOOKS / runs, 1), 3);
}

static double critical_value(gtally_family *family, uint32_t degrees)
{
    if (family->critical[degrees] == 0)
        family->critical[degrees] = gtally_student_quantile(family->tail, degrees);
    return family->critical[degrees];
}

/* One side's noise, and how many runs it is taken to have. */
typedef struct spread {
    double variance;
    uint32_t runs;
} spread;

static gtally_estimate bound(gtally_family *family, spread base, spread changed)
{
    const double a = base.variance / base.runs;
    const double b = changed.variance / changed.runs;
    if (a + b == 0)
        return (gtally_estimate){.bounded = true};
    /* Welch and Satterthwaite's degrees of freedom, rounded down, which errs on the wide side. */
    const double share = a / (a + b);
    const double exact_degrees =
        1 / (share * share / (base.runs - 1) + (1 - share) * (1 - share) / (changed.runs - 1));
    const uint32_t degrees = (uint32_t)fmin(fmax(exact_degrees + 1e-9, 1), GTALLY_MOST_RUNS);
    const double critical = critical_value(family, degrees);
    const double margin = critical * sqrt(a + b);
    /* The margin varies from report to report, as the change does. This is the normal
     * approximation to the noncentral t, which allows for both. */
    const double lead =
        NORMAL_QUANTILE_OF_POWER * sqrt((a + b) * (1 + critical * critical / (2 * degrees)));
    return (gtally_estimate){.bounded = true, .margin = margin, .detectable = margin + lead};
}

static spread spread_of(const gtally_moments *moments, double weight)
{
    return moments ? (spread){gtally_variance(moments) * weight * weight, moments->count}
                   : (spread){0, GTALLY_MOST_RUNS};
}

gtally_estimate gtally_estimate_change(gtally_family *family, const gtally_moments *base,
                                       const gtally_moments *changed, double base_weight)
{
    const spread before = spread_of(base, base_weight);
    const spread after = spread_of(changed, 1);
    gtally_estimate estimate = {0};
    if (before.runs >= GTALLY_FEWEST_RUNS && after.runs >= GTALLY_FEWEST_RUNS) {
        estimate = bound(family, before, after);
        estimate.noise = sqrt(base ? (gtally_variance(base) + after.variance) / 2 : after.variance);
    }
    estimate.value = changed->mean - (base ? base->mean : 0);
    return estimate;
}

uint32_t gtally_runs_needed(gtally_family *family, const gtally_moments *base,
                            const gtally_moments *changed, double base_weight, double distance)
{
    spread before = spread_of(base, base_weight);
    spread after = spread_of(changed, 1);
    uint32_t low = before.runs < after.runs ? before.runs : after.runs;
    if (low < GTALLY_FEWEST_RUNS)
        return GTALLY_ADVISED_RUNS;
    uint32_t high = GTALLY_MOST_RUNS + 1;
    while (low + 1 < high) {
        before.runs = after.runs = (low + high) / 2;
        *(bound(family, before, after).margin < distance ? &high : &low) = after.runs;
    }
    return high;
}
