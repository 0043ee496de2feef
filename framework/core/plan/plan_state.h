/* The inside of a plan, and the steps that make one from a catalog, counters and a layout. */
#ifndef GTALLY_CORE_PLAN_PLAN_STATE_H
#define GTALLY_CORE_PLAN_PLAN_STATE_H

#include "core/catalog/selection.h"
#include "core/formula/program.h"
#include "core/plan/layout.h"

#include <gputally/plan.h>

/* A placement by name, which means the same in another catalog. */
typedef struct gtally_stored_run {
    const char *plugin;
    const char *block;
    const char *event_name; /* NULL for an unlisted id */
    uint32_t event;
    uint32_t first;
    uint32_t count;
    uint32_t pass;
} gtally_stored_run;

typedef struct gtally_stored_counter {
    const char *name;
    gtally_missing refusal; /* the planner's, as in gtally_selected_counter */
    const char *problem;
} gtally_stored_counter;

/* All that it takes to make a plan again with no plugin. It is what the JSON holds. */
typedef struct gtally_recipe {
    gtally_adapter_info adapter;
    const char *api;                  /* NULL for Vulkan */
    const gtally_provider *providers; /* their tables cut down to what the plan uses */
    const gtally_stored_counter *counters;
    const gtally_stored_run *runs;
    uint32_t provider_count;
    uint32_t counter_count;
    uint32_t run_count;
    uint32_t pass_count;
} gtally_recipe;

struct gtally_plan {
    gtally_arena arena; /* holds all the rest */
    gtally_recipe recipe;
    gtally_counter *counters;
    gtally_pass *passes;
    gtally_column *columns;
    uint32_t column_count;
    gtally_program program;
    uint32_t *result_slots; /* one for each counter that is available */
};

typedef struct gtally_plan_parts {
    const gtally_catalog *catalog;
    const gtally_choices *choices;
    const gtally_layout *layout;
} gtally_plan_parts;

gtally_status gtally_plan_assemble(const gtally_plan_parts *parts, gtally_plan **plan,
                                   gtally_error *error);

/* Steps of the above. The first gives false when memory runs out. */
bool gtally_plan_write_recipe(gtally_plan *plan, const gtally_plan_parts *parts);
gtally_status gtally_plan_compile(gtally_plan *plan, const gtally_plan_parts *parts,
                                  gtally_error *error);

/* Checks the recipe's runs against its tables. With `params` NULL it has the recipe's counters. */
gtally_status gtally_plan_from_recipe(const gtally_recipe *recipe,
                                      const gtally_definitions *definitions,
                                      const gtally_plan_params *params, gtally_plan **plan,
                                      gtally_error *error);

#endif
