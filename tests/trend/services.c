/* What a check writes for the services that keep its history: the shapes are those of
 * github-action-benchmark's parser and of Bencher's schemas. */
#include "trend/cases.h"

#include <math.h>
#include <stdio.h>

/* Over five repeats the times are off by 0, 1, -1, 0.5 and -0.5 of this. */
static const double noise = 0.001;

static json_t *checked(const char *option, const made_event *events)
{
    made_repeats("base", (made_options){0}, 5, noise,
                 MADE_EVENTS({"Gone", "old", MADE_MS, .fragments = 1}));
    made_repeats("new", (made_options){0}, 5, noise, events);
    ck_assert_int_eq(test_run("gputally check base new %s figures.json", option).status, 1);
    return test_parse_json(test_read_file("figures.json"));
}

#define TWO_LABELS \
    MADE_EVENTS( \
        {"Post", "blur", 2 * MADE_MS, .fragments = 70}, \
        {"total", "a|`b", MADE_MS, .fragments = gtally_raw_missing(GTALLY_MISSING_CONFLICT)})

START_TEST(the_action_gets_an_entry_for_each_figure_of_the_new_run)
{
    const json_t *entries = checked("--github-benchmark", TWO_LABELS);
    double value;
    const char *unit;
    const char *range;
    ck_assert_int_eq(json_unpack(test_row_with(entries, "name", "Post: blur gpu.time"),
                                 "{sF ss ss}", "value", &value, "unit", &unit, "range", &range),
                     0);
    ck_assert_double_eq_tol(value, 2e6, 1e-3);
    ck_assert_str_eq(unit, "ns");
    ck_assert_str_eq(range, "± 1581.14");
    ck_assert_ptr_null(
        json_object_get(test_row_with(entries, "name", "Post fragment.invocations"), "range"));
    test_row_with(entries, "name", "total gpu.time");
    test_row_with(entries, "name", "total (2) gpu.time");
    test_row_with(entries, "name", "total: a\\x7c\\x60b gpu.time");
    const char *text = test_read_file("figures.json");
    ck_assert_msg(!strstr(text, "Gone") && !strstr(text, "total fragment"), "%s", text);
}
END_TEST

START_TEST(bencher_gets_the_version_that_was_asked_for)
{
    json_t *figures = checked(_i ? "--bencher" : "--bencher-v0", TWO_LABELS);
    json_t *measures = json_object_get(figures, "Post: blur");
    if (_i)
        ck_assert_int_eq(json_unpack(measures, "[{so!}!]", "measures", &measures), 0);
    double time[3];
    double fragments;
    ck_assert_int_eq(json_unpack(measures, "{s{sF sF sF!} s{sF!}}", "latency", "lower_value",
                                 &time[0], "value", &time[1], "upper_value", &time[2],
                                 "fragment.invocations", "value", &fragments),
                     0);
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(time[i], 2e6 * (1 + (i - 1) * noise * sqrt(2.5 / 4)), 1e-3);
    ck_assert_double_eq(fragments, 70);
}
END_TEST

START_TEST(thousands_of_rows_make_small_files)
{
    enum { PIPELINES = 6000 };
    static char names[PIPELINES][8];
    static made_event events[PIPELINES + 1];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < PIPELINES; i++) {
            snprintf(names[i], sizeof *names, "p%d", i);
            events[i] = (made_event){NULL, names[i], 1000 + i, 1 + side, .hash = (uint64_t)i + 1};
        }
        made_repeats(side ? "new" : "base", (made_options){0}, 1, 0, events);
    }
    ck_assert_int_eq(
        test_run("gputally check base new --limits counts --junit j.xml --bencher b.json").status,
        1);
    const json_t *figures = test_parse_json(test_read_file("b.json"));
    ck_assert_uint_eq(json_object_size(figures), 100);
    ck_assert(json_object_get(figures, "total") && json_object_get(figures, "p5999"));
    ck_assert(!strstr(test_read_file("b.json"), "latency"));
    /* One case each stands for the other failures, and for all that passed. */
    test_assert_contains(test_read_file("j.xml"), "tests=\"5002\" failures=\"5001\"");
    ck_assert_str_eq(test_run_ok("grep -c '<testcase' j.xml").out, "5002\n");
    ck_assert_str_eq(test_run_ok("grep -c '<failure' j.xml").out, "5001\n");
}
END_TEST

void trend_add_services(Suite *suite)
{
    TCase *tests = test_add_case(suite, "services");
    tcase_add_test(tests, the_action_gets_an_entry_for_each_figure_of_the_new_run);
    tcase_add_loop_test(tests, bencher_gets_the_version_that_was_asked_for, 0, 2);
    tcase_add_test(tests, thousands_of_rows_make_small_files);
}
