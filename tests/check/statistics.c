/* The intervals, against SciPy 1.18 (stats.t.isf and ttest_ind) and against simulated runs. */
#include "compare/statistics.h"
#include "check/cases.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    double tail;
    uint32_t degrees;
    double quantile;
} quantiles[] = {
    {0.025, 1, 12.706204736174705},    {0.025, 4, 2.7764451051977943},
    {0.005, 8, 3.3553873313333953},    {0.05, 30, 1.6972608865939574},
    {0.0001, 5, 9.677566300882592},    {0.005 / 21, 7, 6.1313045595617215},
    {0.025, 1000, 1.9623390808264085},
};

START_TEST(quantiles_are_students)
{
    ck_assert_double_eq_tol(gtally_student_quantile(quantiles[_i].tail, quantiles[_i].degrees),
                            quantiles[_i].quantile, 1e-8);
}
END_TEST

static gtally_moments moments_of(const double *microseconds)
{
    gtally_moments moments = {0};
    for (int i = 0; i < 5; i++)
        gtally_moments_add(&moments, microseconds[i] * 1000);
    return moments;
}

START_TEST(intervals_are_welchs_and_widen_with_their_number)
{
    const gtally_moments base = moments_of((double[]){1000, 1010, 990, 1005, 995});
    const gtally_moments alike = moments_of((double[]){1100, 1110, 1090, 1105, 1095});
    const gtally_moments wider = moments_of((double[]){1100, 1130, 1080, 1120, 1070});
    gtally_family family;
    gtally_family_init(&family, 1);
    ck_assert_double_eq_tol(gtally_estimate_change(&family, &base, &alike, 1).margin, 16776.937,
                            0.01);
    /* Its 4.76 degrees of freedom count as 4. */
    const gtally_estimate estimate = gtally_estimate_change(&family, &base, &wider, 1);
    ck_assert_double_eq_tol(estimate.value, 100000, 0.01);
    ck_assert_double_eq_tol(estimate.margin, 54960.629, 0.01);
    ck_assert_double_eq_tol(estimate.noise, 18874.586, 0.01);
    gtally_family_init(&family, 3);
    ck_assert_double_eq_tol(gtally_estimate_change(&family, &base, &alike, 1).margin, 20611.814,
                            0.01);
}
END_TEST

static gtally_moments simulate(unsigned short *seed, uint32_t runs, double mean, double deviation)
{
    gtally_moments moments = {0};
    while (moments.count < runs) {
        const double radius = sqrt(-2 * log(1 - erand48(seed)));
        gtally_moments_add(&moments, mean + deviation * radius * cos(2 * M_PI * erand48(seed)));
    }
    return moments;
}

/* For 3 to 6 runs a side, and a new run whose noise is the base's or three times that. */
START_TEST(twenty_labels_raise_at_most_one_false_alarm_in_a_hundred_reports)
{
    enum { REPORTS = 10000, LABELS = 20 };
    const uint32_t runs = GTALLY_FEWEST_RUNS + _i / 2;
    unsigned short seed[3] = {1, 2, (unsigned short)_i};
    gtally_family family;
    gtally_family_init(&family, LABELS);
    int alarms = 0;
    for (int report = 0; report < REPORTS; report++) {
        bool alarmed = false;
        for (int label = 0; label < LABELS; label++) {
            const gtally_moments base = simulate(seed, runs, 100, 1);
            const gtally_moments changed = simulate(seed, runs, 100, _i % 2 ? 3 : 1);
            const gtally_estimate estimate = gtally_estimate_change(&family, &base, &changed, 1);
            alarmed |= estimate.value > estimate.margin;
        }
        alarms += alarmed;
    }
    ck_assert_int_gt(alarms, 0);
    ck_assert_int_le(alarms, REPORTS / 100);
}
END_TEST

START_TEST(a_change_of_the_detectable_size_is_detected)
{
    enum { TRIALS = 10000 };
    unsigned short seed[3] = {4, 5, 6};
    gtally_family family;
    gtally_family_init(&family, 20);
    double detectable = 0;
    int found = 0;
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
        const gtally_moments base = simulate(seed, 5, 100, 1);
        const gtally_moments changed = simulate(seed, 5, 100 + detectable, 1);
        const gtally_estimate estimate = gtally_estimate_change(&family, &base, &changed, 1);
        if (trial < TRIALS)
            detectable += estimate.detectable / TRIALS;
        else
            found += estimate.value > estimate.margin;
    }
    ck_assert_double_eq_tol((double)found / TRIALS, GTALLY_POWER, 0.03);
}
END_TEST

/* Looks after each of 3 to 100 pairs of runs of one distribution, on one side only. */
START_TEST(looking_again_and_again_keeps_the_error_rate)
{
    enum { TRIALS = 4000, LOOKS = 100 };
    static gtally_family families[LOOKS + 1];
    const double rate = _i ? 1 - GTALLY_PASS_CONFIDENCE : (1 - GTALLY_CONFIDENCE) / 2;
    for (uint32_t runs = GTALLY_FEWEST_RUNS; runs <= LOOKS; runs++)
        families[runs].tail = rate * gtally_share_of_look(runs);
    unsigned short seed[3] = {7, 8, 9};
    int errors = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        gtally_moments sides[2] = {{0}};
        bool erred = false;
        for (uint32_t runs = 1; !erred && runs <= LOOKS; runs++) {
            for (int side = 0; side < 2; side++)
                gtally_moments_add(&sides[side], simulate(seed, 1, 100, 1).mean);
            const gtally_estimate estimate =
                gtally_estimate_change(&families[runs], &sides[0], &sides[1], 1);
            erred = estimate.bounded && estimate.value > estimate.margin;
        }
        errors += erred;
    }
    ck_assert_int_gt(errors, 0);
    ck_assert_double_le((double)errors / TRIALS,
                        1 - (_i ? GTALLY_PASS_CONFIDENCE : GTALLY_CONFIDENCE));
}
END_TEST

void check_add_statistics(Suite *suite)
{
    TCase *tests = test_add_case(suite, "statistics");
    tcase_add_loop_test(tests, quantiles_are_students, 0, GTALLY_COUNT_OF(quantiles));
    tcase_add_test(tests, intervals_are_welchs_and_widen_with_their_number);
    tcase_add_loop_test(tests, twenty_labels_raise_at_most_one_false_alarm_in_a_hundred_reports, 0,
                        8);
    tcase_add_loop_test(tests, looking_again_and_again_keeps_the_error_rate, 0, 2);
    tcase_add_test(tests, a_change_of_the_detectable_size_is_detected);
}
