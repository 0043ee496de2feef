/* Per-queue-family free lists of query pools and completion events, so that recording a command
 * buffer again creates no Vulkan object. What is given back is kept until the caches are closed.
 * Any thread. */
#ifndef GTALLY_VULKAN_QUERIES_QUERY_CACHE_H
#define GTALLY_VULKAN_QUERIES_QUERY_CACHE_H

#include "vulkan/queries/chunk.h"
#include "vulkan/queries/host_device.h"
#include "vulkan/queries/readback.h"

#include <pthread.h>

enum { GTALLY_QUERY_BLOCK_SLOTS = 256 };

/* Query pools, and the memory that their results are read into. A block with a `source` has no
 * pools of its own, except snapshots: it holds what the source measured in one execution of a
 * secondary. */
typedef struct gtally_query_block {
    struct gtally_query_block *next_free;
    const struct gtally_query_block *source;
    gtally_chunk chunk;
    gtally_readback_region results;
    uint32_t used;
    gtally_sampler_mask already_reset;      /* its last user left their queries reset */
    gtally_sampler_mask finished;           /* read, or failed for good */
    uint8_t lost[GTALLY_MAX_PASS_SAMPLERS]; /* gtally_missing, for those that failed */
} gtally_query_block;

/* Tells the host that a command buffer has run. The submit and its fence are the program's. */
typedef struct gtally_completion_event {
    struct gtally_completion_event *next_free;
    VkEvent event;
    gtally_readback_region word; /* instead of the event, on queues that cannot set one */
} gtally_completion_event;

typedef struct gtally_query_cache {
    const gtally_host_device *device;
    gtally_sampler_set *set;
    uint32_t family;
    pthread_mutex_t lock;
    gtally_readback readback;
    gtally_query_block *free_blocks;
    gtally_query_block *free_copies;
    gtally_completion_event *free_events;
} gtally_query_cache;

/* Opens the samplers of one pass, and gives a cache for each queue family, by its index. They share
 * and own the sampler set. `enabled` is what the device was made with, or NULL for nothing. */
gtally_status gtally_query_caches_open(const gtally_host_device *device, const gtally_plan *plan,
                                       uint32_t pass, const VkDeviceCreateInfo *enabled,
                                       gtally_query_cache **caches, gtally_error *error);

/* After everything has been given back. It accepts NULL. */
void gtally_query_caches_close(gtally_query_cache *caches);

/* The block's queries may need a reset. `source` is NULL, or the block that it will be a copy of.
 */
gtally_status gtally_query_cache_take_block(gtally_query_cache *cache,
                                            const gtally_query_block *source,
                                            gtally_query_block **block, gtally_error *error);
void gtally_query_cache_give_block(gtally_query_cache *cache, gtally_query_block *block);

gtally_status gtally_query_cache_take_event(gtally_query_cache *cache,
                                            gtally_completion_event **completion,
                                            gtally_error *error);
void gtally_query_cache_give_event(gtally_query_cache *cache, gtally_completion_event *completion);

/* Sets it once all earlier commands have run and the host can see what they copied. */
void gtally_completion_event_cmd_set(const gtally_completion_event *completion,
                                     const gtally_host_device *device, VkCommandBuffer commands);

/* GTALLY_OK once it is set, GTALLY_NOT_READY before, or the driver's failure. */
gtally_status gtally_completion_event_poll(const gtally_completion_event *completion,
                                           const gtally_host_device *device);

/* Makes transfers wait for every command before them. */
void gtally_cmd_barrier_before_transfers(const gtally_host_device *device,
                                         VkCommandBuffer commands);

#endif
