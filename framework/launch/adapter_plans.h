/* One selection of counters, planned for each adapter and API, since which of them a program will
 * use is not known until it runs. */
#ifndef GTALLY_LAUNCH_ADAPTER_PLANS_H
#define GTALLY_LAUNCH_ADAPTER_PLANS_H

#include "core/context/binding.h"
#include "util/array.h"

#include <gputally/plan.h>

typedef struct gtally_adapter_plan {
    gtally_adapter *adapter; /* the context's */
    gtally_plan *plan;
    /* NULL: Vulkan; or, on an adapter with no Vulkan driver, the device-wide samplers alone. */
    const gtally_api *api;
    bool can_isolate; /* that API has a sampler that runs each event alone */
} gtally_adapter_plan;

typedef struct gtally_adapter_plans {
    GTALLY_ARRAY(gtally_adapter_plan) list; /* those with no `api` first */
    gtally_context *context_of_apis;        /* NULL if they are for Vulkan alone */
    gtally_adapter *stand_in; /* with no adapter at hand, a plan is still checked on this */
    uint32_t fewest_passes;
    uint32_t most_passes;
} gtally_adapter_plans;

/* Plans for the adapters with a Vulkan driver; if `adapter_id` is not NULL, only for those that it
 * names. An adapter on which the selection is not valid gets no plan. If that leaves none, the
 * error is a GPU's rather than a CPU's, and GTALLY_ERROR_DRIVER means that there is no adapter.
 * Release `plans`, which starts zeroed, even after a failure. */
gtally_status gtally_adapter_plans_create(gtally_context *context,
                                          const gtally_definitions *definitions,
                                          const gtally_plan_params *selection,
                                          const char *adapter_id, gtally_adapter_plans *plans,
                                          gtally_error *error);

/* The same for every API, and for every adapter. `isolates` is as in core/catalog/apis.h. */
gtally_status gtally_adapter_plans_create_for_all(gtally_context *context,
                                                  const gtally_definitions *definitions,
                                                  const gtally_plan_params *selection,
                                                  const char *adapter_id, bool isolates,
                                                  gtally_adapter_plans *plans, gtally_error *error);
void gtally_adapter_plans_release(gtally_adapter_plans *plans);

/* Whether one API's plans need more passes than another's. */
bool gtally_passes_depend_on_api(const gtally_adapter_plans *plans);

/* Whether every plan lacks a value for the counter, for the same cause. */
bool gtally_all_plans_lack(const gtally_adapter_plans *plans, const gtally_counter *counter);

/* Writes them as the layer reads them from GPUTALLY_PLANS. */
gtally_status gtally_adapter_plans_write(const gtally_adapter_plans *plans, const char *folder,
                                         gtally_error *error);

#endif
