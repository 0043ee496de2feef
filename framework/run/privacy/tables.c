#include "run/privacy/tables.h"

#include "core/catalog/catalog_state.h"
#include "run/privacy/command_line.h"
#include "run/privacy/folders.h"
#include "run/privacy/shader_source.h"
#include "util/array.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A note quotes a command line's first word, or its first 80 bytes less any cut character. */
enum { LEAST_OF_CUT_COMMAND = 77 };

static size_t quoted_length(const char *text, const char *command)
{
    size_t length = 0;
    while (command[length] && text[length] == command[length])
        length++;
    const bool ends_word = text[length] == '\'' && (!command[length] || command[length] == ' ');
    return ends_word || length >= LEAST_OF_CUT_COMMAND ? length : 0;
}

/* The name is a part of what it replaces, so the text does not grow. */
static bool remove_command(char *text, const char *command)
{
    while ((text = strchr(text, '\''))) {
        const size_t length = quoted_length(++text, command);
        if (!length)
            continue;
        char *name = gtally_program_name(command);
        if (!name)
            return false;
        const char *rest = text + length;
        text = mempcpy(text, name, strnlen(name, length));
        memmove(text, rest, strlen(rest) + 1);
        free(name);
    }
    return true;
}

char *gtally_public_note(sqlite3 *database, const char *text)
{
    static const char commands[] = "SELECT command FROM main.processes UNION SELECT command FROM"
                                   " main.zone_sources UNION SELECT value FROM main.facts WHERE"
                                   " name = 'command'";
    char *copy = strdup(text);
    bool ok = copy;
    sqlite3_stmt *rows = NULL;
    if (ok && strchr(text, '\''))
        ok = sqlite3_prepare_v2(database, commands, -1, &rows, NULL) != SQLITE_NOMEM;
    while (ok && rows && sqlite3_step(rows) == SQLITE_ROW) {
        const char *command = (const char *)sqlite3_column_text(rows, 0);
        ok = !command || remove_command(copy, command);
    }
    if (sqlite3_finalize(rows) == SQLITE_NOMEM || !ok) {
        free(copy);
        return NULL;
    }
    gtally_remove_folders(copy);
    return copy;
}

/* A provider that is an INI file is named by its path. */
static char *public_plan(const char *text)
{
    json_error_t problem;
    json_t *plan = json_loads(text, 0, &problem), *provider;
    if (!plan)
        return json_error_code(&problem) == json_error_out_of_memory ? NULL : strdup(text);
    bool ok = true, is_changed = false;
    size_t index;
    json_array_foreach (json_object_get(plan, "providers"), index, provider) {
        json_t *name = json_object_get(provider, "name");
        const char *path = json_string_value(name);
        const json_int_t kind = json_integer_value(json_object_get(provider, "kind"));
        if (path && kind != GTALLY_PROVIDER_PLUGIN && gtally_file_name(path) != path) {
            ok &= json_string_set(name, gtally_file_name(path)) == 0;
            is_changed = true;
        }
    }
    char *result = !ok ? NULL : is_changed ? json_dumps(plan, JSON_COMPACT) : strdup(text);
    json_decref(plan);
    return result;
}

static char *copy_file_name(const char *path)
{
    return strdup(gtally_file_name(path));
}

typedef struct text_function {
    const char *name;
    char *(*make)(const char *text); /* NULL for a note, which needs the database too */
} text_function;

static const text_function text_functions[] = {{"short_command", gtally_short_command},
                                               {"file_name", copy_file_name},
                                               {"public_plan", public_plan},
                                               {"public_note", NULL}};

static void call_text_function(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const text_function *function = sqlite3_user_data(context);
    if (sqlite3_value_type(*arguments) == SQLITE_NULL)
        return;
    const char *text = (const char *)sqlite3_value_text(*arguments);
    char *result = !text            ? NULL
                   : function->make ? function->make(text)
                                    : gtally_public_note(sqlite3_context_db_handle(context), text);
    if (result)
        sqlite3_result_text(context, result, -1, free);
    else
        sqlite3_result_error_nomem(context);
}

