/* Sampling with VK_KHR_performance_query. Every pool takes one of the driver's passes, since a
 * program's work is never submitted twice. A slot's results are the driver's, then a word that says
 * whether they were read. */
#include "performance_catalog.h"
#include "performance_drivers.h"
#include "sampler.h"

#include <stdio.h>
#include <stdlib.h>

/* A result may lag behind its command buffer. ANV's never comes if the hardware drops a report. */
static const uint64_t patience_ns = 20 * GTALLY_NS_PER_MS;

typedef struct performance_family {
    uint32_t counter_count;
    uint32_t *indices;
    /* Where a command buffer may use only one query pool, our pools are parts of this one. */
    VkQueryPool shared;
    uint32_t shared_used;
    uint32_t shared_parts;
} performance_family;

struct performance_sampler {
    struct performance_sampler *next;
    VkDevice device;
    PFN_vkReleaseProfilingLockKHR ReleaseProfilingLock;
    performance_family families[MAX_QUEUE_FAMILIES];
    uint32_t indices[];
};

/* The profiling lock does not nest, so a device's first sampler takes it and its last frees it. */
static bool device_has_sampler(const performance_catalog *catalog, VkDevice device)
{
    const performance_sampler *open = catalog->open_samplers;
    while (open && open->device != device)
        open = open->next;
    return open;
}

