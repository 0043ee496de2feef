/* The features of a device that change the code of shaders that do not ask for them. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_KEPT_FEATURES_H
#define GTALLY_VULKAN_LAYER_COMMON_KEPT_FEATURES_H

#include <jansson.h>
#include <vulkan/vulkan_core.h>

/* A bit for each that is enabled. */
uint32_t gtally_kept_features_of(const VkDeviceCreateInfo *info);

/* Their names. NULL for none. */
json_t *gtally_kept_features_json(uint32_t features);

#endif
