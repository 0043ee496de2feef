/* The passes that one sampler is tried with: as many of its raw counters as fit together, the same
 * in reverse, and parts of them. */
#ifndef GTALLY_PLUGIN_CHECK_PASSES_H
#define GTALLY_PLUGIN_CHECK_PASSES_H

#include "core/context/binding.h"
#include "util/arena.h"

#include <gputally/plan.h>

enum { GTALLY_MOST_TRIAL_PARTS = 16, GTALLY_MOST_TRIAL_RAWS = 256 };

typedef struct gtally_trial_raw {
    const char *name; /* for a message */
    bool is_repeatable;
} gtally_trial_raw;

typedef struct gtally_trial_passes {
    gtally_sampler_pass whole;
    gtally_sampler_pass reversed;
    const gtally_trial_raw *raws; /* those of `whole` */

    /* What each of the names that make up the whole needs alone. */
    uint32_t part_count;
    gtally_sampler_pass parts[GTALLY_MOST_TRIAL_PARTS];
    const char *first_name; /* as a user would ask for the first */
    gtally_arena arena;
} gtally_trial_passes;

/* False if nothing that can be planned uses the sampler. Release them either way. */
bool gtally_trial_passes_make(gtally_trial_passes *passes, gtally_catalog *catalog,
                              const gtally_binding *binding, uint32_t sampler);
void gtally_trial_passes_release(gtally_trial_passes *passes);

/* The raw counter's place in the whole. */
uint32_t gtally_trial_place_of(const gtally_trial_passes *passes, const gtally_raw *raw);

/* The sum of each raw counter's values, in the order of the pass, over runs of the whole and of its
 * reverse in turn. */
enum { GTALLY_ORDER_RUNS = 4 };
typedef double gtally_trial_totals[GTALLY_ORDER_RUNS][GTALLY_MOST_TRIAL_RAWS];

/* Values that vary from run to run cannot be compared, but their proportions can: it is a fault if
 * those of two raw counters keep their places each time that the counters change theirs. */
gtally_status gtally_check_order(const gtally_trial_passes *passes, gtally_trial_totals totals,
                                 gtally_error *detail);

#endif
