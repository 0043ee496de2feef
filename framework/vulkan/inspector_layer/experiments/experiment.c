#include "vulkan/inspector_layer/experiments/fragment_shaders.h"
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/experiments/trial_params.h"
#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>

/* Beyond the last level of any image. */
#define LAST_LEVEL 31.0F

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSampler(VkDevice handle,
                                                         const VkSamplerCreateInfo *given,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSampler *sampler)
{
    VkSamplerCreateInfo info = *given;
    /* These two kinds must stay at level 0. */
    if (gtally_trial_changes(GTALLY_CHANGE_SMALLEST_MIP) && !info.unnormalizedCoordinates &&
        !(info.flags & VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT)) {
        info.minLod = info.maxLod = LAST_LEVEL;
        gtally_trial_note_change();
    }
    return gtally_inspected_device_of(handle)->next.CreateSampler(handle, &info, allocator,
                                                                  sampler);
}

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
    if (gtally_trial_changes(GTALLY_CHANGE_REPLACE_SHADER) && shader->stage == params->stage &&
        shader->hash == params->replaced_hash)
        replace(shader, params);
    else if (shader->stage == VK_SHADER_STAGE_FRAGMENT_BIT &&
             gtally_trial_changes(GTALLY_CHANGE_CONSTANT_COLOR | GTALLY_CHANGE_EARLY_DEPTH))
        gtally_change_fragment_shader(shader, params->changes);
    if (shader->new_words)
        gtally_trial_note_change();
}

static bool before_event(gtally_inspected_commands *buffer, gtally_command_entry *event)
{
    (void)buffer;
    if (!gtally_trial_changes(GTALLY_CHANGE_SKIP) || !gtally_is_shading(event) ||
        !gtally_trial_skips(event->fingerprint))
        return true;
    gtally_trial_note_change();
    return false;
}

static const gtally_hook sampler_hooks[] = {GTALLY_HOOK(CreateSampler), {0}};

const gtally_tool gtally_experiment_tool = {
    .name = GTALLY_EXPERIMENT_TOOL,
    .hooks = (const gtally_hook *const[]){gtally_viewport_hooks, sampler_hooks, NULL},
    .changes_shaders = true,
    .take_shader = take_shader,
    .before_event = before_event,
};
