/* A VkDevice. Every device is tracked, so that each hook finds the layer beneath; one that is not
 * measured has no `process`, and nothing after that field is used. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_DEVICE_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_DEVICE_H

#include "vulkan/layer_common/handle_map.h"
#include "vulkan/profiler_layer/collect/collector.h"
#include "vulkan/profiler_layer/loader/dispatch.h"
#include "vulkan/profiler_layer/process/process.h"
#include "vulkan/profiler_layer/recorder/slots.h"
#include "vulkan/queries/readback.h"

#include <vulkan/vk_layer.h>

typedef struct gtally_device {
    VkDevice handle;
    gtally_vulkan_adapter vulkan;
    PFN_vkGetDeviceProcAddr next_proc_addr;
    PFN_vkSetDeviceLoaderData set_loader_data;
    gtally_dispatch next;
    struct gtally_queue *queues;
    uint32_t queue_count;
    gtally_handle_map command_pools;

    gtally_process *process;
    struct gtally_device *next_measured;
    uint32_t number;
    gtally_adapter *adapter;
    gtally_plan *plan;
    gtally_sampler_set **sets; /* one, or one for each pass when rotating */
    uint32_t set_count;
    atomic_uint rotations; /* how many buffers took a pass before the first frame ended */
    _Atomic uint64_t frame;
    atomic_bool has_render_passes; /* in any command buffer so far */
    gtally_handle_map pipelines;   /* shader objects too */
    gtally_handle_map shader_modules;
    gtally_handle_map kept_modules; /* the hashes of those that are in the records */
    gtally_handle_map render_passes;
    gtally_handle_map query_pools;
    gtally_slot_store slots;
    gtally_allocator allocator;
    gtally_readback readback;
    gtally_collector collector;
    atomic_bool noted_memory;
    atomic_bool noted_readback;
} gtally_device;

/* From a VkDevice, a VkQueue or a VkCommandBuffer. */
gtally_device *gtally_device_of(const void *handle);

/* The layer's vkCreateDevice. */
VKAPI_ATTR VkResult VKAPI_CALL gtally_device_create(VkPhysicalDevice physical_device,
                                                    const VkDeviceCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDevice *handle);

/* Tells the user, once, that measurements were lost for want of memory. Any thread. */
void gtally_device_note_memory(gtally_device *device);

#endif
