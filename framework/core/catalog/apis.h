/* Each API has a catalog of its own, since each has its own gpu.time. Vulkan's has every plugin
 * that brings no events. Another's has that API's plugin first, and then the device-wide samplers.
 */
#ifndef GTALLY_CORE_CATALOG_APIS_H
#define GTALLY_CORE_CATALOG_APIS_H

#include "core/context/binding.h"

#include <gputally/plan.h>

typedef struct gtally_api_choice {
    const gtally_api *api; /* NULL: Vulkan */
    bool isolates;         /* samplers that run each event alone may be used */
    /* Plans for other adapters, whose names it is to know too. They must outlive the catalog. */
    gtally_plan *const *plans;
    size_t plan_count;
} gtally_api_choice;

/* As gtally_catalog_create, which is for Vulkan. It also knows the names that only the adapter's
 * other APIs have, as counters with no value. GTALLY_ERROR_NOT_FOUND if the API's plugin does not
 * serve the adapter. */
gtally_status gtally_catalog_create_for_api(gtally_adapter *adapter,
                                            const gtally_definitions *definitions,
                                            gtally_api_choice choice, gtally_catalog **catalog,
                                            gtally_error *error);

/* The same, but it knows no other API's names, and logs nothing. */
gtally_status gtally_catalog_create_alone(gtally_adapter *adapter,
                                          const gtally_definitions *definitions,
                                          gtally_api_choice choice, gtally_catalog **catalog,
                                          gtally_error *error);

/* The rest is for the catalog's own files. */

/* An adapter has several catalogs, and only one is to warn of a plugin's fault. */
bool gtally_catalog_warns_of(const gtally_catalog *catalog, const gtally_context *context,
                             const char *plugin);

gtally_status gtally_catalog_add_others(gtally_catalog *catalog, gtally_adapter *adapter,
                                        gtally_api_choice choice, gtally_error *error);

/* For an API other than Vulkan: turns `*table` into a copy in which the samplers that cannot
 * measure its work are unavailable, or into NULL if none can. False when memory runs out. */
bool gtally_catalog_fit_table(gtally_catalog *catalog, gtally_api_choice choice,
                              const gtally_binding *binding, const gtally_counter_table **table);

/* Adds a counter with no value for a name that another API has. GTALLY_OK, GTALLY_ERROR_NOT_FOUND
 * or GTALLY_ERROR_MEMORY. */
struct gtally_counter_entry;
gtally_status gtally_catalog_find_elsewhere(gtally_catalog *catalog, const char *name,
                                            struct gtally_counter_entry **entry);

#endif
