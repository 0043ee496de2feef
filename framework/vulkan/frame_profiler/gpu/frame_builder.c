#include "vulkan/frame_profiler/gpu/frame_builder.h"

#include "util/error.h"
#include "vulkan/frame_profiler/guard.h"
#include "vulkan/queries/cmd_queries.h"

#include <gputally/session.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

gtally_status gtally_frame_builder_init(gtally_frame_builder *builder, const gtally_plan *plan,
                                        gtally_error *error)
{
    if (!plan)
        return GTALLY_OK;
    builder->column_count = gtally_plan_column_count(plan);
    builder->quality = calloc(builder->column_count + 1, sizeof *builder->quality);
    if (!builder->quality)
        return GTALLY_FAIL_MEMORY(error);
    return gtally_evaluator_create(plan, &builder->evaluator, error);
}

void gtally_frame_builder_fini(gtally_frame_builder *builder)
{
    gtally_evaluator_destroy(builder->evaluator);
    free(builder->quality);
}

static void warn_once(gtally_frame_builder *builder, gtally_missing reason)
{
    static const char *const advice[] = {
        [GTALLY_MISSING_OVERFLOW] =
            "some GPU zones lack values: no query was left that had been reset, or a device-wide "
            "sampler dropped rows; enable hostQueryReset, or raise the list's reserved_zones",
        [GTALLY_MISSING_SCOPE] =
            "some GPU zones lack values: inner zones, and those that may execute a secondary, have "
            "counters only with GTALLY_ZONE_LIST_NESTED_COUNTERS; a zone that spans lists has "
            "none; "
            "and a list that begins in a render pass needs hostQueryReset",
        [GTALLY_MISSING_REUSED] =
            "some GPU zones lack values: their command buffer ran again before those were read; "
            "call gtally_zone_list_submit before each submit, let one run finish before the next "
            "is submitted, and execute a secondary once in a primary",
        [GTALLY_MISSING_UNFINISHED] = "some GPU zones are unfinished; end each zone within its "
                                      "frame, device and queue family, and run each list",
        [GTALLY_MISSING_DEVICE_LOST] = "some GPU zones lack values: the device was lost; detach "
                                       "it, and attach the new one",
        [GTALLY_MISSING_TOO_SHORT] = "some GPU zones lack values: they are too short for a "
                                     "device-wide sampler's counts; read those of longer zones",
    };
    if (reason >= GTALLY_COUNT_OF(advice) || !advice[reason] || (builder->warned >> reason & 1))
        return;
    builder->warned |= 1U << reason;
    gtally_profiler_warn(advice[reason]);
}

static uint32_t lane_of(const gtally_list_run *run)
{
    return run->device->number << 24 | run->queue_family << 16 | run->queue_index;
}

static const gtally_gpu_clock *clock_of(const gtally_list_run *run)
{
    return &run->device->clocks[run->queue_family];
}

static uint64_t ticks_between(const gtally_list_run *run, uint64_t start, uint64_t end)
{
    return (end - start) & (UINT64_MAX >> (64 - clock_of(run)->bits));
}

static double length_ns(const gtally_list_run *run, const gtally_timed_zone *zone)
{
    return (double)ticks_between(run, zone->start_ticks, zone->end_ticks) *
           clock_of(run)->stated_tick_ns;
}

/* The first to follow its beginning, since both lists may run several times in a frame. */
static gtally_timed_end *find_end(gtally_list_run *runs, const gtally_list_run *own,
                                  const gtally_timed_zone *zone)
{
    gtally_timed_end *found = NULL;
    uint64_t nearest = UINT64_MAX;
    for (gtally_list_run *run = runs; run; run = run->next) {
        if (run->device != own->device || run->queue_family != own->queue_family)
            continue;
        for (size_t i = 0; i < run->ends.count; i++) {
            gtally_timed_end *end = &run->ends.items[i];
            const uint64_t ticks =
                end->missing ? UINT64_MAX : ticks_between(own, zone->start_ticks, end->ticks);
            if (end->zone == zone->left_open && ticks <= nearest) {
                found = end;
                nearest = ticks;
            }
        }
    }
    return found;
}

static void join_zone(gtally_list_run *runs, const gtally_list_run *run, gtally_timed_zone *zone,
                      double *row)
{
    gtally_timed_end *end = zone->missing ? NULL : find_end(runs, run, zone);
    if (end) {
        zone->end_ticks = end->ticks;
        zone->missing = end->missing;
        end->zone = 0;
    }
    /* With no end, or one that the GPU came to first. */
    if (!zone->missing &&
        (!end || ticks_between(run, zone->start_ticks, zone->end_ticks) > INT64_MAX))
        zone->missing = GTALLY_MISSING_UNFINISHED;
    const gtally_pass_sampler *columns = run->device->clock_columns;
    for (uint32_t i = 0; row && columns && i < columns->column_count; i++)
        row[columns->first_column + i] =
            zone->missing ? gtally_raw_missing(zone->missing) : length_ns(run, zone);
}

/* Whether there were any. */
static bool join_spanning_zones(const gtally_frame_builder *builder, gtally_list_run *runs)
{
    bool found = false;
    for (gtally_list_run *run = runs; run; run = run->next) {
        for (size_t i = 0; i < run->zones.count; i++) {
            if (!run->zones.items[i].left_open)
                continue;
            join_zone(runs, run, &run->zones.items[i],
                      builder->column_count ? run->rows.items + i * builder->column_count : NULL);
            found = true;
        }
    }
    return found;
}

