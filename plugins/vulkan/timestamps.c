/* Time, from a bottom-of-pipe timestamp after each sample and, if asked for, a top-of-pipe one
 * before it. */
#include "quirks.h"
#include "sampler.h"
#include "slabs.h"

#include <math.h>

enum { ELAPSED, TOP_TO_BOTTOM, START, END };
enum { BOTTOM_SET, TOP_SET, SPARE_BOTTOM_SET, SPARE_TOP_SET };

typedef struct stamp {
    uint64_t ticks;
    uint64_t available;
} stamp;

static const counter_row rows[] = {
    {"gpu.time", "elapsed", ELAPSED, NEVER_REPEATS, "ns",
     "Time from the completion of the work before to the completion of this work. It adds up.",
     GTALLY_COMBINE_SUM},
    {"gpu.time_top_to_bottom", "top_to_bottom", TOP_TO_BOTTOM, NEVER_REPEATS, "ns",
     "Time from entering the pipe to completion. Neighbours overlap, so a sum can exceed the time "
     "that passed.",
     GTALLY_COMBINE_SUM},
    {NULL, "start", START, NEVER_REPEATS, "ns", "The GPU's clock when the work entered the pipe.",
     GTALLY_COMBINE_MIN},
    {NULL, "end", END, NEVER_REPEATS, "ns", "The GPU's clock when the work had ended.",
     GTALLY_COMBINE_MAX},
};

static bool wants_top(const gtally_range_sampler *sampler)
{
    return sampler->events[0] != ELAPSED || sampler->event_count > 1;
}

static gtally_status open_timestamps(gtally_range_sampler *sampler,
                                     const gtally_range_config *config, gtally_error *error)
{
    (void)error;
    if (sampler->has_optional_need)
        sampler->GetCalibratedTimestamps = GTALLY_DEVICE_PROC(config, vkGetCalibratedTimestampsEXT);
    return GTALLY_OK;
}

static void queue_support(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const capabilities *adapter = &sampler->source->adapter;
    support->clock_bits = capabilities_family(adapter, family).timestampValidBits;
    support->tick_ns = adapter->tick_ns;
    support->measured_work = support->clock_bits ? GTALLY_WORK_ANY : 0;
    support->flags = adapter->quirks & QUIRK_LATE_TIMESTAMPS ? GTALLY_QUEUE_AWAIT_END : 0;
    support->slot_bytes = (wants_top(sampler) ? 2 : 1) * sizeof(stamp);
}

static void write_top(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->written[slot] |= 1U << TOP_SET;
    pool->sampler->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                     pool->sets[TOP_SET].queries, pool->first_query + slot);
}

/* Only a bottom-of-pipe timestamp makes lavapipe take those before it. */
static void write_top_twice(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    write_top(pool, commands, slot);
    pool->sampler->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     pool->sets[SPARE_TOP_SET].queries, pool->first_query + slot);
}

static void write_bottom(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->written[slot] |= 1U << BOTTOM_SET;
    pool->sampler->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     pool->sets[BOTTOM_SET].queries, pool->first_query + slot);
}

static void write_bottom_twice(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    write_bottom(pool, commands, slot);
    pool->sampler->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     pool->sets[SPARE_BOTTOM_SET].queries,
                                     pool->first_query + slot);
}

static VkResult create_sets(gtally_pool *pool)
{
    const VkQueryPoolCreateInfo info = {.queryType = VK_QUERY_TYPE_TIMESTAMP};
    const bool top = wants_top(pool->sampler);
    const bool late = pool->sampler->source->adapter.quirks & QUIRK_LATE_TIMESTAMPS;
    VkResult result = pool_create_set(pool, BOTTOM_SET, 0, info);
    if (result == VK_SUCCESS && top)
        result = pool_create_set(pool, TOP_SET, sizeof(stamp), info);
    if (result == VK_SUCCESS && late)
        result = pool_create_set(pool, SPARE_BOTTOM_SET, 0, info);
    if (result == VK_SUCCESS && late && top)
        result = pool_create_set(pool, SPARE_TOP_SET, 0, info);
    pool->sets[SPARE_BOTTOM_SET].is_read = pool->sets[SPARE_TOP_SET].is_read = false;
    return result;
}

static VkResult fill_pool(gtally_pool *pool)
{
    const bool late = pool->sampler->source->adapter.quirks & QUIRK_LATE_TIMESTAMPS;
    pool->begin = !wants_top(pool->sampler) ? NULL : late ? write_top_twice : write_top;
    pool->end = late ? write_bottom_twice : write_bottom;
    return slabs_fill_pool(pool, create_sets);
}

