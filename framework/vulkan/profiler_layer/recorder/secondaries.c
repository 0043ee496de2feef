/* Executing secondary command buffers. One that runs again would overwrite its own results, so
 * these are saved and its slots reset first. */
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"
#include "vulkan/profiler_layer/submit/barriers.h"
#include "vulkan/profiler_layer/submit/readback.h"

static gtally_use *earlier_use(gtally_recorder *recorder, const gtally_use *use)
{
    const uintptr_t number =
        use->is_simultaneous
            ? (uintptr_t)gtally_handle_map_find(&recorder->latest_uses, GTALLY_KEY(use->slots))
            : 0;
    return number ? &recorder->recording->uses.items[number - 1] : NULL;
}

static bool ran_before(gtally_recorder *recorder, const gtally_recording *secondary)
{
    for (size_t i = 0; i < secondary->uses.count; i++) {
        if (earlier_use(recorder, &secondary->uses.items[i]))
            return true;
    }
    return false;
}

static void save_use(gtally_recorder *recorder, gtally_use *use)
{
    const gtally_chunk *chunk = &use->slots->chunk;
    const size_t bytes = gtally_chunk_copied_bytes(chunk, use->slot_count);
    use->is_saved = true;
    if (bytes && gtally_device_take_readback(recorder->device, bytes, &use->stash))
        gtally_chunk_cmd_copy(chunk, recorder->commands, use->slot_count, use->stash.buffer,
                              use->stash.offset);
    if (chunk->family->host_read)
        use->snapshot = gtally_slots_cmd_snapshot(use->slots, recorder->commands);
    gtally_chunk_cmd_reset(chunk, recorder->commands, use->slot_count,
                           ~(chunk->family->host_reset | chunk->family->reset_apart));
}

static void make_way_for(gtally_recorder *recorder, const gtally_recording *secondary)
{
    const bool can_save = !recorder->place.in_pass && !recorder->place.is_sealed;
    const gtally_dispatch *next = &recorder->device->base.beneath;
    if (can_save)
        gtally_cmd_await_samples(next, recorder->commands);
    for (size_t i = 0; i < secondary->uses.count; i++) {
        gtally_use *earlier = earlier_use(recorder, &secondary->uses.items[i]);
        if (earlier && !can_save)
            earlier->is_overwritten = true;
        else if (earlier && !earlier->is_saved)
            save_use(recorder, earlier);
    }
}

static void add_use(gtally_recorder *recorder, const gtally_recording *secondary, gtally_use use)
{
    gtally_recording *recording = recorder->recording;
    const gtally_use *earlier = earlier_use(recorder, &use);
    use.is_repeat |= earlier != NULL;
    /* What a nested secondary saved lasts only until its own next run. */
    use.is_overwritten |=
        (earlier && earlier->is_overwritten) || (use.is_saved && secondary->is_simultaneous);
    gtally_slots_retain(use.slots);
    gtally_slots_retain(use.snapshot);
    gtally_readback_retain(&use.stash);
    recording->uses.items[recording->uses.count++] = use;
    if (use.is_simultaneous && !gtally_handle_map_put(&recorder->latest_uses, GTALLY_KEY(use.slots),
                                                      (void *)(uintptr_t)recording->uses.count))
        gtally_device_note_memory(recorder->device);
}

static void include(gtally_recorder *recorder, const gtally_recording *secondary)
{
    gtally_recording *recording = recorder->recording;
    recording->event_count += secondary->event_count;
    recording->frame_markers += secondary->frame_markers;
    recording->triggers |= secondary->triggers;
    if (!gtally_recording_reserve(recording, secondary->entries.count, secondary->uses.count,
                                  secondary->texts.count))
        return;
    for (size_t i = 0; i < secondary->entries.count; i++) {
        gtally_entry entry = secondary->entries.items[i];
        entry.use +=
            entry.type == GTALLY_ENTRY_OPEN_LABEL ? recording->texts.count : recording->uses.count;
        recording->entries.items[recording->entries.count++] = entry;
    }
    for (size_t i = 0; i < secondary->uses.count; i++)
        add_use(recorder, secondary, secondary->uses.items[i]);
    if (secondary->texts.count)
        memcpy(recording->texts.items + recording->texts.count, secondary->texts.items,
               secondary->texts.count);
    recording->texts.count += secondary->texts.count;
}

/* A secondary may itself suspend a pass, or resume one. */
static void follow_suspension(gtally_recorder *recorder, const gtally_recording *secondary)
{
    if (!secondary->has_rendering)
        return;
    if (secondary->ends_suspended)
        gtally_recorder_close_slots(recorder);
    recorder->place = secondary->ends_suspended ? GTALLY_SUSPENDED : GTALLY_OUTSIDE_PASS;
    recorder->recording->has_rendering = true;
    recorder->recording->ends_suspended = secondary->ends_suspended;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdExecuteCommands(VkCommandBuffer commands, uint32_t count,
                                                          const VkCommandBuffer *secondaries)
{
    gtally_measured_commands *buffer = gtally_measured_commands_of(commands);
    gtally_recorder *recorder = &buffer->recorder;
    uint32_t passed_on = 0;
    if (recorder->recording)
        gtally_recorder_break_chain(recorder);
    for (uint32_t i = 0; recorder->recording && i < count; i++) {
        const gtally_recording *secondary = gtally_measured_commands_of(secondaries[i])->recording;
        if (!secondary)
            continue;
        if (ran_before(recorder, secondary)) {
            if (i > passed_on)
                buffer->base.device->beneath.CmdExecuteCommands(commands, i - passed_on,
                                                                secondaries + passed_on);
            passed_on = i;
            make_way_for(recorder, secondary);
        }
        include(recorder, secondary);
        follow_suspension(recorder, secondary);
    }
    buffer->base.device->beneath.CmdExecuteCommands(commands, count - passed_on,
                                                    secondaries + passed_on);
}

const gtally_hook gtally_secondary_hooks[] = {GTALLY_HOOK(CmdExecuteCommands), {0}};
