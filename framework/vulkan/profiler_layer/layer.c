/* The profiler layer: it records queries around the program's events, and writes their results. */
#include "in_program/exit.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/process/measuring.h"

static PFN_vkVoidFunction find_hook(const char *name)
{
    static const gtally_hook *const tables[] = {
        gtally_wait_hooks,
        gtally_present_hooks,
        gtally_creation_hooks, /* before the hooks that they call */
        gtally_measured_commands_hooks,
        gtally_measured_pipeline_hooks,
        gtally_render_pass_hooks,
        gtally_query_hooks,
        gtally_push_constant_hooks,
        gtally_scope_hooks,
        gtally_secondary_hooks,
        gtally_measured_generated_hooks,
        gtally_deferred_hooks,
        gtally_layout_hooks,
        gtally_size_hooks,
        gtally_cached_hooks,
        NULL,
    };
    const PFN_vkVoidFunction hook = gtally_hook_find(tables, name);
    return hook ? hook : gtally_newer_command_hook(name);
}

static void note_newer_command(const char *text)
{
    gtally_process *process = gtally_process_peek();
    if (process)
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "%s", text);
}

/* Adds what Vulkan 1.0 needs to tell adapters apart and to ask for their features. */
static void amend_instance(VkInstanceCreateInfo *info, gtally_arena *arena)
{
    static const char *const needed[] = {VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME,
                                         VK_KHR_EXTERNAL_MEMORY_CAPABILITIES_EXTENSION_NAME};
    const uint32_t own_count = info->enabledExtensionCount;
    const char **names = GTALLY_ARENA_NEW(arena, const char *, own_count + GTALLY_COUNT_OF(needed));
    if (!names || gtally_api_version_of(info) >= VK_API_VERSION_1_1)
        return;
    for (uint32_t i = 0; i < own_count; i++)
        names[i] = info->ppEnabledExtensionNames[i];
    for (size_t e = 0; e < GTALLY_COUNT_OF(needed); e++) {
        bool enabled = false;
        for (uint32_t i = 0; i < own_count; i++)
            enabled |= strcmp(names[i], needed[e]) == 0;
        if (!enabled)
            names[info->enabledExtensionCount++] = needed[e];
    }
    info->ppEnabledExtensionNames = names;
}

/* The record file tells the command that the program used Vulkan. */
static void start_instance(const gtally_instance *instance)
{
    if (!instance->is_ours)
        gtally_layer_process_get();
    gtally_exit_follow_start();
}

static bool wants_statistics(void)
{
    const gtally_process *process = gtally_process_get();
    return process && process->settings.keeps_shaders;
}

const gtally_layer gtally_this_layer = {
    .device_bytes = sizeof(gtally_measured_device),
    .queue_bytes = sizeof(gtally_measured_queue),
    .command_buffer_bytes = sizeof(gtally_measured_commands),
    .find_hook = find_hook,
    .note_newer_command = note_newer_command,
    .amend_instance = amend_instance,
    .start_instance = start_instance,
    .wants_statistics = wants_statistics,
    .create_device = gtally_measuring_start,
    .stop_device = gtally_measuring_stop,
    .reset_commands = gtally_measured_commands_reset,
    .begin_commands = gtally_measured_commands_begin,
    .bind_pipeline = gtally_follow_pipeline,
    .bind_shader = gtally_follow_shader,
    .label_commands = gtally_follow_label,
    .label_queue = gtally_follow_queue_label,
    .begin_work = gtally_measure_work,
    .end_work = gtally_measure_work_end,
    .begin_edge = gtally_measure_edge,
    .end_edge = gtally_measure_edge_end,
    .submit = gtally_measure_submit,
};
