/* The OpenCL plugin on PoCL: work with known answers, and real programs. */
#include "opencl/cases.h"
#include "support/drivers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define POCL_ICD "/etc/OpenCL/vendors/pocl.icd"
#define COUNTERS \
    "-c gpu.time,gpu.time_top_to_bottom,direct.groups,direct.bytes,compute.invocations," \
    "kernel.shared_bytes "

static void use_pocl(void)
{
    char cache[4096];
    snprintf(cache, sizeof cache, "%s/tests/pocl-cache", test_build_dir());
    setenv("POCL_CACHE_DIR", cache, 1);
    setenv("OCL_ICD_VENDORS", POCL_ICD, 1);
    test_use_driver(0);
}

static json_t *events_of(const char *scene, test_output *output)
{
    return test_stat_rows(output, "--by event " COUNTERS "-- cl-work %s", scene);
}

static double total_of(const char *arguments, const char *counter)
{
    return test_rows_sum(test_stat_rows(NULL, "--by total " COUNTERS "%s", arguments), counter);
}

static double field(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void assert_count(const json_t *row, const char *counter, double expected)
{
    if (expected < 0)
        ck_assert_str_eq(test_row_missing(row, counter), "not_applicable");
    else
        ck_assert_double_eq(test_row_value(row, counter), expected);
}

START_TEST(kernels_have_their_names_and_counts)
{
    static const struct {
        const char *name;
        double events, items, groups, local_bytes;
    } expected[] = {
        {"add (STEP=1)", 3, 3 * 4096, 3 * 64, 0},
        {"add (STEP=2)", 1, 64, 1, 0},
        {"share", 2, 256, 4, 1024},
        {"fixed", 1, 32 * 6, 4 * 3, 0},
        {"spin", 1, 3, -1, 0},
    };
    if (_i)
        setenv("VK_ICD_FILENAMES", "/nonexistent.json", 1);
    test_output output;
    const json_t *rows = test_stat_rows(&output, COUNTERS "-- cl-work kernels");
    test_assert_contains(output.out, "first 5\n");
    ck_assert_uint_eq(json_array_size(rows), COUNT_OF(expected) + 1);
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const json_t *row = test_row_with(rows, "pipeline", expected[i].name);
        ck_assert_double_eq(field(row, "events"), expected[i].events);
        assert_count(row, "compute.invocations", expected[i].items);
        assert_count(row, "direct.groups", expected[i].groups);
        assert_count(row, "kernel.shared_bytes", expected[i].local_bytes);
        assert_count(row, "direct.bytes", -1);
    }
}

START_TEST(transfers_have_their_kinds_and_bytes)
{
    static const struct {
        const char *command, *kind;
        double bytes;
    } expected[] = {
        {"clEnqueueWriteBuffer", "copy", 1000},
        {"clEnqueueFillBuffer", "fill", 2000},
        {"clEnqueueCopyBuffer", "copy", 3000},
        {"clEnqueueCopyBufferRect", "copy", 10 * 5 * 2},
        {"clEnqueueFillImage", "fill", 32 * 32 * 4},
        {"clEnqueueCopyImageToBuffer", "copy", 8 * 4 * 4},
        {"clEnqueueMapBuffer", "map", -1},
        {"clEnqueueUnmapMemObject", "map", -1},
        {"clEnqueueReadImage", "copy", 2 * 3 * 4},
    };
    const json_t *rows = events_of("transfers", NULL);
    ck_assert_uint_eq(json_array_size(rows), COUNT_OF(expected));
    for (int i = 0; i < COUNT_OF(expected); i++) {
        const json_t *row = json_array_get(rows, (size_t)i);
        ck_assert_str_eq(test_row_text(row, "command"), expected[i].command);
        ck_assert_str_eq(test_row_text(row, "kind"), expected[i].kind);
        assert_count(row, "direct.bytes", expected[i].bytes);
        assert_count(row, "compute.invocations", -1);
    }
}

START_TEST(a_time_is_the_drivers_own_and_lies_on_the_hosts_clock)
{
    const json_t *own = test_parse_json(
        test_run_ok("gputally record " COUNTERS "-o run.gtally -- cl-work times").out);
    const json_t *row = json_array_get(test_report_rows("run.gtally --by event"), 0);
    const double duration = field(own, "duration");
    ck_assert_double_eq(test_row_value(row, "gpu.time"), duration);
    ck_assert_double_eq(test_row_value(row, "gpu.time_top_to_bottom"), duration);
    const double start = field(row, "start_ns");
    ck_assert_double_ge(start, field(own, "before"));
    ck_assert_double_le(start + duration, field(own, "after"));
}

START_TEST(the_program_sees_what_it_does_without_us)
{
    const char *alone = test_run_ok("cl-work sees").out;
    test_assert_contains(alone, "profiling -7");
    test_output output;
    ck_assert_uint_eq(json_array_size(events_of("sees", &output)), 7);
    ck_assert_str_eq(output.out, alone);
}

