/* The GPU zones of one command buffer, and the queries that measure them. It is its thread's until
 * it ends, and is then used under the lock.
 *
 * Queries of one type cannot nest, so counters are sampled in segments that run from one zone edge
 * to the next, and a zone's values are those of its segments combined. */
#ifndef GTALLY_VULKAN_FRAME_PROFILER_GPU_RECORDING_H
#define GTALLY_VULKAN_FRAME_PROFILER_GPU_RECORDING_H

#include "vulkan/frame_profiler/frame.h"
#include "vulkan/frame_profiler/gpu/gpu_device.h"
#include "vulkan/queries/cmd_queries.h"

#include <gputally/zones.h>

/* One with no slots was not written. */
typedef struct gtally_timestamp_pair {
    gtally_slot_range begin;
    gtally_slot_range end;
} gtally_timestamp_pair;

/* The usual zone is all in this, so that recording it writes little. */
typedef struct gtally_gpu_zone {
    const char *static_name; /* or NULL */
    gtally_timestamp_pair timestamps;
    uint32_t parent;
    uint32_t details; /* 1 + their index in the recording's; 0 if it has none */
} gtally_gpu_zone;

typedef struct gtally_zone_details {
    uint32_t copied_name;   /* in the recording's `names` */
    uint32_t first_segment; /* it has counters if this is before `end_segment` */
    uint32_t end_segment;
    uint8_t missing; /* gtally_missing: why it has no time */
    bool is_counted;
    bool timed_from_top;
    bool executed; /* a secondary */
} gtally_zone_details;

/* The end of a zone that another recording began. */
typedef struct gtally_foreign_end {
    gtally_zone zone;
    gtally_slot_range timestamp;
    uint8_t missing;
} gtally_foreign_end;

typedef struct gtally_segment {
    gtally_sampled_range range;
    gtally_timestamp_pair timestamps;
    uint32_t execution; /* 1 + the index of one whose segments stand for it; or 0 */
} gtally_segment;

typedef enum gtally_query_kind {
    GTALLY_CLOCK_QUERIES,
    GTALLY_COUNTER_QUERIES,
    GTALLY_QUERY_KINDS
} gtally_query_kind;

/* One vkCmdExecuteCommands of a secondary: where in the primary it is, and its results. */
typedef struct gtally_zone_execution {
    struct gtally_zone_recording *secondary;
    uint32_t zones_before;
    uint32_t parent_zone;
    bool overwritten; /* by a later execution, before its results could be saved */
    gtally_cmd_queries copies[GTALLY_QUERY_KINDS];
} gtally_zone_execution;

/* Where the next timestamp goes while zones can take the fast path: see fast_path.h. */
typedef struct gtally_fast_cursor {
    void (*write)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    gtally_pool *pool;
    gtally_query_block *block;    /* a full one while they cannot */
    gtally_slot_range first_slot; /* of that block */
} gtally_fast_cursor;

typedef struct gtally_zone_recording {
    gtally_fast_cursor fast;
    gtally_zone_list_params params;
    GTALLY_ARRAY(gtally_gpu_zone) zones;
    uint32_t depth;
    uint32_t innermost; /* open zone, or GTALLY_NO_PARENT. Its parents are the other open ones. */
    gtally_zone first_handle; /* of its zones; the others follow */
    gtally_gpu_device *device;
    gtally_run_marker *marker;                      /* a primary's; the caller's to take and give */
    gtally_cmd_queries queries[GTALLY_QUERY_KINDS]; /* those in use have a family */
    GTALLY_ARRAY(gtally_zone_details) details;
    GTALLY_ARRAY(gtally_segment) segments;
    GTALLY_ARRAY(gtally_foreign_end) foreign_ends;
    GTALLY_ARRAY(char) names;
    GTALLY_ARRAY(gtally_zone_execution) executions;
    size_t executions_made;      /* those past the count keep their memory */
    size_t executions_delivered; /* their results have been saved */
    /* If it is likely to run only once, how many blocks of timestamps it is likely to fill. The
     * host can then read them, which saves the driver recording their copy. Otherwise 0. */
    uint32_t likely_blocks;
    uint16_t views;
    bool muted;               /* it has no zones, and only sees to its secondaries' queries */
    bool outside_render_pass; /* known to be */
    bool counting;            /* the last segment is open */
    bool paused;
} gtally_zone_recording;

static inline bool gtally_zone_recording_is_secondary(const gtally_zone_recording *recording)
{
    return recording->params.flags & GTALLY_ZONE_LIST_SECONDARY;
}

/* Whether its segments cover all its work, in zones or not, so that its primary can add them. */
static inline bool gtally_zone_recording_counts_all(const gtally_zone_recording *recording)
{
    return gtally_zone_recording_is_secondary(recording) &&
           (recording->params.flags &
            (GTALLY_ZONE_LIST_IN_RENDER_PASS | GTALLY_ZONE_LIST_NESTED_COUNTERS));
}

/* Whether a closed one tells the host of its runs. */
static inline bool gtally_zone_recording_reports(const gtally_zone_recording *recording)
{
    return recording->marker && (!recording->muted || recording->executions.count);
}

/* Adds an open zone, for which there is room. Its timestamps are the caller's to set. */
static inline gtally_gpu_zone *gtally_zone_recording_push_zone(gtally_zone_recording *recording,
                                                               const char *static_name)
{
    gtally_gpu_zone *zone = &recording->zones.items[recording->zones.count];
    zone->static_name = static_name;
    zone->parent = recording->innermost;
    zone->details = 0;
    recording->innermost = (uint32_t)recording->zones.count++;
    recording->depth++;
    return zone;
}

/* All zeros for a zone that has none. */
const gtally_zone_details *gtally_zone_recording_details(const gtally_zone_recording *recording,
                                                         const gtally_gpu_zone *zone);
const char *gtally_zone_recording_name(const gtally_zone_recording *recording,
                                       const gtally_gpu_zone *zone);
bool gtally_zone_recording_is_open(const gtally_zone_recording *recording, uint32_t zone);

/* `recording` is zeroed or released, and the caller has set its `params`, `device`, `first_handle`,
 * `marker`, `likely_blocks` and `muted`. Release it after a failure too. */
gtally_status gtally_zone_recording_open(gtally_zone_recording *recording, gtally_error *error);

/* Zones that are still open stay so, for another recording to end. */
void gtally_zone_recording_close(gtally_zone_recording *recording);

/* Its zone's index, or -1 if it is too deep or memory has run out. */
int64_t gtally_zone_recording_begin_zone(gtally_zone_recording *recording, const char *name,
                                         bool is_static);

/* False if it is not open. */
bool gtally_zone_recording_end_zone(gtally_zone_recording *recording, uint32_t zone);

/* False when memory runs out. */
bool gtally_zone_recording_end_foreign(gtally_zone_recording *recording, gtally_zone zone);

void gtally_zone_recording_pause(gtally_zone_recording *recording);
void gtally_zone_recording_resume(gtally_zone_recording *recording, bool in_render_pass,
                                  uint32_t view_mask);

/* `secondary` is closed, and outlives the primary; or it is NULL. */
gtally_status gtally_zone_recording_execute(gtally_zone_recording *primary,
                                            gtally_zone_recording *secondary, gtally_error *error);

/* Neither touches its secondaries. A released one keeps its memory. */
void gtally_zone_recording_release(gtally_zone_recording *recording);
void gtally_zone_recording_fini(gtally_zone_recording *recording);

#endif
