/* NVTX's ranges as labels, from labelled_program.c. */
#include "nvidia/cuda/cases.h"

#define PROGRAM "labelled-cuda-program"

static const char *const labels_of_kernels[][2] = {
    {"in_outer", "outer"},
    {"in_wide", "outer/größe ≥ 🙂"},
    {"pt_autograd_0", "outer"},
    {"loader", ""},
    {"after_pop_of_other_domain", "registered"},
    {"in_both", "first/second"},
    {"in_third", "third"},
    {"outside", ""},
};

START_TEST(a_kernel_has_the_ranges_of_its_thread)
{
    test_output output;
    const json_t *rows = test_stat_rows(&output, "--by event -- " PROGRAM);
    ck_assert_str_eq(output.out, test_run_ok(PROGRAM).out);
    for (int i = 0; i < COUNT_OF(labels_of_kernels); i++) {
        const json_t *row = test_row_with(rows, "pipeline", labels_of_kernels[i][0]);
        const char *label = json_string_value(json_object_get(row, "label"));
        ck_assert_str_eq(label ? label : "", labels_of_kernels[i][1]);
    }
}

/* A mark ends a frame, and a range begins one. */
static const char *const last_frames[] = {"--frames 2-", "--frame-label step --frames 3-"};

START_TEST(nvtx_divides_frames)
{
    test_output output;
    const json_t *rows = test_stat_rows(&output, "--by event %s -- " PROGRAM, last_frames[_i]);
    ck_assert_int_eq(json_array_size(rows), 2);
    ck_assert_str_eq(test_row_text(json_array_get(rows, 0), "pipeline"), "in_step");
}

/* The program loads no CUPTI, but another library from beside a wheel's. */
START_TEST(a_cupti_in_site_packages_is_found)
{
    test_run_ok("mkdir -p 'env [1]/site-packages/nvidia/cu13/lib' && cd 'env [1]/site-packages' && "
                "cp '%s' nvidia/cu13/lib/libcupti.so.13 && cp '%s' .",
                stand_in_path("libcupti.so.1"), stand_in_path("libcuda.so.1"));
    unsetenv("GPUTALLY_CUPTI");
    const test_output output = test_run_ok(
        "gputally stat -- env LD_LIBRARY_PATH=\"$PWD/env [1]/site-packages\" " PROGRAM " 2>&1");
    test_assert_contains(output.out, "in_step");
}

void add_label_tests(Suite *suite)
{
    TCase *tests = add_cuda_case(suite, "labels");
    tcase_add_test(tests, a_kernel_has_the_ranges_of_its_thread);
    tcase_add_loop_test(tests, nvtx_divides_frames, 0, COUNT_OF(last_frames));
    tcase_add_test(tests, a_cupti_in_site_packages_is_found);
}
