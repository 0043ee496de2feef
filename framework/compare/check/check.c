#include "compare/check/check.h"

#include "compare/check/formulas.h"
#include "util/names.h"
#include "util/params.h"

#include <stdlib.h>

#define INSTRUCTIONS_SET "instructions"

static gtally_status load_limits(const gtally_check_params *params, gtally_limits *limits,
                                 gtally_error *error)
{
    const bool is_default = !params->limits[0];
    gtally_status status =
        is_default ? gtally_limits_load_shipped(limits, GTALLY_DEFAULT_LIMITS, error) : GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && params->limits[i]; i++)
        status = gtally_limits_load_shipped(limits, params->limits[i], error);
    size_t own_count = 0;
    for (size_t i = 0; status == GTALLY_OK && params->files[i]; i++) {
        status = gtally_limits_load(limits, params->files[i], error);
        if (status == GTALLY_OK)
            own_count += limits->files.items[limits->files.count - 1].sections.count;
    }
    if (status == GTALLY_OK && params->files[0] && !own_count && is_default)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s has no [limit NAME] section: add one, or add --limits default",
                           params->files[0]);
    if (status == GTALLY_OK && !limits->list.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "there are no limits: name a file of [limit NAME] sections with -f");
    return status;
}

static gtally_status load_definitions(gtally_check *check, const char *const *files,
                                      gtally_error *error)
{
    gtally_status status = gtally_definitions_create(&check->definitions, error);
    for (size_t i = 0; status == GTALLY_OK && files[i]; i++)
        status = gtally_definitions_load(check->definitions, files[i], error);
    const gtally_set_info *set;
    for (uint32_t i = 0;
         status == GTALLY_OK && (set = gtally_definitions_set(check->definitions, i)); i++) {
        if (gtally_same_name(set->name, INSTRUCTIONS_SET))
            check->judging.instructions = set;
    }
    return status;
}

static gtally_status want_figure(gtally_check *check, const gtally_limit *limit, const char *name,
                                 gtally_error *error)
{
    gtally_stutter_figure figure;
    if (!gtally_parse_stutter_figure(name, &figure))
        return gtally_name_matches("frame.time*", name) ||
                       gtally_name_matches("frame.gpu_time*", name)
                   ? GTALLY_INI_FAIL(
                         error, limit, limit->line,
                         "'%.80s' is no figure of frames: end it in .median, .worst, or a "
                         "percentile such as .p99.9",
                         name)
                   : GTALLY_OK;
    if (!(limit->levels & (1U << GTALLY_BY_TOTAL)))
        return GTALLY_INI_FAIL(error, limit, limit->line,
                               "%s is of the whole run: leave out label, pipeline, zone and by",
                               name);
    for (size_t i = 0; i < check->figures.count; i++) {
        if (gtally_same_name(check->figures.items[i].name, name))
            return GTALLY_OK;
    }
    return GTALLY_APPEND(&check->figures, figure) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status load(gtally_check *check, gtally_check_params params, gtally_error *error)
{
    static const char *const none[] = {NULL};
    params.limits = params.limits ? params.limits : none;
    params.files = params.files ? params.files : none;
    check->has_files = params.files[0] != NULL;
    check->judging.allows_less_work = params.flags & GTALLY_CHECK_ALLOW_LESS_WORK;
    gtally_status status =
        params.frames ? gtally_parse_frame_range(params.frames, &check->frames, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = load_limits(&params, &check->limits, error);
    if (status == GTALLY_OK)
        status = load_definitions(check, params.files, error);
    for (size_t i = 0; status == GTALLY_OK && i < check->limits.list.count; i++) {
        const gtally_limit *limit = &check->limits.list.items[i];
        for (uint32_t each = 0; status == GTALLY_OK && each < limit->counters.count; each++)
            status = want_figure(check, limit, limit->counters.items[each], error);
    }
    return status;
}

gtally_status gtally_check_create(const gtally_check_params *params, gtally_check **check,
                                  gtally_error *error)
{
    if (!check)
        return GTALLY_FAIL_NULL(error);
    *check = NULL;
    gtally_check_params chosen;
    gtally_status status = GTALLY_READ_PARAMS(&chosen, params, error);
    if (status != GTALLY_OK)
        return status;
    gtally_check *made = calloc(1, sizeof *made);
    status = made ? load(made, chosen, error) : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        *check = made;
    else
        gtally_check_destroy(made);
    return status;
}

static void forget_runs(gtally_check *check)
{
    gtally_judgement_release(&check->judgement);
    gtally_comparison_release(&check->comparison);
}

gtally_status gtally_check_runs(gtally_check *check, gtally_run *base, gtally_run *changed,
                                gtally_verdict *verdict, gtally_error *error)
{
    if (verdict)
        *verdict = GTALLY_VERDICT_FAILED;
    if (check)
        forget_runs(check);
    if (!check || !base || !changed || !verdict)
        return GTALLY_FAIL_NULL(error);
    gtally_run *const runs[GTALLY_SIDES] = {base, changed};
    gtally_status status = GTALLY_OK;
    for (int side = 0; check->has_files && status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = gtally_add_limited_counters(runs[side], &check->limits, check->definitions, error);
    const gtally_comparison_params params = {
        check->frames.end ? &check->frames : NULL, check->figures.items, check->figures.count,
        check->judging.is_sequential, check->judging.is_sequential ? check->caches : NULL};
    if (status == GTALLY_OK)
        status = gtally_compare_runs(runs, &params, &check->comparison, error);
    if (status == GTALLY_OK)
        status = gtally_judge(&check->comparison, &check->limits, check->judging, &check->judgement,
                              error);
    if (status == GTALLY_OK)
        *verdict = check->judgement.ruling;
    else
        forget_runs(check);
    return status;
}

void gtally_check_destroy(gtally_check *check)
{
    if (!check)
        return;
    forget_runs(check);
    for (int side = 0; side < GTALLY_SIDES; side++)
        gtally_level_cache_release(&check->caches[side]);
    free(check->figures.items);
    gtally_definitions_destroy(check->definitions);
    gtally_limits_release(&check->limits);
    free(check);
}
