#include "vulkan/queries/timeline.h"

#include "util/monotonic.h"

void gtally_timeline_update(gtally_timeline *timeline, const gtally_cmd_queries *queries,
                            const gtally_span *span)
{
    gtally_gpu_clock *clock = &timeline->clock;
    if (!gtally_timeline_is_set(timeline)) {
        const gtally_queue_support *support =
            &queries->family->support[queries->family->clock_sampler];
        *clock = gtally_gpu_clock_make(support->clock_bits, support->tick_ns);
    }
    gtally_clock_pair pair;
    if (gtally_gpu_clock_is_stale(clock, gtally_monotonic_ns()) &&
        gtally_sampler_set_calibrate(queries->params.cache->set, &pair.ticks, &pair.host_ns)) {
        gtally_gpu_clock_update(clock, pair);
        timeline->calibrated = true;
    }
    if (timeline->calibrated)
        return;

    if (!gtally_timeline_is_set(timeline) ||
        gtally_gpu_clock_to_host(clock, span->start_ticks, queries->read_ns) < queries->closed_ns)
        clock->latest = (gtally_clock_pair){span->start_ticks, queries->closed_ns};
    else if (gtally_gpu_clock_to_host(clock, span->end_ticks, queries->read_ns) > queries->read_ns)
        clock->latest = (gtally_clock_pair){span->end_ticks, queries->read_ns};
}

uint32_t gtally_timeline_place(const gtally_timeline *timeline, const gtally_cmd_queries *queries,
                               const gtally_span *span, uint64_t *start_ns, uint64_t *end_ns)
{
    if (!span->known)
        return 0;
    const gtally_gpu_clock *clock = &timeline->clock;
    const double wrap_ns = gtally_gpu_clock_wrap_ns(clock);
    const uint64_t window_ns = queries->read_ns - queries->closed_ns;
    const uint64_t start =
        gtally_gpu_clock_to_host(clock, span->start_ticks, queries->closed_ns + window_ns / 2);
    /* A narrow clock's end is the first such reading after the start. */
    const uint64_t end = gtally_gpu_clock_to_host(
        clock, span->end_ticks, wrap_ns < 0x1p60 ? start + (uint64_t)(wrap_ns * 0.49) : start);
    if (end < start)
        return 0;
    *start_ns = start;
    *end_ns = end;
    const bool aligned = timeline->calibrated && (double)window_ns < wrap_ns;
    return GTALLY_SPAN_KNOWN | (aligned ? 0 : GTALLY_SPAN_UNALIGNED);
}
