/* Which zones have executed secondary command buffers, by name. No query may be active around
 * vkCmdExecuteCommands, and the profiler hears of that call only afterwards. So on a device with
 * secondaries, a zone whose list has not promised to pause is counted only once a zone of its name
 * has gone by without one. Zeroed, it is new. Any thread. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_SECONDARY_HISTORY_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_SECONDARY_HISTORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { GTALLY_REMEMBERED_NAMES = 1024 };

typedef struct gtally_secondary_history {
    atomic_bool has_secondaries;
    /* A name's hash, with 1 in the low bit if such a zone has executed one. 0 is free. */
    _Atomic uint64_t names[GTALLY_REMEMBERED_NAMES];
} gtally_secondary_history;

/* Once set for a name, `executed` stays. */
void gtally_secondary_history_note(gtally_secondary_history *history, const char *name,
                                   bool executed);
bool gtally_secondary_history_allows_queries(gtally_secondary_history *history, const char *name);

#endif
