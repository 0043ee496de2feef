/* Holding the GPU of a measurement in the power state that the user asked for. */
#ifndef GTALLY_LAUNCH_STREAMS_POWER_STATE_H
#define GTALLY_LAUNCH_STREAMS_POWER_STATE_H

#include "launch/adapter_plans.h"

#include <gputally/power.h>

/* A state affects all who use a GPU, so this fails if several of the adapters have states. */
gtally_status gtally_hold_power_state(const gtally_adapter_plans *plans, const char *state,
                                      gtally_power **power, gtally_error *error);

#endif
