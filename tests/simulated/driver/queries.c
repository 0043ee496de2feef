/* Query pools, and the rule that each use of a query follows a reset. It is checked as work
 * executes, so it also catches a multiview query whose further slots overlap another's. */
#include "simulated/driver/trait.h"

typedef struct query_range {
    VkQueryPool pool;
    uint32_t first;
    uint32_t count;
} query_range;

typedef struct result_copy {
    query_range range;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
    VkBuffer buffer;
    VkDeviceSize offset;
} result_copy;

static struct {
    SIM_NEXT(CreateQueryPool);
    SIM_NEXT(DestroyQueryPool);
    SIM_NEXT(ResetQueryPool);
    SIM_NEXT(GetQueryPoolResults);
    SIM_NEXT(GetEventStatus);
    SIM_NEXT(CmdResetQueryPool);
    SIM_NEXT(CmdCopyQueryPoolResults);
    SIM_NEXT(CmdBeginQuery);
    SIM_NEXT(CmdWriteTimestamp);
    SIM_NEXT(CmdWriteTimestamp2);
} next;

static sim_table pools;

const sim_query_pool *sim_query_pool_of(VkQueryPool handle)
{
    return sim_table_find(&pools, handle);
}

static VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkQueryPool *handle)
{
    const VkResult result = next.CreateQueryPool(device, info, allocator, handle);
    if (result == VK_SUCCESS) {
        sim_query_pool *pool =
            sim_table_add(&pools, *handle, sizeof *pool + info->queryCount * sizeof(sim_query));
        *pool = (sim_query_pool){info->queryType, info->pipelineStatistics, info->queryCount};
    }
    return result;
}

static void destroy_pool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator)
{
    sim_table_remove(&pools, pool);
    next.DestroyQueryPool(device, pool, allocator);
}

static sim_query_pool *pool_of(const query_range *range)
{
    sim_query_pool *pool = sim_table_find(&pools, range->pool);
    if (pool && range->first + range->count <= pool->count)
        return pool;
    sim_violation("%u queries from %u are outside any pool", range->count, range->first);
    return NULL;
}

static void mark_reset(const sim_execution *execution, const void *data)
{
    (void)execution;
    const query_range *range = data;
    sim_query_pool *pool = pool_of(range);
    for (uint32_t i = 0; pool && i < range->count; i++)
        pool->queries[range->first + i] = (sim_query){.is_reset = true};
}

static void mark_used(const sim_execution *execution, const void *data)
{
    const query_range *range = data;
    sim_query_pool *pool = pool_of(range);
    for (uint32_t i = 0; pool && i < range->count; i++) {
        sim_query *query = &pool->queries[range->first + i];
        if (!query->is_reset)
            sim_violation("query %u was used without a reset", range->first + i);
        *query = (sim_query){false, i ? 0 : range->count, execution->device->script_ticks};
    }
}

/* Under lavapipe's name the scripted clock has the fault that traits/prompt_timestamps.c describes.
 */
static bool is_late(const sim_device *device)
{
    return device->work.draws && !sim_setting("GTALLY_SIM_DRIVER_ID", 0);
}

/* Work enters the pipe before the work ahead of it has left. */
static void stamp_top(const sim_execution *execution, const void *data)
{
    const query_range *range = data;
    sim_query_pool *pool = pool_of(range);
    if (!pool)
        return;
    sim_query *query = &pool->queries[range->first];
    query->script_ticks -= (uint64_t)sim_setting("GTALLY_SIM_OVERLAP_TICKS", 0);
    if (is_late(execution->device))
        execution->device->late_top = query;
}

static void stamp_bottom(const sim_execution *execution, const void *data)
{
    const query_range *range = data;
    sim_device *device = execution->device;
    sim_query_pool *pool = pool_of(range);
    if (device->late_top)
        device->late_top->script_ticks =
            device->script_ticks - (uint64_t)sim_setting("GTALLY_SIM_OVERLAP_TICKS", 0);
    device->late_top = NULL;
    if (device->late_timestamp)
        device->late_timestamp->script_ticks = device->script_ticks;
    if (pool && is_late(device))
        device->late_timestamp = &pool->queries[range->first];
}

