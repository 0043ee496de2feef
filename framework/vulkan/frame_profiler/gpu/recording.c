#include "vulkan/frame_profiler/gpu/recording.h"

#include "util/error.h"

#include <stdlib.h>

/* A zone's two timestamps, and one reserved in vain; or two segments that each start a chain. */
enum { DEFAULT_RESERVED_ZONES = 256, SLOTS_PER_ZONE = 4 };

static gtally_query_block full_block = {.used = GTALLY_QUERY_BLOCK_SLOTS};

static bool has_counters(const gtally_zone_recording *recording)
{
    return recording->queries[GTALLY_COUNTER_QUERIES].family != NULL;
}

static bool nests_counters(const gtally_zone_recording *recording)
{
    return recording->params.flags & GTALLY_ZONE_LIST_NESTED_COUNTERS;
}

/* Whether a segment is due at this place, with no zone beginning there. */
static bool keeps_counting(const gtally_zone_recording *recording)
{
    return has_counters(recording) && ((recording->depth && nests_counters(recording)) ||
                                       gtally_zone_recording_counts_all(recording));
}

const gtally_zone_details *gtally_zone_recording_details(const gtally_zone_recording *recording,
                                                         const gtally_gpu_zone *zone)
{
    static const gtally_zone_details none;
    return zone->details ? &recording->details.items[zone->details - 1] : &none;
}

/* There is room for them. */
static gtally_zone_details *own_details(gtally_zone_recording *recording, gtally_gpu_zone *zone)
{
    if (!zone->details) {
        recording->details.items[recording->details.count++] = (gtally_zone_details){0};
        zone->details = (uint32_t)recording->details.count;
    }
    return &recording->details.items[zone->details - 1];
}

const char *gtally_zone_recording_name(const gtally_zone_recording *recording,
                                       const gtally_gpu_zone *zone)
{
    return zone->static_name ? zone->static_name
                             : recording->names.items +
                                   gtally_zone_recording_details(recording, zone)->copied_name;
}

bool gtally_zone_recording_is_open(const gtally_zone_recording *recording, uint32_t zone)
{
    uint32_t open = recording->innermost;
    while (open != GTALLY_NO_PARENT && open > zone)
        open = recording->zones.items[open].parent;
    return open == zone;
}

static void set_place(gtally_zone_recording *recording, bool in_render_pass, uint32_t view_mask)
{
    recording->views = gtally_view_count(view_mask);
    /* The host waits for the last slot, and a driver may never finish a further view's. */
    if (recording->views > 1)
        recording->likely_blocks = 0;
    recording->outside_render_pass = nests_counters(recording) && !in_render_pass && !view_mask;
}

/* After anything that may have opened a block, or changed the place. */
static void aim_fast_cursor(gtally_zone_recording *recording)
{
    const gtally_gpu_device *device = recording->device;
    const gtally_cmd_queries *clock = &recording->queries[GTALLY_CLOCK_QUERIES];
    const gtally_sampler_mask samplers = clock->samplers;
    recording->fast.block = &full_block;
    if (!clock->block || __builtin_popcount(samplers) != 1 || recording->paused ||
        recording->views > 1 || device->begin_label || device->clock == device->counters ||
        has_counters(recording) ||
        (recording->outside_render_pass && (samplers & clock->family->awaited)))
        return;
    const unsigned sampler = __builtin_ctz(samplers);
    recording->fast =
        (gtally_fast_cursor){.write = device->clock->set->samplers[sampler].range->cmd_end,
                             .pool = clock->block->chunk.pools[sampler],
                             .block = clock->block,
                             .first_slot = {clock->opened_blocks - 1, 0, 1}};
}

static gtally_missing take_timestamp(gtally_zone_recording *recording, gtally_slot_range *slots)
{
    gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    const gtally_missing reason =
        queries->samplers ? gtally_cmd_queries_take(queries, recording->views,
                                                    recording->outside_render_pass, slots)
                          : GTALLY_MISSING_SCOPE;
    aim_fast_cursor(recording);
    return reason;
}

