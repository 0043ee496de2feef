#include "compare/check/check.h"

#include "compare/check/formulas.h"
#include "util/error.h"
#include "util/names.h"

#include <stdlib.h>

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

static bool want_figure(gtally_regression_check *check, const char *name)
{
    gtally_stutter_figure figure;
    for (size_t i = 0; i < check->figures.count; i++) {
        if (gtally_same_name(check->figures.items[i].name, name))
            return true;
    }
    return !gtally_parse_stutter_figure(name, &figure) || GTALLY_APPEND(&check->figures, figure);
}

gtally_status gtally_regression_check_load(gtally_regression_check *check,
                                           const gtally_limit_sources *sources, gtally_error *error)
{
    gtally_status status = load_limits(sources, &check->limits, error);
    if (status == GTALLY_OK && sources->file_count)
        status = gtally_definitions_create(&check->definitions, error);
    for (size_t i = 0; status == GTALLY_OK && i < sources->file_count; i++)
        status = gtally_definitions_load(check->definitions, sources->files[i], error);
    for (size_t i = 0; status == GTALLY_OK && i < check->limits.list.count; i++) {
        const gtally_patterns *counters = &check->limits.list.items[i].counters;
        for (uint32_t each = 0; each < counters->count; each++) {
            if (!want_figure(check, counters->items[each]))
                return GTALLY_FAIL_MEMORY(error);
        }
    }
    return status;
}

gtally_status gtally_regression_check_run(gtally_regression_check *check,
                                          gtally_run *const runs[GTALLY_SIDES], gtally_error *error)
{
    gtally_judgement_release(&check->judgement);
    gtally_comparison_release(&check->comparison);
    gtally_status status = GTALLY_OK;
    for (int side = 0; check->definitions && status == GTALLY_OK && side < GTALLY_SIDES; side++)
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
