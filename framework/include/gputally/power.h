/* Power states: holding a GPU's clocks steady. This affects every program on that GPU, and usually
 * takes an administrator's rights. */
#ifndef GPUTALLY_POWER_H
#define GPUTALLY_POWER_H

#include <gputally/abi/power.h>
#include <gputally/adapter.h>

GTALLY_BEGIN_DECLS

/* The states that the adapter's plugins offer; NULL past the last. They live as long as it does. */
GTALLY_EXPORT const gtally_power_state *gtally_adapter_power_state(gtally_adapter *adapter,
                                                                   uint32_t index);

typedef struct gtally_power gtally_power;

/* Holds the state of that name until gtally_power_release, or until the process dies. The adapter
 * must outlive the hold. The error for an unknown name lists the known ones. */
GTALLY_EXPORT gtally_status gtally_power_acquire(gtally_adapter *adapter, const char *state,
                                                 gtally_power **power, gtally_error *error);
GTALLY_EXPORT void gtally_power_release(gtally_power *power);

/* "NAME=value" strings for a program that is launched under the hold, so that its driver asks for
 * no other state. They end with NULL, and live as long as the hold. */
GTALLY_EXPORT const char *const *gtally_power_environment(const gtally_power *power);

GTALLY_END_DECLS

#endif
