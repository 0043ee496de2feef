/* Cumulative and timing samples, and clocks, on the simulated AMD driver. There every instance of
 * every event counts the sample's workgroups and vertices, and each of those takes 1000 ns. */
#include "amd/cases.h"

#include <stdio.h>

#define LOG "driver.log"

START_TEST(raw_events_go_by_name_number_and_instance)
{
    use_gpa("gfx11");
    test_write_file("own.ini", "[counter one]\nformula = TA.15[95]\n"
                               "[counter some]\nformula = sum(GL2C.PERF_SEL_REQ[2..4])\n");
    const json_t *rows =
        events_of("-f own.ini -c one,some,TA.PERF_SEL_TA_BUSY,SPI.200,GPUTime", "frames count=2");
    assert_values(rows, "one", 1, 2);
    assert_values(rows, "some", 3, 6);
    assert_values(rows, "TA.PERF_SEL_TA_BUSY", 96, 192);
    assert_values(rows, "SPI.200", 6, 12);
    assert_values(rows, "GPUTime", 1000, 2000);
}
END_TEST

START_TEST(blocks_and_instances_are_the_drivers)
{
    use_gpa("gfx103");
    setenv("GTALLY_SIM_AMD_INSTANCE_DIVISOR", "4", 1);
    setenv("GTALLY_SIM_AMD_EXTRA_BLOCK", "48", 1);
    setenv("GTALLY_SIM_AMD_ABSENT_BLOCK", "14", 1);
    const json_t *rows =
        events_of("-c TA.15,TexTriFilteringCount,DF_MALL.9,CBMemRead", "frames count=1");
    assert_values(rows, "TA.PERF_SEL_TA_BUSY", 20);
    assert_values(rows, "TexTriFilteringCount", 4 * 20); /* its formula lists 64 instances */
    assert_values(rows, "DF_MALL.9", 3);
    assert_all_missing(rows, "CBMemRead", "unsupported");
    ck_assert_int_eq(test_run("gputally plan -c DF_MALL.10").status, 2);
}
END_TEST

START_TEST(secondaries_are_measured)
{
    use_gpa("gfx11");
    assert_values(events_of("-c CPF.1", "secondary"), "CPF.1", 1, 2, 3);
    const json_t *draws = test_rows_with(events_of("-c CPF.1", "pass-secondaries"), "kind", "draw");
    ck_assert_uint_gt(json_array_size(draws), 0);
    ck_assert_double_gt(test_row_value(json_array_get(draws, 0), "CPF.1"), 0);
}
END_TEST

/* Each run overwrites the one before, so a time that was not copied out would be seen twice. */
START_TEST(each_run_of_a_secondary_keeps_its_results)
{
    use_gpa("gfx11");
    setenv("GTALLY_SIM_AMD_REAL_TIME", "1", 1);
    const char *counter = "GPUTime.BOTTOM_TO_BOTTOM_END";
    const json_t *rows = test_rows_with(
        events_of("-c GPUTime.BOTTOM_TO_BOTTOM_END", "repeated-secondary"), "kind", "dispatch");
    ck_assert_uint_eq(json_array_size(rows), 5);
    for (size_t i = 1; i < 3; i++)
        ck_assert_double_gt(test_row_value(json_array_get(rows, i), counter),
                            test_row_value(json_array_get(rows, i - 1), counter));
    ck_assert_double_gt(test_row_value(json_array_get(rows, 4), counter),
                        test_row_value(json_array_get(rows, 2), counter));
}
END_TEST

/* The driver gives stale bytes to whoever reads too early, and finds a violation in a session that
 * is misused. */
START_TEST(sessions_are_used_by_the_rules)
{
    static const char *const scenarios[] = {"draws",
                                            "suspended split",
                                            "multiview",
                                            "resubmitted",
                                            "simultaneous",
                                            "repeated-secondary",
                                            "unsubmitted",
                                            "rerecorded",
                                            "threads",
                                            "long-buffer count=300",
                                            "pass-secondaries reused",
                                            "exit"};
    use_gpa("gfx11");
    const json_t *rows = events_of("-c CPF.1", scenarios[_i]);
    ck_assert_uint_gt(json_array_size(rows), 0);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        const char *reason = test_row_missing(row, "CPF.1");
        if (*reason)
            ck_assert_msg(strstr("reused scope", reason), "event %zu is %s", index, reason);
        else
            ck_assert_double_lt(test_row_value(row, "CPF.1"), 1e6);
    }
}
END_TEST

