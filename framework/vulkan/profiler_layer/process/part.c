#include "vulkan/profiler_layer/process/part.h"

#include "in_program/locks.h"
#include "vulkan/profiler_layer/collect/drain.h"
#include "vulkan/profiler_layer/objects/device.h"
#include "vulkan/registry/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

_Static_assert((int)GTALLY_COMMAND_LIMIT <= (int)GTALLY_FIRST_REPORTED_COMMAND,
               "Vulkan's commands have ids of their own");

static void define_commands(gtally_process *process)
{
    pthread_mutex_lock(&process->writer_lock);
    for (uint32_t i = GTALLY_SEVERAL_COMMANDS + 1; i < GTALLY_COMMAND_LIMIT; i++)
        gtally_record_writer_add_command(process->writer, i, gtally_commands[i].name,
                                         gtally_commands[i].kind);
    pthread_mutex_unlock(&process->writer_lock);
}

static void visit_devices(gtally_process *process, void (*visit)(gtally_measured_device *))
{
    pthread_mutex_lock(&process->setup_lock);
    gtally_measured_device *device;
    LL_FOREACH2 (gtally_layer_part_of(process)->measured_devices, device, next_measured)
        visit(device);
    pthread_mutex_unlock(&process->setup_lock);
}

static void settle(gtally_process *process)
{
    visit_devices(process, gtally_collector_settle);
}

static void finish(void)
{
    gtally_process *process = gtally_process_peek();
    if (process && gtally_layer_part_of(process))
        visit_devices(process, gtally_collector_finish);
}

void gtally_finish_devices_at_exit(void)
{
    atexit(finish);
}

static void add_part(gtally_process *process)
{
    gtally_record_writer_add_drivers(process->writer, GTALLY_HAS_VULKAN_LAYER);
    gtally_layer_part *part = calloc(1, sizeof *part);
    if (!part)
        return;
    part->base = (gtally_process_part){settle, gtally_collectors_drain};
    gtally_brief_lock_init(&part->calls.lock);
    gtally_error error;
    part->is_usable = gtally_replay_guide_load(&part->replay, &error) == GTALLY_OK;
    if (part->is_usable)
        define_commands(process);
    else
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "nothing was measured: %s",
                            error.message);
    process->parts[GTALLY_LAYER_PART] = &part->base;
}

gtally_process *gtally_layer_process_get(void)
{
    gtally_process *process = gtally_process_get();
    if (process && !gtally_layer_part_of(process)) {
        pthread_mutex_lock(&process->setup_lock);
        if (!gtally_layer_part_of(process))
            add_part(process);
        pthread_mutex_unlock(&process->setup_lock);
    }
    const gtally_layer_part *part = process ? gtally_layer_part_of(process) : NULL;
    return part && part->is_usable ? process : NULL;
}
