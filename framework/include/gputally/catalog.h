/* The catalog: every counter of an adapter's plugins, and the user's own. Names ignore case. */
#ifndef GPUTALLY_CATALOG_H
#define GPUTALLY_CATALOG_H

#include <gputally/abi/counters.h>
#include <gputally/adapter.h>
#include <gputally/definitions.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_catalog gtally_catalog;

/* `definitions` may be NULL for the shipped ones. Both it and the adapter must outlive the
 * catalog, unchanged. A user's formula that is malformed, cyclic or too deep fails here. */
GTALLY_EXPORT gtally_status gtally_catalog_create(gtally_adapter *adapter,
                                                  const gtally_definitions *definitions,
                                                  gtally_catalog **catalog, gtally_error *error);
GTALLY_EXPORT void gtally_catalog_destroy(gtally_catalog *catalog);

typedef struct gtally_counter {
    uint32_t struct_size;
    uint32_t repeatable; /* non-zero: the same work always gives the same value */
    const char *name;
    const char *group;
    const char *unit;
    const char *description;
    const char *formula;
    const char *origin; /* the plugin's name, or the INI file's path */
    /* Not GTALLY_PRESENT when this adapter can give it no value. `problem` then says why. */
    gtally_missing unavailable;
    gtally_quality quality; /* carried by every value of it */
    const char *problem;
    uint8_t uuid[16];
} gtally_counter;

/* Results live as long as the catalog. Counters come in their plugins' order; NULL past the last.
 */
GTALLY_EXPORT const gtally_counter *gtally_catalog_counter(gtally_catalog *catalog, uint32_t index);

/* Also finds raw events, as BLOCK.EVENT, and names that a plugin knows but does not list. The
 * error for an unknown name suggests the nearest. */
GTALLY_EXPORT gtally_status gtally_catalog_find(gtally_catalog *catalog, const char *name,
                                                const gtally_counter **counter,
                                                gtally_error *error);

/* The blocks behind the counters, with their events; NULL past the last. `plugin` may be NULL. */
GTALLY_EXPORT const gtally_block_info *gtally_catalog_block(const gtally_catalog *catalog,
                                                            uint32_t index, const char **plugin);

/* A figure of the adapter that formulas can name, such as a count of its units. */
GTALLY_EXPORT gtally_status gtally_catalog_constant(gtally_catalog *catalog, const char *name,
                                                    double *value, gtally_error *error);

GTALLY_END_DECLS

#endif
