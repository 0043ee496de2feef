#include "vulkan/inspector_layer/experiments/fragment_shaders.h"
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/experiments/trial_params.h"
#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>

/* What became of a shader, as its `facts`; and of a command buffer's events, as its `tool_state`.
 * An experiment counts only once changed work is submitted. */
enum { CHANGED = 1 << 0, OUT_OF_REACH = 1 << 1, SHADED = 1 << 2 };

enum { FRAGMENT_CHANGES = GTALLY_CHANGE_CONSTANT_COLOR | GTALLY_CHANGE_EARLY_DEPTH };

static void replace(gtally_passing_shader *shader, const gtally_trial_params *params)
{
    const size_t bytes = params->word_count * sizeof(uint32_t);
    shader->new_words = malloc(bytes);
    if (!gtally_log_memory(shader->new_words))
        return;
    memcpy(shader->new_words, gtally_trial_replacement(), bytes);
    shader->new_word_count = params->word_count;
    shader->new_entry_point = params->entry_point;
}

static void take_shader(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    (void)device;
    const gtally_trial_params *params = gtally_trial_params_get();
    const bool is_fragment = shader->stage == VK_SHADER_STAGE_FRAGMENT_BIT;
    bool is_out_of_reach = false;
    if (gtally_trial_changes(GTALLY_CHANGE_REPLACE_SHADER) && shader->words &&
        shader->stage == params->stage && shader->hash == params->replaced_hash)
        replace(shader, params);
    else if (is_fragment && gtally_trial_changes(FRAGMENT_CHANGES))
        is_out_of_reach = !gtally_change_fragment_shader(shader, params->changes);
    /* A binary has the state and the samplers that it was made with. */
    is_out_of_reach |=
        !shader->words && ((!shader->object && gtally_trial_changes(GTALLY_CHANGE_VIEWPORT) &&
                            (shader->stage & gtally_stages_at(GTALLY_BIND_GRAPHICS))) ||
                           gtally_trial_changes(GTALLY_CHANGE_SMALLEST_MIP));
    gtally_change_embedded_samplers(shader);
    shader->facts = (const void *)(uintptr_t)((shader->new_words ? CHANGED : 0) |
                                              (is_out_of_reach ? OUT_OF_REACH : 0));
}

static uintptr_t *fate_of(gtally_inspected_commands *buffer)
{
    return gtally_tool_state_of(buffer, sizeof(uintptr_t));
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    if (!gtally_is_shading(event))
        return true;
    uintptr_t *fate = fate_of(buffer);
    *fate |= SHADED;
    const bool is_skipped =
        gtally_trial_changes(GTALLY_CHANGE_SKIP) && gtally_trial_skips(event->fingerprint);
    if (is_skipped ||
        (event->point == GTALLY_BIND_GRAPHICS && gtally_trial_changes(GTALLY_CHANGE_VIEWPORT)))
        *fate |= CHANGED;
    for (uint32_t i = 0; !is_skipped && event->stages && i < event->stages->count; i++)
        *fate |= (uintptr_t)event->stages->items[i].facts;
    return !is_skipped;
}

GTALLY_COMMAND_HOOK(CmdExecuteCommands)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(commandBuffer);
    for (uint32_t i = 0; i < commandBufferCount; i++) {
        const uintptr_t *fate = gtally_inspected_commands_of(pCommandBuffers[i])->tool_state;
        *fate_of(buffer) |= fate ? *fate : 0;
    }
    buffer->device->next.CmdExecuteCommands(GTALLY_ARGUMENTS_CmdExecuteCommands);
}

static void take_buffer(gtally_inspected_commands *buffer)
{
    static atomic_bool has_failed;
    const uintptr_t *fate = buffer->tool_state;
    if (fate && ((*fate & CHANGED) || ((*fate & SHADED) && gtally_samplers_are_changed())))
        gtally_trial_note_change();
    if (fate && (*fate & OUT_OF_REACH) && !atomic_exchange(&has_failed, true))
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "a shader ran unchanged, since the program gave no SPIR-V for it that can "
                        "be read; clear the program's shader cache");
}

static const gtally_hook own_hooks[] = {GTALLY_HOOK(CmdExecuteCommands), {0}};

const gtally_tool gtally_experiment_tool = {
    .name = GTALLY_EXPERIMENT_TOOL,
    .hooks =
        (const gtally_hook *const[]){gtally_viewport_hooks, gtally_sampler_hooks, own_hooks, NULL},
    .changes_shaders = true,
    .take_shader = take_shader,
    .before_event = before_event,
    .take_buffer = take_buffer,
};
