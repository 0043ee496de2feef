/* A plan as text: how the command hands one to the layer, and how a run file keeps it. */
#ifndef GTALLY_CORE_PLAN_PLAN_JSON_H
#define GTALLY_CORE_PLAN_PLAN_JSON_H

#include <gputally/plan.h>
#include <stddef.h>

/* Holds the adapter, the plugins and their versions, the passes and columns, and every formula,
 * block and constant that the counters use. Equal plans give equal text. The caller frees it. */
gtally_status gtally_plan_to_json(const gtally_plan *plan, char **json, gtally_error *error);

/* Needs no plugin, and does not trust the text. */
gtally_status gtally_plan_from_json(const char *json, size_t length, gtally_plan **plan,
                                    gtally_error *error);

/* A plan with the same passes and columns as `stored`, and the counters that `params` selects from
 * those of `stored`, its raw events and `definitions`. This is how new formulas work on old runs.
 * A counter whose inputs were not collected is missing as not sampled. With nothing selected, it
 * has the stored counters. */
gtally_status gtally_plan_reselect(const gtally_plan *stored, const gtally_definitions *definitions,
                                   const gtally_plan_params *params, gtally_plan **plan,
                                   gtally_error *error);

/* The name of the API whose work it is for; NULL for Vulkan. */
const char *gtally_plan_api(const gtally_plan *plan);

/* For such a plan: describes the adapter as that API does, and keeps only what it cannot say. */
void gtally_plan_take_adapter(gtally_plan *plan, const gtally_adapter_info *described);

#endif
