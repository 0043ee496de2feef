#include "simulated/driver/lavapipe_device.h"

#include "simulated/driver/trait.h"

static bool is_simulated(VkStructureType type)
{
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        if ((*trait)->features && (*trait)->features == type)
            return true;
    return type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROTECTED_MEMORY_FEATURES;
}

/* Hides what is simulated from `item` onwards, for as long as the call takes. */
static VkResult create_without_simulated(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                                         const VkAllocationCallbacks *allocator, VkDevice *handle,
                                         VkBaseOutStructure *item)
{
    VkBaseOutStructure *following = item->pNext;
    if (!following)
        return SIM_LAVAPIPE(sim_instance_of(adapter), CreateDevice)(adapter, info, allocator,
                                                                    handle);
    if (!is_simulated(following->sType))
        return create_without_simulated(adapter, info, allocator, handle, following);
    item->pNext = following->pNext;
    const VkResult result = create_without_simulated(adapter, info, allocator, handle, item);
    item->pNext = following;
    return result;
}

VkResult sim_create_lavapipe_device(VkPhysicalDevice adapter, VkDeviceCreateInfo info,
                                    const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;

    VkPhysicalDeviceVulkan11Features *core =
        sim_find_struct(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    const bool protected_memory = core && core->protectedMemory;
    if (protected_memory)
        core->protectedMemory = VK_FALSE;
    const VkResult result =
        create_without_simulated(adapter, &info, allocator, handle, (VkBaseOutStructure *)&info);
    if (protected_memory)
        core->protectedMemory = VK_TRUE;
    return result;
}
