/* Welch's t interval, with Bonferroni's correction. One run of the program is one observation. */
#ifndef GTALLY_COMPARE_STATISTICS_H
#define GTALLY_COMPARE_STATISTICS_H

#include <stdbool.h>
#include <stdint.h>

#define GTALLY_METHOD "Welch's t interval with Bonferroni's correction"
#define GTALLY_CONFIDENCE 0.99 /* that all the intervals of a report hold together */
#define GTALLY_SEQUENTIAL_METHOD GTALLY_METHOD ", in a group sequential test with Pocock's boundary"
#define GTALLY_PASS_CONFIDENCE 0.95 /* that a row which passed is within what it rules out */
#define GTALLY_POWER 0.95           /* with which the smallest detectable change is detected */

enum {
    GTALLY_FEWEST_RUNS = 3,  /* with fewer, nothing is said about noise */
    GTALLY_ADVISED_RUNS = 5, /* while the noise is unknown */
    GTALLY_MOST_RUNS = 1000  /* more are never advised */
};

/* Zeroed, it has no observations. Equal ones leave `mean` exact, and `squares` 0. */
typedef struct gtally_moments {
    double mean;
    double squares; /* the sum of squared deviations */
    uint32_t count;
} gtally_moments;

void gtally_moments_add(gtally_moments *moments, double observation);

/* What Student's t exceeds with probability `tail`, which is below a half. */
double gtally_student_quantile(double tail, uint32_t degrees);

/* The intervals of one report. It remembers the quantiles that they need. */
typedef struct gtally_family {
    double tail; /* at each end of each interval */
    double critical[GTALLY_MOST_RUNS + 1];
} gtally_family;

void gtally_family_init(gtally_family *family, uint64_t intervals);

/* The share of an error rate that one look may use, in a test that looks again after each pair of
 * runs and stops when it likes. Neighbouring looks mostly err together, so these add up to more
 * than
 * 1. The share is constant at first, as Pocock's is, and then shrinks so that no number of looks
 * uses up the rate. */
double gtally_share_of_look(uint32_t runs);

/* From run to run; 0 for a single run. */
double gtally_variance(const gtally_moments *moments);

typedef struct gtally_estimate {
    double value;
    bool bounded;      /* otherwise there are too few runs, and the rest means nothing */
    double margin;     /* the interval is the value, give or take this; 0 for an exact counter */
    double noise;      /* the standard deviation from run to run */
    double detectable; /* how far past a bound the truth must lie to be found beyond it */
} gtally_estimate;

/* The mean of `changed` less that of `base`; or, with a NULL `base`, the mean itself. Where it is
 * held against a share of the base's mean, that bound is noisy too: `base_weight` is 1 plus the
 * share, and widens the interval to match. */
gtally_estimate gtally_estimate_change(gtally_family *family, const gtally_moments *base,
                                       const gtally_moments *changed, double base_weight);

/* How many runs a side would bring the margin below `distance`, at the same noise. More than
 * GTALLY_MOST_RUNS if that many would not. */
uint32_t gtally_runs_needed(gtally_family *family, const gtally_moments *base,
                            const gtally_moments *changed, double base_weight, double distance);

#endif
