/* The frames in flight, and the runs of lists that belong to each. The GPU lags the CPU and the
 * profiler never waits for it, so a frame stays here until the runs that it awaits have been
 * settled, and device-wide samplers have reported on their time. All under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_FRAMES_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_GPU_FRAMES_H

#include "vulkan/frame_profiler/gpu/frame_builder.h"

typedef struct gtally_gpu_frame {
    struct gtally_gpu_frame *next;
    struct gtally_gpu_frame *prev;
    gtally_frame_info info; /* only its number until it ends */
    gtally_list_run *runs;
    uint32_t awaited_runs;
} gtally_gpu_frame;

typedef struct gtally_gpu_frames {
    gtally_frame_builder builder;
    uint32_t counter_count;
    uint32_t max_frames_behind;
    gtally_gpu_frame *in_flight; /* the oldest first; the last is the present one */
    gtally_gpu_frame *free_frames;
    gtally_list_run *free_runs;
    /* Before this frame, one with no runs waits for any that the program did not announce. */
    uint64_t unannounced_until;
} gtally_gpu_frames;

/* `frames` starts zeroed, and needs closing after a failure too. `plan` may be NULL. */
gtally_status gtally_gpu_frames_open(gtally_gpu_frames *frames, const gtally_plan *plan,
                                     uint32_t max_frames_behind, gtally_error *error);
void gtally_gpu_frames_close(gtally_gpu_frames *frames);

static inline uint64_t gtally_gpu_frames_present(const gtally_gpu_frames *frames)
{
    return frames->in_flight->prev->info.number;
}

/* Whether the GPU has had all the time that it gets for this frame. */
static inline bool gtally_gpu_frames_is_overdue(const gtally_gpu_frames *frames, uint64_t frame)
{
    return gtally_gpu_frames_present(frames) - frame > frames->max_frames_behind;
}

/* Ends the present frame, which the CPU side describes. False when memory runs out: its runs then
 * go on to the next. */
bool gtally_gpu_frames_end_frame(gtally_gpu_frames *frames, const gtally_frame_info *cpu,
                                 uint64_t dropped_zones);

/* An empty run that its frame awaits, or NULL when memory runs out. The first is in the present
 * frame. The second is for a run that has been seen and was not announced, in the likeliest frame
 * from `earliest_frame` on. */
gtally_list_run *gtally_gpu_frames_await(gtally_gpu_frames *frames);
gtally_list_run *gtally_gpu_frames_adopt(gtally_gpu_frames *frames, uint64_t earliest_frame);

/* Makes the next frames wait for runs that nobody announces. */
void gtally_gpu_frames_expect_unannounced(gtally_gpu_frames *frames);

/* Each run gets one of these: it has been decoded, or will never happen. */
void gtally_gpu_frames_settle(gtally_list_run *run);
void gtally_gpu_frames_cancel(gtally_gpu_frames *frames, gtally_list_run *run);

/* Whether the oldest frame can be finished. With `is_last_call`, it hopes for no further run. */
bool gtally_gpu_frames_has_finished(const gtally_gpu_frames *frames, bool is_last_call);

/* Takes that frame out, as a tree. False, with its zones lost, if `tree` is NULL or memory runs
 * out. */
bool gtally_gpu_frames_finish(gtally_gpu_frames *frames, gtally_frame *tree);

#endif
