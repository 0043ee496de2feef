/* What the Vulkan loader puts in a create info's chain for a layer. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_LINKS_H
#define GTALLY_VULKAN_LAYER_COMMON_LINKS_H

#include <vulkan/vk_layer.h>

/* Gives the way to the layer beneath, and moves the link on for that layer. */
static inline PFN_vkGetInstanceProcAddr gtally_take_instance_link(const VkInstanceCreateInfo *info)
{
    VkLayerInstanceCreateInfo *link = (VkLayerInstanceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO ||
           link->function != VK_LAYER_LINK_INFO)
        link = (VkLayerInstanceCreateInfo *)link->pNext;
    const VkLayerInstanceLink *next = link->u.pLayerInfo;
    link->u.pLayerInfo = next->pNext;
    return next->pfnNextGetInstanceProcAddr;
}

static inline VkLayerDeviceCreateInfo *gtally_loader_info(const VkDeviceCreateInfo *info,
                                                          VkLayerFunction kind)
{
    VkLayerDeviceCreateInfo *link = (VkLayerDeviceCreateInfo *)info->pNext;
    while (link->sType != VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO || link->function != kind)
        link = (VkLayerDeviceCreateInfo *)link->pNext;
    return link;
}

#endif
