#include "run/read/contents.h"

#include "core/plan/plan_json.h"
#include "run/read/zone_sources.h"
#include "util/params.h"
#include "util/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct kept_text {
    bool is_note;
    char text[];
} kept_text;

static kept_text *keep(gtally_run *run, const char *text)
{
    char *repaired = gtally_utf8_repair(text ? text : "");
    if (!repaired)
        return NULL;
    const size_t bytes = strlen(repaired) + 1;
    kept_text *kept =
        gtally_map_obtain(&run->texts, (gtally_key){.text = repaired}, sizeof *kept + bytes);
    if (kept)
        memcpy(kept->text, repaired, bytes);
    free(repaired);
    return kept;
}

const char *gtally_run_keep_text(gtally_run *run, const char *text)
{
    const kept_text *kept = keep(run, text);
    return kept ? kept->text : NULL;
}

gtally_status gtally_run_add_note(gtally_run *run, gtally_error *error, uint32_t severity,
                                  const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return GTALLY_FAIL_MEMORY(error);
    kept_text *kept = keep(run, text);
    free(text);
    if (!kept ||
        (!kept->is_note && !GTALLY_APPEND(&run->notes, (gtally_run_note){kept->text, severity})))
        return GTALLY_FAIL_MEMORY(error);
    kept->is_note = true;
    return GTALLY_OK;
}

gtally_status gtally_run_damaged(const gtally_run *run, const char *cause, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s is damaged (%s): copy or record it again",
                       run->name, cause);
}

static gtally_status refuse_result(const gtally_run *run, int result, gtally_error *error)
{
    const char *cause = sqlite3_errmsg(run->database);
    if (result == SQLITE_ERROR || result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
        return gtally_run_damaged(run, cause, error);
    return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: %s", run->name, cause);
}

bool gtally_run_has(const gtally_run *run, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(run->database, NULL, table, column, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

gtally_status gtally_run_prepare(const gtally_run *run, const char *sql, sqlite3_stmt **statement,
                                 gtally_error *error)
{
    const int result = sqlite3_prepare_v2(run->database, sql, -1, statement, NULL);
    return result == SQLITE_OK ? GTALLY_OK : refuse_result(run, result, error);
}

gtally_status gtally_run_step(const gtally_run *run, sqlite3_stmt *statement, bool *has_row,
                              gtally_error *error)
{
    const int result = sqlite3_step(statement);
    *has_row = result == SQLITE_ROW;
    return *has_row || result == SQLITE_DONE ? GTALLY_OK : refuse_result(run, result, error);
}

gtally_status gtally_run_select(const gtally_run *run, const char *sql, const int64_t *arguments,
                                gtally_sql_visitor visit, void *user_data, gtally_error *error)
{
    sqlite3_stmt *statement = NULL;
    gtally_status status = gtally_run_prepare(run, sql, &statement, error);
    for (int i = 0; arguments && i < sqlite3_bind_parameter_count(statement); i++)
        sqlite3_bind_int64(statement, i + 1, arguments[i]);
    for (bool has_row = true; status == GTALLY_OK && has_row;) {
        status = gtally_run_step(run, statement, &has_row, error);
        if (has_row)
            status = visit(user_data, statement, error);
    }
    sqlite3_finalize(statement);
    return status;
}

void gtally_run_close(gtally_run *run)
{
    if (!run)
        return;
    sqlite3_close(run->database);
    for (size_t i = 0; i < run->plans.count; i++)
        gtally_calculator_release(&run->plans.items[i]);
    for (size_t i = 0; i < run->zone_plans.count; i++)
        gtally_calculator_release(&run->zone_plans.items[i].calculator);
    free(run->plans.items);
    free(run->zone_plans.items);
    free(run->zone_sources.items);
    free(run->zone_extents);
    free(run->labels.items);
    free(run->pipelines.items);
    free(run->commands.items);
    free(run->launches.items);
    free(run->repeats);
    free(run->notes.items);
    free(run->label_path.items);
    gtally_map_clear(&run->texts);
    free(run);
}

gtally_status gtally_run_reselect_plan(gtally_run *run, uint32_t index,
                                       const gtally_definitions *definitions,
                                       const gtally_plan_params *params, gtally_error *error)
{
    gtally_calculator *stored = index < run->plans.count
                                    ? &run->plans.items[index]
                                    : &run->zone_plans.items[index - run->plans.count].calculator;
    gtally_plan *plan = NULL;
    gtally_status status = gtally_plan_reselect(stored->plan, definitions, params, &plan, error);
    if (status != GTALLY_OK)
        return status;
    gtally_calculator made;
    status = gtally_calculator_init(&made, plan, error);
    gtally_calculator_release(status == GTALLY_OK ? stored : &made);
    if (status == GTALLY_OK)
        *stored = made;
    return status;
}

gtally_status gtally_run_reselect(gtally_run *run, const gtally_definitions *definitions,
                                  const gtally_plan_params *params, gtally_error *error)
{
    if (!run)
        return GTALLY_FAIL_NULL(error);
    gtally_plan_params chosen;
    gtally_status status = GTALLY_READ_PARAMS(&chosen, params, error);
    chosen.struct_size = sizeof chosen;
    for (size_t i = 0; status == GTALLY_OK && i < run->plans.count; i++)
        status = gtally_run_reselect_events(run, (uint32_t)i, definitions, &chosen, error);
    return status == GTALLY_OK ? gtally_run_reselect_zones(run, definitions, &chosen, error)
                               : status;
}

const gtally_run_facts *gtally_run_describe(const gtally_run *run)
{
    return &run->facts;
}

const gtally_plan *gtally_run_plan(const gtally_run *run, uint32_t index)
{
    return index < run->plans.count ? run->plans.items[index].plan : NULL;
}

const gtally_plan *gtally_run_zone_plan(const gtally_run *run, uint32_t index)
{
    return index < run->zone_plans.count ? run->zone_plans.items[index].calculator.plan : NULL;
}

bool gtally_run_repeat_is_whole(const gtally_run *run, uint32_t repeat)
{
    return repeat < run->facts.repeat_count && run->repeats[repeat].whole;
}

bool gtally_run_repeat_counts(const gtally_run *run, uint32_t repeat)
{
    return !run->has_whole_repeat || gtally_run_repeat_is_whole(run, repeat);
}

uint32_t gtally_run_first_whole_repeat(const gtally_run *run)
{
    uint32_t repeat = 0;
    while (!gtally_run_repeat_counts(run, repeat))
        repeat++;
    return repeat;
}

const gtally_run_label *gtally_run_label_at(const gtally_run *run, uint32_t label)
{
    return label < run->labels.count ? &run->labels.items[label] : NULL;
}

const char *gtally_run_label_path(gtally_run *run, uint32_t label)
{
    if (label >= run->labels.count)
        return NULL;
    char *start = run->label_path.items + run->label_path.capacity - 1;
    *start = '\0';
    while (label) {
        const gtally_run_label *part = &run->labels.items[label];
        const size_t length = strlen(part->name);
        start = memcpy(start - length, part->name, length);
        label = part->parent;
        if (label)
            *--start = '/';
    }
    return start;
}

const gtally_run_pipeline *gtally_run_pipeline_at(const gtally_run *run, uint32_t pipeline)
{
    return pipeline < run->pipelines.count ? &run->pipelines.items[pipeline] : NULL;
}

const gtally_run_note *gtally_run_note_at(const gtally_run *run, uint32_t index)
{
    return index < run->notes.count ? &run->notes.items[index] : NULL;
}
