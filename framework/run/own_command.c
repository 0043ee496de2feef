#include "run/own_command.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void append_word(sqlite3_str *line, const char *word, const char *path)
{
    const char *equals = *word == '-' ? strchr(word, '=') : NULL;
    const char *value = equals ? equals + 1 : word;
    const bool is_run = (*path && strcmp(value, path) == 0) || fnmatch("*.gtally", value, 0) == 0;
    sqlite3_str_appendf(line, " %.*s%s", (int)(value - word), word, is_run ? "RUN" : value);
}

/* The SQL function. Its user data is the path. */
static void without_runs(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *command = (const char *)sqlite3_value_text(arguments[0]);
    char *copy = command ? strdup(command) : NULL;
    sqlite3_str *line = sqlite3_str_new(NULL);
    char *rest = copy;
    if (copy)
        sqlite3_str_appendall(line, strsep(&rest, " "));
    while (rest)
        append_word(line, strsep(&rest, " "), sqlite3_user_data(context));
    if (!copy || sqlite3_str_errcode(line))
        sqlite3_result_error_nomem(context);
    else
        sqlite3_result_text(context, sqlite3_str_value(line), -1, SQLITE_TRANSIENT);
    sqlite3_free(sqlite3_str_finish(line));
    free(copy);
}

void gtally_drop_runs_from_command(gtally_store *store, const char *path)
{
    if (store->result == SQLITE_OK)
        gtally_store_check(store, sqlite3_create_function(store->database, "without_runs", 1,
                                                          SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                                          (void *)path, without_runs, NULL, NULL));
    if (store->result == SQLITE_OK)
        gtally_store_check(store, sqlite3_exec(store->database,
                                               "UPDATE facts SET value = without_runs(value) WHERE "
                                               "name = 'command' AND value LIKE '% %'",
                                               NULL, NULL, NULL));
}
