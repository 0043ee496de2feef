#include "run/merge/copy.h"

#include "run/merge/compatibility.h"
#include "util/error.h"

#include <stdlib.h>

enum { MAX_COLUMNS = 32, REFERENCED_TABLE = 2, REFERRING_COLUMN = 3 };

/* Rows of these are what a recording did, so they are new however alike they look. In any other
 * table with an id, equal rows name one thing. */
static const char *const bulk_tables[] = {"recordings", "samples", "zone_sources", "zone_frames",
                                          "zones"};

typedef struct gtally_copied_table {
    char *name;
    sqlite3_stmt *columns; /* only for their names */
    sqlite3_stmt *insert;
    int column_count;
    int repeat_column; /* -1 if it has none */
    struct gtally_copied_table *targets[MAX_COLUMNS];
    bool has_id;
    bool is_bulk;
    int64_t next_id;
    int64_t offset;     /* of the present run's ids, in a bulk table */
    gtally_map new_ids; /* by the present run's, in the others */
    gtally_map ids_by_content;
    gtally_map cached_pipelines; /* by the hash that they have when made from a cache */
} table;

static table *find_table(const gtally_copier *copier, const char *name)
{
    for (size_t i = 0; i < copier->tables.count; i++) {
        if (strcmp(copier->tables.items[i]->name, name) == 0)
            return copier->tables.items[i];
    }
    return NULL;
}

/* Takes `sql` over. NULL, with the failure in the store, if it cannot be prepared. */
static sqlite3_stmt *prepare(gtally_store *store, char *sql)
{
    sqlite3_stmt *statement = NULL;
    gtally_store_check(store, sql ? sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL)
                                  : SQLITE_NOMEM);
    sqlite3_free(sql);
    return statement;
}

static void learn_references(const gtally_copier *copier, table *made)
{
    sqlite3_stmt *keys =
        prepare(copier->store, sqlite3_mprintf("PRAGMA foreign_key_list(%s)", made->name));
    while (keys && sqlite3_step(keys) == SQLITE_ROW) {
        const char *column = (const char *)sqlite3_column_text(keys, REFERRING_COLUMN);
        const char *target = (const char *)sqlite3_column_text(keys, REFERENCED_TABLE);
        for (int i = 0; i < made->column_count; i++) {
            if (strcmp(sqlite3_column_name(made->columns, i), column) == 0)
                made->targets[i] = find_table(copier, target);
        }
    }
    sqlite3_finalize(keys);
}

static void learn_table(const gtally_copier *copier, table *made)
{
    made->columns = prepare(copier->store, sqlite3_mprintf("SELECT * FROM %s", made->name));
    made->column_count = sqlite3_column_count(made->columns);
    made->repeat_column = -1;
    if (made->column_count > MAX_COLUMNS)
        gtally_store_check(copier->store, SQLITE_TOOBIG);
    if (copier->store->result != SQLITE_OK)
        return;
    sqlite3_str *insert = sqlite3_str_new(NULL);
    sqlite3_str_appendf(insert, "REPLACE INTO %s VALUES (", made->name);
    for (int i = 0; i < made->column_count; i++) {
        const char *name = sqlite3_column_name(made->columns, i);
        sqlite3_str_appendall(insert, i + 1 < made->column_count ? "?," : "?)");
        made->has_id |= i == 0 && strcmp(name, "id") == 0;
        if (strcmp(name, "repeat") == 0)
            made->repeat_column = i;
    }
    made->insert = prepare(copier->store, sqlite3_str_finish(insert));
    for (size_t i = 0; i < GTALLY_COUNT_OF(bulk_tables); i++)
        made->is_bulk |= strcmp(made->name, bulk_tables[i]) == 0;
    learn_references(copier, made);
}

static void learn_schema(gtally_copier *copier)
{
    sqlite3_stmt *names = prepare(
        copier->store,
        sqlite3_mprintf("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid"));
    while (copier->store->result == SQLITE_OK && sqlite3_step(names) == SQLITE_ROW) {
        table *made = calloc(1, sizeof *made);
        if (made)
            made->name = sqlite3_mprintf("%s", sqlite3_column_text(names, 0));
        if (made && made->name && GTALLY_APPEND(&copier->tables, made)) {
            learn_table(copier, made);
            continue;
        }
        sqlite3_free(made ? made->name : NULL);
        free(made);
        gtally_store_lack_memory(copier->store);
    }
    sqlite3_finalize(names);
}

