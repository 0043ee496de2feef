/* Hardware counters from the stand-in, whose metrics count 1 for each nanosecond. */
#include "nvidia/cases.h"

#include <math.h>

#define COUNTERS "-c gpu.time,shader.instructions"
#define PEAK "sm__inst_executed_realtime.sum.peak_sustained_elapsed"

/* Shell commands that make a file, and wait until the stand-in has taken it. */
#define HAND_OVER(file) "touch " file "; while test -e " file "; do sleep 0.01; done; "

typedef struct series_summary {
    double intervals; /* that were sampled */
    size_t gaps;
    bool resumes; /* after a gap */
} series_summary;

static double number_at(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

/* The rows must follow each other without a hole, and each be a gap or a true sample. */
static series_summary read_series(double interval_ns)
{
    const json_t *rows = test_parse_rows(test_run_ok("gputally series --format json a.gtally").out);
    series_summary summary = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (i && number_at(row, "start_ns") != number_at(json_array_get(rows, i - 1), "end_ns"))
            ck_abort_msg("there is a hole before row %zu", i);
        const json_t *value =
            json_object_get(json_object_get(row, "values"), "shader.instructions");
        if (json_is_null(value)) {
            ck_assert_str_eq(test_row_missing(row, "shader.instructions"), "overflow");
            summary.gaps++;
            continue;
        }
        /* Only a lossless stand-in's samples can be longer than the interval, and not its first. */
        const double length_ns = number_at(row, "end_ns") - number_at(row, "start_ns");
        if (json_number_value(value) != length_ns ||
            (i ? fmod(length_ns, interval_ns) != 0 : length_ns != interval_ns))
            ck_abort_msg("row %zu is %s", i, json_dumps(row, 0));
        summary.intervals += length_ns / interval_ns;
        summary.resumes |= summary.gaps > 0;
    }
    return summary;
}

START_TEST(samples_go_to_events_and_into_the_run)
{
    setenv("STAND_IN_LOSSLESS", "1", 1);
    test_run_ok("gputally record --interval 1ms -o a.gtally " COUNTERS "," PEAK
                " -- sh -c 'sleep 0.3; " WORK "'");
    const series_summary series = read_series(1e6);
    ck_assert(series.intervals >= 300 && series.gaps == 0);
    const json_t *total = json_array_get(test_report_rows("--by total a.gtally"), 0);
    const double time_ns = test_row_value(total, "gpu.time");
    ck_assert_double_ge(test_row_value(total, "shader.instructions"), 0.99 * time_ns);
    ck_assert_double_eq_tol(test_row_value(total, PEAK), 10 * time_ns, time_ns / 10);
}

static const struct {
    const char *busy;
    const char *verdict;
    const char *share;
} bounds[] = {{"dram__bytes.", "memory", "90.0%"},
              {"sm__inst_executed_pipe_xu", "arithmetic", "90.0%"},
              {"nothing", "latency", "10.0%"}};

START_TEST(the_verdict_names_what_is_near_its_peak)
{
    setenv("STAND_IN_LOSSLESS", "1", 1);
    setenv("STAND_IN_BUSY", bounds[_i].busy, 1);
    /* The stand-in counts while nothing runs, so only the series has round shares. */
    test_run_ok("gputally record --interval 1ms -s verdict -o a.gtally -- " WORK);
    const char *table =
        test_run_ok(
            "gputally series -c verdict,verdict.share_of_peak --step 100 a.gtally | tail -n 1")
            .out;
    test_assert_contains(table, bounds[_i].verdict);
    test_assert_contains(table, bounds[_i].share);
}

static const struct {
    const char *options;
    const char *pause;
} pauses[] = {{"--isolate -c shader.instructions", "130000ns\n"},
              {"--isolate -s verdict", "330000ns\n"},
              {"--isolate -s verdict --interval 100us", "130000ns\n"},
              {"--isolate -c shader.instructions --interval 10us", "130000ns\n"},
              {"--isolate=50us -s verdict", "50000ns\n"}};

