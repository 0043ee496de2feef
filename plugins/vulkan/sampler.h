/* Every sampler here is a kind of Vulkan query, so range.c makes, resets and reads the query pools
 * of all of them. A sampler_kind has what differs. */
#ifndef GTALLY_VULKAN_SAMPLER_H
#define GTALLY_VULKAN_SAMPLER_H

#include "source.h"

#include <stdatomic.h>

#define DEVICE_FUNCTIONS(X) \
    X(CreateQueryPool) \
    X(DestroyQueryPool) \
    X(GetQueryPoolResults) \
    X(CmdResetQueryPool) \
    X(CmdCopyQueryPoolResults) \
    X(CmdBeginQuery) \
    X(CmdEndQuery) \
    X(CmdPipelineBarrier) \
    X(CmdWriteTimestamp)

typedef struct performance_sampler performance_sampler;
typedef struct query_slab query_slab;

struct gtally_range_sampler {
    gtally_source *source;
    const sampler_entry *entry;
    VkDevice device;
#define DECLARE(name) PFN_vk##name name;
    DEVICE_FUNCTIONS(DECLARE)
#undef DECLARE
    PFN_vkResetQueryPool ResetQueryPool;                      /* NULL without host reset */
    PFN_vkGetCalibratedTimestampsEXT GetCalibratedTimestamps; /* may be NULL */
    bool has_optional_need;
    bool has_mesh_draws;    /* the device was made with an extension for them */
    atomic_uint slots_held; /* by its pools, where the driver has only so many */
    performance_sampler *performance;
    query_slab *slab;                  /* from which small pools are being cut, or NULL */
    struct placeholders *placeholders; /* NULL on most drivers */
    uint32_t event_count;
    uint32_t events[]; /* their ids, in the order of the pass */
};

/* A slot's results are, for each query set that is read, its 64-bit values and its availability. */
typedef struct query_set {
    VkQueryPool queries; /* may be null */
    uint32_t slot_offset;
    bool is_read;
} query_set;

/* A pool that begins queries has the second only with GTALLY_QUEUE_MESH_APART. */
enum { PLAIN_SET, MESH_SET, MAX_QUERY_SETS = 4 };

struct gtally_pool {
    gtally_range_sampler *sampler;
    query_slab *slab; /* that owns its query sets, or NULL */
    void (*begin)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    void (*end)(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
    query_set sets[MAX_QUERY_SETS];
    uint32_t family;
    uint32_t slot_count;
    uint32_t slot_bytes;
    uint32_t first_query; /* of slot 0 */
    VkQueryControlFlags control;
    uint64_t unready_since_ns; /* for a kind's own `read`; 0 while all is ready */
    uint32_t open_set;         /* that of the latest sample, if it begins a query */
    uint8_t *view_counts;      /* for each sample's first slot, how many it has */
    uint8_t written[];         /* for each slot, a mask of the sets that this recording writes */
};

struct sampler_kind {
    /* Optional. */
    gtally_status (*open)(gtally_range_sampler *sampler, const gtally_range_config *config,
                          gtally_error *error);
    void (*close)(gtally_range_sampler *sampler);

    void (*queue_support)(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support);
    /* Makes the pool's query sets. It may replace `begin` and `end`, which use the first set. */
    VkResult (*fill_pool)(gtally_pool *pool);
    void (*decode)(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span);

    /* Optional, for queries that have no availability or are not the pool's own. */
    VkResult (*read)(gtally_pool *pool, uint32_t slot_count, void *bytes);
    void (*empty_pool)(gtally_pool *pool);
};

/* Each adds its samplers to a new source. False if memory ran out. */
bool timestamps_add(gtally_source *source);
bool statistics_add(gtally_source *source);
bool occlusion_add(gtally_source *source);
bool direct_add(gtally_source *source);
bool performance_add(gtally_source *source);

gtally_status timestamps_calibrate(gtally_range_sampler *sampler, uint64_t *device_ticks,
                                   uint64_t *host_ns);

extern const gtally_ext_range range_extension;
extern const gtally_ext_range_begin range_begin_extension;

/* Makes one of a pool's query sets. `info` needs neither sType nor queryCount. */
VkResult pool_create_set(gtally_pool *pool, uint32_t set, uint32_t slot_offset,
                         VkQueryPoolCreateInfo info);

void pool_destroy_sets(gtally_pool *pool);

/* Where one query set's values are in a slot, in 64-bit words. Their availability follows them. */
typedef struct slot_layout {
    uint32_t slot_words, first, count;
} slot_layout;

/* The sum of one value over a sample's slots. In multiview a driver may put the total in the first
 * slot and never finish the others. */
double sample_sum(const gtally_sample_bytes *sample, slot_layout layout, uint32_t value);

#endif
