/* A session's results as a run. */
#include "library/cases.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void assert_row(const library_row *row, const char *label, double dispatches)
{
    ck_assert_str_eq(row->label, label);
    ck_assert(!row->values[0].missing && !row->values[1].missing);
    ck_assert_double_eq(row->values[0].number, dispatches * DISPATCH_NS);
    ck_assert_double_eq(row->values[1].number, dispatches * WORK_VK_GROUP_SIZE);
}

START_TEST(samples_become_labels_and_repeats)
{
    test_host *host = library_host();
    gtally_session *session = library_measure(host, (const uint32_t[]){1, 2, 3, 4, 5, 9, 7}, 7);
    const gtally_saved_sample samples[] = {{5, "post/blur", 2, 0}, {0, "post/blur", 0, 0},
                                           {1, "post/blur", 1, 0}, {2, "post/tone", 0, 0},
                                           {3, "post/tone", 1, 0}, {4, "post/tone", 2, 0}};
    const gtally_save_params params = {sizeof params, COUNT_OF(samples), samples, "a.gtally"};
    TEST_OK(gtally_session_save, session, &params);
    ck_assert_str_eq(test_run_ok("ls").out, "a.gtally\n");

    gtally_run *run = library_open("a.gtally");
    ck_assert(gtally_run_is_complete(run));
    ck_assert_uint_eq(gtally_run_repeat_count(run), 3);
    const library_rows medians = library_read(run, (gtally_reading_params){0});
    ck_assert_int_eq(medians.count, 3);
    assert_row(&medians.items[0], "post", 6);
    assert_row(&medians.items[1], "post/blur", 2);
    assert_row(&medians.items[2], "post/tone", 4);
    test_assert_contains(gtally_run_warning(run, 0), "median of 3 repeats");
    const library_rows last = library_read(
        run, (gtally_reading_params){
                 .flags = GTALLY_READ_ONE_REPEAT, .repeat = 2, .by = GTALLY_ROWS_BY_TOTAL});
    assert_row(&last.items[0], "", 14);
    gtally_run_close(run);
    ck_assert_double_eq(
        test_row_value(test_row_with(test_report_rows("a.gtally"), "label", "post"), "gpu.time"),
        6 * DISPATCH_NS);

    TEST_OK(gtally_session_save, session, &(gtally_save_params){sizeof params, .path = "all"});
    run = library_open("all");
    const library_rows all = library_read(run, (gtally_reading_params){0});
    ck_assert_int_eq(all.count, 7);
    assert_row(&all.items[6], "sample 6", 7);
    gtally_run_close(run);
    gtally_session_destroy(session);
    test_host_destroy(host);
}
END_TEST

/* series/metronome.c always reads a level of 42. */
START_TEST(a_streamed_value_stays_an_estimate)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/metronome-plugin", test_build_dir());
    setenv("GPUTALLY_PLUGIN_PATH", path, 1);
    test_use_driver(0);
    test_host *host = test_host_create((test_host_options){.counters = "gpu.time,beat.level"});
    gtally_session *session = library_measure(host, (const uint32_t[]){1}, 1);
    TEST_OK(gtally_session_save, session,
            &(gtally_save_params){sizeof(gtally_save_params), .path = "a"});
    gtally_run *run = library_open("a");
    const library_row row = library_read(run, (gtally_reading_params){0}).items[0];
    ck_assert_uint_eq(row.values[0].quality & GTALLY_ESTIMATED, 0);
    ck_assert_uint_eq(row.values[1].missing, GTALLY_PRESENT);
    ck_assert_double_eq_tol(row.values[1].number, 42, 1e-9);
    ck_assert_uint_eq(row.values[1].quality, GTALLY_ESTIMATED);
    gtally_run_close(run);
    gtally_session_destroy(session);
    test_host_destroy(host);
}
END_TEST

START_TEST(a_failure_leaves_the_file_as_it_was)
{
    test_host *host = library_host();
    gtally_session *session = library_measure(host, (const uint32_t[]){1}, 1);
    test_write_file("a.gtally", "kept");
    gtally_saved_sample sample = {.id = 8};
    gtally_save_params params = {sizeof params, 1, &sample, "a.gtally"};
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "no sample 8", gtally_session_save, session, &params);
    sample = (gtally_saved_sample){.repeat = UINT32_MAX};
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "repeat 0 has no", gtally_session_save, session, &params);
    sample.repeat = 0;
    params.path = "absent/a.gtally";
    TEST_FAILS(GTALLY_ERROR_IO, "absent", gtally_session_save, session, &params);
    params.path = NULL;
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "path", gtally_session_save, session, &params);
    params.path = "a.gtally";
    TEST_OK(gtally_session_reset, session);
    TEST_FAILS(GTALLY_ERROR_STATE, "has not ended", gtally_session_save, session, &params);
    ck_assert_str_eq(test_run_ok("ls -A && cat a.gtally").out, "a.gtally\nkept");
    gtally_session_destroy(session);
    test_host_destroy(host);
}
END_TEST

void library_add_saving(Suite *suite)
{
    TCase *saving = test_add_case(suite, "saving");
    tcase_add_test(saving, samples_become_labels_and_repeats);
    tcase_add_test(saving, a_streamed_value_stays_an_estimate);
    tcase_add_test(saving, a_failure_leaves_the_file_as_it_was);
}
