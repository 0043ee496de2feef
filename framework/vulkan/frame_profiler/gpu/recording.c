#include "vulkan/frame_profiler/gpu/recording.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

/* A zone's two timestamps, and one reserved in vain; or two segments that each start a chain. */
enum { DEFAULT_RESERVED_ZONES = 256, SLOTS_PER_ZONE = 4 };

static bool in_use(const gtally_zone_recording *recording, gtally_query_kind kind)
{
    return recording->queries[kind].family != NULL;
}

static bool nests_counters(const gtally_zone_recording *recording)
{
    return recording->params.flags & GTALLY_ZONE_LIST_NESTED_COUNTERS;
}

gtally_cmd_queries *gtally_zone_recording_results(gtally_zone_recording *recording,
                                                  gtally_query_kind kind)
{
    if (!in_use(recording, kind))
        return NULL;
    return gtally_zone_recording_is_secondary(recording) ? &recording->copies[kind]
                                                         : &recording->queries[kind];
}

static void set_place(gtally_zone_recording *recording, bool in_render_pass, uint32_t view_mask)
{
    recording->views = gtally_view_count(view_mask);
    recording->outside_render_pass = nests_counters(recording) && !in_render_pass && !view_mask;
}

static void choose_path(gtally_zone_recording *recording)
{
    const gtally_gpu_device *device = recording->device;
    const gtally_cmd_queries *clock = &recording->queries[GTALLY_CLOCK_QUERIES];
    const gtally_sampler_mask samplers = clock->samplers;
    const bool needs_barriers =
        recording->outside_render_pass && (samplers & clock->family->awaited);
    recording->fast_write = NULL;
    if (__builtin_popcount(samplers) != 1 || recording->views > 1 || device->begin_label ||
        needs_barriers || device->clock == device->counters ||
        in_use(recording, GTALLY_COUNTER_QUERIES))
        return;
    recording->fast_sampler = __builtin_ctz(samplers);
    recording->fast_write = device->clock->set->samplers[recording->fast_sampler].range->cmd_end;
}

gtally_status gtally_zone_recording_open(gtally_zone_recording *recording,
                                         const gtally_gpu_device *device,
                                         const gtally_zone_list_params *params, gtally_error *error)
{
    const uint32_t family = params->queue_family;
    const gtally_sampler_mask chained = device->clock->set->families[family].chained;
    gtally_cmd_queries_params queries = {
        .cache = &device->clock[family],
        .commands = params->commands,
        .reserved_slots =
            SLOTS_PER_ZONE * gtally_view_count(params->view_mask) *
            (params->reserved_zones ? params->reserved_zones : DEFAULT_RESERVED_ZONES),
        .unwanted = (gtally_sampler_mask)~chained,
        .secondary = params->flags & GTALLY_ZONE_LIST_SECONDARY,
        .in_render_pass = params->flags & GTALLY_ZONE_LIST_IN_RENDER_PASS,
    };
    recording->device = device;
    recording->params = *params;
    set_place(recording, queries.in_render_pass, params->view_mask);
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
        choose_path(recording);
    else
        gtally_zone_recording_release(recording);
    return status;
}

static inline gtally_missing take_timestamp(gtally_zone_recording *recording,
                                            gtally_slot_range *slots)
{
    gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    return queries->samplers ? gtally_cmd_queries_take(queries, recording->views,
                                                       recording->outside_render_pass, slots)
                             : GTALLY_MISSING_SCOPE;
}

static inline void write_timestamp(const gtally_zone_recording *recording, gtally_slot_range slots)
{
    const gtally_cmd_queries *queries = &recording->queries[GTALLY_CLOCK_QUERIES];
    gtally_cmd_queries_cmd_end(queries, slots.first, queries->samplers,
                               recording->outside_render_pass);
}

