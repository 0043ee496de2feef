/* Which work of the new run is compared with which of the base, and what is called out. */
#include "check/cases.h"

#include <stdio.h>

static const made_event lit = {"Scene", "lit", MADE_MS, .fragments = 500};

START_TEST(a_changed_shader_is_compared_with_its_former_self)
{
    static const struct {
        made_event base;
        made_event changed;
        const char *member;
        const char *listed;
    } cases[] = {
        {{"Post", "blur", 1, 10, .hash = 1},
         {"Post", "blur", 1, 11, .hash = 2},
         "changed_shaders",
         "\"name\":\"blur\""},
        {{"Post", "", 1, 10, .hash = 1ULL << 60},
         {"Post", "", 1, 11, .hash = 2ULL << 60},
         "changed_shaders",
         "\"former_name\":\"graphics 10000000\""},
        {{"Post", "blur", 1, 10, .hash = 1},
         {"Post", "renamed", 1, 11, .hash = 1},
         "changed_shaders",
         "[]"},
    };
    const made_event other = {"Post", "", 1, 99, .hash = 7};
    check_make_pair(1, 0, MADE_EVENTS(other, cases[_i].base),
                    MADE_EVENTS(cases[_i].changed, other));
    const json_t *document = check_compare(1, "check --limits counts");
    const json_t *worst = json_array_get(json_object_get(document, "rows"), 0);
    ck_assert_str_eq(test_row_text(worst, "level"), "pipeline");
    ck_assert_str_eq(check_member(worst, "base"), "10");
    ck_assert_str_eq(check_member(worst, "new"), "11");
    test_assert_contains(check_member(document, cases[_i].member), cases[_i].listed);
    ck_assert_str_eq(check_member(document, "added"), "[]");
    ck_assert_str_eq(check_member(document, "removed"), "[]");
}
END_TEST

START_TEST(labels_match_by_their_whole_path_in_any_order)
{
    check_make_pair(
        1, 0,
        MADE_EVENTS({"Left|Blur", "p", 1, .fragments = 10}, {"Right|Blur", "p", 1, .fragments = 20},
                    {"Left/Blur", "p", 1, .fragments = 30}),
        MADE_EVENTS({"Left/Blur", "p", 1, .fragments = 30}, {"Right|Blur", "p", 1, .fragments = 21},
                    {"Left|Blur", "p", 1, .fragments = 9}));
    ck_assert_str_eq(check_findings(check_compare(1, "check"), "failed"),
                     "Right/Blur:p " FRAGMENTS "\n");
}
END_TEST

START_TEST(added_work_is_listed_and_fails_and_removed_work_passes)
{
    const made_event *more = MADE_EVENTS(lit, {"Scene|Fog", "fog", MADE_MS, .fragments = 1});
    check_make_pair(1, 0, MADE_EVENTS(lit), more);
    const json_t *document = check_compare(1, "check");
    test_assert_contains(check_member(document, "added"), "\"label\":\"Scene/Fog\"");
    ck_assert_uint_eq(json_array_size(json_object_get(document, "added")), 1);
    ck_assert_str_eq(check_findings(document, "failed"),
                     "Scene/Fog:fog events\nScene/Fog:fog gpu.time\nScene/Fog:fog " FRAGMENTS
                     "\nScene: events\nScene: gpu.time\nScene: " FRAGMENTS "\n");

    check_make_pair(3, 0, more, MADE_EVENTS(lit));
    test_assert_contains(test_run_ok("gputally check base new").out, "removed: Scene/Fog\n");
}
END_TEST

