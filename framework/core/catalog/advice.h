/* Why a catalog lacks a whole family of counters, where a plugin knows. */
#ifndef GTALLY_CORE_CATALOG_ADVICE_H
#define GTALLY_CORE_CATALOG_ADVICE_H

#include <gputally/catalog.h>

/* A plugin's advice that speaks of "PREFIX.*", for a name or pattern with that prefix; or NULL. It
 * lives as long as the adapter. */
const char *gtally_catalog_advice_on(const gtally_catalog *catalog, const char *name);

#endif
