/* VK_KHR_performance_query, with the extension's rules enforced and no copies on the GPU. Lavapipe
 * never sees these queries: a pool of timestamps that stays unused provides the handle. */
#include "simulated/driver/trait.h"
#include "simulated/traits/performance_counters.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct profiler {
    VkPhysicalDevicePerformanceQueryFeaturesKHR enabled;
    atomic_uint lock_count;
    atomic_uint lock_period; /* changes each time that the lock is taken afresh; never 0 */
    VkQueryPool last_pool;
    uint64_t last_pool_serial;
} profiler;

typedef struct query {
    uint64_t reset_serial; /* the executions that last reset it and began it */
    uint64_t begin_serial;
    bool was_reset;
    uint32_t passes_done; /* a mask */
    sim_work before;
    VkPerformanceCounterResultKHR results[SIM_COUNTER_COUNT];
} query;

typedef struct counter_pool {
    uint32_t family;
    uint32_t counter_count;
    uint32_t counters[SIM_COUNTER_COUNT];
    uint32_t query_count;
    query queries[];
} counter_pool;

typedef struct query_use {
    VkQueryPool pool;
    uint32_t first;
    uint32_t count;
    uint32_t lock_period;
    uint32_t views; /* among which its result is shared out, if more than 1 */
} query_use;

static struct {
    SIM_NEXT(CreateQueryPool);
    SIM_NEXT(DestroyQueryPool);
    SIM_NEXT(ResetQueryPool);
    SIM_NEXT(GetQueryPoolResults);
    SIM_NEXT(BeginCommandBuffer);
    SIM_NEXT(CmdResetQueryPool);
    SIM_NEXT(CmdBeginQuery);
    SIM_NEXT(CmdEndQuery);
    SIM_NEXT(CmdCopyQueryPoolResults);
} next;

static sim_table profilers; /* by device */
static sim_table pools;     /* by handle */

static void describe(uint32_t adapter, VkBaseOutStructure *item)
{
    (void)adapter;
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR) {
        VkPhysicalDevicePerformanceQueryFeaturesKHR *features = (void *)item;
        features->performanceCounterQueryPools = VK_TRUE;
        features->performanceCounterMultipleQueryPools =
            !sim_setting("GTALLY_SIM_ONE_PERFORMANCE_POOL", 0);
    }
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_PROPERTIES_KHR)
        ((VkPhysicalDevicePerformanceQueryPropertiesKHR *)item)->allowCommandBufferQueryCopies = 0;
}

static void add_profiler(sim_device *device, const VkDeviceCreateInfo *info)
{
    profiler *state = sim_table_add(&profilers, device, sizeof *state);
    const VkPhysicalDevicePerformanceQueryFeaturesKHR *features = sim_find_struct(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
    if (features)
        state->enabled = *features;
}

static void remove_profiler(sim_device *device)
{
    sim_table_remove(&profilers, device);
}

static profiler *profiler_of(const void *handle)
{
    return sim_table_find(&profilers, sim_device_of(handle));
}

static void count_passes(VkPhysicalDevice adapter, const VkQueryPoolPerformanceCreateInfoKHR *info,
                         uint32_t *passes)
{
    (void)adapter;
    *passes = sim_counter_passes(info->counterIndexCount);
}

static VkResult acquire_lock(VkDevice device, const VkAcquireProfilingLockInfoKHR *info)
{
    (void)info;
    if (sim_setting("GTALLY_SIM_PROFILING_LOCK_TAKEN", 0))
        return VK_TIMEOUT;
    profiler *state = profiler_of(device);
    if (state->lock_count++ == 0)
        state->lock_period++;
    return VK_SUCCESS;
}

static void release_lock(VkDevice device)
{
    profiler *state = profiler_of(device);
    if (state->lock_count == 0)
        sim_violation("the profiling lock was released without being held");
    else
        state->lock_count--;
}

static uint32_t current_lock_period(const profiler *state)
{
    return state->lock_count ? state->lock_period : 0;
}

static bool family_has_counters(const VkQueryPoolPerformanceCreateInfoKHR *wanted)
{
    for (uint32_t i = 0; i < wanted->counterIndexCount; i++)
        if (wanted->pCounterIndices[i] >= sim_family_counter_count(wanted->queueFamilyIndex))
            return false;
    return wanted->counterIndexCount > 0 && wanted->counterIndexCount <= SIM_COUNTER_COUNT;
}

static VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    if (info->queryType != VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR)
        return next.CreateQueryPool(device, info, allocator, handle);
    if (!profiler_of(device)->enabled.performanceCounterQueryPools)
        sim_violation("performanceCounterQueryPools is not enabled");
    const VkQueryPoolPerformanceCreateInfoKHR *wanted =
        sim_find_struct(info->pNext, VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR);
    if (!wanted || !family_has_counters(wanted)) {
        sim_violation("a performance query pool needs counters that its family has");
        return VK_ERROR_UNKNOWN;
    }

    const VkQueryPoolCreateInfo stand_in = {
        .sType = info->sType, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1};
    const VkResult result = next.CreateQueryPool(device, &stand_in, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    counter_pool *pool =
        sim_table_add(&pools, *handle, sizeof *pool + info->queryCount * sizeof(query));
    pool->family = wanted->queueFamilyIndex;
    pool->counter_count = wanted->counterIndexCount;
    memcpy(pool->counters, wanted->pCounterIndices, pool->counter_count * sizeof(uint32_t));
    pool->query_count = info->queryCount;
    return VK_SUCCESS;
}

static void destroy_pool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator)
{
    sim_table_remove(&pools, pool);
    next.DestroyQueryPool(device, pool, allocator);
}