static const struct {
    made_event base[4];
    made_event changed[4];
    const char *failures;
} rearranged[] = {
    /* Rebuilt pipelines swap places: with other counts, and with the same. */
    {{{NULL, "", 100, 100, .hash = 1}, {NULL, "", 900, 1000, .hash = 2}},
     {{NULL, "", 900, 1000, .hash = 4}, {NULL, "", 100, 100, .hash = 3}},
     ""},
    {{{NULL, "", 1e6, 100, .hash = 1}, {NULL, "", 9e6, 100, .hash = 2}},
     {{NULL, "", 9e6, 100, .hash = 4}, {NULL, "", 1e6, 100, .hash = 3}},
     ""},
    /* A label is renamed, or put around work that had none. */
    {{{"Blur", "p", 100, .fragments = 100}, {"Shadow", "q", 100, .fragments = 1000}},
     {{"Soften", "p", 100, .fragments = 100}, {"Shadow", "q", 100, .fragments = 1000}},
     ""},
    {{{NULL, "p", 100, .fragments = 100}, {NULL, "q", 100, .fragments = 1000}},
     {{"Blur", "p", 100, .fragments = 100}, {NULL, "q", 100, .fragments = 1000}},
     ""},
    /* It grows as well, while another shrinks by more. */
    {{{"Blur", "p", 100, .fragments = 100}, {"Shadow", "p", 100, .fragments = 1000}},
     {{"Soften", "p", 100, .fragments = 900}, {"Shadow", "p", 100, .fragments = 100}},
     "Soften:p " FRAGMENTS "\n"},
    /* One of its pipelines grows, and the other shrinks. */
    {{{"Blur", "p", 100, .fragments = 100}, {"Blur", "q", 100, .fragments = 1000}},
     {{"Soften", "p", 100, .fragments = 900}, {"Soften", "q", 100, .fragments = 100}},
     ":p " FRAGMENTS "\n"},
    /* A little work is drawn with a stand-in; and more than a little. */
    {{{NULL, "p", 100, .fragments = 10000}, {NULL, "stand-in", 100, .fragments = 16}},
     {{NULL, "p", 100, .fragments = 9984}, {NULL, "stand-in", 100, .fragments = 32}},
     ""},
    {{{NULL, "p", 100, .fragments = 10000}, {NULL, "stand-in", 100, .fragments = 16}},
     {{NULL, "p", 100, .fragments = 9900}, {NULL, "stand-in", 100, .fragments = 116}},
     ":stand-in " FRAGMENTS "\n"},
    /* Shaders' files are in other folders. */
    {{{NULL, "old/a/main", 100, 10, .hash = 1}, {NULL, "old/b/main", 100, 20, .hash = 2}},
     {{NULL, "new/b/main", 100, 10, .hash = 1}, {NULL, "new/a/main", 100, 20, .hash = 2}},
     ":new/a/main " FRAGMENTS "\n"},
};

START_TEST(rearranged_work_fails_only_where_it_grew)
{
    check_make_pair(3, 0, rearranged[_i].base, rearranged[_i].changed);
    ck_assert_str_eq(
        check_findings(check_compare(*rearranged[_i].failures != '\0', "check"), "failed"),
        rearranged[_i].failures);
}
END_TEST

/* A tenth of the time, under 50 labels, gets 5% slower: each part costs 0.01% of the whole. */
START_TEST(a_pipeline_is_judged_over_all_its_labels)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        for (uint32_t repeat = 0; repeat < 3; repeat++) {
            made_launch(run, repeat, 0);
            made_submit(run, 0, 0, 0, 0);
            for (int layer = 0; layer < 50; layer++) {
                char label[16];
                snprintf(label, sizeof label, "layer %d", layer);
                made_add(run, (made_event){label, "product", 9 * MADE_MS, .fragments = 1});
                made_add(run,
                         (made_event){label, "norm", (side ? 1.05 : 1) * MADE_MS, .fragments = 1});
            }
        }
        made_run_save(run);
    }
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check"), "failed"), ":norm gpu.time\n");
    test_assert_contains(test_run("gputally check base new").out, "norm, in all labels");
}
END_TEST

