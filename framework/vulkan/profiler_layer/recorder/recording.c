#include "vulkan/profiler_layer/recorder/recording.h"

#include <stdlib.h>

gtally_recording *gtally_recording_create(gtally_measured_device *device)
{
    gtally_recording *recording = calloc(1, sizeof *recording);
    if (recording) {
        recording->device = device;
        recording->references = 1;
    }
    return recording;
}

static void empty(gtally_recording *recording)
{
    gtally_measured_device *device = recording->device;
    for (size_t i = 0; i < recording->uses.count; i++) {
        const gtally_use *use = &recording->uses.items[i];
        gtally_slots_release(&device->slots, use->snapshot);
        gtally_slots_release(&device->slots, use->slots);
        gtally_readback_release(&device->readback, &use->stash);
    }
    recording->entries.count = recording->uses.count = recording->texts.count = 0;
    recording->event_count = recording->frame_markers = recording->triggers = 0;
    recording->is_simultaneous = recording->has_rendering = recording->ends_suspended = false;
}

void gtally_recording_release(gtally_recording *recording)
{
    if (!recording || --recording->references > 0)
        return;
    empty(recording);
    free(recording->entries.items);
    free(recording->uses.items);
    free(recording->texts.items);
    free(recording);
}

void gtally_recording_recycle(gtally_recording **recording)
{
    if (*recording && (*recording)->references == 1) {
        empty(*recording);
    } else {
        gtally_recording_release(*recording);
        *recording = NULL;
    }
}

bool gtally_recording_reserve(gtally_recording *recording, size_t entries, size_t uses,
                              size_t text_bytes)
{
    if (recording->texts.count + text_bytes <= UINT32_MAX &&
        GTALLY_RESERVE(&recording->entries, entries) && GTALLY_RESERVE(&recording->uses, uses) &&
        GTALLY_RESERVE(&recording->texts, text_bytes))
        return true;
    gtally_device_note_memory(recording->device);
    return false;
}
