/* The tool that makes an experiment's change, and the one that first surveys the workload. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TOOLS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_TOOLS_H

#include "vulkan/inspector_layer/tool.h"

extern const gtally_tool gtally_experiment_tool;
extern const gtally_tool gtally_survey_tool;

extern const gtally_hook gtally_viewport_hooks[];

#endif
