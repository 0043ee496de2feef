/* Times the program's calls on the CPU. Those that begin in the window are recorded. Any thread. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_CALLS_TIMER_H
#define GTALLY_VULKAN_PROFILER_LAYER_CALLS_TIMER_H

#include "vulkan/profiler_layer/objects/device.h"

typedef struct gtally_call_timer {
    gtally_process *process; /* NULL if the device is not measured */
    bool is_in_window;       /* a submit, which can open or close the window, sets it anew */
    gtally_call_record record;
} gtally_call_timer;

gtally_call_timer gtally_call_begin(const gtally_measured_device *device, gtally_call_type type);
void gtally_call_end(gtally_call_timer *timer);

/* After a call that asked about the GPU without waiting. Several in quick succession that find it
 * unfinished are a spin, which is recorded as one wait. So is one that the driver held up. */
void gtally_call_polled(const gtally_measured_device *device, gtally_call_type type,
                        uint64_t start_ns, bool is_finished);

#endif
