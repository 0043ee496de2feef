/* The sink's table, and the producers that connect to it. */
#include "event_sink/calls.h"
#include "event_sink/rounds.h"
#include "event_sink/termination.h"
#include "in_program/locks.h"
#include "records/environment.h"
#include "util/error.h"

void gtally_producer_blame(gtally_event_producer *producer, const char *fault)
{
    if (GTALLY_FIRST_TIME(producer->noted_fault))
        gtally_process_note(producer->process, GTALLY_NOTE_FAILURE,
                            "the plugin %s %s, so some of its work was left out; tell its author",
                            producer->info.plugin, fault);
}

/* With `setup_lock` held. */
static gtally_status add_part(gtally_process *process, gtally_error *error)
{
    gtally_sink_part *part = calloc(1, sizeof *part);
    if (!part)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = gtally_rounds_start(process, part, error);
    if (status != GTALLY_OK)
        free(part);
    return status;
}

/* With `setup_lock` held. */
static gtally_status add_producer(gtally_process *process, const gtally_event_producer_info *info,
                                  gtally_event_producer **producer, gtally_error *error)
{
    const size_t name_bytes = strlen(info->plugin) + 1;
    gtally_event_producer *made = calloc(1, sizeof *made + name_bytes);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    gtally_sink_part *part = gtally_sink_part_of(process);
    made->process = process;
    made->next = part->producers;
    made->info = *info;
    made->info.plugin = memcpy(made + 1, info->plugin, name_bytes);
    made->awaited_submits = made->concluded_submits = UINT64_MAX;
    gtally_progress_init(&made->start, process, GTALLY_NO_DEVICE);
    gtally_brief_lock_init(&made->left_lock);
    part->producers = made;
    *producer = made;
    return GTALLY_OK;
}

static gtally_status connect_producer(const gtally_event_producer_info *info,
                                      gtally_event_producer **producer)
{
    if (!producer)
        return GTALLY_ERROR_ARGUMENT;
    *producer = NULL;
    /* For the layer it is the loader that looks at this. */
    gtally_process *process = secure_getenv(GTALLY_ENV_DISABLE) ? NULL : gtally_process_get();
    if (!process)
        return GTALLY_ERROR_STATE;
    gtally_error error;
    gtally_status status = GTALLY_OK;
    if (!info || info->struct_size < sizeof *info || !info->plugin || !info->collect)
        status = GTALLY_FAIL(&error, GTALLY_ERROR_ARGUMENT,
                             "it connected with no struct_size, name or collect; tell its author");
    pthread_mutex_lock(&process->setup_lock);
    if (status == GTALLY_OK && !gtally_sink_part_of(process))
        status = add_part(process, &error);
    if (status == GTALLY_OK)
        status = add_producer(process, info, producer, &error);
    pthread_mutex_unlock(&process->setup_lock);
    if (status != GTALLY_OK) {
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "a plugin's events were not measured: %s",
                            error.message);
        return status;
    }
    gtally_rounds_guard_exits();
    gtally_termination_guard(process);
    return GTALLY_OK;
}

static void note(gtally_event_producer *producer, gtally_log_level level, const char *message)
{
    if (gtally_producer_is_live(producer) && message && level <= GTALLY_LOG_WARNING)
        gtally_process_note(producer->process,
                            level == GTALLY_LOG_WARNING ? GTALLY_NOTE_WARNING : GTALLY_NOTE_FAILURE,
                            "%s", message);
}

GTALLY_EXPORT const gtally_event_sink gtally_event_sink_1 = {
    .struct_size = sizeof gtally_event_sink_1,
    .connect = connect_producer,
    .note = note,
    .open_device = gtally_sink_open_device,
    .add_queue = gtally_sink_add_queue,
    .add_command = gtally_sink_add_command,
    .add_pipeline = gtally_sink_add_pipeline,
    .open_label = gtally_sink_open_label,
    .insert_label = gtally_sink_insert_label,
    .end_frame = gtally_sink_end_frame,
    .begin_submit = gtally_sink_begin_submit,
    .report = gtally_sink_report,
};