static void call_without_source(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const void *spirv = sqlite3_value_blob(*arguments);
    size_t bytes = (size_t)sqlite3_value_bytes(*arguments);
    void *result = gtally_without_source(spirv, &bytes);
    if (result)
        sqlite3_result_blob64(context, result, bytes, free);
    else
        sqlite3_result_error_nomem(context);
}

#define SOURCE_FACT "'$.facts.source'"

/* Notes come first, since they are matched with the whole command lines. */
static const struct private_column {
    const char *table;
    const char *column;
    const char *public_value;
    const char *afterwards; /* on the table `copy`; may be NULL */
} private_columns[] = {
    {"notes", "text", "public_note(text)", NULL},
    {"facts", "value", "iif(name = 'command', short_command(value), value)", NULL},
    /* Two lines may have one digest, and merging takes equal rows for one process. */
    {"processes", "command", "short_command(command)",
     "UPDATE copy SET occurrence = number FROM (SELECT id process, row_number() OVER (PARTITION BY"
     " short_command(command) ORDER BY command, occurrence) - 1 number FROM main.processes)"
     " WHERE id = process"},
    {"zone_sources", "command", "short_command(command)", NULL},
    {"zone_sources", "plan", "public_plan(plan)", NULL},
    {"plans", "json", "public_plan(json)", NULL},
    {"pipeline_facts", "value", "iif(name = 'source', file_name(value), value)", NULL},
    {"shader_pipelines", "description",
     "iif(json_valid(description), json_replace(description, " SOURCE_FACT
     ", file_name(description ->> " SOURCE_FACT ")), description)",
     NULL},
    {"shader_modules", "spirv", "without_source(spirv)", NULL},
};

static int notice_row(void *found, int count, char **values, char **names)
{
    (void)count, (void)values, (void)names;
    *(bool *)found = true;
    return 0;
}

/* Takes `sql` over. */
static int execute(sqlite3 *database, char *sql, bool *has_row)
{
    const int result = sql ? sqlite3_exec(database, sql, notice_row, has_row, NULL) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return result;
}

/* An UPDATE could leave old bytes in the unused parts of pages, and needs room on the disk.
 * Emptying the table zeroes its pages, and the new rows fit in those. */
static int withhold_column(sqlite3 *database, const struct private_column *each)
{
    bool is_private = false;
    const int result = execute(database,
                               sqlite3_mprintf("SELECT 1 FROM %s WHERE %s IS NOT %s LIMIT 1",
                                               each->table, each->column, each->public_value),
                               &is_private);
    if (result != SQLITE_OK || !is_private)
        return result;
    return execute(database,
                   sqlite3_mprintf("CREATE TEMP TABLE copy AS SELECT * FROM %s;"
                                   "UPDATE copy SET %s = %s; %s; DELETE FROM %s;"
                                   "INSERT INTO %s SELECT * FROM copy; DROP TABLE copy",
                                   each->table, each->column, each->public_value,
                                   each->afterwards ? each->afterwards : "", each->table,
                                   each->table),
                   &is_private);
}

int gtally_withhold_private(sqlite3 *database)
{
    int result = sqlite3_create_function(database, "without_source", 1, SQLITE_UTF8, NULL,
                                         call_without_source, NULL, NULL);
    for (size_t i = 0; result == SQLITE_OK && i < GTALLY_COUNT_OF(text_functions); i++)
        result =
            sqlite3_create_function(database, text_functions[i].name, 1, SQLITE_UTF8,
                                    (void *)&text_functions[i], call_text_function, NULL, NULL);
    for (size_t i = 0; result == SQLITE_OK && i < GTALLY_COUNT_OF(private_columns); i++)
        result = withhold_column(database, &private_columns[i]);
    if (result != SQLITE_OK)
        return result;
    return sqlite3_exec(database, "DELETE FROM facts WHERE name = '" GTALLY_PRIVATE_FACT "'", NULL,
                        NULL, NULL);
}
