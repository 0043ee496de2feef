/* Following where a command buffer stands, and stepping out of a render pass for the copy. */
#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/queries/chain.h"

/* Zeroed, it is outside any pass. */
typedef struct place {
    bool in_pass;
    bool is_inherited;
    /* Beginning a multiview pass loses the bound state, and other structs in a pass's chain are not
     * copied. */
    bool is_unbreakable;
    uint32_t open_scopes; /* queries and the like, which must end in the subpass that began them */
    bool has_own_predicate;
    bool codes_video;

    const gtally_resumer *resumer; /* NULL in dynamic rendering */
    VkRenderPassBeginInfo begin;
    VkRenderPassAttachmentBeginInfo views;
    uint32_t subpass;
    VkSubpassContents contents;
    VkRenderingInfo rendering;

    bool is_pending; /* the copy is due as soon as the pass can be left */
    bool is_predicated;
} place;

static place *place_of(gtally_inspected_commands *buffer)
{
    _Static_assert(sizeof(place) <= GTALLY_TOOL_STATE_BYTES, "a place must fit");
    return gtally_tool_state_of(buffer, sizeof(place));
}

static const gtally_dispatch *driver_of(const gtally_inspected_commands *buffer)
{
    return &buffer->device->driver;
}

/* All that the pass drew is stored, for the next to load. */
static void step_out_and_copy(gtally_inspected_commands *buffer)
{
    const place *at = place_of(buffer);
    const gtally_dispatch *vk = driver_of(buffer);
    VkCommandBuffer commands = buffer->base.handle;
    if (!at->resumer) {
        vk->CmdEndRendering(commands);
        gtally_dump_copy(buffer);
        vk->CmdBeginRendering(commands, &at->rendering);
        return;
    }
    for (uint32_t i = at->subpass + 1; i < at->resumer->subpass_count; i++)
        vk->CmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    vk->CmdEndRenderPass(commands);
    gtally_dump_copy(buffer);
    vk->CmdBeginRenderPass(commands, &at->begin, at->contents);
    for (uint32_t i = 0; i < at->subpass; i++)
        vk->CmdNextSubpass(commands, at->contents);
}

void gtally_dump_here(gtally_inspected_commands *buffer)
{
    place *at = place_of(buffer);
    if (at->codes_video)
        gtally_dump_fail(buffer->device,
                         "Vulkan allows no copy while video is coded; dump at a later event");
    else if (!at->in_pass)
        gtally_dump_copy(buffer);
    else if (at->is_inherited || at->is_unbreakable || at->open_scopes)
        at->is_pending = true;
    else
        step_out_and_copy(buffer);
}

static void stop_predicate(gtally_inspected_commands *buffer)
{
    place *at = place_of(buffer);
    if (at->is_predicated)
        driver_of(buffer)->CmdEndConditionalRenderingEXT(buffer->base.handle);
    at->is_predicated = false;
}

static void start_predicate(gtally_inspected_commands *buffer)
{
    const gtally_inspected_device *device = buffer->device;
    gtally_mapped_buffer *predicate = &gtally_dumping_of(device)->predicate;
    place *at = place_of(buffer);
    if (at->has_own_predicate || !device->needs_are_met) {
        gtally_dump_fail(
            device,
            "its render pass cannot be interrupted there, and conditional rendering is in use or "
            "missing; dump at the store that ends the pass");
        return;
    }
    gtally_lock();
    at->is_predicated =
        predicate->handle ||
        gtally_log_memory(gtally_own_buffer_create(
            device, sizeof(uint32_t), VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 0, predicate));
    gtally_unlock();
    const VkConditionalRenderingBeginInfoEXT info = {
        VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, NULL, predicate->handle, 0,
        VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT};
    if (at->is_predicated)
        driver_of(buffer)->CmdBeginConditionalRenderingEXT(buffer->base.handle, &info);
}

