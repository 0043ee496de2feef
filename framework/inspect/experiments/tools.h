/* The tool that makes an experiment's change, and the one that first surveys the workload. */
#ifndef GTALLY_INSPECT_EXPERIMENTS_TOOLS_H
#define GTALLY_INSPECT_EXPERIMENTS_TOOLS_H

#include "inspect/layer/tool.h"

extern const gtally_tool gtally_experiment_tool;
extern const gtally_tool gtally_survey_tool;

extern const gtally_hook gtally_viewport_hooks[];

#endif
