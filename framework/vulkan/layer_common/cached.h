/* Pipelines and shaders that a program makes from its cache, with no SPIR-V: from a module's
 * identifier, from pipeline binaries, or from a shader object's binary. Any thread.
 *
 * One has the hash and the facts of its SPIR-V if the device has seen that. Otherwise its hash is
 * that of what the program gave, and a run that had the SPIR-V knows this as its `cached_hash`. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_CACHED_H
#define GTALLY_VULKAN_LAYER_COMMON_CACHED_H

#include "vulkan/layer_common/device.h"
#include "vulkan/layer_common/module_summary.h"

/* Whether a device that is made with this info has modules' identifiers. */
bool gtally_identifiers_are_enabled(const VkDeviceCreateInfo *info);

/* Sets the summary's `identifier_hash`, and keeps a copy in the device's `identified_modules`. */
void gtally_remember_identifier(gtally_device *device, const VkShaderModuleCreateInfo *code,
                                gtally_module_summary *summary);

/* Each gives 0 if there is none. */
uint64_t gtally_identifier_hash_of(const VkPipelineShaderStageCreateInfo *stage);
uint64_t gtally_binaries_hash_of(const gtally_device *device, const VkPipelineBinaryKHR *binaries,
                                 uint32_t count);

/* Adds a block from malloc to a map that only grows, or frees it if the key is taken. */
void gtally_remember(gtally_device *device, gtally_handle_map *map, uint64_t key, void *block);

#endif
