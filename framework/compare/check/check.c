#include "compare/check/check.h"

#include "compare/check/formulas.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>

#define INSTRUCTIONS_SET "instructions"

static gtally_status load_limits(const gtally_limit_sources *sources, gtally_limits *limits,
                                 gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    if (!sources->shipped_count)
        status = gtally_limits_load_shipped(
            limits, sources->fallback ? sources->fallback : GTALLY_DEFAULT_LIMITS, error);
    for (size_t i = 0; status == GTALLY_OK && i < sources->shipped_count; i++)
        status = gtally_limits_load_shipped(limits, sources->shipped[i], error);
    size_t own_count = 0;
    for (size_t i = 0; status == GTALLY_OK && i < sources->file_count; i++) {
        status = gtally_limits_load(limits, sources->files[i], error);
        if (status == GTALLY_OK)
            own_count += limits->files.items[limits->files.count - 1].sections.count;
    }
    if (status == GTALLY_OK && sources->file_count && !own_count && !sources->shipped_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s has no [limit NAME] section: add one, or add --limits default",
                           sources->files[0]);
    if (status == GTALLY_OK && !limits->list.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "there are no limits: name a file of [limit NAME] sections with -f");
    return status;
}

static gtally_status want_figure(gtally_regression_check *check, const gtally_limit *limit,
                                 const char *name, gtally_error *error)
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

gtally_status gtally_regression_check_load(gtally_regression_check *check,
                                           const gtally_limit_sources *sources, gtally_error *error)
{
    gtally_status status = load_limits(sources, &check->limits, error);
    check->has_files = sources->file_count > 0;
    if (status == GTALLY_OK)
        status = gtally_definitions_create(&check->definitions, error);
    for (size_t i = 0; status == GTALLY_OK && i < sources->file_count; i++)
        status = gtally_definitions_load(check->definitions, sources->files[i], error);
    const gtally_set_info *set;
    for (uint32_t i = 0;
         status == GTALLY_OK && (set = gtally_definitions_set(check->definitions, i)); i++) {
        if (gtally_same_name(set->name, INSTRUCTIONS_SET))
            check->judging.instructions = set;
    }
    for (size_t i = 0; status == GTALLY_OK && i < check->limits.list.count; i++) {
        const gtally_limit *limit = &check->limits.list.items[i];
        for (uint32_t each = 0; status == GTALLY_OK && each < limit->counters.count; each++)
            status = want_figure(check, limit, limit->counters.items[each], error);
    }
    return status;
}

gtally_status gtally_regression_check_run(gtally_regression_check *check,
                                          gtally_run *const runs[GTALLY_SIDES], gtally_error *error)
{
    gtally_judgement_release(&check->judgement);
    gtally_comparison_release(&check->comparison);
    gtally_status status = GTALLY_OK;
    for (int side = 0; check->has_files && status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = gtally_add_limited_counters(runs[side], &check->limits, check->definitions, error);
    const gtally_comparison_params params = {check->frames, check->figures.items,
                                             check->figures.count, check->judging.is_sequential,
                                             check->judging.is_sequential ? check->caches : NULL};
    if (status == GTALLY_OK)
        status = gtally_compare_runs(runs, &params, &check->comparison, error);
    return status == GTALLY_OK ? gtally_judge(&check->comparison, &check->limits, check->judging,
                                              &check->judgement, error)
                               : status;
}

void gtally_regression_check_release(gtally_regression_check *check)
{
    gtally_judgement_release(&check->judgement);
    gtally_comparison_release(&check->comparison);
    for (int side = 0; side < GTALLY_SIDES; side++)
        gtally_level_cache_release(&check->caches[side]);
    free(check->figures.items);
    gtally_definitions_destroy(check->definitions);
    gtally_limits_release(&check->limits);
}
