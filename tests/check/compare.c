/* `gputally compare`: times on the simulated driver's scripted clock, and counts on lavapipe. */
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"

#define STAGES "known-work twenty-labels count=2 rounds=100"

static void use_scripted_gpu(void)
{
    test_simulate("TICKS_PER_DISPATCH=1000000");
}

/* Each command leaves its letter in the file "order". */
static test_output compare_clocks(const char *options, const char *new_ticks)
{
    return test_run("gputally compare --format json %s 'printf b >>order; known-work dispatches' "
                    "'printf n >>order; GTALLY_SIM_TICKS_PER_DISPATCH=%s known-work dispatches'",
                    options, new_ticks);
}

static const struct {
    const char *options;
    const char *new_ticks;
    int status;
    size_t runs;
} outcomes[] = {
    {"", "1000000", 0, 3},
    {"", "1030000", 1, 3},
    {"", "9000000", 1, 2},
    {"--max-runs 2", "1030000", 3, 2},
    {"--max-time 1ms", "1000000", 3, 1},
    {"--max-runs 1 --allow-inconclusive", "1030000", 0, 1},
    {"--max-runs 5", "$((1000000 + ($(wc -c <order) - 1) / 2 % 2 * 90000))", 3, 5},
};

START_TEST(it_stops_once_it_has_decided_or_at_its_limit)
{
    use_scripted_gpu();
    const test_output output = compare_clocks(outcomes[_i].options, outcomes[_i].new_ticks);
    ck_assert_msg(output.status == outcomes[_i].status, "exit %d: %s", output.status, output.err);
    const char *order = test_read_file("order");
    ck_assert_uint_eq(strlen(order), 2 * (1 + outcomes[_i].runs));
    for (const char *pair = order; *pair; pair += 2)
        ck_assert_int_ne(pair[0], pair[1]);
    const json_t *base = json_object_get(test_parse_json(output.out), "base");
    ck_assert_int_eq(json_integer_value(json_object_get(base, "repeats")), outcomes[_i].runs);
    test_assert_contains(output.err, "run 1 of at most");
}
END_TEST

START_TEST(kept_runs_get_the_same_verdict_from_check)
{
    use_scripted_gpu();
    ck_assert_int_eq(compare_clocks("--keep runs --junit j.xml --markdown m.md", "1030000").status,
                     1);
    test_assert_contains(test_read_file("j.xml"), "<failure");
    test_assert_contains(test_read_file("m.md"), "+3.0%");
    const test_output checked = test_run("gputally check runs/base.gtally runs/new.gtally");
    ck_assert_int_eq(checked.status, 1);
    test_assert_contains(checked.out, "+3.0%");
}
END_TEST

START_TEST(on_a_cpu_driver_it_sees_a_longer_loop)
{
    test_use_driver(_i);
    const test_output same = test_run_ok("gputally compare '" STAGES "' '" STAGES "'");
    test_assert_contains(same.err, "exact counts are compared");
    ck_assert_ptr_null(strstr(same.out, "checksum"));
    const test_output slower =
        test_run("gputally compare --format json '" STAGES "' '" STAGES " slow=6 percent=1'");
    ck_assert_int_eq(slower.status, 1);
    const json_t *worst = json_array_get(test_parse_rows(slower.out), 0);
    ck_assert_str_eq(test_row_text(worst, "label"), "stage 6");
    ck_assert_str_eq(test_row_text(worst, "counter"), "spirv.instructions");
}
END_TEST

START_TEST(a_program_with_its_own_queries_passes_against_itself)
{
    test_use_driver(0);
    test_run_ok("gputally compare 'known-work own-statistics' 'known-work own-statistics'");
}
END_TEST

/* The new build's loop is longer in every other run. */
START_TEST(counts_that_agree_once_are_not_taken_for_exact)
{
    test_use_driver(0);
    const test_output output = test_run("gputally compare --warmup 0 --max-runs 3 '" STAGES "' "
                                        "'printf . >>runs; " STAGES
                                        " slow=6 percent=$((($(wc -c <runs) + 1) %% 2 * 900))'");
    ck_assert_int_eq(output.status, 3);
    ck_assert_str_eq(test_read_file("runs"), "...");
}
END_TEST

START_TEST(a_signal_ends_the_program_beneath_the_shell)
{
    test_use_driver(0);
    test_write_file("work", "mkfifo alive; known-work twenty-labels count=999999 3>alive; true");
    /* The pipe ends when the program does. */
    test_run_ok("mkdir tmp; TMPDIR=$PWD/tmp gputally compare '. ./work' '. ./work' & "
                "until [ -p alive ]; do sleep 0.1; done; exec 3<alive; "
                "until ls tmp/*/*/*.records; do sleep 0.1; done; "
                "kill $!; cat <&3; wait $!; [ $? = 143 ]");
}
END_TEST

START_TEST(arguments_reach_no_output)
{
    test_use_driver(0);
    test_run_ok("gputally compare --keep . --junit j --markdown m --html h --format json -o o "
                "'KEY=hunter2 " STAGES "' '" STAGES " --token=hunter2'");
    ck_assert_str_eq(test_run("grep -l hunter2 base.gtally new.gtally j m h o 2>&1").out, "");
}
END_TEST

static const struct {
    const char *arguments;
    int status;
    const char *message;
} mistakes[] = {
    {"'known-work dispatches' 'exit 1'", 125, "--show-output"},
    {"--frames 0 'known-work dispatches' true", 125, "showed no events"},
    {"--show-output 'echo said; exit 3' 'echo said; exit 3'", 125, "said"},
    {"known-work dispatches known-work", 2, "put each of the two in quotes"},
    {"base.gtally new.gtally", 2, "'gputally check' compares those"},
    {"true", 2, "name two commands"},
    {"--limits nothing true true", 2, "no limits named"},
    {"--keep /dev/null/runs true true", 2, "--keep: cannot make"},
};

START_TEST(a_mistake_is_never_taken_for_a_verdict)
{
    test_use_driver(0);
    const test_output output = test_run("gputally compare %s", mistakes[_i].arguments);
    ck_assert_int_eq(output.status, mistakes[_i].status);
    test_assert_contains(output.err, mistakes[_i].message);
    ck_assert_str_eq(output.out, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("compare");
    TCase *tests = test_add_case(suite, "compare");
    tcase_add_loop_test(tests, it_stops_once_it_has_decided_or_at_its_limit, 0,
                        GTALLY_COUNT_OF(outcomes));
    tcase_add_test(tests, kept_runs_get_the_same_verdict_from_check);
    tcase_add_loop_test(tests, on_a_cpu_driver_it_sees_a_longer_loop, 0, test_driver_count());
    tcase_add_test(tests, a_program_with_its_own_queries_passes_against_itself);
    tcase_add_test(tests, counts_that_agree_once_are_not_taken_for_exact);
    tcase_add_test(tests, a_signal_ends_the_program_beneath_the_shell);
    tcase_add_test(tests, arguments_reach_no_output);
    tcase_add_loop_test(tests, a_mistake_is_never_taken_for_a_verdict, 0,
                        GTALLY_COUNT_OF(mistakes));
    return suite;
}
