#include "busy_time.h"

#include <string.h>
#include <sys/param.h>

static uint64_t busy_within(const busy_stretch *stretch, uint64_t start, uint64_t end)
{
    const uint64_t length = stretch->end - stretch->start;
    const uint64_t shared = MIN(end, stretch->end) - MAX(start, stretch->start);
    if (shared == length)
        return stretch->busy;
    return stretch->busy == length
               ? shared
               : (uint64_t)((double)shared * (double)stretch->busy / (double)length);
}

static void replace(busy_time *time, uint32_t first, uint32_t last, busy_stretch stretch)
{
    memmove(&time->stretches[first + 1], &time->stretches[last],
            (time->count - last) * sizeof stretch);
    time->stretches[first] = stretch;
    time->count = time->count + 1 - (last - first);
}

/* The two neighbours that span the least become one, which keeps any long gap in its place. */
static void make_room(busy_time *time)
{
    const busy_stretch *all = time->stretches;
    uint32_t best = 0;
    for (uint32_t i = 1; i + 1 < time->count; i++) {
        if (all[i + 1].end - all[i].start < all[best + 1].end - all[best].start)
            best = i;
    }
    replace(
        time, best, best + 2,
        (busy_stretch){all[best].start, all[best + 1].end, all[best].busy + all[best + 1].busy});
}

uint64_t busy_time_claim(busy_time *time, uint64_t start, uint64_t end)
{
    if (start == end)
        return 0;
    uint32_t last = time->count;
    while (last && time->stretches[last - 1].start >= end)
        last--;
    uint32_t first = last;
    uint64_t own = end - start;
    busy_stretch joined = {start, end, 0};
    for (; first && time->stretches[first - 1].end > start; first--) {
        const busy_stretch *other = &time->stretches[first - 1];
        own -= busy_within(other, start, end);
        joined = (busy_stretch){MIN(joined.start, other->start), MAX(joined.end, other->end),
                                joined.busy + other->busy};
    }
    joined.busy += own;
    replace(time, first, last, joined);
    if (time->count > BUSY_STRETCHES)
        make_room(time);
    return own;
}

void busy_time_forget(busy_time *time, uint64_t before)
{
    uint32_t gone = 0;
    while (gone < time->count && time->stretches[gone].end <= before)
        gone++;
    time->count -= gone;
    memmove(time->stretches, &time->stretches[gone], time->count * sizeof *time->stretches);
}
