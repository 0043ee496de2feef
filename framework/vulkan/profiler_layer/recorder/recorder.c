#include "vulkan/profiler_layer/recorder/recorder.h"

#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/recorder/passes.h"
#include "vulkan/profiler_layer/recorder/queries.h"
#include "vulkan/profiler_layer/recorder/samples.h"

#include <stdlib.h>
#include <sys/param.h>

/* A program with no frames takes the passes in turn by its primary command buffers. */
static uint32_t choose_sampler_set(gtally_measured_device *device, bool is_secondary)
{
    if (device->set_count == 1)
        return 0;
    const uint64_t frame = device->progress.frame;
    if (frame)
        return (uint32_t)(frame % device->set_count);
    return (is_secondary ? device->rotations : device->rotations++) % device->set_count;
}

static void list_abilities(gtally_recorder *recorder)
{
    gtally_sampler_mask too_coarse = 0;
    for (uint32_t i = 0; i < recorder->set->sampler_count; i++) {
        const gtally_pass_sampler *planned = recorder->set->samplers[i].planned;
        if (planned->finest_scope == GTALLY_SCOPE_RENDER_PASS)
            recorder->outside_passes_only |= 1U << i;
        else if (planned->finest_scope != GTALLY_SCOPE_EVENT &&
                 !(planned->flags & GTALLY_SAMPLER_IN_PROGRAM))
            too_coarse |= 1U << i;
    }
    for (uint32_t i = 0; i < GTALLY_WORK_CLASSES; i++)
        recorder->measuring[i] =
            gtally_sampler_set_measuring(recorder->set, recorder->family->index, 1U << i) &
            ~too_coarse;
}

static gtally_nearness nearness_of_window(const gtally_measured_device *device)
{
    /* How far ahead of its submit a buffer may be recorded. */
    enum { LEAD_FRAMES = 3, LEAD_SUBMITS = 64 };
    const gtally_window *window = &device->process->window;
    const gtally_layer_settings *settings = window->settings;
    uint64_t submits = 0;
    for (uint32_t i = 0; settings->first_submit && i < device->base.queue_count; i++)
        submits = MAX(submits, device->queues[i].submit_count);
    if (device->progress.frame + LEAD_FRAMES < settings->first_frame ||
        submits + LEAD_SUBMITS < settings->first_submit ||
        (!window->started && settings->start.type == GTALLY_TRIGGER_FILE))
        return GTALLY_FAR_FROM_WINDOW;
    return gtally_window_is_open(window, device->progress.frame) &&
                   submits >= settings->first_submit
               ? GTALLY_IN_WINDOW
               : GTALLY_NEAR_WINDOW;
}

static void choose_cuts(gtally_recorder *recorder, VkCommandBufferUsageFlags usage)
{
    gtally_measured_device *device = recorder->device;
    recorder->times_whole_passes = device->times_whole_passes;
    if (recorder->times_whole_passes)
        recorder->outside_passes_only |= recorder->family->chained;
    /* A pause costs hundreds of timestamps, and this buffer will run before the window. */
    if ((usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) &&
        nearness_of_window(device) == GTALLY_FAR_FROM_WINDOW)
        recorder->pause_ns = 0;
    recorder->shares_timestamps = recorder->sampling == GTALLY_SAMPLE_AUTO && !recorder->pause_ns &&
                                  recorder->family->chained &&
                                  device->can_share[recorder->set_index];
    if (recorder->shares_timestamps)
        gtally_sharing_begin(&recorder->sharing, &device->budget,
                             !(usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT),
                             nearness_of_window(device));
}

/* A buffer that may run again before it has finished needs a reset between its runs. */
static gtally_sampler_mask unresettable(const gtally_recorder *recorder, bool is_secondary)
{
    const gtally_family_samplers *family = recorder->family;
    if (!recorder->recording->is_simultaneous)
        return 0;
    if (!is_secondary)
        return family->host_reset;
    return recorder->place.in_pass ? family->usable : family->host_reset | family->reset_apart;
}

void gtally_recorder_begin(gtally_recorder *recorder, gtally_recording *recording,
                           const gtally_command_buffer *buffer,
                           const VkCommandBufferBeginInfo *begin)
{
    gtally_measured_device *device = recording->device;
    const uint32_t set = choose_sampler_set(device, buffer->is_secondary);
    *recorder = (gtally_recorder){
        .recording = recording,
        .device = device,
        .commands = buffer->handle,
        .set = device->sets[set],
        .family = &device->sets[set]->families[buffer->pool->family],
        .set_index = (uint16_t)set,
        .sampling = device->process->settings.sampling,
        .pause_ns = (uint32_t)device->process->settings.pause_ns,
        .chooses_pipelines = device->process->settings.pipeline != NULL,
        .place = GTALLY_OUTSIDE_PASS,
        .slots_expected = recorder->slots_taken,
    };
    list_abilities(recorder);
    choose_cuts(recorder, begin->flags);
    recorder->recording->is_simultaneous =
        begin->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    if (buffer->is_secondary && begin->pInheritanceInfo) {
        gtally_recorder_inherit_queries(recorder, begin->pInheritanceInfo);
        if (begin->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
            gtally_recorder_inherit_pass(recorder, begin->pInheritanceInfo);
    }
    if (buffer->pool->is_protected) {
        recorder->withheld = recorder->family->usable;
        recorder->withheld_reason = GTALLY_MISSING_UNSUPPORTED;
        return;
    }
    recorder->withheld = unresettable(recorder, buffer->is_secondary);
    recorder->withheld_reason = GTALLY_MISSING_REUSED;
    /* A secondary may run under a primary of any pass, and so beside that pass's pool. */
    const gtally_sampler_mask primary_only =
        recorder->family->primary_only | (device->set_count > 1 ? recorder->set->single_pool : 0);
    if (buffer->is_secondary && primary_only) {
        recorder->withheld_reason =
            recorder->withheld ? GTALLY_MISSING_REUSED : GTALLY_MISSING_SCOPE;
        recorder->withheld |= primary_only;
    }
    /* It is still followed, since it may execute secondaries whose queries need their resets. */
    if (gtally_window_is_over(&device->process->window, device->progress.frame))
        recorder->withheld = recorder->family->usable;
    if (!buffer->is_secondary)
        gtally_sampler_set_cmd_prepare(recorder->set, buffer->pool->family, buffer->handle);
}

void gtally_recorder_end(gtally_recorder *recorder)
{
    gtally_recorder_close_sample(recorder);
    gtally_recorder_close_slots(recorder);
    gtally_recorder_abandon(recorder);
}

void gtally_recorder_abandon(gtally_recorder *recorder)
{
    recorder->recording = NULL;
    gtally_handle_map_clear(&recorder->latest_uses, NULL);
    free(recorder->pushes.items);
    recorder->pushes.items = NULL;
}
