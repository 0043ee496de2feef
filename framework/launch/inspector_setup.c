#include "launch/inspector_setup.h"

#include "launch/layer_setup.h"
#include "records/inspection.h"
#include "util/error.h"
#include "util/paths.h"

#include <gputally/abi/tallies.h>
#include <stdlib.h>

#define LAYER_FOLDERS "VK_LAYER_PATH"

static void prepend(gtally_environment *environment, const char *name, const char *first,
                    const char *tail)
{
    const char *others = gtally_environment_get(environment, name);
    const bool any = others && *others;
    gtally_environment_set(environment, name, "%s%s%s%s", first, tail, any ? ":" : "",
                           any ? others : "");
}

gtally_status gtally_inspector_enable(gtally_environment *environment, const char *tool,
                                      const char *folder, gtally_error *error)
{
    char *data_folder = NULL;
    gtally_status status = gtally_installed_path("share/gputally", &data_folder, error);
    if (status == GTALLY_OK)
        status = gtally_layers_show(environment, data_folder, error);
    /* Where this is set, the loader looks nowhere else. */
    if (status == GTALLY_OK && gtally_environment_get(environment, LAYER_FOLDERS))
        prepend(environment, LAYER_FOLDERS, data_folder, "/vulkan/explicit_layer.d");
    free(data_folder);
    if (!gtally_environment_get(environment, GTALLY_ENV_TOOL))
        prepend(environment, "VK_INSTANCE_LAYERS", GTALLY_INSPECTOR_LAYER, "");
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
