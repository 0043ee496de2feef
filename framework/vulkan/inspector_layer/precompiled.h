/* Shaders that a program gives as something other than SPIR-V: a module's identifier, a pipeline's
 * binaries or a shader object's binary. Those that this process got from the driver are known
 * again.
 *
 * Under a tool that `changes_shaders`, identifiers and pipelines' keys from other processes match
 * nothing, so the program falls back on its SPIR-V. Nor does a later process match this one's
 * binaries, whose code is changed. Any thread. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_PRECOMPILED_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_PRECOMPILED_H

#include "vulkan/inspector_layer/tool.h"

/* A block for gtally_device_keep. */
typedef struct gtally_spirv_copy {
    size_t bytes;
    uint32_t words[];
} gtally_spirv_copy;

/* NULL if memory ran out. */
gtally_spirv_copy *gtally_copy_spirv(const void *code, size_t bytes);

/* The SPIR-V that the stage's identifier stands for, or NULL. An unknown one may be spoilt in a
 * copy of the stage's chain, so that the driver asks for the SPIR-V. */
const gtally_spirv_copy *gtally_resolve_identifier(gtally_inspected_device *device,
                                                   VkPipelineShaderStageCreateInfo *stage,
                                                   gtally_arena *arena);

/* The shaders of the pipeline or the shader object that gave these binaries, or NULL. The second
 * puts the driver's own bytes back into `info`. */
const gtally_stages *gtally_stages_of_binaries(gtally_inspected_device *device,
                                               const VkPipelineBinaryInfoKHR *binaries);
const gtally_stages *gtally_stages_of_binary(gtally_inspected_device *device,
                                             VkShaderCreateInfoEXT *info, gtally_arena *arena);

extern const gtally_hook gtally_precompiled_hooks[];

#endif
