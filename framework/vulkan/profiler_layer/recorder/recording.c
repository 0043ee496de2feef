#include "vulkan/profiler_layer/recorder/recording.h"

#include <stdlib.h>
#include <utlist.h>

enum { MOST_SPARE_BYTES = 4 << 20 };

static size_t bytes_of(const gtally_recording *recording)
{
    return sizeof *recording + recording->entries.capacity * sizeof(gtally_entry) +
           recording->uses.capacity * sizeof(gtally_use) + recording->texts.capacity;
}

gtally_recording *gtally_recording_create(gtally_measured_device *device)
{
    gtally_spare_recordings *spares = &device->spare_recordings;
    pthread_mutex_lock(&spares->lock);
    gtally_recording *recording = spares->first;
    if (recording) {
        spares->first = recording->next_spare;
        spares->bytes -= bytes_of(recording);
    }
    pthread_mutex_unlock(&spares->lock);
    if (recording || (recording = calloc(1, sizeof *recording))) {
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

static void destroy(gtally_recording *recording)
{
    free(recording->entries.items);
    free(recording->uses.items);
    free(recording->texts.items);
    free(recording);
}

void gtally_recording_release(gtally_recording *recording)
{
    if (!recording || --recording->references > 0)
        return;
    empty(recording);
    gtally_spare_recordings *spares = &recording->device->spare_recordings;
    pthread_mutex_lock(&spares->lock);
    const bool is_kept = spares->bytes + bytes_of(recording) <= MOST_SPARE_BYTES;
    if (is_kept) {
        spares->bytes += bytes_of(recording);
        LL_PREPEND2(spares->first, recording, next_spare);
    }
    pthread_mutex_unlock(&spares->lock);
    if (!is_kept)
        destroy(recording);
}

void gtally_spare_recordings_clear(gtally_spare_recordings *spares)
{
    for (gtally_recording *recording; (recording = spares->first);) {
        spares->first = recording->next_spare;
        destroy(recording);
    }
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
