/* Reading [set] and [counter] sections. */
#include "core/definitions/definitions_state.h"
#include "core/formula/formula.h"
#include "util/params.h"
#include "util/paths.h"

#include <stdlib.h>

enum { SET_COUNTERS, SET_DESCRIPTION, SET_ALLOW_INFLATED };
static const gtally_ini_key set_keys[] = {
    [SET_COUNTERS] = {"counters", GTALLY_INI_CODE, true},
    [SET_DESCRIPTION] = {"description", GTALLY_INI_PROSE, false},
    [SET_ALLOW_INFLATED] = {"allow_inflated", GTALLY_INI_CODE, false},
};

enum { COUNTER_FORMULA, COUNTER_UNIT, COUNTER_GROUP, COUNTER_DESCRIPTION };
static const gtally_ini_key counter_keys[] = {
    [COUNTER_FORMULA] = {"formula", GTALLY_INI_CODE, true},
    [COUNTER_UNIT] = {"unit", GTALLY_INI_CODE, false},
    [COUNTER_GROUP] = {"group", GTALLY_INI_CODE, false},
    [COUNTER_DESCRIPTION] = {"description", GTALLY_INI_PROSE, false},
};

enum { KIND_SET, KIND_COUNTER };
static const gtally_ini_kind kinds[] = {
    [KIND_SET] = {"set", set_keys, GTALLY_COUNT_OF(set_keys)},
    [KIND_COUNTER] = {"counter", counter_keys, GTALLY_COUNT_OF(counter_keys)},
};

static gtally_status read_set(gtally_ini_file *ini, const gtally_ini_section *section,
                              gtally_set *set, gtally_error *error)
{
    if (strpbrk(section->name, ", \t["))
        return GTALLY_INI_FAIL(error, ini, section->line,
                               "a set's name cannot hold a space, ',' or '[': rename '%s'",
                               section->name);
    const gtally_ini_value *list = &section->values[SET_COUNTERS];
    uint32_t count = 0;
    size_t length = 0;
    for (const char *item = list->text; (length = gtally_next_list_item(&item)); item += length)
        count++;
    if (count == 0)
        return GTALLY_INI_FAIL(error, ini, list->line, "[set %s] lists no counters", section->name);
    const char **names = GTALLY_ARENA_NEW(&ini->arena, const char *, count);
    uint32_t *lines = GTALLY_ARENA_NEW(&ini->arena, uint32_t, count);
    const char *item = list->text;
    for (uint32_t i = 0; i < count && names && lines; i++, item += length) {
        length = gtally_next_list_item(&item);
        names[i] = gtally_arena_slice(&ini->arena, item, length);
        lines[i] = gtally_ini_line_at(list, item);
    }
    if (ini->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    const char *description = section->values[SET_DESCRIPTION].text;
    *set = (gtally_set){.info = {.struct_size = sizeof set->info,
                                 .counter_count = count,
                                 .name = section->name,
                                 .description = description ? description : "",
                                 .counters = names},
                        .path = ini->path,
                        .lines = lines};
    return gtally_ini_flag(ini, &section->values[SET_ALLOW_INFLATED], &set->allows_inflated, error);
}

static gtally_status read_counter(const gtally_ini_file *ini, const gtally_ini_section *section,
                                  gtally_counter_info *counter, gtally_error *error)
{
    const char *name = section->name;
    if (name[gtally_formula_name_length(name)])
        return GTALLY_INI_FAIL(
            error, ini, section->line,
            "a counter's name has ASCII letters, digits, '_' and '.', and starts "
            "with a letter or '_': rename '%s'",
            name);
    if (gtally_same_name(name, "all"))
        return GTALLY_INI_FAIL(error, ini, section->line,
                               "'%s' selects every counter, so no counter can have that name",
                               name);
    const gtally_ini_value *values = section->values;
    gtally_arena scratch = {0};
    gtally_formula formula;
    gtally_error cause;
    const gtally_status status =
        gtally_formula_parse(values[COUNTER_FORMULA].text, &scratch, &formula, &cause);
    gtally_arena_release(&scratch);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK)
        return GTALLY_INI_FAIL(error, ini, values[COUNTER_FORMULA].line, "counter %s: %s", name,
                               cause.message);
    *counter = (gtally_counter_info){
        .struct_size = sizeof *counter,
        .name = name,
        .group = values[COUNTER_GROUP].text ? values[COUNTER_GROUP].text : "User",
        .unit = values[COUNTER_UNIT].text,
        .description = values[COUNTER_DESCRIPTION].text,
        .formula = values[COUNTER_FORMULA].text};
    return GTALLY_OK;
}

/* `sets` has room for every section. */
static gtally_status read_sections(gtally_definition_file *file, gtally_set *sets,
                                   size_t *set_count, gtally_error *error)
{
    gtally_ini_file *ini = &file->ini;
    gtally_counter_table *table = GTALLY_ARENA_NEW(&ini->arena, gtally_counter_table, 1);
    gtally_counter_info *counters =
        GTALLY_ARENA_NEW(&ini->arena, gtally_counter_info, ini->sections.count);
    uint32_t *lines = GTALLY_ARENA_NEW(&ini->arena, uint32_t, ini->sections.count);
    if (!sets || !table || !counters || !lines)
        return GTALLY_FAIL_MEMORY(error);
    *table = (gtally_counter_table){.struct_size = sizeof *table, .counters = counters};
    file->table = table;
    file->formula_lines = lines;
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < ini->sections.count && status == GTALLY_OK; i++) {
        const gtally_ini_section *section = &ini->sections.items[i];
        if (section->kind == &kinds[KIND_SET]) {
            status = read_set(ini, section, &sets[(*set_count)++], error);
        } else {
            lines[table->counter_count] = section->values[COUNTER_FORMULA].line;
            status = read_counter(ini, section, &counters[table->counter_count++], error);
        }
    }
    return status;
}

