#include "util/environment.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *value_if_named(const char *entry, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

/* Takes over `entry`, which is NULL if it could not be made. */
static void append(gtally_environment *environment, char *entry)
{
    if (!entry || !GTALLY_RESERVE(&environment->entries, 2)) {
        free(entry);
        environment->out_of_memory = true;
        return;
    }
    environment->entries.items[environment->entries.count++] = entry;
    environment->entries.items[environment->entries.count] = NULL;
}

void gtally_environment_copy(gtally_environment *environment, char *const *entries)
{
    for (; entries && *entries; entries++)
        append(environment, strdup(*entries));
}

void gtally_environment_put(gtally_environment *environment, const char *const *entries)
{
    for (; entries && *entries; entries++) {
        char *name = strndup(*entries, strcspn(*entries, "="));
        if (name)
            gtally_environment_unset(environment, name);
        if (!name || strchr(*entries, '='))
            append(environment, name ? strdup(*entries) : NULL);
        free(name);
    }
}

void gtally_environment_set(gtally_environment *environment, const char *name, const char *format,
                            ...)
{
    char *value;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&value, format, arguments);
    va_end(arguments);

    char *entry = NULL;
    if (length >= 0) {
        if (asprintf(&entry, "%s=%s", name, value) < 0)
            entry = NULL;
        free(value);
    }
    gtally_environment_unset(environment, name);
    append(environment, entry);
}

void gtally_environment_unset(gtally_environment *environment, const char *name)
{
    char **entries = environment->entries.items;
    size_t kept = 0;
    for (size_t i = 0; i < environment->entries.count; i++) {
        if (value_if_named(entries[i], name))
            free(entries[i]);
        else
            entries[kept++] = entries[i];
    }
    environment->entries.count = kept;
    if (entries)
        entries[kept] = NULL;
}

void gtally_environment_prepend(gtally_environment *environment, const char *name, const char *item,
                                char separator)
{
    const char *others = gtally_environment_get(environment, name);
    const size_t length = strlen(item);
    if (!others || !*others)
        gtally_environment_set(environment, name, "%s", item);
    else if (strncmp(others, item, length) != 0 || (others[length] && others[length] != separator))
        gtally_environment_set(environment, name, "%s%c%s", item, separator, others);
}

const char *gtally_environment_get(const gtally_environment *environment, const char *name)
{
    for (size_t i = 0; i < environment->entries.count; i++) {
        const char *value = value_if_named(environment->entries.items[i], name);
        if (value)
            return value;
    }
    return NULL;
}

void gtally_environment_release(gtally_environment *environment)
{
    for (size_t i = 0; i < environment->entries.count; i++)
        free(environment->entries.items[i]);
    free(environment->entries.items);
    *environment = (gtally_environment){0};
}
