/* What the profiler layer adds to a command buffer: the queries that it has recorded there. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_COMMAND_BUFFER_H
#define GTALLY_VULKAN_PROFILER_LAYER_OBJECTS_COMMAND_BUFFER_H

#include "vulkan/layer_common/command_buffer.h"
#include "vulkan/profiler_layer/recorder/recorder.h"

typedef struct gtally_measured_commands {
    gtally_command_buffer base;
    gtally_recorder recorder;
    /* What it holds; NULL or empty if nothing that we follow. Submits take their own references. */
    gtally_recording *recording;
} gtally_measured_commands;

static inline gtally_measured_commands *gtally_measured_commands_of(VkCommandBuffer handle)
{
    return (gtally_measured_commands *)gtally_command_buffer_of(handle);
}

/* NULL unless the layer is following the buffer now. */
static inline gtally_recorder *gtally_recorder_of(gtally_command_buffer *base)
{
    gtally_recorder *recorder = &((gtally_measured_commands *)base)->recorder;
    return recorder->recording ? recorder : NULL;
}

#endif
