#include "core/catalog/selection.h"

#include "core/catalog/advice.h"
#include "core/definitions/definitions_state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_SET "overview"

static gtally_status add(gtally_choices *choices, gtally_counter_entry *entry, gtally_error *error)
{
    const char *name = entry->counter.name;
    if (gtally_name_index_get(&choices->names, name))
        return GTALLY_OK;
    return gtally_name_index_put(&choices->names, name, entry) &&
                   GTALLY_APPEND(&choices->list, (gtally_selected_counter){.entry = entry})
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_choose_name(gtally_catalog *catalog, const char *name, gtally_choices *choices,
                                 gtally_error *error)
{
    gtally_counter_entry *entry = NULL;
    const gtally_status status = gtally_catalog_entry(catalog, name, &entry);
    if (status == GTALLY_ERROR_NOT_FOUND)
        return gtally_catalog_refuse_name(catalog, name, error);
    if (status != GTALLY_OK)
        return GTALLY_FAIL_MEMORY(error);
    if (entry->resolution != GTALLY_RESOLVED)
        return gtally_catalog_refuse_formula(catalog, entry, error);
    return add(choices, entry, error);
}

/* One pattern's, or optional name's, way through the catalog. */
typedef struct catalog_sweep {
    gtally_catalog *catalog;
    gtally_choices *choices;
    const char *pattern;  /* NULL: "all" */
    bool takes_valueless; /* counters that can have no value here */
    size_t matched;
    size_t taken;
    gtally_status status;
    gtally_error *error;
} catalog_sweep;

static void consider(catalog_sweep *sweep, const char *name)
{
    gtally_counter_entry *entry = NULL;
    const gtally_status status = gtally_catalog_entry(sweep->catalog, name, &entry);
    if (status == GTALLY_ERROR_MEMORY)
        sweep->status = GTALLY_FAIL_MEMORY(sweep->error);
    if (status != GTALLY_OK)
        return;
    sweep->matched++;
    const gtally_choices *choices = sweep->choices;
    const bool has_value = !entry->counter.unavailable &&
                           (!choices->is_wanted || choices->is_wanted(choices->user_data, entry));
    if (has_value || sweep->takes_valueless) {
        sweep->taken++;
        sweep->status = gtally_choose_name(sweep->catalog, name, sweep->choices, sweep->error);
    }
}

static void sweep_counters(catalog_sweep *sweep)
{
    gtally_catalog *catalog = sweep->catalog;
    if (sweep->pattern && !gtally_catalog_list_further(catalog))
        sweep->status = GTALLY_FAIL_MEMORY(sweep->error);
    const size_t count = sweep->pattern ? catalog->listed.count : catalog->tabled_count;
    for (size_t i = 0; i < count && sweep->status == GTALLY_OK; i++)
        if (!sweep->pattern || gtally_name_matches(sweep->pattern, catalog->listed.items[i]))
            consider(sweep, catalog->listed.items[i]);
}

static void sweep_events(catalog_sweep *sweep)
{
    for (size_t i = 0; i < sweep->catalog->blocks.count; i++) {
        const gtally_block_info *block = sweep->catalog->blocks.items[i].info;
        for (uint32_t j = 0; j < block->event_count && sweep->status == GTALLY_OK; j++) {
            char name[2 * GTALLY_LONGEST_NAME + 2];
            snprintf(name, sizeof name, "%s.%s", block->name, block->events[j].name);
            if (gtally_name_matches(sweep->pattern, name))
                consider(sweep, name);
        }
    }
}

static void sweep_catalog(catalog_sweep *sweep)
{
    sweep_counters(sweep);
    /* A portable name that has no value here must not hide a block of the same prefix. */
    if (sweep->pattern && sweep->taken == 0)
        sweep_events(sweep);
}

static gtally_status choose_item(gtally_catalog *catalog, const char *item, gtally_choices *choices,
                                 gtally_error *error)
{
    const bool is_optional = item[0] == '?' && item[1];
    item += is_optional;
    const bool is_all = gtally_same_name(item, "all");
    gtally_counter_entry *entry = NULL;
    /* BLOCK.EVENT[2] looks like a pattern too. */
    const bool is_name = !is_all && !strpbrk(item, "*?") &&
                         (!gtally_is_pattern(item) ||
                          gtally_catalog_entry(catalog, item, &entry) != GTALLY_ERROR_NOT_FOUND);
    if (is_name && !is_optional)
        return gtally_choose_name(catalog, item, choices, error);

    if (!is_name && strlen(item) > GTALLY_LONGEST_NAME)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "the pattern '%.40s...' is longer than the limit of %d bytes", item,
                           GTALLY_LONGEST_NAME);
    catalog_sweep sweep = {
        .catalog = catalog, .choices = choices, .pattern = is_all ? NULL : item, .error = error};
    if (is_name)
        consider(&sweep, item);
    else
        sweep_catalog(&sweep);
    if (sweep.status != GTALLY_OK || sweep.taken || is_optional)
        return sweep.status;
    const char *advice = sweep.matched ? NULL : gtally_catalog_advice_on(catalog, item);
    if (advice)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "no counter matches '%.300s': %s", item,
                           advice);
    if (sweep.matched == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           catalog->is_stored
                               ? "no counter of the run matches '%.300s'"
                               : "no counter matches '%.300s'; 'gputally counters' lists them",
                           item);
    sweep.takes_valueless = true; /* so that the user learns why there is nothing */
    sweep_catalog(&sweep);
    return sweep.status;
}

