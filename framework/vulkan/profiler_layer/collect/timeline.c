#include "vulkan/profiler_layer/collect/timeline.h"

#include "util/monotonic.h"

#include <sys/param.h>

/* Far more than a true calibration is ever off by. */
static const uint64_t tolerance_ns = 5 * GTALLY_NS_PER_MS;

static void refresh(gtally_gpu_clock *clock, const gtally_sampler_set *set)
{
    gtally_clock_pair pair;
    if (gtally_gpu_clock_is_stale(clock, gtally_monotonic_ns()) &&
        gtally_sampler_set_calibrate(set, &pair.ticks, &pair.host_ns))
        gtally_gpu_clock_update(clock, pair);
}

gtally_alignment gtally_timeline_begin_submit(gtally_timeline *timeline,
                                              const gtally_sampler_set *set,
                                              const gtally_family_samplers *family,
                                              const gtally_submit_times *times)
{
    const gtally_queue_support *support = &family->support[family->clock_sampler];
    if (!timeline->calibrated.bits)
        timeline->calibrated = gtally_gpu_clock_make(support->clock_bits, support->tick_ns);
    refresh(&timeline->calibrated, set);
    timeline->in_use = timeline->calibrated;
    timeline->middle_ns = times->submit_ns + (times->finished_ns - times->submit_ns) / 2;

    gtally_alignment alignment = GTALLY_UNCALIBRATED;
    uint64_t start_ns = times->submit_ns;
    if (timeline->calibrated.latest.host_ns) {
        const uint64_t calibrated_ns = gtally_gpu_clock_to_host(
            &timeline->calibrated, times->first_ticks, timeline->middle_ns);
        const bool plausible = calibrated_ns + tolerance_ns >= times->submit_ns &&
                               calibrated_ns <= times->finished_ns + tolerance_ns;
        alignment = plausible ? GTALLY_ALIGNED : GTALLY_MISCALIBRATED;
        if (plausible)
            start_ns = calibrated_ns;
    }
    /* A new calibration must not put this submit before the end of the last. */
    timeline->in_use.latest =
        (gtally_clock_pair){times->first_ticks, MAX(start_ns, timeline->end_ns)};
    return alignment;
}

void gtally_timeline_place(gtally_timeline *timeline, const gtally_span *span, uint64_t *start_ns,
                           uint64_t *end_ns)
{
    *start_ns = gtally_gpu_clock_to_host(&timeline->in_use, span->start_ticks, timeline->middle_ns);
    *end_ns = gtally_gpu_clock_to_host(&timeline->in_use, span->end_ticks, timeline->middle_ns);
    timeline->end_ns = *end_ns;
}
