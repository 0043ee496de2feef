/* What the command asks of an experiment's run. Any thread. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TRIAL_PARAMS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TRIAL_PARAMS_H

#include "records/experiment.h"

#include <gputally/abi/experiments.h>
#include <stdbool.h>

/* If they cannot be read, that is noted, and they ask for nothing. */
const gtally_trial_params *gtally_trial_params_get(void);
const uint32_t *gtally_trial_replacement(void);
bool gtally_trial_skips(uint64_t fingerprint);

static inline bool gtally_trial_changes(uint32_t change)
{
    return gtally_trial_params_get()->changes & change;
}

/* Tells the command that the experiment applies to this workload. */
void gtally_trial_note_change(void);

#endif
