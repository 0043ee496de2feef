/* A layer's state for a VkCommandBuffer and its VkCommandPool. The program lets one thread at a
 * time use a pool and its buffers. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_COMMAND_BUFFER_H
#define GTALLY_VULKAN_LAYER_COMMON_COMMAND_BUFFER_H

#include "records/format.h"
#include "vulkan/layer_common/device.h"
#include "vulkan/layer_common/label_path.h"
#include "vulkan/layer_common/targets.h"

/* A place for each bit of VkShaderStageFlags, up to the mesh shader's. */
enum { GTALLY_SHADER_SLOTS = 8 };

/* What a command's own arguments ask for. */
typedef struct gtally_direct_counts {
    uint64_t groups;
    uint64_t vertices;
    uint64_t bytes;
    uint64_t rays;
} gtally_direct_counts;

typedef struct gtally_command_pool {
    uint32_t family;
    bool is_protected;
    struct gtally_command_buffer *buffers;
} gtally_command_pool;

typedef struct gtally_command_buffer {
    VkCommandBuffer handle;
    gtally_device *device;
    gtally_command_pool *pool;
    struct gtally_command_buffer *prev, *next; /* in its pool */
    bool is_secondary;

    /* Of the present recording. */
    bool will_suspend; /* the latest dynamic rendering ends with its pass suspended */
    VkCommandBufferUsageFlags usage;
    VkRenderPass render_pass; /* the latest that it began */
    uint32_t subpass;
    gtally_attachments attachments; /* of its latest subpass or rendering, or that it continues */
    /* What is bound, for gtally_bound_identity. Graphics shader objects are in `shaders`. */
    struct gtally_identity *identities[GTALLY_BIND_NONE];
    struct gtally_identity *shaders[GTALLY_SHADER_SLOTS];
    /* Only while the device has a `label_pattern`: the buffer's open labels, and whether a pipeline
     * that is named after the innermost would match. If that changes, the layer's `bind_pipeline`
     * is called again, with no `kept`. */
    gtally_label_stack labels;
    bool is_label_chosen;
    /* Of the latest work command. */
    gtally_grid grid;
    gtally_direct_counts counts;
} gtally_command_buffer;

/* NULL only for a handle that is not valid. */
static inline gtally_command_buffer *gtally_command_buffer_of(VkCommandBuffer handle)
{
    return gtally_handle_map_find(&gtally_all_handles.command_buffers, GTALLY_KEY(handle));
}

/* Those that the program did not destroy before their device. */
void gtally_command_pools_forget(gtally_device *device);

#endif