void gtally_dump_approach(gtally_inspected_commands *buffer, const gtally_command_entry *event)
{
    const place *at = place_of(buffer);
    if (at->is_pending && !at->is_predicated && event->work != GTALLY_WORK_PASS)
        start_predicate(buffer);
}

/* Here nothing is open and no bound state is needed again, so the pass can always be left. */
static const gtally_dispatch *leave_subpass(VkCommandBuffer handle, bool ends_pass,
                                            VkSubpassContents next)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    place *at = place_of(buffer);
    stop_predicate(buffer);
    if (at->is_pending)
        step_out_and_copy(buffer);
    at->is_pending = false;
    at->in_pass = !ends_pass;
    at->subpass++;
    at->contents = next;
    return driver_of(buffer);
}

static place *enter(gtally_inspected_commands *buffer)
{
    place *at = place_of(buffer);
    *at = (place){.in_pass = true, .has_own_predicate = at->has_own_predicate};
    return at;
}

static const gtally_dispatch *enter_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                         VkSubpassContents contents)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const gtally_resumer *resumer = gtally_handle_map_find(
        &gtally_dumping_of(buffer->device)->resumers, GTALLY_KEY(info->renderPass));
    if (!gtally_log_memory(resumer))
        return driver_of(buffer);
    place *at = enter(buffer);
    const VkRenderPassAttachmentBeginInfo *views =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    at->resumer = resumer;
    at->contents = contents;
    at->is_unbreakable =
        resumer->is_multiview || (info->pNext && (info->pNext != views || views->pNext));
    at->begin = (VkRenderPassBeginInfo){
        info->sType, NULL, resumer->handle, info->framebuffer, info->renderArea, 0, NULL};
    if (views) {
        at->views = (VkRenderPassAttachmentBeginInfo){
            views->sType, NULL, views->attachmentCount,
            gtally_arena_copy(&buffer->arena, views->pAttachments, views->attachmentCount,
                              sizeof(VkImageView))};
        at->begin.pNext = gtally_log_memory(at->views.pAttachments) ? &at->views : NULL;
    }
    return driver_of(buffer);
}

/* `follow` notes the edge, and gives the driver's functions. */
#define EDGE_UNDERLAY(name, follow) \
    static VKAPI_ATTR void VKAPI_CALL under_##name(GTALLY_PARAMETERS_##name) \
    { \
        (follow)->name(GTALLY_ARGUMENTS_##name); \
    }
EDGE_UNDERLAY(CmdBeginRenderPass, enter_pass(commandBuffer, pRenderPassBegin, contents))
EDGE_UNDERLAY(CmdBeginRenderPass2,
              enter_pass(commandBuffer, pRenderPassBegin, pSubpassBeginInfo->contents))
EDGE_UNDERLAY(CmdNextSubpass, leave_subpass(commandBuffer, false, contents))
EDGE_UNDERLAY(CmdNextSubpass2, leave_subpass(commandBuffer, false, pSubpassBeginInfo->contents))
EDGE_UNDERLAY(CmdEndRenderPass, leave_subpass(commandBuffer, true, 0))
EDGE_UNDERLAY(CmdEndRenderPass2, leave_subpass(commandBuffer, true, 0))
EDGE_UNDERLAY(CmdEndRendering, leave_subpass(commandBuffer, true, 0))
EDGE_UNDERLAY(CmdEndRendering2KHR, leave_subpass(commandBuffer, true, 0))

static const VkRenderingAttachmentInfo *kept(gtally_inspected_commands *buffer,
                                             const VkRenderingAttachmentInfo *given, uint32_t count,
                                             bool loads)
{
    VkRenderingAttachmentInfo *all =
        given ? gtally_arena_copy(&buffer->arena, given, count, sizeof *all) : NULL;
    for (uint32_t i = 0; all && i < count; i++) {
        all[i].storeOp = gtally_storing(all[i].storeOp);
        if (loads) {
            all[i].pNext = NULL;
            all[i].loadOp = VK_ATTACHMENT_LOAD_OP_LOAD;
        }
    }
    return all || !given || gtally_log_memory(false) ? all : given;
}

static VkRenderingInfo keeping(gtally_inspected_commands *buffer, VkRenderingInfo info, bool loads)
{
    info.flags &= ~(VK_RENDERING_SUSPENDING_BIT | VK_RENDERING_RESUMING_BIT);
    info.pColorAttachments = kept(buffer, info.pColorAttachments, info.colorAttachmentCount, loads);
    info.pDepthAttachment = kept(buffer, info.pDepthAttachment, 1, loads);
    info.pStencilAttachment = kept(buffer, info.pStencilAttachment, 1, loads);
    return info;
}

/* Nothing may come between a suspended pass and its resumption, so each part is made a pass. */
static VKAPI_ATTR void VKAPI_CALL under_CmdBeginRendering(VkCommandBuffer handle,
                                                          const VkRenderingInfo *given)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const bool resumes = given->flags & VK_RENDERING_RESUMING_BIT;
    const VkRenderingInfo info = keeping(buffer, *given, resumes);
    place *at = enter(buffer);
    at->is_unbreakable =
        given->viewMask || given->pNext || (given->flags & VK_RENDERING_CUSTOM_RESOLVE_BIT_EXT);
    at->rendering = keeping(buffer, *given, true);
    at->rendering.pNext = NULL;
    if (resumes)
        gtally_full_barrier(buffer->device, handle);
    driver_of(buffer)->CmdBeginRendering(handle, &info);
}

