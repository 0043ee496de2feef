#include "run/shaders.h"

#include "run/read/contents.h"

static const char *text_in(sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}

static gtally_status visit_module(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const gtally_kept_visitor *visitor = user_data;
    gtally_kept_module module = {.hash = sqlite3_column_int64(row, 0),
                                 .spirv = sqlite3_column_blob(row, 1)};
    module.bytes = sqlite3_column_bytes(row, 1);
    return visitor->module(visitor->user_data, &module, error);
}

static gtally_status visit_pipeline(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const gtally_kept_visitor *visitor = user_data;
    const gtally_kept_pipeline pipeline = {sqlite3_column_int64(row, 0), text_in(row, 1),
                                           text_in(row, 2)};
    return visitor->pipeline(visitor->user_data, &pipeline, error);
}

gtally_status gtally_run_kept_shaders(const gtally_run *run, gtally_kept_visitor *visitor,
                                      gtally_error *error)
{
    const gtally_status status = gtally_run_select(run, "SELECT hash, spirv FROM shader_modules",
                                                   NULL, visit_module, visitor, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_run_select(run,
                             "SELECT hash, name, description FROM shader_pipelines ORDER BY id",
                             NULL, visit_pipeline, visitor, error);
}
