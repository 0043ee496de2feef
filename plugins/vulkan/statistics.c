/* Pipeline statistics. Vulkan forbids a mesh draw while the vertex pipeline's statistics are being
 * counted, so the mesh stages have a sampler of their own. An event's id is its bit's position. */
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

static const VkQueryPipelineStatisticFlags compute_statistics =
    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

/* Those that a mesh draw moves, and may be counted during one. */
static const VkQueryPipelineStatisticFlags mesh_safe_statistics =
    VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT |
    VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;

static VkQueryPipelineStatisticFlags counted_on(const gtally_range_sampler *sampler,
                                                uint32_t family)
{
    VkQueryPipelineStatisticFlags wanted = 0;
    for (uint32_t i = 0; i < sampler->event_count; i++)
        wanted |= 1U << sampler->events[i];
    const VkQueueFlags queue = capabilities_family(&sampler->source->adapter, family).queueFlags;
    return wanted & ((queue & VK_QUEUE_GRAPHICS_BIT ? ~compute_statistics : 0) |
                     (queue & VK_QUEUE_COMPUTE_BIT ? compute_statistics : 0));
}

static uint32_t slot_bytes(VkQueryPipelineStatisticFlags counted)
{
    return (uint32_t)((__builtin_popcount(counted) + 1) * sizeof(uint64_t));
}

static void queue_support(const gtally_range_sampler *sampler, uint32_t family,
                          gtally_queue_support *support)
{
    const VkQueryPipelineStatisticFlags counted = counted_on(sampler, family);
    support->slot_bytes = slot_bytes(counted);
    support->irrelevant_work = GTALLY_WORK_ANY;
    if (!counted)
        return;
    support->measured_work = GTALLY_WORK_DRAW | GTALLY_WORK_DISPATCH;
    if (!(counted & ~mesh_safe_statistics))
        support->measured_work |= GTALLY_WORK_MESH_DRAW | GTALLY_WORK_GENERATED;
    support->irrelevant_work = GTALLY_WORK_RAYS | GTALLY_WORK_TRANSFER | GTALLY_WORK_PASS;
}

static void mesh_queue_support(const gtally_range_sampler *sampler, uint32_t family,
                               gtally_queue_support *support)
{
    const VkQueryPipelineStatisticFlags counted = counted_on(sampler, family);
    support->slot_bytes = slot_bytes(counted);
    support->measured_work = counted && sampler->has_optional_need ? GTALLY_WORK_MESH_DRAW : 0;
    support->irrelevant_work = GTALLY_WORK_ANY & ~(GTALLY_WORK_MESH_DRAW | GTALLY_WORK_GENERATED);
}

static VkResult fill_pool(gtally_pool *pool)
{
    return pool_create_set(
        pool, 0, 0,
        (VkQueryPoolCreateInfo){.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                .pipelineStatistics = counted_on(pool->sampler, pool->family)});
}

static void decode(const gtally_range_sampler *sampler, const gtally_sample_bytes *sample,
                   double *values, gtally_span *span)
{
    (void)span;
    const VkQueryPipelineStatisticFlags counted = counted_on(sampler, sample->queue_family);
    for (uint32_t i = 0; i < sampler->event_count; i++) {
        const uint32_t bit = 1U << sampler->events[i];
        values[i] = counted & bit ? sample_sum(sample, __builtin_popcount(counted),
                                               __builtin_popcount(counted & (bit - 1)))
                                  : gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE);
    }
}

static sampler_entry *add_sampler(gtally_source *source, const sampler_kind *kind, const char *name)
{
    sampler_entry *entry =
        source_add_sampler(source, kind, name, name, VK_QUERY_TYPE_PIPELINE_STATISTICS);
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
    return entry;
}

bool statistics_add(gtally_source *source)
{
    static const sampler_kind kind = {
        .queue_support = queue_support, .fill_pool = fill_pool, .decode = decode};
    static const sampler_kind mesh_kind = {
        .queue_support = mesh_queue_support, .fill_pool = fill_pool, .decode = decode};

    if (!source_add_counters(source, add_sampler(source, &kind, "statistics"), "pipeline", rows,
                             GTALLY_COUNT_OF(rows)))
        return false;
    if (!source->adapter.mesh_statistics)
        return true;
    sampler_entry *mesh = add_sampler(source, &mesh_kind, "mesh_statistics");
    mesh->optional_need = source_add_need(
        mesh, (gtally_need){
                  .flags = GTALLY_NEED_OPTIONAL | GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION,
                  .extension = VK_EXT_MESH_SHADER_EXTENSION_NAME,
                  .feature_name = "meshShaderQueries",
                  .feature = FEATURE(VkPhysicalDeviceMeshShaderFeaturesEXT,
                                     VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
                                     meshShaderQueries),
              });
    return source_add_counters(source, mesh, "pipeline", mesh_rows, GTALLY_COUNT_OF(mesh_rows));
}
