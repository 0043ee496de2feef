/* The tool that makes an experiment's change, and the one that first surveys the workload. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TOOLS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TOOLS_H

#include "vulkan/inspector_layer/tool.h"

#include <string.h>

/* A draw, a trace of rays, generated commands or a dispatch, even one that runs no bound pipeline.
 */
static inline bool gtally_is_shading(const gtally_command_entry *event)
{
    return event->point != GTALLY_BIND_NONE || event->work == GTALLY_WORK_GENERATED ||
           strcmp(gtally_commands[event->command].kind, "dispatch") == 0;
}

extern const gtally_tool gtally_experiment_tool;
extern const gtally_tool gtally_survey_tool;

extern const gtally_hook gtally_viewport_hooks[], gtally_sampler_hooks[];

void gtally_change_embedded_samplers(gtally_passing_shader *shader);
bool gtally_samplers_are_changed(void);

#endif
