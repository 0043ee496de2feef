#include "compare/check/limits.h"

#include "run/rows.h"
#include "util/names.h"
#include "util/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SHIPPED_FOLDER "share/gputally/limits"
#define SUFFIX ".ini"

enum {
    RULE_OUT = GTALLY_BOUND_KINDS,
    COUNTER,
    LABEL,
    PIPELINE,
    ZONE,
    EXCEPT,
    BY,
    OPTIONAL,
    DESCRIPTION
};

static const gtally_ini_key keys[] = {
    [GTALLY_MAX_INCREASE] = {"max_increase", GTALLY_INI_CODE, false},
    [GTALLY_MAX_DECREASE] = {"max_decrease", GTALLY_INI_CODE, false},
    [GTALLY_MAX_VALUE] = {"max", GTALLY_INI_CODE, false},
    [GTALLY_MIN_VALUE] = {"min", GTALLY_INI_CODE, false},
    [RULE_OUT] = {"rule_out", GTALLY_INI_CODE, false},
    [COUNTER] = {"counter", GTALLY_INI_CODE, true},
    [LABEL] = {"label", GTALLY_INI_LITERAL, false},
    [PIPELINE] = {"pipeline", GTALLY_INI_LITERAL, false},
    [ZONE] = {"zone", GTALLY_INI_LITERAL, false},
    [EXCEPT] = {"except", GTALLY_INI_LITERAL, false},
    [BY] = {"by", GTALLY_INI_CODE, false},
    [OPTIONAL] = {"optional", GTALLY_INI_CODE, false},
    [DESCRIPTION] = {"description", GTALLY_INI_PROSE, false},
};

static const gtally_ini_kind limit_kind = {"limit", keys, GTALLY_COUNT_OF(keys)};

const char *gtally_bound_name(gtally_bound_kind kind)
{
    return keys[kind].name;
}

/* A backslash keeps the next character from separating, and stays for the pattern to read. */
static gtally_patterns split(gtally_arena *arena, const char *text, const char *separators)
{
    gtally_patterns list = {.whole = text};
    if (text)
        list.items = GTALLY_ARENA_NEW(arena, const char *, strlen(text) / 2 + 1);
    while (list.items && *text) {
        text += strspn(text, " \t");
        size_t length = 0;
        while (text[length] && !strchr(separators, text[length]))
            length += text[length] == '\\' && text[length + 1] ? 2 : 1;
        const char *next = text + length + (text[length] != '\0');
        while (length && strchr(" \t", text[length - 1]))
            length--;
        if (length)
            list.items[list.count++] = gtally_arena_slice(arena, text, length);
        text = next;
    }
    return list;
}

static gtally_status read_lists(gtally_ini_file *file, const gtally_ini_value *values,
                                gtally_limit *limit, gtally_error *error)
{
    gtally_patterns *const lists[] = {[COUNTER] = &limit->counters,
                                      [LABEL] = &limit->labels,
                                      [PIPELINE] = &limit->pipelines,
                                      [ZONE] = &limit->zones,
                                      [EXCEPT] = &limit->exceptions};
    for (int key = COUNTER; key <= EXCEPT; key++) {
        *lists[key] = split(&file->arena, values[key].text, key == COUNTER ? ", \t" : ",");
        if (file->arena.failed)
            return GTALLY_FAIL_MEMORY(error);
        if (values[key].line && lists[key]->count == 0)
            return GTALLY_INI_FAIL(
                error, file, values[key].line,
                "'%s' names nothing: give a name or a pattern, or remove the key", keys[key].name);
    }
    return GTALLY_OK;
}

