/* The threads that have had CPU zones, and the public calls that record them. A thread keeps its
 * log until it exits, since a zone may still be open when the profiler stops. All need the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_CPU_THREADS_H
#define GTALLY_VULKAN_FRAME_PROFILER_CPU_THREADS_H

#include "vulkan/frame_profiler/cpu/thread_log.h"

void gtally_threads_open(uint32_t max_zones, bool has_counter);
void gtally_threads_close(void);

/* After the CPU side is switched off. */
void gtally_threads_interrupt(void);

/* Ends a frame in each log, and gives the zones that were dropped. */
uint64_t gtally_threads_end_frame(void);

const gtally_thread_log *gtally_threads_first_log(void);

#endif
