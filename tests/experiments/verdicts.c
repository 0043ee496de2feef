/* The experiments tell three scenes apart. The simulated driver times them, from the shaders,
 * viewports and samplers that reach it. */
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

/* At a nanosecond a round, by traits/shader_costs.c. There are 64 × 64 pixels. */
static const struct {
    const char *label;
    const char *text;
} scenes[] = {
    /* 250 rounds a pixel, which cost 10, or 1 with a constant colour. */
    {"fragment", "bound by fragment work; at most 9.22 ms to gain, of 10.24 ms"},
    /* 2 rounds a pixel, which cost 1,000, or 10 with the smallest mip level. */
    {"texture", "bound by texture reads; at most 8.11 ms to gain, of 8.19 ms"},
    /* 250 rounds for each of 128 × 64 × 3 vertices. */
    {"vertex", "bound by vertex work; at most 6.14 ms to gain, of 6.14 ms"},
};

START_TEST(three_scenes_are_told_apart)
{
    test_simulate("TICKS_PER_ROUND=1");
    test_run_ok("gputally experiment -q --repeat 3 --frames 1 --format json -o study.json -e "
                "viewport,constant-color,smallest-mip -- scenes fragment vertex texture");
    const json_t *answers =
        json_object_get(test_parse_json(test_read_file("study.json")), "answers");
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        const json_t *answer = json_array_get(answers, i);
        ck_assert_str_eq(test_row_text(answer, "label"), scenes[i].label);
        test_assert_contains(test_row_text(answer, "text"), scenes[i].text);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("experiment-verdicts");
    if (test_on_gpu())
        test_skip("the three scenes",
                  "their times come from the simulated driver, which needs lavapipe");
    else
        tcase_add_test(test_add_case(suite, "verdicts"), three_scenes_are_told_apart);
    return suite;
}