static void write_timestamp(const gtally_zone_recording *recording, gtally_slot_range slots)
{
    const gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    gtally_cmd_queries_cmd_end(queries, slots.first, queries->samplers,
                               recording->outside_render_pass);
}

static gtally_missing add_timestamp(gtally_zone_recording *recording, gtally_slot_range *slots)
{
    const gtally_missing reason = take_timestamp(recording, slots);
    if (reason == GTALLY_PRESENT)
        write_timestamp(recording, *slots);
    return reason;
}

/* A program's plan may time from the top of the pipe, which takes a query in the slot of the end.
 * That slot is used only if no other timestamp comes first. */
static void reserve_end(gtally_zone_recording *recording, gtally_gpu_zone *zone)
{
    const gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    if (take_timestamp(recording, &zone->timestamps.end) == GTALLY_PRESENT)
        gtally_chunk_cmd_begin(&queries->block->chunk, queries->params.commands,
                               zone->timestamps.end.first, zone->timestamps.end.count, 0,
                               queries->samplers);
}

static bool is_last_taken(const gtally_zone_recording *recording, gtally_slot_range slots)
{
    const gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    return slots.count == recording->views && slots.block + 1 == queries->opened_blocks &&
           (uint32_t)slots.first + slots.count == queries->block->used;
}

/* The caller has made room for it. */
static void open_segment(gtally_zone_recording *recording, gtally_slot_range begin)
{
    const gtally_sampled_range range =
        gtally_cmd_queries_begin_range(&recording->queries[GTALLY_COUNTER_QUERIES],
                                       recording->outside_render_pass, recording->views, 0);
    recording->segments.items[recording->segments.count++] =
        (gtally_segment){.range = range, .timestamps.begin = begin};
    recording->counting = true;
}

static gtally_segment *close_segment(gtally_zone_recording *recording)
{
    if (!recording->counting)
        return NULL;
    gtally_segment *segment = &recording->segments.items[recording->segments.count - 1];
    gtally_cmd_queries_end_range(&recording->queries[GTALLY_COUNTER_QUERIES], &segment->range);
    recording->counting = false;
    return segment;
}

/* With no room for a segment, the open zones' counters would lack part of their work. */
static void continue_counting(gtally_zone_recording *recording, gtally_slot_range begin)
{
    if (!keeps_counting(recording))
        return;
    if (GTALLY_RESERVE(&recording->segments, 1))
        open_segment(recording, begin);
    else if (recording->segments.count)
        recording->segments.items[recording->segments.count - 1] =
            (gtally_segment){.range.left_out = GTALLY_MISSING_OVERFLOW};
}

static void start_counting(gtally_zone_recording *recording)
{
    gtally_slot_range begin = {0};
    if (recording->counting || !keeps_counting(recording))
        return;
    add_timestamp(recording, &begin);
    continue_counting(recording, begin);
}

static void stop_counting(gtally_zone_recording *recording)
{
    gtally_segment *last = close_segment(recording);
    if (last)
        add_timestamp(recording, &last->timestamps.end);
}

gtally_status gtally_zone_recording_open(gtally_zone_recording *recording, gtally_error *error)
{
    gtally_gpu_device *device = recording->device;
    const gtally_zone_list_params *params = &recording->params;
    const uint32_t family = params->queue_family;
    const bool secondary = gtally_zone_recording_is_secondary(recording);
    const gtally_sampler_mask chained = device->clock->set->families[family].chained;
    gtally_cmd_queries_params queries = {
        .cache = &device->clock[family],
        .commands = params->commands,
        .reserved_slots =
            SLOTS_PER_ZONE * gtally_view_count(params->view_mask) *
            (params->reserved_zones ? params->reserved_zones : DEFAULT_RESERVED_ZONES),
        .blocks_reset_first = device->plan ? 0 : recording->likely_blocks,
        .unwanted = (gtally_sampler_mask)~chained,
        .secondary = secondary,
        .in_render_pass = params->flags & GTALLY_ZONE_LIST_IN_RENDER_PASS,
        .reusable = secondary && (params->flags & GTALLY_ZONE_LIST_REUSABLE),
        .unwatched = true,
    };
    recording->innermost = GTALLY_NO_PARENT;
    recording->fast.block = &full_block;
    set_place(recording, queries.in_render_pass, params->view_mask);
    if (secondary)
        device->history.has_secondaries = true;
    if (recording->muted)
        return GTALLY_OK;
    gtally_status status =
        gtally_cmd_queries_open(&recording->queries[GTALLY_CLOCK_QUERIES], &queries, error);

    queries.unwanted = device->clock == device->counters ? chained : 0;
    if (status == GTALLY_OK && device->plan &&
        (device->counters->set->families[family].usable & ~queries.unwanted)) {
        queries.cache = &device->counters[family];
        status =
            gtally_cmd_queries_open(&recording->queries[GTALLY_COUNTER_QUERIES], &queries, error);
    }
    if (status == GTALLY_OK)
        start_counting(recording);
    return status;
}

