#include "slabs.h"

#include "sampler.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLAB_SLOTS = 2048, SMALL_POOL_SLOTS = 128 };

struct query_slab {
    gtally_pool *whole;
    uint32_t used_slots;
    uint32_t references; /* its pools', and the sampler's while it is the current one */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void release(query_slab *slab)
{
    if (!slab || --slab->references > 0)
        return;
    if (slab->whole)
        pool_destroy_sets(slab->whole);
    free(slab->whole);
    free(slab);
}

static VkResult start_slab(gtally_range_sampler *sampler, VkResult (*create_sets)(gtally_pool *))
{
    query_slab *slab = calloc(1, sizeof *slab);
    if (!slab)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *slab = (query_slab){.whole = calloc(1, sizeof(gtally_pool)), .references = 1};
    if (slab->whole)
        *slab->whole = (gtally_pool){.sampler = sampler, .slot_count = SLAB_SLOTS};
    const VkResult result = slab->whole ? create_sets(slab->whole) : VK_ERROR_OUT_OF_HOST_MEMORY;
    release(result == VK_SUCCESS ? sampler->slab : slab);
    if (result == VK_SUCCESS)
        sampler->slab = slab;
    return result;
}

VkResult slabs_fill_pool(gtally_pool *pool, VkResult (*create_sets)(gtally_pool *pool))
{
    if (pool->slot_count > SMALL_POOL_SLOTS)
        return create_sets(pool);
    gtally_range_sampler *sampler = pool->sampler;
    pthread_mutex_lock(&lock);
    const bool has_room =
        sampler->slab && sampler->slab->used_slots + pool->slot_count <= SLAB_SLOTS;
    const VkResult result = has_room ? VK_SUCCESS : start_slab(sampler, create_sets);
    if (result == VK_SUCCESS) {
        query_slab *slab = pool->slab = sampler->slab;
        memcpy(pool->sets, slab->whole->sets, sizeof pool->sets);
        pool->first_query = slab->used_slots;
        slab->used_slots += pool->slot_count;
        slab->references++;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

void slabs_empty_pool(gtally_pool *pool)
{
    if (!pool->slab)
        return;
    memset(pool->sets, 0, sizeof pool->sets);
    pthread_mutex_lock(&lock);
    release(pool->slab);
    pthread_mutex_unlock(&lock);
}

void slabs_close(gtally_range_sampler *sampler)
{
    release(sampler->slab);
}
