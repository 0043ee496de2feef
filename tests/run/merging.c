/* Shards and repeats, merged. */
#include "run/cases.h"

#define THREE_PASSES "-c compute.invocations,input.vertices,vertex.invocations --pass-size 1"

static const made_event work[] = {{"Shadows", "depth", MADE_MS, .fragments = 10},
                                  {"Scene|Opaque", "lit", 3 * MADE_MS, .fragments = 500},
                                  {0}};

static void expect_same_rows(const char *left, const char *right, const char *columns)
{
    static const char *const groupings[] = {"total", "label",  "pipeline",
                                            "frame", "submit", "event"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(groupings); i++) {
        const char *files[] = {left, right};
        json_t *rows[2];
        for (int side = 0; side < 2; side++) {
            rows[side] = test_parse_rows(
                test_run_ok("gputally report --format json --by %s %s", groupings[i], files[side])
                    .out);
            for (size_t row = 0; columns && row < json_array_size(rows[side]); row++)
                json_array_set(rows[side], row,
                               json_object_get(json_array_get(rows[side], row), columns));
        }
        ck_assert_uint_gt(json_array_size(rows[0]), 0);
        ck_assert_str_eq(json_dumps(rows[0], 0), json_dumps(rows[1], 0));
    }
}

START_TEST(made_shards_merged_equal_the_whole_run_in_every_field)
{
    made_repeats("whole.gtally", (made_options){.two_passes = true}, 3, 0.1, work);
    made_repeats("1.gtally", (made_options){.two_passes = true, .shard = 1, 2}, 3, 0.1, work);
    made_repeats("2.gtally", (made_options){.two_passes = true, .shard = 2, 2}, 3, 0.1, work);
    test_run_ok("gputally merge 2.gtally 1.gtally -o merged.gtally");
    expect_same_rows("whole.gtally", "merged.gtally", NULL);
}
END_TEST

/* With four shards, one has no pass. */
START_TEST(recorded_shards_merged_equal_the_whole_run)
{
    test_use_driver(0);
    test_run_ok("record() { gputally record " THREE_PASSES
                " \"$@\" known-work steady-frames count=3; }"
                "; record -o whole.gtally && for k in $(seq %d); do "
                "record --shard $k/%d -o shard-$k.gtally || exit; done",
                _i, _i);
    test_run_refused(0, "this is shard 2 of", "gputally report shard-2.gtally");
    test_run_refused(1, "", "gputally check shard-1.gtally shard-1.gtally");
    test_run_ok("gputally merge $(ls -r shard-*) -o merged.gtally");
    expect_same_rows("whole.gtally", "merged.gtally", "values");
    ck_assert_double_eq(test_rows_sum(test_report_rows("merged.gtally"), "input.vertices"), 3 * 3);
    test_run_ok("gputally check --strict whole.gtally merged.gtally");
}
END_TEST

static const struct {
    made_options second;
    uint32_t repeats;
    const char *files;
    const char *message;
} strangers[] = {
    {{.shard = 2, 2}, 1, "1.gtally", "shard 2/2 is missing"},
    {{.shard = 1, 2}, 1, "*.gtally", "1.gtally and 2.gtally are both shard 1/2"},
    {{.shard = 2, 3}, 1, "*.gtally", "2.gtally is one of 3 shards, but 1.gtally is one of 2"},
    {{0}, 1, "*.gtally", "2.gtally is a whole run and 1.gtally a shard"},
    {{"other", .shard = 2, 2}, 1, "*.gtally", "2.gtally is of another workload than 1.gtally"},
    {{.adapter = "Other", .shard = 2, 2}, 1, "*.gtally", "2.gtally ran on Other"},
    {{.driver = "2.0", .shard = 2, 2}, 1, "*.gtally", "2.gtally ran on Made GPU with 2.0"},
    {{.sampling = GTALLY_SAMPLE_LABELS, .shard = 2, 2}, 1, "*.gtally", "2.gtally was sampled by"},
    {{.shard = 2, 2, "peak"}, 1, "*.gtally", "2.gtally ran in another power state"},
    {{.shard = 2, 2}, 3, "*.gtally", "2.gtally has 3 repeats and 1.gtally has 1"},
};

