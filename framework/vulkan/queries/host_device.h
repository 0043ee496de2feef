/* The VkDevice that a program hands to a session or the frame profiler, with a dispatch table for
 * it, since the host library does not link the Vulkan loader. It never changes once set up. */
#ifndef GTALLY_VULKAN_QUERIES_HOST_DEVICE_H
#define GTALLY_VULKAN_QUERIES_HOST_DEVICE_H

#include "vulkan/queries/memory.h"
#include "vulkan/queries/sampler_set.h"

#define GTALLY_HOST_DEVICE_FUNCTIONS(X) \
    X(AllocateCommandBuffers) \
    X(BeginCommandBuffer) \
    X(CmdPipelineBarrier) \
    X(CmdSetEvent) \
    X(CmdUpdateBuffer) \
    X(CreateCommandPool) \
    X(CreateEvent) \
    X(CreateFence) \
    X(DestroyCommandPool) \
    X(DestroyEvent) \
    X(DestroyFence) \
    X(EndCommandBuffer) \
    X(GetEventStatus) \
    X(QueueSubmit) \
    X(ResetEvent) \
    X(WaitForFences)

enum { GTALLY_MAX_QUEUE_FAMILIES = 32 };

typedef struct gtally_host_device {
    gtally_adapter *adapter;
    VkDevice handle;
    PFN_vkGetDeviceProcAddr get_proc_addr;
#define GTALLY_DECLARE_FUNCTION(name) PFN_vk##name name;
    GTALLY_HOST_DEVICE_FUNCTIONS(GTALLY_DECLARE_FUNCTION)
#undef GTALLY_DECLARE_FUNCTION
    gtally_allocator allocator;
    uint32_t family_count;
    VkQueueFamilyProperties families[GTALLY_MAX_QUEUE_FAMILIES];
} gtally_host_device;

gtally_status gtally_host_device_init(gtally_host_device *device, gtally_adapter *adapter,
                                      VkDevice handle, gtally_error *error);

gtally_status gtally_host_device_check_family(const gtally_host_device *device, uint32_t family,
                                              gtally_error *error);

/* GTALLY_OK for VK_SUCCESS. Otherwise the message says what could not be done. */
gtally_status gtally_check_vulkan(VkResult result, const char *action, gtally_error *error);

#endif
