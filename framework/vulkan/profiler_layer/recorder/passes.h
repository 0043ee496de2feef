/* Render passes and dynamic rendering. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_PASSES_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_PASSES_H

#include "vulkan/profiler_layer/recorder/recorder.h"

/* For a secondary command buffer that continues a pass. */
void gtally_recorder_inherit_pass(gtally_recorder *recorder,
                                  const VkCommandBufferInheritanceInfo *inheritance);

#endif
