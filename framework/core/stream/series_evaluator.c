#include "core/stream/series_evaluator.h"

#include "util/error.h"

#include <stdlib.h>

static void clear_columns(gtally_series_evaluator *evaluator, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++) {
        evaluator->row[i] = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
        evaluator->quality[i] = 0;
    }
}

gtally_status gtally_series_evaluator_init(gtally_series_evaluator *evaluator,
                                           const gtally_plan *plan, gtally_error *error)
{
    const uint32_t columns = gtally_plan_column_count(plan);
    *evaluator =
        (gtally_series_evaluator){.row = calloc(columns + 1, sizeof *evaluator->row),
                                  .quality = calloc(columns + 1, sizeof *evaluator->quality)};
    if (!evaluator->row || !evaluator->quality)
        return GTALLY_FAIL_MEMORY(error);
    clear_columns(evaluator, 0, columns);
    return gtally_evaluator_create(plan, &evaluator->evaluator, error);
}

void gtally_series_evaluator_release(gtally_series_evaluator *evaluator)
{
    gtally_evaluator_destroy(evaluator->evaluator);
    free(evaluator->row);
    free(evaluator->quality);
    *evaluator = (gtally_series_evaluator){0};
}

void gtally_series_evaluate(gtally_series_evaluator *evaluator, uint32_t first_column,
                            uint32_t column_count, const double *raw, gtally_quality quality,
                            gtally_value *values)
{
    for (uint32_t i = 0; i < column_count; i++) {
        evaluator->row[first_column + i] = raw[i];
        evaluator->quality[first_column + i] = quality;
    }
    gtally_evaluate(evaluator->evaluator, evaluator->row, evaluator->quality, values);
    clear_columns(evaluator, first_column, column_count);
}
