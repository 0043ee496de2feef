/* Small pools are cut from large query pools, since making one can cost a driver a call to the
 * kernel, on a thread that the program is waiting for. Any thread. */
#ifndef GTALLY_VULKAN_SLABS_H
#define GTALLY_VULKAN_SLABS_H

#include <gputally/abi/range.h>

/* Gives a pool its query sets: from a slab if it is small, and else by `create_sets`, which also
 * makes the slabs' own. */
VkResult slabs_fill_pool(gtally_pool *pool, VkResult (*create_sets)(gtally_pool *pool));

/* Before a pool is destroyed. A slab goes once it is used up and none of its pools is left. */
void slabs_empty_pool(gtally_pool *pool);

/* After the sampler's pools are destroyed. */
void slabs_close(gtally_range_sampler *sampler);

#endif
