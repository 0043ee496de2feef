/* Counter sets and users' own counters, from INI files. docs/counter-sets.md has the format. */
#ifndef GPUTALLY_DEFINITIONS_H
#define GPUTALLY_DEFINITIONS_H

#include <gputally/context.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_definitions gtally_definitions;

/* Starts with the shipped sets. */
GTALLY_EXPORT gtally_status gtally_definitions_create(gtally_definitions **definitions,
                                                      gtally_error *error);
GTALLY_EXPORT void gtally_definitions_destroy(gtally_definitions *definitions);

/* Adds a file, whose sets and counters replace earlier ones of the same name. An error names the
 * file and line, and leaves the definitions as they were. */
GTALLY_EXPORT gtally_status gtally_definitions_load(gtally_definitions *definitions,
                                                    const char *path, gtally_error *error);

typedef struct gtally_set_info {
    uint32_t struct_size;
    uint32_t counter_count;
    const char *name;
    const char *description;
    const char *const *counters; /* names and patterns, as written */
} gtally_set_info;

/* NULL past the last one. Valid until the next load. */
GTALLY_EXPORT const gtally_set_info *gtally_definitions_set(const gtally_definitions *definitions,
                                                            uint32_t index);

GTALLY_END_DECLS

#endif
