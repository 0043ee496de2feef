/* The inspector layer: it runs one tool, which looks inside the program's events or changes them.
 */
#include "records/inspection.h"
#include "vulkan/inspector_layer/blocks/counting.h"
#include "vulkan/inspector_layer/dump/dumping.h"
#include "vulkan/inspector_layer/experiments/tools.h"
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/precompiled.h"
#include "vulkan/layer_common/newer_commands.h"
#include "vulkan/layer_common/offers.h"

#include <stdlib.h>
#include <string.h>

static const gtally_tool *const tools[] = {
    &gtally_resources_tool,
    &gtally_dump_tool,
    &gtally_tallies_tool,
    &gtally_blocks_tool,
    &gtally_experiment_tool,
    &gtally_survey_tool,
    NULL,
};

static const gtally_tool *active = &(const gtally_tool){.name = ""};

__attribute__((constructor)) static void choose_tool(void)
{
    const char *name = secure_getenv(GTALLY_ENV_TOOL);
    for (const gtally_tool *const *tool = tools; name && *tool; tool++) {
        if (strcmp((*tool)->name, name) == 0)
            active = *tool;
    }
}

const gtally_tool *gtally_active_tool(void)
{
    return active;
}

static const gtally_hook *const own_hooks[] = {
    gtally_inspected_commands_hooks, gtally_inspected_pipeline_hooks, gtally_generation_hooks,
    gtally_precompiled_hooks, NULL};

static PFN_vkVoidFunction find_hook(const char *name)
{
    PFN_vkVoidFunction hook = gtally_hook_find(active->hooks, name);
    if (!hook)
        hook = gtally_hook_find(own_hooks, name);
    return hook ? hook : gtally_newer_command_hook(name);
}

static void note_newer_command(const char *text)
{
    gtally_log_note(GTALLY_NOTE_GAP, "%s", text);
}

PFN_vkVoidFunction gtally_after_layer(const gtally_device *device, const char *name)
{
    const PFN_vkVoidFunction beneath = gtally_device_function(device, name);
    PFN_vkVoidFunction hook =
        gtally_hook_find((const gtally_hook *const[]){gtally_cached_hooks, NULL}, name);
    if (!hook)
        hook = gtally_base_hook_find(name);
    return beneath && hook ? hook : beneath;
}

PFN_vkVoidFunction gtally_after_tool(const gtally_device *device, const char *name)
{
    const PFN_vkVoidFunction common = gtally_after_layer(device, name);
    const PFN_vkVoidFunction hook = gtally_hook_find(own_hooks, name);
    return common && hook ? hook : common;
}

static void amend_instance(VkInstanceCreateInfo *info, gtally_arena *arena)
{
    VkApplicationInfo *raised = GTALLY_ARENA_NEW(arena, VkApplicationInfo, 1);
    if (!raised || gtally_api_version_of(info) >= active->api_version)
        return;
    raised->sType = VK_STRUCTURE_TYPE_APPLICATION_INFO;
    if (info->pApplicationInfo)
        *raised = *info->pApplicationInfo;
    raised->apiVersion = active->api_version;
    info->pApplicationInfo = raised;
}

static void start_instance(const gtally_instance *instance)
{
    (void)instance;
    gtally_log_open();
}

const char *gtally_layer_name(void)
{
    return GTALLY_INSPECTOR_LAYER;
}

const gtally_layer gtally_this_layer = {
    .device_bytes = sizeof(gtally_inspected_device),
    .queue_bytes = sizeof(gtally_inspected_queue),
    .command_buffer_bytes = sizeof(gtally_inspected_commands),
    .find_hook = find_hook,
    .note_newer_command = note_newer_command,
    .amend_instance = amend_instance,
    .start_instance = start_instance,
    .create_device = gtally_inspected_device_create,
    .stop_device = gtally_inspected_device_stop,
    .reset_commands = gtally_inspected_commands_reset,
    .bind_pipeline = gtally_inspect_pipeline,
    .bind_shader = gtally_inspect_shader,
    .label_commands = gtally_inspect_label,
    .begin_work = gtally_inspect_work,
    .end_work = gtally_inspect_event_end,
    .begin_edge = gtally_inspect_edge,
    .end_edge = gtally_inspect_event_end,
    .submit = gtally_inspect_submit,
};
