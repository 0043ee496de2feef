/* What measuring through VK_AMD_gpa_interface may cost a program and its user: a submit's time, the
 * driver's memory, and the card's performance level. On the simulated driver every instance counts
 * the sample's workgroups. */
#include "amd/reference.h"
#include "simulated/use.h"
#include "telemetry/cards.h"

#include <stdlib.h>

#define LOG "driver.log"

static test_output printed;

static void use_driver(const char *generation)
{
    test_use_simulated_driver(false);
    test_use_simulated_amd(generation);
}

static json_t *run_events(const char *prefix, const char *options, const char *program)
{
    printed = test_run_ok("%s gputally stat --by event --format json -o rows.json %s -- %s", prefix,
                          options, program);
    test_assert_no_violation(printed.err);
    return test_parse_rows(test_read_file("rows.json"));
}

/* The other rows must lack it for this reason. */
static size_t count_values(const json_t *rows, const char *counter, const char *reason)
{
    size_t count = 0;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        if (*test_row_missing(row, counter))
            ck_assert_str_eq(test_row_missing(row, counter), reason);
        else
            count++;
    }
    return count;
}

START_TEST(no_pass_is_large)
{
    const json_t *plan = test_parse_json(
        test_run_ok("gputally plan --target %s -c all --format json", generations[_i]).out);
    size_t index;
    const json_t *pass;
    json_array_foreach (json_object_get(plan, "passes"), index, pass) {
        const size_t size = json_array_size(json_object_get(pass, "raw"));
        ck_assert(size > 0 && size <= 256);
    }
}
END_TEST

/* 192 counters are 818 µs with the drain, so 500 ms has room for 611 samples. */
START_TEST(a_long_submit_stops_short_of_the_timeout)
{
    use_driver("gfx11");
    const json_t *rows = run_events("", "-c TA.1,TA.2", "known-work long-buffer count=1500");
    ck_assert_uint_eq(json_array_size(rows), 1500);
    ck_assert_uint_eq(count_values(rows, "TA.1", "overflow"), 611);
    test_assert_contains(printed.err, "room for 611 samples");
}
END_TEST

/* There is room for one sample at a time. */
START_TEST(each_submit_has_the_whole_budget)
{
    use_driver("gfx11");
    setenv("GPUTALLY_AMD_SUBMIT_MS", "1", 1);
    const json_t *rows = run_events(
        "", "-c TA.1,TA.2", _i ? "known-work resubmitted count=6" : "known-work frames count=6");
    ck_assert_uint_eq(count_values(rows, "TA.1", ""), 6);
}
END_TEST

START_TEST(a_primary_and_its_secondary_share_one_budget)
{
    use_driver("gfx11");
    setenv("GPUTALLY_AMD_SUBMIT_MS", "2", 1);
    const json_t *rows = run_events("", "-c TA.1,TA.2", "known-work secondary");
    ck_assert_uint_eq(json_array_size(rows), 3);
    ck_assert_uint_eq(count_values(rows, "TA.1", "overflow"), 2);
}
END_TEST

START_TEST(sessions_take_only_so_much_memory)
{
    use_driver("gfx11");
    setenv("GPUTALLY_AMD_SESSION_MEGABYTES", "8", 1);
    const json_t *rows = run_events("", _i ? "-c GPUTime" : "-c CPF.1", "known-work secondary");
    const size_t count = count_values(rows, _i ? "GPUTime" : "CPF.1", "overflow");
    ck_assert(count == 1 || count == 2); /* those of the secondary, or of the primary */
    test_assert_contains(printed.err, "raise GPUTALLY_AMD_SESSION_MEGABYTES");
}
END_TEST

START_TEST(a_wrong_limit_is_named)
{
    use_driver("gfx11");
    setenv("GPUTALLY_AMD_SUBMIT_MS", "2s", 1);
    const json_t *rows = run_events("", "-c CPF.1", "known-work frames count=1");
    ck_assert_uint_eq(count_values(rows, "CPF.1", "unsupported"), 0);
    test_assert_contains(printed.err, "GPUTALLY_AMD_SUBMIT_MS is \"2s\"");
}
END_TEST

