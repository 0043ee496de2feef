/* One thread's zones, as a ring of their edges. The thread writes it with no lock; the rest of the
 * profiler reads it under the profiler's. The ring holds two frames: the one being written, and the
 * last one, which becomes a tree only if somebody asks. */
#ifndef GTALLY_FRAME_CPU_THREAD_LOG_H
#define GTALLY_FRAME_CPU_THREAD_LOG_H

#include "frame/frame.h"

#include <gputally/zones.h>
#include <stdatomic.h>

#define GTALLY_END_EDGE (UINT64_C(1) << 63)

typedef struct gtally_edge {
    uint64_t ticks; /* with GTALLY_END_EDGE at an end */
    union {
        const char *name; /* at a beginning. A thread's zones have consecutive handles */
        gtally_zone ended;
    };
} gtally_edge;

/* Where a frame's edges start in a log, and the zones that are open there. */
typedef struct gtally_cut {
    uint64_t edge;
    gtally_zone last_zone;
    uint32_t open_count;
    gtally_zone open[GTALLY_MAX_ZONE_DEPTH];
    char names[GTALLY_MAX_ZONE_DEPTH][GTALLY_ZONE_NAME_BYTES];
} gtally_cut;

typedef struct gtally_thread_log {
    /* The thread's. `last_zone` is stored before the edge that begins that zone is counted. */
    _Atomic uint64_t edge_count;
    _Atomic gtally_zone last_zone;
    _Atomic gtally_zone limit; /* the last that it may begin; 0 once the profiler has let go */
    _Atomic uint64_t dropped;
    gtally_edge *edges;
    uint64_t edge_mask;
    char (*names)[GTALLY_ZONE_NAME_BYTES]; /* copies, by handle */
    uint64_t name_mask;
    bool has_counter;
    uint32_t depth;
    gtally_zone open[GTALLY_MAX_ZONE_DEPTH + 1]; /* from index 1 */

    /* Under the lock. */
    struct gtally_thread_log *next;
    uint32_t thread;
    char thread_name[16];
    bool exited;
    bool drained; /* it had exited when its last frame was cut */
    uint64_t counted_drops;
    gtally_cut *from; /* the ends of the last frame */
    gtally_cut *to;
    gtally_cut cuts[2];
} gtally_thread_log;

/* All need the lock. Until they are closed, each thread gets a log with its first zone. */
void gtally_thread_logs_open(uint32_t max_zones, bool has_counter);
void gtally_thread_logs_close(void);

gtally_thread_log *gtally_thread_logs_first(void);
void gtally_thread_logs_free_drained(void);

/* How many zones were dropped since the last call, because their threads could get no log. */
uint64_t gtally_thread_logs_take_refusals(void);

#endif
