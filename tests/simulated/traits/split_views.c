/* A multiview query takes a slot for each view. Lavapipe puts the total in the first, and Vulkan
 * also lets a driver share it out, as this does. */
#include "simulated/driver/trait.h"

static uint32_t value_count(const sim_query_pool *pool)
{
    if (pool->type == VK_QUERY_TYPE_PIPELINE_STATISTICS)
        return (uint32_t)__builtin_popcount(pool->statistics);
    return pool->type == VK_QUERY_TYPE_OCCLUSION;
}

static void share_out(const sim_results *results)
{
    const uint32_t values = value_count(results->pool);
    for (uint32_t i = 0; values && i < results->count; i++) {
        const uint32_t views = results->pool->queries[results->first + i].view_count;
        uint64_t *total = results->words + i * results->stride_words;
        for (uint32_t view = 1; view < views && i + view < results->count; view++) {
            uint64_t *share = total + view * results->stride_words;
            for (uint32_t value = 0; value < values; value++) {
                share[value] = total[value] / (views - view + 1);
                total[value] -= share[value];
            }
            if (results->with_availability)
                share[values] = total[values];
        }
    }
}

const sim_trait sim_split_views_trait = {
    .variable = "GTALLY_SIM_SPLIT_VIEWS",
    .results_written = share_out,
};
