#include "vulkan/frame_profiler/gpu/finished_frames.h"

#include <stdlib.h>
#include <utlist.h>

/* It goes by age and not by count, since any number of frames may finish at once. */
enum { FRAMES_TO_READ_IN = 64 };

typedef struct gtally_finished_frame {
    struct gtally_finished_frame *next;
    struct gtally_finished_frame *prev;
    uint64_t finished_in;
    gtally_frame tree;
} finished_frame;

static void destroy_all(finished_frame *frame)
{
    while (frame) {
        finished_frame *next = frame->next;
        gtally_frame_fini(&frame->tree);
        free(frame);
        frame = next;
    }
}

void gtally_finished_frames_fini(gtally_finished_frames *frames)
{
    destroy_all(frames->kept);
    destroy_all(frames->spare);
}

gtally_frame *gtally_finished_frames_prepare(gtally_finished_frames *frames)
{
    while (frames->kept && frames->kept != frames->unread && frames->kept->next) {
        finished_frame *oldest = frames->kept;
        DL_DELETE(frames->kept, oldest);
        LL_PREPEND(frames->spare, oldest);
    }
    if (!frames->spare)
        frames->spare = calloc(1, sizeof *frames->spare);
    return frames->spare ? &frames->spare->tree : NULL;
}

void gtally_finished_frames_add(gtally_finished_frames *frames, uint64_t present_frame)
{
    finished_frame *frame = frames->spare;
    frames->spare = frame->next;
    frame->finished_in = present_frame;
    DL_APPEND(frames->kept, frame);
    if (!frames->unread)
        frames->unread = frame;
    while (frames->unread != frame &&
           frames->unread->finished_in + FRAMES_TO_READ_IN < present_frame) {
        frames->unread = frames->unread->next;
        frames->has_expired = true;
    }
}

const gtally_frame *gtally_finished_frames_newest(const gtally_finished_frames *frames)
{
    return frames->kept ? &frames->kept->prev->tree : NULL;
}

const gtally_frame *gtally_finished_frames_oldest_unread(const gtally_finished_frames *frames)
{
    return frames->unread ? &frames->unread->tree : NULL;
}

void gtally_finished_frames_advance(gtally_finished_frames *frames)
{
    frames->unread = frames->unread->next;
}