static counter_pool *pool_of(const query_use *use)
{
    counter_pool *pool = sim_table_find(&pools, use->pool);
    if (pool && use->first + use->count <= pool->query_count)
        return pool;
    sim_violation("%u performance queries from %u are outside any pool", use->count, use->first);
    return NULL;
}

/* `execution` is NULL on the host. */
static void reset_queries(const sim_execution *execution, const void *data)
{
    const query_use *use = data;
    counter_pool *pool = pool_of(use);
    for (uint32_t i = use->first; pool && i < use->first + use->count; i++) {
        if (execution && pool->queries[i].begin_serial == execution->serial)
            sim_violation("a performance query was reset in the command buffer that begins it");
        pool->queries[i] =
            (query){.was_reset = true, .reset_serial = execution ? execution->serial : 0};
    }
}

static void check_profiler(const sim_execution *execution, const query_use *use)
{
    profiler *state = sim_table_find(&profilers, execution->device);
    if (!use->lock_period || use->lock_period != current_lock_period(state))
        sim_violation("the profiling lock was not held from before recording until execution");
    if (state->last_pool_serial == execution->serial && state->last_pool != use->pool &&
        !state->enabled.performanceCounterMultipleQueryPools)
        sim_violation("performanceCounterMultipleQueryPools is not enabled");
    state->last_pool = use->pool;
    state->last_pool_serial = execution->serial;
}

static void begin_counting(const sim_execution *execution, const void *data)
{
    const query_use *use = data;
    counter_pool *pool = pool_of(use);
    if (!pool)
        return;
    check_profiler(execution, use);
    query *slot = &pool->queries[use->first];
    if (pool->family != execution->queue->family)
        sim_violation("a performance query pool of family %u was used on another", pool->family);
    if (execution->counter_pass >= sim_counter_passes(pool->counter_count))
        sim_violation("the performance query has no pass %u", execution->counter_pass);
    else if (!slot->was_reset || slot->passes_done >> execution->counter_pass & 1)
        sim_violation("performance query %u was used without a reset", use->first);
    if (slot->reset_serial == execution->serial)
        sim_violation("a performance query was reset in the command buffer that begins it");
    slot->begin_serial = execution->serial;
    slot->before = execution->device->work;
}

static void finish_view(const sim_execution *execution, counter_pool *pool, query *slot,
                        const sim_work *before, const sim_work *after)
{
    for (uint32_t i = 0; i < pool->counter_count; i++) {
        if (i / sim_counter_slots() != execution->counter_pass)
            continue;
        slot->results[i] = sim_count(pool->counters[i], before, after);
        slot->passes_done |= 1U << execution->counter_pass;
    }
}

static void end_counting(const sim_execution *execution, const void *data)
{
    const query_use *use = data;
    counter_pool *pool = pool_of(use);
    if (!pool)
        return;
    query *first = &pool->queries[use->first];
    sim_work after = execution->device->work;
    const int64_t dropped = sim_setting("GTALLY_SIM_DROP_REPORT_OF_GROUPS", -1);
    if ((int64_t)(after.workgroups - first->before.workgroups) == dropped)
        return;
    for (uint32_t view = 1; view < use->views && after.vertices > first->before.vertices; view++) {
        finish_view(execution, pool, first + view, &(sim_work){0}, &(sim_work){.vertices = 1});
        after.vertices--;
    }
    finish_view(execution, pool, first, &first->before, &after);
}

static VkResult begin_buffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    sim_commands_of(commands)->lock_period = current_lock_period(profiler_of(commands));
    return next.BeginCommandBuffer(commands, info);
}

