/* The inside of the definitions, for the catalog. */
#ifndef GTALLY_CORE_DEFINITIONS_DEFINITIONS_STATE_H
#define GTALLY_CORE_DEFINITIONS_DEFINITIONS_STATE_H

#include "core/ini/ini_file.h"
#include "util/names.h"

#include <gputally/abi/counters.h>
#include <gputally/definitions.h>

typedef struct gtally_set {
    gtally_set_info info;
    const char *path;
    const uint32_t *lines; /* one for each of info.counters */
    bool allows_inflated;
} gtally_set;

/* What one INI file defines. */
typedef struct gtally_definition_file {
    gtally_ini_file ini; /* its arena holds all the rest */
    bool is_shipped;
    const gtally_counter_table *table; /* counters alone */
    const uint32_t *formula_lines;     /* one for each counter */
} gtally_definition_file;

struct gtally_definitions {
    GTALLY_ARRAY(gtally_definition_file) files; /* in the order of loading */
    GTALLY_ARRAY(const gtally_set *) sets;      /* those not replaced */
    char *shipped_folder;
};

/* The error for an unknown name suggests the nearest. */
gtally_status gtally_definitions_find_set(const gtally_definitions *definitions, const char *name,
                                          const gtally_set **set, gtally_error *error);

#endif