static VKAPI_ATTR VkResult VKAPI_CALL under_BeginCommandBuffer(VkCommandBuffer handle,
                                                               const VkCommandBufferBeginInfo *info)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    place *at = place_of(buffer);
    at->in_pass = at->is_inherited =
        buffer->base.is_secondary &&
        (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT);
    const VkCommandBufferInheritanceConditionalRenderingInfoEXT *inherited =
        buffer->base.is_secondary
            ? gtally_chain_find(
                  info->pInheritanceInfo->pNext,
                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_CONDITIONAL_RENDERING_INFO_EXT)
            : NULL;
    at->has_own_predicate = inherited && inherited->conditionalRenderingEnable;
    return driver_of(buffer)->BeginCommandBuffer(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_EndCommandBuffer(VkCommandBuffer handle)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    stop_predicate(buffer);
    return driver_of(buffer)->EndCommandBuffer(handle);
}

static VKAPI_ATTR void VKAPI_CALL under_CmdExecuteCommands(VkCommandBuffer handle, uint32_t count,
                                                           const VkCommandBuffer *secondaries)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    place *at = place_of(buffer);
    for (uint32_t i = 0; i < count; i++) {
        if (at->is_pending && (at->is_inherited || at->open_scopes)) {
            gtally_dump_fail(
                buffer->device,
                "a secondary command buffer follows it where its render pass cannot be "
                "interrupted; dump at the store that ends the pass");
        } else if (at->is_pending) { /* executing a secondary loses the bound state anyway */
            stop_predicate(buffer);
            step_out_and_copy(buffer);
            at->is_pending = false;
        }
        driver_of(buffer)->CmdExecuteCommands(handle, 1, &secondaries[i]);
        at->is_pending |= place_of(gtally_inspected_commands_of(secondaries[i]))->is_pending;
    }
}

static const gtally_dispatch *count_scope(VkCommandBuffer handle, int change)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    place *at = place_of(buffer);
    at->open_scopes += at->in_pass ? change : 0;
    return driver_of(buffer);
}

