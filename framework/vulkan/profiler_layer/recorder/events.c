#include "vulkan/profiler_layer/recorder/events.h"

#include "records/timing.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/recorder/samples.h"

#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Neighbouring draws of one pipeline are alike whatever their sizes, or few could share. */
static uint32_t hash_work(const gtally_recorder *recorder, gtally_command command)
{
    const gtally_grid grid = recorder->place.in_pass ? (gtally_grid){0} : recorder->grid;
    const uint32_t parts[] = {
        gtally_recorder_pipeline(recorder),
        command,
        grid.x,
        grid.y,
        grid.z,
        recorder->pass_hash,
        recorder->label_hashes[recorder->label_depth % GTALLY_HASHED_LABEL_DEPTH]};
    return (uint32_t)XXH3_64bits(parts, sizeof parts);
}

static void extend_sample(gtally_recorder *recorder, gtally_command command)
{
    gtally_entry *entry = gtally_recorder_open_entry(recorder);
    entry->event_count++;
    entry->counts.groups += recorder->counts.groups;
    entry->counts.vertices += recorder->counts.vertices;
    entry->counts.bytes += recorder->counts.bytes;
    entry->counts.rays += recorder->counts.rays;
    entry->work |= recorder->work;
    if (entry->command != command)
        entry->command = GTALLY_SEVERAL_COMMANDS;
    /* A whole pass goes by the first pipeline that it runs. */
    if (gtally_is_in_whole_pass(recorder))
        entry->pipeline = entry->pipeline ? entry->pipeline : gtally_recorder_pipeline(recorder);
    else if (entry->pipeline != gtally_recorder_pipeline(recorder))
        entry->pipeline = 0;
}

/* The event gets an entry of its own, which takes over the open sample's slot. */
static void share_sample(gtally_recorder *recorder, gtally_command command)
{
    gtally_recording *recording = recorder->recording;
    gtally_entry next = *gtally_recorder_open_entry(recorder);
    gtally_recorder_open_entry(recorder)->record_flags |= GTALLY_SAMPLE_SHARES_NEXT;
    next.command = (uint16_t)command;
    next.work = (uint16_t)recorder->work;
    next.pipeline = gtally_recorder_pipeline(recorder);
    next.work_hash = recorder->work_hash;
    next.grid = recorder->grid;
    next.counts = recorder->counts;
    recorder->open_entry = recording->entries.count++;
    *gtally_recorder_open_entry(recorder) = next;
}

static gtally_timestamp_place place_before_event(const gtally_recorder *recorder)
{
    if (recorder->place.in_pass)
        return GTALLY_WITHIN_PASS;
    return recorder->follows_barrier ? GTALLY_AFTER_BARRIER : GTALLY_AMID_OVERLAP;
}

/* Counts the event. Gives whether it may share a timestamp with the one before. */
static bool announce_event(gtally_recorder *recorder, gtally_command command)
{
    recorder->recording->event_count++;
    if (!recorder->shares_timestamps)
        return false;
    const gtally_timestamp_place place = place_before_event(recorder);
    recorder->follows_barrier = false;
    recorder->work_hash = hash_work(recorder, command);
    recorder->is_first_use =
        gtally_is_first_use(&recorder->device->budget, gtally_recorder_pipeline(recorder));
    if (recorder->has_open_sample)
        gtally_recorder_open_entry(recorder)->end_place = (uint8_t)place;
    return !gtally_is_in_whole_pass(recorder) &&
           gtally_sharing_admits(&recorder->sharing, recorder->work_hash, recorder->is_first_use,
                                 place);
}

/* A driver that runs on the CPU compiles a shader at its first dispatch, even at one of no groups.
 */
static void compile_first(gtally_recorder *recorder, gtally_sampler_mask samplers)
{
    gtally_recording *recording = recorder->recording;
    if (!gtally_recording_reserve(recording, 4, 0, 0))
        return;
    if (!recorder->has_chain)
        gtally_recorder_add_anchor(recorder, samplers);
    recorder->device->base.beneath.CmdDispatch(recorder->commands, 0, 0, 0);
    gtally_recorder_add_anchor(recorder, samplers);
    recording->entries.items[recording->entries.count - 1].type = GTALLY_ENTRY_COMPILED;
    recorder->has_chain = true;
}

static bool is_like_open_sample(const gtally_recorder *recorder, gtally_sampler_mask samplers)
{
    const gtally_entry *open = gtally_recorder_open_entry(recorder);
    return samplers == recorder->open_samplers && recorder->conflicting == open->conflicting &&
           (!(samplers & recorder->family->mesh_apart) ||
            open->sample_flags == gtally_sample_flags_of(recorder->work));
}

