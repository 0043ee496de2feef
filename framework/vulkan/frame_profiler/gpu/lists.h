/* The table of zone lists, one for each command buffer with GPU zones that is being recorded or is
 * in flight. Handles index it, so a zone finds its list with no lock, and a stale handle is an
 * error and not a crash. lists.c also has the public calls; those here need the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_LISTS_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_LISTS_H

#include "vulkan/frame_profiler/gpu/recording.h"

/* An orphan is a secondary whose primary began while the GPU side was off, and so has no entry. */
typedef struct gtally_list_entry {
    gtally_zone_recording recording; /* first, so that a secondary leads to its entry */
    uint32_t index;
    enum { GTALLY_LIST_FREE, GTALLY_LIST_OPEN, GTALLY_LIST_ENDED, GTALLY_LIST_EXECUTED } state;
    gtally_zone_list handle;
    uint64_t frame;                 /* in which it began; an orphan: in which it was executed */
    uint32_t granted_zones;         /* that it may yet begin */
    bool discarded;                 /* a primary that a frame still holds */
    struct gtally_list_entry *next; /* among the free ones or the orphans, or in a frame */
} gtally_list_entry;

void gtally_lists_open(const gtally_gpu_device *device, uint32_t max_zones,
                       uint32_t max_frames_behind);
void gtally_lists_close(void);

/* Ends a frame. Gives the primaries that ended in it, in order, and counts the zones it dropped. */
gtally_list_entry *gtally_lists_take_ended(uint64_t *dropped_zones);

/* For a primary that has run or is discarded, with its secondaries. */
void gtally_lists_give_back(gtally_list_entry *list);

#endif
