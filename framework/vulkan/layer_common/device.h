/* A layer's state for a VkDevice. Every device is tracked, so that each hook finds the layer
 * beneath. Any thread: only the maps change after creation. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_DEVICE_H
#define GTALLY_VULKAN_LAYER_COMMON_DEVICE_H

#include "records/replay_guide.h"
#include "vulkan/layer_common/dispatch.h"
#include "vulkan/layer_common/instance.h"
#include "vulkan/layer_common/newer_commands.h"
#include "vulkan/queries/memory.h"
#include "vulkan/registry/commands.h"

typedef struct gtally_device {
    VkDevice handle;
    gtally_vulkan_adapter vulkan;
    PFN_vkGetDeviceProcAddr next_proc_addr;
    PFN_vkSetDeviceLoaderData set_loader_data; /* for a command buffer that a layer allocates */
    gtally_dispatch beneath;
    _Atomic(PFN_vkVoidFunction) newer_commands[GTALLY_MOST_NEWER_COMMANDS]; /* once used */
    gtally_allocator allocator;
    gtally_replay_guide *replay;                               /* NULL outside a replayer */
    uint32_t kept_features;                                    /* see kept_features.h */
    gtally_handle_map samplers, set_layouts, pipeline_layouts; /* as the layer describes them */
    bool keeps_statistics;                                     /* of pipelines; see executables.h */

    void *queues; /* an array of the layer's struct, in the order of VkDeviceCreateInfo */
    uint32_t queue_count;
    gtally_handle_map command_pools;
    gtally_handle_map shader_modules;
    gtally_handle_map pipelines;          /* shader objects too */
    gtally_handle_map deferred_creations; /* of pipelines, by their operation */

    gtally_handle_map buffer_sizes, image_sizes, view_sizes, swapchain_sizes; /* for sizes.h */

    /* For identity.h. */
    gtally_handle_map module_summaries, pass_formats, identities, shader_sets;
    pthread_mutex_t shader_set_lock; /* for adding one; it comes before the layer's locks */
    atomic_bool has_pipelines;
    /* For cached.h. Both maps go by the hash of what a program would give. */
    bool has_identifiers;
    gtally_handle_map identified_modules, cached_identities;
    pthread_mutex_t cache_lock; /* for adding to them */

    _Atomic(const char *) label_pattern; /* a layer may set it; see `is_label_chosen` */
} gtally_device;

/* From a VkDevice, a VkQueue or a VkCommandBuffer. */
static inline gtally_device *gtally_device_of(const void *handle)
{
    return gtally_handle_map_find(&gtally_all_handles.devices, gtally_dispatch_key(handle));
}

/* One call of vkCreateDevice. */
typedef struct gtally_device_creation {
    const VkDeviceCreateInfo *program;
    const VkDeviceCreateInfo *enabled; /* the program's, with what the layer needs */
    const VkAllocationCallbacks *allocator;
    VkDevice *handle;
} gtally_device_creation;

/* Makes the state for a new device, and has the layer create that. */
VkResult gtally_device_track(VkPhysicalDevice physical_device, gtally_device_creation *creation);

/* Has the driver create it. The program must get its device even if the driver refuses what the
 * layer added: `enabled` is then set back to `program`. */
VkResult gtally_device_create(gtally_device *device, gtally_device_creation *creation);

/* The layer beneath's function of that name, or NULL. */
PFN_vkVoidFunction gtally_device_function(const gtally_device *device, const char *name);

/* Puts a block from malloc into one of the device's maps of objects, to be freed when the program
 * destroys that object. False, with the block freed, if it is NULL or memory ran out. */
bool gtally_device_keep(gtally_handle_map *map, uint64_t key, void *block);

gtally_bind_point gtally_bind_point_of(VkPipelineBindPoint point);

#endif
