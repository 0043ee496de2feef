#include "vulkan/queries/needs.h"

#include <stddef.h>

bool gtally_uses_range(gtally_delivery delivery, uint32_t flags)
{
    return delivery == GTALLY_DELIVERY_GPU_COPY || delivery == GTALLY_DELIVERY_HOST_READ ||
           (flags & GTALLY_SAMPLER_IN_PROGRAM);
}

bool gtally_device_has_extension(const VkDeviceCreateInfo *info, const char *extension)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        if (strcmp(info->ppEnabledExtensionNames[i], extension) == 0)
            return true;
    }
    return false;
}

static bool is_on(const VkDeviceCreateInfo *info, const gtally_feature *feature)
{
    if (!feature->structure_bytes)
        return false;
    const char *features = gtally_chain_find(info->pNext, feature->structure_type);
    size_t offset = feature->offset;
    if (!features && feature->structure_type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
        features = (const char *)info->pEnabledFeatures;
        offset -= offsetof(VkPhysicalDeviceFeatures2, features);
    }
    return features && *(const VkBool32 *)(features + offset);
}

bool gtally_device_has_feature(const VkDeviceCreateInfo *info, const gtally_need *need)
{
    return !need->feature.structure_bytes || is_on(info, &need->feature) ||
           is_on(info, &need->promoted);
}
