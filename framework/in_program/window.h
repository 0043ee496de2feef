/* Which submits are measured: those in the ranges of frames and submits, after the start trigger,
 * before the stop trigger and within the duration. Frames are a device's, submits a Vulkan
 * queue's or another API's device's; the rest is the process's. Any thread. */
#ifndef GTALLY_IN_PROGRAM_WINDOW_H
#define GTALLY_IN_PROGRAM_WINDOW_H

#include "in_program/options.h"

#include <stdatomic.h>

/* What a label means to the window, as a mask. */
enum {
    GTALLY_LABEL_STARTS = 1 << 0,
    GTALLY_LABEL_STOPS = 1 << 1,
    GTALLY_LABEL_BEGINS_FRAME = 1 << 2, /* the frame ends before the submit that holds it */
    GTALLY_LABEL_ENDS_FRAME = 1 << 3    /* after it */
};

#define GTALLY_FRAME_MARKER "gputally.frame"

typedef struct gtally_window {
    const gtally_layer_settings *settings;
    atomic_bool started;
    atomic_bool stopped;
    _Atomic uint64_t deadline_ns; /* 0 until a submit has been measured */
} gtally_window;

void gtally_window_init(gtally_window *window, const gtally_layer_settings *settings);

unsigned gtally_window_triggers_of(const gtally_window *window, const char *label);

/* What a label means to --frame-label. One that is inserted after work ends the frame that the work
 * is in; any other names what follows, and so begins a frame. */
unsigned gtally_window_frame_triggers_of(const gtally_window *window, const char *label,
                                         bool is_inserted_after_work);

void gtally_window_fire(gtally_window *window, unsigned triggers);

/* Looks at the trigger files and the clock. */
void gtally_window_poll(gtally_window *window, uint64_t now_ns);

/* For a submit that has events, and is in the range of submits. The first that it admits starts the
 * duration. It makes no system call, so poll first. */
bool gtally_window_admits(gtally_window *window, uint64_t frame, uint64_t now_ns);

static inline bool gtally_window_has_submit(const gtally_window *window, uint64_t submit)
{
    return submit >= window->settings->first_submit && submit <= window->settings->last_submit;
}

bool gtally_window_is_open(const gtally_window *window, uint64_t frame);

/* Whether it will never open again, for a device that has reached this frame. */
bool gtally_window_is_over(const gtally_window *window, uint64_t frame);

#endif
