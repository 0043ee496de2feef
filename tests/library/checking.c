/* gputally/check.h, the example that uses it, and the commands on a program that has zones. */
#include "library/cases.h"
#include "simulated/use.h"

static gtally_run *save(gtally_session *session, uint64_t id, const char *path)
{
    const gtally_saved_sample samples[] = {
        {id, "blur", 0, 0}, {id, "blur", 1, 0}, {id, "blur", 2, 0}};
    const gtally_save_params params = {sizeof params, COUNT_OF(samples), samples, path};
    TEST_OK(gtally_session_save, session, &params);
    return library_open(path);
}

START_TEST(gives_verdicts_and_findings)
{
    test_host *host = library_host();
    gtally_session *session = library_measure(host, (const uint32_t[]){2, 3}, 2);
    gtally_run *base = save(session, 0, "base");
    gtally_run *slower = save(session, 1, "new");
    gtally_session_destroy(session);
    test_host_destroy(host);

    gtally_check *check;
    gtally_verdict verdict;
    TEST_OK(gtally_check_create, NULL, &check);
    TEST_OK(gtally_check_runs, check, base, base, &verdict);
    ck_assert_str_eq(gtally_verdict_name(verdict), "passed");
    TEST_OK(gtally_check_runs, check, base, slower, &verdict);
    ck_assert_uint_eq(verdict, GTALLY_VERDICT_FAILED);
    ck_assert_str_eq(gtally_check_remark(check, 0), "exact counters: no noise");
    const json_t *rows = test_parse_rows(test_run("gputally check --format json base new").out);
    const gtally_check_finding *finding;
    uint32_t count = 0;
    for (; (finding = gtally_check_finding_at(check, count)); count++) {
        ck_assert_str_eq(finding->counter, test_row_text(json_array_get(rows, count), "counter"));
        ck_assert_str_eq(gtally_verdict_name(finding->verdict),
                         test_row_text(json_array_get(rows, count), "verdict"));
    }
    ck_assert_uint_eq(count, json_array_size(rows));
    gtally_check_destroy(check);

    test_write_file("l.ini",
                    "[limit mine]\nlabel = blur\ncounter = gpu.time\nmax_increase = 25%\n");
    const gtally_check_params params = {sizeof params, .limits = (const char *[]){"none", NULL},
                                        .files = (const char *[]){"l.ini", NULL}};
    TEST_OK(gtally_check_create, &params, &check);
    TEST_OK(gtally_check_runs, check, base, slower, &verdict);
    finding = gtally_check_finding_at(check, 0);
    ck_assert_str_eq(finding->text, "failed: blur: gpu.time 2.00 ms to 3.00 ms, +50% ±0%; limit "
                                    "mine: max_increase = 25%");
    ck_assert_str_eq(finding->level, "label");
    ck_assert_double_eq(finding->base.number, 2 * DISPATCH_NS);
    ck_assert_double_eq(finding->changed.number, 3 * DISPATCH_NS);
    ck_assert_double_eq(finding->threshold.number, 0.5 * DISPATCH_NS);
    ck_assert_ptr_null(gtally_check_finding_at(check, 1));

    verdict = GTALLY_VERDICT_PASSED;
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", gtally_check_runs, check, base, NULL, &verdict);
    ck_assert(verdict == GTALLY_VERDICT_FAILED && !gtally_check_finding_at(check, 0));
    gtally_check_destroy(check);
    gtally_run_close(base);
    gtally_run_close(slower);
}
END_TEST

START_TEST(refuses_bad_parameters)
{
    gtally_check_params params = {sizeof params, .frames = "9-5"};
    gtally_check *check = (gtally_check *)&params; /* a stale pointer */
    TEST_FAILS(GTALLY_ERROR_INPUT, "9-5", gtally_check_create, &params, &check);
    params = (gtally_check_params){sizeof params, .limits = (const char *[]){"count", NULL}};
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "counts", gtally_check_create, &params, &check);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", gtally_check_create, NULL, NULL);
    ck_assert_ptr_null(check);
    gtally_check_destroy(NULL);
}
END_TEST

/* The region's only ticks are those of its timestamps. */
#define BENCHMARK \
    "GTALLY_SIM_TICKS_PER_DISPATCH=1 GTALLY_SIM_TICKS_PER_TIMESTAMP=%d ./benchmark base.gtally " \
    "new.gtally"

