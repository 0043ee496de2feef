/* Pipeline statistics. Vulkan forbids a mesh draw while the vertex pipeline's statistics are being
 * counted, and two such queries at once. So where a device can draw meshes, those draws take their
 * queries from a set of their own if need be. An event's id is its bit's position. */
#include "sampler.h"

#define ROW(counter, event, bit, repeats, description) \
    { \
        (counter), (event), __builtin_ctz(VK_QUERY_PIPELINE_STATISTIC_##bit), (repeats), "count", \
            (description), GTALLY_COMBINE_SUM \
    }

/* On a GPU, vertex reuse and early depth tests depend on how the work was scheduled. */
static const counter_row rows[] = {
    ROW("input.vertices", "input_vertices", INPUT_ASSEMBLY_VERTICES_BIT, ALWAYS_REPEATS,
        "Vertices read by input assembly."),
    ROW("input.primitives", "input_primitives", INPUT_ASSEMBLY_PRIMITIVES_BIT, ALWAYS_REPEATS,
        "Primitives made by input assembly."),
    ROW("vertex.invocations", "vertex_invocations", VERTEX_SHADER_INVOCATIONS_BIT, REPEATS_ON_CPU,
        "Vertex shader invocations."),
    ROW("tessellation.patches", "tessellation_patches", TESSELLATION_CONTROL_SHADER_PATCHES_BIT,
        ALWAYS_REPEATS, "Patches processed by the tessellation control shader."),
    ROW("tessellation.invocations", "tessellation_invocations",
        TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT, REPEATS_ON_CPU,
        "Tessellation evaluation shader invocations."),
    ROW("geometry.invocations", "geometry_invocations", GEOMETRY_SHADER_INVOCATIONS_BIT,
        ALWAYS_REPEATS, "Geometry shader invocations."),
    ROW("geometry.primitives", "geometry_primitives", GEOMETRY_SHADER_PRIMITIVES_BIT,
        ALWAYS_REPEATS, "Primitives made by the geometry shader."),
    ROW("clipping.invocations", "clipping_invocations", CLIPPING_INVOCATIONS_BIT, ALWAYS_REPEATS,
        "Primitives that reached clipping."),
    ROW("clipping.primitives", "clipping_primitives", CLIPPING_PRIMITIVES_BIT, ALWAYS_REPEATS,
        "Primitives that left clipping."),
    ROW("fragment.invocations", "fragment_invocations", FRAGMENT_SHADER_INVOCATIONS_BIT,
        REPEATS_ON_CPU, "Fragment shader invocations. A driver may count helper invocations too."),
    ROW("compute.invocations", "compute_invocations", COMPUTE_SHADER_INVOCATIONS_BIT,
        ALWAYS_REPEATS, "Compute shader invocations."),
};

static const counter_row mesh_rows[] = {
    ROW("task.invocations", "task_invocations", TASK_SHADER_INVOCATIONS_BIT_EXT, ALWAYS_REPEATS,
        "Task shader invocations."),
    ROW("mesh.invocations", "mesh_invocations", MESH_SHADER_INVOCATIONS_BIT_EXT, ALWAYS_REPEATS,
        "Mesh shader invocations."),
};

#define BIT(name) VK_QUERY_PIPELINE_STATISTIC_##name

enum {
    COMPUTE_STATISTICS = BIT(COMPUTE_SHADER_INVOCATIONS_BIT),
    MESH_STATISTICS = BIT(TASK_SHADER_INVOCATIONS_BIT_EXT) | BIT(MESH_SHADER_INVOCATIONS_BIT_EXT),
    /* These may be counted during any work. */
    COMMON_STATISTICS = BIT(FRAGMENT_SHADER_INVOCATIONS_BIT) | COMPUTE_STATISTICS,
    VERTEX_STATISTICS = ~(COMMON_STATISTICS | MESH_STATISTICS),
    CLIPPING_STATISTICS = BIT(CLIPPING_INVOCATIONS_BIT) | BIT(CLIPPING_PRIMITIVES_BIT)
};

/* What a pass counts on a queue family. */
typedef struct statistics_plan {
    VkQueryPipelineStatisticFlags wanted;
    VkQueryPipelineStatisticFlags counted[MESH_SET + 1]; /* 0 for a set that is not made */
    slot_layout layouts[MESH_SET + 1];
} statistics_plan;

static statistics_plan plan_on(const gtally_range_sampler *sampler, uint32_t family)
{
    statistics_plan plan = {0};
    for (uint32_t i = 0; i < sampler->event_count; i++)
        plan.wanted |= 1U << sampler->events[i];
    const VkQueueFlags queue = capabilities_family(&sampler->source->adapter, family).queueFlags;
    plan.wanted &= (queue & VK_QUEUE_GRAPHICS_BIT ? ~COMPUTE_STATISTICS : 0) |
                   (queue & VK_QUEUE_COMPUTE_BIT ? COMPUTE_STATISTICS : 0);
    const VkQueryPipelineStatisticFlags during_meshes =
        plan.wanted & (COMMON_STATISTICS | (sampler->has_optional_need ? MESH_STATISTICS : 0));
    if (plan.wanted & VERTEX_STATISTICS) {
        plan.counted[PLAIN_SET] = plan.wanted & ~MESH_STATISTICS;
        plan.counted[MESH_SET] = sampler->has_mesh_draws ? during_meshes : 0;
    } else {
        plan.counted[PLAIN_SET] = during_meshes;
    }

    uint32_t words = 0;
    for (int set = PLAIN_SET; set <= MESH_SET; set++) {
        plan.layouts[set].first = words;
        plan.layouts[set].count = (uint32_t)__builtin_popcount(plan.counted[set]);
        words += plan.counted[set] ? plan.layouts[set].count + 1 : 0;
    }
    plan.layouts[PLAIN_SET].slot_words = plan.layouts[MESH_SET].slot_words = words;
    return plan;
}

static void queue_support(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const statistics_plan plan = plan_on(sampler, family);
    const gtally_work plain = GTALLY_WORK_DRAW | GTALLY_WORK_DISPATCH;
    support->slot_bytes = plan.layouts[PLAIN_SET].slot_words * sizeof(uint64_t);
    support->irrelevant_work = GTALLY_WORK_ANY;
    if (!plan.wanted)
        return;
    support->irrelevant_work = GTALLY_WORK_RAYS | GTALLY_WORK_TRANSFER | GTALLY_WORK_PASS;
    if (!(plan.wanted & (COMMON_STATISTICS | MESH_STATISTICS | CLIPPING_STATISTICS)))
        support->irrelevant_work |= GTALLY_WORK_MESH_DRAW;
    if (plan.counted[PLAIN_SET])
        support->measured_work = plain;
    else
        support->irrelevant_work |= plain | GTALLY_WORK_OTHER;
    if (plan.counted[PLAIN_SET] && !(plan.wanted & VERTEX_STATISTICS))
        support->measured_work |= GTALLY_WORK_MESH_DRAW | GTALLY_WORK_GENERATED;
    if (plan.counted[MESH_SET]) {
        support->measured_work |= GTALLY_WORK_MESH_DRAW;
        support->flags |= GTALLY_QUEUE_MESH_APART;
    }
}

static VkResult fill_pool(gtally_pool *pool)
{
    const statistics_plan plan = plan_on(pool->sampler, pool->family);
    VkResult result = VK_SUCCESS;
    for (uint32_t set = PLAIN_SET; set <= MESH_SET && result == VK_SUCCESS; set++) {
        const VkQueryPoolCreateInfo info = {.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                            .pipelineStatistics = plan.counted[set]};
        if (plan.counted[set])
            result = pool_create_set(pool, set, plan.layouts[set].first * sizeof(uint64_t), info);
    }
    return result;
}

static void decode(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span)
{
    (void)span;
    const statistics_plan plan = plan_on(sampler, sample->queue_family);
    const bool is_mesh = sample->flags & GTALLY_SAMPLE_MESH_DRAWS;
    const int set = is_mesh && plan.counted[MESH_SET] ? MESH_SET : PLAIN_SET;
    for (uint32_t i = 0; i < sampler->event_count; i++) {
        const uint32_t bit = 1U << sampler->events[i];
        if (plan.counted[set] & bit)
            values[i] = sample_sum(sample, plan.layouts[set],
                                   __builtin_popcount(plan.counted[set] & (bit - 1)));
        else
            values[i] =
                gtally_raw_missing(is_mesh && (bit & (MESH_STATISTICS | CLIPPING_STATISTICS))
                                       ? GTALLY_MISSING_UNSUPPORTED
                                       : GTALLY_MISSING_NOT_APPLICABLE);
    }
}

static void add_mesh_needs(const capabilities *adapter, sampler_entry *entry)
{
    gtally_need need = {.flags = GTALLY_NEED_OPTIONAL | GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION,
                        .extension = VK_NV_MESH_SHADER_EXTENSION_NAME};
    if (adapter->nv_mesh_shaders)
        entry->mesh_needs |= source_add_need(entry, need);
    need.extension = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    if (adapter->mesh_shaders)
        entry->mesh_needs |= source_add_need(entry, need);
    need.feature_name = "meshShaderQueries";
    need.feature =
        FEATURE(VkPhysicalDeviceMeshShaderFeaturesEXT,
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, meshShaderQueries);
    if (adapter->mesh_statistics)
        entry->optional_need = source_add_need(entry, need);
}

bool statistics_add(gtally_source *source)
{
    static const sampler_kind kind = {
        .queue_support = queue_support, .fill_pool = fill_pool, .decode = decode};
    sampler_entry *entry = source_add_sampler(source, &kind, "statistics", "statistics",
                                              VK_QUERY_TYPE_PIPELINE_STATISTICS);
    /* A query drains a GPU's pipe. A CPU driver has drained its own for the timestamp already. */
    entry->info->flags = source->adapter.runs_on_cpu ? 0 : GTALLY_SAMPLER_COSTLY;
    if (source->adapter.statistics) {
        source_add_need(entry, (gtally_need){.feature_name = "pipelineStatisticsQuery",
                                             .feature = CORE_FEATURE(pipelineStatisticsQuery)});
    } else {
        entry->info->unavailable = GTALLY_MISSING_UNSUPPORTED;
        entry->info->problem =
            "the driver lacks the feature pipelineStatisticsQuery; try a newer one";
    }
    add_mesh_needs(&source->adapter, entry);
    if (!source_add_counters(source, entry, "pipeline", rows, GTALLY_COUNT_OF(rows)))
        return false;
    if (!source->adapter.mesh_statistics)
        return true;
    source_add_block(source, entry, "mesh_statistics");
    return source_add_counters(source, entry, "pipeline", mesh_rows, GTALLY_COUNT_OF(mesh_rows));
}
