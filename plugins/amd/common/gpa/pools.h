/* What the samplers that use GPA sessions share: a pool is a session, and a slot has one of its
 * samples. The functions that are not described are those of gtally_ext_range. */
#ifndef GTALLY_AMD_GPA_POOLS_H
#define GTALLY_AMD_GPA_POOLS_H

#include "common/gpa/route.h"
#include "common/gpa/session.h"
#include "common/sampling.h"

/* Each kind of sampler starts with this. */
typedef struct gpa_sampler {
    gtally_range_sampler base;
    gtally_source *source;
    gpa_dispatch device;
    bool holds_clocks;
    atomic_flag has_warned;

    /* For the kind to fill in. */
    gpa_sample_info sample;
    gpa_perf_counter *counters; /* room for each raw counter of the pass */
    uint32_t slot_bytes;
    /* Each slot also has a timing sample around its own, which is its session's next slot. */
    bool is_timed;
    uint64_t sample_device_bytes; /* what a sample makes the driver allocate, if that is much */
    uint64_t sample_us;           /* what a sample adds to its submit, if that is much */
} gpa_sampler;

typedef struct gpa_pool {
    gtally_pool base;
    gpa_sampler *sampler;
    gpa_tracked_session *tracked;
    uint64_t used_bytes;
    uint64_t held_bytes; /* the most that it has used: a session keeps its memory when reset */
    uint64_t recorded_us;
    uint64_t charged_us;  /* what of that the budget has now */
    uint32_t runs;        /* of this recording */
    uint32_t clock_stops; /* gpa_clocks_check() before the latest */
    /* While it waits, the route's lock guards these and `charged_us`. */
    bool is_waiting;
    LIST_ENTRY(gpa_pool) link;
} gpa_pool;

/* Fills in the part of a sampler that is the kind's. */
typedef gtally_status (*gpa_preparer)(gpa_sampler *sampler, const gtally_range_config *config,
                                      gtally_error *error);

/* The sampler has `bytes` bytes, and is zeroed before `prepare` sees it. */
gtally_status gpa_sampler_open(gtally_source *source, const gtally_range_config *config,
                               size_t bytes, gpa_preparer prepare, gtally_range_sampler **sampler,
                               gtally_error *error);

/* The driver's results for one of the session's slots; with `data` NULL, only their size. */
bool gpa_pool_results(const gpa_pool *pool, uint32_t slot, size_t *bytes, void *data);

/* Why the counts of the run that has finished are not to be used, or GTALLY_PRESENT. */
gtally_missing gpa_pool_check_run(const gpa_pool *pool);

/* Why a slot gave no results. */
gtally_missing gpa_pool_absence(const gpa_pool *pool, uint32_t slot);

const gtally_range_info *gpa_sampler_describe(gtally_source *source, uint32_t sampler);
void gpa_sampler_close(gtally_range_sampler *sampler);
void gpa_sampler_queue_support(gtally_range_sampler *sampler, uint32_t family,
                               gtally_queue_support *support);
gtally_status gpa_pool_create(gtally_range_sampler *sampler, uint32_t family, uint32_t slot_count,
                              gtally_pool **pool, gtally_error *error);
void gpa_pool_destroy(gtally_pool *pool);
void gpa_pool_cmd_open(gtally_pool *pool, VkCommandBuffer commands);
void gpa_pool_cmd_close(gtally_pool *pool, VkCommandBuffer commands);
void gpa_pool_cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
void gpa_pool_cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
void gpa_pool_cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count);
gtally_status gpa_pool_host_reset(gtally_pool *pool, uint32_t slot_count);
gtally_status gpa_pool_cmd_snapshot(gtally_pool *pool, VkCommandBuffer commands, gtally_pool **copy,
                                    gtally_error *error);

/* The members of a gtally_ext_range, but for `open`, `read`, `decode` and `cmd_snapshot`. */
#define GPA_POOL_FUNCTIONS \
    .struct_size = sizeof(gtally_ext_range), .describe = gpa_sampler_describe, \
    .close = gpa_sampler_close, .queue_support = gpa_sampler_queue_support, \
    .create_pool = gpa_pool_create, .destroy_pool = gpa_pool_destroy, \
    .cmd_open_pool = gpa_pool_cmd_open, .cmd_close_pool = gpa_pool_cmd_close, \
    .cmd_begin = gpa_pool_cmd_begin, .cmd_end = gpa_pool_cmd_end, .cmd_reset = gpa_pool_cmd_reset, \
    .host_reset = gpa_pool_host_reset

#define GPA_WARN_ONCE(sampler, ...) \
    do { \
        if (!atomic_flag_test_and_set(&(sampler)->has_warned)) \
            gtally_host_log((sampler)->source->host, GTALLY_LOG_WARNING, __VA_ARGS__); \
    } while (0)

#endif