/* The simulated driver finds a violation in a copy of a trace. */
START_TEST(a_repeated_secondary_copies_no_trace)
{
    use_driver("gfx11");
    if (_i)
        setenv("GPUTALLY_AMD_STREAM", "4096", 1);
    const json_t *rows =
        run_events("", _i ? "-c CPF.1" : "-c ThreadTrace.BYTES", "known-work repeated-secondary");
    ck_assert_uint_eq(json_array_size(rows), 15);
    if (!_i) /* the last run keeps its own */
        ck_assert_uint_ge(count_values(rows, "ThreadTrace.BYTES", "reused"), 3);
}
END_TEST

static void use_card(const char *generation, const char *level)
{
    cards_add_measurable();
    cards_add_file(LEVEL_FILE, level);
    test_use_simulated_amd(generation);
    setenv("GTALLY_SIM_LOG", LOG, 1);
}

static char *modes_set(void)
{
    return test_run_ok("sed -n 's/.*ClockModeAMD mode=\\(.\\).*/\\1/p' " LOG " | tr '\\n' ' '").out;
}

/* From gfx11 the counters need the mode that would lose it. */
START_TEST(the_users_level_is_left_alone)
{
    use_card(_i ? "gfx11" : "gfx103", "manual\n");
    const json_t *rows = run_events("with-cards", "-c CPF.1,GPUTime", "known-work frames count=2");
    ck_assert_uint_eq(count_values(rows, "CPF.1", "conflict"), _i ? 0 : 2);
    ck_assert_uint_eq(count_values(rows, "GPUTime", ""), 2);
    ck_assert_str_eq(modes_set(), "");
    test_assert_contains(printed.err, "performance level is 'manual'");
}
END_TEST

START_TEST(a_borrowed_mode_is_not_touched)
{
    use_card("gfx103", "profile_peak\n");
    const json_t *rows = run_events("with-cards", "-c CPF.1", "known-work frames count=2");
    ck_assert_uint_eq(count_values(rows, "CPF.1", ""), 2);
    ck_assert_str_eq(modes_set(), "");
}
END_TEST

/* The owner lets go as the third dispatch runs, and the simulated driver then counts 0. */
START_TEST(a_borrowed_mode_is_taken_over_when_its_owner_leaves)
{
    use_card("gfx11", "profile_standard\n");
    setenv("GTALLY_SIM_AMD_BORROWED_SAMPLES", "2", 1);
    const json_t *rows = run_events("with-cards", "-c CPF.1", "known-work frames count=6");
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 2), "CPF.1"), "conflict");
    for (size_t i = 0; i < 6; i++) {
        const json_t *row = json_array_get(rows, i);
        if (i > 2 || !*test_row_missing(row, "CPF.1"))
            ck_assert_double_eq(test_row_value(row, "CPF.1"), (double)i + 1);
    }
    ck_assert_str_eq(modes_set(), "2 0 ");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpa-limits");
    TCase *tests = test_add_case(suite, "budgets");
    tcase_add_loop_test(tests, no_pass_is_large, 0, GENERATION_COUNT);
    tcase_add_test(tests, a_long_submit_stops_short_of_the_timeout);
    tcase_add_loop_test(tests, each_submit_has_the_whole_budget, 0, 2);
    tcase_add_test(tests, a_primary_and_its_secondary_share_one_budget);
    tcase_add_loop_test(tests, sessions_take_only_so_much_memory, 0, 2);
    tcase_add_test(tests, a_wrong_limit_is_named);
    tcase_add_loop_test(tests, a_repeated_secondary_copies_no_trace, 0, 2);
    tests = test_add_case(suite, "clocks");
    tcase_add_loop_test(tests, the_users_level_is_left_alone, 0, 2);
    tcase_add_test(tests, a_borrowed_mode_is_not_touched);
    tcase_add_test(tests, a_borrowed_mode_is_taken_over_when_its_owner_leaves);
    return suite;
}
