#include "frame/cpu/cpu_frames.h"

#include "frame/cpu/thread_log.h"

#include <sys/param.h>

/* The zones that are open at some point of a log. */
typedef struct open_zones {
    uint32_t count;
    struct open_zone {
        gtally_zone handle;
        const char *name;
        uint32_t index; /* in the frame */
    } zones[GTALLY_MAX_ZONE_DEPTH];
} open_zones;

static struct open_zone take_out(open_zones *open, gtally_zone handle)
{
    uint32_t level = --open->count;
    struct open_zone taken = open->zones[level];
    while (taken.handle != handle && level > 0) {
        const struct open_zone outer = open->zones[--level];
        open->zones[level] = taken;
        taken = outer;
    }
    return taken;
}

static void find_open_zones(gtally_thread_log *log)
{
    const gtally_cut *from = log->from;
    gtally_cut *to = log->to;
    open_zones open = {.count = from->open_count};
    for (uint32_t i = 0; i < open.count; i++)
        open.zones[i] = (struct open_zone){from->open[i], from->names[i], 0};
    to->last_zone = from->last_zone;
    for (uint64_t i = from->edge; i < to->edge; i++) {
        const gtally_edge *edge = &log->edges[i & log->edge_mask];
        if (edge->ticks & GTALLY_END_EDGE)
            take_out(&open, edge->ended);
        else
            open.zones[open.count++] = (struct open_zone){++to->last_zone, edge->name, 0};
    }
    to->open_count = open.count;
    for (uint32_t i = 0; i < open.count; i++) {
        to->open[i] = open.zones[i].handle;
        gtally_copy_zone_name(to->names[i], open.zones[i].name);
    }
}

/* Gives the zones that the thread dropped. */
static uint64_t cut_log(gtally_thread_log *log, uint32_t max_zones)
{
    gtally_cut *to = log->from;
    const gtally_cut *from = log->to;
    log->from = log->to;
    log->to = to;
    log->drained = log->exited;

    to->edge = atomic_load_explicit(&log->edge_count, memory_order_acquire);
    to->last_zone = atomic_load_explicit(&log->last_zone, memory_order_relaxed);
    to->open_count = 0;
    const uint64_t begun_at_most = (uint64_t)(to->last_zone - from->last_zone);
    if (to->edge - from->edge != from->open_count + 2 * begun_at_most)
        find_open_zones(log);
    atomic_store_explicit(&log->limit, to->last_zone + max_zones, memory_order_release);

    const uint64_t counted = log->counted_drops;
    log->counted_drops = atomic_load_explicit(&log->dropped, memory_order_relaxed);
    return log->counted_drops - counted;
}

void gtally_cpu_frames_open(gtally_cpu_frames *frames, uint32_t max_zones)
{
    *frames = (gtally_cpu_frames){.max_zones = max_zones, .clock = gtally_cycle_clock_make()};
    frames->last.end_ns = frames->clock.latest.host_ns;
    gtally_thread_logs_open(max_zones, frames->clock.has_counter);
}

void gtally_cpu_frames_close(void)
{
    gtally_thread_logs_close();
}

void gtally_cpu_frames_cut(gtally_cpu_frames *frames, uint64_t number, uint64_t begin_ns)
{
    uint64_t dropped = gtally_thread_logs_take_refusals();
    gtally_thread_logs_free_drained();
    for (gtally_thread_log *log = gtally_thread_logs_first(); log; log = log->next)
        dropped += cut_log(log, frames->max_zones);
    gtally_cycle_clock_update(&frames->clock);
    frames->from_ns = frames->last.end_ns;
    frames->last = (gtally_frame_info){.side = GTALLY_SIDE_CPU,
                                       .number = number,
                                       .begin_ns = begin_ns,
                                       .end_ns = frames->clock.latest.host_ns,
                                       .dropped_zones = dropped};
}

static bool begin_zone(gtally_frame *frame, open_zones *open, gtally_zone handle, const char *name,
                       uint64_t start_ns, uint32_t flags)
{
    gtally_zone_info *zone = gtally_frame_add_zone(
        frame, name, open->count ? open->zones[open->count - 1].index : GTALLY_NO_PARENT);
    if (!zone)
        return false;
    zone->start_ns = start_ns;
    zone->flags = flags;
    open->zones[open->count++] = (struct open_zone){handle, name, (uint32_t)frame->zones.count - 1};
    return true;
}

static void end_zone(gtally_zone_info *zone, uint64_t end_ns, uint32_t flags)
{
    zone->end_ns = end_ns;
    zone->time_ns.number = (double)(end_ns - zone->start_ns);
    zone->flags |= flags;
}

static bool add_thread(const gtally_cpu_frames *frames, const gtally_thread_log *log,
                       gtally_frame *frame)
{
    const gtally_cut *from = log->from;
    open_zones open = {0};
    uint64_t now_ns = frames->from_ns;
    bool added = gtally_frame_set_lane(frame, log->thread, log->thread_name);
    for (uint32_t i = 0; added && i < from->open_count; i++)
        added = begin_zone(frame, &open, from->open[i], from->names[i], now_ns,
                           GTALLY_ZONE_FROM_EARLIER_FRAME);

    gtally_zone handle = from->last_zone;
    for (uint64_t i = from->edge; added && i < log->to->edge; i++) {
        const gtally_edge *edge = &log->edges[i & log->edge_mask];
        /* An edge can be read just before a cut and counted just after it. */
        const uint64_t edge_ns =
            gtally_cycle_clock_to_host(&frames->clock, edge->ticks & ~GTALLY_END_EDGE);
        now_ns = MIN(MAX(now_ns, edge_ns), frames->last.end_ns);
        if (edge->ticks & GTALLY_END_EDGE)
            end_zone(&frame->zones.items[take_out(&open, edge->ended).index], now_ns, 0);
        else
            added = begin_zone(frame, &open, ++handle, edge->name, now_ns, 0);
    }
    for (uint32_t i = 0; i < open.count; i++)
        end_zone(&frame->zones.items[open.zones[i].index], frames->last.end_ns,
                 GTALLY_ZONE_INTO_LATER_FRAME);
    return added;
}

bool gtally_cpu_frames_build(const gtally_cpu_frames *frames, gtally_frame *frame)
{
    gtally_frame_start(frame, &frames->last, 0);
    for (const gtally_thread_log *log = gtally_thread_logs_first(); log; log = log->next) {
        if (!add_thread(frames, log, frame))
            return false;
    }
    gtally_frame_finish(frame, NULL);
    return true;
}
