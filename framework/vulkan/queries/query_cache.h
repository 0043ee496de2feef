/* The reusable parts of one sampler set on one queue family: blocks of slots, and signals. What is
 * given back is kept until the query cache is finished, so repeated work allocates nothing. Any
 * thread. */
#ifndef GTALLY_VULKAN_QUERIES_QUERY_CACHE_H
#define GTALLY_VULKAN_QUERIES_QUERY_CACHE_H

#include "vulkan/queries/chunk.h"
#include "vulkan/queries/host_device.h"
#include "vulkan/queries/readback.h"

#include <pthread.h>

enum { GTALLY_QUERY_BLOCK_SLOTS = 256 };

/* A chunk, and a place for its results. A block with a `source` has no pools of its own, except
 * snapshots: it holds what the source measured in one execution of a secondary. */
typedef struct gtally_query_block {
    struct gtally_query_block *next_spare;
    const struct gtally_query_block *source;
    gtally_chunk chunk;
    gtally_readback_region results;
    uint32_t used;
    gtally_sampler_mask settled;            /* read, or failed for good */
    uint8_t lost[GTALLY_MAX_PASS_SAMPLERS]; /* gtally_missing, for those that failed */
} gtally_query_block;

/* Tells the host that a command buffer has run, with no fence. */
typedef struct gtally_signal {
    struct gtally_signal *next_spare;
    VkEvent event;
    gtally_readback_region word; /* instead of the event, on queues that cannot set one */
} gtally_signal;

typedef struct gtally_query_cache {
    const gtally_host_device *device;
    const gtally_sampler_set *set;
    uint32_t family;
    pthread_mutex_t lock;
    gtally_readback readback;
    gtally_query_block *spare_blocks;
    gtally_query_block *spare_copies;
    gtally_signal *spare_signals;
} gtally_query_cache;

/* Gives one query cache for each of the sampler set's queue families, or NULL when memory runs out.
 * Everything must have been given back before they are destroyed. */
gtally_query_cache *gtally_query_caches_create(const gtally_host_device *device,
                                               const gtally_sampler_set *set);
void gtally_query_caches_destroy(gtally_query_cache *caches);

/* The block's queries are not reset. `source` is NULL, or the block that it will be a copy of. */
gtally_status gtally_query_cache_take_block(gtally_query_cache *cache,
                                            const gtally_query_block *source,
                                            gtally_query_block **block, gtally_error *error);
void gtally_query_cache_give_block(gtally_query_cache *cache, gtally_query_block *block);

gtally_status gtally_query_cache_take_signal(gtally_query_cache *cache, gtally_signal **signal,
                                             gtally_error *error);
void gtally_query_cache_give_signal(gtally_query_cache *cache, gtally_signal *signal);

/* Raises the signal once all earlier commands have run and the host can see what they copied. */
void gtally_signal_cmd_raise(const gtally_signal *signal, const gtally_host_device *device,
                             VkCommandBuffer commands);

/* GTALLY_OK once raised, GTALLY_NOT_READY before, or the driver's failure. */
gtally_status gtally_signal_poll(const gtally_signal *signal, const gtally_host_device *device);

/* Makes transfers wait for every command before them. */
void gtally_cmd_drain(const gtally_host_device *device, VkCommandBuffer commands);

#endif
