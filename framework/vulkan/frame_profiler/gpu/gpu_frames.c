#include "vulkan/frame_profiler/gpu/gpu_frames.h"

#include "util/error.h"

#include <stdlib.h>
#include <utlist.h>

static bool add_frame(gtally_gpu_frames *frames, uint64_t number)
{
    gtally_gpu_frame *frame = frames->free_frames;
    if (frame)
        frames->free_frames = frame->next;
    else
        frame = malloc(sizeof *frame);
    if (!frame)
        return false;
    *frame = (gtally_gpu_frame){.info.number = number};
    DL_APPEND(frames->in_flight, frame);
    return true;
}

gtally_status gtally_gpu_frames_open(gtally_gpu_frames *frames, const gtally_plan *plan,
                                     uint32_t max_frames_behind, gtally_error *error)
{
    frames->counter_count = plan ? gtally_plan_counter_count(plan) : 0;
    frames->max_frames_behind = max_frames_behind;
    if (!add_frame(frames, 0))
        return GTALLY_FAIL_MEMORY(error);
    return gtally_frame_builder_init(&frames->builder, plan, error);
}

static void retire_oldest(gtally_gpu_frames *frames)
{
    gtally_gpu_frame *frame = frames->in_flight;
    /* In order, so that the next frame's lists get runs of the same sizes. */
    if (frame->runs) {
        frame->runs->prev->next = frames->free_runs;
        frames->free_runs = frame->runs;
    }
    DL_DELETE(frames->in_flight, frame);
    LL_PREPEND(frames->free_frames, frame);
}

void gtally_gpu_frames_close(gtally_gpu_frames *frames)
{
    while (frames->in_flight)
        retire_oldest(frames);
    for (gtally_gpu_frame *frame; (frame = frames->free_frames);) {
        frames->free_frames = frame->next;
        free(frame);
    }
    for (gtally_list_run *run; (run = frames->free_runs);) {
        frames->free_runs = run->next;
        free(run->zones.items);
        free(run->ends.items);
        free(run->names.items);
        free(run->rows.items);
        free(run);
    }
    gtally_frame_builder_fini(&frames->builder);
}

bool gtally_gpu_frames_end_frame(gtally_gpu_frames *frames, const gtally_frame_info *cpu,
                                 uint64_t dropped_zones)
{
    gtally_gpu_frame *frame = frames->in_flight->prev;
    if (!add_frame(frames, cpu->number + 1)) {
        frame->info.number = cpu->number + 1;
        return false;
    }
    frame->info = *cpu;
    frame->info.side = GTALLY_SIDE_GPU;
    frame->info.counter_count = frames->counter_count;
    frame->info.dropped_zones = dropped_zones;
    return true;
}

static gtally_list_run *add_run(gtally_gpu_frames *frames, gtally_gpu_frame *frame, uint32_t flags)
{
    gtally_list_run *run = frames->free_runs;
    if (run)
        frames->free_runs = run->next;
    else
        run = calloc(1, sizeof *run);
    if (!run)
        return NULL;
    run->frame = frame;
    run->next_awaited = NULL;
    run->zone_flags = flags;
    DL_APPEND(frame->runs, run);
    frame->awaited_runs++;
    return run;
}

gtally_list_run *gtally_gpu_frames_await(gtally_gpu_frames *frames)
{
    return add_run(frames, frames->in_flight->prev, 0);
}

void gtally_gpu_frames_expect_unannounced(gtally_gpu_frames *frames)
{
    frames->unannounced_until = gtally_gpu_frames_present(frames) + frames->max_frames_behind + 1;
}

/* A buffer that runs beside newly recorded ones goes with the oldest frame that still waits for
 * those. Buffers that take turns, and are all of their frames, fill the empty ones in order. */
gtally_list_run *gtally_gpu_frames_adopt(gtally_gpu_frames *frames, uint64_t earliest_frame)
{
    gtally_gpu_frame *present = frames->in_flight->prev;
    gtally_gpu_frame *chosen = present;
    for (gtally_gpu_frame *frame = frames->in_flight; frame != present; frame = frame->next) {
        if (frame->info.number < earliest_frame ||
            gtally_gpu_frames_is_overdue(frames, frame->info.number))
            continue;
        if (chosen == present || !frame->runs)
            chosen = frame;
        if (!frame->runs)
            break;
    }
    gtally_gpu_frames_expect_unannounced(frames);
    return add_run(frames, chosen, GTALLY_ZONE_FRAME_INFERRED);
}

void gtally_gpu_frames_settle(gtally_list_run *run)
{
    run->frame->awaited_runs--;
}

void gtally_gpu_frames_cancel(gtally_gpu_frames *frames, gtally_list_run *run)
{
    gtally_gpu_frames_settle(run);
    DL_DELETE(run->frame->runs, run);
    LL_PREPEND(frames->free_runs, run);
}

static bool may_yet_get_a_run(const gtally_gpu_frames *frames, const gtally_gpu_frame *frame)
{
    if (frame->info.number >= frames->unannounced_until ||
        gtally_gpu_frames_is_overdue(frames, frame->info.number))
        return false;
    while (frame && !frame->runs)
        frame = frame->next;
    return !frame;
}

bool gtally_gpu_frames_has_finished(const gtally_gpu_frames *frames, bool is_last_call)
{
    const gtally_gpu_frame *oldest = frames->in_flight;
    if (!oldest->next || oldest->awaited_runs ||
        (!is_last_call && may_yet_get_a_run(frames, oldest)))
        return false;
    for (const gtally_list_run *run = oldest->runs; run; run = run->next) {
        if (!gtally_streamed_has_passed(&run->device->streamed, run->ran.latest_ns))
            return false;
    }
    return true;
}

bool gtally_gpu_frames_finish(gtally_gpu_frames *frames, gtally_frame *tree)
{
    gtally_gpu_frame *oldest = frames->in_flight;
    const bool is_built =
        tree && gtally_build_gpu_frame(&frames->builder, &oldest->info, &oldest->runs, tree);
    retire_oldest(frames);
    return is_built;
}