START_TEST(times_of_an_out_of_order_queue_add_up_to_no_more_than_passed)
{
    const json_t *rows = events_of("out-of-order", NULL);
    ck_assert_uint_eq(json_array_size(rows), 9);
    double first = 1e30, last = 0;
    for (size_t i = 0; i < 9; i++) {
        const json_t *row = json_array_get(rows, i);
        first = field(row, "start_ns") < first ? field(row, "start_ns") : first;
        last = field(row, "end_ns") > last ? field(row, "end_ns") : last;
        ck_assert_double_le(test_row_value(row, "gpu.time"),
                            test_row_value(row, "gpu.time_top_to_bottom"));
    }
    ck_assert_double_le(test_rows_sum(rows, "gpu.time"), (last - first) * 1.001);
}

static const struct {
    const char *arguments;
    double items;
} wholes[] = {
    {"-- cl-work threads", 4 * 500 * 64},
    {"-- cl-work forks", 3 * 64},
    {"-- cl-work no-finish", 2},
    {"-- cl-work launches 3000", 3000 * 64},
    {"-- env POCL_DEVICES='basic pthread' cl-work devices", 2 * 64},
    {"--submits 5-14 -- cl-work launches 100", 10 * 64},
    {"--pipeline share -- cl-work kernels", 256},
};

START_TEST(every_kernel_is_counted_once)
{
    ck_assert_double_eq(total_of(wholes[_i].arguments, "compute.invocations"), wholes[_i].items);
}

/* The loader cuts the list at its first colon, in the environment that children inherit. */
START_TEST(a_child_is_measured_beside_the_users_own_layer)
{
    setenv("OPENCL_LAYERS", "/absent/layer.so", 1);
    ck_assert_double_eq(total_of("-- cl-work forks", "compute.invocations"), 3 * 64);
}

START_TEST(a_cancelled_kernel_has_no_values)
{
    test_output output;
    const json_t *row = json_array_get(events_of("cancelled", &output), 1);
    ck_assert_str_eq(test_row_missing(row, "compute.invocations"), "driver");
    test_assert_contains(output.err, "failed or was cancelled");
}

START_TEST(a_command_buffer_is_one_event_and_nothing_of_it_is_guessed)
{
    const json_t *row = test_row_with(events_of("command-buffer", NULL), "kind", "graph");
    ck_assert_str_eq(test_row_missing(row, "compute.invocations"), "scope");
    ck_assert_str_eq(test_row_missing(row, "gpu.time"), "unsupported");
}

static const struct {
    const char *command;
    int status;
    const char *cause;
} incompletes[] = {
    {"cl-work stuck", 125, "1 OpenCL command unfinished"},
    {"cl-work killed", 128 + 9, "signal 9"},
    {"sh -c 'cl-work killed; true'", 125, "do not kill it"},
    {"sh -c 'cl-work launches; env -u OPENCL_LAYERS cl-work stays'", 125,
     "'cl-work' used OpenCL unmeasured: it was started without OPENCL_LAYERS"},
    {"sh -c 'known-work one-dispatch; cl-work unlayered'", 125, "it loaded no OpenCL layer"},
    {"cl-work unlayered", 125, "it loaded no OpenCL layer"},
};

START_TEST(lost_work_makes_the_run_incomplete)
{
    char command[256];
    snprintf(command, sizeof command, "gputally record -o run.gtally -- %s",
             incompletes[_i].command);
    test_run_refused(incompletes[_i].status, incompletes[_i].cause, command);
    test_assert_contains(test_run("gputally report --format json run.gtally").out,
                         "\"complete\": false");
}

START_TEST(no_driver_is_loaded_for_a_program_that_uses_none)
{
    const test_output output =
        test_run_ok("LD_DEBUG=files gputally stat -- known-work one-dispatch");
    test_assert_contains(output.err, "plugins/opencl.so");
    ck_assert_ptr_null(strstr(output.err, "libOpenCL"));
}

