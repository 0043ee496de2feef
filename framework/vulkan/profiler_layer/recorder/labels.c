/* Debug labels, which name samples, start and stop the window, and may end frames. They may span
 * command buffers, so their tree is made at collection. */
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/queue.h"
#include "vulkan/profiler_layer/recorder/samples.h"
#include "vulkan/profiler_layer/submit/frames.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static void hash_label(gtally_recorder *recorder, const char *text, size_t length)
{
    if (text)
        recorder->label_hashes[++recorder->label_depth % GTALLY_HASHED_LABEL_DEPTH] =
            (uint32_t)XXH3_64bits(text, length);
    else if (recorder->label_depth)
        recorder->label_depth--;
}

/* Closes the innermost label if `text` is NULL. */
static void add_edge(gtally_recorder *recorder, const char *text)
{
    if (recorder->sampling == GTALLY_SAMPLE_SUBMITS)
        return;
    gtally_recording *recording = recorder->recording;
    const size_t length = text ? strnlen(text, GTALLY_MAX_NAME_BYTES - 1) : 0;
    if (recorder->shares_timestamps)
        hash_label(recorder, text, length);
    else
        gtally_recorder_close_sample(recorder);
    if (!gtally_recording_reserve(recording, 1, 0, length + 1))
        return;
    recording->entries.items[recording->entries.count++] =
        (gtally_entry){.type = text ? GTALLY_ENTRY_OPEN_LABEL : GTALLY_ENTRY_CLOSE_LABEL,
                       .use = (uint32_t)recording->texts.count};
    if (text) {
        *(char *)mempcpy(recording->texts.items + recording->texts.count, text, length) = '\0';
        recording->texts.count += length + 1;
    }
}

void gtally_follow_label(gtally_command_buffer *base, gtally_label_action action, const char *text)
{
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (!recorder)
        return;
    const gtally_window *window = &recorder->device->process->window;
    if (action != GTALLY_LABEL_CLOSE)
        recorder->recording->triggers |=
            gtally_window_triggers_of(window, text) |
            gtally_window_frame_triggers_of(
                window, text, action == GTALLY_LABEL_INSERT && recorder->recording->event_count);
    if (action == GTALLY_LABEL_INSERT)
        recorder->recording->frame_markers += strcmp(text, GTALLY_FRAME_MARKER) == 0;
    else
        add_edge(recorder, action == GTALLY_LABEL_OPEN ? text : NULL);
}

void gtally_follow_queue_label(gtally_queue *base, gtally_label_action action, const char *text)
{
    gtally_measured_device *device = ((gtally_measured_queue *)base)->device;
    if (!device || action == GTALLY_LABEL_CLOSE)
        return;
    gtally_window *window = &device->process->window;
    gtally_window_fire(window, gtally_window_triggers_of(window, text));
    if (action == GTALLY_LABEL_INSERT && strcmp(text, GTALLY_FRAME_MARKER) == 0)
        gtally_progress_mark(&device->progress, 1);
    gtally_progress_follow_label(&device->progress,
                                 gtally_window_frame_triggers_of(window, text, false));
}
