/* The examples, built against an installation as a user would, and run. */
#include "session/recording.h"
#include "support/rows.h"

static void build_examples(void)
{
    test_run_ok("cmake --install '%s' --prefix \"$PWD/first\" && mv first prefix",
                test_build_dir());
    test_run_ok("cmake -S '" TEST_SOURCE_DIR "/examples/host' -B examples "
                "-DCMAKE_C_FLAGS=" TEST_SANITIZE
                " -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" && cmake --build examples");
}

static void assert_session_example_measured(const char *output)
{
    test_assert_valid(output);
    test_assert_contains(output, "sample 1: gpu.time = ");
    test_assert_contains(output, "sample 2: compute.invocations = 0 ");
    ck_assert_msg(!strstr(output, "missing"), "%s", output);
}

START_TEST(examples_build_and_run_against_a_moved_installation)
{
    build_examples();
    test_use_driver(0);
    test_use_validation();
    assert_session_example_measured(test_run_ok("examples/session").out);
    test_assert_contains(test_run_ok("examples/dlopen prefix/lib/libgputally.so.0").out,
                         "llvmpipe");
    const char *frames = test_run_ok("examples/attach").out;
    test_assert_valid(frames);
    test_assert_contains(frames, "frame 2: ");
    const char *overlay = test_run_ok("examples/frames").out;
    test_assert_valid(overlay);
    test_assert_contains(overlay, "GPU   terrain: median");
    const test_output absent = test_run("examples/dlopen ./no-such-library.so");
    ck_assert_int_eq(absent.status, 0);
    test_assert_contains(absent.out, "without gputally");

    /* The layer and the session each get their own answers from the same command buffers.
     * Of the session's own commands, only its copies of results are events. */
    test_output output;
    const json_t *rows = test_stat_rows(&output, "-c gpu.time --by event -- examples/session");
    assert_session_example_measured(output.out);
    ck_assert_uint_gt(json_array_size(rows), 2);
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert_str_eq(test_row_text(json_array_get(rows, i), "kind"), i < 2 ? "clear" : "copy");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 0), "gpu.time"), 0);
    test_stat_rows(&output, "-c compute.invocations -- examples/session");
    assert_session_example_measured(output.out);
}
END_TEST

void add_installed_tests(Suite *suite)
{
    TCase *installed = test_add_case(suite, "installed");
    tcase_add_test(installed, examples_build_and_run_against_a_moved_installation);
}
