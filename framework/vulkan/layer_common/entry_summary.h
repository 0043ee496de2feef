/* The walk through the code that one entry point can reach. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_ENTRY_SUMMARY_H
#define GTALLY_VULKAN_LAYER_COMMON_ENTRY_SUMMARY_H

#include "spirv/module_index.h"
#include "vulkan/layer_common/module_summary.h"

/* Once for each of the module's `entries`, into a zeroed summary. */
void gtally_summarize_entry(const gtally_module_index *module, uint32_t index,
                            gtally_entry_summary *summary);

#endif
