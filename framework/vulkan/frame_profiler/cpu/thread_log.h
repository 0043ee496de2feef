/* One thread's zones, a slot each, in blocks that are used again once no frame needs them.
 *
 * The thread fills a block through its gtally_zone_cursor with no lock, and takes the log's own
 * lock only for another block, and once in each frame. The slots of the last frame stay where they
 * are, and become a tree only if somebody asks. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_CPU_THREAD_LOG_H
#define GTALLY_VULKAN_FRAME_PROFILER_CPU_THREAD_LOG_H

#include "vulkan/frame_profiler/frame.h"

#include <gputally/zones.h>
#include <pthread.h>

enum { GTALLY_ZONE_BLOCK_SLOTS = 256 };

typedef struct gtally_zone_block {
    struct gtally_zone_block *next;
    uint64_t zones_before;                 /* on its thread */
    char (*names)[GTALLY_ZONE_NAME_BYTES]; /* copies, by slot; NULL until one is made */
    /* The last frame has the slots from `first_new` to `end`, and perhaps some from `first`. */
    uint32_t first;
    uint32_t first_new;
    uint32_t end;
    uint32_t first_open; /* when the last frame ended, or `end` */
    gtally_zone_slot slots[GTALLY_ZONE_BLOCK_SLOTS];
} gtally_zone_block;

typedef struct gtally_thread_log {
    pthread_mutex_t lock;
    gtally_zone_cursor *cursor; /* the thread's, or `last_cursor` once it has exited */
    gtally_zone_cursor last_cursor;
    gtally_zone_block *current;
    gtally_zone_block *new_blocks; /* taken since the last frame ended, the newest first */
    gtally_zone_block *free_list;
    uint32_t block_count;
    uint32_t max_zones; /* 0 while no profiler runs */
    uint64_t zones_before_frame;
    uint64_t dropped;

    /* Under the profiler's lock instead. */
    struct gtally_thread_log *next;
    uint32_t thread;
    char thread_name[16];
    bool drained;              /* it had exited when its last frame ended */
    gtally_zone_block *blocks; /* from ended frames, and still needed, the oldest first */
    uint64_t from_ticks;       /* the ends of the last frame */
    uint64_t to_ticks;
} gtally_thread_log;

/* For the calling thread. NULL when memory runs out. */
gtally_thread_log *gtally_thread_log_create(uint32_t max_zones, bool has_counter);
void gtally_thread_log_destroy(gtally_thread_log *log);

/* Only its thread calls these. The first gives the cursor room for a zone; with `wants_names`, in a
 * block that has them. If it cannot, it counts a dropped zone, unless zones are off. */
bool gtally_thread_log_make_room(gtally_thread_log *log, bool wants_names, bool has_counter);
void gtally_thread_log_count_drop(gtally_thread_log *log);
void gtally_thread_log_detach(gtally_thread_log *log);

/* The rest need the profiler's lock. This one makes the thread's next zone ask for room. */
void gtally_thread_log_interrupt(gtally_thread_log *log);

/* Ends a frame, sets the limit for the next, and gives the zones that were dropped. */
uint64_t gtally_thread_log_end_frame(gtally_thread_log *log, uint32_t max_zones, bool has_counter);
void gtally_thread_log_trim(gtally_thread_log *log);

/* UINT64_MAX while it is open. A slot is never cleared, so until then it has an older zone's. */
static inline uint64_t gtally_slot_end(const gtally_zone_slot *slot)
{
    const uint64_t end_ticks = __atomic_load_n(&slot->end_ticks, __ATOMIC_ACQUIRE);
    return end_ticks < slot->start_ticks ? UINT64_MAX : end_ticks;
}

#endif
