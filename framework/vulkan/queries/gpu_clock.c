#include "vulkan/queries/gpu_clock.h"

#include <gputally/abi/helpers.h>
#include <math.h>
#include <sys/param.h>

/* At 100 ppm, clocks drift 5 us apart in this time. */
static const uint64_t default_stale_ns = 50 * GTALLY_NS_PER_MS;
/* A shorter line is all noise, and a longer one lags behind a rate that changes. */
static const uint64_t shortest_line_ns = 250 * GTALLY_NS_PER_MS;
static const uint64_t longest_line_ns = 4 * GTALLY_NS_PER_S;
/* More than this is a jump, as after a suspend, and not a rate. */
static const double greatest_drift = 0.1;
/* Far more than a true calibration is ever off by. */
static const uint64_t tolerance_ns = 5 * GTALLY_NS_PER_MS;

/* The ticks from a pair to a reading. Of the moments at which a wrapping clock read `ticks`, it
 * takes the one nearest to `near_ns`. */
static int64_t ticks_since(const gtally_gpu_clock *clock, gtally_clock_pair from, uint64_t ticks,
                           uint64_t near_ns)
{
    const int64_t expected = (int64_t)((double)(int64_t)(near_ns - from.host_ns) / clock->tick_ns);
    const unsigned unused_bits = 64 - clock->bits;
    const int64_t off_by =
        (int64_t)((ticks - from.ticks - (uint64_t)expected) << unused_bits) >> unused_bits;
    return (int64_t)((uint64_t)expected + (uint64_t)off_by);
}

static uint64_t to_host(const gtally_gpu_clock *clock, gtally_clock_pair from, uint64_t ticks,
                        uint64_t near_ns)
{
    const double since_ns = (double)ticks_since(clock, from, ticks, near_ns) * clock->tick_ns;
    return from.host_ns + (uint64_t)llrint(since_ns);
}

static uint64_t middle_of(gtally_time_bounds bounds)
{
    return bounds.earliest_ns + (bounds.latest_ns - bounds.earliest_ns) / 2;
}

static void calibrate(gtally_gpu_clock *clock, const gtally_sampler_set *set)
{
    const uint64_t last_ns = clock->calibration.host_ns;
    const uint64_t stale_ns = clock->stale_ns ? clock->stale_ns : default_stale_ns;
    gtally_clock_pair pair;
    if ((last_ns && gtally_monotonic_ns() <= last_ns + stale_ns) ||
        !gtally_sampler_set_calibrate(set, &pair.ticks, &pair.host_ns))
        return;
    clock->calibration = pair;
    if (!clock->earlier.host_ns || pair.host_ns < clock->earlier.host_ns)
        clock->earlier = pair;
    const uint64_t line_ns = pair.host_ns - clock->earlier.host_ns;
    if (line_ns < shortest_line_ns)
        return;

    const double tick_ns =
        (double)line_ns / (double)ticks_since(clock, clock->earlier, pair.ticks, pair.host_ns);
    const bool plausible = fabs(tick_ns / clock->stated_tick_ns - 1) < greatest_drift;
    if (plausible)
        clock->tick_ns = tick_ns;
    if (!plausible || line_ns > longest_line_ns)
        clock->earlier = pair;
}

/* Some drivers calibrate against another clock than their queries read. */
static gtally_alignment check_calibration(const gtally_gpu_clock *clock, uint64_t ticks,
                                          gtally_time_bounds bounds)
{
    if (!clock->calibration.host_ns)
        return GTALLY_UNCALIBRATED;
    const uint64_t host_ns = to_host(clock, clock->calibration, ticks, middle_of(bounds));
    const bool plausible =
        host_ns + tolerance_ns >= bounds.earliest_ns && host_ns <= bounds.latest_ns + tolerance_ns;
    return plausible ? GTALLY_ALIGNED : GTALLY_MISCALIBRATED;
}

void gtally_gpu_clock_align(gtally_gpu_clock *clock, const gtally_sampler_set *set, uint32_t family,
                            const gtally_span *span, gtally_time_bounds bounds)
{
    if (!clock->bits) {
        const gtally_family_samplers *samplers = &set->families[family];
        const gtally_queue_support *support = &samplers->support[samplers->clock_sampler];
        clock->bits = support->clock_bits;
        clock->tick_ns = clock->stated_tick_ns = support->tick_ns;
        clock->wrap_ns = ldexp(support->tick_ns, (int)support->clock_bits);
    }
    calibrate(clock, set);
    clock->alignment = check_calibration(clock, span->start_ticks, bounds);
    if (clock->alignment == GTALLY_ALIGNED)
        clock->origin = clock->calibration;
    else if (!clock->origin.host_ns || to_host(clock, clock->origin, span->start_ticks,
                                               bounds.latest_ns) < bounds.earliest_ns)
        clock->origin = (gtally_clock_pair){span->start_ticks, bounds.earliest_ns};
    else if (to_host(clock, clock->origin, span->end_ticks, bounds.latest_ns) > bounds.latest_ns)
        clock->origin = (gtally_clock_pair){span->end_ticks, bounds.latest_ns};
}

void gtally_gpu_clock_keep_order(gtally_gpu_clock *clock, const gtally_span *span,
                                 gtally_time_bounds bounds, uint64_t previous_end_ns)
{
    const uint64_t start_ns =
        clock->alignment == GTALLY_ALIGNED
            ? to_host(clock, clock->origin, span->start_ticks, middle_of(bounds))
            : bounds.earliest_ns;
    clock->origin = (gtally_clock_pair){span->start_ticks, MAX(start_ns, previous_end_ns)};
}

void gtally_gpu_clock_place(const gtally_gpu_clock *clock, const gtally_span *span,
                            gtally_time_bounds bounds, uint64_t *start_ns, uint64_t *end_ns)
{
    *start_ns = to_host(clock, clock->origin, span->start_ticks, middle_of(bounds));
    /* A narrow clock's end is the first such reading after the start. */
    const uint64_t ahead_ns = clock->wrap_ns < 0x1p60 ? (uint64_t)(clock->wrap_ns * 0.49) : 0;
    *end_ns = to_host(clock, clock->origin, span->end_ticks, *start_ns + ahead_ns);
}
