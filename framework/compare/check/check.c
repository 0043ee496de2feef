#include "compare/check/check.h"

#include "compare/check/formulas.h"
#include "util/error.h"

static gtally_status load_limits(const gtally_limit_sources *sources, gtally_limits *limits,
                                 gtally_error *error)
{
    if (!sources->shipped_count && !sources->file_count)
        return gtally_limits_load_shipped(limits, GTALLY_DEFAULT_LIMITS, error);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < sources->shipped_count; i++)
        status = gtally_limits_load_shipped(limits, sources->shipped[i], error);
    for (size_t i = 0; status == GTALLY_OK && i < sources->file_count; i++)
        status = gtally_limits_load(limits, sources->files[i], error);
    if (status == GTALLY_OK && !limits->list.count && sources->file_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s has no [limit NAME] section: add one, or add --limits default",
                           sources->files[0]);
    return status;
}

static gtally_status add_counters(gtally_run *const runs[GTALLY_SIDES],
                                  const gtally_limit_sources *sources, const gtally_limits *limits,
                                  gtally_error *error)
{
    gtally_definitions *definitions = NULL;
    gtally_status status = gtally_definitions_create(&definitions, error);
    for (size_t i = 0; status == GTALLY_OK && i < sources->file_count; i++)
        status = gtally_definitions_load(definitions, sources->files[i], error);
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = gtally_add_limited_counters(runs[side], limits, definitions, error);
    gtally_definitions_destroy(definitions);
    return status;
}

gtally_status gtally_regression_check_run(gtally_run *const runs[GTALLY_SIDES],
                                          const gtally_limit_sources *sources,
                                          gtally_regression_check *check, gtally_error *error)
{
    gtally_status status = load_limits(sources, &check->limits, error);
    if (status == GTALLY_OK && sources->file_count)
        status = add_counters(runs, sources, &check->limits, error);
    if (status == GTALLY_OK)
        status =
            gtally_compare_runs(runs[GTALLY_BASE], runs[GTALLY_NEW], &check->comparison, error);
    if (status == GTALLY_OK)
        status = gtally_judge(&check->comparison, &check->limits, &check->judgement, error);
    return status;
}

void gtally_regression_check_release(gtally_regression_check *check)
{
    gtally_judgement_release(&check->judgement);
    gtally_comparison_release(&check->comparison);
    gtally_limits_release(&check->limits);
}
