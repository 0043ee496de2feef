/* The processes on a GPU, and watching for others than ours, whose work a device-wide sampler
 * counts as well. */
#ifndef NVIDIA_SAMPLING_OTHER_PROCESSES_H
#define NVIDIA_SAMPLING_OTHER_PROCESSES_H

#include "vendor/nvml.h"

#include <sys/types.h>

enum { MOST_PROCESSES = 256 }; /* in each of NVML's two lists */

typedef struct running_processes {
    unsigned count;
    nvmlProcessInfo_t items[2 * MOST_PROCESSES];
} running_processes;

/* Each graphics or compute process, once. After a failure it has those that could be listed. */
nvmlReturn_t running_processes_find(const nvml_gpu *gpu, running_processes *found);

typedef enum ownership { OURS, FOREIGN, UNKNOWN } ownership;

/* OURS for `root` and its descendants. */
ownership process_ownership(pid_t process, pid_t root);

/* Zeroed, it watches nothing. */
typedef struct process_watch {
    const gtally_host *host; /* NULL once there is nothing more to say */
    nvml_gpu gpu;
    uint64_t next_check_ns;
} process_watch;

/* Checks for the first time. */
void process_watch_open(process_watch *watch, const gtally_host *host, const char *pci_address);
void process_watch_close(process_watch *watch);

/* Warns once, of a process that is neither this one nor its descendant. It may be called often. */
void process_watch_check(process_watch *watch);

#endif
