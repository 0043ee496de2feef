/* Lists a command buffer's events, labels and secondaries as they are recorded. */
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/naming.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

void gtally_commands_add(gtally_inspected_commands *buffer, gtally_command_entry entry)
{
    if (buffer->device->tool->visit)
        gtally_log_memory(GTALLY_APPEND(&buffer->entries, entry));
}

void *gtally_commands_allocate(gtally_inspected_commands *buffer, size_t bytes)
{
    void *memory = gtally_arena_allocate(&buffer->arena, 1, bytes);
    gtally_log_memory(memory);
    return memory;
}

/* Without memory for it the run has failed, and any will do. */
void *gtally_tool_state_of(gtally_inspected_commands *buffer, size_t bytes)
{
    static _Thread_local _Alignas(max_align_t) char spare[GTALLY_TOOL_STATE_BYTES];
    if (!buffer->tool_state)
        buffer->tool_state = gtally_commands_allocate(buffer, bytes);
    return buffer->tool_state ? buffer->tool_state : spare;
}

void gtally_inspected_commands_reset(gtally_command_buffer *base, bool is_freed)
{
    (void)is_freed;
    gtally_inspected_commands *buffer = (gtally_inspected_commands *)base;
    free(buffer->entries.items);
    gtally_arena_release(&buffer->arena);
    *buffer = (gtally_inspected_commands){*base, .device = (gtally_inspected_device *)base->device};
}

static void mix(gtally_inspected_commands *buffer, uint64_t number)
{
    buffer->fingerprint = (buffer->fingerprint + number + 1) * UINT64_C(0x9e3779b97f4a7c15);
    buffer->fingerprint ^= buffer->fingerprint >> 32;
}

bool gtally_inspect_work(gtally_command_buffer *base, gtally_command command, uint32_t count)
{
    gtally_inspected_commands *buffer = (gtally_inspected_commands *)base;
    const gtally_tool *tool = buffer->device->tool;
    if (gtally_replay_guide_is_own_command(base->device->replay)) {
        buffer->event = (gtally_command_entry){0};
        return true;
    }
    const gtally_bind_point point = command ? gtally_commands[command].point : GTALLY_BIND_NONE;
    const gtally_generation *generation = &buffer->generation;
    /* The profiler layer adds such copies of its own, as many as its counters need. */
    if (command != GTALLY_CmdCopyQueryPoolResults) {
        mix(buffer, count);
        mix(buffer, command);
    }
    buffer->event =
        (gtally_command_entry){.type = GTALLY_COMMAND_EVENT,
                               .command = command,
                               .work = gtally_commands[command].work,
                               .point = point,
                               .stages = point == GTALLY_BIND_NONE ? NULL : buffer->bound[point],
                               .identity = gtally_inspected_identity(buffer, point),
                               .fingerprint = buffer->fingerprint};
    if (buffer->event.work == GTALLY_WORK_GENERATED) {
        buffer->event.point = generation->point;
        buffer->event.stages = generation->stages;
        buffer->event.identity = generation->changes_shaders
                                     ? NULL
                                     : gtally_inspected_identity(buffer, generation->point);
    }
    return !command || !tool->before_event || tool->before_event(buffer, &buffer->event);
}

void gtally_inspect_edge(gtally_command_buffer *base, const gtally_pass_edge *edge)
{
    gtally_inspect_work(base, edge->command, 0);
}

void gtally_inspect_event_end(gtally_command_buffer *base)
{
    gtally_inspected_commands *buffer = (gtally_inspected_commands *)base;
    if (!buffer->event.command)
        return;
    gtally_commands_add(buffer, buffer->event);
    if (buffer->device->tool->after_event)
        buffer->device->tool->after_event(buffer, &buffer->event);
}

void gtally_inspect_label(gtally_command_buffer *base, gtally_label_action action, const char *text)
{
    gtally_inspected_commands *buffer = (gtally_inspected_commands *)base;
    if (action == GTALLY_LABEL_CLOSE)
        gtally_commands_add(buffer, (gtally_command_entry){.type = GTALLY_COMMAND_CLOSE_LABEL});
    if (action != GTALLY_LABEL_OPEN)
        return;
    char *copy = gtally_arena_text(&buffer->arena, text);
    buffer->fingerprint = XXH3_64bits_withSeed(text, strlen(text), buffer->fingerprint);
    if (gtally_log_memory(copy))
        gtally_commands_add(
            buffer, (gtally_command_entry){.type = GTALLY_COMMAND_OPEN_LABEL, .data = copy});
}

GTALLY_COMMAND_HOOK(CmdExecuteCommands)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(commandBuffer);
    for (uint32_t i = 0; i < commandBufferCount; i++) {
        gtally_inspected_commands *secondary = gtally_inspected_commands_of(pCommandBuffers[i]);
        buffer->base.will_suspend |= secondary->base.will_suspend;
        gtally_commands_add(
            buffer, (gtally_command_entry){.type = GTALLY_COMMAND_SECONDARY, .data = secondary});
    }
    buffer->base.device->beneath.CmdExecuteCommands(GTALLY_ARGUMENTS_CmdExecuteCommands);
}

const gtally_hook gtally_inspected_commands_hooks[] = {GTALLY_HOOK(CmdExecuteCommands), {0}};
