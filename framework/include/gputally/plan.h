/* A plan: the chosen counters, the passes that collect their inputs, and their compiled formulas.
 *
 * A column is one raw counter in one pass. A row is one raw value for each column, the passes one
 * after another. A plan holds all that it needs, so it may outlive its catalog and context. It
 * never changes, and any number of threads may read it. */
#ifndef GPUTALLY_PLAN_H
#define GPUTALLY_PLAN_H

#include <gputally/catalog.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_plan gtally_plan;

enum {
    /* Save a pass by timing beside costly samplers. Such times are marked as inflated. */
    GTALLY_PLAN_ALLOW_INFLATED = 1 << 0
};

/* With neither counters nor sets, the plan is the set "overview", in one pass. */
typedef struct gtally_plan_params {
    uint32_t struct_size;
    uint32_t flags;
    const char *counters;      /* names and shell patterns, separated by commas; or "all" */
    const char *sets;          /* set names, separated by commas */
    uint32_t max_raw_per_pass; /* 0: as many as the samplers allow */
} gtally_plan_params;

/* A counter that is asked for by name but unavailable stays in the plan, and its values are
 * missing. An unknown name, or a pattern that matches nothing, is an error. */
GTALLY_EXPORT gtally_status gtally_plan_create(gtally_catalog *catalog,
                                               const gtally_plan_params *params, gtally_plan **plan,
                                               gtally_error *error);
GTALLY_EXPORT void gtally_plan_destroy(gtally_plan *plan);

typedef struct gtally_column {
    uint32_t struct_size;
    uint32_t pass;
    const char *block;
    const char *event_name; /* NULL for an unlisted id */
    const char *unit;
    uint32_t instance;
    uint32_t event;
    gtally_combine combine;
    uint32_t repeatable;
    gtally_quality quality; /* with GTALLY_INFLATED where its pass makes it so */
} gtally_column;

/* One sampler's share of a pass: a run of neighbouring columns. */
typedef struct gtally_pass_sampler {
    uint32_t struct_size;
    uint32_t flags; /* GTALLY_SAMPLER_... */
    const char *plugin;
    const char *sampler;
    gtally_delivery delivery;
    gtally_scope finest_scope;
    uint32_t mode;
    uint32_t first_column;
    uint32_t column_count;
} gtally_pass_sampler;

typedef struct gtally_pass {
    uint32_t struct_size;
    uint32_t first_column;
    uint32_t column_count;
    uint32_t sampler_count;
    const gtally_pass_sampler *samplers;
    const uint32_t *counters; /* the plan's counters that take an input from this pass */
    uint32_t counter_count;
} gtally_pass;

/* There is always at least one pass, though it may have no columns. Results live as long as the
 * plan, and are NULL past the last. */
GTALLY_EXPORT const gtally_adapter_info *gtally_plan_adapter(const gtally_plan *plan);
GTALLY_EXPORT uint32_t gtally_plan_counter_count(const gtally_plan *plan);
GTALLY_EXPORT uint32_t gtally_plan_pass_count(const gtally_plan *plan);
GTALLY_EXPORT uint32_t gtally_plan_column_count(const gtally_plan *plan);
GTALLY_EXPORT const gtally_counter *gtally_plan_counter(const gtally_plan *plan, uint32_t index);
GTALLY_EXPORT const gtally_pass *gtally_plan_pass(const gtally_plan *plan, uint32_t index);
GTALLY_EXPORT const gtally_column *gtally_plan_column(const gtally_plan *plan, uint32_t index);

/* Works out a plan's counters from rows. Make one for each thread; the plan must outlive it. */
typedef struct gtally_evaluator gtally_evaluator;

GTALLY_EXPORT gtally_status gtally_evaluator_create(const gtally_plan *plan,
                                                    gtally_evaluator **evaluator,
                                                    gtally_error *error);
GTALLY_EXPORT void gtally_evaluator_destroy(gtally_evaluator *evaluator);

/* Writes one value for each counter of the plan, and allocates nothing. A counter with a missing
 * input is missing for that input's reason. `quality` is NULL, or has further flags for each
 * column, which pass on to the counters made from it. */
GTALLY_EXPORT void gtally_evaluate(gtally_evaluator *evaluator, const double *row,
                                   const gtally_quality *quality, gtally_value *values);

GTALLY_END_DECLS

#endif
