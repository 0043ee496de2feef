/* The GPU side of the profiler, as profiler.c sees it: devices come and go, frames end, and their
 * trees come out once they have run. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_SIDE_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_SIDE_H

#include "vulkan/frame_profiler/gpu/devices.h"
#include "vulkan/frame_profiler/gpu/finished_frames.h"
#include "vulkan/frame_profiler/gpu/gpu_frames.h"

typedef struct gtally_gpu_side {
    gtally_devices devices;
    gtally_gpu_frames frames;
    gtally_finished_frames finished;
    bool has_had_device; /* until then its frames are only counted */
} gtally_gpu_side;

/* `side` starts zeroed, and needs closing after a failure too. `params` has no defaults left. */
gtally_status gtally_gpu_side_open(gtally_gpu_side *side, const gtally_profiler_params *params,
                                   gtally_error *error);
void gtally_gpu_side_close(gtally_gpu_side *side);

gtally_status gtally_gpu_side_attach(gtally_gpu_side *side, const gtally_gpu_device_params *params,
                                     gtally_gpu_device **device, gtally_error *error);
void gtally_gpu_side_detach(gtally_gpu_side *side, gtally_gpu_device *device);

/* Ends a frame that the CPU side describes. */
void gtally_gpu_side_end_frame(gtally_gpu_side *side, const gtally_frame_info *cpu);

/* Takes in what the GPU and the samplers have finished, and notices a lost device. */
void gtally_gpu_side_poll(gtally_gpu_side *side);

/* The oldest frame that is new and finished, or NULL. With `is_last_call`, which comes once no
 * device is attached, every frame that has ended is finished. */
const gtally_frame *gtally_gpu_side_advance(gtally_gpu_side *side, bool is_last_call);

#endif
