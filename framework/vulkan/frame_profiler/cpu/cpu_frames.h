/* Divides the threads' logs into frames. Ending a frame must be cheap, so the last one becomes a
 * tree only on demand. All under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_CPU_CPU_FRAMES_H
#define GTALLY_VULKAN_FRAME_PROFILER_CPU_CPU_FRAMES_H

#include "vulkan/frame_profiler/cpu/cycle_clock.h"
#include "vulkan/frame_profiler/frame.h"

typedef struct gtally_cpu_frames {
    gtally_cycle_clock clock;
    uint64_t start_ticks; /* zones from before it are an earlier profiler's */
    gtally_frame_info last;
} gtally_cpu_frames;

/* gtally_threads_close undoes it. */
void gtally_cpu_frames_open(gtally_cpu_frames *frames, uint32_t max_zones);

/* Ends a frame now, and describes it in `last`. Its cost grows only with the zones of threads that
 * have one open. */
void gtally_cpu_frames_end_frame(gtally_cpu_frames *frames, uint64_t number, uint64_t begin_ns);

/* False when memory runs out. */
bool gtally_cpu_frames_build(const gtally_cpu_frames *frames, gtally_frame *frame);

#endif