static gtally_status choose_set(gtally_catalog *catalog, const char *name, gtally_choices *choices,
                                gtally_error *error)
{
    const gtally_set *set = NULL;
    gtally_status status = gtally_definitions_find_set(catalog->definitions, name, &set, error);
    if (status != GTALLY_OK)
        return status;
    choices->allows_inflated &= set->allows_inflated;
    for (uint32_t i = 0; i < set->info.counter_count && status == GTALLY_OK; i++) {
        status = choose_item(catalog, set->info.counters[i], choices, error);
        if (status == GTALLY_ERROR_NOT_FOUND) /* a faulty formula has named its own line */
            gtally_error_locate(error, set->path, set->lines[i]);
    }
    return status;
}

typedef gtally_status (*chooser)(gtally_catalog *, const char *, gtally_choices *, gtally_error *);

static gtally_status choose_each(chooser choose, gtally_catalog *catalog, const char *list,
                                 gtally_choices *choices, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t length = 0; list && status == GTALLY_OK && (length = gtally_next_list_item(&list));
         list += length) {
        char *item = strndup(list, length);
        status = item ? choose(catalog, item, choices, error) : GTALLY_FAIL_MEMORY(error);
        free(item);
    }
    return status;
}

bool gtally_names_nothing(const char *list)
{
    return !list || gtally_next_list_item(&list) == 0;
}

gtally_status gtally_choose(gtally_catalog *catalog, const char *counters, const char *sets,
                            gtally_choices *choices, gtally_error *error)
{
    choices->allows_inflated = gtally_names_nothing(counters);
    const bool is_default = gtally_names_nothing(counters) && gtally_names_nothing(sets);
    gtally_status status =
        choose_each(choose_set, catalog, is_default ? DEFAULT_SET : sets, choices, error);
    choices->allows_inflated |= is_default;
    if (status == GTALLY_OK)
        status = choose_each(choose_item, catalog, counters, choices, error);
    if (status == GTALLY_OK && choices->list.count == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "nothing is selected: every name is optional, and %s has none of them",
                           catalog->is_stored ? "the run" : catalog->adapter.name);
    return status;
}

void gtally_choices_release(gtally_choices *choices)
{
    free(choices->list.items);
    gtally_name_index_release(&choices->names);
}