static void reset_on_host(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count)
{
    mark_reset(NULL, &(query_range){pool, first, count});
    next.ResetQueryPool(device, pool, first, count);
}

static void show_results(const result_copy *copy, void *bytes)
{
    const sim_results results = {
        .pool = pool_of(&copy->range),
        .first = copy->range.first,
        .count = copy->range.count,
        .with_availability = copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT,
        .words = bytes,
        .stride_words = copy->stride / sizeof(uint64_t),
    };
    if (!results.pool || !(copy->flags & VK_QUERY_RESULT_64_BIT))
        return;
    for (const sim_trait *const *trait = sim_traits(); *trait; trait++)
        if ((*trait)->results_written)
            (*trait)->results_written(&results);
}

static VkResult get_results(VkDevice handle, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    const VkResult result =
        next.GetQueryPoolResults(handle, pool, first, count, bytes, data, stride, flags);
    /* Lavapipe has a result before its command buffer's actions have run. */
    sim_device *device = sim_device_of(handle);
    sim_pause(device);
    if (result >= VK_SUCCESS)
        show_results(&(result_copy){{pool, first, count}, stride, flags, NULL, 0}, data);
    sim_resume(device);
    return result;
}

/* An event tells the host that copied results are there, so it must not be seen before the actions
 * that convert them have run. */
static VkResult get_event_status(VkDevice handle, VkEvent event)
{
    const VkResult result = next.GetEventStatus(handle, event);
    if (result == VK_EVENT_SET) {
        sim_device *device = sim_device_of(handle);
        sim_pause(device);
        sim_resume(device);
    }
    return result;
}

static void show_copied_results(const sim_execution *execution, const void *data)
{
    const result_copy *copy = data;
    show_results(copy, (char *)sim_buffer_bytes(execution->device, copy->buffer) + copy->offset);
}

static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
    const result_copy copy = {{pool, first, count}, stride, flags, buffer, offset};
    sim_record(commands, show_copied_results, &copy, sizeof copy);
    next.CmdCopyQueryPoolResults(commands, pool, first, count, buffer, offset, stride, flags);
}

static void reset(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count)
{
    sim_record(commands, mark_reset, &(query_range){pool, first, count}, sizeof(query_range));
    next.CmdResetQueryPool(commands, pool, first, count);
}

static void record_use(VkCommandBuffer commands, VkQueryPool pool, uint32_t query)
{
    const query_range range = {pool, query, sim_commands_of(commands)->view_count};
    sim_record(commands, mark_used, &range, sizeof range);
}

static void begin(VkCommandBuffer commands, VkQueryPool pool, uint32_t query,
                  VkQueryControlFlags flags)
{
    record_use(commands, pool, query);
    next.CmdBeginQuery(commands, pool, query, flags);
}

static void record_timestamp(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                             VkQueryPool pool, uint32_t query)
{
    record_use(commands, pool, query);
    sim_record(commands, stage == VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT ? stamp_top : stamp_bottom,
               &(query_range){pool, query, 1}, sizeof(query_range));
}

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query)
{
    record_timestamp(commands, stage, pool, query);
    next.CmdWriteTimestamp(commands, stage, pool, query);
}

static void write_timestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                             VkQueryPool pool, uint32_t query)
{
    record_timestamp(commands, stage, pool, query);
    next.CmdWriteTimestamp2(commands, stage, pool, query);
}

static const sim_hook hooks[] = {
    SIM_HOOK(CreateQueryPool, create_pool),
    SIM_HOOK(DestroyQueryPool, destroy_pool),
    SIM_HOOK(ResetQueryPool, reset_on_host),
    SIM_HOOK(GetQueryPoolResults, get_results),
    SIM_HOOK(GetEventStatus, get_event_status),
    SIM_HOOK(CmdResetQueryPool, reset),
    SIM_HOOK(CmdCopyQueryPoolResults, copy_results),
    SIM_HOOK(CmdBeginQuery, begin),
    SIM_HOOK(CmdWriteTimestamp, write_timestamp),
    SIM_HOOK(CmdWriteTimestamp2, write_timestamp2),
    {0},
};

const sim_trait sim_queries_trait = {.hooks = hooks};
