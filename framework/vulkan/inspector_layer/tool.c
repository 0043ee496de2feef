#include "vulkan/inspector_layer/tool.h"

#include "records/inspection.h"
#include "vulkan/inspector_layer/blocks/counting.h"
#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/inspector_layer/experiments/tools.h"

#include <stdlib.h>
#include <string.h>

static const gtally_tool *const tools[] = {
    &gtally_resources_tool,
    &gtally_dump_tool,
    &gtally_tallies_tool,
    &gtally_blocks_tool,
    &gtally_experiment_tool,
    &gtally_survey_tool,
    NULL,
};

static const gtally_tool *active = &(const gtally_tool){.name = ""};

__attribute__((constructor)) static void choose_tool(void)
{
    const char *name = secure_getenv(GTALLY_ENV_TOOL);
    for (const gtally_tool *const *tool = tools; name && *tool; tool++) {
        if (strcmp((*tool)->name, name) == 0)
            active = *tool;
    }
}

const gtally_tool *gtally_active_tool(void)
{
    return active;
}
