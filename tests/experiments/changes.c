/* What each experiment does to the picture, the counters, and bad input. Nothing here is timed. */
#include "analysis/support.h"
#include "experiments/answers.h"
#include "support/drivers.h"

#include <stdlib.h>

#define EXPERIMENT "gputally experiment -q --repeat 3 --warmup 0 "
#define QUIETLY "--format json -o study.json "
#define UNCHANGED "fragment:51*4096 texture:200*4096 hidden:51*4096 \n"

static json_t *read_study(const char *key)
{
    return json_object_get(test_parse_json(test_read_file("study.json")), key);
}

static size_t count_lines(const char *text, const char *line)
{
    size_t count = 0;
    for (; (text = strstr(text, line)); text++)
        count++;
    return count;
}

static const struct {
    const char *options;
    const char *words;
    const char *picture; /* each scene's first pixel, and how many it drew */
} changes[] = {
    {"-e viewport", "", "fragment:51*1 texture:200*1 hidden:51*1 \n"},
    {"-e viewport", "dynamic", "fragment:51*1 texture:200*1 hidden:51*1 \n"},
    {"-e constant-color", "", "fragment:128*4096 texture:128*4096 hidden:128*4096 \n"},
    {"-e smallest-mip", "", "fragment:51*4096 texture:100*4096 hidden:51*4096 \n"},
    {"--skip 'label:tex*'", "", "fragment:51*4096 texture:0*0 hidden:51*4096 \n"},
    {"--skip pipeline:hidden", "", "fragment:51*4096 texture:200*4096 hidden:0*0 \n"},
    {"--frames 1 --skip event:1", "", "fragment:0*0 texture:200*4096 hidden:51*4096 \n"},
    {"--shader 'my own.frag' --shader-in label:texture", "",
     "fragment:51*4096 texture:255*4096 hidden:51*4096 \n"},
};

static void write_shader(void)
{
    test_write_file("my own.frag", "#version 450\nlayout(location = 0) out vec4 colour;\n"
                                   "void main() { colour = vec4(1.0); }\n");
}

START_TEST(the_picture_changes_as_promised)
{
    test_use_driver(_i % test_driver_count());
    test_use_validation();
    write_shader();
    const char *out = test_run_ok(EXPERIMENT QUIETLY "%s -- scenes fragment texture hidden show %s",
                                  changes[_i].options, changes[_i].words)
                          .out;
    test_assert_valid(out);
    ck_assert_uint_eq(count_lines(out, changes[_i].picture), 3);
    ck_assert_uint_eq(count_lines(out, UNCHANGED), 1 + 3);
}

/* The second triangle lies behind the first, and its shader moves it to the front. */
START_TEST(early_depth_tests_before_the_shader)
{
    test_use_driver(_i);
    if (_i == 0)
        test_use_validation();
    const char *out = test_run_ok(EXPERIMENT QUIETLY "-e early-depth -- scenes lifted show").out;
    test_assert_valid(out);
    ck_assert_uint_eq(count_lines(out, "lifted:153*4096"), 1 + 3);
    ck_assert_uint_eq(count_lines(out, "lifted:51*4096"), 3);
}

static double value_of(const char *label, const char *experiment)
{
    const json_t *row =
        test_row_with(test_rows_with(read_study("rows"), "label", label), "experiment", experiment);
    ck_assert(json_is_number(json_object_get(row, "value")));
    return json_number_value(json_object_get(row, "value"));
}

/* Lavapipe 22 counts a few fragments too many along an edge. A scene may take under a hundredth of
 * another's time, and so go unlisted: each is run alone. */
START_TEST(ratios_equal_the_known_ones)
{
    test_use_driver(_i);
    test_run_ok(EXPERIMENT QUIETLY "--frames 1-2 -e overdraw -- scenes hidden frames=4");
    ck_assert_double_eq_tol(value_of("hidden", "overdraw"), 17, 17 * 0.07);
    test_assert_contains(test_row_text(json_array_get(read_study("answers"), 0), "text"),
                         "shades each pixel many times");
    ck_assert_int_eq(json_integer_value(read_study("frames")), 2);

    use_pretend_plugin();
    test_run_ok(EXPERIMENT QUIETLY "--frames 1 -e primitive-efficiency,corners -- scenes stray");
    ck_assert_double_eq(value_of("stray", "primitive-efficiency"), 25);
    ck_assert_double_eq(value_of("stray", "corners"), 3);
}

/* Lavapipe cuts the one triangle, which is larger than the viewport, into several. */
START_TEST(splitting_takes_no_efficiency_past_100_percent)
{
    test_use_driver(0);
    test_run_ok(EXPERIMENT QUIETLY "--frames 1 -e primitive-efficiency -- scenes fragment");
    ck_assert_double_eq(value_of("fragment", "primitive-efficiency"), 100);
}

