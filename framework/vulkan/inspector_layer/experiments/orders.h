/* What the command asks of an experiment's run. Any thread. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_ORDERS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_ORDERS_H

#include "records/experiment.h"

#include <gputally/abi/experiments.h>
#include <stdbool.h>

/* If they cannot be read, that is noted, and they ask for nothing. */
const gtally_orders *gtally_orders_get(void);
const uint32_t *gtally_orders_replacement(void);
bool gtally_orders_skip(uint64_t fingerprint);

static inline bool gtally_orders_ask(uint32_t change)
{
    return gtally_orders_get()->changes & change;
}

/* Tells the command that the experiment applies to this workload. */
void gtally_orders_note_change(void);

#endif
