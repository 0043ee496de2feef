/* Watches for other processes on the GPU, whose work a device-wide sampler counts as well. */
#ifndef NVIDIA_SAMPLING_OTHER_PROCESSES_H
#define NVIDIA_SAMPLING_OTHER_PROCESSES_H

#include "vendor/nvml.h"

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
