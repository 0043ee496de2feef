#include "vulkan/frame_profiler/gpu/gpu_side.h"

#include "util/error.h"
#include "vulkan/frame_profiler/gpu/lists.h"
#include "vulkan/frame_profiler/gpu/zone_calls.h"
#include "vulkan/frame_profiler/guard.h"

#include <sys/param.h>

gtally_status gtally_gpu_side_open(gtally_gpu_side *side, const gtally_profiler_params *params,
                                   gtally_error *error)
{
    if (params->plan && gtally_plan_pass_count(params->plan) > 1)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_ARGUMENT,
            "the plan needs %u passes, and a frame runs once; choose fewer counters, "
            "or plan with GTALLY_PLAN_ALLOW_INFLATED",
            gtally_plan_pass_count(params->plan));
    const gtally_status status =
        gtally_gpu_frames_open(&side->frames, params->plan, params->max_frames_behind, error);
    gtally_gpu_zones_set_limit(params->max_gpu_zones);
    gtally_lists_open(&side->devices, &side->frames);
    return status;
}

void gtally_gpu_side_close(gtally_gpu_side *side)
{
    gtally_lists_close();
    gtally_gpu_frames_close(&side->frames);
    gtally_finished_frames_fini(&side->finished);
    gtally_devices_close(&side->devices);
}

gtally_status gtally_gpu_side_attach(gtally_gpu_side *side, const gtally_gpu_device_params *params,
                                     gtally_gpu_device **device, gtally_error *error)
{
    const gtally_status status = gtally_devices_add(&side->devices, params, device, error);
    side->has_had_device |= status == GTALLY_OK;
    return status;
}

void gtally_gpu_side_detach(gtally_gpu_side *side, gtally_gpu_device *device)
{
    gtally_lists_drop_device(device);
    gtally_gpu_device_release(device);
    device->last_frame = gtally_gpu_frames_present(&side->frames);
}

static void take_results(const gtally_gpu_side *side)
{
    gtally_lists_poll();
    for (gtally_gpu_device *device = side->devices.first; device; device = device->next)
        gtally_streamed_drain(&device->streamed);
}

void gtally_gpu_side_end_frame(gtally_gpu_side *side, const gtally_frame_info *cpu)
{
    if (!side->has_had_device) {
        side->frames.in_flight->info.number = cpu->number + 1;
        return;
    }
    if (!gtally_gpu_frames_end_frame(&side->frames, cpu, gtally_gpu_zones_end_frame()))
        gtally_profiler_warn("a frame's GPU zones are in the next: out of memory");
    take_results(side);
    gtally_lists_evict(false);
}

void gtally_gpu_side_poll(gtally_gpu_side *side)
{
    for (gtally_gpu_device *device = side->devices.first; device; device = device->next)
        gtally_gpu_device_check(device);
    take_results(side);
}

/* A run that was not announced may have begun some time before its frame. */
static void forget_rows(const gtally_gpu_side *side, const gtally_frame_info *finished)
{
    const uint64_t margin_ns = MIN(finished->begin_ns, 2 * GTALLY_NS_PER_S);
    for (gtally_gpu_device *device = side->devices.first; device; device = device->next)
        gtally_streamed_forget(&device->streamed, finished->begin_ns - margin_ns);
}

const gtally_frame *gtally_gpu_side_advance(gtally_gpu_side *side, bool is_last_call)
{
    while (gtally_gpu_frames_has_finished(&side->frames, is_last_call)) {
        gtally_frame *tree = gtally_finished_frames_prepare(&side->finished);
        const bool is_built = gtally_gpu_frames_finish(&side->frames, tree);
        gtally_devices_sweep(&side->devices, side->frames.in_flight->info.number);
        if (is_built) {
            gtally_finished_frames_add(&side->finished, gtally_gpu_frames_present(&side->frames));
            forget_rows(side, &tree->info);
            return tree;
        }
        gtally_profiler_warn("a frame's zones were lost: out of memory");
    }
    return NULL;
}
