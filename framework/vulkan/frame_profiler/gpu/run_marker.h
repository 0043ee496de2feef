/* Tells the host of each run of a primary command buffer, whose submits and fences are the
 * program's. An event could say only that it has run, and not that a second run has overwritten the
 * results of one that nobody had seen. So each run writes two words of mapped memory:
 *
 *     before its results    unseen = finished
 *     after them            finished = the marker's stamp
 *
 * Zeroed, a marker is none. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_RUN_MARKER_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_RUN_MARKER_H

#include "vulkan/queries/query_cache.h"

typedef struct gtally_run_marker {
    struct gtally_run_marker *next_free;
    gtally_readback_region words;
    uint32_t stamp;
} gtally_run_marker;

/* A device's markers. Taking and giving need the profiler's lock. */
typedef struct gtally_run_markers {
    gtally_query_cache *caches; /* by queue family; their readback has the words */
    PFN_vkCmdCopyBuffer copy_buffer;
    VkEvent never_set; /* asking about it tells of a lost device */
    uint32_t last_stamp;
    gtally_run_marker *free_lists[GTALLY_MAX_QUEUE_FAMILIES];
} gtally_run_markers;

/* `markers` starts zeroed, and is closed once each has been given back. */
gtally_status gtally_run_markers_open(gtally_run_markers *markers, gtally_query_cache *caches,
                                      gtally_error *error);
void gtally_run_markers_close(gtally_run_markers *markers);

gtally_status gtally_run_markers_take(gtally_run_markers *markers, uint32_t family,
                                      gtally_run_marker **marker, gtally_error *error);
void gtally_run_markers_give(gtally_run_markers *markers, uint32_t family,
                             gtally_run_marker *marker);

/* GTALLY_PRESENT, or why no run will finish any more. */
gtally_missing gtally_run_markers_failure(const gtally_run_markers *markers);

/* Around the copies of the results, outside any render pass. The first waits for all earlier work.
 */
void gtally_run_marker_cmd_before(const gtally_run_markers *markers,
                                  const gtally_run_marker *marker, VkCommandBuffer commands);
void gtally_run_marker_cmd_after(const gtally_run_markers *markers, const gtally_run_marker *marker,
                                 VkCommandBuffer commands);

typedef enum gtally_run_news {
    GTALLY_NOT_RUN,
    GTALLY_RAN,
    GTALLY_RAN_AGAIN, /* and an earlier run went unseen */
    GTALLY_OTHER_RAN  /* a command buffer that had these words before */
} gtally_run_news;

/* What has happened since the last call. */
gtally_run_news gtally_run_marker_take_news(const gtally_run_marker *marker);

/* Whether another run has begun to overwrite the results since that call gave a run. */
bool gtally_run_marker_is_overtaken(const gtally_run_marker *marker);

#endif
