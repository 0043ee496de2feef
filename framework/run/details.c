#include "run/details.h"

#include "run/read/contents.h"
#include "util/error.h"

#include <math.h>
#include <stdlib.h>

typedef struct details_reader {
    gtally_run *run;
    gtally_pipeline_details *details;
} details_reader;

/* A fact may have several values, as when processes made one pipeline for different targets. */
static const char facts_query[] = "SELECT pipeline, name, group_concat(value, '; ')"
                                  " FROM pipeline_facts GROUP BY pipeline, name ORDER BY min(id)";

/* Every pass has the same grids, so they come from the first that timed them. */
static const char grids_query[] =
    "SELECT pipeline, x, y, z, total(events), total(duration_ns)"
    " FROM grids JOIN recordings ON recordings.id = recording WHERE repeat = ?1 AND pass ="
    " (SELECT pass FROM grids JOIN recordings ON recordings.id = recording WHERE repeat = ?1"
    "  ORDER BY duration_ns = 0, pass LIMIT 1)"
    " GROUP BY pipeline, x, y, z HAVING total(events) >= 1"
    " ORDER BY x = 0 AND y = 0 AND z = 0, 6 DESC, 5 DESC, x, y, z";

/* NULL if the row's first column is no pipeline. */
static gtally_pipeline_details *details_of(const details_reader *reader, sqlite3_stmt *row)
{
    const uint64_t pipeline = (uint64_t)sqlite3_column_int64(row, 0);
    return pipeline < reader->run->pipelines.count ? &reader->details[pipeline] : NULL;
}

static gtally_status add_fact(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const details_reader *reader = user_data;
    gtally_pipeline_details *details = details_of(reader, row);
    if (!details)
        return gtally_run_damaged(reader->run, "a fact has no pipeline", error);
    const gtally_pipeline_fact fact = {
        gtally_run_keep_text(reader->run, (const char *)sqlite3_column_text(row, 1)),
        gtally_run_keep_text(reader->run, (const char *)sqlite3_column_text(row, 2))};
    return fact.name && fact.value && GTALLY_APPEND(&details->facts, fact)
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static gtally_status add_grid(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const details_reader *reader = user_data;
    gtally_pipeline_details *details = details_of(reader, row);
    gtally_grid_cost grid = {.events = sqlite3_column_double(row, 4),
                             .time_ns = sqlite3_column_double(row, 5)};
    if (!details || !(grid.events < 0x1p53) || !isfinite(grid.time_ns))
        return gtally_run_damaged(reader->run, "a grid makes no sense", error);
    for (int i = 0; i < 3; i++)
        grid.size[i] = (uint64_t)sqlite3_column_int64(row, 1 + i);
    return GTALLY_APPEND(&details->grids, grid) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_run_details(gtally_run *run, uint32_t repeat,
                                 gtally_pipeline_details **details, gtally_error *error)
{
    *details = calloc(run->pipelines.count, sizeof **details);
    if (!*details)
        return GTALLY_FAIL_MEMORY(error);
    details_reader reader = {run, *details};
    gtally_status status = GTALLY_OK;
    if (gtally_run_has(run, "pipeline_facts", NULL))
        status = gtally_run_select(run, facts_query, NULL, add_fact, &reader, error);
    if (status == GTALLY_OK && gtally_run_has(run, "grids", NULL))
        status = gtally_run_select(run, grids_query, (const int64_t[]){repeat}, add_grid, &reader,
                                   error);
    return status;
}

void gtally_run_details_release(const gtally_run *run, gtally_pipeline_details *details)
{
    for (size_t i = 0; details && i < run->pipelines.count; i++) {
        free(details[i].facts.items);
        free(details[i].grids.items);
    }
    free(details);
}
