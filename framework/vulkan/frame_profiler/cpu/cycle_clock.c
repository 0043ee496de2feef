#include "vulkan/frame_profiler/cpu/cycle_clock.h"

#include <stdio.h>
#include <string.h>

/* The kernel keeps time by the counter only if it is steady, and the same on every core. */
static bool kernel_trusts_counter(void)
{
    char source[16] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource", "re");
    bool listed = false;
    while (file && !listed && fscanf(file, "%15s", source) == 1)
        listed = strcmp(source, "tsc") == 0;
    if (file)
        fclose(file);
    return listed;
}

/* A reading that the scheduler interrupted is far off, so keep the tightest of a few. */
static gtally_clock_pair read_pair(bool has_counter)
{
    enum { ATTEMPTS = 3 };
    gtally_clock_pair pair = {0};
    uint64_t tightest = UINT64_MAX;
    for (int i = 0; i < ATTEMPTS; i++) {
        const uint64_t before = gtally_read_ticks(has_counter);
        const uint64_t host_ns = gtally_monotonic_ns();
        const uint64_t width = gtally_read_ticks(has_counter) - before;
        if (width <= tightest) {
            tightest = width;
            pair = (gtally_clock_pair){has_counter ? before + width / 2 : host_ns, host_ns};
        }
    }
    return pair;
}

gtally_cycle_clock gtally_cycle_clock_make(void)
{
    const bool has_counter = kernel_trusts_counter();
    const gtally_clock_pair now = read_pair(has_counter);
    return (gtally_cycle_clock){has_counter, 1, now, now, now};
}

void gtally_cycle_clock_update(gtally_cycle_clock *clock)
{
    /* The line stays short, so that it follows NTP and forgets a suspend. */
    const uint64_t line_ns = 250 * GTALLY_NS_PER_MS;
    const gtally_clock_pair now = read_pair(clock->has_counter);
    clock->latest = now;
    if (now.host_ns - clock->next_earlier.host_ns > line_ns) {
        clock->earlier = clock->next_earlier;
        clock->next_earlier = now;
    }
    if (now.ticks > clock->earlier.ticks)
        clock->tick_ns = (double)(now.host_ns - clock->earlier.host_ns) /
                         (double)(now.ticks - clock->earlier.ticks);
}
