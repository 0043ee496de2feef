#include "vulkan/profiler_layer/recorder/samples.h"

#include "vulkan/profiler_layer/recorder/isolation.h"
#include "vulkan/profiler_layer/recorder/push_constants.h"

void gtally_recorder_close_slots(gtally_recorder *recorder)
{
    if (!recorder->slots)
        return;
    gtally_chunk_cmd_close(&recorder->slots->chunk, recorder->commands);
    recorder->recording->uses.items[recorder->use].slot_count = recorder->next_slot;
    recorder->slots = NULL;
}

static gtally_missing open_slots(gtally_recorder *recorder, uint32_t least)
{
    gtally_recording *recording = recorder->recording;
    gtally_recorder_close_slots(recorder);
    /* Asking again for each event would make and destroy the other samplers' pools each time. */
    if (recorder->slot_refusal)
        return recorder->slot_refusal;
    if (!gtally_recording_reserve(recording, 0, 1, 0))
        return GTALLY_MISSING_OVERFLOW;
    const uint32_t taken = recorder->slots_taken;
    const gtally_slot_request request = {
        .set = recorder->set_index,
        .family = recorder->family->index,
        .least = least,
        .wanted = taken < recorder->slots_expected ? recorder->slots_expected - taken : taken + 1,
    };
    recorder->slots =
        gtally_slots_take(&recorder->device->slots, &request, &recorder->slot_refusal);
    if (!recorder->slots)
        return recorder->slot_refusal;
    recorder->use = (uint32_t)recording->uses.count++;
    recorder->next_slot = 0;
    recording->uses.items[recorder->use] =
        (gtally_use){.slots = recorder->slots, .is_simultaneous = recording->is_simultaneous};
    gtally_chunk_cmd_open(&recorder->slots->chunk, recorder->commands);
    return GTALLY_PRESENT;
}

bool gtally_recorder_give_slots(gtally_recorder *recorder, gtally_entry *entry, uint32_t count)
{
    if (!recorder->slots || recorder->next_slot + count > recorder->slots->chunk.capacity) {
        const gtally_missing reason = open_slots(recorder, count);
        if (reason) {
            entry->withheld |= entry->sampled;
            entry->withheld_reason = (uint8_t)reason;
            entry->sampled = 0;
            return false;
        }
    }
    entry->results = GTALLY_RESULTS_IN_SLOT;
    entry->use = recorder->use;
    entry->slot = (uint16_t)recorder->next_slot;
    entry->slot_count = (uint8_t)count;
    recorder->next_slot += count;
    recorder->slots_taken += count;
    return true;
}

static inline void end_samplers(gtally_recorder *recorder, uint32_t slot,
                                gtally_sampler_mask samplers)
{
    gtally_chunk_cmd_end(&recorder->slots->chunk, recorder->commands, slot, samplers);
    if ((samplers & recorder->family->awaited) && !recorder->place.in_pass &&
        recorder->device->has_render_passes)
        recorder->device->base.beneath.CmdPipelineBarrier(
            recorder->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
            VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 0, NULL);
}

void gtally_recorder_add_anchor(gtally_recorder *recorder, gtally_sampler_mask samplers)
{
    gtally_recording *recording = recorder->recording;
    gtally_entry anchor = {
        .type = GTALLY_ENTRY_ANCHOR, .sampled = samplers, .set = recorder->set_index};
    if (gtally_recorder_give_slots(recorder, &anchor, recorder->place.views))
        end_samplers(recorder, anchor.slot, samplers);
    recording->entries.items[recording->entries.count++] = anchor;
}

static uint8_t flags_for_sample(const gtally_recorder *recorder)
{
    if (gtally_is_in_whole_pass(recorder))
        return GTALLY_SAMPLE_IN_WHOLE_PASS;
    return (recorder->shares_timestamps ? GTALLY_SAMPLE_MAY_SHARE : 0) |
           (recorder->pause_ns ? GTALLY_SAMPLE_ISOLATED : 0);
}

static void isolate(gtally_recorder *recorder)
{
    if (recorder->pause_ns && !gtally_is_in_whole_pass(recorder))
        gtally_recorder_isolate(recorder);
}

gtally_entry *gtally_recorder_open_sample(gtally_recorder *recorder, gtally_command command,
                                          gtally_sampler_mask samplers)
{
    gtally_recording *recording = recorder->recording;
    if (!gtally_has_room_for_sample(recording)) {
        recorder->has_chain = false;
        return NULL;
    }
    const gtally_sampler_mask chained = samplers & recorder->family->chained;
    if (!recorder->has_chain)
        isolate(recorder);
    if (chained && !recorder->has_chain && !recorder->place.is_sealed)
        gtally_recorder_add_anchor(recorder, chained);

    recorder->has_open_sample = true;
    recorder->open_samplers = samplers;
    recorder->open_entry = recording->entries.count++;
    gtally_entry *entry = gtally_recorder_open_entry(recorder);
    *entry = (gtally_entry){
        .type = GTALLY_ENTRY_SAMPLE,
        .sample_flags = gtally_sample_flags_of(recorder->work),
        .sampled = samplers,
        .conflicting = recorder->conflicting,
        .withheld = recorder->withheld,
        .withheld_reason = (uint8_t)recorder->withheld_reason,
        .record_flags = flags_for_sample(recorder),
        .command = (uint16_t)command,
        .set = recorder->set_index,
        .work = (uint16_t)recorder->work,
        .pipeline = gtally_recorder_pipeline(recorder),
        .event_count = 1,
        .work_hash = recorder->work_hash,
        .grid = recorder->grid,
        .counts = recorder->counts,
    };
    return entry;
}

void gtally_recorder_begin_samplers(gtally_recorder *recorder, gtally_entry *entry, uint32_t views)
{
    if (!entry->sampled || !gtally_recorder_give_slots(recorder, entry, views))
        return;
    gtally_chunk_cmd_begin(&recorder->slots->chunk, recorder->commands, entry->slot, views,
                           entry->sample_flags, entry->sampled);
    if (entry->sampled & recorder->family->loses_constants)
        gtally_recorder_push_again(recorder);
}

void gtally_recorder_close_sample(gtally_recorder *recorder)
{
    if (!recorder->has_open_sample || recorder->spans_pass)
        return;
    const gtally_entry *entry = gtally_recorder_open_entry(recorder);
    const gtally_sampler_mask written =
        entry->results == GTALLY_RESULTS_IN_SLOT ? entry->sampled : 0;
    if (written)
        end_samplers(recorder, entry->slot, written);
    recorder->has_chain = !(recorder->family->chained & ~written);
    recorder->has_open_sample = false;
    isolate(recorder);
}

void gtally_recorder_break_chain(gtally_recorder *recorder)
{
    gtally_recorder_close_sample(recorder);
    recorder->has_chain = false;
}
