/* What all of a process's devices share, whatever their API: the settings, the window, the plugins
 * and the record file. */
#ifndef GTALLY_IN_PROGRAM_PROCESS_H
#define GTALLY_IN_PROGRAM_PROCESS_H

#include "in_program/options.h"
#include "in_program/window.h"
#include "records/writer.h"

#include <pthread.h>
#include <stdatomic.h>

struct gtally_process;

/* The first member of what the layer, or the event sink, keeps for a process. */
typedef struct gtally_process_part {
    /* As the process begins to exit, and maybe again: writes the work that has finished. */
    void (*settle)(struct gtally_process *process);
    /* The same before _exit or exec. It may run in a signal handler. */
    void (*drain)(struct gtally_process *process);
} gtally_process_part;

enum { GTALLY_LAYER_PART, GTALLY_SINK_PART, GTALLY_PART_COUNT };

typedef struct gtally_process {
    gtally_layer_settings settings;
    gtally_window window;
    bool is_disowned; /* this is the child of a fork, and it is the parent's */

    /* Guards the context and all that is made from it, and comes before every other lock. */
    pthread_mutex_t setup_lock;
    gtally_context *context; /* NULL until a device needs it */
    uint32_t device_count;
    gtally_process_part *_Atomic parts[GTALLY_PART_COUNT];

    /* Guards the writer, and comes after every lock but that of the layer's calls. Recursive, since
     * a plugin may log. */
    pthread_mutex_t writer_lock;
    gtally_record_writer *writer;
    int open_devices; /* those that have measured, and may measure or write more */
    bool window_closed;

    atomic_uint pipeline_count;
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

/* With `setup_lock` held: gives a device its number, and writes its record. */
gtally_status gtally_process_add_device(gtally_process *process, const gtally_plan *plan,
                                        uint32_t *number, gtally_error *error);

/* With `writer_lock` held: flushes, and counts a device as open or not. The file says that the
 * window has closed once it `is_over` for one, and none that measured anything can add more. */
void gtally_process_publish(gtally_process *process, bool *is_counted_open, bool is_open,
                            bool is_over);

/* Starts a thread that gets none of the program's signals. */
gtally_status gtally_start_own_thread(pthread_t *thread, void *(*run)(void *), void *argument,
                                      gtally_error *error);

/* The calling thread's id. Only its first call in a process is a system call. */
uint32_t gtally_thread_id(const gtally_process *process);

/* Yields true only the first time, for a note that would otherwise be repeated. */
#define GTALLY_FIRST_TIME(flag) (!atomic_exchange(&(flag), true))

#endif
