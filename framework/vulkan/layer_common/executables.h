/* What the driver says of the program's own pipelines, by VK_KHR_pipeline_executable_properties.
 * It is asked if GTALLY_ENV_DETAILS is set; or if the layer wants to know, and asking does not make
 * this driver compile what it would have found in its cache. Any thread. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_EXECUTABLES_H
#define GTALLY_VULKAN_LAYER_COMMON_EXECUTABLES_H

#include "util/arena.h"
#include "vulkan/layer_common/device.h"

#include <gputally/requirements.h>
#include <jansson.h>

/* Gives `info` with the extension, if that is wanted and the driver has it. The result lasts until
 * `*requirements`, which may stay NULL, is destroyed. */
const VkDeviceCreateInfo *gtally_executables_enable(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    gtally_requirements **requirements);

bool gtally_executables_are_enabled(VkPhysicalDevice physical_device,
                                    const VkDeviceCreateInfo *info);

/* Gives the infos for making pipelines of any kind: copies that ask the
 * driver to keep statistics, or the program's own if the device keeps none. */
const void *gtally_executables_ask(const gtally_device *device, const void *infos, uint32_t count,
                                   size_t info_bytes, gtally_arena *arena);

/* For a pipeline that was made from such a copy: the "executables" of docs/shader-runs.md. NULL
 * if memory runs out. */
json_t *gtally_executables_read(const gtally_device *device, VkPipeline pipeline);

/* Each is the most of any of a pipeline's stages, or "" if the driver does not say. */
typedef struct gtally_pipeline_usage {
    char registers[24];
    char shared_memory[24]; /* bytes */
} gtally_pipeline_usage;

gtally_pipeline_usage gtally_usage_of(const json_t *executables);

#endif
