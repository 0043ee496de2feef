/* The zones of one run of a primary command buffer and its secondaries, on the device's clock. It
 * needs nothing of the list, whose next run overwrites the query results. Under the lock. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_LIST_RUN_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_LIST_RUN_H

#include "util/array.h"
#include "vulkan/frame_profiler/gpu/gpu_device.h"

#include <gputally/zones.h>

typedef struct gtally_timed_zone {
    const char *static_name; /* or NULL */
    uint32_t copied_name;    /* in the run's `names` */
    uint32_t parent;         /* in the run */
    gtally_zone left_open;   /* its handle, if another list is to end it; else 0 */
    uint64_t start_ticks;
    uint64_t end_ticks;
    gtally_missing missing;
} gtally_timed_zone;

/* The end of a zone that another list began. */
typedef struct gtally_timed_end {
    gtally_zone zone; /* 0 once it has been matched */
    uint64_t ticks;
    gtally_missing missing;
} gtally_timed_end;

typedef struct gtally_list_run {
    struct gtally_list_run *next; /* in its frame, or among the free ones */
    struct gtally_list_run *prev;
    struct gtally_list_run *next_awaited; /* of its list */
    struct gtally_gpu_frame *frame;
    gtally_gpu_device *device;
    uint32_t queue_family;
    uint32_t queue_index;
    uint32_t zone_flags;
    gtally_time_bounds ran;
    uint64_t order; /* for sorting */
    GTALLY_ARRAY(gtally_timed_zone) zones;
    GTALLY_ARRAY(gtally_timed_end) ends;
    GTALLY_ARRAY(char) names;
    GTALLY_ARRAY(double) rows; /* each zone's raw values, with a plan */
} gtally_list_run;

#endif
