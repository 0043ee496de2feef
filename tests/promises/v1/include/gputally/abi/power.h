/* Power states: holding a GPU's clocks steady, only when the user asks. */
#ifndef GPUTALLY_ABI_POWER_H
#define GPUTALLY_ABI_POWER_H

#include <gputally/abi/adapters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_POWER "gtally.power/1"

typedef struct gtally_power_state {
    uint32_t struct_size;
    const char *name; /* "stable" and "peak" mean the same on every vendor */
    const char *description;
} gtally_power_state;

/* The plugin defines the struct. */
typedef struct gtally_power_hold gtally_power_hold;

typedef struct gtally_ext_power {
    uint32_t struct_size;
    /* NULL past the last one. Valid until the source is detached. */
    const gtally_power_state *(*state)(gtally_source *source, uint32_t index);
    /* Puts the whole GPU in a state until `release`. The plugin sees to it that the earlier state
     * also comes back if the process dies. */
    gtally_status (*hold)(gtally_source *source, uint32_t index, gtally_power_hold **hold,
                          gtally_error *error);
    void (*release)(gtally_power_hold *hold);
    /* Optional. "NAME=value" strings that keep a program's driver from asking for another state:
     * NULL-terminated, and valid until `release`. */
    const char *const *(*environment)(gtally_power_hold *hold);
} gtally_ext_power;

GTALLY_END_DECLS

#endif
