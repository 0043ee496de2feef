/* From a sampler as a plan names it, to what its plugin must be told. */
#ifndef GTALLY_CORE_PLAN_PLANNED_H
#define GTALLY_CORE_PLAN_PLANNED_H

#include "core/context/binding.h"

#include <gputally/abi/range.h>
#include <gputally/plan.h>

typedef struct gtally_planned_sampler {
    const gtally_binding *binding;
    const gtally_counter_table *table;
    uint32_t index;
    /* Only from gtally_planned_find_range. */
    const gtally_ext_range *range;
    const gtally_range_info *info;
} gtally_planned_sampler;

gtally_status gtally_planned_find(gtally_adapter *adapter, const gtally_pass_sampler *planned,
                                  gtally_planned_sampler *found, gtally_error *error);
gtally_status gtally_planned_find_range(gtally_adapter *adapter, const gtally_pass_sampler *planned,
                                        gtally_planned_sampler *found, gtally_error *error);

/* Fails, and sets `reason`, if the plugin lists the sampler as unavailable. */
gtally_status gtally_planned_check(const gtally_planned_sampler *found, gtally_missing *reason,
                                   gtally_error *error);

/* One for each of the sampler's columns. The caller frees the array. */
gtally_status gtally_planned_raws(const gtally_plan *plan, const gtally_pass_sampler *planned,
                                  const gtally_counter_table *table, gtally_raw **raws,
                                  gtally_error *error);

/* Whether one of its `excludes` names that other sampler. */
bool gtally_sampler_excludes(const gtally_sampler_info *info, const char *plugin,
                             const char *sampler);

#endif
