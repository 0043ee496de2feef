/* Samples that pass the depth and stencil tests, from precise occlusion queries. */
#include "quirks.h"
#include "sampler.h"

/* A quarter of the table, where the program takes its own queries from the same. */
enum { MOST_SCARCE_SLOTS = 8192 };

static const counter_row rows[] = {
    {"samples.passed", "samples_passed", 0, ALWAYS_REPEATS, "count",
     "Samples that passed the depth and stencil tests.", GTALLY_COMBINE_SUM},
};

static void queue_support(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    if (capabilities_family(&sampler->source->adapter, family).queueFlags & VK_QUEUE_GRAPHICS_BIT)
        support->measured_work = GTALLY_WORK_DRAW | GTALLY_WORK_MESH_DRAW | GTALLY_WORK_GENERATED;
    support->irrelevant_work = GTALLY_WORK_ANY & ~support->measured_work;
    support->slot_bytes = 2 * sizeof(uint64_t);
}

static VkResult fill_pool(gtally_pool *pool)
{
    gtally_range_sampler *sampler = pool->sampler;
    if (atomic_fetch_add(&sampler->slots_held, pool->slot_count) + pool->slot_count >
            MOST_SCARCE_SLOTS &&
        (sampler->source->adapter.quirks & QUIRK_FEW_OCCLUSION_QUERIES))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    pool->control = VK_QUERY_CONTROL_PRECISE_BIT;
    return pool_create_set(pool, 0, 0,
                           (VkQueryPoolCreateInfo){.queryType = VK_QUERY_TYPE_OCCLUSION});
}

static void empty_pool(gtally_pool *pool)
{
    pool->sampler->slots_held -= pool->slot_count;
}

static void decode(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span)
{
    (void)sampler, (void)span;
    values[0] = sample_sum(sample, (slot_layout){.slot_words = 2, .count = 1}, 0);
}

bool occlusion_add(gtally_source *source)
{
    static const sampler_kind kind = {.queue_support = queue_support,
                                      .fill_pool = fill_pool,
                                      .decode = decode,
                                      .empty_pool = empty_pool};
    sampler_entry *entry =
        source_add_sampler(source, &kind, "occlusion", "occlusion", VK_QUERY_TYPE_OCCLUSION);
    entry->info->flags = source->adapter.runs_on_cpu ? 0 : GTALLY_SAMPLER_COSTLY;
    if (source->adapter.precise_occlusion) {
        source_add_need(entry, (gtally_need){.feature_name = "occlusionQueryPrecise",
                                             .feature = CORE_FEATURE(occlusionQueryPrecise)});
    } else {
        entry->info->unavailable = GTALLY_MISSING_UNSUPPORTED;
        entry->info->problem =
            "the driver lacks the feature occlusionQueryPrecise, so it cannot count samples";
    }
    return source_add_counters(source, entry, "pipeline", rows, GTALLY_COUNT_OF(rows));
}
