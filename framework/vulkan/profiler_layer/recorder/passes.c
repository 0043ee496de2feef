#include "vulkan/profiler_layer/recorder/passes.h"

#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/render_pass.h"
#include "vulkan/profiler_layer/recorder/events.h"
#include "vulkan/profiler_layer/recorder/samples.h"
#include "vulkan/queries/chain.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A query in a multiview pass takes one slot for each view. */
static gtally_place inside_pass(uint32_t view_mask, bool is_sealed)
{
    return (gtally_place){.in_pass = true,
                          .is_sealed = is_sealed,
                          .views = (uint8_t)(view_mask ? __builtin_popcount(view_mask) : 1)};
}

static gtally_place inside_subpass(const gtally_recorder *recorder, VkSubpassContents contents)
{
    const gtally_render_pass *pass = recorder->render_pass;
    if (!pass || recorder->subpass >= pass->subpass_count)
        return inside_pass(0, true);
    return inside_pass(pass->view_masks[recorder->subpass],
                       contents == VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
}

static void find_pass(gtally_recorder *recorder, VkRenderPass handle, uint32_t subpass)
{
    recorder->render_pass =
        gtally_handle_map_find(&recorder->device->render_passes, GTALLY_KEY(handle));
    recorder->subpass = subpass;
}

void gtally_recorder_inherit_pass(gtally_recorder *recorder,
                                  const VkCommandBufferInheritanceInfo *inheritance)
{
    if (inheritance->renderPass) {
        find_pass(recorder, inheritance->renderPass, inheritance->subpass);
        recorder->place = inside_subpass(recorder, VK_SUBPASS_CONTENTS_INLINE);
        return;
    }
    const VkCommandBufferInheritanceRenderingInfo *rendering = gtally_chain_find(
        inheritance->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    recorder->place = inside_pass(rendering ? rendering->viewMask : 0, false);
}

static bool is_ordinary(gtally_place place)
{
    return !place.is_sealed && place.views == 1;
}

static gtally_place inside_rendering(const VkRenderingInfo *info)
{
    const bool only_secondaries =
        (info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) &&
        !(info->flags & VK_RENDERING_CONTENTS_INLINE_BIT_KHR);
    gtally_place place = inside_pass(info->viewMask, only_secondaries);
    place.will_suspend = info->flags & VK_RENDERING_SUSPENDING_BIT;
    return place;
}

/* Gives the place that the edge leads to. */
static gtally_place cross(gtally_recorder *recorder, const gtally_pass_edge *edge)
{
    switch (edge->type) {
    case GTALLY_BEGINS_PASS:
        find_pass(recorder, edge->pass->renderPass, 0);
        return inside_subpass(recorder, edge->contents);
    case GTALLY_BEGINS_SUBPASS:
        recorder->subpass++;
        return inside_subpass(recorder, edge->contents);
    case GTALLY_BEGINS_RENDERING:
        recorder->recording->has_rendering = true;
        recorder->recording->ends_suspended = false;
        return inside_rendering(edge->rendering);
    default:
        recorder->recording->ends_suspended |= !edge->command;
        return edge->command ? GTALLY_OUTSIDE_PASS : GTALLY_SUSPENDED;
    }
}

/* One subpass, with no secondaries, in this command buffer alone. */
static bool opens_plain_pass(const gtally_recorder *recorder, const gtally_pass_edge *edge)
{
    if (edge->type == GTALLY_BEGINS_RENDERING)
        return edge->rendering->flags == 0;
    return edge->type == GTALLY_BEGINS_PASS && edge->contents == VK_SUBPASS_CONTENTS_INLINE &&
           recorder->render_pass && recorder->render_pass->subpass_count == 1;
}

static uint32_t hash_attachment(uint32_t hash, const VkRenderingAttachmentInfo *attachment)
{
    if (!attachment || !attachment->imageView)
        return hash;
    const uint32_t parts[] = {attachment->loadOp, attachment->storeOp, attachment->resolveMode};
    return (uint32_t)XXH3_64bits_withSeed(parts, sizeof parts, hash);
}

/* Passes of one size differ much in cost, by their attachments and what they do with them. */
static uint32_t hash_pass(const gtally_pass_edge *edge, gtally_grid area)
{
    uint32_t hash = (uint32_t)XXH3_64bits_withSeed(
        &area, sizeof area, edge->pass ? GTALLY_KEY(edge->pass->renderPass) : 0);
    const VkRenderingInfo *info = edge->rendering;
    for (uint32_t i = 0; info && i < info->colorAttachmentCount; i++)
        hash = hash_attachment(hash, &info->pColorAttachments[i]);
    return info ? hash_attachment(hash + 1, info->pDepthAttachment) : hash;
}

static void follow_pass(gtally_recorder *recorder, const gtally_pass_edge *edge)
{
    recorder->work = GTALLY_WORK_PASS;
    recorder->point = GTALLY_BIND_NONE;
    recorder->grid = (gtally_grid){0};
    recorder->counts = (gtally_direct_counts){0};
    if (!edge->pass && !edge->rendering)
        return;
    const VkExtent2D size =
        (edge->pass ? edge->pass->renderArea : edge->rendering->renderArea).extent;
    recorder->grid = (gtally_grid){size.width, size.height, 0};
    recorder->pass_hash = hash_pass(edge, recorder->grid);
}

void gtally_measure_edge(gtally_command_buffer *base, const gtally_pass_edge *edge)
{
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (!recorder)
        return;
    const gtally_place after = recorder->after_edge = cross(recorder, edge);
    const gtally_sampler_mask confined = recorder->family->usable & ~recorder->family->crossing;
    const gtally_sampler_mask of_passes = recorder->measuring[__builtin_ctz(GTALLY_WORK_PASS)];
    const bool joins_events =
        recorder->shares_timestamps || !gtally_tells_pipelines_apart(recorder->sampling);
    const bool passes_through = joins_events && !recorder->times_whole_passes && !confined &&
                                is_ordinary(recorder->place) && is_ordinary(after);
    /* Samplers that cannot cross an edge see a load and a store only from around the whole pass. */
    const bool spans =
        (recorder->sampling == GTALLY_SAMPLE_SUBMITS || recorder->times_whole_passes) &&
        opens_plain_pass(recorder, edge) && confined && !(confined & ~of_passes);
    follow_pass(recorder, edge);
    recorder->edge_has_own_sample = false;
    if (!edge->command) {
        gtally_recorder_break_chain(recorder);
    } else if (recorder->chooses_pipelines && !recorder->times_whole_passes) {
        gtally_recorder_leave_out_event(recorder);
    } else if (recorder->spans_pass || spans || passes_through) {
        if (spans && recorder->times_whole_passes)
            gtally_recorder_close_sample(recorder);
        gtally_recorder_begin_event(recorder, edge->command);
        recorder->spans_pass = (recorder->spans_pass || spans) && after.in_pass;
    } else {
        gtally_recorder_begin_crossing(recorder, edge->command, after);
        recorder->edge_has_own_sample = true;
    }
    if (after.is_sealed && after.will_suspend)
        gtally_recorder_close_slots(recorder);
}

void gtally_measure_edge_end(gtally_command_buffer *base)
{
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (!recorder)
        return;
    recorder->place = recorder->after_edge;
    if (recorder->family->awaited)
        recorder->device->has_render_passes = true;
    if (!recorder->place.in_pass)
        recorder->pass_hash = 0;
    if (recorder->edge_has_own_sample)
        gtally_recorder_end_crossing(recorder);
    else if (recorder->times_whole_passes && !recorder->place.in_pass)
        gtally_recorder_end_spanned_pass(recorder);
}
