#include "launch/streams/power_state.h"

#include "util/error.h"

gtally_status gtally_hold_power_state(const gtally_adapter_plans *plans, const char *state,
                                      gtally_power **power, gtally_error *error)
{
    gtally_adapter *chosen = NULL;
    for (size_t i = 0; i < plans->list.count; i++) {
        gtally_adapter *adapter = plans->list.items[i].adapter;
        if (adapter == chosen || !gtally_adapter_power_state(adapter, 0))
            continue;
        if (chosen)
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                               "several GPUs have power states; choose one with --adapter");
        chosen = adapter;
    }
    return gtally_power_acquire(chosen ? chosen : plans->list.items[0].adapter, state, power,
                                error);
}
