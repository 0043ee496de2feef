/* Limits on single frames, and on the time to create pipelines. */
#include "check/cases.h"

#include <stdio.h>

/* The base's 101 frames each take 10 ms, and 2 ms on the GPU. In the new run, frame 40 takes 50 and
 * 8 ms, frame 70 takes 20 and 4 ms, and a pipeline takes 30 ms to create in place of 10. */
static void make_runs(void)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            made_launch(run, repeat, 0);
            made_create_pipeline(run, side ? 30000000 : 10000000);
            uint64_t end_ns = 0;
            for (uint64_t frame = 0; frame <= 100; frame++) {
                const int hitch = !side ? 0 : frame == 40 ? 2 : frame == 70;
                made_submit(run, 0, frame, 0, 0);
                made_add(run, (made_event){NULL, "lit", (2 << hitch) * MADE_MS, .fragments = 1});
                end_ns += (uint64_t[]){10000000, 20000000, 50000000}[hitch];
                made_end_frame(run, frame, end_ns);
            }
        }
        made_run_save(run);
    }
}

static void write_limit(const char *figure, const char *bound)
{
    char text[128];
    snprintf(text, sizeof text, "[limit smooth]\ncounter = %s\n%s\n", figure, bound);
    test_write_file("limits.ini", text);
}

static const struct {
    const char *figure;
    const char *options;
    double base_ms;
    double new_ms;
} figures[] = {
    {"frame.time.worst", "", 10, 50},       {"frame.time.p99", "", 10, 20},
    {"frame.time.p99.9", "", 10, 50},       {"Frame.Time.P98", "", 10, 10},
    {"frame.time.median", "", 10, 10},      {"frame.time.worst", "--frames 41-", 10, 20},
    {"frame.gpu_time.worst", "", 2, 8},     {"frame.gpu_time.p99", "", 2, 4},
    {"pipeline.creation_time", "", 10, 30},
};

START_TEST(a_limit_sees_what_no_sum_shows)
{
    make_runs();
    write_limit(figures[_i].figure, "max_increase = 10%");
    char command[128];
    snprintf(command, sizeof command, "check --limits none -f limits.ini %s", figures[_i].options);
    const json_t *document = check_compare(figures[_i].new_ms > figures[_i].base_ms, command);
    const json_t *row =
        test_row_with(json_object_get(document, "rows"), "counter", figures[_i].figure);
    ck_assert_double_eq(json_number_value(json_object_get(row, "base")),
                        figures[_i].base_ms * MADE_MS);
    ck_assert_double_eq(json_number_value(json_object_get(row, "new")),
                        figures[_i].new_ms * MADE_MS);
}
END_TEST

START_TEST(a_run_with_no_frames_passes_no_such_limit)
{
    const made_event *work = MADE_EVENTS({NULL, "lit", MADE_MS, .fragments = 1});
    check_make_pair(3, 0, work, work);
    write_limit("frame.time.p99", "max = 17ms");
    test_assert_contains(check_member(check_compare(FAILED, "check -f limits.ini"), "rows"),
                         "the run has no timed frames");
}
END_TEST

void check_add_stutter(Suite *suite)
{
    TCase *tests = test_add_case(suite, "stutter");
    tcase_add_loop_test(tests, a_limit_sees_what_no_sum_shows, 0, GTALLY_COUNT_OF(figures));
    tcase_add_test(tests, a_run_with_no_frames_passes_no_such_limit);
}
