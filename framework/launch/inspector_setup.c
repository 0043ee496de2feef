#include "launch/inspector_setup.h"

#include "launch/layer_setup.h"
#include "records/inspection.h"
#include "util/error.h"

#include <gputally/abi/tallies.h>

gtally_status gtally_inspector_enable(gtally_environment *environment, const char *tool,
                                      const char *folder, gtally_error *error)
{
    const gtally_status status = gtally_layers_show(environment, GTALLY_EXPLICIT_LAYERS, error);
    gtally_environment_prepend(environment, "VK_INSTANCE_LAYERS", GTALLY_INSPECTOR_LAYER, ':');
    gtally_environment_prepend(environment, GTALLY_FORCED_LAYERS, GTALLY_INSPECTOR_LAYER, ',');
    gtally_environment_set(environment, GTALLY_ENV_TOOL, "%s", tool);
    if (folder)
        gtally_environment_set(environment, GTALLY_ENV_TOOL_FOLDER, "%s", folder);
    else
        gtally_environment_unset(environment, GTALLY_ENV_TOOL_FOLDER);
    return status == GTALLY_OK && environment->out_of_memory ? GTALLY_FAIL_MEMORY(error) : status;
}

gtally_status gtally_inspector_enable_for_pass(gtally_environment *environment,
                                               const gtally_adapter_plans *plans, uint32_t pass,
                                               bool rotates, gtally_error *error)
{
    bool counts = false;
    for (size_t i = 0; i < plans->list.count; i++) {
        const gtally_pass *planned = gtally_plan_pass(plans->list.items[i].plan, pass);
        for (uint32_t s = 0; planned && s < planned->sampler_count; s++)
            counts |= strcmp(planned->samplers[s].sampler, GTALLY_TALLIES_SAMPLER) == 0;
    }
    return counts && (!rotates || plans->most_passes == 1)
               ? gtally_inspector_enable(environment, GTALLY_TALLIES_SAMPLER, NULL, error)
               : GTALLY_OK;
}