typedef struct table_copy {
    gtally_store *store;
    const gtally_run *run;
    uint32_t first_repeat;
    table *table;
} table_copy;

/* An id of 0 that no row has stands for "none". */
static bool renumber(const table *target, int64_t *id)
{
    if (target->is_bulk)
        return *id >= 0 && !__builtin_add_overflow(*id, target->offset, id) &&
               *id < target->next_id;
    const int64_t *found = gtally_map_find(&target->new_ids, (gtally_key){.numbers = {*id}});
    if (found)
        *id = *found;
    return found || *id == 0;
}

static bool bind_columns(const table_copy *copy, sqlite3_stmt *row)
{
    const table *into = copy->table;
    for (int i = into->has_id; i < into->column_count; i++) {
        if (!into->targets[i] && i != into->repeat_column) {
            gtally_store_check(
                copy->store, sqlite3_bind_value(into->insert, i + 1, sqlite3_column_value(row, i)));
            continue;
        }
        int64_t number = sqlite3_column_int64(row, i);
        if (sqlite3_column_type(row, i) == SQLITE_NULL)
            sqlite3_bind_null(into->insert, i + 1);
        else if (!into->targets[i])
            sqlite3_bind_int64(into->insert, i + 1, (uint32_t)number + (int64_t)copy->first_repeat);
        else if (renumber(into->targets[i], &number))
            sqlite3_bind_int64(into->insert, i + 1, number);
        else
            return false;
    }
    return true;
}

/* Gives the bound row its id, which is `joined` if that is not 0. False if an equal row is there
 * already, and it then gets that one's. */
static bool claim_shared_id(const table_copy *copy, int64_t old_id, int64_t joined, int64_t *id)
{
    table *into = copy->table;
    sqlite3_bind_null(into->insert, 1);
    char *content = sqlite3_expanded_sql(into->insert);
    int64_t *id_plus_one = content ? gtally_map_obtain(&into->ids_by_content,
                                                       (gtally_key){.text = content}, sizeof *id)
                                   : NULL;
    int64_t *new_id =
        gtally_map_obtain(&into->new_ids, (gtally_key){.numbers = {old_id}}, sizeof *id);
    sqlite3_free(content);
    if (!id_plus_one || !new_id) {
        gtally_store_lack_memory(copy->store);
        return false;
    }
    const bool is_new = *id_plus_one == 0;
    if (is_new && joined) {
        *id_plus_one = joined + 1;
    } else if (is_new) {
        /* Some tables start at 0, and some at 1. */
        into->next_id += into->next_id == 0 && old_id > 0;
        *id_plus_one = ++into->next_id;
    }
    *id = *new_id = *id_plus_one - 1;
    return is_new;
}

typedef struct cached_pipeline {
    int64_t id;
    bool has_code; /* its row is from a run that saw its SPIR-V */
} cached_pipeline;

/* The same for a pipeline. One that its program made from a cache joins the one that was made from
 * SPIR-V, whose row is the one to keep, whichever comes first. */
static bool claim_pipeline_id(const table_copy *copy, int64_t old_id, int64_t *id)
{
    const gtally_run_pipeline *pipeline = gtally_run_pipeline_at(copy->run, (uint32_t)old_id);
    const gtally_key key = {{strtoull(pipeline->cached_hash, NULL, 16), pipeline->stages},
                            pipeline->named ? pipeline->stored_name : ""};
    cached_pipeline *known = gtally_map_obtain(&copy->table->cached_pipelines, key, sizeof *known);
    if (!known) {
        gtally_store_lack_memory(copy->store);
        return false;
    }
    const bool has_code = strcmp(pipeline->cached_hash, pipeline->hash) != 0;
    const int64_t joined = known->has_code != has_code ? known->id : 0;
    const bool is_new = claim_shared_id(copy, old_id, joined, id);
    if (!known->id || has_code)
        *known = (cached_pipeline){*id, has_code};
    return is_new && (!joined || has_code);
}

