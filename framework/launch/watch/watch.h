/* Watching a program's processes from outside, for GPU work that no layer of ours records, and for
 * records that cannot reach their folder. It only reads /proc, so the processes run as they would.
 * One at a time in a process, on one thread. */
#ifndef GTALLY_LAUNCH_WATCH_WATCH_H
#define GTALLY_LAUNCH_WATCH_WATCH_H

#include "util/environment.h"

#include <gputally/abi/status.h>
#include <sys/types.h>

typedef struct gtally_process_watch gtally_process_watch;

/* Each message is empty unless there is something to say, and names the first such process. */
typedef struct gtally_process_watch_findings {
    gtally_error failure;   /* work is missing from the records */
    gtally_error hidden;    /* a process may have worked without our seeing it */
    gtally_error remaining; /* one is still running, and may yet use the GPU */
} gtally_process_watch_findings;

/* Before the program starts. Both arguments are what it will get, and must outlive the watch. */
gtally_status gtally_process_watch_begin(const gtally_environment *environment,
                                         const char *records_folder, gtally_process_watch **watch,
                                         gtally_error *error);

/* Looks once, and gives the time to leave until the next look. It reaps every child but
 * `program`. */
uint64_t gtally_process_watch_look(gtally_process_watch *watch, pid_t program);

/* Signals the descendants that write records: `program` may be only a wrapper, or a
 * sandbox. It is itself left out. */
void gtally_process_watch_signal(const gtally_process_watch *watch, pid_t program,
                                 int signal_number);

/* The name of an API that a process has loaded, while none has loaded Vulkan; otherwise NULL. */
const char *gtally_process_watch_other_api(const gtally_process_watch *watch);

/* Whether any descendant is running. */
bool gtally_process_watch_has_processes(gtally_process_watch *watch);

/* Completes the folder of records, and frees the watch. */
void gtally_process_watch_end(gtally_process_watch *watch, gtally_process_watch_findings *findings);

#endif