START_TEST(shards_that_do_not_belong_are_refused_by_name)
{
    made_options second = strangers[_i].second;
    second.two_passes = true;
    made_repeats("1.gtally", (made_options){.two_passes = true, .shard = 1, 2}, 1, 0, work);
    made_repeats("2.gtally", second, strangers[_i].repeats, 0, work);
    char command[128];
    snprintf(command, sizeof command, "gputally merge %s -o out", strangers[_i].files);
    test_run_refused(2, strangers[_i].message, command);
    ck_assert_str_eq(test_run_ok("ls -A").out, "1.gtally\n2.gtally\n");
}
END_TEST

START_TEST(shards_of_two_builds_are_refused_unless_allowed)
{
    made_repeats("1.gtally", (made_options){.two_passes = true, .shard = 1, 2}, 1, 0, work);
    made_repeats("2.gtally", (made_options){.two_passes = true, .shard = 2, 2}, 1, 0,
                 MADE_EVENTS(work[0], {"Scene|Opaque", "lit", MADE_MS, 500, .hash = 9}));
    test_run_refused(2, "2.gtally did other work than", "gputally merge *.gtally -o out");
    test_run_ok("gputally merge --allow-diverged *.gtally -o out");
    ck_assert_str_eq(
        test_row_missing(test_row_with(test_report_rows("out"), "hash", "000000000001a297"),
                         "fragment.invocations"),
        "diverged");
}
END_TEST

/* The second run meets its labels and pipelines in another order, so their ids differ. */
START_TEST(whole_runs_become_repeats_and_none_counts_twice)
{
    made_repeats("a.gtally", (made_options){0}, 1, 0, work);
    made_repeats("b.gtally", (made_options){0}, 2, 0,
                 MADE_EVENTS({"Scene|Opaque", "lit", 5 * MADE_MS, .fragments = 500}, work[0]));
    test_run_ok("gputally merge a.gtally b.gtally -o all.gtally");
    expect_same_rows("--repeat 1 all.gtally", "a.gtally", NULL);
    const json_t *rows = test_report_rows("--by label --repeat 3 all.gtally");
    ck_assert_double_eq(test_row_value(test_row_with(rows, "label", "Scene/Opaque"), "gpu.time"),
                        5 * MADE_MS);
    test_run_refused(2, "b.gtally holds a measurement that all.gtally has too",
                     "gputally merge all.gtally b.gtally -o out");
}
END_TEST

START_TEST(zones_stay_with_their_repeat)
{
    test_run_ok(
        "made-runs game && made-runs zoned && gputally merge game.gtally zoned.gtally -o all");
    ck_assert_uint_eq(json_array_size(test_report_rows("--zones --repeat 1 all")), 0);
    const json_t *rows = test_report_rows("--zones --repeat 2 all");
    ck_assert_double_eq(test_row_value(test_row_with(rows, "zone", "Update/Record"), "zone.time"),
                        12 * 3 * MADE_MS);
    test_run_refused(2, "game.gtally has none", "gputally report --zones game.gtally");
}
END_TEST

START_TEST(an_incomplete_run_is_not_merged)
{
    test_run_ok("made-runs poor");
    test_run_refused(2, "poor.gtally is incomplete", "gputally merge poor.gtally -o out");
}
END_TEST

void run_add_merging(Suite *suite)
{
    TCase *tests = test_add_case(suite, "merging");
    tcase_add_test(tests, made_shards_merged_equal_the_whole_run_in_every_field);
    tcase_add_loop_test(tests, recorded_shards_merged_equal_the_whole_run, 2, 5);
    tcase_add_loop_test(tests, shards_that_do_not_belong_are_refused_by_name, 0,
                        GTALLY_COUNT_OF(strangers));
    tcase_add_test(tests, shards_of_two_builds_are_refused_unless_allowed);
    tcase_add_test(tests, whole_runs_become_repeats_and_none_counts_twice);
    tcase_add_test(tests, zones_stay_with_their_repeat);
    tcase_add_test(tests, an_incomplete_run_is_not_merged);
}
