/* The devices that the program makes queues on, and their clocks. Any thread. */
#ifndef GTALLY_OPENCL_DEVICES_H
#define GTALLY_OPENCL_DEVICES_H

#include "counters.h"
#include "layer.h"

#include <stdatomic.h>

typedef struct cl_measured_device {
    cl_device_id id;
    gtally_event_device *host; /* NULL if its work is left alone */
    uint32_t raws[RAW_COUNT];  /* what to report, in order */
    uint32_t raw_count;
    bool wants_local_bytes;
    bool mistimes_command_buffers;
    _Atomic int64_t offset_ns; /* from its clock to CLOCK_MONOTONIC */
    struct cl_measured_device *older;
} measured_device;

/* A sub-device counts as its root. NULL if its work is not measured, and the run then says why. The
 * result lasts as long as the process. */
measured_device *device_open(cl_device_id id);

/* A command's times on the device's clock, and what the host's clock says of them. */
typedef struct cl_command_times {
    uint64_t queued, start, end;
    uint64_t called_ns, returned_ns; /* around the call that queued it */
    uint64_t seen_ns;                /* after it ended */
} command_times;

/* What to add to that command's times. */
int64_t device_clock_offset(measured_device *device, const command_times *times);

void devices_after_fork(void);

#endif
