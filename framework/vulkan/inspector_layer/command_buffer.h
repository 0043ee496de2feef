/* What the inspector layer adds to a command buffer: the list of what it holds. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_COMMAND_BUFFER_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_COMMAND_BUFFER_H

#include "util/arena.h"
#include "vulkan/inspector_layer/device.h"
#include "vulkan/layer_common/command_buffer.h"

typedef struct gtally_stage {
    VkShaderStageFlagBits stage;
    const void *facts; /* the tool's */
    uint64_t key;      /* as in gtally_passing_shader */
    bool uses_heaps;
} gtally_stage;

/* The shaders of a pipeline, or a set of shader objects. */
typedef struct gtally_stages {
    uint32_t count;
    gtally_stage items[];
} gtally_stages;

/* From malloc. NULL if memory ran out. */
gtally_stages *gtally_stages_copy(const gtally_stages *stages);

/* Those that run at a bind point. */
VkShaderStageFlags gtally_stages_at(gtally_bind_point point);

/* What one execution of device-generated commands runs. */
typedef struct gtally_generation {
    gtally_bind_point point;
    const gtally_stages *stages; /* all that it may run; NULL if they are not known */
    uint64_t layout;             /* its VkIndirectCommandsLayoutEXT, or 0 */
    bool changes_shaders;
    bool is_preprocessed;
} gtally_generation;

typedef enum gtally_command_entry_type {
    GTALLY_COMMAND_EVENT,
    GTALLY_COMMAND_NOTE, /* a tool's */
    GTALLY_COMMAND_OPEN_LABEL,
    GTALLY_COMMAND_CLOSE_LABEL,
    GTALLY_COMMAND_SECONDARY
} gtally_command_entry_type;

typedef struct gtally_command_entry {
    gtally_command_entry_type type;
    gtally_command command;
    gtally_work work;
    gtally_bind_point point;          /* whose shaders the event runs */
    const gtally_stages *stages;      /* NULL if it runs none, or none that are known */
    struct gtally_identity *identity; /* likewise, or if the tool names no pipelines */
    /* Of all events in the buffer up to this one, with their counts and labels. It is the same in
     * each run of a repeatable program, whichever thread comes first. */
    uint64_t fingerprint;
    void *data; /* of an event or a note, the tool's */
} gtally_command_entry;

typedef struct gtally_inspected_commands {
    gtally_command_buffer base;
    gtally_inspected_device *device;

    /* Of the present recording. */
    GTALLY_ARRAY(gtally_command_entry) entries;
    gtally_arena arena;
    void *tool_state; /* in the arena; NULL at first */
    const gtally_stages *bound[GTALLY_BIND_NONE];
    gtally_generation generation; /* of the latest such event */
    uint64_t fingerprint;
    gtally_command_entry event; /* that is being recorded */
} gtally_inspected_commands;

static inline gtally_inspected_commands *gtally_inspected_commands_of(VkCommandBuffer handle)
{
    return (gtally_inspected_commands *)gtally_command_buffer_of(handle);
}

/* With what the buffer has bound now. */
gtally_generation gtally_generation_of(const gtally_inspected_commands *buffer,
                                       const VkGeneratedCommandsInfoEXT *info);

void gtally_commands_add(gtally_inspected_commands *buffer, gtally_command_entry entry);

/* Zeroed, and lasting as long as the recording. NULL, and noted, if memory ran out. */
void *gtally_commands_allocate(gtally_inspected_commands *buffer, size_t bytes);

/* Its `tool_state`, of at most GTALLY_TOOL_STATE_BYTES, which starts as zeros. Never NULL. */
enum { GTALLY_TOOL_STATE_BYTES = 512 };
void *gtally_tool_state_of(gtally_inspected_commands *buffer, size_t bytes);

#endif
