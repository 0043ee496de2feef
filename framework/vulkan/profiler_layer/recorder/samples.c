#include "vulkan/profiler_layer/recorder/samples.h"

#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/isolation.h"
#include "vulkan/profiler_layer/recorder/push_constants.h"

#include <sys/param.h>

static gtally_entry *open_entry(const gtally_recorder *recorder)
{
    return &recorder->recording->entries.items[recorder->open_entry];
}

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
    if (!gtally_recording_reserve(recording, 0, 1, 0))
        return GTALLY_MISSING_OVERFLOW;
    const uint32_t taken = recorder->slots_taken;
    const gtally_slot_request request = {
        .set = recorder->set_index,
        .family = recorder->family->index,
        .least = least,
        .wanted = taken < recorder->slots_expected ? recorder->slots_expected - taken : taken + 1,
    };
    gtally_missing reason = GTALLY_PRESENT;
    recorder->slots = gtally_slots_take(&recorder->device->slots, &request, &reason);
    if (!recorder->slots)
        return reason;
    recorder->use = (uint32_t)recording->uses.count++;
    recorder->next_slot = 0;
    recording->uses.items[recorder->use] =
        (gtally_use){.slots = recorder->slots, .is_simultaneous = recording->is_simultaneous};
    gtally_chunk_cmd_open(&recorder->slots->chunk, recorder->commands);
    return GTALLY_PRESENT;
}

/* On failure the entry has no samplers, and says why. */
static inline bool give_slots(gtally_recorder *recorder, gtally_entry *entry, uint32_t count)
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
    if (give_slots(recorder, &anchor, recorder->place.views))
        end_samplers(recorder, anchor.slot, samplers);
    recording->entries.items[recording->entries.count++] = anchor;
}

static gtally_sampler_mask able_to_measure(const gtally_recorder *recorder, gtally_work work)
{
    const gtally_sampler_mask unable =
        recorder->conflicting | recorder->withheld | recorder->forbidden |
        (recorder->place.in_pass ? recorder->outside_passes_only : 0);
    return recorder->measuring[__builtin_ctz(work)] & ~unable;
}

static uint32_t pipeline_for(const gtally_recorder *recorder, gtally_command command)
{
    return recorder->bound.pipelines[gtally_commands[command].point];
}

/* With no slots yet. NULL if memory ran out, and the event is then counted as lost. */
static inline gtally_entry *open_sample(gtally_recorder *recorder, gtally_command command,
                                        gtally_sampler_mask samplers)
{
    gtally_recording *recording = recorder->recording;
    if (recording->entries.capacity - recording->entries.count < 2 &&
        !gtally_recording_reserve(recording, 2, 0, 0)) {
        recorder->has_chain = false;
        return NULL;
    }
    const gtally_sampler_mask chained = samplers & recorder->family->chained;
    if (recorder->pause_ns && !recorder->has_chain)
        gtally_recorder_isolate(recorder);
    if (chained && !recorder->has_chain && !recorder->place.is_sealed)
        gtally_recorder_add_anchor(recorder, chained);

    recorder->has_open_sample = true;
    recorder->open_samplers = samplers;
    recorder->open_entry = recording->entries.count++;
    gtally_entry *entry = open_entry(recorder);
    *entry = (gtally_entry){
        .type = GTALLY_ENTRY_SAMPLE,
        .sampled = samplers,
        .conflicting = recorder->conflicting,
        .withheld = recorder->withheld,
        .withheld_reason = (uint8_t)recorder->withheld_reason,
        .command = (uint16_t)command,
        .set = recorder->set_index,
        .work = (uint16_t)gtally_commands[command].work,
        .pipeline = pipeline_for(recorder, command),
        .event_count = 1,
    };
    return entry;
}

static inline void begin_samplers(gtally_recorder *recorder, gtally_entry *entry, uint32_t views)
{
    if (!entry->sampled || !give_slots(recorder, entry, views))
        return;
    gtally_chunk_cmd_begin(&recorder->slots->chunk, recorder->commands, entry->slot,
                           entry->sampled);
    if (entry->sampled & recorder->family->loses_constants)
        gtally_recorder_push_again(recorder);
}

void gtally_recorder_close_sample(gtally_recorder *recorder)
{
    if (!recorder->has_open_sample || recorder->spans_pass)
        return;
    const gtally_entry *entry = open_entry(recorder);
    const gtally_sampler_mask written =
        entry->results == GTALLY_RESULTS_IN_SLOT ? entry->sampled : 0;
    if (written)
        end_samplers(recorder, entry->slot, written);
    recorder->has_chain = !(recorder->family->chained & ~written);
    recorder->has_open_sample = false;
    if (recorder->pause_ns)
        gtally_recorder_isolate(recorder);
}

void gtally_recorder_break_chain(gtally_recorder *recorder)
{
    gtally_recorder_close_sample(recorder);
    recorder->has_chain = false;
}

static void extend_sample(gtally_recorder *recorder, gtally_command command)
{
    gtally_entry *entry = open_entry(recorder);
    entry->event_count++;
    entry->work |= gtally_commands[command].work;
    if (entry->command != command)
        entry->command = GTALLY_SEVERAL_COMMANDS;
    if (entry->pipeline != pipeline_for(recorder, command))
        entry->pipeline = 0;
}

void gtally_recorder_begin_event(gtally_recorder *recorder, gtally_command command)
{
    recorder->recording->event_count++;
    const gtally_sampler_mask samplers =
        recorder->place.is_sealed ? 0 : able_to_measure(recorder, gtally_commands[command].work);
    if (recorder->has_open_sample) {
        if (recorder->spans_pass || (samplers == recorder->open_samplers &&
                                     recorder->conflicting == open_entry(recorder)->conflicting)) {
            extend_sample(recorder, command);
            return;
        }
        gtally_recorder_close_sample(recorder);
    }
    gtally_entry *entry = open_sample(recorder, command, samplers);
    if (entry)
        begin_samplers(recorder, entry, recorder->place.views);
}

bool gtally_measure_work(gtally_command_buffer *base, gtally_command command, uint32_t count)
{
    (void)count;
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (recorder)
        gtally_recorder_begin_event(recorder, command);
    return true;
}

void gtally_measure_work_end(gtally_command_buffer *base)
{
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (recorder && gtally_tells_pipelines_apart(recorder->sampling))
        gtally_recorder_close_sample(recorder);
}

void gtally_recorder_begin_crossing(gtally_recorder *recorder, gtally_command command,
                                    gtally_place after)
{
    gtally_recorder_close_sample(recorder);
    recorder->recording->event_count++;
    const gtally_family_samplers *family = recorder->family;
    const bool sealed = recorder->place.is_sealed || after.is_sealed;
    gtally_entry *entry = open_sample(recorder, command,
                                      able_to_measure(recorder, GTALLY_WORK_PASS) &
                                          (sealed ? family->chained : family->crossing));
    if (!entry)
        return;
    if (sealed)
        entry->sample_flags = GTALLY_SAMPLE_NO_BEGIN;
    else
        begin_samplers(recorder, entry, MAX(recorder->place.views, after.views));
}

void gtally_recorder_end_crossing(gtally_recorder *recorder)
{
    if (!recorder->has_open_sample)
        return;
    gtally_entry *entry = open_entry(recorder);
    if (entry->sampled && recorder->place.is_sealed)
        entry->results = GTALLY_RESULTS_AT_NEXT_ANCHOR;
    else if (entry->sampled && entry->results == GTALLY_RESULTS_NOWHERE)
        give_slots(recorder, entry, recorder->place.views);
    gtally_recorder_close_sample(recorder);
}