static gtally_status open_performance(gtally_range_sampler *sampler,
                                      const gtally_range_config *config, gtally_error *error)
{
    performance_catalog *catalog = sampler->source->performance;
    const uint32_t family_count = sampler->source->adapter.family_count;
    performance_sampler *made =
        calloc(1, sizeof *made + sizeof *made->indices * family_count * sampler->event_count);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->device = config->device;
    made->ReleaseProfilingLock = GTALLY_DEVICE_PROC(config, vkReleaseProfilingLockKHR);
    for (uint32_t f = 0; f < family_count; f++) {
        performance_family *family = &made->families[f];
        family->indices = made->indices + (size_t)f * sampler->event_count;
        for (uint32_t i = 0; i < sampler->event_count; i++) {
            const uint32_t id = sampler->events[i];
            if (id < catalog->count && catalog->counters[id].index_on[f] != NOT_ON_FAMILY)
                family->indices[family->counter_count++] = catalog->counters[id].index_on[f];
        }
    }

    const VkAcquireProfilingLockInfoKHR at_once = {
        .sType = VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    pthread_mutex_lock(&catalog->lock);
    const VkResult result =
        device_has_sampler(catalog, config->device)
            ? VK_SUCCESS
            : GTALLY_DEVICE_PROC(config, vkAcquireProfilingLockKHR)(config->device, &at_once);
    if (result == VK_SUCCESS) {
        made->next = catalog->open_samplers;
        catalog->open_samplers = sampler->performance = made;
    }
    pthread_mutex_unlock(&catalog->lock);
    if (result == VK_SUCCESS)
        return GTALLY_OK;
    free(made);
    return GTALLY_FAIL(
        error, GTALLY_ERROR_BUSY,
        "cannot take the driver's profiling lock (VkResult %d); close other profilers, and check "
        "that this user may read performance counters",
        result);
}

static void close_performance(gtally_range_sampler *sampler)
{
    performance_catalog *catalog = sampler->source->performance;
    performance_sampler *closing = sampler->performance;
    for (uint32_t f = 0; f < MAX_QUEUE_FAMILIES; f++) {
        if (closing->families[f].shared)
            sampler->DestroyQueryPool(sampler->device, closing->families[f].shared, NULL);
    }
    pthread_mutex_lock(&catalog->lock);
    performance_sampler **link = &catalog->open_samplers;
    while (*link != closing)
        link = &(*link)->next;
    *link = closing->next;
    if (!device_has_sampler(catalog, sampler->device))
        closing->ReleaseProfilingLock(sampler->device);
    pthread_mutex_unlock(&catalog->lock);
    free(closing);
}

static void queue_support(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const uint32_t count =
        family < MAX_QUEUE_FAMILIES ? sampler->performance->families[family].counter_count : 0;
    /* The validation layer takes a reset anywhere in the batch for one in the same buffer. */
    support->flags =
        GTALLY_QUEUE_HOST_READ | (sampler->ResetQueryPool ? GTALLY_QUEUE_HOST_RESET : 0);
    support->measured_work = count ? GTALLY_WORK_ANY : 0;
    support->slot_bytes = (count + 1) * sizeof(VkPerformanceCounterResultKHR);
}

static VkResult take_shared_part(gtally_pool *pool, performance_family *family,
                                 VkQueryPoolCreateInfo info)
{
    const gtally_range_sampler *sampler = pool->sampler;
    const uint32_t size = performance_driver_of(sampler->source->adapter.driver_id)->shared_queries;
    if (!family->shared) {
        info.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO;
        info.queryCount = size;
        VkQueryPool made;
        const VkResult result = sampler->CreateQueryPool(sampler->device, &info, NULL, &made);
        if (result != VK_SUCCESS)
            return result;
        family->shared = made;
    }
    if (pool->slot_count > size - family->shared_used)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    pool->sets[0] = (query_set){.queries = family->shared};
    pool->first_query = family->shared_used;
    family->shared_used += pool->slot_count;
    family->shared_parts++;
    return VK_SUCCESS;
}

static VkResult fill_pool(gtally_pool *pool)
{
    performance_family *family = &pool->sampler->performance->families[pool->family];
    const VkQueryPoolPerformanceCreateInfoKHR counters = {
        VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, NULL, pool->family,
        family->counter_count, family->indices};
    const VkQueryPoolCreateInfo info = {.pNext = &counters,
                                        .queryType = VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR};
    if (pool->sampler->has_optional_need)
        return pool_create_set(pool, 0, 0, info);

    pthread_mutex_t *lock = &pool->sampler->source->performance->lock;
    pthread_mutex_lock(lock);
    const VkResult result = take_shared_part(pool, family, info);
    pthread_mutex_unlock(lock);
    return result;
}

static void empty_pool(gtally_pool *pool)
{
    if (pool->sampler->has_optional_need || !pool->sets[0].queries)
        return;
    performance_family *family = &pool->sampler->performance->families[pool->family];
    pthread_mutex_t *lock = &pool->sampler->source->performance->lock;
    pthread_mutex_lock(lock);
    if (--family->shared_parts == 0)
        family->shared_used = 0;
    pthread_mutex_unlock(lock);
    pool->sets[0].queries = VK_NULL_HANDLE;
}

/* False if it is not ready. */
static bool read_slot(const gtally_pool *pool, uint32_t slot, void *bytes, VkResult *failure)
{
    const gtally_range_sampler *sampler = pool->sampler;
    VkPerformanceCounterResultKHR *results =
        (void *)((char *)bytes + (size_t)slot * pool->slot_bytes);
    const VkResult result = sampler->GetQueryPoolResults(
        sampler->device, pool->sets[0].queries, pool->first_query + slot, 1, pool->slot_bytes,
        results, pool->slot_bytes, 0);
    results[sampler->performance->families[pool->family].counter_count].uint64 =
        result == VK_SUCCESS;
    if (result < 0)
        *failure = result;
    return result != VK_NOT_READY;
}

/* These queries have no availability, and some drivers answer for one that never ran. A sample's
 * further views may hold a share of its result, but are not waited for. */
static VkResult read_written_slots(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    VkResult failure = VK_SUCCESS;
    bool is_ready = true;
    for (uint32_t slot = 0; slot < slot_count && !failure; slot++) {
        if (!pool->written[slot])
            continue;
        is_ready &= read_slot(pool, slot, bytes, &failure);
        for (uint32_t view = 1; view < pool->view_counts[slot]; view++)
            read_slot(pool, slot + view, bytes, &failure);
    }
    if (!is_ready && !failure) {
        const uint64_t now_ns = gtally_monotonic_ns();
        if (!pool->unready_since_ns)
            pool->unready_since_ns = now_ns;
        if (now_ns - pool->unready_since_ns < patience_ns)
            return VK_NOT_READY;
    }
    pool->unready_since_ns = 0;
    return failure;
}

static double number_in(VkPerformanceCounterResultKHR result,
                        VkPerformanceCounterStorageKHR storage)
{
    switch (storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
        return result.int32;
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
        return (double)result.int64;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
        return result.uint32;
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
        return (double)result.uint64;
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
        return result.float32;
    default:
        return result.float64;
    }
}

/* In multiview a driver puts all in the first view's slot and 0 in the others, or shares it out. */
static double join_views(const performance_counter *counter, const gtally_sample_bytes *sample,
                         uint32_t column, uint32_t column_count)
{
    const VkPerformanceCounterResultKHR *slot = sample->slots;
    if (!slot[column_count].uint64)
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    double sum = 0;
    uint32_t shares = 0;
    for (uint32_t view = 0; view < sample->slot_count; view++, slot += column_count + 1) {
        const double number =
            slot[column_count].uint64 ? number_in(slot[column], counter->driver.storage) : 0;
        sum += number;
        shares += number != 0;
    }
    if (gtally_raw_reason(sum))
        return gtally_raw_missing(GTALLY_MISSING_UNDEFINED);
    return performance_is_summed(counter) || !shares ? sum : sum / shares;
}

static void decode(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span)
{
    (void)span;
    const performance_catalog *catalog = sampler->source->performance;
    const uint32_t column_count =
        sampler->performance->families[sample->queue_family].counter_count;
    for (uint32_t i = 0, column = 0; i < sampler->event_count; i++) {
        const uint32_t id = sampler->events[i];
        values[i] = id < catalog->count &&
                            catalog->counters[id].index_on[sample->queue_family] != NOT_ON_FAMILY
                        ? join_views(&catalog->counters[id], sample, column++, column_count)
                        : gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    }
}

#define PERFORMANCE_FEATURE(member) \
    FEATURE(VkPhysicalDevicePerformanceQueryFeaturesKHR, \
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR, member)

/* A pool's counters all obey the widest scope among them, so each scope is a sampler. */
typedef struct scope_sampler {
    VkPerformanceCounterScopeKHR driver_scope;
    gtally_scope scope;
    const char *name;
} scope_sampler;

static const scope_sampler scopes[] = {
    {VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_KHR, GTALLY_SCOPE_EVENT, "performance"},
    {VK_PERFORMANCE_COUNTER_SCOPE_RENDER_PASS_KHR, GTALLY_SCOPE_RENDER_PASS, "performance_by_pass"},
};

static sampler_entry *add_sampler(gtally_source *source, const scope_sampler *scope)
{
    static const sampler_kind kind = {
        .open = open_performance,
        .close = close_performance,
        .queue_support = queue_support,
        .fill_pool = fill_pool,
        .decode = decode,
        .read = read_written_slots,
        .empty_pool = empty_pool,
    };
    static const char *const other_scopes[] = {"vulkan/performance*", NULL};

    sampler_entry *entry = source_add_sampler(source, &kind, scope->name, scope->name,
                                              VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR);
    entry->range.flags = GTALLY_RANGE_RESET_APART;
    entry->info->flags = GTALLY_SAMPLER_COSTLY;
    entry->info->delivery = GTALLY_DELIVERY_HOST_READ;
    entry->info->finest_scope = scope->scope;
    entry->info->excludes = other_scopes;
    source_add_need(entry, (gtally_need){
                               .flags = GTALLY_NEED_UNSHARED,
                               .extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                               .feature_name = "performanceCounterQueryPools",
                               .feature = PERFORMANCE_FEATURE(performanceCounterQueryPools),
                           });
    if (source->adapter.several_performance_pools)
        entry->optional_need = source_add_need(
            entry, (gtally_need){
                       .flags = GTALLY_NEED_OPTIONAL,
                       .extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                       .feature_name = "performanceCounterMultipleQueryPools",
                       .feature = PERFORMANCE_FEATURE(performanceCounterMultipleQueryPools),
                   });
    return entry;
}

bool performance_add(gtally_source *source)
{
    const char *unlocking = performance_driver_of(source->adapter.driver_id)->unlocking;
    source->info.advice = unlocking;
    if (!source->adapter.performance_queries)
        return true;
    const performance_catalog *catalog = source->performance = performance_catalog_create(source);
    counter_row *rows = catalog ? calloc(catalog->count + 1, sizeof *rows) : NULL;
    bool added = rows;
    if (added && (catalog->count || !unlocking))
        source->info.advice = catalog->has_buffer_scope
                                  ? "perf.* leaves out the driver's counters that can only cover a "
                                    "whole command buffer"
                                  : NULL;
    for (size_t s = 0; added && s < GTALLY_COUNT_OF(scopes); s++) {
        size_t count = 0;
        for (uint32_t id = 0; id < catalog->count; id++) {
            if (catalog->counters[id].driver.scope == scopes[s].driver_scope)
                rows[count++] = performance_catalog_row(catalog, id);
        }
        added = !count ||
                source_add_counters(source, add_sampler(source, &scopes[s]), "driver", rows, count);
    }
    free(rows);
    return added;
}
