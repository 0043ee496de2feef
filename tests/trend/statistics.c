/* The tests against values worked out from their definitions, and the search on seeded series. */
#include "trend/cases.h"
#include "trend/planted.h"
#include "trend/statistics/pelt.h"
#include "trend/statistics/significance.h"

#include <math.h>
#include <stdlib.h>

#define OBSERVED(...) \
    ((gtally_observations){(double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__}))})

START_TEST(statistics_follow_their_definitions)
{
    /* U is 1.5 of 12 pairs, and its variance 3 * 4 * 8 / 12. */
    ck_assert_double_eq_tol(gtally_mann_whitney(OBSERVED(1, 2, 5), OBSERVED(3, 5, 6, 7)),
                            4.5 / sqrt(8), 1e-12);
    ck_assert_double_eq_tol(gtally_student_t(OBSERVED(1, 2, 3), OBSERVED(5, 6, 7), 0),
                            4 / sqrt(2.0 / 3), 1e-12);
    /* Nine pairs rise and one falls; the variance is 5 * 4 * 15 / 18. */
    ck_assert_double_eq_tol(gtally_mann_kendall(OBSERVED(1, 3, 2, 4, 5)), 8 / sqrt(300.0 / 18),
                            1e-12);
    /* The correlation is 0.9. */
    ck_assert_double_eq_tol(gtally_slope_t(OBSERVED(1, 3, 2, 4, 5), 0), 0.9 * sqrt(3 / 0.19),
                            1e-12);
    static double scratch[GTALLY_SLOPE_PAIRS];
    ck_assert_double_eq(gtally_sen_slope(OBSERVED(0, 2, 4, 90, 8, 10), scratch), 2);
}
END_TEST

enum { SHORT = 24 };
static const double penalty = 3;

/* By the definition, with no running sums. */
static double segment_cost(const double *values, uint32_t start, uint32_t end)
{
    const double count = end - start;
    double mean = 0;
    for (uint32_t i = start; i < end; i++)
        mean += values[i] / count;
    double squares = 0;
    double products = 0;
    double spread = 0;
    for (uint32_t i = start; i < end; i++) {
        const double place = i - start - (count - 1) / 2;
        squares += pow(values[i] - mean, 2);
        products += place * values[i];
        spread += place * place;
    }
    const double sloped = squares - products * products / spread + penalty;
    return penalty + (count >= GTALLY_SHORTEST_SLOPE ? fmin(squares, sloped) : squares);
}

static double least_cost(const double *values, uint32_t end)
{
    double least = end ? INFINITY : 0;
    for (uint32_t start = 0; start + GTALLY_SHORTEST_SEGMENT <= end; start++)
        least = fmin(least, least_cost(values, start) + segment_cost(values, start, end));
    return least;
}

START_TEST(pelt_finds_the_best_of_all_divisions)
{
    series_random random = {{7}};
    for (int trial = 0; trial < 100; trial++) {
        double values[SHORT];
        double level = 0;
        for (int i = 0; i < SHORT; i++) {
            level += erand48(random.state) < 0.2 ? 4 * series_normal(&random) : trial % 3 * 0.4;
            values[i] = level + series_normal(&random);
        }
        gtally_running_sums sums[SHORT + 1];
        uint32_t starts[SHORT + 1];
        gtally_sum_series(values, SHORT, sums);
        ck_assert(gtally_pelt(sums, SHORT, penalty, starts));
        double cost = 0;
        for (uint32_t end = SHORT; end; end = starts[end])
            cost += segment_cost(values, starts[end], end);
        ck_assert_double_eq_tol(cost, least_cost(values, SHORT), 1e-6);
    }
}
END_TEST

enum { FIGURES = 50, TRIALS = 100 };

START_TEST(steady_histories_seldom_raise_an_alarm)
{
    static const int most[NOISE_KINDS] = {2, 2, 6, 10, 12};
    series_random random = {{11, (unsigned short)_i}};
    int alarms = 0;
    for (int trial = 0; trial < TRIALS * FIGURES; trial++)
        alarms += series_search(&random, (series_shape){80, _i, .noise = 0.02}, FIGURES)->count > 0;
    ck_assert_int_le(alarms, most[_i]);
}
END_TEST

