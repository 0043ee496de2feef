/* The trees of the GPU's finished frames, kept until the program has read each once. The newest is
 * kept in any case. Zeroed, it is empty. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_FINISHED_FRAMES_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_FINISHED_FRAMES_H

#include "vulkan/frame_profiler/frame.h"

typedef struct gtally_finished_frames {
    struct gtally_finished_frame *kept;   /* the oldest first */
    struct gtally_finished_frame *unread; /* among those, or NULL */
    struct gtally_finished_frame *spare;
    bool has_expired; /* a frame went unread */
} gtally_finished_frames;

void gtally_finished_frames_fini(gtally_finished_frames *frames);

/* A tree to build the next one in, or NULL when memory runs out. Adding makes it the newest. */
gtally_frame *gtally_finished_frames_prepare(gtally_finished_frames *frames);
void gtally_finished_frames_add(gtally_finished_frames *frames, uint64_t present_frame);

/* Both give NULL if there is none. */
const gtally_frame *gtally_finished_frames_newest(const gtally_finished_frames *frames);
const gtally_frame *gtally_finished_frames_oldest_unread(const gtally_finished_frames *frames);

/* Counts that one as read. */
void gtally_finished_frames_advance(gtally_finished_frames *frames);

#endif
