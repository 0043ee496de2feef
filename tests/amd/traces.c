/* Trace samples on the simulated AMD driver: thread traces, and streamed counters. There a trace
 * has four intervals, and the nth counts n times the sample's workgroups. */
#include "amd/cases.h"

START_TEST(a_thread_trace_is_saved_for_each_sample)
{
    const char *counter = _i ? "ThreadTrace.INSTRUCTIONS" : "ThreadTrace.WAVES";
    use_gpa("gfx11");
    setenv("GPUTALLY_AMD_TRACE_DIR", "my traces", 1);
    const json_t *rows = events_of(_i ? "--frames 1-2 -c ThreadTrace.INSTRUCTIONS,ThreadTrace.BYTES"
                                      : "--frames 1-2 -c ThreadTrace.WAVES,ThreadTrace.BYTES",
                                   "frames count=5");
    assert_values(rows, counter, 1, 2);
    ck_assert_str_eq(test_run_ok("ls 'my traces' | sed 's/-[0-9]*-/-/'").out,
                     "trace-1.rgp\ntrace-2.rgp\n");
    test_run_ok("grep -q %s my*/trace-*-2.rgp", _i ? "instructions" : "waves");
    assert_values(rows, "ThreadTrace.BYTES",
                  strtod(test_run_ok("cat my*/trace-*-1.rgp | wc -c").out, NULL),
                  strtod(test_run_ok("cat my*/trace-*-2.rgp | wc -c").out, NULL));
}
END_TEST

START_TEST(an_earlier_trace_is_not_replaced)
{
    use_gpa("gfx11");
    const json_t *rows =
        test_stat_rows(NULL, "--by event -c ThreadTrace.WAVES -- sh -c 'echo earlier "
                             ">trace-$$-1.rgp; exec known-work frames count=1'");
    assert_values(rows, "ThreadTrace.WAVES", 2);
    ck_assert_str_eq(test_run_ok("cat trace-*-1.rgp").out, "earlier\n");
}
END_TEST

static const struct {
    const char *variable, *value, *reason, *message;
} trace_faults[] = {
    {"GTALLY_SIM_AMD_CUT_TRACE_BYTES", "3", "driver", "is cut short"},
    {"GPUTALLY_AMD_TRACE_DIR", "no/such/folder", "overflow", "No such file or directory"},
    {"GPUTALLY_AMD_TRACE_MEGABYTES", "1.5", "unsupported", "from 1 to 2048"},
};

START_TEST(a_trace_that_cannot_be_had_is_missing)
{
    use_gpa("gfx11");
    setenv(trace_faults[_i].variable, trace_faults[_i].value, 1);
    assert_all_missing(events_of("-c ThreadTrace.WAVES", "frames count=1"), "ThreadTrace.WAVES",
                       trace_faults[_i].reason);
    test_assert_contains(last_errors, trace_faults[_i].message);
    ck_assert_str_eq(test_run_ok("find . -name '*.rgp'").out, "");
}
END_TEST

/* Six engines of 32 MiB make 192 MiB a sample, so ten fit in 2 GiB. */
START_TEST(traces_take_only_so_much_memory)
{
    use_gpa("gfx11");
    const json_t *rows = events_of("-c ThreadTrace.WAVES", "long-buffer count=14");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 9), "ThreadTrace.WAVES"), 10);
    ck_assert_str_eq(test_row_missing(json_array_get(rows, 11), "ThreadTrace.WAVES"), "overflow");
    test_assert_contains(last_errors, "--sample submit");
}
END_TEST

static void use_streaming(const char *generation)
{
    use_gpa(generation);
    setenv("GTALLY_SIM_AMD_REAL_TIME", "1", 1);
    setenv("GPUTALLY_AMD_STREAM", "4096", 1);
}

static json_t *record_series(const char *counters, const char *scenario)
{
    const test_output recorded =
        test_run_ok("gputally record -c %s -o run.gtally -- known-work %s", counters, scenario);
    test_assert_no_violation(recorded.err);
    return test_parse_rows(test_run_ok("gputally series --format json run.gtally").out);
}

START_TEST(streamed_counters_become_time_series)
{
    use_streaming(generations[_i]);
    const json_t *rows = record_series("CPF.1,L2CacheRequestCount", "frames count=2");
    assert_values(rows, "CPF.1", 1, 2, 3, 4, 2, 4, 6, 8);
    const json_t *block = test_row_with(read_reference(generations[_i], "blocks"), "block", "GL2C");
    const double slices = _i == 1 ? 16 : (double)cell_number(block, "instances");
    ck_assert_double_eq(test_row_value(json_array_get(rows, 7), "L2CacheRequestCount"), 8 * slices);
    for (size_t i = 1; i < json_array_size(rows); i++)
        ck_assert_int_ge(
            json_integer_value(json_object_get(json_array_get(rows, i), "start_ns")),
            json_integer_value(json_object_get(json_array_get(rows, i - 1), "end_ns")));

    /* The work lies somewhere within its command buffer, so it has some of the intervals. */
    const json_t *second = json_array_get(
        test_parse_rows(test_run_ok("gputally report --by event --format json run.gtally").out), 1);
    ck_assert_double_ge(test_row_value(second, "CPF.1"), 2);
    ck_assert_double_le(test_row_value(second, "CPF.1"), 2 + 4 + 6 + 8 + 1e-6);
}
END_TEST

/* The vector's value for this event is 97799, which is past a streamed counter's 16 bits. */
START_TEST(a_clamped_interval_is_missing)
{
    use_streaming("gfx11");
    setenv("GTALLY_SIM_AMD_VALUES", "flat:2", 1);
    assert_all_missing(record_series("SPI.7", "frames count=1"), "SPI.7", "overflow");
}
END_TEST

START_TEST(a_wrong_interval_is_named)
{
    use_streaming("gfx11");
    setenv("GPUTALLY_AMD_STREAM", _i ? "yes" : "31", 1);
    assert_all_missing(events_of("-c CPF.1", "frames count=1"), "CPF.1", "unsupported");
    test_assert_contains(last_errors, "from 32 to 65535");
}
END_TEST

START_TEST(a_block_that_cannot_stream_is_still_counted)
{
    use_streaming("gfx11");
    assert_values(events_of("-c GRBM.3", "frames count=2"), "GRBM.3", 1, 2);
}
END_TEST

void add_trace_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "traces");
    tcase_add_loop_test(tests, a_thread_trace_is_saved_for_each_sample, 0, 2);
    tcase_add_loop_test(tests, a_trace_that_cannot_be_had_is_missing, 0, COUNT_OF(trace_faults));
    tcase_add_test(tests, an_earlier_trace_is_not_replaced);
    tcase_add_test(tests, traces_take_only_so_much_memory);
    tcase_add_loop_test(tests, streamed_counters_become_time_series, 1, GENERATION_COUNT);
    tcase_add_test(tests, a_clamped_interval_is_missing);
    tcase_add_loop_test(tests, a_wrong_interval_is_named, 0, 2);
    tcase_add_test(tests, a_block_that_cannot_stream_is_still_counted);
}
