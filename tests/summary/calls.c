/* Where the layer ends frames, which submits it measures, and what it keeps of the CPU's calls. */
#include "layer/known_answers.h"
#include "records/reader.h"
#include "vulkan/profiler_layer/calls/log.h"

#include <stdlib.h>

static const char *recorded(const char *options, const char *program, const char *sql)
{
    const test_output output = test_run_ok(
        "gputally record -c gpu.time --sample event -o run.gtally %s -- %s", options, program);
    test_assert_valid(output.out);
    test_assert_contains(output.err, "by measuring");
    return test_run_ok("sqlite3 -newline ' ' run.gtally '%s'", sql).out;
}

#define FRAMES_OF_SUBMITS "SELECT number, frame FROM submits"
#define CALLS_BY_TYPE "SELECT type, sum(count) FROM calls GROUP BY 1"

static const struct {
    const char *options;
    const char *program;
    const char *frames;
} divisions[] = {
    {"--frame-every 4", "calls-work labels", "0|0 1|0 2|0 3|0 4|1 5|1 "},
    {"--frame-every 3", "known-work frames count=6", "0|0 1|0 2|0 3|1 4|1 5|1 "},
    {"--frame-every 2 --frames 1", "calls-work labels", "2|1 3|1 "},
    {"--frame-label 'open*'", "calls-work labels", "0|0 1|1 2|1 3|2 4|2 5|3 "},
    {"--frame-label 'opened [1]' --frames 1-2", "calls-work labels", "1|1 2|1 3|2 4|2 "},
    {"--frame-label early", "calls-work labels", "0|0 1|1 2|1 3|2 4|2 5|3 "},
    {"--frame-label late", "calls-work labels", "0|0 1|0 2|1 3|1 4|2 5|2 "},
    {"--frame-label queued", "calls-work labels", "0|0 1|0 2|1 3|1 4|2 5|2 "},
    {"--frame-label 'frame [25]'", "known-work frames count=6", "0|0 1|0 2|1 3|1 4|1 5|2 "},
    {"", "calls-work boundaries", "0|0 1|0 2|1 3|1 4|2 5|2 "},
    {"--submits 2-3", "calls-work boundaries", "2|1 3|1 "},
    {"--submits 3- --frames 0-1", "calls-work boundaries", "3|1 "},
    {"--submits 4-5 --exit-after-window", "timeout 60 calls-work endless", "4|0 5|0 "},
};

START_TEST(submits_are_in_their_frames)
{
    const int variant = start_variant(_i, COUNT_OF(divisions));
    ck_assert_str_eq(
        recorded(divisions[variant].options, divisions[variant].program, FRAMES_OF_SUBMITS),
        divisions[variant].frames);
}

START_TEST(a_sparse_binding_can_end_a_frame)
{
    test_use_driver(1);
    ck_assert_str_eq(recorded("", "calls-work sparse", FRAMES_OF_SUBMITS),
                     "0|0 1|0 2|1 3|1 4|2 5|2 ");
}

START_TEST(a_boundary_and_its_present_end_one_frame)
{
    test_use_driver(1);
    ck_assert_str_eq(
        recorded("", "calls-work presents",
                 FRAMES_OF_SUBMITS
                 "; SELECT type, count(*) FROM calls WHERE type IN (10, 12) GROUP BY 1"),
        "0|0 1|1 2|2 3|3 4|3 5|4 10|6 12|6 ");
}

START_TEST(only_calls_in_the_window_are_kept)
{
    start_variant(_i, 1);
    ck_assert_str_eq(recorded("--submits 2-4", "calls-work boundaries", CALLS_BY_TYPE), "0|3 4|3 ");
    ck_assert_str_eq(recorded("--frame-label early --frames 1-2", "calls-work labels",
                              CALLS_BY_TYPE "; SELECT number FROM frames"),
                     "0|4 4|4 0 1 2 ");
}

START_TEST(each_kind_of_call_is_kept)
{
    test_use_driver(_i);
    ck_assert_str_eq(recorded("", "calls-work waits",
                              "SELECT DISTINCT type FROM calls ORDER BY 1;"
                              "SELECT duration_ns >= 20e6 FROM calls WHERE type = 3;"
                              "SELECT sum(count) > 50 * count(*) FROM calls WHERE type = 7"),
                     "0 2 3 4 5 7 13 15 1 1 ");
}

START_TEST(what_matches_nothing_is_said)
{
    test_use_driver(0);
    test_assert_contains(
        test_run_ok("gputally stat --frame-label nothing -- calls-work labels").err,
        "no label matched --frame-label 'nothing'");
    test_run_refused(125, "no work in the window",
                     "gputally stat --submits 6- -- calls-work labels");
    test_run_refused(2, "no range of submits", "gputally stat --submits 3-1 -- true");
    test_run_refused(2, "not both", "gputally stat --frame-every 2 --frame-label x -- true");
    test_run_refused(2, "--frame-every", "gputally stat --frame-every 0 -- true");
}

START_TEST(calls_that_find_no_room_are_added_up)
{
    enum { CALLS = GTALLY_CALLS_IN_PAGE + 1000 };
    static gtally_call_log log = {.lock = PTHREAD_MUTEX_INITIALIZER};
    for (uint64_t i = 0; i < CALLS; i++)
        gtally_call_log_add(&log,
                            &(gtally_call_record){{sizeof(gtally_call_record), GTALLY_RECORD_CALL},
                                                  GTALLY_CALL_SUBMIT,
                                                  7,
                                                  100 * i,
                                                  100 * i + 30,
                                                  .count = 1});
    gtally_record_writer *writer;
    ck_assert(!gtally_record_writer_open("records", &(gtally_records_header){0}, &writer, NULL));
    for (int round = 0; round < 3; round++)
        gtally_call_log_write(&log, writer);
    gtally_record_writer_close(writer);

    struct dirent **names;
    ck_assert_int_eq(gtally_list_record_files("records", &names), 1);
    gtally_record_file file;
    ck_assert(gtally_record_file_open(&file, "records", names[0]->d_name));
    uint64_t count = 0;
    uint64_t time_ns = 0;
    uint64_t unplaced = 0;
    for (const gtally_call_record *call; (call = (const void *)gtally_record_file_next(&file));) {
        if (call->head.type != GTALLY_RECORD_CALL)
            continue;
        count += call->count;
        time_ns += call->end_ns - call->start_ns;
        unplaced += call->thread == GTALLY_NO_THREAD ? call->count : 0;
    }
    ck_assert_uint_eq(count, CALLS);
    ck_assert_uint_eq(time_ns, 30ULL * CALLS);
    ck_assert_uint_eq(unplaced, 1000);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-calls");
    add_on_each_driver(suite, "frames", submits_are_in_their_frames, COUNT_OF(divisions));
    add_on_each_driver(suite, "window", only_calls_in_the_window_are_kept, 1);
    add_on_each_driver(suite, "kinds", each_kind_of_call_is_kept, 1);
    TCase *tests = test_add_case(suite, "others");
    tcase_add_test(tests, what_matches_nothing_is_said);
    tcase_add_test(tests, calls_that_find_no_room_are_added_up);
    /* Only the newer lavapipe has sparse binding and headless surfaces. */
    if (test_driver_count() > 1) {
        tcase_add_test(tests, a_sparse_binding_can_end_a_frame);
        tcase_add_test(tests, a_boundary_and_its_present_end_one_frame);
    }
    return suite;
}
