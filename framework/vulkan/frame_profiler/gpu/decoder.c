#include "vulkan/frame_profiler/gpu/decoder.h"

#include "core/plan/pieces.h"

#include <stdlib.h>

typedef struct decoding {
    gtally_decoder *decoder;
    const gtally_zone_recording *primary;
    gtally_list_run *run;
    gtally_missing lost;
    double *clock_row;
    double *segment_row;
} decoding;

/* A recording, and the results of one run of it. */
typedef struct source {
    const gtally_zone_recording *recording;
    const gtally_cmd_queries *clock;
    const gtally_cmd_queries *counters; /* it has no family if there are none */
    gtally_missing lost;
} source;

void gtally_decoder_fini(gtally_decoder *decoder)
{
    free(decoder->scratch.items);
    free(decoder->run_indices.items);
}

/* The primary's own results, and then those of each execution; NULL past the last. */
static gtally_cmd_queries *results_at(gtally_zone_recording *primary, size_t index)
{
    const size_t part = index / GTALLY_QUERY_KINDS;
    if (part > primary->executions.count)
        return NULL;
    gtally_cmd_queries *kinds =
        part ? primary->executions.items[part - 1].copies : primary->queries;
    return &kinds[index % GTALLY_QUERY_KINDS];
}

static bool reserve_scratch(gtally_decoder *decoder, const gtally_gpu_device *device)
{
    return GTALLY_RESERVE(&decoder->scratch,
                          device->clock->set->column_count + decoder->column_count + 1);
}

/* Timestamps that no copy has waited for may still be on their way, or the next run have reset
 * them. */
static bool has_last_timestamp(gtally_decoder *decoder, const gtally_zone_recording *primary)
{
    const gtally_cmd_queries *clock = &primary->queries[GTALLY_CLOCK_QUERIES];
    if (!clock->left_in_pools)
        return true;
    if (!reserve_scratch(decoder, primary->device))
        return false;
    const uint32_t block = clock->opened_blocks - 1;
    const gtally_slot_range last = {block, (uint16_t)(clock->blocks.items[block]->used - 1), 1};
    const gtally_sampled_range range = {.slots = last,
                                        .previous = last,
                                        .samplers = clock->samplers,
                                        .flags = GTALLY_SAMPLE_NO_BEGIN};
    gtally_span span;
    gtally_cmd_queries_decode(clock, &range, decoder->scratch.items, &span);
    return span.known;
}

bool gtally_fetch_results(gtally_decoder *decoder, gtally_zone_recording *primary)
{
    gtally_cmd_queries *results;
    for (size_t i = 0; (results = results_at(primary, i)); i++) {
        if (results->family &&
            gtally_cmd_queries_fetch(results, GTALLY_PRESENT) == GTALLY_NOT_READY)
            return false;
    }
    if (has_last_timestamp(decoder, primary))
        return true;
    gtally_cmd_queries_await_next_run(&primary->queries[GTALLY_CLOCK_QUERIES]);
    return false;
}

void gtally_forget_results(gtally_zone_recording *primary)
{
    gtally_cmd_queries *results;
    for (size_t i = 0; (results = results_at(primary, i)); i++) {
        if (results->family)
            gtally_cmd_queries_await_next_run(results);
    }
}

static source source_of(const decoding *self, const gtally_zone_execution *execution)
{
    const gtally_cmd_queries *results = execution ? execution->copies : self->primary->queries;
    const bool overwritten = execution && execution->overwritten;
    return (source){execution ? execution->secondary : self->primary,
                    &results[GTALLY_CLOCK_QUERIES], &results[GTALLY_COUNTER_QUERIES],
                    !self->lost && overwritten ? GTALLY_MISSING_REUSED : self->lost};
}

/* Leaves the chained samplers' raw values in `clock_row`. */
static gtally_span read_clock(const decoding *self, const source *from,
                              gtally_timestamp_pair timestamps, bool from_top,
                              gtally_missing if_not_written)
{
    const gtally_sampled_range range = {
        .slots = timestamps.end,
        .previous = timestamps.begin,
        .samplers = timestamps.begin.count && timestamps.end.count ? from->clock->samplers : 0,
        .left_out = (uint8_t)(if_not_written ? if_not_written : GTALLY_MISSING_OVERFLOW),
        .flags = from_top ? 0 : GTALLY_SAMPLE_NO_BEGIN,
    };
    gtally_span span;
    gtally_cmd_queries_decode(from->clock, &range, self->clock_row, &span);
    return span;
}

