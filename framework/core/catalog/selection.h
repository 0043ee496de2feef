/* Turning names, patterns and sets into a list of counters. */
#ifndef GTALLY_CORE_CATALOG_SELECTION_H
#define GTALLY_CORE_CATALOG_SELECTION_H

#include "core/catalog/catalog_state.h"

typedef struct gtally_selected_counter {
    gtally_counter_entry *entry;
    /* Set by the planner for a counter that it finds no way to collect. */
    gtally_missing refusal;
    const char *problem;
} gtally_selected_counter;

/* Zeroed, it is empty. */
typedef struct gtally_choices {
    GTALLY_ARRAY(gtally_selected_counter) list; /* in the order asked for, each once */
    gtally_name_index names;
    bool allows_inflated; /* only sets were asked for, and each of them allows it */
    /* Optional: a further test that counters must pass to match a pattern or an optional name. */
    bool (*is_wanted)(const void *user_data, const gtally_counter_entry *entry);
    const void *user_data;
} gtally_choices;

/* Sets come first. With neither list, it is the set "overview", in one pass. */
gtally_status gtally_choose(gtally_catalog *catalog, const char *counters, const char *sets,
                            gtally_choices *choices, gtally_error *error);

/* One counter, whose name is neither a pattern nor optional. */
gtally_status gtally_choose_name(gtally_catalog *catalog, const char *name, gtally_choices *choices,
                                 gtally_error *error);

void gtally_choices_release(gtally_choices *choices);

/* Whether a list, which may be NULL, has no items. */
bool gtally_names_nothing(const char *list);

#endif