/* Gives GTALLY_SPAN_... flags. */
static uint32_t place(const gtally_list_run *run, const gtally_timed_zone *zone, uint64_t *start_ns,
                      uint64_t *end_ns)
{
    const gtally_span span = {zone->start_ticks, zone->end_ticks, !zone->missing};
    return gtally_place_span(clock_of(run), run->ran, &span, start_ns, end_ns);
}

static int by_lane_and_time(const gtally_list_run *a, const gtally_list_run *b)
{
    if (lane_of(a) != lane_of(b))
        return lane_of(a) < lane_of(b) ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* A zone's children must follow it, and lists need not end in the order in which they run. */
static void sort_as_they_ran(gtally_list_run **runs)
{
    for (gtally_list_run *run = *runs; run; run = run->next) {
        uint64_t end_ns;
        run->order = UINT64_MAX;
        for (size_t i = 0; i < run->zones.count && run->order == UINT64_MAX; i++)
            place(run, &run->zones.items[i], &run->order, &end_ns);
    }
    DL_SORT(*runs, by_lane_and_time);
}

/* The innermost zone of an earlier list that `zone` lies within. Only the last zone and its
 * parents can still take children. */
static uint32_t find_spanning_parent(const gtally_frame *frame, const gtally_zone_info *zone)
{
    uint32_t index = (uint32_t)frame->zones.count - 1;
    while (index != GTALLY_NO_PARENT) {
        const gtally_zone_info *outer = &frame->zones.items[index];
        if (zone->time_ns.missing || outer->lane != frame->lane)
            return GTALLY_NO_PARENT;
        if ((outer->flags & GTALLY_ZONE_SPANS_LISTS) && outer->start_ns <= zone->start_ns &&
            zone->end_ns <= outer->end_ns)
            break;
        index = outer->parent;
    }
    return index;
}

static gtally_zone_info measure(const gtally_list_run *run, const gtally_timed_zone *zone)
{
    gtally_zone_info info = {.flags =
                                 run->zone_flags | (zone->left_open ? GTALLY_ZONE_SPANS_LISTS : 0)};
    const uint32_t placed = place(run, zone, &info.start_ns, &info.end_ns);
    if (placed)
        info.time_ns = (gtally_value){length_ns(run, zone), 0, run->device->time_quality};
    else
        info.time_ns.missing = zone->missing ? zone->missing : GTALLY_MISSING_DRIVER;
    info.flags |= placed & GTALLY_SPAN_UNALIGNED ? GTALLY_ZONE_UNALIGNED : 0;
    return info;
}

static void set_row(gtally_frame_builder *builder, const gtally_list_run *run, size_t index,
                    const gtally_zone_info *zone, double *row)
{
    memcpy(row, run->rows.items + index * builder->column_count,
           builder->column_count * sizeof *row);
    if (!zone->time_ns.missing)
        gtally_streamed_take(&run->device->streamed,
                             (gtally_time_bounds){zone->start_ns, zone->end_ns}, row,
                             builder->quality);
    for (uint32_t i = 0; i < builder->column_count; i++)
        warn_once(builder, gtally_raw_reason(row[i]));
}

static bool add_zones(gtally_frame_builder *builder, const gtally_list_run *run,
                      bool has_spanning_zones, gtally_frame *frame)
{
    const uint32_t first = (uint32_t)frame->zones.count;
    for (size_t i = 0; i < run->zones.count; i++) {
        const gtally_timed_zone *timed = &run->zones.items[i];
        const gtally_zone_info measured = measure(run, timed);
        uint32_t parent = GTALLY_NO_PARENT;
        if (timed->parent != GTALLY_NO_PARENT)
            parent = first + timed->parent;
        else if (has_spanning_zones)
            parent = find_spanning_parent(frame, &measured);
        gtally_zone_info *zone = gtally_frame_add_zone(
            frame, timed->static_name ? timed->static_name : run->names.items + timed->copied_name,
            parent);
        if (!zone)
            return false;
        zone->flags = measured.flags;
        zone->start_ns = measured.start_ns;
        zone->end_ns = measured.end_ns;
        zone->time_ns = measured.time_ns;
        warn_once(builder, zone->time_ns.missing);
        if (builder->column_count)
            set_row(builder, run, i, zone, gtally_frame_row(frame, first + i));
    }
    return true;
}

static bool set_lane(const gtally_list_run *run, gtally_frame *frame)
{
    if (frame->text.count && frame->lane == lane_of(run))
        return true;
    char device[sizeof "device 4294967295, "] = "";
    char name[sizeof device + sizeof "queue 4294967295.4294967295"];
    if (run->device->number)
        snprintf(device, sizeof device, "device %u, ", run->device->number);
    snprintf(name, sizeof name, "%squeue %u.%u", device, run->queue_family, run->queue_index);
    return gtally_frame_set_lane(frame, lane_of(run), name);
}

bool gtally_build_gpu_frame(gtally_frame_builder *builder, const gtally_frame_info *info,
                            gtally_list_run **runs, gtally_frame *frame)
{
    const bool has_spanning_zones = join_spanning_zones(builder, *runs);
    if (has_spanning_zones)
        sort_as_they_ran(runs);
    gtally_frame_start(frame, info, builder->column_count);
    for (const gtally_list_run *run = *runs; run; run = run->next) {
        if (run->zones.count &&
            (!set_lane(run, frame) || !add_zones(builder, run, has_spanning_zones, frame)))
            return false;
    }
    gtally_frame_finish(frame, builder->evaluator, builder->quality);
    return true;
}
