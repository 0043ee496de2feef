/* The GPU's clock: its width, period and drift, and how calibration reads it. Lavapipe's timestamps
 * are CLOCK_MONOTONIC, and are turned into this clock's ticks on their way out. */
#include "simulated/traits/clock.h"

#include "simulated/driver/trait.h"

#include <pthread.h>
#include <string.h>

typedef struct gpu_clock {
    uint32_t bits;
    float period_ns;
    double rate; /* of the host's clock */
    uint64_t start_ticks;
    uint64_t start_ns;
    uint64_t ticks_per_dispatch;
    uint64_t ticks_per_timestamp;
    bool is_scripted; /* only work moves it, and not the host's time */
    int64_t calibration_offset_ns;
} gpu_clock;

static struct {
    SIM_NEXT(GetCalibratedTimestampsEXT);
} next;

static gpu_clock settings;

static void read_settings(void)
{
    const int64_t drift_ppm =
        sim_setting("GTALLY_SIM_DRIFT_PPM", 0) * sim_setting("GTALLY_SIM_TIME_SCALE", 1);
    settings = (gpu_clock){
        .bits = (uint32_t)sim_setting("GTALLY_SIM_TIMESTAMP_BITS", 64),
        .period_ns = (float)((double)sim_setting("GTALLY_SIM_PERIOD_FS", 1000000) / 1e6),
        .rate = 1 + (double)drift_ppm / 1e6,
        .start_ticks = (uint64_t)sim_setting("GTALLY_SIM_START_TICKS", INT64_C(1) << 40),
        .start_ns = sim_now_ns(),
        .ticks_per_dispatch = (uint64_t)sim_setting("GTALLY_SIM_TICKS_PER_DISPATCH", 0),
        .ticks_per_timestamp = (uint64_t)sim_setting("GTALLY_SIM_TICKS_PER_TIMESTAMP", 0),
        .calibration_offset_ns = sim_setting("GTALLY_SIM_CALIBRATION_OFFSET_NS", 0),
    };
    settings.is_scripted =
        settings.ticks_per_dispatch || sim_setting("GTALLY_SIM_TICKS_PER_ROUND", 0);
}

static const gpu_clock *the_clock(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

uint64_t sim_ticks_at(uint64_t host_ns, uint64_t script_ticks)
{
    const gpu_clock *gpu = the_clock();
    const double elapsed_ns = (double)(int64_t)(host_ns - gpu->start_ns) * gpu->rate;
    const uint64_t ticks =
        gpu->start_ticks +
        (gpu->is_scripted ? script_ticks : (uint64_t)(int64_t)(elapsed_ns / gpu->period_ns));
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

static void watch_command(sim_commands *commands, const sim_command *command)
{
    sim_record_ticks(commands->handle, command->work.dispatches * the_clock()->ticks_per_dispatch);
    if (!strstr(command->name, "WriteTimestamp"))
        return;
    sim_record_ticks(commands->handle, the_clock()->ticks_per_timestamp);
    if (the_clock()->bits == 0)
        sim_violation("a timestamp was written on a queue with no valid timestamp bits");
}

static void convert(const sim_results *results)
{
    if (results->pool->type != VK_QUERY_TYPE_TIMESTAMP)
        return;
    for (uint32_t i = 0; i < results->count; i++) {
        uint64_t *words = results->words + i * results->stride_words;
        if (words[results->with_availability ? 1 : 0])
            *words = sim_ticks_at(*words, results->pool->queries[results->first + i].script_ticks);
    }
}

static VkResult calibrate(VkDevice device, uint32_t count,
                          const VkCalibratedTimestampInfoEXT *infos, uint64_t *times,
                          uint64_t *deviation_ns)
{
    const uint64_t script_ticks = sim_device_of(device)->script_ticks;
    const VkResult result =
        next.GetCalibratedTimestampsEXT(device, count, infos, times, deviation_ns);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++)
        if (infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT)
            times[i] =
                sim_ticks_at(times[i] + (uint64_t)the_clock()->calibration_offset_ns, script_ticks);
    return result;
}

static const sim_hook hooks[] = {SIM_HOOK(GetCalibratedTimestampsEXT, calibrate), {0}};

const sim_trait sim_clock_trait = {
    .hooks = hooks,
    .describe = describe,
    .command_recorded = watch_command,
    .results_written = convert,
};