#define SCOPE_HOOK(prefix, name, change) \
    static VKAPI_ATTR void VKAPI_CALL prefix##_##name(GTALLY_PARAMETERS_##name) \
    { \
        count_scope(commandBuffer, change)->name(GTALLY_ARGUMENTS_##name); \
    }
SCOPE_HOOK(hook, CmdBeginQuery, 1)
SCOPE_HOOK(hook, CmdEndQuery, -1)
SCOPE_HOOK(hook, CmdBeginQueryIndexedEXT, 1)
SCOPE_HOOK(hook, CmdEndQueryIndexedEXT, -1)
SCOPE_HOOK(under, CmdBeginTransformFeedbackEXT, 1)
SCOPE_HOOK(under, CmdEndTransformFeedbackEXT, -1)
SCOPE_HOOK(under, CmdBeginTransformFeedback2EXT, 1)
SCOPE_HOOK(under, CmdEndTransformFeedback2EXT, -1)

/* Beginning the pass again would reset where its attachments are. */
GTALLY_NOTING_HOOK(CmdSetRenderingAttachmentLocations, place_of(commands)->is_unbreakable = true)
GTALLY_NOTING_HOOK(CmdSetRenderingInputAttachmentIndices, place_of(commands)->is_unbreakable = true)

GTALLY_NOTING_HOOK(CmdBeginVideoCodingKHR, place_of(commands)->codes_video = true)
GTALLY_NOTING_HOOK(CmdEndVideoCodingKHR, place_of(commands)->codes_video = false)

static void begin_own_predicate(gtally_inspected_commands *buffer)
{
    stop_predicate(buffer);
    place_of(buffer)->has_own_predicate = true;
    count_scope(buffer->base.handle, 1);
}

GTALLY_NOTING_HOOK(CmdBeginConditionalRenderingEXT, begin_own_predicate(commands))
GTALLY_NOTING_HOOK(CmdBeginConditionalRendering2EXT, begin_own_predicate(commands))

static VKAPI_ATTR void VKAPI_CALL hook_CmdEndConditionalRenderingEXT(VkCommandBuffer handle)
{
    place_of(gtally_inspected_commands_of(handle))->has_own_predicate = false;
    count_scope(handle, -1)->CmdEndConditionalRenderingEXT(handle);
}

void gtally_underlay_passes(gtally_inspected_device *device)
{
    GTALLY_UNDERLAY(device, BeginCommandBuffer);
    GTALLY_UNDERLAY(device, CmdExecuteCommands);
    GTALLY_UNDERLAY(device, CmdBeginRenderPass);
    GTALLY_UNDERLAY(device, CmdBeginRenderPass2);
    GTALLY_UNDERLAY(device, CmdNextSubpass);
    GTALLY_UNDERLAY(device, CmdNextSubpass2);
    GTALLY_UNDERLAY(device, CmdEndRenderPass);
    GTALLY_UNDERLAY(device, CmdEndRenderPass2);
    GTALLY_UNDERLAY(device, CmdBeginRendering);
    GTALLY_UNDERLAY(device, CmdEndRendering);
    GTALLY_UNDERLAY(device, CmdEndRendering2KHR);
    GTALLY_UNDERLAY(device, CmdBeginTransformFeedbackEXT);
    GTALLY_UNDERLAY(device, CmdEndTransformFeedbackEXT);
    GTALLY_UNDERLAY(device, CmdBeginTransformFeedback2EXT);
    GTALLY_UNDERLAY(device, CmdEndTransformFeedback2EXT);
}

const gtally_hook gtally_dump_pass_hooks[] = {
    GTALLY_HOOK(EndCommandBuffer),
    GTALLY_HOOK(CmdBeginQuery),
    GTALLY_HOOK(CmdEndQuery),
    GTALLY_HOOK(CmdBeginQueryIndexedEXT),
    GTALLY_HOOK(CmdEndQueryIndexedEXT),
    GTALLY_HOOK(CmdBeginConditionalRenderingEXT),
    GTALLY_HOOK(CmdBeginConditionalRendering2EXT),
    GTALLY_HOOK(CmdEndConditionalRenderingEXT),
    GTALLY_HOOK(CmdSetRenderingAttachmentLocations),
    GTALLY_HOOK(CmdSetRenderingInputAttachmentIndices),
    GTALLY_HOOK(CmdBeginVideoCodingKHR),
    GTALLY_HOOK(CmdEndVideoCodingKHR),
    {0},
};
