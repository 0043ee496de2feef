/* zone_calls.c has the public calls of zones.h for the GPU, and the limit on a frame's zones. These
 * need the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_ZONE_CALLS_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_ZONE_CALLS_H

#include <stdint.h>

/* Before a profiler's first zone. */
void gtally_gpu_zones_set_limit(uint32_t max_zones);

/* Gives the zones that the frame dropped. */
uint64_t gtally_gpu_zones_end_frame(void);

#endif
