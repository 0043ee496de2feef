#include "vulkan/frame_profiler/gpu/gpu_frames.h"

#include "util/error.h"
#include "vulkan/frame_profiler/guard.h"

#include <stdlib.h>

gtally_status gtally_gpu_frames_open(gtally_gpu_frames *frames,
                                     const gtally_profiler_params *params, gtally_error *error)
{
    frames->capacity = params->max_frames_behind + 1;
    frames->waiting = calloc(frames->capacity, sizeof *frames->waiting);
    if (!frames->waiting)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = gtally_gpu_device_open(&frames->device, params, error);
    if (status == GTALLY_OK)
        status = gtally_decoder_init(&frames->decoder, &frames->device, error);
    if (status == GTALLY_OK)
        gtally_lists_open(&frames->device, params->max_gpu_zones, params->max_frames_behind);
    return status;
}

void gtally_gpu_frames_close(gtally_gpu_frames *frames)
{
    gtally_lists_close();
    gtally_decoder_fini(&frames->decoder);
    gtally_gpu_device_close(&frames->device);
    free(frames->waiting);
}

static bool is_done(gtally_list_entry *list)
{
    return list->discarded || gtally_zone_recording_poll(&list->recording);
}

/* Gives back those that are done, and makes the others overdue. */
static void retire(gtally_gpu_frames *frames, gtally_list_entry *lists)
{
    while (lists) {
        gtally_list_entry *list = lists;
        lists = list->next;
        if (is_done(list)) {
            gtally_lists_give_back(list);
        } else {
            list->next = frames->overdue;
            frames->overdue = list;
        }
    }
}

void gtally_gpu_frames_end_frame(gtally_gpu_frames *frames, const gtally_frame_info *cpu)
{
    gtally_list_entry *overdue = frames->overdue;
    frames->overdue = NULL;
    retire(frames, overdue);

    gtally_gpu_frame *frame =
        &frames->waiting[(frames->first + frames->count++) % frames->capacity];
    frame->info = *cpu;
    frame->info.side = GTALLY_SIDE_GPU;
    frame->info.counter_count =
        frames->device.plan ? gtally_plan_counter_count(frames->device.plan) : 0;
    frame->lists = gtally_lists_take_ended(&frame->info.dropped_zones);
}

bool gtally_gpu_frames_advance(gtally_gpu_frames *frames, bool give_up)
{
    if (!frames->count)
        return false;
    const gtally_gpu_frame *oldest = &frames->waiting[frames->first];
    bool done = true;
    for (gtally_list_entry *list = oldest->lists; list; list = list->next)
        done &= is_done(list);
    if (!done && !give_up && frames->count < frames->capacity)
        return false;
    if (!done && !frames->has_given_up)
        gtally_profiler_warn("a frame was given up before the GPU had run it; submit or discard "
                             "each list, and raise max_frames_behind if the GPU lags further");
    frames->has_given_up |= !done;
    retire(frames, frames->last.lists);
    frames->last = *oldest;
    frames->first = (frames->first + 1) % frames->capacity;
    frames->count--;
    return true;
}

bool gtally_gpu_frames_build(gtally_gpu_frames *frames, gtally_frame *frame)
{
    const gtally_plan *plan = frames->device.plan;
    gtally_frame_start(frame, &frames->last.info, plan ? gtally_plan_column_count(plan) : 0);
    for (gtally_list_entry *list = frames->last.lists; list; list = list->next) {
        if (!list->discarded && list->recording.has_run)
            gtally_decoder_align(&frames->decoder, &list->recording);
    }
    for (gtally_list_entry *list = frames->last.lists; list; list = list->next) {
        if (!list->discarded && !gtally_decoder_add(&frames->decoder, &list->recording, frame))
            return false;
    }
    gtally_frame_finish(frame, frames->decoder.evaluator);
    return true;
}
