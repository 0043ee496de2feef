/* A VkCommandBuffer, and the list of what it holds. One thread at a time. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_COMMAND_BUFFER_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_COMMAND_BUFFER_H

#include "util/arena.h"
#include "vulkan/inspector_layer/device.h"
#include "vulkan/layer_common/label_path.h"

typedef struct gtally_stage {
    VkShaderStageFlagBits stage;
    const void *facts; /* the tool's */
} gtally_stage;

/* The shaders of a pipeline, or a set of shader objects. */
typedef struct gtally_stages {
    uint32_t count;
    gtally_stage items[];
} gtally_stages;

typedef enum gtally_bind_point {
    GTALLY_BIND_GRAPHICS,
    GTALLY_BIND_COMPUTE,
    GTALLY_BIND_RAYS,
    GTALLY_BIND_NONE
} gtally_bind_point;

gtally_bind_point gtally_bind_point_of(VkPipelineBindPoint point);

typedef enum gtally_entry_type {
    GTALLY_ENTRY_EVENT,
    GTALLY_ENTRY_NOTE, /* a tool's */
    GTALLY_ENTRY_OPEN_LABEL,
    GTALLY_ENTRY_CLOSE_LABEL,
    GTALLY_ENTRY_SECONDARY
} gtally_entry_type;

typedef struct gtally_entry {
    gtally_entry_type type;
    gtally_command command;
    gtally_work work;
    gtally_bind_point point;     /* whose shaders the event runs */
    const gtally_stages *stages; /* NULL if it runs none, or none that are known */
    /* Of all events in the buffer up to this one, with their counts and labels. It is the same in
     * each run of a repeatable program, whichever thread comes first. */
    uint64_t fingerprint;
    void *data; /* of an event or a note, the tool's */
} gtally_entry;

typedef struct gtally_command_buffer {
    VkCommandBuffer handle;
    gtally_device *device;
    bool is_secondary;

    /* Of the present recording. */
    VkCommandBufferUsageFlags usage;
    GTALLY_ARRAY(gtally_entry) entries;
    gtally_arena arena;
    void *tool_state;          /* in the arena; NULL at first */
    gtally_label_stack labels; /* those that it has opened itself */
    const gtally_stages *bound[GTALLY_BIND_NONE];
    uint64_t fingerprint;
    bool will_suspend; /* the latest dynamic rendering ends with its pass suspended */

    struct gtally_command_pool *pool;
    struct gtally_command_buffer *prev, *next; /* in its pool */
} gtally_command_buffer;

gtally_command_buffer *gtally_command_buffer_of(VkCommandBuffer handle);

void gtally_command_buffer_add(gtally_command_buffer *buffer, gtally_entry entry);

/* Zeroed, and lasting as long as the recording. NULL, and noted, if memory ran out. */
void *gtally_command_buffer_allocate(gtally_command_buffer *buffer, size_t bytes);

#endif
