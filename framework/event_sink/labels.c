/* A label is a hash of its path, with its depth in the low bits. So a program may have any number
 * of them, and they take no memory here. */
#include "event_sink/calls.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { DEPTH_BITS = 7, DEPTH_MASK = (1 << DEPTH_BITS) - 1 };

_Static_assert((int)GTALLY_MAX_LABEL_DEPTH <= (int)DEPTH_MASK, "a label holds its depth");

static void follow_on(gtally_progress *progress, unsigned triggers, bool is_marker)
{
    gtally_progress_mark(progress, is_marker);
    gtally_progress_follow_label(progress, triggers);
}

static void follow(gtally_event_producer *producer, const char *text, bool is_marker)
{
    gtally_window *window = &producer->process->window;
    gtally_window_fire(window, gtally_window_triggers_of(window, text));
    const unsigned triggers = gtally_window_frame_triggers_of(window, text, false);
    if (!triggers && !is_marker)
        return;
    follow_on(&producer->start, triggers, is_marker);
    for (gtally_event_device *device = producer->devices; device; device = device->next)
        follow_on(&device->progress, triggers, is_marker);
}

static void define(gtally_process *process, gtally_event_label label, gtally_event_label parent,
                   const char *text)
{
    _Atomic gtally_event_label *remembered =
        &gtally_sink_part_of(process)->labels[(label >> DEPTH_BITS) % GTALLY_REMEMBERED_LABELS];
    if (*remembered == label || process->window.stopped)
        return;
    pthread_mutex_lock(&process->writer_lock);
    gtally_reported_label_record *record = gtally_record_writer_add_text(
        process->writer, GTALLY_RECORD_REPORTED_LABEL, offsetof(gtally_reported_label_record, text),
        text, GTALLY_MAX_NAME_BYTES);
    if (record) {
        record->label = label;
        record->parent = parent;
    }
    *remembered = label;
    pthread_mutex_unlock(&process->writer_lock);
}

gtally_event_label gtally_sink_open_label(gtally_event_producer *producer,
                                          gtally_event_label parent, const char *text)
{
    if (!gtally_producer_is_live(producer))
        return 0;
    text = text ? text : "";
    follow(producer, text, false);
    const uint64_t depth = parent & DEPTH_MASK;
    if (depth >= GTALLY_MAX_LABEL_DEPTH)
        return parent;
    const uint64_t hash =
        XXH3_64bits_withSeed(text, strnlen(text, GTALLY_MAX_NAME_BYTES - 1), parent);
    const gtally_event_label label = hash << DEPTH_BITS | (depth + 1);
    define(producer->process, label, parent, text);
    return label;
}

void gtally_sink_insert_label(gtally_event_producer *producer, const char *text)
{
    if (gtally_producer_is_live(producer) && text)
        follow(producer, text, strcmp(text, GTALLY_FRAME_MARKER) == 0);
}
