#include "vulkan/frame_profiler/gpu/decoder.h"

#include "core/plan/pieces.h"
#include "util/error.h"
#include "vulkan/frame_profiler/guard.h"

#include <gputally/session.h>
#include <stdio.h>
#include <stdlib.h>

gtally_status gtally_decoder_init(gtally_decoder *decoder, const gtally_gpu_device *device,
                                  gtally_error *error)
{
    const size_t clock_columns = device->clock->set->column_count;
    const size_t counter_columns = device->plan ? device->counters->set->column_count : 0;
    decoder->device = device;
    decoder->clock_row = calloc(clock_columns + counter_columns + 1, sizeof *decoder->clock_row);
    if (!decoder->clock_row)
        return GTALLY_FAIL_MEMORY(error);
    decoder->segment_row = decoder->clock_row + clock_columns;
    return device->plan ? gtally_evaluator_create(device->plan, &decoder->evaluator, error)
                        : GTALLY_OK;
}

void gtally_decoder_fini(gtally_decoder *decoder)
{
    gtally_evaluator_destroy(decoder->evaluator);
    free(decoder->clock_row);
    free(decoder->frame_indices.items);
}

static void warn_once(gtally_decoder *decoder, gtally_missing reason)
{
    if (reason >= 32 || (decoder->warned >> reason & 1))
        return;
    decoder->warned |= 1U << reason;
    if (reason == GTALLY_MISSING_OVERFLOW)
        gtally_profiler_warn("some GPU zones lack values: no query was left that had been reset; "
                             "enable hostQueryReset, or raise the list's reserved_zones");
    if (reason == GTALLY_MISSING_SCOPE)
        gtally_profiler_warn("some GPU zones lack values: inner zones have counters only with "
                             "GTALLY_ZONE_LIST_NESTED_COUNTERS, a zone that executes a secondary "
                             "has none, and a list that begins in a render pass needs "
                             "hostQueryReset");
    if (reason == GTALLY_MISSING_UNFINISHED)
        gtally_profiler_warn("some GPU zones are unfinished; end each zone, and run each list");
}

/* Leaves the chained samplers' raw values in `clock_row`. */
static gtally_span read_clock(gtally_decoder *decoder, const gtally_cmd_queries *queries,
                              gtally_timestamp_pair timestamps, uint8_t flags,
                              gtally_missing if_not_written)
{
    const gtally_sampled_range range = {
        .slots = timestamps.end,
        .previous = timestamps.begin,
        .samplers = timestamps.begin.count && timestamps.end.count ? queries->samplers : 0,
        .left_out = (uint8_t)if_not_written,
        .flags = flags,
    };
    gtally_span span;
    gtally_cmd_queries_decode(queries, &range, decoder->clock_row, &span);
    return span;
}

static double length_ns(const gtally_cmd_queries *queries, const gtally_span *span)
{
    if (!span->known)
        return 0;
    const gtally_queue_support *clock = &queries->family->support[queries->family->clock_sampler];
    const uint64_t mask = UINT64_MAX >> (64 - clock->clock_bits);
    return (double)((span->end_ticks - span->start_ticks) & mask) * clock->tick_ns;
}

static void align_recording(gtally_decoder *decoder, gtally_zone_recording *recording)
{
    const gtally_cmd_queries *queries =
        gtally_zone_recording_results(recording, GTALLY_CLOCK_QUERIES);
    for (size_t i = 0; i < recording->zones.count; i++) {
        const gtally_gpu_zone *zone = &recording->zones.items[i];
        if (!zone->ended)
            continue;
        const gtally_span span =
            read_clock(decoder, queries, zone->timestamps, zone->flags, zone->missing);
        if (span.known) {
            const uint32_t family = queries->family->index;
            gtally_gpu_clock_align(&decoder->clocks[family], queries->params.cache->set, family,
                                   &span, queries->ran);
            return;
        }
    }
}

void gtally_decoder_align(gtally_decoder *decoder, gtally_zone_recording *primary)
{
    align_recording(decoder, primary);
    for (gtally_zone_recording *inner = primary->secondaries; inner; inner = inner->next)
        align_recording(decoder, inner);
}

static void set_time(gtally_decoder *decoder, const gtally_cmd_queries *queries,
                     const gtally_gpu_zone *zone, gtally_zone_info *info)
{
    const gtally_span span =
        read_clock(decoder, queries, zone->timestamps, zone->flags, zone->missing);
    const uint32_t placed = gtally_cmd_queries_place(
        queries, &decoder->clocks[queries->family->index], &span, &info->start_ns, &info->end_ns);
    if (placed) {
        info->flags = placed & GTALLY_SPAN_UNALIGNED ? GTALLY_ZONE_UNALIGNED : 0;
        info->time_ns = (gtally_value){length_ns(queries, &span), 0, decoder->device->time_quality};
        return;
    }
    const gtally_sampler_set *set = queries->params.cache->set;
    const int clock = queries->family->clock_sampler;
    const gtally_missing reason =
        clock < 0
            ? GTALLY_MISSING_UNSUPPORTED
            : gtally_raw_reason(decoder->clock_row[set->samplers[clock].planned->first_column]);
    info->time_ns.missing = reason ? reason : GTALLY_MISSING_DRIVER;
}

