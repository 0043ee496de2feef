/* A complete range plugin: the primitives that each draw generates, from the queries of
 * VK_EXT_primitives_generated_query. docs/plugins.md walks through it. */
#include <gputally/abi/helpers.h>
#include <gputally/abi/range.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* What it counts. */

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    static const gtally_sampler_info sampler = {.struct_size = sizeof sampler,
                                                .flags = GTALLY_SAMPLER_COSTLY,
                                                .name = "query",
                                                .delivery = GTALLY_DELIVERY_GPU_COPY,
                                                .finest_scope = GTALLY_SCOPE_EVENT};
    static const gtally_block_event event = {
        .struct_size = sizeof event, .name = "primitives", .flags = GTALLY_EVENT_REPEATABLE};
    static const gtally_block_info block = {.struct_size = sizeof block,
                                            .name = "generated",
                                            .events = &event,
                                            .event_count = 1,
                                            .instance_count = 1,
                                            .slots = 1};
    static const gtally_counter_info counter = {
        .struct_size = sizeof counter,
        .name = "primitives.generated",
        .group = "pipeline",
        .unit = "count",
        .description = "Primitives that left the last stage before rasterization",
        .formula = "generated.primitives"};
    static const gtally_counter_table ours = {.struct_size = sizeof ours,
                                              .samplers = &sampler,
                                              .sampler_count = 1,
                                              .blocks = &block,
                                              .block_count = 1,
                                              .counters = &counter,
                                              .counter_count = 1};
    *table = &ours;
    return GTALLY_OK;
}

/* What the program's device needs. */

typedef VkPhysicalDevicePrimitivesGeneratedQueryFeaturesEXT features;
#define FEATURES_TYPE VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT

static const gtally_need needs[] = {
    /* The next extension depends on this one, and the host enables only what is listed. */
    {.struct_size = sizeof *needs, .extension = VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME},
    {.struct_size = sizeof *needs,
     .extension = VK_EXT_PRIMITIVES_GENERATED_QUERY_EXTENSION_NAME,
     .feature_name = "primitivesGeneratedQuery",
     .feature = {FEATURES_TYPE, sizeof(features), offsetof(features, primitivesGeneratedQuery)}},
    {.struct_size = sizeof *needs,
     .feature_name = "primitivesGeneratedQueryWithRasterizerDiscard",
     .feature = {FEATURES_TYPE, sizeof(features),
                 offsetof(features, primitivesGeneratedQueryWithRasterizerDiscard)}},
};

static const gtally_range_info *describe_range(gtally_source *source, uint32_t sampler)
{
    static const gtally_range_info info = {.struct_size = sizeof info,
                                           .query_type = VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT,
                                           .need_count = GTALLY_COUNT_OF(needs),
                                           .needs = needs};
    return &info;
}

/* How it samples. */

enum { MOST_FAMILIES = 16 };

struct gtally_source {
    VkQueueFamilyProperties families[MOST_FAMILIES];
};

#define FUNCTIONS(X) \
    X(vkCreateQueryPool) \
    X(vkDestroyQueryPool) \
    X(vkCmdBeginQuery) \
    X(vkCmdEndQuery) \
    X(vkCmdResetQueryPool) \
    X(vkCmdCopyQueryPoolResults) \
    X(vkGetQueryPoolResults)

struct gtally_range_sampler {
    const gtally_source *source;
    VkDevice device;
#define DECLARE(name) PFN_##name name;
    FUNCTIONS(DECLARE)
};

struct gtally_pool {
    const gtally_range_sampler *sampler;
    VkQueryPool queries;
    uint32_t slot_count;
    bool is_written[]; /* by the last recording */
};

/* One slot's results, as these flags lay them out. */
typedef struct result {
    uint64_t primitives;
    uint64_t is_available;
} result;
#define RESULT_FLAGS (VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)

static gtally_status open_sampler(gtally_source *source, const gtally_range_config *config,
                                  gtally_range_sampler **sampler, gtally_error *error)
{
    if (!(*sampler = malloc(sizeof **sampler)))
        return GTALLY_FAIL_MEMORY(error);
#define LOAD(name) .name = GTALLY_DEVICE_PROC(config, name),
    **sampler = (gtally_range_sampler){source, config->device, FUNCTIONS(LOAD)};
    return GTALLY_OK;
}

static void close_sampler(gtally_range_sampler *sampler)
{
    free(sampler);
}

static void queue_support(gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    if (family < MOST_FAMILIES &&
        (sampler->source->families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT))
        support->measured_work = GTALLY_WORK_DRAW;
    support->irrelevant_work =
        GTALLY_WORK_DISPATCH | GTALLY_WORK_RAYS | GTALLY_WORK_TRANSFER | GTALLY_WORK_PASS;
    support->slot_bytes = sizeof(result);
}

