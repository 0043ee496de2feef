/* What all of a process's devices share: the settings, the plugins and the record file. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_PROCESS_PROCESS_H
#define GTALLY_VULKAN_PROFILER_LAYER_PROCESS_PROCESS_H

#include "records/replay_guide.h"
#include "records/writer.h"
#include "vulkan/profiler_layer/calls/log.h"
#include "vulkan/profiler_layer/process/options.h"
#include "vulkan/profiler_layer/process/window.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct gtally_process {
    gtally_layer_settings settings;
    gtally_window window;
    gtally_replay_guide *replay; /* NULL outside a replayer */

    /* Guards the context and all that is made from it, and comes before every other lock. */
    pthread_mutex_t setup_lock;
    gtally_context *context; /* NULL until a device needs it */
    uint32_t device_count;
    struct gtally_measured_device *measured_devices;

    /* Guards the writer, and comes after every lock but that of `calls`. Recursive, since a plugin
     * may log. */
    pthread_mutex_t writer_lock;
    gtally_record_writer *writer;
    int open_devices; /* those that have measured, and may measure or write more */
    bool window_closed;

    atomic_uint pipeline_count;
    gtally_call_log calls;
} gtally_process;

/* Makes it on the first call, and anew in the child of a fork. It is never freed. NULL if nothing
 * can be measured; the record file, if there can be one, then says why. Any thread. */
gtally_process *gtally_process_get(void);

/* The same, but never makes it. */
gtally_process *gtally_process_peek(void);

/* Once there is a process: makes _exit and exec wait for the results of its work. It takes the
 * dynamic loader's lock, so hold none of ours. */
void gtally_process_guard_exits(void);

/* Writes a note for the user. Any thread. */
void gtally_process_note(gtally_process *process, uint32_t severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Yields true only the first time, for a note that would otherwise be repeated. */
#define GTALLY_FIRST_TIME(flag) (!atomic_exchange(&(flag), true))

#endif
