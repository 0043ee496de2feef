/* What the inspector layer adds to a device: the tool that works on it. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_DEVICE_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_DEVICE_H

#include "util/array.h"
#include "vulkan/layer_common/device.h"

typedef struct gtally_inspected_device {
    gtally_device base;     /* its `beneath` is for calls that are to make no events */
    gtally_dispatch driver; /* `beneath`, before a tool put any functions of its own among them */
    gtally_dispatch next;   /* for a tool's hooks: the layer's own hook, where it has one */
    gtally_dispatch common; /* for the layer's own hooks: the base's hook, where it has one */
    uint32_t number;        /* from 0, in order of creation */
    const struct gtally_tool *tool;
    void *tool_state;
    GTALLY_ARRAY(const gtally_need *) needs; /* until it is created */
    bool needs_are_met;
    gtally_handle_map execution_sets;
    gtally_handle_map identified, compiled; /* for precompiled.h */
} gtally_inspected_device;

/* From a VkDevice, a VkQueue or a VkCommandBuffer. */
static inline gtally_inspected_device *gtally_inspected_device_of(const void *handle)
{
    return (gtally_inspected_device *)gtally_device_of(handle);
}

/* Also fills in a chain, which may be NULL. The instance must be of Vulkan 1.1 or later. */
VkPhysicalDeviceProperties gtally_ask_properties(const gtally_inspected_device *device,
                                                 void *chain);

/* `need` is static. If the driver refuses any, the program gets its device with none. */
void gtally_device_need(gtally_inspected_device *device, const gtally_need *need);

#endif
