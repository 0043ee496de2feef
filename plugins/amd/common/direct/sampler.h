/* Range sampling by the direct route. The functions that are not described are those of
 * gtally_ext_range. */
#ifndef GTALLY_AMD_DIRECT_SAMPLER_H
#define GTALLY_AMD_DIRECT_SAMPLER_H

#include "common/direct/device.h"
#include "common/direct/pass.h"
#include "common/sampling.h"

typedef struct direct_sampler {
    gtally_range_sampler base;
    const gtally_source *source;
    direct_device *device;
    direct_pass pass;
    uint64_t sample_us; /* about how long the GPU takes over both ends of a sample */
    atomic_flag has_warned;
} direct_sampler;

extern const gtally_ext_range direct_range_functions;

/* In pool.c. */
gtally_status direct_pool_create(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error);
void direct_pool_destroy(gtally_pool *pool);
void direct_pool_cmd_open(gtally_pool *pool, VkCommandBuffer commands);
void direct_pool_cmd_close(gtally_pool *pool, VkCommandBuffer commands);
void direct_pool_cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
void direct_pool_cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot);
gtally_status direct_pool_host_reset(gtally_pool *pool, uint32_t slot_count);

/* A slot's bytes are its raw values. */
gtally_status direct_pool_read(gtally_pool *pool, uint32_t slot_count, void *bytes);

#endif
