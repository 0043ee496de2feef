/* Zones in run files: the profiler's own, and that of `gputally record`. */
#include "frame/frames.h"
#include "support/drivers.h"
#include "support/rows.h"

#include <stdlib.h>
#include <unistd.h>

static const json_t *zones_of(const char *run, const char *side)
{
    return test_rows_with(
        test_parse_rows(test_run_ok("gputally report --zones --format json %s", run).out), "side",
        side);
}

static json_int_t calls_of(const json_t *rows, const char *path)
{
    return json_integer_value(json_object_get(test_row_with(rows, "zone", path), "calls"));
}

/* zoned_work.c says what it does. */
static void assert_has_zoned_work(const char *run)
{
    const json_t *gpu = zones_of(run, "gpu");
    ck_assert_int_eq(calls_of(zones_of(run, "cpu"), "frame/blur"), 6);
    ck_assert_int_eq(calls_of(gpu, "frame"), 3);
    ck_assert_int_eq(calls_of(gpu, "frame/blur"), 6);
    ck_assert_double_eq(test_row_value(test_row_with(gpu, "zone", "frame"), "compute.invocations"),
                        6 * 5 * WORK_VK_GROUP_SIZE);
}

START_TEST(writes_a_run_by_itself)
{
    test_use_driver(0);
    test_run_ok("zoned-work own.gtally");
    assert_has_zoned_work("own.gtally");
    ck_assert_str_eq(test_run_ok("ls").out, "own.gtally\n");
    test_assert_contains(test_run_ok("gputally report own.gtally").out, "  blur");
    test_assert_contains(test_run_ok("gputally report --format trace own.gtally").out, "\"blur\"");
}
END_TEST

START_TEST(appears_beside_the_layers_events)
{
    test_use_driver(0);
    test_run_ok("gputally record -c gpu.time -o both.gtally -- zoned-work");
    assert_has_zoned_work("both.gtally");
    const json_t *events =
        test_parse_rows(test_run_ok("gputally report --by event --format json both.gtally").out);
    ck_assert_uint_eq(json_array_size(test_rows_with(events, "kind", "dispatch")), 6);
    ck_assert_int_eq(test_run("gputally report --zones --by event both.gtally").status, 2);
    test_run_refused(2, "need presents, --frame-every or --frame-label",
                     "gputally check --frames 1- both.gtally both.gtally");
    test_run_refused(2, "choose gpu.time", "gputally stat -c zone.time -- zoned-work");
}
END_TEST

START_TEST(keeps_a_name_as_text_and_the_zones_after_the_last_frame)
{
    static const char name[] = "=1+1,\"\x1b[2J\n\xff";
    start_profiler((gtally_profiler_params){.run_path = "cpu.gtally"});
    test_run_ok("mkdir elsewhere");
    ck_assert_int_eq(chdir("elsewhere"), 0);
    gtally_cpu_zone_end(gtally_cpu_zone_begin(name, 0));
    ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
    ck_assert_uint_eq(json_array_size(zones_of("../cpu.gtally", "cpu")), 1);
    const char *table = test_run_ok("gputally report --zones ../cpu.gtally").out;
    test_assert_contains(table, "=1+1");
    ck_assert(!strchr(table, '\x1b') && !strchr(table, '\xff'));
}
END_TEST

START_TEST(a_run_is_incomplete_until_its_profiler_stops)
{
    for (int start = 0; start < 2; start++) {
        start_profiler((gtally_profiler_params){.run_path = "own.gtally"});
        gtally_cpu_zone_end(gtally_cpu_zone_begin("job", 0));
        ck_assert_int_eq(gtally_profiler_mark_frame(NULL), GTALLY_OK);
        const test_output early = test_run_ok("gputally report own.gtally.zones-*");
        test_assert_contains(early.out, "job");
        test_assert_contains(early.err, "lacks its last frames");
        test_assert_contains(test_run("gputally check own.gtally.zones-* own.gtally.zones-*").out,
                             "is incomplete");
        ck_assert_int_eq(gtally_profiler_stop(NULL), GTALLY_OK);
        ck_assert_str_eq(test_run_ok("gputally report own.gtally").err, "");
    }
}
END_TEST

START_TEST(refuses_at_the_start_a_run_that_it_cannot_write)
{
    const gtally_profiler_params params = {.struct_size = sizeof params,
                                           .run_path = "absent/own.gtally"};
    TEST_FAILS(GTALLY_ERROR_IO, "absent", gtally_profiler_start, &params);
    ck_assert_uint_eq(gtally_profiler_switched_on(), 0);
    TEST_OK(gtally_profiler_start, NULL);
}
END_TEST

void add_run_tests(Suite *suite)
{
    TCase *runs = test_add_case(suite, "runs");
    tcase_add_test(runs, writes_a_run_by_itself);
    tcase_add_test(runs, appears_beside_the_layers_events);
    tcase_add_test(runs, keeps_a_name_as_text_and_the_zones_after_the_last_frame);
    tcase_add_test(runs, a_run_is_incomplete_until_its_profiler_stops);
    tcase_add_test(runs, refuses_at_the_start_a_run_that_it_cannot_write);
}
