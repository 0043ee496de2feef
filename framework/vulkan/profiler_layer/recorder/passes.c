#include "vulkan/profiler_layer/recorder/passes.h"

#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/render_pass.h"
#include "vulkan/profiler_layer/recorder/samples.h"
#include "vulkan/queries/chain.h"

/* A command that leads from one place to another. */
typedef struct edge {
    gtally_command command; /* none when a pass is suspended or resumed, which is no event */
    gtally_place after;
    bool opens_plain_pass; /* one subpass, with no secondaries, in this command buffer alone */
    bool has_own_sample;
} edge;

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

static void before_edge(gtally_recorder *recorder, edge *next)
{
    const gtally_sampler_mask confined = recorder->family->usable & ~recorder->family->crossing;
    const gtally_sampler_mask of_passes = recorder->measuring[__builtin_ctz(GTALLY_WORK_PASS)];
    const bool passes_through = recorder->sampling != GTALLY_SAMPLE_EVENTS && !confined &&
                                is_ordinary(recorder->place) && is_ordinary(next->after);
    /* Samplers that cannot cross an edge see a load and a store only from around the whole pass. */
    const bool spans = recorder->sampling == GTALLY_SAMPLE_SUBMITS && next->opens_plain_pass &&
                       confined && !(confined & ~of_passes);
    if (!next->command) {
        gtally_recorder_break_chain(recorder);
    } else if (recorder->spans_pass || spans || passes_through) {
        gtally_recorder_begin_event(recorder, next->command, GTALLY_WORK_PASS);
        recorder->spans_pass = (recorder->spans_pass || spans) && next->after.in_pass;
    } else {
        gtally_recorder_begin_crossing(recorder, next->command, next->after);
        next->has_own_sample = true;
    }
    if (next->after.is_sealed && next->after.will_suspend)
        gtally_recorder_close_slots(recorder);
}

static void after_edge(gtally_recorder *recorder, const edge *crossed)
{
    recorder->place = crossed->after;
    if (recorder->family->awaited)
        recorder->device->has_render_passes = true;
    if (crossed->has_own_sample)
        gtally_recorder_end_crossing(recorder);
}

static edge into_render_pass(gtally_recorder *recorder, gtally_command command,
                             const VkRenderPassBeginInfo *info, VkSubpassContents contents)
{
    find_pass(recorder, info->renderPass, 0);
    return (edge){.command = command,
                  .after = inside_subpass(recorder, contents),
                  .opens_plain_pass = contents == VK_SUBPASS_CONTENTS_INLINE &&
                                      recorder->render_pass &&
                                      recorder->render_pass->subpass_count == 1};
}

static edge into_next_subpass(gtally_recorder *recorder, gtally_command command,
                              VkSubpassContents contents)
{
    recorder->subpass++;
    return (edge){.command = command, .after = inside_subpass(recorder, contents)};
}

static edge out_of_pass(gtally_command command)
{
    return (edge){.command = command, .after = GTALLY_OUTSIDE_PASS};
}

static edge into_rendering(gtally_recorder *recorder, const VkRenderingInfo *info)
{
    const bool only_secondaries =
        (info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT) &&
        !(info->flags & GTALLY_RENDERING_CONTENTS_INLINE_BIT);
    edge next = {.command = info->flags & VK_RENDERING_RESUMING_BIT ? 0 : GTALLY_CmdBeginRendering,
                 .after = inside_pass(info->viewMask, only_secondaries),
                 .opens_plain_pass = info->flags == 0};
    next.after.will_suspend = info->flags & VK_RENDERING_SUSPENDING_BIT;
    recorder->recording->has_rendering = true;
    recorder->recording->ends_suspended = false;
    return next;
}

static edge out_of_rendering(gtally_recorder *recorder)
{
    if (!recorder->place.will_suspend)
        return out_of_pass(GTALLY_CmdEndRendering);
    recorder->recording->ends_suspended = true;
    return (edge){.after = GTALLY_SUSPENDED};
}