static gtally_status create_pool(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    gtally_pool *made = *pool = calloc(1, sizeof *made + slot_count * sizeof(bool));
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->sampler = sampler;
    made->slot_count = slot_count;
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_PRIMITIVES_GENERATED_EXT,
                                        .queryCount = slot_count};
    const VkResult outcome =
        sampler->vkCreateQueryPool(sampler->device, &info, NULL, &made->queries);
    if (outcome == VK_SUCCESS)
        return GTALLY_OK;
    free(made);
    return GTALLY_FAIL(error, gtally_status_from_vulkan(outcome),
                       "cannot make %u more queries; sample by label to need fewer", slot_count);
}

static void destroy_pool(gtally_pool *pool)
{
    pool->sampler->vkDestroyQueryPool(pool->sampler->device, pool->queries, NULL);
    free(pool);
}

static void cmd_open_pool(gtally_pool *pool, VkCommandBuffer commands)
{
    memset(pool->is_written, 0, pool->slot_count * sizeof(bool));
}

static void cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->sampler->vkCmdBeginQuery(commands, pool->queries, slot, 0);
}

static void cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    pool->is_written[slot] = true;
    pool->sampler->vkCmdEndQuery(commands, pool->queries, slot);
}

static void cmd_reset(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count)
{
    pool->sampler->vkCmdResetQueryPool(commands, pool->queries, 0, slot_count);
}

/* On some drivers a barrier does not make a query's result available, so the copy waits for it. It
 * must not wait for any other slot, whose result may never come. */
static void cmd_copy(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot_count,
                     VkBuffer buffer, VkDeviceSize offset)
{
    for (uint32_t first = 0, end; first < slot_count; first = end) {
        const bool waits = pool->is_written[first];
        for (end = first; end < slot_count && pool->is_written[end] == waits;)
            end++;
        pool->sampler->vkCmdCopyQueryPoolResults(
            commands, pool->queries, first, end - first, buffer, offset + first * sizeof(result),
            sizeof(result), RESULT_FLAGS | (waits ? VK_QUERY_RESULT_WAIT_BIT : 0));
    }
}

static gtally_status read_pool(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    const VkResult outcome = pool->sampler->vkGetQueryPoolResults(
        pool->sampler->device, pool->queries, 0, slot_count, slot_count * sizeof(result), bytes,
        sizeof(result), RESULT_FLAGS);
    return outcome == VK_NOT_READY ? GTALLY_OK /* unused slots */
                                   : gtally_status_from_vulkan(outcome);
}

/* A multiview sample has a slot for each view, and a driver may put the total in the first. With
 * more than one raw counter, the values would follow the order of the pass's `raws`. */
static void decode(gtally_range_sampler *sampler, const gtally_sample_bytes *sample, double *values,
                   gtally_span *span)
{
    const result *results = sample->slots;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < sample->slot_count; i++)
        sum += results[i].is_available ? results[i].primitives : 0;
    values[0] = results->is_available ? (double)sum : gtally_raw_missing(GTALLY_MISSING_DRIVER);
}

/* What it serves: the adapters that have those features. */

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    if (!vulkan)
        return GTALLY_ERROR_NOT_FOUND;
    features has = {.sType = FEATURES_TYPE};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &has};
    const PFN_vkGetPhysicalDeviceFeatures2 get_features =
        vulkan->instance_version >= VK_API_VERSION_1_1
            ? GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2)
            : GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceFeatures2KHR);
    get_features(vulkan->physical_device, &all);
    if (!has.primitivesGeneratedQuery || !has.primitivesGeneratedQueryWithRasterizerDiscard)
        return GTALLY_ERROR_NOT_FOUND;

    if (!(*source = calloc(1, sizeof **source)))
        return GTALLY_FAIL_MEMORY(error);
    const PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceQueueFamilyProperties);
    get_families(vulkan->physical_device, &(uint32_t){MOST_FAMILIES}, (*source)->families);
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    free(source);
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "VK_EXT_primitives_generated_query", NULL};
    return &info;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    *instance = NULL;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters, .attach = attach, .detach = detach, .describe = describe};
    static const gtally_ext_counters counters = {.struct_size = sizeof counters,
                                                 .table = get_table};
    static const gtally_ext_range range = {.struct_size = sizeof range,
                                           .describe = describe_range,
                                           .open = open_sampler,
                                           .close = close_sampler,
                                           .queue_support = queue_support,
                                           .create_pool = create_pool,
                                           .destroy_pool = destroy_pool,
                                           .cmd_open_pool = cmd_open_pool,
                                           .cmd_begin = cmd_begin,
                                           .cmd_end = cmd_end,
                                           .cmd_reset = cmd_reset,
                                           .cmd_copy = cmd_copy,
                                           .read = read_pool,
                                           .decode = decode};
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0   ? (const void *)&adapters
           : strcmp(id, GTALLY_EXT_COUNTERS) == 0 ? (const void *)&counters
           : strcmp(id, GTALLY_EXT_RANGE) == 0    ? (const void *)&range
                                                  : NULL;
}

const gtally_plugin gtally_plugin_entry = {sizeof gtally_plugin_entry,
                                           GTALLY_ABI_VERSION,
                                           "primitives",
                                           "1.0",
                                           "The primitives that draws generate",
                                           create,
                                           destroy,
                                           extension};
