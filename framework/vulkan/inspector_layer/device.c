#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/own_memory.h"
#include "vulkan/queries/needs.h"

#include <stdlib.h>

void gtally_device_need(gtally_inspected_device *device, const gtally_need *need)
{
    gtally_log_memory(GTALLY_APPEND(&device->needs, need));
}

VkPhysicalDeviceProperties gtally_ask_properties(const gtally_inspected_device *device, void *chain)
{
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = chain};
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceProperties2)
    (device->base.vulkan.physical_device, &all);
    return all.properties;
}

static VkResult create_with_needs(gtally_inspected_device *device, gtally_device_creation *creation)
{
    gtally_requirements *requirements =
        device->needs.count ? gtally_requirements_of(device->needs.items, device->needs.count)
                            : NULL;
    const VkDeviceCreateInfo *amended = NULL;
    if (requirements &&
        gtally_requirements_apply(requirements, creation->program, &amended, NULL) == GTALLY_OK)
        creation->enabled = amended;
    const VkResult result = gtally_device_create(&device->base, creation);
    device->needs_are_met = creation->enabled == amended;
    if (result == VK_SUCCESS) {
        device->driver = device->base.beneath;
        gtally_dispatch_load(&device->next, &device->base, creation->enabled, gtally_after_tool);
        gtally_dispatch_load(&device->common, &device->base, creation->enabled, gtally_after_layer);
    }
    gtally_requirements_destroy(requirements);
    free(device->needs.items);
    return result;
}

VkResult gtally_inspected_device_create(gtally_device *base, gtally_device_creation *creation)
{
    static atomic_uint device_count;
    gtally_inspected_device *device = (gtally_inspected_device *)base;
    const gtally_tool *tool = device->tool = gtally_active_tool();
    if (tool->prepare_device)
        tool->prepare_device(device);
    const VkResult result = create_with_needs(device, creation);
    if (result != VK_SUCCESS)
        return result;
    device->number = device_count++;
    for (uint32_t i = 0; i < base->queue_count; i++)
        ((gtally_inspected_queue *)base->queues)[i].device = device;
    return !tool->start_device || tool->start_device(device) ? VK_SUCCESS
                                                             : VK_ERROR_OUT_OF_HOST_MEMORY;
}

void gtally_inspected_device_stop(gtally_device *base)
{
    gtally_inspected_device *device = (gtally_inspected_device *)base;
    gtally_stop_waiting(device);
    if (device->tool->stop_device)
        device->tool->stop_device(device);
    gtally_execution_sets_forget(device);
    gtally_handle_map_clear(&device->identified, free);
    gtally_handle_map_clear(&device->compiled, free);
}
