/* Commands that are no events, but cut a sample or bear on what is recorded after them. */
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

#define SCOPE_HOOK(name, action) \
    GTALLY_COMMAND_HOOK(name) \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(commandBuffer); \
        gtally_recorder *recorder = gtally_recorder_of(buffer); \
        if (recorder) \
            (action); \
        buffer->device->beneath.name(GTALLY_ARGUMENTS_##name); \
    }

/* A wait for a VkEvent may be a wait for the host, which is no cost of the work after it. */
SCOPE_HOOK(CmdWaitEvents, gtally_recorder_break_chain(recorder))
SCOPE_HOOK(CmdWaitEvents2, gtally_recorder_break_chain(recorder))

SCOPE_HOOK(CmdPipelineBarrier, recorder->follows_barrier = true)
SCOPE_HOOK(CmdPipelineBarrier2, recorder->follows_barrier = true)

/* Video coding allows timestamps, which are chained, and no query to be active. */
static void code_video(gtally_recorder *recorder, bool is_coding)
{
    gtally_recorder_close_sample(recorder);
    recorder->forbidden = is_coding ? ~recorder->family->chained : 0;
}
SCOPE_HOOK(CmdBeginVideoCodingKHR, code_video(recorder, true))
SCOPE_HOOK(CmdEndVideoCodingKHR, code_video(recorder, false))

/* Per-tile execution allows neither. */
static void execute_per_tile(gtally_recorder *recorder, bool is_per_tile)
{
    gtally_recorder_break_chain(recorder);
    recorder->place.is_sealed = is_per_tile;
}
SCOPE_HOOK(CmdBeginPerTileExecutionQCOM, execute_per_tile(recorder, true))
SCOPE_HOOK(CmdEndPerTileExecutionQCOM, execute_per_tile(recorder, false))

const gtally_hook gtally_scope_hooks[] = {
    GTALLY_HOOK(CmdWaitEvents),
    GTALLY_HOOK(CmdWaitEvents2),
    GTALLY_HOOK(CmdPipelineBarrier),
    GTALLY_HOOK(CmdPipelineBarrier2),
    GTALLY_HOOK(CmdBeginVideoCodingKHR),
    GTALLY_HOOK(CmdEndVideoCodingKHR),
    GTALLY_HOOK(CmdBeginPerTileExecutionQCOM),
    GTALLY_HOOK(CmdEndPerTileExecutionQCOM),
    {0},
};
