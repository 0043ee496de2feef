/* How far the program has come on a device, and where its frames end. --frame-every and
 * --frame-label each take the place of the program's own marks and presents. Any thread. */
#ifndef GTALLY_IN_PROGRAM_PROGRESS_H
#define GTALLY_IN_PROGRAM_PROGRESS_H

#include "in_program/process.h"
#include "util/array.h"

typedef struct gtally_progress {
    gtally_process *process;
    uint32_t device;
    _Atomic uint64_t frame;
    _Atomic uint64_t submit_count; /* its owner counts them */
    atomic_bool is_among_submits;  /* the latest was in the window's range */
    atomic_bool is_marked;         /* a mark has ended a frame since the last present */
    atomic_bool is_fresh;          /* a label has ended a frame since the last submit */

    pthread_mutex_t lock; /* guards the rest; no other is taken with it held */
    GTALLY_ARRAY(gtally_frame_record) ended_frames;
    bool has_lost_frames;
} gtally_progress;

/* A `device` whose frames are counted, but not kept. */
#define GTALLY_NO_DEVICE UINT32_MAX

/* For one that is zeroed. */
void gtally_progress_init(gtally_progress *progress, gtally_process *process, uint32_t device);

/* For a new one: takes over the frame that another has reached. */
void gtally_progress_catch_up(gtally_progress *progress, const gtally_progress *other);

/* Ends that many frames, for the program's boundaries and its labels named GTALLY_FRAME_MARKER. */
void gtally_progress_mark(gtally_progress *progress, uint32_t count);

/* The same for presents. The first after a mark belongs to the frame that the mark has ended. */
void gtally_progress_present(gtally_progress *progress, uint32_t count);

/* With what gtally_window_frame_triggers_of gave. */
void gtally_progress_follow_label(gtally_progress *progress, unsigned triggers);

/* Around each of the program's submits, with the triggers of the labels in it. `number` is the one
 * that --submits goes by, and `count` is of the device's submits, with this one. */
void gtally_progress_before_submit(gtally_progress *progress, uint64_t number, unsigned triggers);
void gtally_progress_after_submit(gtally_progress *progress, uint64_t count, unsigned triggers);

/* Whether what the program does now belongs to the window. */
bool gtally_progress_is_in_window(const gtally_progress *progress);

/* With `writer_lock` held: writes the frames that have ended. */
void gtally_progress_write(gtally_progress *progress);

/* Never blocks. False unless it is sure that no frame waits to be written. */
bool gtally_progress_is_written(gtally_progress *progress);

/* At the device's end: warns if --frame-label never matched. */
void gtally_progress_note_absent_label(const gtally_progress *progress);

#endif