/* Changes nothing unless it succeeds. */
static bool add_sets(gtally_definitions *definitions, const gtally_set *sets, size_t count)
{
    gtally_name_index names = {0};
    bool has_room = GTALLY_RESERVE(&definitions->sets, count);
    for (size_t i = 0; i < count && has_room; i++)
        has_room = gtally_name_index_put(&names, sets[i].info.name, &sets[i]);
    if (has_room) {
        const gtally_set **all = definitions->sets.items;
        size_t kept = 0;
        for (size_t i = 0; i < definitions->sets.count; i++)
            if (!gtally_name_index_get(&names, all[i]->info.name))
                all[kept++] = all[i];
        for (size_t i = 0; i < count; i++)
            all[kept++] = &sets[i];
        definitions->sets.count = kept;
    }
    gtally_name_index_release(&names);
    return has_room;
}

static gtally_status load(gtally_definitions *definitions, const char *path, bool is_shipped,
                          gtally_error *error)
{
    gtally_definition_file file = {.is_shipped = is_shipped};
    gtally_status status = gtally_ini_read(path, kinds, GTALLY_COUNT_OF(kinds), &file.ini, error);
    if (status != GTALLY_OK)
        return status;
    gtally_set *sets = GTALLY_ARENA_NEW(&file.ini.arena, gtally_set, file.ini.sections.count);
    size_t set_count = 0;
    status = read_sections(&file, sets, &set_count, error);
    if (status == GTALLY_OK &&
        !(GTALLY_RESERVE(&definitions->files, 1) && add_sets(definitions, sets, set_count)))
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        definitions->files.items[definitions->files.count++] = file;
    else
        gtally_ini_release(&file.ini);
    return status;
}

static gtally_status load_shipped(void *definitions, const char *path, gtally_error *error)
{
    const gtally_status status = load(definitions, path, true, error);
    return status == GTALLY_ERROR_NOT_FOUND ? GTALLY_ERROR_IO : status;
}

gtally_status gtally_definitions_create(gtally_definitions **definitions, gtally_error *error)
{
    if (!definitions)
        return GTALLY_FAIL_NULL(error);
    *definitions = NULL;
    gtally_definitions *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    gtally_error cause;
    gtally_status status = gtally_installed_path(GTALLY_SETS_FOLDER, &made->shipped_folder, &cause);
    if (status == GTALLY_OK)
        status = gtally_visit_folder(made->shipped_folder, ".ini", load_shipped, made, &cause);
    /* A program that names its own counters needs no shipped sets. */
    if (status != GTALLY_OK && status != GTALLY_ERROR_NOT_FOUND) {
        gtally_definitions_destroy(made);
        return GTALLY_FAIL(error, status, "%s", cause.message);
    }
    *definitions = made;
    return GTALLY_OK;
}

void gtally_definitions_destroy(gtally_definitions *definitions)
{
    if (!definitions)
        return;
    for (size_t i = 0; i < definitions->files.count; i++)
        gtally_ini_release(&definitions->files.items[i].ini);
    free(definitions->files.items);
    free(definitions->sets.items);
    free(definitions->shipped_folder);
    free(definitions);
}

gtally_status gtally_definitions_load(gtally_definitions *definitions, const char *path,
                                      gtally_error *error)
{
    if (!definitions || !path)
        return GTALLY_FAIL_NULL(error);
    return load(definitions, path, false, error);
}

const gtally_set_info *gtally_definitions_set(const gtally_definitions *definitions, uint32_t index)
{
    return definitions && index < definitions->sets.count ? &definitions->sets.items[index]->info
                                                          : NULL;
}

gtally_status gtally_definitions_find_set(const gtally_definitions *definitions, const char *name,
                                          const gtally_set **set, gtally_error *error)
{
    for (size_t i = 0; i < definitions->sets.count; i++) {
        *set = definitions->sets.items[i];
        if (gtally_same_name((*set)->info.name, name))
            return GTALLY_OK;
    }
    if (!definitions->files.count || !definitions->files.items[0].is_shipped)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_NOT_FOUND,
            "unknown set '%.100s', and the shipped sets are missing from %s; install "
            "gputally again",
            name, definitions->shipped_folder);
    gtally_suggestion suggestion = {.wanted = name};
    gtally_error known = {""};
    for (size_t i = 0; i < definitions->sets.count; i++) {
        const char *other = definitions->sets.items[i]->info.name;
        gtally_suggestion_offer(&suggestion, other);
        gtally_error_format(&known, "%s%s%s", known.message, i ? ", " : "", other);
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "unknown set '%.100s'%s; the sets are %s",
                       name, suggestion.text, known.message);
}
