/* The program's own queries. Two of one type cannot be active together, so ours yield. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_QUERIES_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_QUERIES_H

#include "vulkan/profiler_layer/recorder/recorder.h"

/* For a secondary command buffer, which may run inside queries of its primary. */
void gtally_recorder_inherit_queries(gtally_recorder *recorder,
                                     const VkCommandBufferInheritanceInfo *inheritance);

#endif
