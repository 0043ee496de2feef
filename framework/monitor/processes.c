#include "monitor/processes.h"

#include "core/context/binding.h"
#include "util/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUSY, VIDEO_BUSY, MEMORY, SYSTEM_MEMORY };

#define COUNTER(its_name, its_unit, text) \
    { \
        .name = "process." its_name, .unit = (its_unit), .description = (text) \
    }

const gtally_counter gtally_process_counters[GTALLY_PROCESS_COUNTERS] = {
    [BUSY] = COUNTER("busy", "%",
                     "How much of the time the process had graphics or compute work on the GPU."),
    [VIDEO_BUSY] = COUNTER("video_busy", "%",
                           "How much of the time the process had video decoded or encoded."),
    [MEMORY] = COUNTER("memory", "bytes", "Video memory that the process holds."),
    [SYSTEM_MEMORY] =
        COUNTER("system_memory", "bytes", "System memory that the process has mapped for the GPU."),
};

gtally_status gtally_processes_open(gtally_processes *processes, gtally_adapter *adapter,
                                    uint32_t root_id, gtally_error *error)
{
    *processes = (gtally_processes){0};
    const gtally_binding *binding;
    for (uint32_t i = 0; (binding = gtally_adapter_binding(adapter, i)); i++) {
        const gtally_ext_processes *extension = binding->plugin->extension(GTALLY_EXT_PROCESSES);
        if (!extension)
            continue;
        const gtally_status status =
            extension->open(binding->source, root_id, &processes->list, error);
        processes->extension = status == GTALLY_OK ? extension : NULL;
        return status;
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "no plugin lists its processes; leave out --by");
}

void gtally_processes_close(gtally_processes *processes)
{
    if (processes->extension)
        processes->extension->close(processes->list);
    free(processes->rows.items);
    *processes = (gtally_processes){0};
}

static void read_command(gtally_process_row *row)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%u/comm", row->id);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    const size_t length = fread(row->command, 1, sizeof row->command - 1, file);
    row->command[length ? length - 1 : 0] = '\0'; /* its newline */
    fclose(file);
}

static gtally_value value_of(double raw, gtally_quality quality)
{
    const gtally_missing missing = gtally_raw_reason(raw);
    return missing ? (gtally_value){.missing = missing}
                   : (gtally_value){.number = raw, .quality = quality};
}

/* Drivers sample the shares, or count a job's waiting in them. */
static void add_row(void *user_data, const gtally_process_use *use)
{
    gtally_processes *processes = user_data;
    if (use->process_id == (uint32_t)getpid())
        return;
    gtally_process_row row = {
        .id = use->process_id,
        .values = {[BUSY] = value_of(use->busy_percent, GTALLY_ESTIMATED),
                   [VIDEO_BUSY] = value_of(use->video_busy_percent, GTALLY_ESTIMATED),
                   [MEMORY] = value_of(use->memory_bytes, 0),
                   [SYSTEM_MEMORY] = value_of(use->system_memory_bytes, 0)}};
    read_command(&row);
    processes->lost_row |= !GTALLY_APPEND(&processes->rows, row);
}

static int compare_rows(const void *left_item, const void *right_item)
{
    const gtally_process_row *left = left_item;
    const gtally_process_row *right = right_item;
    for (size_t i = 0; i < GTALLY_PROCESS_COUNTERS; i++) {
        if (left->values[i].number != right->values[i].number)
            return left->values[i].number > right->values[i].number ? -1 : 1;
    }
    return (left->id > right->id) - (left->id < right->id);
}

gtally_status gtally_processes_end_period(gtally_processes *processes, gtally_error *error)
{
    if (!processes->extension)
        return GTALLY_OK;
    processes->rows.count = 0;
    processes->lost_row = false;
    gtally_status status = processes->extension->read(processes->list, add_row, processes, error);
    if (status == GTALLY_OK && processes->lost_row)
        status = GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK)
        processes->rows.count = 0;
    if (processes->rows.count)
        qsort(processes->rows.items, processes->rows.count, sizeof(gtally_process_row),
              compare_rows);
    return status;
}