/* After read_clock has given no span. */
static gtally_missing why_untimed(const decoding *self, const source *from)
{
    const int clock = from->clock->family->clock_sampler;
    if (clock < 0)
        return GTALLY_MISSING_UNSUPPORTED;
    const gtally_pass_sampler *sampler = from->clock->params.cache->set->samplers[clock].planned;
    const gtally_missing reason = gtally_raw_reason(self->clock_row[sampler->first_column]);
    return reason ? reason : GTALLY_MISSING_DRIVER;
}

static double length_ns(const gtally_cmd_queries *queries, const gtally_span *span)
{
    if (!span->known)
        return 0;
    const gtally_queue_support *clock = &queries->family->support[queries->family->clock_sampler];
    const uint64_t mask = UINT64_MAX >> (64 - clock->clock_bits);
    return (double)((span->end_ticks - span->start_ticks) & mask) * clock->tick_ns;
}

static void fill_missing(const decoding *self, double *row, gtally_missing reason)
{
    for (uint32_t i = 0; i < self->decoder->column_count; i++)
        row[i] = gtally_raw_missing(reason);
}

/* A segment that stands for an execution adds those of its secondary. */
static void add_segments(const decoding *self, const source *from, size_t first, size_t end,
                         double *row, double *total_ns)
{
    const gtally_plan *plan = from->recording->device->plan;
    for (size_t i = first; i < end; i++) {
        const gtally_segment *segment = &from->recording->segments.items[i];
        if (segment->execution) {
            const source inner =
                source_of(self, &self->primary->executions.items[segment->execution - 1]);
            add_segments(self, &inner, 0, inner.recording->segments.count, row, total_ns);
            continue;
        }
        gtally_span span = {0};
        if (from->lost) {
            fill_missing(self, self->segment_row, from->lost);
        } else {
            gtally_cmd_queries_decode(from->counters, &segment->range, self->segment_row, &span);
            span = read_clock(self, from, segment->timestamps, false, 0);
        }
        gtally_add_piece(plan, 0, row, total_ns, self->segment_row, length_ns(from->clock, &span));
    }
}

static void decode_counters(const decoding *self, const source *from,
                            const gtally_zone_details *details, double *row)
{
    const gtally_gpu_device *device = from->recording->device;
    if (!device->plan) {
        fill_missing(self, row, GTALLY_MISSING_UNSUPPORTED);
    } else if (!from->counters->family) {
        const gtally_sampler_set *set = device->counters->set;
        for (uint32_t i = 0; i < set->sampler_count; i++)
            gtally_sampler_set_fill_missing(
                set, i,
                gtally_sampler_set_absence(set, from->clock->family->index, i, GTALLY_WORK_ANY),
                row);
    } else if (details->first_segment >= details->end_segment) {
        gtally_cmd_queries_decode(from->counters,
                                  &(gtally_sampled_range){.left_out = GTALLY_MISSING_SCOPE}, row,
                                  &(gtally_span){0});
    } else {
        add_segments(self, from, details->first_segment, details->end_segment, row, &(double){0});
    }
}

static void copy_clock_columns(const decoding *self, const gtally_cmd_queries *queries, double *row)
{
    const gtally_sampler_set *set = queries->params.cache->set;
    GTALLY_EACH_SAMPLER (i, queries->family->chained) {
        const gtally_pass_sampler *sampler = set->samplers[i].planned;
        memcpy(row + sampler->first_column, self->clock_row + sampler->first_column,
               sampler->column_count * sizeof *row);
    }
}

/* `row` is NULL with no plan. A zone that is left open gets the time of its beginning. */
static void measure_zone(const decoding *self, const source *from, const gtally_gpu_zone *zone,
                         gtally_timed_zone *timed, double *row)
{
    const gtally_gpu_device *device = from->recording->device;
    const gtally_zone_details *details = gtally_zone_recording_details(from->recording, zone);
    gtally_timestamp_pair timestamps = zone->timestamps;
    if (timed->left_open)
        timestamps.end = timestamps.begin;
    if (row)
        decode_counters(self, from, details, row);
    const gtally_span span =
        read_clock(self, from, timestamps, details->timed_from_top, details->missing);
    timed->start_ticks = span.start_ticks;
    timed->end_ticks = span.end_ticks;
    timed->missing = span.known ? GTALLY_PRESENT : why_untimed(self, from);
    if (row && device->clock == device->counters)
        copy_clock_columns(self, from->clock, row);
}

