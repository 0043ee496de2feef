/* The table of zone lists. Handles index it, so a zone finds its list with no lock, and a stale
 * handle is an error and not a crash. All but that look-up need the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_LIST_TABLE_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_LIST_TABLE_H

#include "vulkan/frame_profiler/gpu/list_run.h"
#include "vulkan/frame_profiler/gpu/recording.h"

/* From the top, a list's handle is a serial number, its slot in the table, and room for the index
 * of a zone. A zone's handle has that index, and a bit that no CPU zone has. */
enum {
    GTALLY_ZONE_INDEX_BITS = 22,
    GTALLY_LIST_SLOT_BITS = 12,
    GTALLY_LIST_SERIAL_BITS = 28,
    GTALLY_MAX_LISTS = 1 << GTALLY_LIST_SLOT_BITS
};
#define GTALLY_GPU_ZONE_BIT \
    (UINT64_C(1) << (GTALLY_ZONE_INDEX_BITS + GTALLY_LIST_SLOT_BITS + GTALLY_LIST_SERIAL_BITS))

/* What lists.c knows of an ended list. It is zeroed for each new one. */
typedef struct gtally_list_life {
    struct gtally_list_entry *next; /* among the ended primaries or secondaries */
    struct gtally_list_entry *prev;
    struct gtally_list_entry *next_in_bucket;
    uint64_t last_frame; /* in which it ended, ran or was executed */
    bool is_ended;
    bool is_replaced; /* its command buffer will not run it again */
    bool has_run;     /* a secondary: has been executed */
    bool has_run_again;
    uint32_t holders; /* a secondary's executions in primaries that are kept */

    /* A primary's. */
    gtally_list_run *awaited; /* the oldest first */
    uint32_t given_up;        /* runs that a frame no longer awaits */
    bool is_announced;        /* the program tells of its submits */
    gtally_run_news news;     /* whose results the driver does not have yet */
    uint64_t next_run_frame;  /* the earliest that another run is likely to be of */
    uint64_t next_run_ns;     /* the earliest at which it can begin */
    uint64_t polled_ns;
    uint64_t early_ticks; /* of a run that may have been read before it said that it had finished */
} gtally_list_life;

typedef struct gtally_list_entry {
    gtally_zone_recording recording; /* first, so that a secondary leads to its entry */
    uint32_t granted_zones;          /* that it may yet begin; its recording has room for them */
    uint64_t granted_in;             /* which frame's they are */
    gtally_zone_list handle;         /* 0 while it is free */
    uint32_t index;
    uint32_t single_runs; /* how many lists before it in its command buffer each ran just once */
    struct gtally_list_entry *next_free;
    gtally_list_life life;
} gtally_list_entry;

typedef struct gtally_list_slot {
    _Atomic gtally_zone_list open_handle; /* 0 unless the list is being recorded */
    gtally_list_entry *entry;
} gtally_list_slot;

/* It outlives the profiler. */
extern gtally_list_slot gtally_list_slots[GTALLY_MAX_LISTS] __attribute__((visibility("hidden")));

static inline gtally_list_slot *gtally_list_slot_of(gtally_zone_list handle)
{
    return &gtally_list_slots[handle >> GTALLY_ZONE_INDEX_BITS & (GTALLY_MAX_LISTS - 1)];
}

/* With no lock. NULL unless the list is being recorded. */
static inline gtally_list_entry *gtally_list_table_find_open(gtally_zone_list handle)
{
    const gtally_list_slot *slot = gtally_list_slot_of(handle);
    if (!handle || atomic_load_explicit(&slot->open_handle, memory_order_acquire) != handle)
        return NULL;
    if (!slot->entry)
        __builtin_unreachable();
    return slot->entry;
}

gtally_list_entry *gtally_list_table_find(gtally_zone_list handle);

/* Each entry, free or not; NULL past the last. */
gtally_list_entry *gtally_list_table_at(uint32_t index);

bool gtally_list_table_is_full(void);

/* An entry with a new handle, or NULL when memory runs out. The table is not full. */
gtally_list_entry *gtally_list_table_take(void);

/* Its recording has been released. */
void gtally_list_table_give(gtally_list_entry *list);

/* Once all have been given back. */
void gtally_list_table_clear(void);

#endif