START_TEST(a_large_pass_takes_a_longer_interval_and_pause_unless_told)
{
    ck_assert_str_eq(
        test_run("gputally stat -o out %s -- printenv GPUTALLY_ISOLATE", pauses[_i].options).out,
        pauses[_i].pause);
}

/* The stand-in reads a byte in each nanosecond. */
START_TEST(monitor_gives_rates)
{
    setenv("STAND_IN_LOSSLESS", "1", 1);
    const json_t *row = test_parse_json(
        test_run_ok("gputally monitor -n 1 -i 500ms --format jsonl -c dram.read_rate").out);
    ck_assert_double_eq(test_row_value(row, "dram.read_rate"), 1);
}

START_TEST(isolating_samples_throughout)
{
    setenv("STAND_IN_LOSSLESS", "1", 1);
    const test_output output =
        test_run_ok("gputally record --isolate --interval 10us -o a.gtally " COUNTERS " -- " WORK);
    ck_assert_uint_eq(read_series(1e5).gaps, 0);
    test_assert_contains(output.err, "the interval is 100us and not 10us");
}

START_TEST(short_intervals_come_in_bursts)
{
    const test_output output =
        test_run_ok("gputally record --interval 1us -o a.gtally " COUNTERS
                    " -- sh -c 'kill -STOP $PPID; sleep 0.02; kill -CONT $PPID; exec " WORK "'");
    const series_summary series = read_series(1000);
    ck_assert(series.intervals > 8000 && series.gaps > 0);
    test_assert_contains(output.err, "in bursts of 8.19 ms");
}

/* The sleep gives it whole samples from before the overflow. */
START_TEST(an_overflow_is_a_gap_and_sampling_goes_on)
{
    setenv("STAND_IN_LOSSLESS", "1", 1);
    const test_output output = test_run_ok("gputally record --interval 1ms -o a.gtally " COUNTERS
                                           " -- sh -c 'sleep 0.002; " HAND_OVER("undecoded")
                                               HAND_OVER("overflow") WORK "'");
    const series_summary series = read_series(1e6);
    ck_assert(series.gaps == 1 && series.resumes);
    test_assert_contains(output.err, "left gaps");
}

/* An image holds 0.41 s of these. */
START_TEST(samples_that_a_stall_drops_are_a_gap)
{
    test_run_ok("gputally record -o a.gtally " COUNTERS " -- sh -c 'kill -STOP $PPID; sleep 0.6; "
                "kill -CONT $PPID; " HAND_OVER("undecoded") WORK "'");
    ck_assert(read_series(1e5).resumes);
}

START_TEST(another_process_on_the_gpu_is_noted)
{
    ck_assert_ptr_null(strstr(test_run_ok("gputally stat " COUNTERS " -- " WORK).err, "another"));
    setenv("STAND_IN_FAULT", "stranger", 1);
    test_run_ok("gputally record -o a.gtally " COUNTERS " -- " WORK);
    test_assert_contains(test_run_ok("gputally report a.gtally").err, "another process (1) used");
}

void add_sampling_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "sampling");
    tcase_add_checked_fixture(tests, use_stand_ins, NULL);
    tcase_add_test(tests, samples_go_to_events_and_into_the_run);
    tcase_add_loop_test(tests, the_verdict_names_what_is_near_its_peak, 0,
                        sizeof bounds / sizeof *bounds);
    tcase_add_loop_test(tests, a_large_pass_takes_a_longer_interval_and_pause_unless_told, 0,
                        sizeof pauses / sizeof *pauses);
    tcase_add_test(tests, monitor_gives_rates);
    tcase_add_test(tests, isolating_samples_throughout);
    tcase_add_test(tests, short_intervals_come_in_bursts);
    tcase_add_test(tests, an_overflow_is_a_gap_and_sampling_goes_on);
    tcase_add_test(tests, samples_that_a_stall_drops_are_a_gap);
    tcase_add_test(tests, another_process_on_the_gpu_is_noted);
}
