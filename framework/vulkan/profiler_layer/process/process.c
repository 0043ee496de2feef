#include "vulkan/profiler_layer/process/process.h"

#include "records/conditions.h"
#include "records/environment.h"
#include "vulkan/layer_common/sudden_exits.h"
#include "vulkan/profiler_layer/collect/drain.h"
#include "vulkan/profiler_layer/process/locks.h"
#include "vulkan/registry/commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static gtally_process *current;
static bool usable;

void gtally_process_note(gtally_process *process, uint32_t severity, const char *format, ...)
{
    char text[2 * sizeof(gtally_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&process->writer_lock);
    gtally_note_record *record = gtally_record_writer_add_text(
        process->writer, GTALLY_RECORD_NOTE, offsetof(gtally_note_record, text), text, sizeof text);
    if (record)
        record->severity = severity;
    gtally_record_writer_flush(process->writer);
    pthread_mutex_unlock(&process->writer_lock);
}

static void define_commands(gtally_record_writer *writer)
{
    for (uint32_t i = GTALLY_SEVERAL_COMMANDS + 1; i < GTALLY_COMMAND_LIMIT; i++) {
        gtally_command_record *record = gtally_record_writer_add_text(
            writer, GTALLY_RECORD_COMMAND, offsetof(gtally_command_record, text),
            gtally_commands[i].name, GTALLY_MAX_NAME_BYTES);
        if (record) {
            record->command = i;
            snprintf(record->kind, sizeof record->kind, "%s", gtally_commands[i].kind);
        }
    }
}

static void write_conditions(const gtally_layer_settings *settings, gtally_record_writer *writer)
{
    gtally_conditions_record *record = gtally_record_writer_add_text(
        writer, (gtally_record_type)GTALLY_RECORD_CONDITIONS,
        offsetof(gtally_conditions_record, text), settings->pipeline ? settings->pipeline : "",
        GTALLY_MAX_NAME_BYTES);
    if (record)
        record->pause_ns = settings->pause_ns;
    char window[4 * GTALLY_MAX_NAME_BYTES];
    gtally_layer_settings_describe_window(settings, window, sizeof window);
    gtally_record_writer_add_text(writer, (gtally_record_type)GTALLY_RECORD_WINDOW,
                                  offsetof(gtally_window_record, text), window, sizeof window);
}

/* Without a file there is nowhere to say why. A command that is watching sees that from outside. */
static bool open_records(gtally_process *process)
{
    const gtally_layer_settings *settings = &process->settings;
    const gtally_records_header header = {
        .sampling = settings->sampling, .pass = settings->pass, .rotating = settings->rotating};
    return gtally_record_writer_open(settings->output, &header, &process->writer, NULL) ==
               GTALLY_OK ||
           (settings->is_watched &&
            gtally_record_writer_hand_over(&header, &process->writer, NULL) == GTALLY_OK);
}

static bool start(gtally_process *process)
{
    /* VK_LOADER_LAYERS_ENABLE puts the layer in even where its switch has been unset. */
    const char *enabled = secure_getenv(GTALLY_ENV_ENABLE);
    if (!enabled || !*enabled || strcmp(enabled, "0") == 0)
        return false;
    pthread_mutex_init(&process->setup_lock, NULL);
    gtally_brief_lock_init(&process->calls.lock);
    process->writer_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    gtally_error error;
    const gtally_layer_settings *settings = &process->settings;
    gtally_status status = gtally_layer_settings_read(&process->settings, &error);
    if (status == GTALLY_OK)
        status = gtally_replay_guide_load(&process->replay, &error);
    if (!open_records(process))
        return false;
    if (status != GTALLY_OK) {
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "nothing was measured: %s",
                            error.message);
        return false;
    }
    gtally_window_init(&process->window, settings);
    write_conditions(settings, process->writer);
    define_commands(process->writer);
    return true;
}

gtally_process *gtally_process_get(void)
{
    pthread_mutex_lock(&creation_lock);
    if (!current && (current = calloc(1, sizeof *current)))
        usable = start(current);
    pthread_mutex_unlock(&creation_lock);
    return gtally_process_peek();
}

gtally_process *gtally_process_peek(void)
{
    pthread_mutex_lock(&creation_lock);
    gtally_process *process = usable ? current : NULL;
    pthread_mutex_unlock(&creation_lock);
    return process;
}

/* It takes no lock, since it may run in a signal handler. */
static void save_finished_work(void)
{
    gtally_collectors_drain(current);
}

void gtally_process_guard_exits(void)
{
    gtally_before_sudden_exit(save_finished_work);
}

static void before_fork(void)
{
    pthread_mutex_lock(&creation_lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&creation_lock);
}

/* The parent's devices are of no use in the child, and its file is the parent's alone. */
static void after_fork_in_child(void)
{
    if (current && current->writer)
        gtally_record_writer_disown(current->writer);
    current = NULL;
    usable = false;
    pthread_mutex_unlock(&creation_lock);
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
