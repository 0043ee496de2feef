#include "core/context/binding.h"
#include "util/params.h"

#include <gputally/power.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

struct gtally_power {
    const gtally_ext_power *extension;
    gtally_power_hold *hold;
};

/* A state, and the plugin that offers it. */
typedef struct offer {
    const gtally_power_state *state;
    const gtally_ext_power *extension;
    gtally_source *source;
    uint32_t index;
} offer;

static offer offer_at(gtally_adapter *adapter, uint32_t index)
{
    const gtally_binding *binding;
    for (uint32_t b = 0; (binding = gtally_adapter_binding(adapter, b)); b++) {
        const gtally_ext_power *extension = binding->plugin->extension(GTALLY_EXT_POWER);
        const gtally_power_state *state;
        for (uint32_t i = 0; extension && (state = extension->state(binding->source, i)); i++)
            if (index-- == 0)
                return (offer){state, extension, binding->source, i};
    }
    return (offer){0};
}

const gtally_power_state *gtally_adapter_power_state(gtally_adapter *adapter, uint32_t index)
{
    return adapter ? offer_at(adapter, index).state : NULL;
}

static gtally_status fail_unknown(gtally_adapter *adapter, const char *name, gtally_error *error)
{
    char known[256] = "";
    const gtally_power_state *state;
    for (uint32_t i = 0; (state = offer_at(adapter, i).state); i++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", state->name);
    }
    const char *adapter_name = gtally_adapter_describe(adapter)->name;
    if (!known[0])
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "%s has no power states; measure it without one", adapter_name);
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "%s has no power state '%s'; it has: %s",
                       adapter_name, name, known);
}

gtally_status gtally_power_acquire(gtally_adapter *adapter, const char *state, gtally_power **power,
                                   gtally_error *error)
{
    if (!adapter || !state || !power)
        return GTALLY_FAIL_NULL(error);
    *power = NULL;
    offer found = offer_at(adapter, 0);
    for (uint32_t i = 1; found.state && strcasecmp(found.state->name, state) != 0; i++)
        found = offer_at(adapter, i);
    if (!found.state)
        return fail_unknown(adapter, state, error);

    gtally_power *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->extension = found.extension;
    gtally_error cause = {"the plugin gave no reason"};
    const gtally_status status =
        found.extension->hold(found.source, found.index, &made->hold, &cause);
    if (status != GTALLY_OK) {
        free(made);
        return GTALLY_FAIL(error, status, "cannot hold the power state '%s': %s", found.state->name,
                           cause.message);
    }
    *power = made;
    return GTALLY_OK;
}

void gtally_power_release(gtally_power *power)
{
    if (!power)
        return;
    power->extension->release(power->hold);
    free(power);
}

const char *const *gtally_power_environment(const gtally_power *power)
{
    static const char *const none[] = {NULL};
    const char *const *entries =
        power && power->extension->environment ? power->extension->environment(power->hold) : NULL;
    return entries ? entries : none;
}
