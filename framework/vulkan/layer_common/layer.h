/* The base that both Vulkan layers stand on. It talks to the loader, tracks instances, devices,
 * queues, command buffers, pipelines and labels, and decides what an event is. So the layers number
 * a program's events alike, and their results can be joined.
 *
 * Each layer is a shared object of its own, which defines gtally_this_layer. Its structs for a
 * device, a queue and a command buffer start with the base's, which allocates them zeroed and frees
 * them. A callback runs on the program's thread, under the external synchronisation that Vulkan
 * asks of the call that caused it. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_LAYER_H
#define GTALLY_VULKAN_LAYER_COMMON_LAYER_H

#include "util/arena.h"
#include "vulkan/layer_common/batches.h"
#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/layer_common/hook.h"
#include "vulkan/layer_common/queue.h"

typedef enum gtally_label_action {
    GTALLY_LABEL_OPEN,
    GTALLY_LABEL_CLOSE, /* the innermost; it has no text */
    GTALLY_LABEL_INSERT
} gtally_label_action;

/* A command that enters or leaves a render pass or a subpass. */
typedef struct gtally_pass_edge {
    gtally_command command; /* 0 if it suspends or resumes a pass, which is no event */
    enum { GTALLY_BEGINS_PASS, GTALLY_BEGINS_SUBPASS, GTALLY_BEGINS_RENDERING, GTALLY_ENDS } type;
    const VkRenderPassBeginInfo *pass;
    VkSubpassContents contents;
    const VkRenderingInfo *rendering;
} gtally_pass_edge;

typedef struct gtally_layer {
    size_t device_bytes, queue_bytes, command_buffer_bytes;

    /* The layer's own hook for a device function, or NULL. It takes the place of the base's. */
    PFN_vkVoidFunction (*find_hook)(const char *name);

    /* Optional. See newer_commands.h. The text is for the user: the results are incomplete. */
    void (*note_newer_command)(const char *text);

    /* Changes a copy of the program's info, with memory that lasts through vkCreateInstance. */
    void (*amend_instance)(VkInstanceCreateInfo *info, gtally_arena *arena);
    void (*start_instance)(const gtally_instance *instance);

    /* Optional. Whether it wants the driver's statistics of pipelines; see executables.h. */
    bool (*wants_statistics)(void);

    /* Calls gtally_device_create. On failure it leaves nothing of its own behind. */
    VkResult (*create_device)(gtally_device *device, gtally_device_creation *creation);
    /* After its command buffers are freed, and before the driver destroys it. */
    void (*stop_device)(gtally_device *device);

    /* For a new buffer, and before the driver resets, begins or frees one. */
    void (*reset_commands)(gtally_command_buffer *buffer, bool is_freed);
    /* Optional. After the driver has begun it. */
    void (*begin_commands)(gtally_command_buffer *buffer, const VkCommandBufferBeginInfo *info);

    /* `kept` is what the layer gave gtally_device_keep for that handle, or NULL. */
    void (*bind_pipeline)(gtally_command_buffer *buffer, gtally_bind_point point, const void *kept);
    void (*bind_shader)(gtally_command_buffer *buffer, VkShaderStageFlagBits stage,
                        const void *kept);

    /* Before the driver has the label. The second is optional. */
    void (*label_commands)(gtally_command_buffer *buffer, gtally_label_action action,
                           const char *text);
    void (*label_queue)(gtally_queue *queue, gtally_label_action action, const char *text);

    /* Around a work command; false leaves it out. `count` is its first argument if that is a 32-bit
     * number, such as its vertices or workgroups, and otherwise 0. */
    bool (*begin_work)(gtally_command_buffer *buffer, gtally_command command, uint32_t count);
    void (*end_work)(gtally_command_buffer *buffer);
    void (*begin_edge)(gtally_command_buffer *buffer, const gtally_pass_edge *edge);
    void (*end_edge)(gtally_command_buffer *buffer);

    /* Calls gtally_batches_submit. */
    VkResult (*submit)(gtally_queue *queue, const gtally_batches *batches, VkFence fence);
} gtally_layer;

extern const gtally_layer gtally_this_layer __attribute__((visibility("hidden")));

#endif
