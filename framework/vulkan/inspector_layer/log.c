#include "vulkan/inspector_layer/log.h"

#include "util/array.h"
#include "vulkan/inspector_layer/folder.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static gtally_record_writer *writer;
static uint32_t process_number;

void gtally_lock(void)
{
    pthread_mutex_lock(&lock);
}

bool gtally_lock_within(uint64_t ns)
{
    const uint64_t second = 1000000000, deadline = gtally_clock_ns(CLOCK_REALTIME) + ns;
    return pthread_mutex_timedlock(&lock, &(struct timespec){(time_t)(deadline / second),
                                                             (long)(deadline % second)}) == 0;
}

void gtally_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Only one process can make each name. */
static uint32_t claim_number(const char *folder)
{
    for (uint32_t number = 0;; number++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/" GTALLY_PROCESS_CLAIM, folder, number);
        if (mkdir(path, S_IRWXU) == 0 || errno != EEXIST)
            return number;
    }
}

void gtally_log_open(void)
{
    const char *folder = gtally_folder_path();
    gtally_lock();
    if (folder && !writer) {
        process_number = claim_number(folder);
        gtally_record_writer_open(folder, &(gtally_records_header){.pass = process_number}, &writer,
                                  NULL);
    }
    gtally_unlock();
}

gtally_record_writer *gtally_log_writer(void)
{
    return writer;
}

void *gtally_log_add(uint32_t type, size_t bytes)
{
    return writer ? gtally_record_writer_add(writer, type, bytes) : NULL;
}

uint32_t gtally_process_number(void)
{
    return process_number;
}

void gtally_log_note(uint32_t severity, const char *format, ...)
{
    char text[sizeof(gtally_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    gtally_lock();
    gtally_note_record *record =
        writer
            ? gtally_record_writer_add_text(writer, GTALLY_RECORD_NOTE,
                                            offsetof(gtally_note_record, text), text, sizeof text)
            : NULL;
    if (record) {
        record->severity = severity;
        gtally_record_writer_flush(writer);
    }
    gtally_unlock();
}

bool gtally_is_untold(const char *reason)
{
    static GTALLY_ARRAY(const char *) told;
    gtally_lock();
    size_t i = 0;
    while (i < told.count && told.items[i] != reason)
        i++;
    const bool is_new = i == told.count;
    if (is_new)
        gtally_log_memory(GTALLY_APPEND(&told, reason));
    gtally_unlock();
    return is_new;
}

void gtally_log_gap(const char *reason)
{
    if (gtally_is_untold(reason))
        gtally_log_note(GTALLY_NOTE_GAP, "%s", reason);
}

void gtally_log_lack_of_memory(void)
{
    static atomic_bool noted;
    if (!atomic_exchange(&noted, true))
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "the program ran out of memory while it was inspected");
}

/* The lock's owner is a thread that the child lacks, and the file is the parent's. */
static void after_fork_in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    if (writer)
        gtally_record_writer_disown(writer);
    writer = NULL;
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(gtally_lock, gtally_unlock, after_fork_in_child);
}
