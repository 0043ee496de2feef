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

typedef struct gtally_gpu_zone {
    const char *static_name; /* or NULL */
    uint32_t copied_name;    /* in the recording's `names` */
    uint32_t parent;
    gtally_timestamp_pair timestamps;
    uint32_t first_segment;
    uint32_t end_segment;
    uint8_t missing; /* gtally_missing: why it has no time */
    uint8_t flags;   /* GTALLY_SAMPLE_NO_BEGIN */
    bool ended;
} gtally_gpu_zone;

typedef struct gtally_segment {
    gtally_sampled_range range;
    gtally_timestamp_pair timestamps;
} gtally_segment;

typedef enum gtally_query_kind {
    GTALLY_CLOCK_QUERIES,
    GTALLY_COUNTER_QUERIES,
    GTALLY_QUERY_KINDS
} gtally_query_kind;

typedef struct gtally_zone_recording {
    const gtally_gpu_device *device;
    gtally_zone_list_params params;
    gtally_cmd_queries queries[GTALLY_QUERY_KINDS]; /* the counters' only if there are some */
    GTALLY_ARRAY(gtally_gpu_zone) zones;
    GTALLY_ARRAY(gtally_segment) segments;
    GTALLY_ARRAY(char) names;
    uint32_t depth;
    uint32_t open[GTALLY_MAX_ZONE_DEPTH];
    /* Set while zones can take the fast path: see fast_path.h. */
    void (*fast_write)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    uint32_t fast_sampler;
    uint16_t views;
    bool outside_render_pass; /* known to be */
    bool counting;            /* the last segment is open */
    bool paused;
    bool has_run; /* a primary: it and its secondaries have been read */

    /* A primary's executed secondaries, in order; each knows where it ran, and has the results. */
    struct gtally_zone_recording *secondaries;
    struct gtally_zone_recording *next;
    struct gtally_zone_recording *prev;
    uint32_t zones_before;
    uint32_t parent_zone;
    gtally_cmd_queries copies[GTALLY_QUERY_KINDS];
} gtally_zone_recording;

static inline bool gtally_zone_recording_is_secondary(const gtally_zone_recording *recording)
{
    return recording->params.flags & GTALLY_ZONE_LIST_SECONDARY;
}

/* Adds an open zone with no timestamps, for which there is room. */
static inline gtally_gpu_zone *gtally_zone_recording_push_zone(gtally_zone_recording *recording,
                                                               const char *static_name)
{
    const uint32_t depth = recording->depth++;
    const uint32_t index = (uint32_t)recording->zones.count++;
    recording->open[depth] = index;
    recording->zones.items[index] = (gtally_gpu_zone){
        .static_name = static_name,
        .parent = depth ? recording->open[depth - 1] : GTALLY_NO_PARENT,
        .first_segment = UINT32_MAX,
    };
    return &recording->zones.items[index];
}

/* The queries to read and decode; NULL for a kind that is not in use. */
gtally_cmd_queries *gtally_zone_recording_results(gtally_zone_recording *recording,
                                                  gtally_query_kind kind);

/* `recording` is zeroed or released. */
gtally_status gtally_zone_recording_open(gtally_zone_recording *recording,
                                         const gtally_gpu_device *device,
                                         const gtally_zone_list_params *params,
                                         gtally_error *error);

/* Zones that are still open stay unfinished. */
void gtally_zone_recording_close(gtally_zone_recording *recording);

/* Its zone's index, or -1 if it is too deep or memory has run out. */
int64_t gtally_zone_recording_begin_zone(gtally_zone_recording *recording, const char *name,
                                         bool is_static);

/* False if it is not open. */
bool gtally_zone_recording_end_zone(gtally_zone_recording *recording, uint32_t zone);

void gtally_zone_recording_pause(gtally_zone_recording *recording);
void gtally_zone_recording_resume(gtally_zone_recording *recording, bool in_render_pass,
                                  uint32_t view_mask);

/* `secondary` may be NULL. It becomes the primary's. */
gtally_status gtally_zone_recording_execute(gtally_zone_recording *primary,
                                            gtally_zone_recording *secondary, gtally_error *error);

/* Whether a closed primary and its secondaries have run, and been read. */
bool gtally_zone_recording_poll(gtally_zone_recording *primary);

/* Neither touches its secondaries. A released one keeps its memory. */
void gtally_zone_recording_release(gtally_zone_recording *recording);
void gtally_zone_recording_fini(gtally_zone_recording *recording);

#endif
