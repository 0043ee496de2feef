#include "vulkan/frame_profiler/cpu/cpu_frames.h"

#include "vulkan/frame_profiler/cpu/threads.h"

#include <sys/param.h>

void gtally_cpu_frames_open(gtally_cpu_frames *frames, uint32_t max_zones)
{
    *frames = (gtally_cpu_frames){.clock = gtally_cycle_clock_make()};
    frames->start_ticks = frames->clock.latest.ticks;
    frames->last.end_ns = frames->clock.latest.host_ns;
    gtally_threads_open(max_zones, frames->clock.has_counter);
}

void gtally_cpu_frames_end_frame(gtally_cpu_frames *frames, uint64_t number, uint64_t begin_ns)
{
    const uint64_t dropped = gtally_threads_end_frame();
    gtally_cycle_clock_update(&frames->clock);
    frames->last = (gtally_frame_info){.side = GTALLY_SIDE_CPU,
                                       .number = number,
                                       .begin_ns = begin_ns,
                                       .end_ns = frames->clock.latest.host_ns,
                                       .dropped_zones = dropped};
}

/* One thread's way through its slots, which are in the order of their beginnings. */
typedef struct thread_walk {
    const gtally_cpu_frames *frames;
    const gtally_thread_log *log;
    gtally_frame *frame;
    uint32_t depth;
    struct {
        uint64_t end_ticks;
        uint32_t index; /* in the frame */
    } parents[GTALLY_MAX_ZONE_DEPTH];
} thread_walk;

static bool add_zone(thread_walk *self, const gtally_zone_slot *slot, bool is_new)
{
    const gtally_thread_log *log = self->log;
    const uint64_t true_end = gtally_slot_end(slot);
    if (slot->start_ticks < self->frames->start_ticks || (!is_new && true_end <= log->from_ticks))
        return true;
    const uint64_t end_ticks = MIN(true_end, log->to_ticks);
    const uint64_t start_ticks = MIN(is_new ? slot->start_ticks : log->from_ticks, end_ticks);

    while (self->depth && self->parents[self->depth - 1].end_ticks < end_ticks)
        self->depth--;
    if (self->depth == GTALLY_MAX_ZONE_DEPTH) {
        self->frame->info.dropped_zones++;
        return true;
    }
    gtally_zone_info *zone = gtally_frame_add_zone(
        self->frame, slot->name,
        self->depth ? self->parents[self->depth - 1].index : GTALLY_NO_PARENT);
    if (!zone)
        return false;
    self->parents[self->depth].end_ticks = end_ticks;
    self->parents[self->depth++].index = (uint32_t)self->frame->zones.count - 1;
    zone->start_ns = gtally_cycle_clock_to_host(&self->frames->clock, start_ticks);
    zone->end_ns = gtally_cycle_clock_to_host(&self->frames->clock, end_ticks);
    zone->time_ns.number = (double)(zone->end_ns - zone->start_ns);
    zone->flags = (is_new ? 0 : GTALLY_ZONE_FROM_EARLIER_FRAME) |
                  (true_end > end_ticks ? GTALLY_ZONE_INTO_LATER_FRAME : 0);
    return true;
}

static bool add_thread(const gtally_cpu_frames *frames, const gtally_thread_log *log,
                       gtally_frame *frame)
{
    thread_walk self = {.frames = frames, .log = log, .frame = frame};
    bool added = gtally_frame_set_lane(frame, log->thread, log->thread_name);
    for (const gtally_zone_block *block = log->blocks; block; block = block->next) {
        for (uint32_t i = block->first; added && i < block->end; i++)
            added = add_zone(&self, &block->slots[i], i >= block->first_new);
    }
    return added;
}

bool gtally_cpu_frames_build(const gtally_cpu_frames *frames, gtally_frame *frame)
{
    gtally_frame_start(frame, &frames->last, 0);
    for (const gtally_thread_log *log = gtally_threads_first_log(); log; log = log->next) {
        if (!add_thread(frames, log, frame))
            return false;
    }
    gtally_frame_finish(frame, NULL, NULL);
    return true;
}