static inline gtally_missing add_timestamp(gtally_zone_recording *recording,
                                           gtally_slot_range *slots)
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
    recording->segments.items[recording->segments.count++] = (gtally_segment){range, {begin, {0}}};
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
    if (!recording->depth || !nests_counters(recording) ||
        !in_use(recording, GTALLY_COUNTER_QUERIES))
        return;
    if (GTALLY_RESERVE(&recording->segments, 1))
        open_segment(recording, begin);
    else if (recording->segments.count)
        recording->segments.items[recording->segments.count - 1].range =
            (gtally_sampled_range){.left_out = GTALLY_MISSING_OVERFLOW};
}

static bool copy_name(gtally_zone_recording *recording, const char *name, uint32_t *offset)
{
    if (!GTALLY_RESERVE(&recording->names, GTALLY_ZONE_NAME_BYTES))
        return false;
    *offset = (uint32_t)recording->names.count;
    recording->names.count += gtally_copy_zone_name(recording->names.items + *offset, name) + 1;
    return true;
}

int64_t gtally_zone_recording_begin_zone(gtally_zone_recording *recording, const char *name,
                                         bool is_static)
{
    const gtally_gpu_device *device = recording->device;
    const bool counted = in_use(recording, GTALLY_COUNTER_QUERIES) &&
                         (nests_counters(recording) || recording->depth == 0);
    uint32_t copied_name = 0;
    if (recording->depth == GTALLY_MAX_ZONE_DEPTH || !GTALLY_RESERVE(&recording->zones, 1) ||
        (counted && !GTALLY_RESERVE(&recording->segments, 1)) ||
        (!is_static && !copy_name(recording, name, &copied_name)))
        return -1;

    const uint32_t index = (uint32_t)recording->zones.count;
    gtally_gpu_zone *zone = gtally_zone_recording_push_zone(recording, is_static ? name : NULL);
    zone->copied_name = copied_name;

    gtally_segment *before = counted ? close_segment(recording) : NULL;
    if (device->begin_label)
        device->begin_label(
            recording->params.commands,
            &(VkDebugUtilsLabelEXT){VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name});
    zone->missing = (uint8_t)add_timestamp(recording, &zone->timestamps.begin);
    if (device->clock == device->counters)
        reserve_end(recording, zone);
    if (before)
        before->timestamps.end = zone->timestamps.begin;
    if (counted) {
        zone->first_segment = (uint32_t)recording->segments.count;
        open_segment(recording, zone->timestamps.begin);
    }
    return index;
}

static inline bool pop_zone(gtally_zone_recording *recording, uint32_t zone)
{
    uint32_t level = recording->depth;
    while (level && recording->open[level - 1] != zone)
        level--;
    if (!level)
        return false;
    /* A zone that outlasts it only overlaps it, and is no child. */
    if (level < recording->depth) {
        recording->zones.items[recording->open[level]].parent = recording->zones.items[zone].parent;
        memmove(&recording->open[level - 1], &recording->open[level],
                (recording->depth - level) * sizeof *recording->open);
    }
    recording->depth--;
    return true;
}

bool gtally_zone_recording_end_zone(gtally_zone_recording *recording, uint32_t index)
{
    if (!pop_zone(recording, index))
        return false;
    gtally_gpu_zone *zone = &recording->zones.items[index];
    const bool counted = zone->first_segment != UINT32_MAX;
    gtally_segment *last = counted ? close_segment(recording) : NULL;

    if (is_last_taken(recording, zone->timestamps.end)) {
        write_timestamp(recording, zone->timestamps.end);
    } else {
        zone->flags = GTALLY_SAMPLE_NO_BEGIN;
        zone->timestamps.end.count = 0;
        const gtally_missing reason = add_timestamp(recording, &zone->timestamps.end);
        zone->missing = reason ? (uint8_t)reason : zone->missing;
    }
    zone->ended = true;
    if (recording->device->end_label)
        recording->device->end_label(recording->params.commands);
    if (last)
        last->timestamps.end = zone->timestamps.end;
    if (counted) {
        zone->end_segment = (uint32_t)recording->segments.count;
        continue_counting(recording, zone->timestamps.end);
    }
    return true;
}