static bool copy_name(gtally_zone_recording *recording, const char *name, uint32_t *offset)
{
    if (!GTALLY_RESERVE(&recording->names, GTALLY_ZONE_NAME_BYTES))
        return false;
    *offset = (uint32_t)recording->names.count;
    recording->names.count += gtally_copy_zone_name(recording->names.items + *offset, name) + 1;
    return true;
}

/* Whether a zone at this depth may be around secondaries with no pause. */
static bool goes_by_history(const gtally_zone_recording *recording, uint32_t depth)
{
    return depth == 0 && has_counters(recording) && !nests_counters(recording) &&
           !gtally_zone_recording_is_secondary(recording);
}

static bool can_count(const gtally_zone_recording *recording, const char *name)
{
    if (goes_by_history(recording, recording->depth))
        return gtally_secondary_history_allows_queries(&recording->device->history, name);
    return has_counters(recording) && (nests_counters(recording) || recording->depth == 0);
}

int64_t gtally_zone_recording_begin_zone(gtally_zone_recording *recording, const char *name,
                                         bool is_static)
{
    const gtally_gpu_device *device = recording->device;
    const bool counted = can_count(recording, name);
    uint32_t copied_name = 0;
    if (recording->depth == GTALLY_MAX_ZONE_DEPTH || !GTALLY_RESERVE(&recording->zones, 1) ||
        !GTALLY_RESERVE(&recording->details, 1) ||
        (counted && !GTALLY_RESERVE(&recording->segments, 1)) ||
        (!is_static && !copy_name(recording, name, &copied_name)))
        return -1;

    gtally_gpu_zone *zone = gtally_zone_recording_push_zone(recording, is_static ? name : NULL);
    zone->timestamps = (gtally_timestamp_pair){0};
    gtally_zone_details *details = own_details(recording, zone);
    details->copied_name = copied_name;
    details->is_counted = counted;

    gtally_segment *before = counted ? close_segment(recording) : NULL;
    if (device->begin_label)
        device->begin_label(
            recording->params.commands,
            &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name});
    details->missing = (uint8_t)add_timestamp(recording, &zone->timestamps.begin);
    if (device->clock == device->counters)
        reserve_end(recording, zone);
    if (before)
        before->timestamps.end = zone->timestamps.begin;
    if (counted) {
        details->first_segment = (uint32_t)recording->segments.count;
        open_segment(recording, zone->timestamps.begin);
    }
    return recording->innermost;
}

/* A zone that outlasts it only overlaps it, and is no child. */
static void pop_zone(gtally_zone_recording *recording, uint32_t zone)
{
    uint32_t *link = &recording->innermost;
    while (*link != zone)
        link = &recording->zones.items[*link].parent;
    *link = recording->zones.items[zone].parent;
    recording->depth--;
}

static void add_end_timestamp(gtally_zone_recording *recording, gtally_gpu_zone *zone)
{
    const bool is_reserved = recording->device->clock == recording->device->counters;
    if (is_reserved && is_last_taken(recording, zone->timestamps.end)) {
        own_details(recording, zone)->timed_from_top = true;
        write_timestamp(recording, zone->timestamps.end);
        return;
    }
    zone->timestamps.end.count = 0;
    const gtally_missing reason = add_timestamp(recording, &zone->timestamps.end);
    if (reason && (zone->details || GTALLY_RESERVE(&recording->details, 1)))
        own_details(recording, zone)->missing = (uint8_t)reason;
}

