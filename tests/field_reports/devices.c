/* Unusual queues, equal adapters and lost devices. */
#include "field_reports/harness.h"

#include <stdio.h>

enum { MEASURING_FAILED = 125 };

/* https://github.com/flightlessmango/MangoHud/issues/2123 */
START_TEST(case_09_a_flagged_queue_is_measured)
{
    test_simulate("FAMILIES=1");
    /* Validation 1.3.239 takes the plain twin for the flagged one. */
    if (_i)
        setenv("VK_LAYER_MESSAGE_ID_FILTER", "VUID-vkGetDeviceQueue-flags-01841", 1);
    const measurement run =
        measure("-c gpu.time,compute.invocations", _i ? "flagged-twin" : "flagged-queue");
    const json_t *rows = events_of(&run, "dispatch", 2);
    assert_timed(rows);
    assert_dispatch_sizes(rows, 2);
    ck_assert_int_eq(row_integer(json_array_get(rows, 0), "queue"), 0);
    ck_assert_int_eq(row_integer(json_array_get(rows, 1), "queue"), 1);
}
END_TEST

/* https://github.com/google/gapid/issues/1363
 * The loss shows in the submit, or only in the wait after it. The program itself exits with 0. */
START_TEST(case_10_device_loss_fails_promptly_and_keeps_earlier_frames)
{
    test_simulate(_i ? "LOSE_AT_SUBMIT=5 LOSE_SILENTLY=1" : "LOSE_AT_SUBMIT=5");
    /* Validation takes a lost device's objects to be in use for ever. */
    test_use_simulated_driver(false);
    measurement run = {
        .printed = test_run("timeout -s KILL 30 gputally record --allow-inflated "
                            "-c gpu.time,compute.invocations -o lost.gtally -- field-work frames")};
    ck_assert_msg(run.printed.status == MEASURING_FAILED, "exit %d: %s", run.printed.status,
                  run.printed.err);
    test_assert_contains(run.printed.out, "saw the device lost at submit 5");
    test_assert_contains(run.printed.err, "lost");
    test_assert_no_violation(run.printed.err);

    run.printed = test_run("gputally report lost.gtally --by event --format json");
    test_assert_contains(run.printed.err, "lost");
    run.rows = test_parse_rows(run.printed.out);
    json_t *rows = events_of(&run, "dispatch", 10);
    for (size_t i = 9; i >= 8; i--) {
        ck_assert_str_eq(test_row_missing(json_array_get(rows, i), "gpu.time"), "device_lost");
        json_array_remove(rows, i);
    }
    assert_timed(rows);
    assert_dispatch_sizes(rows, 2);
    ck_assert_int_eq(row_integer(json_array_get(rows, 7), "frame"), 3);
}
END_TEST

#define FIRST_ADDRESS "0000:e0:00.0"
#define SECOND_ADDRESS "0000:e1:00.0"
#define SECOND_UUID "51515151-5151-5151-5151-515151515101"

static const char *const ways_to_the_second[] = {"", "--adapter " SECOND_ADDRESS,
                                                 "--adapter " SECOND_UUID};

static void simulate_two_cards(void)
{
    test_simulate("VENDOR_ID=0x1234 DEVICE_ID=0x5678");
    test_use_second_adapter();
    /* Mesa's implicit layer would reorder them by the machine's own display. */
    setenv("NODEVICE_SELECT", "1", 1);
}

/* https://github.com/flightlessmango/MangoHud/issues/365 */
START_TEST(case_12_numbers_go_to_the_adapter_that_ran_the_work)
{
    simulate_two_cards();
    char options[128];
    snprintf(options, sizeof options, "-c compute.invocations %s", ways_to_the_second[_i]);
    const measurement run = measure(options, "second-adapter");
    test_assert_contains(run.printed.out, "ran on " SECOND_ADDRESS);
    assert_dispatch_sizes(events_of(&run, "dispatch", 10), 10);
    const char *report = test_read_file("rows.json");
    test_assert_contains(report, SECOND_ADDRESS);
    ck_assert_ptr_null(strstr(report, FIRST_ADDRESS));
}
END_TEST

START_TEST(case_12_its_twin_gets_none)
{
    simulate_two_cards();
    const test_output printed =
        test_run("gputally stat --adapter " FIRST_ADDRESS " --by event --format json "
                 "-c compute.invocations -- field-work second-adapter");
    ck_assert_int_eq(printed.status, MEASURING_FAILED);
    test_assert_contains(printed.out, "checksum ");
    ck_assert_ptr_null(strstr(printed.out, "dispatch"));
    test_assert_contains(printed.err, "adapter");
}
END_TEST

/* https://github.com/baldurk/renderdoc/issues/2795 */
START_TEST(case_13_each_family_is_asked_only_for_what_it_has)
{
    test_simulate("FAMILIES=1 PERIOD_FS=10000000");
    const measurement run =
        measure("-c gpu.time,compute.invocations,input.vertices,samples.passed", "every-family");
    size_t index;
    const json_t *row;
    const json_t *copies = events_of(&run, "copy", 6);
    assert_timed(copies);
    json_array_foreach (copies, index, row)
        ck_assert_int_eq(row_integer(row, "queue"), index / 2);

    const json_t *dispatches = events_of(&run, "dispatch", 4);
    assert_timed(dispatches);
    json_array_foreach (dispatches, index, row)
        ck_assert_double_eq(test_row_value(row, "compute.invocations"),
                            (row_integer(row, "queue") + 1) * GROUP_SIZE);
    row = json_array_get(dispatches, 3);
    ck_assert_str_eq(test_row_missing(row, "samples.passed"), "not_applicable");
    ck_assert_str_ne(test_row_missing(row, "input.vertices"), "");
}
END_TEST

void add_device_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "devices");
    tcase_add_loop_test(tests, case_09_a_flagged_queue_is_measured, 0, 2);
    tcase_add_loop_test(tests, case_10_device_loss_fails_promptly_and_keeps_earlier_frames, 0, 2);
    tcase_add_loop_test(tests, case_12_numbers_go_to_the_adapter_that_ran_the_work, 0, 3);
    tcase_add_test(tests, case_12_its_twin_gets_none);
    tcase_add_test(tests, case_13_each_family_is_asked_only_for_what_it_has);
}