void gtally_zone_recording_pause(gtally_zone_recording *recording)
{
    gtally_segment *last = nests_counters(recording) ? close_segment(recording) : NULL;
    if (last)
        add_timestamp(recording, &last->timestamps.end);
    if (recording->outside_render_pass)
        gtally_cmd_queries_replenish(&recording->queries[GTALLY_CLOCK_QUERIES]);
    recording->paused = true;
    recording->fast_write = NULL;
}

void gtally_zone_recording_resume(gtally_zone_recording *recording, bool in_render_pass,
                                  uint32_t view_mask)
{
    recording->paused = false;
    set_place(recording, in_render_pass, view_mask);
    choose_path(recording);
    gtally_slot_range begin = {0};
    if (recording->depth && nests_counters(recording) && in_use(recording, GTALLY_COUNTER_QUERIES))
        add_timestamp(recording, &begin);
    continue_counting(recording, begin);
}

gtally_status gtally_zone_recording_execute(gtally_zone_recording *primary,
                                            gtally_zone_recording *secondary, gtally_error *error)
{
    if (!GTALLY_RESERVE(&primary->segments, 1))
        return GTALLY_FAIL_MEMORY(error);
    for (gtally_query_kind kind = 0; secondary && kind < GTALLY_QUERY_KINDS; kind++) {
        const gtally_status status =
            in_use(secondary, kind) ? gtally_cmd_queries_open_copy(&secondary->copies[kind],
                                                                   &secondary->queries[kind], error)
                                    : GTALLY_OK;
        if (status != GTALLY_OK) {
            gtally_cmd_queries_release(&secondary->copies[GTALLY_CLOCK_QUERIES]);
            return status;
        }
    }
    /* No query of the open zones follows the secondary's work. */
    if (primary->depth && !primary->counting)
        primary->segments.items[primary->segments.count++] =
            (gtally_segment){.range.left_out = GTALLY_MISSING_SCOPE};
    if (secondary) {
        secondary->zones_before = (uint32_t)primary->zones.count;
        secondary->parent_zone =
            primary->depth ? primary->open[primary->depth - 1] : GTALLY_NO_PARENT;
        DL_APPEND(primary->secondaries, secondary);
    }
    return GTALLY_OK;
}

void gtally_zone_recording_close(gtally_zone_recording *recording)
{
    close_segment(recording);
    for (; recording->depth; recording->depth--) {
        if (recording->device->end_label)
            recording->device->end_label(recording->params.commands);
    }
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS && in_use(recording, kind); kind++) {
        for (gtally_zone_recording *inner = recording->secondaries; inner; inner = inner->next)
            gtally_cmd_queries_cmd_save_results(&inner->copies[kind], recording->params.commands);
        gtally_cmd_queries_close(&recording->queries[kind]);
    }
}

bool gtally_zone_recording_poll(gtally_zone_recording *primary)
{
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS && in_use(primary, kind); kind++) {
        gtally_cmd_queries *queries = &primary->queries[kind];
        if (gtally_cmd_queries_read(queries, queries) == GTALLY_NOT_READY)
            return false;
        for (gtally_zone_recording *inner = primary->secondaries; inner; inner = inner->next) {
            if (gtally_cmd_queries_read(&inner->copies[kind], queries) == GTALLY_NOT_READY)
                return false;
        }
    }
    primary->has_run = true;
    return true;
}

void gtally_zone_recording_release(gtally_zone_recording *recording)
{
    for (gtally_query_kind kind = GTALLY_QUERY_KINDS; kind-- > 0;) {
        gtally_cmd_queries_release(&recording->copies[kind]);
        gtally_cmd_queries_release(&recording->queries[kind]);
    }
    recording->zones.count = recording->segments.count = recording->names.count = 0;
    recording->depth = 0;
    recording->counting = recording->paused = recording->has_run = false;
    recording->secondaries = NULL;
}

void gtally_zone_recording_fini(gtally_zone_recording *recording)
{
    for (gtally_query_kind kind = 0; kind < GTALLY_QUERY_KINDS; kind++) {
        gtally_cmd_queries_fini(&recording->copies[kind]);
        gtally_cmd_queries_fini(&recording->queries[kind]);
    }
    free(recording->zones.items);
    free(recording->segments.items);
    free(recording->names.items);
}