START_TEST(the_example_fails_against_its_stored_base)
{
    test_run_ok("cmake --install '%s' --prefix \"$PWD/prefix\"", test_build_dir());
    test_run_ok(
        "cp '" TEST_SOURCE_DIR "'/examples/host/app.[ch] '" TEST_SOURCE_DIR
        "/examples/host/benchmark.c' . && test $(wc -l <benchmark.c) -lt 60 && "
        "cc " TEST_SANITIZE " benchmark.c app.c -o benchmark -Wl,-rpath,\"$PWD/prefix/lib\" "
        "$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs gputally vulkan)");
    test_use_simulated_driver(false);
    ck_assert_str_eq(test_run_ok(BENCHMARK, 1000000).out, "");
    test_assert_contains(test_run_ok(BENCHMARK, 1000000).out, "passed: ");
    const test_output slower = test_run(BENCHMARK, 1100000);
    test_assert_contains(slower.out, "failed: fill: gpu.time");
    test_assert_contains(slower.out, "+10%");
    ck_assert_int_eq(slower.status, 1);
    ck_assert_ptr_null(
        strstr(test_run("gputally check base.gtally new.gtally").out, "command lines"));
}
END_TEST

START_TEST(a_profilers_own_runs_merge_and_pass)
{
    test_use_driver(0);
    test_run_ok("zoned-work a.gtally && zoned-work b && "
                "gputally merge a.gtally b -o both.gtally");
    const json_t *document = test_parse_json(
        test_run_ok("gputally check --limits counts --format json a.gtally both.gtally").out);
    ck_assert_uint_eq(json_array_size(json_object_get(document, "cautions")), 0);
    const json_t *counts =
        test_rows_with(json_object_get(document, "rows"), "counter", "compute.invocations");
    ck_assert_double_eq(
        json_number_value(json_object_get(test_row_with(counts, "label", "frame/blur"), "new")),
        6 * 5 * WORK_VK_GROUP_SIZE);
}
END_TEST

START_TEST(compare_judges_a_programs_zones)
{
    test_use_driver(0);
    const json_t *rows = test_parse_rows(
        test_run_ok("gputally compare --warmup 0 --format json zoned-work zoned-work").out);
    const json_t *blur =
        test_rows_with(test_rows_with(rows, "level", "gpu_zone"), "label", "frame/blur");
    ck_assert_str_eq(
        test_row_text(test_row_with(blur, "counter", "compute.invocations"), "verdict"), "passed");
}
END_TEST

START_TEST(a_program_with_only_cpu_zones_is_measured_and_compared)
{
    test_use_driver(0);
    test_assert_contains(test_run_ok("gputally stat -- cpu-zones 2 | tr -s ' '").out,
                         "cpu job 3 6 ");
    const json_t *zones =
        test_parse_rows(test_run_ok("gputally stat --format json -- cpu-zones 2").out);
    ck_assert_int_eq(
        json_integer_value(json_object_get(test_row_with(zones, "zone", "job"), "calls")), 6);
    test_assert_contains(test_run_ok("gputally stat --format csv -- cpu-zones 2").out, "cpu,job,");
    test_write_file("l.ini", "[limit jobs]\nzone = job\ncounter = calls\nmax_increase = 0\n");
    const test_output output = test_run("gputally compare --warmup 0 --max-runs 1 -f l.ini "
                                        "--format json 'cpu-zones 2' 'cpu-zones 3'");
    ck_assert_int_eq(output.status, 1);
    const json_t *rows = test_parse_rows(output.out);
    ck_assert_double_eq(
        json_number_value(json_object_get(test_row_with(rows, "limit", "jobs"), "change")), 3);
    ck_assert_str_eq(test_row_text(test_row_with(rows, "limit", "cpu"), "counter"), "cpu.time");
}
END_TEST

void library_add_checking(Suite *suite)
{
    TCase *checking = test_add_case(suite, "checking");
    tcase_add_test(checking, gives_verdicts_and_findings);
    tcase_add_test(checking, refuses_bad_parameters);
    tcase_add_test(checking, the_example_fails_against_its_stored_base);
    tcase_add_test(checking, a_profilers_own_runs_merge_and_pass);
    tcase_add_test(checking, a_program_with_only_cpu_zones_is_measured_and_compared);
    tcase_add_test(checking, compare_judges_a_programs_zones);
}
