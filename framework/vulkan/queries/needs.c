#include "vulkan/queries/needs.h"

#include <stddef.h>

bool gtally_uses_range(gtally_delivery delivery, uint32_t flags)
{
    return delivery == GTALLY_DELIVERY_GPU_COPY || delivery == GTALLY_DELIVERY_HOST_READ ||
           (flags & GTALLY_SAMPLER_IN_PROGRAM);
}

static bool is_within_its_struct(const gtally_feature *feature)
{
    return !feature->structure_bytes ||
           (feature->structure_bytes <= GTALLY_LINK_BYTES &&
            feature->offset >= sizeof(VkBaseInStructure) &&
            feature->offset % sizeof(VkBool32) == 0 &&
            (uint64_t)feature->offset + sizeof(VkBool32) <= feature->structure_bytes &&
            (feature->structure_type != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2 ||
             feature->structure_bytes <= sizeof(VkPhysicalDeviceFeatures2)));
}

const char *gtally_range_fault(const gtally_range_info *info)
{
    enum { MOST_NEEDS = 64 };
    if (info->struct_size < sizeof *info)
        return "its gtally_range_info has the wrong struct_size";
    if (info->need_count > MOST_NEEDS || (info->need_count && !info->needs))
        return "it has more than 64 needs, or a count of them and no array";
    for (uint32_t i = 0; i < info->need_count; i++) {
        const gtally_need *need = &info->needs[i];
        if (!is_within_its_struct(&need->feature) || !is_within_its_struct(&need->promoted))
            return "a feature's offset is not that of a VkBool32 in its struct; use offsetof and "
                   "sizeof";
        if (need->feature.structure_bytes ? !need->feature_name : !need->extension)
            return "a need lacks the name of its feature, or of its extension";
        if ((need->flags & GTALLY_NEED_UNSHARED) && !need->extension)
            return "a need has GTALLY_NEED_UNSHARED, and no extension";
    }
    return NULL;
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
