/* Lists what a run's records lack: each pass's area, and how to find an event again while it is
 * recorded. */
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/experiments/trial_params.h"
#include "vulkan/inspector_layer/folder.h"
#include "vulkan/inspector_layer/log.h"

#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <unistd.h>

/* Guarded by the layer's lock. */
static GTALLY_ARRAY(gtally_draw_record) unwritten;

static void note_area(VkCommandBuffer handle, VkExtent2D area)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    uint64_t *pixels = gtally_commands_allocate(buffer, sizeof *pixels);
    if (!pixels)
        return;
    *pixels = (uint64_t)area.width * area.height;
    gtally_commands_add(buffer,
                        (gtally_command_entry){.type = GTALLY_COMMAND_NOTE, .data = pixels});
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRenderPass(VkCommandBuffer handle,
                                                          const VkRenderPassBeginInfo *info,
                                                          VkSubpassContents contents)
{
    note_area(handle, info->renderArea.extent);
    gtally_inspected_device_of(handle)->next.CmdBeginRenderPass(handle, info, contents);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRenderPass2(VkCommandBuffer handle,
                                                           const VkRenderPassBeginInfo *info,
                                                           const VkSubpassBeginInfo *begin)
{
    note_area(handle, info->renderArea.extent);
    gtally_inspected_device_of(handle)->next.CmdBeginRenderPass2(handle, info, begin);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBeginRendering(VkCommandBuffer handle,
                                                         const VkRenderingInfo *info)
{
    if (!(info->flags & VK_RENDERING_RESUMING_BIT))
        note_area(handle, info->renderArea.extent);
    gtally_inspected_device_of(handle)->next.CmdBeginRendering(handle, info);
}

static void take_shader(gtally_inspected_device *device, gtally_passing_shader *shader)
{
    (void)device;
    shader->facts = (const void *)(uintptr_t)shader->hash;
}

/* Of the first shader at a stage that does not have the hash `other`; or 0. */
static uint64_t hash_at(const gtally_stages *stages, uint32_t stage, uint64_t other)
{
    for (uint32_t i = 0; stages && i < stages->count; i++) {
        if (stages->items[i].stage == stage && (uintptr_t)stages->items[i].facts != other)
            return (uintptr_t)stages->items[i].facts;
    }
    return 0;
}

static void visit(gtally_inspected_queue *queue, const gtally_command_entry *entry)
{
    const bool starts_pass = entry->type == GTALLY_COMMAND_NOTE;
    if (!starts_pass && !gtally_is_shading(entry))
        return;
    const uint32_t stage = gtally_trial_params_get()->stage;
    const uint64_t hash = hash_at(entry->stages, stage, 0);
    const gtally_draw_record draw_record = {
        .process = gtally_process_number(),
        .device = queue->device->number,
        .queue = queue->base.number,
        .starts_pass = starts_pass,
        .time_ns = gtally_monotonic_ns(),
        .order = queue->event_count,
        .fingerprint = entry->fingerprint,
        .pixels = starts_pass ? *(const uint64_t *)entry->data : 0,
        .shader_hashes = {hash, hash_at(entry->stages, stage, hash)},
    };
    gtally_log_memory(GTALLY_APPEND(&unwritten, draw_record));
}

static void after_submit(gtally_inspected_queue *queue)
{
    (void)queue;
    gtally_lock();
    const size_t bytes = unwritten.count * sizeof *unwritten.items;
    const int file =
        bytes ? gtally_folder_open(GTALLY_SURVEY_FILE, O_WRONLY | O_CREAT | O_APPEND) : -1;
    if (bytes && write(file, unwritten.items, bytes) != (ssize_t)bytes)
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "the program cannot write its survey; set TMPDIR to a folder with room");
    if (file >= 0)
        close(file);
    unwritten.count = 0;
    gtally_unlock();
}

static const gtally_hook pass_hooks[] = {
    GTALLY_HOOK(CmdBeginRenderPass),
    GTALLY_HOOK(CmdBeginRenderPass2),
    GTALLY_HOOK(CmdBeginRendering),
    {0},
};

const gtally_tool gtally_survey_tool = {
    .name = GTALLY_SURVEY_TOOL,
    .hooks = (const gtally_hook *const[]){pass_hooks, NULL},
    .changes_shaders = true, /* so that it sees those that the experiments will */
    .take_shader = take_shader,
    .visit = visit,
    .after_submit = after_submit,
};