START_TEST(a_label_or_a_submit_can_be_one_sample)
{
    use_gpa("gfx11");
    assert_values(test_stat_rows(NULL,
                                 "--sample %s --by submit -c CPF.1 -- known-work frames count=2",
                                 _i ? "label" : "submit"),
                  "CPF.1", 1, 2);
}
END_TEST

static size_t count_passes(const char *options)
{
    const test_output planned = test_run_ok("gputally plan --format json %s", options);
    last_errors = planned.err;
    return json_array_size(json_object_get(test_parse_json(planned.out), "passes"));
}

START_TEST(a_refused_pass_falls_back_to_smaller_ones)
{
    use_gpa("gfx11");
    const char *counters = "-c TA.2,TCP.1";
    ck_assert_uint_eq(count_passes(counters), 1);
    setenv("GTALLY_SIM_AMD_MAX_COUNTERS", "120", 1);
    ck_assert_uint_eq(count_passes(counters), 2);
    const json_t *rows = events_of(counters, "frames count=1");
    test_assert_contains(last_errors, "smaller passes");
    assert_values(rows, "TA.2", 96);
    assert_values(rows, "TCP.1", 96);
}
END_TEST

START_TEST(the_user_sets_the_pass_size)
{
    use_gpa("gfx11");
    ck_assert_uint_eq(count_passes("-c TA.1 --pass-size 48"), 2);
    assert_values(events_of("-c TA.1 --pass-size 48", "frames count=1"), "TA.1", 96);
}
END_TEST

/* Passes this small are not tried while planning. */
START_TEST(a_sample_that_is_refused_all_the_same_is_missing)
{
    use_gpa("gfx11");
    setenv("GTALLY_SIM_AMD_MAX_COUNTERS", "4", 1);
    assert_all_missing(events_of("-c SPI.1", "frames count=1"), "SPI.1", "driver");
    test_assert_contains(last_errors, "--pass-size");
}
END_TEST

static const struct {
    const char *setting;
    const char *modes;
    double engine_mhz;
    double memory_ratio;
} clock_cases[] = {
    {"", "2 0 ", 1800, 1},
    {"Peak", "5 0 ", 2400, 1},
    {"min-engine", "4 0 ", 600, 1},
    {"min-memory", "3 0 ", 1800, 0.125},
};

static char *modes_set(void)
{
    return test_run_ok("sed -n 's/.*ClockModeAMD mode=\\(.\\).*/\\1/p' " LOG " | tr '\\n' ' '").out;
}

START_TEST(a_clock_mode_is_held_read_and_released)
{
    use_gpa("gfx11");
    setenv("GTALLY_SIM_LOG", LOG, 1);
    setenv("GPUTALLY_AMD_CLOCKS", clock_cases[_i].setting, 1);
    const json_t *rows =
        events_of("-c CPF.1,Clocks.ENGINE_MHZ,Clocks.MEMORY_RATIO", "frames count=1");
    assert_values(rows, "CPF.1", 1);
    assert_values(rows, "Clocks.ENGINE_MHZ", clock_cases[_i].engine_mhz);
    assert_values(rows, "Clocks.MEMORY_RATIO", clock_cases[_i].memory_ratio);
    ck_assert_str_eq(modes_set(), clock_cases[_i].modes);
}
END_TEST

static const struct {
    const char *variable, *value, *reason, *remedy;
} clock_faults[] = {
    {"GTALLY_SIM_AMD_CLOCK_RESULT", "-13", "conflict", "close any other profiler"},
    {"GTALLY_SIM_AMD_CLOCK_RESULT", "-1000174001", "permission", "write permission"},
    {"GPUTALLY_AMD_CLOCKS", "unchanged", "unsupported", "only at profiling clocks"},
    {"GPUTALLY_AMD_CLOCKS", "fast", "unsupported", "min-engine"},
};

