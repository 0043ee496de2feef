/* The hooks of the commands that are one event each. */
#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

#define WORK_COMMAND(name, kind, class, count, ...) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkCommandBuffer commands, \
                                                  GTALLY_PARAMETERS_##count(__VA_ARGS__)) \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(commands); \
        gtally_recorder *recorder = &buffer->recorder; \
        if (recorder->recording) \
            gtally_recorder_begin_event(recorder, GTALLY_##name, GTALLY_WORK_##class); \
        ((__typeof__(&hook_##name))buffer->next->work[GTALLY_##name])(commands, \
                                                                      GTALLY_ARGUMENTS_##count); \
        if (recorder->recording) \
            gtally_recorder_end_event(recorder); \
    }
#include "vulkan/registry/work_commands.def"
#undef WORK_COMMAND

const gtally_hook gtally_work_hooks[] = {
#define WORK_COMMAND(name, ...) GTALLY_HOOK(name),
#include "vulkan/registry/work_commands.def"
#undef WORK_COMMAND
    {0},
};
