#include "vulkan/frame_profiler/gpu/secondary_history.h"

#include <gputally/profiler.h>

enum { EXECUTED = 1, NOT_FREE = 2, PROBES = 8 };

static uint64_t key_of(const char *name)
{
    return (gtally_zone_path(0, name) | NOT_FREE) & ~(uint64_t)EXECUTED;
}

/* The name's place. If it has none, a free one, or else one that is safe to forget. */
static _Atomic uint64_t *place_of(gtally_secondary_history *history, uint64_t key)
{
    _Atomic uint64_t *spare = NULL;
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        _Atomic uint64_t *place = &history->names[((key >> 32) + probe) % GTALLY_REMEMBERED_NAMES];
        const uint64_t entry = *place;
        if (!entry || (entry & ~(uint64_t)EXECUTED) == key)
            return place;
        if (!spare && !(entry & EXECUTED))
            spare = place;
    }
    return spare;
}

void gtally_secondary_history_note(gtally_secondary_history *history, const char *name,
                                   bool executed)
{
    const uint64_t key = key_of(name);
    _Atomic uint64_t *place = place_of(history, key);
    if (!place)
        return;
    const uint64_t wanted = key | (executed ? EXECUTED : 0);
    uint64_t entry = *place;
    while (entry != wanted && !(entry & EXECUTED) &&
           !atomic_compare_exchange_weak(place, &entry, wanted))
        continue;
}

bool gtally_secondary_history_allows_queries(gtally_secondary_history *history, const char *name)
{
    if (!history->has_secondaries)
        return true;
    const uint64_t key = key_of(name);
    _Atomic uint64_t *place = place_of(history, key);
    return place && *place == key;
}
