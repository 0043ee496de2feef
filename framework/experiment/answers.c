#include "experiment/answers.h"

#include "compare/phrases.h"
#include "util/error.h"

#include <math.h>
#include <stdlib.h>

/* A cause must save this share of the time, and this share of what the best experiment saves. */
#define LEAST_SHARE 0.25
#define LEAST_SHARE_OF_BEST 0.5

#define TIME(ns) gtally_quantity_phrase((ns), "ns").text

/* What bounds work that no experiment makes much faster, by what most of its time goes to. */
static const char *const sort_causes[GTALLY_SORTS] = {
    [GTALLY_SORT_PASS] = "loading and storing attachments",
    [GTALLY_SORT_TRANSFER] = "copies and clears",
};

/* Work in which the experiments can change nothing but texture reads. */
static const char *const opaque_sorts[GTALLY_SORTS] = {
    [GTALLY_SORT_DISPATCH] = "compute work",
    [GTALLY_SORT_RAYS] = "tracing rays",
};

static bool surely_saves(const gtally_result *result)
{
    return gtally_result_is_saving(result) && result->value.number > result->margin_ns;
}

/* The viewport's result, if it shows that most of the time remains with no pixels; else NULL. */
static const gtally_result *find_vertex_proof(const gtally_subject_results *of)
{
    for (const gtally_result *result = of->results; result < of->results + of->count; result++) {
        if (result->experiment->changes == GTALLY_CHANGE_VIEWPORT &&
            gtally_result_is_saving(result) && of->main_sort == GTALLY_SORT_DRAW &&
            result->value.number + result->margin_ns < of->main_sort_ns / 2)
            return result;
    }
    return NULL;
}

/* With a constant colour, a compiler also drops the vertex work that fed the fragment shader. */
static bool can_be_cause(const gtally_subject_results *of, const gtally_result *result,
                         bool is_before_pixels)
{
    const gtally_experiment_info *info = result->experiment;
    return info->cause && surely_saves(result) &&
           result->value.number >= (is_before_pixels ? 0.5 : LEAST_SHARE) * of->time_ns.number &&
           !(is_before_pixels && (info->changes & GTALLY_CHANGE_CONSTANT_COLOR));
}

static const gtally_result *find_cause(const gtally_subject_results *of, bool is_before_pixels)
{
    const gtally_result *const end = of->results + of->count;
    double best_ns = 0;
    for (const gtally_result *result = of->results; result < end; result++) {
        if (can_be_cause(of, result, is_before_pixels))
            best_ns = fmax(best_ns, result->value.number);
    }
    const gtally_result *found = NULL;
    for (const gtally_result *result = of->results; result < end; result++) {
        if (!can_be_cause(of, result, is_before_pixels) ||
            result->value.number < LEAST_SHARE_OF_BEST * best_ns)
            continue;
        if (!found || result->experiment->depth > found->experiment->depth ||
            (result->experiment->depth == found->experiment->depth &&
             result->value.number > found->value.number))
            found = result;
    }
    return found;
}

static bool has_causes(const gtally_subject_results *of)
{
    for (size_t i = 0; i < of->count; i++) {
        if (of->results[i].experiment->cause)
            return true;
    }
    return false;
}

static gtally_answer find_bound(const gtally_subject_results *of)
{
    gtally_answer answer = {.of = of, .gain_ns = of->time_ns};
    const gtally_result *vertex_proof = find_vertex_proof(of);
    const gtally_result *found = find_cause(of, vertex_proof != NULL);
    if (found) {
        answer.cause = found->experiment->cause;
        answer.experiment = found->experiment->name;
        answer.gain_ns.number = fmin(found->value.number, of->time_ns.number);
    } else if (vertex_proof) {
        answer.cause = "vertex work";
        answer.experiment = vertex_proof->experiment->name;
        answer.gain_ns.number = of->main_sort_ns - fmax(vertex_proof->value.number, 0);
    } else if (of->surely_takes_most && sort_causes[of->main_sort]) {
        answer.cause = sort_causes[of->main_sort];
        answer.gain_ns.number = of->main_sort_ns;
    } else {
        answer.gain_ns = (gtally_value){.missing = GTALLY_MISSING_UNDEFINED};
    }
    return answer;
}