START_TEST(a_label_for_each_frame_is_one_row)
{
    for (int side = 0; side < 2; side++) {
        made_run *run = made_run_begin(side ? "new" : "base", NULL);
        made_launch(run, 0, 0);
        made_submit(run, 0, 0, 0, 0);
        for (int i = 0; i < 600; i++) {
            char label[32];
            snprintf(label, sizeof label, "Frame %d|Blur %d", side * 1000 + i / 2, i % 2);
            made_add(run, (made_event){label, "p", 1, .fragments = 10 + (side && i % 2)});
        }
        made_run_save(run);
    }
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check --limits counts"), "failed"),
                     "Frame #/Blur 1:p " FRAGMENTS "\nFrame #: " FRAGMENTS "\n");
}
END_TEST

START_TEST(diff_gives_each_trend)
{
    check_make_pair(5, 0.001,
                    MADE_EVENTS(lit, {"Up", "p", MADE_MS, .fragments = 2},
                                {"Gone", "p", MADE_MS, .fragments = 0}),
                    MADE_EVENTS(lit, {"Up", "p", 2 * MADE_MS, .fragments = 1},
                                {"New", "p", MADE_MS, .fragments = 0}));
    ck_assert_str_eq(test_run_ok("gputally diff --by label --format csv base new | "
                                 "awk -F, '$5 != \"events\" { print $3, $NF }' | xargs")
                         .out,
                     "label trend Scene within_noise Scene same Up higher Up lower "
                     "New added New added Gone removed Gone removed\n");
}
END_TEST

static const struct {
    made_options options;
    const char *caution;
    int status; /* for a time that doubles */
} unlike[] = {
    {{.adapter = "Other GPU"}, "the adapters differ", INCONCLUSIVE},
    {{.inflated = true},
     "gpu.time is inflated in the new run and clean in the other",
     INCONCLUSIVE},
    {{.driver = "2.0"}, "the drivers differ", 1},
    {{.power_state = "peak"}, "the power states differ", 1},
    {{.command = "game --ultra"}, "the command lines differ", 1},
    {{.sampling = GTALLY_SAMPLE_LABELS},
     "the base was sampled by auto and the new run by label",
     1},
};

START_TEST(unlike_runs_are_called_out_in_every_format)
{
    static const char *const formats[] = {"table", "csv", "json", "junit", "markdown"};
    made_repeats("base", (made_options){0}, 5, 0.001, MADE_EVENTS(lit));
    made_repeats("new", unlike[_i].options, 5, 0.001,
                 MADE_EVENTS({"Scene", "lit", 2 * MADE_MS, .fragments = 500}));
    for (size_t i = 0; i < GTALLY_COUNT_OF(formats); i++) {
        const test_output output = test_run("gputally check --format %s base new 2>&1", formats[i]);
        ck_assert_int_eq(output.status, unlike[_i].status);
        test_assert_contains(output.out, unlike[_i].caution);
    }
    ck_assert_str_eq(test_row_text(check_compare(1, "check --strict"), "verdict"),
                     unlike[_i].status == FAILED ? "failed" : "inconclusive");
}
END_TEST

void check_add_matching(Suite *suite)
{
    TCase *tests = test_add_case(suite, "matching");
    tcase_add_loop_test(tests, a_changed_shader_is_compared_with_its_former_self, 0, 3);
    tcase_add_test(tests, labels_match_by_their_whole_path_in_any_order);
    tcase_add_test(tests, added_work_is_listed_and_fails_and_removed_work_passes);
    tcase_add_loop_test(tests, rearranged_work_fails_only_where_it_grew, 0,
                        GTALLY_COUNT_OF(rearranged));
    tcase_add_test(tests, a_pipeline_is_judged_over_all_its_labels);
    tcase_add_test(tests, a_label_for_each_frame_is_one_row);
    tcase_add_test(tests, diff_gives_each_trend);
    tcase_add_loop_test(tests, unlike_runs_are_called_out_in_every_format, 0,
                        GTALLY_COUNT_OF(unlike));
}