static gtally_status read_levels(gtally_ini_file *file, const gtally_ini_value *value,
                                 gtally_limit *limit, gtally_error *error)
{
    const gtally_grouping named = limit->zones.count       ? GTALLY_BY_ZONE
                                  : limit->pipelines.count ? GTALLY_BY_PIPELINE
                                  : limit->labels.count    ? GTALLY_BY_LABEL
                                                           : GTALLY_BY_TOTAL;
    const uint32_t allowed =
        named == GTALLY_BY_TOTAL
            ? UINT32_MAX
            : gtally_level_bits(named) | (named == GTALLY_BY_LABEL ? 1U << GTALLY_BY_PIPELINE : 0);
    if (limit->zones.count && (limit->labels.count || limit->pipelines.count))
        return GTALLY_INI_FAIL(error, file, limit->line,
                               "[limit %s] names a zone, which has no labels or pipelines: give "
                               "those a limit of their own",
                               limit->name);
    const gtally_patterns words = split(&file->arena, value->text, ", \t");
    if (file->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    limit->levels = words.count ? 0 : gtally_level_bits(named);
    for (uint32_t i = 0; i < words.count; i++) {
        const gtally_grouping level = gtally_level_named(words.items[i]);
        if (!level)
            return GTALLY_INI_FAIL(error, file, value->line,
                                   "by: '%.80s' is no level: use " GTALLY_LEVEL_NAMES,
                                   words.items[i]);
        if (gtally_level_bits(level) & ~allowed)
            return GTALLY_INI_FAIL(error, file, value->line,
                                   "by: a limit that names a %s cannot apply by %s",
                                   gtally_grouping_name(named), words.items[i]);
        limit->levels |= gtally_level_bits(level);
    }
    return GTALLY_OK;
}

static gtally_status read_bound(const gtally_ini_file *file, const gtally_ini_value *values,
                                int key, gtally_bound *bound, gtally_error *error)
{
    *bound =
        (gtally_bound){.text = values[key].text ? values[key].text : "", .line = values[key].line};
    const bool of_change = key == RULE_OUT || gtally_bounds_change((gtally_bound_kind)key);
    gtally_error cause;
    const gtally_status status =
        gtally_parse_amount(bound->text, of_change, &bound->amount, &cause);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    return status == GTALLY_OK
               ? GTALLY_OK
               : GTALLY_INI_FAIL(error, file, bound->line, "%s: %s", keys[key].name, cause.message);
}

static gtally_status read_bounds(const gtally_ini_file *file, const gtally_ini_value *values,
                                 gtally_limit *limit, gtally_error *error)
{
    bool any = false;
    for (int key = 0; key <= RULE_OUT; key++) {
        if (!values[key].line)
            continue;
        any = true;
        const gtally_status status = read_bound(
            file, values, key, key == RULE_OUT ? &limit->rule_out : &limit->bounds[key], error);
        if (status != GTALLY_OK)
            return status;
    }
    if (values[RULE_OUT].line && !values[GTALLY_MAX_INCREASE].line &&
        !values[GTALLY_MAX_DECREASE].line)
        return GTALLY_INI_FAIL(error, file, values[RULE_OUT].line,
                               "rule_out is about a change: add max_increase or max_decrease");
    const gtally_amount *ruled_out = &limit->rule_out.amount;
    if (ruled_out->percent > 0 &&
        ruled_out->percent < limit->bounds[GTALLY_MAX_INCREASE].amount.percent)
        return GTALLY_INI_FAIL(error, file, values[RULE_OUT].line,
                               "rule_out is less than max_increase: make it more, or leave it out");
    return any ? GTALLY_OK
               : GTALLY_INI_FAIL(
                     error, file, limit->line,
                     "[limit %s] limits nothing: add max_increase, max_decrease, max or "
                     "min",
                     limit->name);
}

static gtally_status add_limit(gtally_limits *limits, size_t earlier_count, gtally_ini_file *file,
                               const gtally_ini_section *section, gtally_error *error)
{
    gtally_limit limit = {.name = section->name, .path = file->path, .line = section->line};
    gtally_status status = read_lists(file, section->values, &limit, error);
    if (status == GTALLY_OK)
        status = read_levels(file, &section->values[BY], &limit, error);
    if (status == GTALLY_OK)
        status = read_bounds(file, section->values, &limit, error);
    if (status == GTALLY_OK)
        status = gtally_ini_flag(file, &section->values[OPTIONAL], &limit.optional, error);
    if (status != GTALLY_OK)
        return status;
    for (size_t i = 0; i < earlier_count; i++) {
        if (gtally_same_name(limits->list.items[i].name, limit.name)) {
            limits->list.items[i] = limit;
            return GTALLY_OK;
        }
    }
    return GTALLY_APPEND(&limits->list, limit) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_limits_load(gtally_limits *limits, const char *path, gtally_error *error)
{
    if (!GTALLY_RESERVE(&limits->files, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_ini_file *file = &limits->files.items[limits->files.count];
    gtally_status status = gtally_ini_read(path, &limit_kind, 1, file, error);
    if (status != GTALLY_OK)
        return status;
    limits->files.count++;
    const size_t earlier_count = limits->list.count;
    for (size_t i = 0; status == GTALLY_OK && i < file->sections.count; i++)
        status = add_limit(limits, earlier_count, file, &file->sections.items[i], error);
    return status;
}

static gtally_status list_name(void *user_data, const char *path, gtally_error *error)
{
    (void)error;
    gtally_error *names = user_data;
    const char *name = basename(path);
    gtally_error_format(names, "%s%s%.*s", names->message, *names->message ? ", " : "",
                        (int)(strlen(name) - strlen(SUFFIX)), name);
    return GTALLY_OK;
}

gtally_status gtally_limits_load_shipped(gtally_limits *limits, const char *name,
                                         gtally_error *error)
{
    char *folder = NULL;
    gtally_status status = gtally_installed_path(SHIPPED_FOLDER, &folder, error);
    if (status != GTALLY_OK)
        return status;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" SUFFIX, folder, name);
    gtally_error names = {""};
    if (access(path, F_OK) == 0)
        status = gtally_limits_load(limits, path, error);
    else if (gtally_visit_folder(folder, SUFFIX, list_name, &names, NULL) == GTALLY_OK)
        status = GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                             "no limits named '%s' are shipped, only %s; -f reads a file", name,
                             names.message);
    else
        status =
            GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: install gputally again", folder);
    free(folder);
    return status;
}

void gtally_limits_release(gtally_limits *limits)
{
    for (size_t i = 0; i < limits->files.count; i++)
        gtally_ini_release(&limits->files.items[i]);
    free(limits->files.items);
    free(limits->list.items);
    *limits = (gtally_limits){0};
}
