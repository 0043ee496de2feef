#include "in_program/process.h"

#include "core/plan/plan_json.h"
#include "in_program/sudden_exits.h"
#include "records/conditions.h"
#include "records/environment.h"
#include "util/error.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

gtally_status gtally_process_add_device(gtally_process *process, const gtally_plan *plan,
                                        uint32_t *number, gtally_error *error)
{
    char *json;
    const gtally_status status = gtally_plan_to_json(plan, &json, error);
    if (status != GTALLY_OK)
        return status;
    *number = process->device_count++;
    pthread_mutex_lock(&process->writer_lock);
    gtally_device_record *record =
        gtally_record_writer_add_text(process->writer, GTALLY_RECORD_DEVICE,
                                      offsetof(gtally_device_record, text), json, strlen(json) + 1);
    if (record)
        record->device = *number;
    gtally_record_writer_flush(process->writer);
    pthread_mutex_unlock(&process->writer_lock);
    free(json);
    return GTALLY_OK;
}

void gtally_process_publish(gtally_process *process, bool *is_counted_open, bool is_open,
                            bool is_over)
{
    gtally_record_writer_flush(process->writer);
    process->open_devices += (int)is_open - (int)*is_counted_open;
    *is_counted_open = is_open;
    const bool closed = !process->open_devices && (is_over || process->window_closed);
    if (closed != process->window_closed)
        gtally_record_writer_set_window_closed(process->writer, closed);
    process->window_closed = closed;
}

gtally_status gtally_start_own_thread(pthread_t *thread, void *(*run)(void *), void *argument,
                                      gtally_error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause ? GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot start a thread: %s",
                               strerror(cause))
                 : GTALLY_OK;
}

uint32_t gtally_thread_id(const gtally_process *process)
{
    static _Thread_local struct {
        const gtally_process *process; /* the child of a fork has another */
        uint32_t id;
    } known;
    if (known.process != process) {
        known.process = process;
        known.id = (uint32_t)gettid();
    }
    return known.id;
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
    process->writer_lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    gtally_error error;
    const gtally_layer_settings *settings = &process->settings;
    const gtally_status status = gtally_layer_settings_read(&process->settings, &error);
    if (!open_records(process))
        return false;
    if (status != GTALLY_OK) {
        gtally_process_note(process, GTALLY_NOTE_FAILURE, "nothing was measured: %s",
                            error.message);
        return false;
    }
    gtally_window_init(&process->window, settings);
    write_conditions(settings, process->writer);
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
    for (size_t i = 0; i < GTALLY_PART_COUNT; i++) {
        const gtally_process_part *part = current->parts[i];
        if (part)
            part->drain(current);
    }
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
    if (current)
        current->is_disowned = true;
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
