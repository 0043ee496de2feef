/* Time goes to the event that took it. */
#include "layer/known_answers.h"

#include <math.h>
#include <stdio.h>

/* Compiling and other programs' load only ever add time, so the least is the truest. */
static double least_time_ns(const json_t *rows, const char *label)
{
    const json_t *rounds = test_rows_with(rows, "label", label);
    ck_assert_uint_gt(json_array_size(rounds), 0);
    double least_ns = INFINITY;
    size_t index;
    const json_t *row;
    json_array_foreach (rounds, index, row)
        least_ns = fmin(least_ns, test_row_value(row, "gpu.time"));
    return least_ns;
}

static bool is_near(double ratio, double expected, double factor)
{
    return ratio > expected / factor && ratio < expected * factor;
}

enum { TRIES = 20 };
static const char *const scenarios[] = {"timed-draws", "timed-draws dynamic", "timed-dispatches"};

/* A busy machine can interrupt every round of the longest event, so it gets further tries. A time
 * given to a neighbour would be out by a factor of 4 or more. */
START_TEST(costs_keep_their_proportion)
{
    const char *scenario = scenarios[start_variant(_i, COUNT_OF(scenarios))];
    bool held = false;
    double one = INFINITY, twenty = INFINITY, five = INFINITY;
    for (int i = 0; i < TRIES && !held; i++) {
        const json_t *rows = measure("--by event -c gpu.time", scenario);
        one = fmin(one, least_time_ns(rows, "one"));
        twenty = fmin(twenty, least_time_ns(rows, "twenty"));
        five = fmin(five, least_time_ns(rows, "five"));
        held = is_near(twenty / one, 20, 1.8) && is_near(twenty / five, 4, 1.5);
    }
    printf("%s: %.2f : 20 : %.2f, of %.2f ms\n", scenario, 20 * one / twenty, 20 * five / twenty,
           twenty / 1e6);
    fflush(stdout);
    ck_assert_msg(held, "%s is not timed as 1:20:5", scenario);
}

/* A label's time is the sum of its rounds, so one stall anywhere spoils a try. */
START_TEST(labels_keep_their_order)
{
    const char *scenario = scenarios[start_variant(_i, COUNT_OF(scenarios))];
    double twenty = INFINITY, five = INFINITY;
    for (int i = 0; i < TRIES && twenty <= 1.5 * five; i++) {
        const json_t *rows = measure("--sample label --by label -c gpu.time", scenario);
        twenty = fmin(twenty, least_time_ns(rows, "twenty"));
        five = fmin(five, least_time_ns(rows, "five"));
    }
    ck_assert_double_gt(twenty, 1.5 * five);
}

START_TEST(both_ends_of_the_pipe_are_timed)
{
    static const char *const timed[] = {"draws", "multiview", "dispatches", "pass-secondaries"};
    const json_t *rows = measure("--by event -c gpu.time,gpu.time_top_to_bottom",
                                 timed[start_variant(_i, COUNT_OF(timed))]);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        ck_assert_double_lt(test_row_value(row, "gpu.time"), 60e9);
        ck_assert_double_lt(test_row_value(row, "gpu.time_top_to_bottom"), 60e9);
    }
}

START_TEST(waiting_is_nobodys_time)
{
    start_variant(_i, 1);
    const json_t *rows = measure("--by event -c gpu.time", "frames count=3 pause=400");
    assert_row_count(rows, 3);
    ck_assert_double_lt(fmin(least_time_ns(rows, "frame 1"), least_time_ns(rows, "frame 2")),
                        200e6);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-timing");
    add_on_each_driver(suite, "events", costs_keep_their_proportion, COUNT_OF(scenarios));
    add_on_each_driver(suite, "labels", labels_keep_their_order, COUNT_OF(scenarios));
    add_on_each_driver(suite, "ends", both_ends_of_the_pipe_are_timed, 4);
    add_on_each_driver(suite, "idle", waiting_is_nobodys_time, 1);
    return suite;
}
