/* Which work of the new run is compared with which of the base, and what is called out. */
#include "check/cases.h"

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

START_TEST(added_work_is_listed_and_fails_its_parent_and_removed_work_passes)
{
    const made_event *more = MADE_EVENTS(lit, {"Scene|Fog", "fog", MADE_MS, .fragments = 1});
    check_make_pair(1, 0, MADE_EVENTS(lit), more);
    const json_t *document = check_compare(1, "check");
    test_assert_contains(check_member(document, "added"), "\"label\":\"Scene/Fog\"");
    ck_assert_uint_eq(json_array_size(json_object_get(document, "added")), 1);
    ck_assert_str_eq(check_findings(document, "failed"), "Scene: events\nScene: " FRAGMENTS "\n");

    check_make_pair(1, 0, more, MADE_EVENTS(lit));
    test_assert_contains(test_run_ok("gputally check base new").out, "removed: Scene/Fog\n");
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
    {{.adapter = "Other GPU"}, "the adapters differ", 0},
    {{.inflated = true}, "gpu.time is inflated in the new run and clean in the other", 0},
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
                     unlike[_i].status ? "failed" : "inconclusive");
}
END_TEST

void check_add_matching(Suite *suite)
{
    TCase *tests = test_add_case(suite, "matching");
    tcase_add_loop_test(tests, a_changed_shader_is_compared_with_its_former_self, 0, 3);
    tcase_add_test(tests, labels_match_by_their_whole_path_in_any_order);
    tcase_add_test(tests, added_work_is_listed_and_fails_its_parent_and_removed_work_passes);
    tcase_add_test(tests, diff_gives_each_trend);
    tcase_add_loop_test(tests, unlike_runs_are_called_out_in_every_format, 0,
                        GTALLY_COUNT_OF(unlike));
}