/* `the_edge` may use `recorder`, and is worked out only if that is following. */
#define EDGE_HOOK(name, parameters, arguments, the_edge) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name parameters \
    { \
        gtally_command_buffer *buffer = gtally_command_buffer_of(commands); \
        gtally_recorder *recorder = &buffer->recorder; \
        if (!recorder->recording) { \
            buffer->next->name arguments; \
            return; \
        } \
        edge crossed = the_edge; \
        before_edge(recorder, &crossed); \
        buffer->next->name arguments; \
        after_edge(recorder, &crossed); \
    }

EDGE_HOOK(CmdBeginRenderPass,
          (VkCommandBuffer commands, const VkRenderPassBeginInfo *info, VkSubpassContents contents),
          (commands, info, contents),
          into_render_pass(recorder, GTALLY_CmdBeginRenderPass, info, contents))
EDGE_HOOK(CmdNextSubpass, (VkCommandBuffer commands, VkSubpassContents contents),
          (commands, contents), into_next_subpass(recorder, GTALLY_CmdNextSubpass, contents))
EDGE_HOOK(CmdEndRenderPass, (VkCommandBuffer commands), (commands),
          out_of_pass(GTALLY_CmdEndRenderPass))

#define PROMOTED_HOOKS(suffix) \
    EDGE_HOOK(CmdBeginRenderPass2##suffix, \
              (VkCommandBuffer commands, const VkRenderPassBeginInfo *info, \
               const VkSubpassBeginInfo *begin), \
              (commands, info, begin), \
              into_render_pass(recorder, GTALLY_CmdBeginRenderPass2, info, begin->contents)) \
    EDGE_HOOK( \
        CmdNextSubpass2##suffix, \
        (VkCommandBuffer commands, const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end), \
        (commands, begin, end), \
        into_next_subpass(recorder, GTALLY_CmdNextSubpass2, begin->contents)) \
    EDGE_HOOK(CmdEndRenderPass2##suffix, (VkCommandBuffer commands, const VkSubpassEndInfo *end), \
              (commands, end), out_of_pass(GTALLY_CmdEndRenderPass2)) \
    EDGE_HOOK(CmdBeginRendering##suffix, (VkCommandBuffer commands, const VkRenderingInfo *info), \
              (commands, info), into_rendering(recorder, info)) \
    EDGE_HOOK(CmdEndRendering##suffix, (VkCommandBuffer commands), (commands), \
              out_of_rendering(recorder))
PROMOTED_HOOKS()
PROMOTED_HOOKS(KHR)

#define END_RENDERING_2_HOOK(suffix) \
    EDGE_HOOK(CmdEndRendering2##suffix, (VkCommandBuffer commands, const void *info), \
              (commands, info), out_of_rendering(recorder))
END_RENDERING_2_HOOK(EXT)
END_RENDERING_2_HOOK(KHR)

const gtally_hook gtally_pass_hooks[] = {
    GTALLY_HOOK(CmdBeginRenderPass),     GTALLY_HOOK(CmdBeginRenderPass2),
    GTALLY_HOOK(CmdBeginRenderPass2KHR), GTALLY_HOOK(CmdNextSubpass),
    GTALLY_HOOK(CmdNextSubpass2),        GTALLY_HOOK(CmdNextSubpass2KHR),
    GTALLY_HOOK(CmdEndRenderPass),       GTALLY_HOOK(CmdEndRenderPass2),
    GTALLY_HOOK(CmdEndRenderPass2KHR),   GTALLY_HOOK(CmdBeginRendering),
    GTALLY_HOOK(CmdBeginRenderingKHR),   GTALLY_HOOK(CmdEndRendering),
    GTALLY_HOOK(CmdEndRenderingKHR),     GTALLY_HOOK(CmdEndRendering2EXT),
    GTALLY_HOOK(CmdEndRendering2KHR),    {0},
};