bool gtally_zone_recording_end_zone(gtally_zone_recording *recording, uint32_t index)
{
    if (!gtally_zone_recording_is_open(recording, index))
        return false;
    pop_zone(recording, index);
    gtally_gpu_zone *zone = &recording->zones.items[index];
    const gtally_zone_details details = *gtally_zone_recording_details(recording, zone);
    gtally_segment *last = details.is_counted ? close_segment(recording) : NULL;
    add_end_timestamp(recording, zone);
    if (recording->device->end_label)
        recording->device->end_label(recording->params.commands);
    if (last)
        last->timestamps.end = zone->timestamps.end;
    if (details.is_counted) {
        own_details(recording, zone)->end_segment = (uint32_t)recording->segments.count;
        continue_counting(recording, zone->timestamps.end);
    }
    if (goes_by_history(recording, zone->parent != GTALLY_NO_PARENT) && !details.executed)
        gtally_secondary_history_note(&recording->device->history,
                                      gtally_zone_recording_name(recording, zone), false);
    return true;
}

bool gtally_zone_recording_end_foreign(gtally_zone_recording *recording, gtally_zone zone)
{
    if (recording->muted)
        return true;
    if (!GTALLY_RESERVE(&recording->foreign_ends, 1))
        return false;
    gtally_foreign_end *end = &recording->foreign_ends.items[recording->foreign_ends.count++];
    *end = (gtally_foreign_end){.zone = zone};
    end->missing = (uint8_t)add_timestamp(recording, &end->timestamp);
    return true;
}

void gtally_zone_recording_pause(gtally_zone_recording *recording)
{
    if (keeps_counting(recording))
        stop_counting(recording);
    if (recording->outside_render_pass)
        gtally_cmd_queries_replenish(&recording->queries[GTALLY_CLOCK_QUERIES]);
    recording->paused = true;
    aim_fast_cursor(recording);
}

static void deliver_executions(gtally_zone_recording *primary)
{
    for (; primary->executions_delivered < primary->executions.count;
         primary->executions_delivered++) {
        gtally_zone_execution *execution =
            &primary->executions.items[primary->executions_delivered];
        for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
            if (execution->copies[kind].family && !execution->overwritten)
                gtally_cmd_queries_cmd_deliver(&execution->copies[kind], primary->params.commands);
        }
    }
}

static bool has_undelivered_reusable(const gtally_zone_recording *primary)
{
    for (size_t i = primary->executions_delivered; i < primary->executions.count; i++) {
        if (primary->executions.items[i].secondary->params.flags & GTALLY_ZONE_LIST_REUSABLE)
            return true;
    }
    return false;
}

void gtally_zone_recording_resume(gtally_zone_recording *recording, bool in_render_pass,
                                  uint32_t view_mask)
{
    /* The primary may execute it again, and this is the one place known to allow a reset. */
    if (!in_render_pass && !view_mask && has_undelivered_reusable(recording)) {
        gtally_cmd_barrier_before_transfers(&recording->device->host, recording->params.commands);
        deliver_executions(recording);
    }
    recording->paused = false;
    set_place(recording, in_render_pass, view_mask);
    aim_fast_cursor(recording);
    start_counting(recording);
}

static void release_copies(gtally_zone_execution *execution)
{
    for (gtally_query_kind kind = GTALLY_QUERY_KINDS; kind-- > 0;)
        gtally_cmd_queries_release(&execution->copies[kind]);
}