void gtally_recorder_begin_event(gtally_recorder *recorder, gtally_command command)
{
    const bool may_share = announce_event(recorder, command);
    const gtally_sampler_mask samplers =
        recorder->place.is_sealed ? 0 : gtally_recorder_able_samplers(recorder);
    if (recorder->has_open_sample) {
        const bool is_alike = is_like_open_sample(recorder, samplers);
        if (may_share && is_alike && gtally_has_room_for_sample(recorder->recording)) {
            gtally_recorder_open_entry(recorder)->end_place = GTALLY_AT_EDGE;
            share_sample(recorder, command);
            return;
        }
        if (recorder->spans_pass ||
            (is_alike && !gtally_tells_pipelines_apart(recorder->sampling))) {
            extend_sample(recorder, command);
            return;
        }
        gtally_recorder_close_sample(recorder);
    }
    if (recorder->is_first_use && samplers &&
        gtally_commands[command].work == GTALLY_WORK_DISPATCH &&
        gtally_runs_on_cpu(recorder->device->plan))
        compile_first(recorder, samplers);
    gtally_entry *entry = gtally_recorder_open_sample(recorder, command, samplers);
    if (entry)
        gtally_recorder_begin_samplers(recorder, entry, recorder->place.views);
}

void gtally_recorder_leave_out_event(gtally_recorder *recorder)
{
    gtally_recording *recording = recorder->recording;
    gtally_recorder_break_chain(recorder);
    const size_t count = recording->entries.count;
    if (count && recording->entries.items[count - 1].type == GTALLY_ENTRY_LEFT_OUT)
        recording->entries.items[count - 1].event_count++;
    else if (gtally_has_room_for_sample(recording))
        recording->entries.items[recording->entries.count++] =
            (gtally_entry){.type = GTALLY_ENTRY_LEFT_OUT, .event_count = 1};
}

bool gtally_measure_work(gtally_command_buffer *base, gtally_command command, uint32_t count)
{
    (void)count;
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (!recorder)
        return true;
    if (!recorder->is_generated) {
        recorder->work = gtally_commands[command].work;
        recorder->point = gtally_commands[command].point;
    }
    recorder->is_generated = false;
    if (base->device->replay && gtally_replay_guide_is_own_command(base->device->replay)) {
        gtally_recorder_break_chain(recorder);
        return true;
    }
    recorder->grid = base->grid;
    recorder->counts = base->counts;
    if (recorder->chooses_pipelines && !gtally_is_in_whole_pass(recorder) &&
        !recorder->bound.is_chosen[recorder->point])
        gtally_recorder_leave_out_event(recorder);
    else
        gtally_recorder_begin_event(recorder, command);
    return true;
}

/* Whether an event shares its timestamp is known only at the next one. */
void gtally_measure_work_end(gtally_command_buffer *base)
{
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (recorder && gtally_tells_pipelines_apart(recorder->sampling) &&
        !recorder->shares_timestamps)
        gtally_recorder_close_sample(recorder);
}

/* Chained samplers take their readings before the load and after the last store. */
static void cross_whole_pass(gtally_recorder *recorder, gtally_entry *entry, gtally_place after)
{
    const gtally_sampler_mask chained = recorder->family->chained;
    entry->sample_flags = GTALLY_SAMPLE_NO_BEGIN;
    entry->sampled &= ~chained;
    if (!recorder->place.is_sealed && !after.is_sealed)
        gtally_recorder_begin_samplers(recorder, entry, MAX(recorder->place.views, after.views));
    entry->record_flags =
        (after.in_pass ? GTALLY_SAMPLE_IN_WHOLE_PASS : GTALLY_SAMPLE_ENDS_WHOLE_PASS) |
        (recorder->pause_ns ? GTALLY_SAMPLE_ISOLATED : 0);
    if (!after.in_pass)
        entry->sampled |=
            chained & recorder->measuring[__builtin_ctz(GTALLY_WORK_PASS)] & ~entry->withheld;
}

void gtally_recorder_begin_crossing(gtally_recorder *recorder, gtally_command command,
                                    gtally_place after)
{
    announce_event(recorder, command);
    gtally_recorder_close_sample(recorder);
    const gtally_family_samplers *family = recorder->family;
    const bool sealed = recorder->place.is_sealed || after.is_sealed;
    gtally_entry *entry = gtally_recorder_open_sample(
        recorder, command,
        gtally_recorder_able_samplers(recorder) & (sealed ? family->chained : family->crossing));
    if (!entry)
        return;
    if (recorder->times_whole_passes)
        cross_whole_pass(recorder, entry, after);
    else if (sealed)
        entry->sample_flags = GTALLY_SAMPLE_NO_BEGIN;
    else
        gtally_recorder_begin_samplers(recorder, entry, MAX(recorder->place.views, after.views));
}

void gtally_recorder_end_spanned_pass(gtally_recorder *recorder)
{
    if (recorder->has_open_sample)
        gtally_recorder_open_entry(recorder)->record_flags = GTALLY_SAMPLE_ENDS_WHOLE_PASS;
    gtally_recorder_close_sample(recorder);
}

void gtally_recorder_end_crossing(gtally_recorder *recorder)
{
    if (!recorder->has_open_sample)
        return;
    gtally_entry *entry = gtally_recorder_open_entry(recorder);
    if (entry->sampled && recorder->place.is_sealed)
        entry->results = GTALLY_RESULTS_AT_NEXT_ANCHOR;
    else if (entry->sampled && entry->results == GTALLY_RESULTS_NOWHERE)
        gtally_recorder_give_slots(recorder, entry, recorder->place.views);
    gtally_recorder_close_sample(recorder);
}
