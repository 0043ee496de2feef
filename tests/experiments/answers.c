/* The rules that turn results into words, on results that are made up. */
#include "experiments/answers.h"

#include "experiment/answers.h"
#include "support/shell.h"
#include "support/suite.h"

#define MS 1e6

static const gtally_experiment_info experiments[] = {
    {.name = "viewport", .changes = GTALLY_CHANGE_VIEWPORT, .cause = "pixels", .depth = 1},
    {.name = "colour",
     .changes = GTALLY_CHANGE_CONSTANT_COLOR,
     .cause = "fragment work",
     .depth = 2},
    {.name = "mip", .changes = GTALLY_CHANGE_SMALLEST_MIP, .cause = "textures", .depth = 3},
};

enum { EXPERIMENTS = GTALLY_COUNT_OF(experiments) };

/* Of work that takes 10 ms. */
static const struct {
    double saved_ms[EXPERIMENTS];
    double margin_ms;
    gtally_work_sort sort;
    const char *text;
} cases[] = {
    {{9, 3.1, 0}, 0.1, GTALLY_SORT_DRAW, "Blur is bound by pixels; at most 9.00 ms to gain"},
    {{6, 3.1, 0}, 0.1, GTALLY_SORT_DRAW, "Blur is bound by fragment work; at most 3.10 ms to gain"},
    {{9, 9, 6}, 0.1, GTALLY_SORT_DRAW, "bound by textures; at most 6.00 ms"},
    {{9, 9, 3}, 0.1, GTALLY_SORT_DRAW, "bound by fragment work; at most 9.00 ms"},
    {{1, 0, 0}, 0.1, GTALLY_SORT_DRAW, "bound by vertex work; at most 9.00 ms"},
    {{1, 8, 0}, 0.1, GTALLY_SORT_DRAW, "bound by vertex work"}, /* dropped with the varyings */
    {{1, 0, 8}, 0.1, GTALLY_SORT_DRAW, "bound by textures"},    /* in a vertex shader */
    {{-3, 0, 0}, 0.1, GTALLY_SORT_DRAW, "vertex work; at most 10.00 ms"},
    {{9, 9, 0}, 9.5, GTALLY_SORT_DRAW, "no one cause stands out"},
    {{1, 0, 0}, 4.5, GTALLY_SORT_DRAW, "no one cause stands out"},
    {{0, 0, 1},
     0.1,
     GTALLY_SORT_DISPATCH,
     "takes 10.00 ms of compute work, for which there is nothing to try; smaller textures gain "
     "little."},
    {{0, 0, 1}, 4, GTALLY_SORT_RAYS, "of tracing rays, for which there is nothing to try."},
    {{0, 0, 1}, 0.1, GTALLY_SORT_PASS, "bound by loading and storing attachments"},
    {{0, 0, 7}, 0.1, GTALLY_SORT_DISPATCH, "bound by textures; at most 7.00 ms"},
};

static const gtally_subject blur = {.name = "Blur"};

static gtally_subject_results made_up(size_t index, gtally_result *results)
{
    for (size_t i = 0; i < EXPERIMENTS; i++)
        results[i] = (gtally_result){&experiments[i],
                                     {.number = cases[index].saved_ms[i] * MS},
                                     cases[index].margin_ms * MS};
    return (gtally_subject_results){.subject = &blur,
                                    .time_ns.number = 10 * MS,
                                    .main_sort = cases[index].sort,
                                    .surely_takes_most = true,
                                    .main_sort_ns = 10 * MS,
                                    .results = results,
                                    .count = EXPERIMENTS};
}

START_TEST(each_rule_and_the_ranking)
{
    enum { COUNT = GTALLY_COUNT_OF(cases) };
    static gtally_result results[COUNT][EXPERIMENTS];
    static gtally_subject_results rows[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        rows[i] = made_up(i, results[i]);
    gtally_arena arena = {0};
    gtally_answers answers = {0};
    ck_assert_int_eq(
        gtally_answers_of(&(gtally_results){rows, COUNT, COUNT}, &arena, &answers, NULL),
        GTALLY_OK);
    ck_assert_uint_eq(answers.count, COUNT);
    double gain_ns = 10 * MS;
    for (const gtally_answer *answer = answers.items; answer < answers.items + COUNT; answer++) {
        test_assert_contains(answer->text, cases[answer->of - rows].text);
        const double stake_ns =
            strstr(answer->text, "nothing to try") ? 10 * MS : answer->gain_ns.number;
        ck_assert_double_le(stake_ns, gain_ns);
        gain_ns = stake_ns;
    }
}

void add_answers(Suite *suite)
{
    tcase_add_test(test_add_case(suite, "answers"), each_rule_and_the_ranking);
}
