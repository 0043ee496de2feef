/* The GPU's clock: its width, period and drift, and how calibration reads it. Lavapipe's timestamps
 * are CLOCK_MONOTONIC, and are turned into this clock's ticks on their way out. */
#include "simulated/driver/trait.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct gpu_clock {
    uint32_t bits;
    float period_ns;
    double rate; /* of the host's clock */
    uint64_t start_ticks;
    uint64_t start_ns;
    uint64_t ticks_per_dispatch; /* if set, nothing else moves the clock */
    int64_t calibration_offset_ns;
} gpu_clock;

typedef struct timestamp {
    VkQueryPool pool;
    uint32_t query;
} timestamp;

typedef struct results {
    timestamp first;
    uint32_t count;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
    VkBuffer buffer;
    VkDeviceSize offset;
} results;

static struct {
    SIM_NEXT(CreateQueryPool);
    SIM_NEXT(DestroyQueryPool);
    SIM_NEXT(CmdWriteTimestamp);
    SIM_NEXT(CmdWriteTimestamp2);
    SIM_NEXT(CmdCopyQueryPoolResults);
    SIM_NEXT(GetQueryPoolResults);
    SIM_NEXT(GetCalibratedTimestampsEXT);
} next;

static gpu_clock settings;
static sim_table dispatches_before; /* by timestamp pool: a count for each query */

static void read_settings(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t drift_ppm =
        sim_setting("GTALLY_SIM_DRIFT_PPM", 0) * sim_setting("GTALLY_SIM_TIME_SCALE", 1);
    settings = (gpu_clock){
        .bits = (uint32_t)sim_setting("GTALLY_SIM_TIMESTAMP_BITS", 64),
        .period_ns = (float)((double)sim_setting("GTALLY_SIM_PERIOD_FS", 1000000) / 1e6),
        .rate = 1 + (double)drift_ppm / 1e6,
        .start_ticks = (uint64_t)sim_setting("GTALLY_SIM_START_TICKS", INT64_C(1) << 40),
        .start_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec,
        .ticks_per_dispatch = (uint64_t)sim_setting("GTALLY_SIM_TICKS_PER_DISPATCH", 0),
        .calibration_offset_ns = sim_setting("GTALLY_SIM_CALIBRATION_OFFSET_NS", 0),
    };
}

static const gpu_clock *the_clock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

static uint64_t ticks_at(uint64_t host_ns, uint64_t dispatches)
{
    const gpu_clock *gpu = the_clock();
    const double elapsed_ns = (double)(int64_t)(host_ns - gpu->start_ns) * gpu->rate;
    const uint64_t ticks =
        gpu->start_ticks + (gpu->ticks_per_dispatch
                                ? dispatches * gpu->ticks_per_dispatch
                                : (uint64_t)(int64_t)(elapsed_ns / gpu->period_ns));
    return gpu->bits < 64 ? ticks & ((UINT64_C(1) << gpu->bits) - 1) : ticks;
}

static void describe(uint32_t adapter, VkBaseOutStructure *item)
{
    (void)adapter;
    const gpu_clock *gpu = the_clock();
    if (item->sType == VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2)
        ((VkQueueFamilyProperties2 *)item)->queueFamilyProperties.timestampValidBits = gpu->bits;
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2) {
        VkPhysicalDeviceLimits *limits = &((VkPhysicalDeviceProperties2 *)item)->properties.limits;
        limits->timestampPeriod = gpu->period_ns;
        limits->timestampComputeAndGraphics = gpu->bits > 0;
    }
}

static VkResult create_pool(VkDevice device, const VkQueryPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkQueryPool *pool)
{
    const VkResult result = next.CreateQueryPool(device, info, allocator, pool);
    if (result == VK_SUCCESS && info->queryType == VK_QUERY_TYPE_TIMESTAMP)
        sim_table_add(&dispatches_before, *pool, info->queryCount * sizeof(uint64_t));
    return result;
}

static void destroy_pool(VkDevice device, VkQueryPool pool, const VkAllocationCallbacks *allocator)
{
    sim_table_remove(&dispatches_before, pool);
    next.DestroyQueryPool(device, pool, allocator);
}

static void count_dispatches(const sim_execution *execution, const void *data)
{
    const timestamp *written = data;
    uint64_t *counts = sim_table_find(&dispatches_before, written->pool);
    if (counts)
        counts[written->query] = execution->device->work.dispatches;
}

static void record_timestamp(VkCommandBuffer commands, timestamp written)
{
    if (the_clock()->bits == 0)
        sim_violation("a timestamp was written on a queue with no valid timestamp bits");
    sim_record(commands, count_dispatches, &written, sizeof written);
}

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query)
{
    record_timestamp(commands, (timestamp){pool, query});
    next.CmdWriteTimestamp(commands, stage, pool, query);
}

static void write_timestamp2(VkCommandBuffer commands, VkPipelineStageFlags2 stage,
                             VkQueryPool pool, uint32_t query)
{
    record_timestamp(commands, (timestamp){pool, query});
    next.CmdWriteTimestamp2(commands, stage, pool, query);
}

static void convert(const results *range, char *bytes)
{
    const uint64_t *counts = sim_table_find(&dispatches_before, range->first.pool);
    if (!counts)
        return;
    if (!(range->flags & VK_QUERY_RESULT_64_BIT)) {
        sim_violation("only 64-bit timestamp results are simulated");
        return;
    }
    for (uint32_t i = 0; i < range->count; i++) {
        uint64_t *words = (uint64_t *)(bytes + i * range->stride);
        if (words[range->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT ? 1 : 0])
            words[0] = ticks_at(words[0], counts[range->first.query + i]);
    }
}

static void convert_copied(const sim_execution *execution, const void *data)
{
    const results *range = data;
    convert(range, (char *)sim_buffer_bytes(execution->device, range->buffer) + range->offset);
}

static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
    const results range = {{pool, first}, count, stride, flags, buffer, offset};
    sim_record(commands, convert_copied, &range, sizeof range);
    next.CmdCopyQueryPoolResults(commands, pool, first, count, buffer, offset, stride, flags);
}

static VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    const VkResult result =
        next.GetQueryPoolResults(device, pool, first, count, bytes, data, stride, flags);
    if (result >= VK_SUCCESS)
        convert(&(results){{pool, first}, count, stride, flags, VK_NULL_HANDLE, 0}, data);
    return result;
}

static VkResult calibrate(VkDevice device, uint32_t count,
                          const VkCalibratedTimestampInfoEXT *infos, uint64_t *times,
                          uint64_t *deviation_ns)
{
    const uint64_t dispatches =
        __atomic_load_n(&sim_device_of(device)->work.dispatches, __ATOMIC_RELAXED);
    const VkResult result =
        next.GetCalibratedTimestampsEXT(device, count, infos, times, deviation_ns);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        if (infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT)
            times[i] =
                ticks_at(times[i] + (uint64_t)the_clock()->calibration_offset_ns, dispatches);
    return result;
}

static const sim_hook hooks[] = {
    SIM_HOOK(CreateQueryPool, create_pool),          SIM_HOOK(DestroyQueryPool, destroy_pool),
    SIM_HOOK(CmdWriteTimestamp, write_timestamp),    SIM_HOOK(CmdWriteTimestamp2, write_timestamp2),
    SIM_HOOK(CmdCopyQueryPoolResults, copy_results), SIM_HOOK(GetQueryPoolResults, get_results),
    SIM_HOOK(GetCalibratedTimestampsEXT, calibrate), {0},
};

const sim_trait sim_clock_trait = {.hooks = hooks, .describe = describe};
