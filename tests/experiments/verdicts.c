/* The experiments tell three scenes apart. On a noisy machine they may name no cause, or a broader
 * one; then, as they advise, they are repeated more. A wrong cause fails at once. */
#include "analysis/support.h"
#include "support/drivers.h"

static const struct {
    const char *label;
    const char *cause;
    const char *broader[2];
} scenes[] = {
    {"fragment", "fragment work", {"filling and blending pixels", ""}},
    {"texture", "texture reads", {"filling and blending pixels", "fragment work"}},
    {"vertex", "vertex work", {"", ""}},
};

START_TEST(three_scenes_are_told_apart)
{
    enum { COUNT = sizeof scenes / sizeof *scenes, MOST_REPEATS = 45 };
    test_use_driver(0);
    const char *undecided = "";
    size_t right = 0;
    for (int repeats = 5; right < COUNT && repeats <= MOST_REPEATS; repeats *= 3) {
        test_run_ok("gputally experiment -q --repeat %d --frames 1 --format json -o study.json -e "
                    "viewport,constant-color,smallest-mip -- scenes fragment vertex texture %s",
                    repeats,
                    test_on_gpu() ? "size=2048 texture=8192 effort=32"
                                  : "size=128 texture=4096 effort=8");
        const char *study = test_read_file("study.json");
        const json_t *answers = json_object_get(test_parse_json(study), "answers");
        right = 0;
        for (size_t i = 0; i < COUNT; i++) {
            const json_t *answer = test_row_with(answers, "label", scenes[i].label);
            const char *cause = test_row_text(answer, "cause");
            const bool is_right = strcmp(cause, scenes[i].cause) == 0;
            ck_assert_msg(is_right || !*cause || strcmp(cause, scenes[i].broader[0]) == 0 ||
                              strcmp(cause, scenes[i].broader[1]) == 0,
                          "%s", test_row_text(answer, "text"));
            right += is_right;
            if (!is_right)
                undecided = test_row_text(answer, "text");
        }
    }
    ck_assert_msg(right == COUNT, "%s", undecided);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("experiment-verdicts");
    TCase *verdicts = test_add_case(suite, "verdicts");
    tcase_set_timeout(verdicts, 800);
    tcase_add_test(verdicts, three_scenes_are_told_apart);
    return suite;
}
