/* GPUPerfAPI's counters that other drivers can give too. They reach the catalog as the counters of
 * a plugin, which only the drop-in has, and which lists none of them. */
#ifndef GTALLY_VULKAN_GPA_ALIASES_H
#define GTALLY_VULKAN_GPA_ALIASES_H

#include <gputally/abi/counters.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct gpa_alias {
    const char *name;
    uint64_t uuid[2];
    /* It is listed in place of the counter that is its formula, whose name then leads to it. */
    bool replaces;
    gtally_counter_info counter; /* under a name that no vendor's plugin has */
} gpa_alias;

/* NULL past the last. */
const gpa_alias *gpa_alias_at(size_t index);

extern const gtally_plugin gpa_aliases_plugin;

#endif
