#include "monitor/processes.h"

#include "core/context/binding.h"
#include "core/stream/call_thread.h"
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

/* All that the plugin's calls use. It is left to one that does not return. */
typedef struct gtally_process_calls {
    gtally_call_thread *thread;
    const gtally_binding *binding;
    const gtally_ext_processes *extension;
    uint32_t root_id;
    gtally_process_list *list;
    GTALLY_ARRAY(gtally_process_row) rows;
    bool lost_row;
    gtally_status status;
    gtally_error said;
} gtally_process_calls;

static gtally_status call_plugin(gtally_processes *processes, gtally_call *call, uint32_t limit_s,
                                 gtally_error *error)
{
    gtally_process_calls *calls = processes->calls;
    if (gtally_call_thread_run(calls->thread, call, calls, limit_s))
        return calls->status == GTALLY_OK
                   ? GTALLY_OK
                   : GTALLY_FAIL(error, calls->status, "%s", calls->said.message);
    gtally_binding_abandon(calls->binding);
    processes->calls = NULL;
    return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT,
                       "the plugin %s has not answered in %u s; remove it, or tell its author",
                       calls->binding->plugin->name, limit_s);
}

static void release_calls(gtally_processes *processes)
{
    if (processes->calls) {
        gtally_call_thread_destroy(processes->calls->thread);
        free(processes->calls->rows.items);
        free(processes->calls);
    }
    processes->calls = NULL;
}

static void open_list(void *user_data)
{
    gtally_process_calls *calls = user_data;
    calls->status =
        calls->extension->open(calls->binding->source, calls->root_id, &calls->list, &calls->said);
}

gtally_status gtally_processes_open(gtally_processes *processes, gtally_adapter *adapter,
                                    uint32_t root_id, gtally_error *error)
{
    *processes = (gtally_processes){0};
    const gtally_binding *binding;
    for (uint32_t i = 0; (binding = gtally_adapter_binding(adapter, i)); i++) {
        const gtally_ext_processes *extension = binding->plugin->extension(GTALLY_EXT_PROCESSES);
        if (!extension || gtally_binding_is_abandoned(binding))
            continue;
        if (!(processes->calls = malloc(sizeof *processes->calls)))
            return GTALLY_FAIL_MEMORY(error);
        *processes->calls =
            (gtally_process_calls){.binding = binding, .extension = extension, .root_id = root_id};
        gtally_status status = gtally_call_thread_create(&processes->calls->thread, error);
        if (status == GTALLY_OK)
            status = call_plugin(processes, open_list, GTALLY_SLOW_CALL_LIMIT_S, error);
        if (status != GTALLY_OK)
            release_calls(processes);
        return status;
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "no plugin lists its processes; leave out --by");
}

static void close_list(void *user_data)
{
    const gtally_process_calls *calls = user_data;
    calls->extension->close(calls->list);
}

void gtally_processes_close(gtally_processes *processes)
{
    if (processes->calls)
        call_plugin(processes, close_list, GTALLY_SLOW_CALL_LIMIT_S, NULL);
    release_calls(processes);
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
    gtally_process_calls *calls = user_data;
    if (use->process_id == (uint32_t)getpid())
        return;
    gtally_process_row row = {
        .id = use->process_id,
        .values = {[BUSY] = value_of(use->busy_percent, GTALLY_ESTIMATED),
                   [VIDEO_BUSY] = value_of(use->video_busy_percent, GTALLY_ESTIMATED),
                   [MEMORY] = value_of(use->memory_bytes, 0),
                   [SYSTEM_MEMORY] = value_of(use->system_memory_bytes, 0)}};
    read_command(&row);
    calls->lost_row |= !GTALLY_APPEND(&calls->rows, row);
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

static void read_list(void *user_data)
{
    gtally_process_calls *calls = user_data;
    calls->rows.count = 0;
    calls->lost_row = false;
    calls->status = calls->extension->read(calls->list, add_row, calls, &calls->said);
}

gtally_status gtally_processes_end_period(gtally_processes *processes, gtally_error *error)
{
    const gtally_process_calls *calls = processes->calls;
    processes->rows.count = 0;
    if (!calls)
        return GTALLY_OK;
    const gtally_status status =
        call_plugin(processes, read_list, GTALLY_PROMPT_CALL_LIMIT_S, error);
    if (status != GTALLY_OK)
        return status;
    if (calls->lost_row || !GTALLY_RESERVE(&processes->rows, calls->rows.count))
        return GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; i < calls->rows.count; i++)
        processes->rows.items[processes->rows.count++] = calls->rows.items[i];
    if (processes->rows.count)
        qsort(processes->rows.items, processes->rows.count, sizeof(gtally_process_row),
              compare_rows);
    return GTALLY_OK;
}
