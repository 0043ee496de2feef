/* The plan of a run that has only totals: wall time, and what device-wide samplers give. */
#ifndef GTALLY_LAUNCH_TOTALS_TOTALS_PLAN_H
#define GTALLY_LAUNCH_TOTALS_TOTALS_PLAN_H

#include <gputally/plan.h>
#include <stdbool.h>

/* Whether the sampler works with no help from the program. */
bool gtally_samples_any_program(const gtally_pass_sampler *sampler);

/* Keeps such samplers of `source` in their passes, up to `most_passes`, and the counters that need
 * no others. Wall time is the first column. With a NULL `source` it has that alone, and no adapter.
 */
gtally_status gtally_totals_plan_create(const gtally_plan *source, uint32_t most_passes,
                                        gtally_plan **plan, gtally_error *error);

#endif