static double duration_ns(const capabilities *adapter, uint32_t family, const stamp *start,
                          const stamp *end)
{
    if (!start->available || !end->available)
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    const uint32_t bits = adapter->families[family].timestampValidBits;
    const uint64_t ticks = (end->ticks - start->ticks) & (UINT64_MAX >> (64 - bits));
    /* A full-width clock never wraps, so this one ran backwards. */
    if (ticks > INT64_MAX)
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    return (double)ticks * adapter->tick_ns;
}

static double reading_ns(const capabilities *adapter, const stamp *reading)
{
    return reading->available ? (double)reading->ticks * adapter->tick_ns
                              : gtally_raw_missing(GTALLY_MISSING_DRIVER);
}

/* Only the first slot is used: in multiview the others are zero or repeat it for each view. */
static void decode(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span)
{
    const stamp *previous = sample->previous;
    const stamp *slot = sample->slots;
    for (uint32_t i = 0; i < sampler->event_count; i++) {
        const capabilities *adapter = &sampler->source->adapter;
        const uint32_t event = sampler->events[i];
        const bool from_top = event != ELAPSED && !(sample->flags & GTALLY_SAMPLE_NO_BEGIN);
        const stamp *start = from_top ? &slot[TOP_SET] : previous;
        values[i] = event < START ? duration_ns(adapter, sample->queue_family, start, slot)
                                  : reading_ns(adapter, event == START ? start : slot);
    }
    *span = (gtally_span){previous->ticks, slot->ticks, previous->available && slot->available};
}

gtally_status timestamps_calibrate(gtally_range_sampler *sampler, uint64_t *device_ticks,
                                   uint64_t *host_ns)
{
    /* A reading that the scheduler interrupted is far off, so keep the tightest of a few. */
    enum { ATTEMPTS = 3 };
    static const VkCalibratedTimestampInfoEXT domains[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    if (!sampler->GetCalibratedTimestamps)
        return GTALLY_ERROR_UNSUPPORTED;
    uint64_t tightest_ns = UINT64_MAX;
    for (int i = 0; i < ATTEMPTS; i++) {
        uint64_t readings[GTALLY_COUNT_OF(domains)];
        uint64_t deviation_ns;
        const VkResult result = sampler->GetCalibratedTimestamps(
            sampler->device, GTALLY_COUNT_OF(domains), domains, readings, &deviation_ns);
        if (result != VK_SUCCESS)
            return gtally_status_from_vulkan(result);
        if (deviation_ns <= tightest_ns) {
            tightest_ns = deviation_ns;
            *device_ticks = readings[0];
            *host_ns = readings[1];
        }
    }
    return GTALLY_OK;
}

static bool has_clock(const capabilities *adapter)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < adapter->family_count; i++)
        bits |= adapter->families[i].timestampValidBits;
    return bits && isfinite(adapter->tick_ns) && adapter->tick_ns > 0;
}

bool timestamps_add(gtally_source *source)
{
    static const sampler_kind kind = {.open = open_timestamps,
                                      .queue_support = queue_support,
                                      .fill_pool = fill_pool,
                                      .decode = decode,
                                      .close = slabs_close,
                                      .empty_pool = slabs_empty_pool};
    sampler_entry *entry =
        source_add_sampler(source, &kind, "timestamps", "timestamp", VK_QUERY_TYPE_TIMESTAMP);
    entry->range.query_type = GTALLY_NO_QUERY_TYPE;
    entry->range.flags = GTALLY_RANGE_CHAINED;
    entry->info->flags = GTALLY_SAMPLER_TIMING;
    if (source->adapter.quirks & QUIRK_TILED_PASSES)
        entry->info->finest_scope = GTALLY_SCOPE_RENDER_PASS;
    if (!has_clock(&source->adapter)) {
        entry->info->unavailable = GTALLY_MISSING_UNSUPPORTED;
        entry->info->problem = "the driver has no timestamps on any queue; try a newer one";
    }
    if (source->adapter.calibration)
        entry->optional_need = source_add_need(
            entry, (gtally_need){.flags = GTALLY_NEED_OPTIONAL,
                                 .extension = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME});
    return source_add_counters(source, entry, "time", rows, GTALLY_COUNT_OF(rows));
}