static void combine_segments(gtally_decoder *decoder, gtally_zone_recording *recording,
                             const gtally_gpu_zone *zone, double *row)
{
    const gtally_gpu_device *device = decoder->device;
    const gtally_cmd_queries *clock =
        gtally_zone_recording_results(recording, GTALLY_CLOCK_QUERIES);
    const gtally_cmd_queries *queries =
        gtally_zone_recording_results(recording, GTALLY_COUNTER_QUERIES);
    gtally_span unused;
    if (!queries) {
        const gtally_sampler_set *set = device->counters->set;
        for (uint32_t i = 0; i < set->sampler_count; i++)
            gtally_sampler_set_fill_missing(
                set, i, gtally_sampler_set_absence(set, clock->family->index, i, GTALLY_WORK_ANY),
                row);
    } else if (zone->first_segment >= zone->end_segment) {
        gtally_cmd_queries_decode(
            queries, &(gtally_sampled_range){.left_out = GTALLY_MISSING_SCOPE}, row, &unused);
    }
    double total_ns = 0;
    for (uint32_t i = zone->first_segment; queries && i < zone->end_segment; i++) {
        const gtally_segment *segment = &recording->segments.items[i];
        const gtally_span span = read_clock(decoder, clock, segment->timestamps,
                                            GTALLY_SAMPLE_NO_BEGIN, GTALLY_MISSING_OVERFLOW);
        gtally_cmd_queries_decode(queries, &segment->range, decoder->segment_row, &unused);
        gtally_add_piece(device->plan, 0, row, &total_ns, decoder->segment_row,
                         length_ns(clock, &span));
    }
}

static void copy_clock_columns(const gtally_decoder *decoder, const gtally_cmd_queries *queries,
                               double *row)
{
    const gtally_sampler_set *set = queries->params.cache->set;
    GTALLY_EACH_SAMPLER (i, queries->family->chained) {
        const gtally_pass_sampler *sampler = set->samplers[i].planned;
        memcpy(row + sampler->first_column, decoder->clock_row + sampler->first_column,
               sampler->column_count * sizeof *row);
    }
}

static bool add_zone(gtally_decoder *decoder, gtally_zone_recording *recording, uint32_t index,
                     uint32_t parent, bool has_run, gtally_frame *frame)
{
    const gtally_gpu_device *device = decoder->device;
    const gtally_gpu_zone *zone = &recording->zones.items[index];
    gtally_zone_info *info = gtally_frame_add_zone(
        frame, zone->static_name ? zone->static_name : recording->names.items + zone->copied_name,
        parent);
    if (!info)
        return false;
    double *row = device->plan ? gtally_frame_row(frame, frame->zones.count - 1) : NULL;
    if (has_run && zone->ended) {
        const gtally_cmd_queries *clock =
            gtally_zone_recording_results(recording, GTALLY_CLOCK_QUERIES);
        if (row)
            combine_segments(decoder, recording, zone, row);
        set_time(decoder, clock, zone, info);
        if (row && device->clock == device->counters)
            copy_clock_columns(decoder, clock, row);
    } else {
        info->time_ns.missing = GTALLY_MISSING_UNFINISHED;
        for (uint32_t i = 0; row && i < frame->column_count; i++)
            row[i] = gtally_raw_missing(GTALLY_MISSING_UNFINISHED);
    }
    warn_once(decoder, info->time_ns.missing);
    for (uint32_t i = 0; row && i < frame->column_count; i++)
        warn_once(decoder, gtally_raw_reason(row[i]));
    return true;
}

static uint32_t frame_index_of(const gtally_decoder *decoder, uint32_t zone)
{
    return zone == GTALLY_NO_PARENT ? zone : decoder->frame_indices.items[zone];
}

static bool add_secondary(gtally_decoder *decoder, gtally_zone_recording *secondary, bool has_run,
                          gtally_frame *frame)
{
    const uint32_t first = (uint32_t)frame->zones.count;
    for (uint32_t i = 0; i < secondary->zones.count; i++) {
        const uint32_t parent = secondary->zones.items[i].parent;
        if (!add_zone(decoder, secondary, i,
                      parent == GTALLY_NO_PARENT ? frame_index_of(decoder, secondary->parent_zone)
                                                 : first + parent,
                      has_run, frame))
            return false;
    }
    return true;
}

bool gtally_decoder_add(gtally_decoder *decoder, gtally_zone_recording *primary,
                        gtally_frame *frame)
{
    const gtally_zone_list_params *params = &primary->params;
    char lane[sizeof "queue 4294967295.4294967295"];
    snprintf(lane, sizeof lane, "queue %u.%u", params->queue_family, params->queue_index);
    if (!GTALLY_RESERVE(&decoder->frame_indices, primary->zones.count) ||
        !gtally_frame_set_lane(frame, params->queue_family << 16 | params->queue_index, lane))
        return false;

    gtally_zone_recording *secondary = primary->secondaries;
    for (uint32_t i = 0;; i++) {
        for (; secondary && secondary->zones_before == i; secondary = secondary->next) {
            if (!add_secondary(decoder, secondary, primary->has_run, frame))
                return false;
        }
        if (i == primary->zones.count)
            return true;
        decoder->frame_indices.items[i] = (uint32_t)frame->zones.count;
        if (!add_zone(decoder, primary, i, frame_index_of(decoder, primary->zones.items[i].parent),
                      primary->has_run, frame))
            return false;
    }
}