static bool add_zone(const decoding *self, const source *from, uint32_t index, uint32_t parent)
{
    const gtally_zone_recording *recording = from->recording;
    const gtally_gpu_zone *zone = &recording->zones.items[index];
    const uint32_t column_count = self->decoder->column_count;
    gtally_list_run *run = self->run;
    if (!GTALLY_RESERVE(&run->zones, 1) || !GTALLY_RESERVE(&run->rows, column_count) ||
        (!zone->static_name && !GTALLY_RESERVE(&run->names, GTALLY_ZONE_NAME_BYTES)))
        return false;
    gtally_timed_zone *timed = &run->zones.items[run->zones.count++];
    *timed = (gtally_timed_zone){.static_name = zone->static_name,
                                 .copied_name = (uint32_t)run->names.count,
                                 .parent = parent,
                                 .left_open = gtally_zone_recording_is_open(recording, index)
                                                  ? recording->first_handle + index
                                                  : 0,
                                 .missing = from->lost};
    if (!zone->static_name)
        run->names.count += 1 + gtally_copy_zone_name(run->names.items + run->names.count,
                                                      gtally_zone_recording_name(recording, zone));
    double *row = column_count ? run->rows.items + run->rows.count : NULL;
    run->rows.count += column_count;
    if (!from->lost)
        measure_zone(self, from, zone, timed, row);
    else if (row)
        fill_missing(self, row, from->lost);
    return true;
}

static bool add_foreign_ends(const decoding *self, const source *from)
{
    for (size_t i = 0; i < from->recording->foreign_ends.count; i++) {
        const gtally_foreign_end *end = &from->recording->foreign_ends.items[i];
        gtally_timed_end timed = {.zone = end->zone, .missing = from->lost};
        if (!from->lost) {
            const gtally_span span =
                read_clock(self, from, (gtally_timestamp_pair){end->timestamp, end->timestamp},
                           false, end->missing);
            timed.ticks = span.end_ticks;
            timed.missing = span.known ? GTALLY_PRESENT : why_untimed(self, from);
        }
        if (!GTALLY_APPEND(&self->run->ends, timed))
            return false;
    }
    return true;
}

static uint32_t run_index_of(const decoding *self, uint32_t zone)
{
    return zone == GTALLY_NO_PARENT ? zone : self->decoder->run_indices.items[zone];
}

static bool add_execution(const decoding *self, const gtally_zone_execution *execution)
{
    const source from = source_of(self, execution);
    const uint32_t first = (uint32_t)self->run->zones.count;
    for (uint32_t i = 0; i < from.recording->zones.count; i++) {
        const uint32_t parent = from.recording->zones.items[i].parent;
        if (!add_zone(self, &from, i,
                      parent == GTALLY_NO_PARENT ? run_index_of(self, execution->parent_zone)
                                                 : first + parent))
            return false;
    }
    return add_foreign_ends(self, &from);
}

static bool add_primary(const decoding *self)
{
    const gtally_zone_recording *primary = self->primary;
    const source from = source_of(self, NULL);
    size_t next = 0;
    for (uint32_t i = 0;; i++) {
        for (;
             next < primary->executions.count && primary->executions.items[next].zones_before == i;
             next++) {
            if (!add_execution(self, &primary->executions.items[next]))
                return false;
        }
        if (i == primary->zones.count)
            return add_foreign_ends(self, &from);
        self->decoder->run_indices.items[i] = (uint32_t)self->run->zones.count;
        if (!add_zone(self, &from, i, run_index_of(self, primary->zones.items[i].parent)))
            return false;
    }
}

static void align_clock(const gtally_list_run *run, gtally_span span)
{
    gtally_gpu_clock_align(&run->device->clocks[run->queue_family], run->device->clock->set,
                           run->queue_family, &span, run->ran);
}

static void align_by_first_zone(const gtally_list_run *run)
{
    for (size_t i = 0; i < run->zones.count; i++) {
        const gtally_timed_zone *zone = &run->zones.items[i];
        if (!zone->missing) {
            align_clock(run, (gtally_span){zone->start_ticks, zone->end_ticks, true});
            return;
        }
    }
}

bool gtally_decode_run(gtally_decoder *decoder, const gtally_zone_recording *primary,
                       gtally_missing lost, gtally_list_run *run)
{
    run->device = primary->device;
    run->queue_family = primary->params.queue_family;
    run->queue_index = primary->params.queue_index;
    run->zones.count = run->ends.count = run->names.count = run->rows.count = 0;
    const uint32_t clock_columns = primary->device->clock->set->column_count;
    if (primary->muted)
        return true;
    if (!reserve_scratch(decoder, primary->device) ||
        !GTALLY_RESERVE(&decoder->run_indices, primary->zones.count))
        return false;
    const decoding self = {decoder,
                           primary,
                           run,
                           lost,
                           decoder->scratch.items,
                           decoder->scratch.items + clock_columns};
    const bool is_whole = add_primary(&self);
    align_by_first_zone(run);
    return is_whole;
}
