#include "in_program/progress.h"

#include "in_program/locks.h"

#include <stdlib.h>

void gtally_progress_init(gtally_progress *progress, gtally_process *process, uint32_t device)
{
    progress->process = process;
    progress->device = device;
    gtally_brief_lock_init(&progress->lock);
}

void gtally_progress_catch_up(gtally_progress *progress, const gtally_progress *other)
{
    progress->frame = other->frame;
    progress->is_marked = other->is_marked;
    progress->is_fresh = other->is_fresh;
}

static void end_frame(gtally_progress *progress)
{
    const bool was_in_window = gtally_progress_is_in_window(progress);
    const gtally_frame_record record = {.head = {sizeof record, GTALLY_RECORD_FRAME},
                                        .device = progress->device,
                                        .frame = progress->frame++,
                                        .end_ns = gtally_monotonic_ns()};
    /* The end of the frame before the window says how long the first in it took. */
    if (progress->device == GTALLY_NO_DEVICE ||
        (!was_in_window && !gtally_progress_is_in_window(progress)))
        return;
    pthread_mutex_lock(&progress->lock);
    progress->has_lost_frames |= !GTALLY_APPEND(&progress->ended_frames, record);
    pthread_mutex_unlock(&progress->lock);
}

static bool has_own_frames(const gtally_progress *progress)
{
    const gtally_layer_settings *settings = &progress->process->settings;
    return !settings->frame_every && !settings->frame_label;
}

void gtally_progress_mark(gtally_progress *progress, uint32_t count)
{
    for (uint32_t i = 0; i < count && has_own_frames(progress); i++) {
        progress->is_marked = true;
        end_frame(progress);
    }
}

void gtally_progress_present(gtally_progress *progress, uint32_t count)
{
    for (uint32_t i = 0; i < count && has_own_frames(progress); i++) {
        if (!atomic_exchange(&progress->is_marked, false))
            end_frame(progress);
    }
}

/* Labels with no submit between them end one frame. */
void gtally_progress_follow_label(gtally_progress *progress, unsigned triggers)
{
    if ((triggers & (GTALLY_LABEL_BEGINS_FRAME | GTALLY_LABEL_ENDS_FRAME)) &&
        !atomic_exchange(&progress->is_fresh, true))
        end_frame(progress);
}

void gtally_progress_before_submit(gtally_progress *progress, uint64_t number, unsigned triggers)
{
    gtally_progress_follow_label(progress, triggers & GTALLY_LABEL_BEGINS_FRAME);
    atomic_store_explicit(&progress->is_fresh, false, memory_order_release);
    atomic_store_explicit(&progress->is_among_submits,
                          gtally_window_has_submit(&progress->process->window, number),
                          memory_order_release);
}

void gtally_progress_after_submit(gtally_progress *progress, uint64_t count, unsigned triggers)
{
    const uint32_t every = progress->process->settings.frame_every;
    if (every && count % every == 0)
        end_frame(progress);
    if (!(triggers & GTALLY_LABEL_BEGINS_FRAME))
        gtally_progress_follow_label(progress, triggers);
}

bool gtally_progress_is_in_window(const gtally_progress *progress)
{
    const gtally_process *process = progress->process;
    return gtally_window_is_open(&process->window, progress->frame) &&
           (progress->is_among_submits ||
            (!progress->submit_count && !process->settings.first_submit));
}

void gtally_progress_write(gtally_progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    gtally_frame_record *frames = progress->ended_frames.items;
    const size_t count = progress->ended_frames.count;
    const bool has_lost_frames = progress->has_lost_frames;
    memset(&progress->ended_frames, 0, sizeof progress->ended_frames);
    progress->has_lost_frames = false;
    pthread_mutex_unlock(&progress->lock);

    for (size_t i = 0; i < count; i++) {
        gtally_frame_record *record = gtally_record_writer_add(progress->process->writer,
                                                               GTALLY_RECORD_FRAME, sizeof *record);
        if (record)
            *record = frames[i];
    }
    free(frames);
    if (has_lost_frames)
        gtally_process_note(progress->process, GTALLY_NOTE_FAILURE,
                            "the program ran out of memory, so the ends of some frames were lost");
}

bool gtally_progress_is_written(gtally_progress *progress)
{
    if (pthread_mutex_trylock(&progress->lock) != 0)
        return false;
    const bool is_written = !progress->ended_frames.count;
    pthread_mutex_unlock(&progress->lock);
    return is_written;
}

void gtally_progress_note_absent_label(const gtally_progress *progress)
{
    const char *pattern = progress->process->settings.frame_label;
    if (pattern && !progress->frame && progress->submit_count)
        gtally_process_note(progress->process, GTALLY_NOTE_WARNING,
                            "no label matched --frame-label '%.200s', so all of a device's work is "
                            "one frame: --by label lists those that the program opens",
                            pattern);
}
