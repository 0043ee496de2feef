/* The frames in flight, and the last one that has run. The GPU lags the CPU and the profiler never
 * waits for it, so a frame's command buffers are polled until all have run, or it is too far
 * behind. All under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_FRAMES_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_FRAMES_H

#include "vulkan/frame_profiler/gpu/decoder.h"
#include "vulkan/frame_profiler/gpu/lists.h"

typedef struct gtally_gpu_frame {
    gtally_frame_info info;
    gtally_list_entry *lists;
} gtally_gpu_frame;

typedef struct gtally_gpu_frames {
    gtally_gpu_device device;
    gtally_decoder decoder;
    gtally_gpu_frame *waiting; /* a ring */
    uint32_t capacity;
    uint32_t first;
    uint32_t count;
    gtally_gpu_frame last;      /* it keeps its lists, and becomes a tree only if somebody asks */
    gtally_list_entry *overdue; /* of frames that were given up; the GPU may yet run them */
    bool has_given_up;
} gtally_gpu_frames;

/* `frames` starts zeroed, and needs closing after a failure too. `params` has no defaults left. */
gtally_status gtally_gpu_frames_open(gtally_gpu_frames *frames,
                                     const gtally_profiler_params *params, gtally_error *error);
void gtally_gpu_frames_close(gtally_gpu_frames *frames);

/* Ends a frame that the CPU side describes. Advance before the next one. */
void gtally_gpu_frames_end_frame(gtally_gpu_frames *frames, const gtally_frame_info *cpu);

/* Makes the oldest frame the last finished one, if it has run, or is too far behind, or `give_up`
 * is set. False if there is none such. */
bool gtally_gpu_frames_advance(gtally_gpu_frames *frames, bool give_up);

/* False when memory runs out. */
bool gtally_gpu_frames_build(gtally_gpu_frames *frames, gtally_frame *frame);

#endif