/* From gfx11 the counters would read 0. */
START_TEST(counters_are_missing_without_profiling_clocks)
{
    use_gpa("gfx11");
    setenv(clock_faults[_i].variable, clock_faults[_i].value, 1);
    assert_all_missing(events_of("-c CPF.1", "frames count=1"), "CPF.1", clock_faults[_i].reason);
    test_assert_contains(last_errors, clock_faults[_i].remedy);
}
END_TEST

START_TEST(older_gpus_count_without_them)
{
    use_gpa("gfx103");
    setenv("GTALLY_SIM_AMD_CLOCK_RESULT", "-13", 1);
    assert_values(events_of("-c CPF.1", "frames count=1"), "CPF.1", 1);
    test_assert_contains(last_errors, "not held steady");
}
END_TEST

START_TEST(only_the_card_in_use_has_its_clocks_set)
{
    use_gpa("gfx11");
    test_use_second_adapter();
    setenv("GTALLY_SIM_LOG", LOG, 1);
    assert_values(events_of("-c CPF.1", "frames count=1"), "CPF.1", 1);
    ck_assert_str_eq(modes_set(), "2 0 ");
}
END_TEST

/* https://github.com/GPUOpen-Tools/gpu_performance_api/issues/47 */
START_TEST(navis_vertex_stage_is_unreliable_and_passes_no_limit)
{
    use_gpa(_i ? "gfx103" : "gfx10");
    test_write_file("own.ini", "[counter vs]\nformula = sum(SQ_VS.4)\n"
                               "[counter gs]\nformula = sum(SQ_GS.4)\n");
    test_run_ok("gputally record -f own.ini -c vs,gs -o run.gtally -- known-work draws");
    const json_t *total = json_array_get(
        test_parse_rows(test_run_ok("gputally report --by total --format json run.gtally").out), 0);
    ck_assert(has_quality(total, "vs", "unreliable"));
    ck_assert(!has_quality(total, "gs", "unreliable"));

    test_write_file("gs.ini", "[limit gs]\ncounter = gs\nmax = 1e12\n");
    test_run_ok("gputally check --limits none -f gs.ini run.gtally run.gtally");
    test_write_file("vs.ini", "[limit vs]\ncounter = vs\nmax = 1e12\n");
    const test_output checked =
        test_run("gputally check --limits none -f vs.ini run.gtally run.gtally 2>&1");
    ck_assert_int_eq(checked.status, 1);
    test_assert_contains(checked.out, "unreliable");
}
END_TEST

void add_gpa_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "gpa");
    tcase_add_test(tests, raw_events_go_by_name_number_and_instance);
    tcase_add_test(tests, blocks_and_instances_are_the_drivers);
    tcase_add_test(tests, secondaries_are_measured);
    tcase_add_test(tests, each_run_of_a_secondary_keeps_its_results);
    tcase_add_loop_test(tests, sessions_are_used_by_the_rules, 0, 12);
    tcase_add_loop_test(tests, a_label_or_a_submit_can_be_one_sample, 0, 2);
    tcase_add_test(tests, a_refused_pass_falls_back_to_smaller_ones);
    tcase_add_test(tests, the_user_sets_the_pass_size);
    tcase_add_test(tests, a_sample_that_is_refused_all_the_same_is_missing);
    tcase_add_loop_test(tests, a_clock_mode_is_held_read_and_released, 0, COUNT_OF(clock_cases));
    tcase_add_loop_test(tests, counters_are_missing_without_profiling_clocks, 0,
                        COUNT_OF(clock_faults));
    tcase_add_test(tests, older_gpus_count_without_them);
    tcase_add_test(tests, only_the_card_in_use_has_its_clocks_set);
    tcase_add_loop_test(tests, navis_vertex_stage_is_unreliable_and_passes_no_limit, 0, 2);
}