static gtally_status add_execution(gtally_zone_recording *primary, gtally_zone_recording *secondary,
                                   gtally_error *error)
{
    if (!GTALLY_RESERVE(&primary->executions, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_zone_execution *execution = &primary->executions.items[primary->executions.count];
    if (primary->executions.count == primary->executions_made) {
        *execution = (gtally_zone_execution){0};
        primary->executions_made++;
    }
    const bool is_first = secondary->queries[GTALLY_CLOCK_QUERIES].executions == 0;
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
        const gtally_status status =
            secondary->queries[kind].family
                ? gtally_cmd_queries_open_copy(&execution->copies[kind], &secondary->queries[kind],
                                               error)
                : GTALLY_OK;
        if (status != GTALLY_OK) {
            release_copies(execution);
            return status;
        }
    }
    for (size_t i = primary->executions_delivered; !is_first && i < primary->executions.count; i++)
        primary->executions.items[i].overwritten |=
            primary->executions.items[i].secondary == secondary;
    execution->secondary = secondary;
    execution->zones_before = (uint32_t)primary->zones.count;
    execution->parent_zone = primary->innermost;
    execution->overwritten = false;
    primary->executions.count++;
    return GTALLY_OK;
}

static void note_execution_in_zone(gtally_zone_recording *primary)
{
    gtally_gpu_zone *outermost = &primary->zones.items[primary->innermost];
    while (outermost->parent != GTALLY_NO_PARENT)
        outermost = &primary->zones.items[outermost->parent];
    own_details(primary, outermost)->executed = true;
    gtally_secondary_history_note(&primary->device->history,
                                  gtally_zone_recording_name(primary, outermost), true);
}

gtally_status gtally_zone_recording_execute(gtally_zone_recording *primary,
                                            gtally_zone_recording *secondary, gtally_error *error)
{
    primary->device->history.has_secondaries = true;
    if (!GTALLY_RESERVE(&primary->segments, 1))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = secondary ? add_execution(primary, secondary, error) : GTALLY_OK;
    if (status != GTALLY_OK || !primary->depth || !has_counters(primary))
        return status;
    if (goes_by_history(primary, 0))
        note_execution_in_zone(primary);

    const bool is_counted = secondary && !primary->counting && has_counters(secondary) &&
                            gtally_zone_recording_counts_all(secondary);
    gtally_segment *segments = primary->segments.items;
    /* An open segment stays the last. */
    const size_t place = primary->segments.count++ - primary->counting;
    if (primary->counting)
        segments[place + 1] = segments[place];
    segments[place] =
        (gtally_segment){.range.left_out = GTALLY_MISSING_SCOPE,
                         .execution = is_counted ? (uint32_t)primary->executions.count : 0};
    return GTALLY_OK;
}

void gtally_zone_recording_close(gtally_zone_recording *recording)
{
    VkCommandBuffer commands = recording->params.commands;
    const gtally_gpu_device *device = recording->device;
    stop_counting(recording);
    for (uint32_t i = 0; device->end_label && i < recording->depth; i++)
        device->end_label(commands);
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
        if (recording->queries[kind].family)
            gtally_cmd_queries_close(&recording->queries[kind]);
    }
    if (!gtally_zone_recording_reports(recording))
        return;
    gtally_run_marker_cmd_before(&device->markers, recording->marker, commands);
    deliver_executions(recording);
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
        gtally_cmd_queries *queries = &recording->queries[kind];
        if (queries->family &&
            !(recording->likely_blocks && gtally_cmd_queries_leave_in_pools(queries)))
            gtally_cmd_queries_cmd_deliver(queries, commands);
    }
    gtally_run_marker_cmd_after(&device->markers, recording->marker, commands);
}

void gtally_zone_recording_release(gtally_zone_recording *recording)
{
    while (recording->executions.count)
        release_copies(&recording->executions.items[--recording->executions.count]);
    for (gtally_query_kind kind = GTALLY_QUERY_KINDS; kind-- > 0;)
        gtally_cmd_queries_release(&recording->queries[kind]);
    recording->zones.count = recording->details.count = recording->segments.count = 0;
    recording->foreign_ends.count = recording->names.count = recording->executions_delivered = 0;
    recording->depth = 0;
    recording->counting = recording->paused = false;
}

void gtally_zone_recording_fini(gtally_zone_recording *recording)
{
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
        for (size_t i = 0; i < recording->executions_made; i++)
            gtally_cmd_queries_fini(&recording->executions.items[i].copies[kind]);
        gtally_cmd_queries_fini(&recording->queries[kind]);
    }
    free(recording->zones.items);
    free(recording->details.items);
    free(recording->segments.items);
    free(recording->foreign_ends.items);
    free(recording->names.items);
    free(recording->executions.items);
}