START_TEST(compute_work_has_nothing_to_try_and_a_way_on)
{
    test_use_driver(0);
    const test_output output =
        test_run_ok(EXPERIMENT QUIETLY "-- known-work timed-dispatches count=1");
    const json_t *answer = test_row_with(read_study("answers"), "label", "twenty");
    test_assert_contains(test_row_text(answer, "text"), "nothing to try");
    ck_assert(json_is_null(json_object_get(answer, "gain")));
    test_assert_contains(output.err, "gputally stat -s verdict");
}

START_TEST(a_plugin_adds_an_experiment_and_its_failure_spares_the_others)
{
    test_use_driver(0);
    use_pretend_plugin();
    test_assert_contains(test_run_ok("gputally experiment --list --format csv").out,
                         "no-caches,pretend,");
    assert_refused(EXPERIMENT QUIETLY "-e no-caches,viewport,smallest-mip -- "
                                      "sh -c 'known-work draws; exit $PRETEND_NO_CACHES'",
                   125, "no-caches failed: 'sh' exited with status 7");
    const json_t *trials = read_study("experiments");
    ck_assert_str_eq(test_row_text(test_row_with(trials, "name", "viewport"), "state"), "done");
    ck_assert_str_eq(test_row_text(test_row_with(trials, "name", "no-caches"), "state"), "failed");
    ck_assert_str_eq(test_row_text(test_row_with(trials, "name", "smallest-mip"), "state"),
                     "not_applicable");
}

START_TEST(a_capture_takes_experiments_too)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o scene.gfxr -- scenes hidden");
    test_run_ok(EXPERIMENT QUIETLY "--frames 1 -e overdraw --skip label:hidden scene.gfxr");
    ck_assert_double_eq_tol(value_of("hidden", "overdraw"), 17, 17 * 0.07);
    ck_assert_str_eq(
        test_row_text(test_row_with(read_study("experiments"), "name", "skip"), "state"), "done");
}

START_TEST(bad_input)
{
    test_use_driver(0);
    write_shader();
    test_write_file("broken.frag", "#version 450\nvoid main() { oops; }\n");
    test_write_file("text.spv", "this is no SPIR-V, nor any other shader\n");
    test_write_file("idle.comp", "#version 450\nvoid main() {}\n");
    static const char *const refusals[][2] = {
        {"-e viewprot", "did you mean viewport"},
        {"-e ''", "no experiment"},
        {"-e replace-shader", "needs --shader"},
        {"--repeat 2", "--repeat"},
        {"--skip blur", "label:PATTERN"},
        {"--skip label:absent", "label:absent has no draw or dispatch"},
        {"--skip event:999999", "event:999999 has no draw or dispatch"},
        {"--shader-in label:texture", "needs --shader"},
        {"--shader absent.spv", "absent.spv"},
        {"--shader text.spv", "text.spv"},
        {"--shader broken.frag", "oops"},
        {"--shader idle.comp", "runs no shader of the replacement's stage"},
        {"--shader 'my own.frag'", "as in 'fragment' and 'texture'"},
        {"--shader 'my own.frag' -o 'my own.frag'", "would overwrite"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        const test_output output =
            test_run(EXPERIMENT "%s -- scenes fragment texture", refusals[i][0]);
        ck_assert_msg(output.status == 2, "%s gave %d: %s", refusals[i][0], output.status,
                      output.err);
        test_assert_contains(output.err, refusals[i][1]);
    }
    assert_refused(EXPERIMENT "-- sh -c 'exit 3'", 3, "exited with status 3");
    assert_refused(EXPERIMENT
                   "-- env -u VK_INSTANCE_LAYERS -u VK_LOADER_LAYERS_ENABLE scenes stray",
                   125, "inspector layer");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("experiments");
    TCase *all = test_add_case(suite, "changes");
    tcase_add_loop_test(all, the_picture_changes_as_promised, 0, sizeof changes / sizeof *changes);
    tcase_add_loop_test(test_add_case(suite, "early depth"), early_depth_tests_before_the_shader, 0,
                        test_driver_count());
    tcase_add_loop_test(all, ratios_equal_the_known_ones, 0, test_driver_count());
    tcase_add_test(all, splitting_takes_no_efficiency_past_100_percent);
    tcase_add_test(all, compute_work_has_nothing_to_try_and_a_way_on);
    tcase_add_test(all, a_plugin_adds_an_experiment_and_its_failure_spares_the_others);
    if (can_capture("experiments on a capture"))
        tcase_add_test(all, a_capture_takes_experiments_too);
    tcase_add_test(all, bad_input);
    add_answers(suite);
    return suite;
}