START_TEST(check_fails_more_work_and_names_the_kernel)
{
    test_run_ok("gputally record -o base.gtally -- cl-work launches 10 && gputally record -o "
                "new.gtally -- cl-work launches 11");
    test_run_ok("gputally check --limits counts base.gtally base.gtally");
    const test_output output = test_run("gputally check --limits counts base.gtally new.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "add ");
}

START_TEST(a_generated_kernel_keeps_its_hash_its_secrets_and_its_count_of_work)
{
    test_run_ok("gputally record -s cost -o base.gtally -- cl-work generated 64 && gputally record "
                "-o new.gtally -- cl-work generated 128");
    test_assert_contains(test_run_ok("gputally report --details base.gtally").out,
                         "STEP=1 TYPE=float FAST\n");
    test_run_ok("! grep -q secret base.gtally");
    test_run_ok("gputally check --limits counts base.gtally base.gtally");
    const test_output output = test_run("gputally check --limits counts base.gtally new.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "direct.invocations");
    ck_assert_ptr_null(strstr(output.out, "shader changed"));
}

START_TEST(nothing_is_promised_that_only_vulkan_has)
{
    test_assert_contains(
        test_run_ok("gputally record --isolate -o run.gtally -- cl-work launches").err,
        "--isolate cannot keep OpenCL's events apart");
    test_run_refused(2, "Vulkan", "gputally shader run.gtally");
    const test_output output = test_run_ok(
        "gputally record -o none.gtally -- true && gputally diff run.gtally none.gtally");
    ck_assert_ptr_null(strstr(output.out, "(0x0)\n"));
}

START_TEST(an_ffmpeg_filter_gives_the_same_frames)
{
    const char *command =
        "ffmpeg -v error -init_hw_device opencl=cl:0.0 -filter_hw_device cl -f lavfi -i "
        "testsrc2=s=64x48:r=5:d=1 -vf format=gray,hwupload,avgblur_opencl=3,hwdownload,format=gray "
        "-f framemd5 -";
    const char *alone = test_run_ok("%s", command).out;
    test_output output;
    const json_t *rows = test_stat_rows(&output, COUNTERS "-- %s", command);
    ck_assert_str_eq(output.out, alone);
    assert_count(test_row_with(rows, "pipeline", "avgblur_horiz"), "compute.invocations",
                 5 * 64 * 48);
    assert_count(test_row_with(rows, "pipeline", "avgblur_vert"), "compute.invocations",
                 5 * 64 * 48);
    ck_assert_double_eq(test_rows_sum(rows, "direct.bytes"), 2 * 5 * 64 * 48);
}

/* It profiles for itself. Its figures vary, and nothing else may. */
START_TEST(clpeak_prints_the_same)
{
    const char *without_figures = "sed 's/[0-9.]* us$//'";
    const char *alone = test_run_ok("clpeak --kernel-latency | %s", without_figures).out;
    test_assert_contains(alone, "Kernel launch latency");
    ck_assert_str_eq(test_run_ok("gputally record -o run.gtally -- clpeak --kernel-latency | %s",
                                 without_figures)
                         .out,
                     alone);
    ck_assert_double_eq(
        field(json_array_get(test_report_rows("run.gtally --by total"), 0), "events"), 20002);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("opencl");
    add_busy_time_tests(suite);
    if (test_skip_if_sanitized("OpenCL programs", "PoCL and its compiler leak"))
        return suite;
    char work[4096];
    snprintf(work, sizeof work, "%s/tests/cl-work", test_build_dir());
    if (access(POCL_ICD, R_OK) != 0 || access(work, X_OK) != 0) {
        test_skip("OpenCL programs", "install pocl-opencl-icd and ocl-icd-opencl-dev");
        return suite;
    }
    TCase *tests = test_add_case(suite, "known");
    tcase_add_checked_fixture(tests, use_pocl, NULL);
    tcase_add_loop_test(tests, kernels_have_their_names_and_counts, 0, 2);
    tcase_add_test(tests, transfers_have_their_kinds_and_bytes);
    tcase_add_test(tests, a_time_is_the_drivers_own_and_lies_on_the_hosts_clock);
    tcase_add_test(tests, the_program_sees_what_it_does_without_us);
    tcase_add_test(tests, times_of_an_out_of_order_queue_add_up_to_no_more_than_passed);
    tcase_add_loop_test(tests, every_kernel_is_counted_once, 0, COUNT_OF(wholes));
    tcase_add_test(tests, a_child_is_measured_beside_the_users_own_layer);
    tcase_add_test(tests, a_cancelled_kernel_has_no_values);
    tcase_add_test(tests, a_command_buffer_is_one_event_and_nothing_of_it_is_guessed);
    tcase_add_loop_test(tests, lost_work_makes_the_run_incomplete, 0, COUNT_OF(incompletes));
    tcase_add_test(tests, no_driver_is_loaded_for_a_program_that_uses_none);
    tcase_add_test(tests, check_fails_more_work_and_names_the_kernel);
    tcase_add_test(tests, a_generated_kernel_keeps_its_hash_its_secrets_and_its_count_of_work);
    tcase_add_test(tests, nothing_is_promised_that_only_vulkan_has);

    if (!test_has_program("ffmpeg") || !test_has_program("clpeak")) {
        test_skip("real OpenCL programs", "install ffmpeg and clpeak");
        return suite;
    }
    tests = test_add_case(suite, "programs");
    tcase_add_checked_fixture(tests, use_pocl, NULL);
    tcase_add_test(tests, an_ffmpeg_filter_gives_the_same_frames);
    tcase_add_test(tests, clpeak_prints_the_same);
    return suite;
}
