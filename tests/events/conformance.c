/* plugin-check passes a sound plugin of events, and names the fault in a broken one. */
#include "events/cases.h"

#define CHECK "gputally plugin-check --format json '%s/tests/mock-plugins/mock.so'"

static const json_t *finding(const test_output *output, const char *check)
{
    return test_row_with(json_object_get(test_parse_json(output->out), "checks"), "check", check);
}

START_TEST(a_sound_plugin_passes)
{
    const test_output output =
        test_run_ok(CHECK " -- mock-work kernel:a:5:3 copy::8", test_build_dir());
    test_assert_contains(output.err, " 0 failed, 0 skipped");
    ck_assert_str_eq(test_row_text(finding(&output, "recording"), "detail"), "4 events");
}

START_TEST(with_no_program_its_reports_are_not_checked)
{
    const test_output output = test_run_ok(CHECK, test_build_dir());
    ck_assert_str_eq(test_row_text(finding(&output, "recording"), "result"), "skipped");
    ck_assert_str_eq(test_row_text(finding(&output, "event tables"), "result"), "passed");
}

static const struct {
    const char *fault, *steps, *check, *detail;
} faults[] = {
    {"", "vulkan", "recording", "reported no event"},
    {"", "copy:queue:1", "recording", "a queue that its device lacks"},
    {"clock", "kernel:a:5", "times", "start before their submit"},
    {"", "kernel:a:999000000000", "times", "end in the future"},
    {"unit", "kernel:a:5", "values", "gpu.time adds up to 10000 ns, and its events last 10 ns"},
    {"count", "kernel:a:5", "values", "mock.threads is said to be repeatable"},
    {"hash", "kernel:a:5", "pipelines", "in only one of two runs"},
};

START_TEST(a_fault_is_named)
{
    const test_output output = test_run("MOCK_FAULT=%s " CHECK " -- mock-work %s", faults[_i].fault,
                                        test_build_dir(), faults[_i].steps);
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(test_row_text(finding(&output, faults[_i].check), "detail"),
                         faults[_i].detail);
}

void add_conformance_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "conformance");
    tcase_add_test(tests, a_sound_plugin_passes);
    tcase_add_test(tests, with_no_program_its_reports_are_not_checked);
    tcase_add_loop_test(tests, a_fault_is_named, 0, COUNT_OF(faults));
}