static const series_shape planted[] = {
    {8, .noise = 0.002, .step = 0.1, .place = 4},
    {100, .noise = 0.01, .step = 0.04, .place = 60},
    {100, .noise = 0.01, .step = -0.04, .place = 30},
    {100, .noise = 0.01, .step = 0.1, .place = 97},
    {100, NOISE_SPIKES, .noise = 0.01, .step = 0.05, .place = 50},
    {100, NOISE_TWO_MODES, .noise = 0.01, .step = 0.05, .place = 50},
    {100, .noise = 0.3, .step = 4, .place = 50},
    {12, .noise = 0.002, .creep = 0.1},
    {100, .noise = 0.01, .creep = 0.06},
    {100, .noise = 0.002, .creep = -0.05, .place = 50},
};

START_TEST(planted_changes_are_found_and_nothing_else)
{
    series_random random = {{13, (unsigned short)_i}};
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const gtally_moves *moves = series_search(&random, planted[_i], FIGURES);
        found += moves->count == 1 && series_is_found(moves, planted[_i], 2);
    }
    ck_assert_int_ge(found, 93);
}
END_TEST

static gtally_moves moves_of(const double *values, uint32_t count)
{
    gtally_segments segments = {0};
    gtally_moves moves = {0};
    ck_assert(gtally_find_segments(values, count, 1e-4, &segments));
    ck_assert(gtally_moves_of_segments(&segments, 0.01, &moves));
    return moves;
}

START_TEST(small_steps_add_up_to_a_creep)
{
    series_random random = {{17}};
    double values[100];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = 1000 + 4 * floor(i / 20.0) + 0.1 * series_normal(&random);
    ck_assert_uint_eq(moves_of(values, 60).count, 0);
    const gtally_moves moves = moves_of(values, 100);
    ck_assert_uint_eq(moves.count, 1);
    ck_assert(moves.items[0].creeps && moves.items[0].from == 19 && moves.items[0].to == 80);
    ck_assert_double_eq_tol(moves.items[0].after - moves.items[0].before, 16, 0.2);
}
END_TEST

START_TEST(strays_are_no_steps_and_hide_none)
{
    ck_assert_uint_eq(
        moves_of((double[]){100, 101, 99, 100, 300, 310, 100, 99, 101, 100}, 10).count, 0);
    const gtally_moves moves =
        moves_of((double[]){400, 101, 99, 100, 100.5, 151, 150, 149, 150.5, 150}, 10);
    ck_assert_uint_eq(moves.count, 1);
    ck_assert(!moves.items[0].creeps && moves.items[0].to == 5);
}
END_TEST

START_TEST(values_with_no_noise_or_of_zero_are_searched)
{
    ck_assert_uint_eq(moves_of((double[]){0, 0, 0, 0, 0, 0, 0, 0}, 8).count, 0);
    ck_assert_uint_eq(moves_of((double[]){5, 5, 5, 7, 7, 7}, 6).items[0].to, 3);
    ck_assert_uint_eq(moves_of((double[]){0, 0, 0, 0, 7, 7, 7, 0, 0, 0}, 10).count, 2);
}
END_TEST

START_TEST(every_exact_change_is_a_move)
{
    gtally_moves moves = {0};
    ck_assert(gtally_moves_of_exact(
        (double[]){1e6, 1e6 + 1, 1e6 + 1, 1e6 + 2, 1e6 + 3, 1e6 + 4, 2e6}, 7, 0.01, &moves));
    ck_assert_uint_eq(moves.count, 3);
    ck_assert(!moves.items[0].creeps && moves.items[0].to == 1);
    ck_assert(moves.items[1].creeps && moves.items[1].from == 2 && moves.items[1].to == 5);
    ck_assert(!moves.items[2].creeps && moves.items[2].after == 2e6);
}
END_TEST

void trend_add_statistics(Suite *suite)
{
    TCase *tests = test_add_case(suite, "statistics");
    tcase_add_test(tests, statistics_follow_their_definitions);
    tcase_add_test(tests, pelt_finds_the_best_of_all_divisions);
    tcase_add_loop_test(tests, steady_histories_seldom_raise_an_alarm, 0, NOISE_KINDS);
    tcase_add_loop_test(tests, planted_changes_are_found_and_nothing_else, 0, COUNT_OF(planted));
    tcase_add_test(tests, small_steps_add_up_to_a_creep);
    tcase_add_test(tests, strays_are_no_steps_and_hide_none);
    tcase_add_test(tests, values_with_no_noise_or_of_zero_are_searched);
    tcase_add_test(tests, every_exact_change_is_a_move);
}