static bool claim_id(const table_copy *copy, int64_t old_id, int64_t *id)
{
    return strcmp(copy->table->name, "pipelines") == 0 ? claim_pipeline_id(copy, old_id, id)
                                                       : claim_shared_id(copy, old_id, 0, id);
}

static gtally_status copy_row(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    const table_copy *copy = user_data;
    table *into = copy->table;
    int64_t id = into->has_id ? sqlite3_column_int64(row, 0) : 0;
    if (!bind_columns(copy, row) || (into->is_bulk && id != into->next_id - into->offset))
        return gtally_run_damaged(copy->run, "a row refers to one that is missing", error);
    if (into->is_bulk)
        id = into->next_id++;
    if (!into->has_id || into->is_bulk || claim_id(copy, id, &id)) {
        if (into->has_id)
            sqlite3_bind_int64(into->insert, 1, id);
        gtally_store_check(copy->store, sqlite3_step(into->insert));
        sqlite3_reset(into->insert);
    }
    return copy->store->result == SQLITE_OK ? GTALLY_OK : GTALLY_ERROR_IO;
}

/* A column that an older run lacks is 0. */
static gtally_status copy_table(table_copy *copy, gtally_error *error)
{
    const table *into = copy->table;
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (int i = 0; i < into->column_count; i++) {
        const char *name = sqlite3_column_name(into->columns, i);
        sqlite3_str_appendall(text, i ? ", " : "SELECT ");
        sqlite3_str_appendf(text, gtally_run_has(copy->run, into->name, name) ? "`%s`" : "0", name);
    }
    sqlite3_str_appendf(text, " FROM %s%s", into->name,
                        strcmp(into->name, "facts") == 0 ? " WHERE name <> 'shard'"
                        : into->has_id                   ? " ORDER BY id"
                                                         : "");
    char *select = sqlite3_str_finish(text);
    const gtally_status status =
        select ? gtally_run_select(copy->run, select, NULL, copy_row, copy, error)
               : GTALLY_FAIL_MEMORY(error);
    sqlite3_free(select);
    return status;
}

static gtally_status borrow_plans(table *plans, const gtally_run *first, const gtally_run *run,
                                  gtally_error *error)
{
    for (uint32_t i = 0; i < run->facts.plan_count; i++) {
        int64_t *id = gtally_map_obtain(&plans->new_ids, (gtally_key){.numbers = {i}}, sizeof *id);
        if (!id)
            return GTALLY_FAIL_MEMORY(error);
        *id = gtally_matching_plan(first, run, i);
    }
    return GTALLY_OK;
}

gtally_status gtally_copy_run(gtally_copier *copier, const gtally_run *first, const gtally_run *run,
                              uint32_t first_repeat, gtally_error *error)
{
    if (run == first)
        learn_schema(copier);
    gtally_status status = copier->store->result == SQLITE_OK ? GTALLY_OK : GTALLY_ERROR_IO;
    for (size_t i = 0; status == GTALLY_OK && i < copier->tables.count; i++) {
        table *into = copier->tables.items[i];
        into->offset = into->next_id;
        gtally_map_clear(&into->new_ids);
        if (run != first && strcmp(into->name, "plans") == 0)
            status = borrow_plans(into, first, run, error);
        else if (gtally_run_has(run, into->name, NULL) &&
                 (run == first || strcmp(into->name, "facts") != 0))
            status = copy_table(&(table_copy){copier->store, run, first_repeat, into}, error);
    }
    return status;
}

void gtally_copier_release(gtally_copier *copier)
{
    for (size_t i = 0; i < copier->tables.count; i++) {
        table *each = copier->tables.items[i];
        sqlite3_free(each->name);
        sqlite3_finalize(each->columns);
        sqlite3_finalize(each->insert);
        gtally_map_clear(&each->new_ids);
        gtally_map_clear(&each->ids_by_content);
        gtally_map_clear(&each->cached_pipelines);
        free(each);
    }
    free(copier->tables.items);
}
