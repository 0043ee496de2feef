/* A VkCommandBuffer. The program lets one thread at a time use it and its pool. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_COMMAND_BUFFER_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_COMMAND_BUFFER_H

#include "vulkan/profiler_layer/objects/handles.h"
#include "vulkan/profiler_layer/recorder/recorder.h"

typedef struct gtally_command_buffer {
    const gtally_dispatch *next;
    gtally_recorder recorder;
    /* What it holds; NULL or empty if nothing that we follow. Submits take their own references. */
    gtally_recording *recording;
    VkCommandBuffer handle;
    struct gtally_command_pool *pool;
    bool is_secondary;
    struct gtally_command_buffer *earlier, *later; /* in its pool */
} gtally_command_buffer;

/* NULL only for a handle that is not valid. */
static inline gtally_command_buffer *gtally_command_buffer_of(VkCommandBuffer handle)
{
    return gtally_handle_map_find(&gtally_all_handles.command_buffers, GTALLY_KEY(handle));
}

/* Those that the program did not destroy before their device. */
void gtally_command_pools_forget(gtally_device *device);

#endif