static const char *add_advice(gtally_arena *arena, const char *text,
                              const gtally_subject_results *of)
{
    for (const gtally_result *result = of->results; text && result < of->results + of->count;
         result++) {
        const gtally_experiment_info *info = result->experiment;
        const double ratio = result->value.number;
        if (info->numerator && info->advice && !result->value.missing &&
            (ratio < info->least || ratio > info->most))
            text = gtally_arena_format(
                arena, "%s %s (%s: %s).", text, info->advice, info->name,
                gtally_quantity_phrase(
                    ratio, info->unit && strcmp(info->unit, "ratio") != 0 ? info->unit : "")
                    .text);
    }
    return text;
}

/* Whether an experiment showed that texture reads take too little to be the cause. */
static bool clears_textures(const gtally_subject_results *of)
{
    for (const gtally_result *result = of->results; result < of->results + of->count; result++) {
        if (result->experiment->changes == GTALLY_CHANGE_SMALLEST_MIP &&
            gtally_result_is_saving(result) &&
            result->value.number + result->margin_ns < LEAST_SHARE * of->time_ns.number)
            return true;
    }
    return false;
}

static gtally_answer answer_leaf(const gtally_subject_results *of, gtally_arena *arena)
{
    const char *name = of->subject->name;
    gtally_answer answer = find_bound(of);
    answer.has_nothing_to_try =
        !answer.cause && of->surely_takes_most && opaque_sorts[of->main_sort];
    if (answer.has_nothing_to_try)
        answer.text =
            gtally_arena_format(arena, "%s takes %s of %s, for which there is nothing to try%s.",
                                name, TIME(of->time_ns.number), opaque_sorts[of->main_sort],
                                clears_textures(of) ? "; smaller textures gain little" : "");
    else if (answer.cause)
        answer.text = gtally_arena_format(arena, "%s is bound by %s; at most %s to gain, of %s.",
                                          name, answer.cause, TIME(answer.gain_ns.number),
                                          TIME(of->time_ns.number));
    else
        answer.text = gtally_arena_format(
            arena, "%s takes %s%s.", name, TIME(of->time_ns.number),
            has_causes(of) ? ", and no one cause stands out from the noise: try a higher --repeat"
                           : "");
    answer.text = add_advice(arena, answer.text, of);
    return answer;
}

/* For a change of the user's own, which names no cause. */
static gtally_answer answer_change(const gtally_subject_results *total, const gtally_result *result,
                                   gtally_arena *arena)
{
    const double saved_ns = result->value.number;
    const char *name = result->experiment->name;
    gtally_answer answer = {.of = total, .experiment = name, .gain_ns = result->value};
    if (fabs(saved_ns) > result->margin_ns)
        answer.text = gtally_arena_format(arena, "%s %s %s ± %s in all, of %s.", name,
                                          saved_ns > 0 ? "saves" : "costs", TIME(fabs(saved_ns)),
                                          TIME(result->margin_ns), TIME(total->time_ns.number));
    else
        answer.text = gtally_arena_format(
            arena, "%s makes no difference that stands out from the noise of ± %s, in %s.", name,
            TIME(result->margin_ns), TIME(total->time_ns.number));
    return answer;
}

/* A long kernel matters more than a brief clear, though only the clear has a gain. */
static double stake_ns(const gtally_answer *answer)
{
    if (answer->has_nothing_to_try)
        return answer->of->time_ns.number;
    return answer->gain_ns.missing ? 0 : answer->gain_ns.number;
}

static int compare_gains(const void *left, const void *right)
{
    const gtally_answer *a = left;
    const gtally_answer *b = right;
    const double a_ns = stake_ns(a);
    const double b_ns = stake_ns(b);
    return a_ns != b_ns ? (a_ns < b_ns) - (a_ns > b_ns) : (a->of > b->of) - (a->of < b->of);
}

gtally_status gtally_answers_of(const gtally_results *results, gtally_arena *arena,
                                gtally_answers *answers, gtally_error *error)
{
    const gtally_subject_results *total = results->items;
    if (!results->count || !GTALLY_RESERVE(answers, results->count + total->count))
        return results->count ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
    size_t own_changes = 0;
    for (const gtally_result *result = total->results; result < total->results + total->count;
         result++) {
        if (gtally_result_is_saving(result) && !result->experiment->cause) {
            answers->items[answers->count++] = answer_change(total, result, arena);
            own_changes++;
        }
    }
    for (size_t i = 0; (!own_changes || own_changes < total->count) && i < results->count; i++) {
        const gtally_subject_results *of = &results->items[i];
        if (!of->subject->has_children && !of->time_ns.missing)
            answers->items[answers->count++] = answer_leaf(of, arena);
    }
    if (arena->failed)
        return GTALLY_FAIL_MEMORY(error);
    qsort(answers->items, answers->count, sizeof *answers->items, compare_gains);
    return GTALLY_OK;
}