/* False when the pool is of another type. */
static bool record(VkCommandBuffer commands, sim_action *action, VkQueryPool pool, uint32_t first,
                   uint32_t count)
{
    if (!sim_table_find(&pools, pool))
        return false;
    const uint32_t period = sim_commands_of(commands)->lock_period;
    const uint32_t views =
        getenv("GTALLY_SIM_SPLIT_VIEWS") ? sim_commands_of(commands)->view_count : 1;
    sim_record(commands, action, &(query_use){pool, first, count, period, views},
               sizeof(query_use));
    return true;
}

static void reset(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count)
{
    if (!record(commands, reset_queries, pool, first, count))
        next.CmdResetQueryPool(commands, pool, first, count);
}

static void begin(VkCommandBuffer commands, VkQueryPool pool, uint32_t index,
                  VkQueryControlFlags flags)
{
    if (!record(commands, begin_counting, pool, index, 1))
        next.CmdBeginQuery(commands, pool, index, flags);
}

static void end(VkCommandBuffer commands, VkQueryPool pool, uint32_t index)
{
    if (!record(commands, end_counting, pool, index, 1))
        next.CmdEndQuery(commands, pool, index);
}

static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
    if (sim_table_find(&pools, pool))
        sim_violation("performance queries cannot be copied in a command buffer");
    else
        next.CmdCopyQueryPoolResults(commands, pool, first, count, buffer, offset, stride, flags);
}

static void reset_on_host(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count)
{
    if (sim_table_find(&pools, pool))
        reset_queries(NULL, &(query_use){pool, first, count, 0, 1});
    else
        next.ResetQueryPool(device, pool, first, count);
}

static VkResult read_queries(const query_use *use, size_t bytes, char *data, VkDeviceSize stride)
{
    const counter_pool *pool = pool_of(use);
    if (!pool)
        return VK_ERROR_UNKNOWN;
    const size_t query_bytes = pool->counter_count * sizeof(VkPerformanceCounterResultKHR);
    if (stride < query_bytes || stride % sizeof(VkPerformanceCounterResultKHR) ||
        bytes + stride < use->count * stride + query_bytes) {
        sim_violation("the stride or size does not fit the performance queries' results");
        return VK_ERROR_UNKNOWN;
    }
    const uint32_t all_passes = (1U << sim_counter_passes(pool->counter_count)) - 1;
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < use->count; i++) {
        const query *slot = &pool->queries[use->first + i];
        if (slot->passes_done == all_passes)
            memcpy(data + i * stride, slot->results, query_bytes);
        else
            result = VK_NOT_READY;
    }
    return result;
}

static VkResult get_results(VkDevice handle, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    if (!sim_table_find(&pools, pool))
        return next.GetQueryPoolResults(handle, pool, first, count, bytes, data, stride, flags);
    if (flags & ~VK_QUERY_RESULT_WAIT_BIT)
        sim_violation("performance queries are read with no flag but VK_QUERY_RESULT_WAIT_BIT");
    sim_device *device = sim_device_of(handle);
    if (flags & VK_QUERY_RESULT_WAIT_BIT)
        sim_finish(device);
    sim_pause(device);
    const VkResult result =
        read_queries(&(query_use){pool, first, count, 0, 1}, bytes, data, stride);
    sim_resume(device);
    if (result == VK_NOT_READY && flags & VK_QUERY_RESULT_WAIT_BIT)
        sim_violation("waiting for a performance query that has not run would never end");
    return result;
}

static const sim_hook hooks[] = {
    SIM_ADD(EnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, sim_list_counters),
    SIM_ADD(GetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR, count_passes),
    SIM_ADD(AcquireProfilingLockKHR, acquire_lock),
    SIM_ADD(ReleaseProfilingLockKHR, release_lock),
    SIM_HOOK(CreateQueryPool, create_pool),
    SIM_HOOK(DestroyQueryPool, destroy_pool),
    SIM_HOOK(ResetQueryPool, reset_on_host),
    SIM_HOOK(GetQueryPoolResults, get_results),
    SIM_HOOK(BeginCommandBuffer, begin_buffer),
    SIM_HOOK(CmdResetQueryPool, reset),
    SIM_HOOK(CmdBeginQuery, begin),
    SIM_HOOK(CmdEndQuery, end),
    SIM_HOOK(CmdCopyQueryPoolResults, copy_results),
    {0},
};

const sim_trait sim_performance_query_trait = {
    .variable = SIM_PERFORMANCE_VARIABLE,
    .extension = VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
    .features = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR,
    .hooks = hooks,
    .describe = describe,
    .device_created = add_profiler,
    .device_destroyed = remove_profiler,
};
