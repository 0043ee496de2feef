#include "vulkan/queries/gpu_clock.h"

#include "util/monotonic.h"

#include <math.h>

/* At 100 ppm, clocks part by 5 us in this time. */
static const uint64_t stale_ns = 50 * GTALLY_NS_PER_MS;
/* A shorter line is all noise, and a longer one lags behind a rate that changes. */
static const uint64_t shortest_line_ns = 250 * GTALLY_NS_PER_MS;
static const uint64_t longest_line_ns = 4 * GTALLY_NS_PER_S;
/* More than this is a jump, as after a suspend, and not a rate. */
static const double greatest_drift = 0.1;

gtally_gpu_clock gtally_gpu_clock_make(uint32_t bits, double tick_ns)
{
    return (gtally_gpu_clock){.bits = bits, .stated_tick_ns = tick_ns, .tick_ns = tick_ns};
}

bool gtally_gpu_clock_is_stale(const gtally_gpu_clock *clock, uint64_t now_ns)
{
    return !clock->latest.host_ns || now_ns > clock->latest.host_ns + stale_ns;
}

/* The ticks from a pair to a reading that was taken at about `near_ns`. */
static int64_t ticks_since(const gtally_gpu_clock *clock, gtally_clock_pair from, uint64_t ticks,
                           uint64_t near_ns)
{
    const int64_t expected = (int64_t)((double)(int64_t)(near_ns - from.host_ns) / clock->tick_ns);
    const unsigned unused_bits = 64 - clock->bits;
    const int64_t off_by =
        (int64_t)((ticks - from.ticks - (uint64_t)expected) << unused_bits) >> unused_bits;
    return (int64_t)((uint64_t)expected + (uint64_t)off_by);
}

void gtally_gpu_clock_update(gtally_gpu_clock *clock, gtally_clock_pair pair)
{
    clock->latest = pair;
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

uint64_t gtally_gpu_clock_to_host(const gtally_gpu_clock *clock, uint64_t ticks, uint64_t near_ns)
{
    const double since_ns =
        (double)ticks_since(clock, clock->latest, ticks, near_ns) * clock->tick_ns;
    return clock->latest.host_ns + (uint64_t)llrint(since_ns);
}

double gtally_gpu_clock_wrap_ns(const gtally_gpu_clock *clock)
{
    return ldexp(clock->stated_tick_ns, (int)clock->bits);
}
