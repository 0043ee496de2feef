/* Watches for other processes on the GPU, whose work a device-wide sampler counts as well. */
#ifndef NVIDIA_SAMPLING_NEIGHBOURS_H
#define NVIDIA_SAMPLING_NEIGHBOURS_H

#include "vendor/nvml.h"

/* Zeroed, it watches nothing. */
typedef struct neighbour_watch {
    const gtally_host *host; /* NULL once there is nothing more to say */
    nvml_gpu gpu;
    uint64_t next_look_ns;
} neighbour_watch;

/* Looks for the first time. */
void neighbours_open(neighbour_watch *watch, const gtally_host *host, const char *pci_address);
void neighbours_close(neighbour_watch *watch);

/* Warns once, of a process that is neither this one nor its descendant. It may be called often. */
void neighbours_look(neighbour_watch *watch);

#endif
