/* Ray-tracing pipelines: as the program put them together, or else a library of the stages, in
 * which a driver compiles each by itself. */
#include "shader/compiler/pipeline.h"

#define GROUP(name) VK_RAY_TRACING_SHADER_GROUP_TYPE_##name##_KHR

typedef struct group_row {
    uint32_t type, general, closest_hit, any_hit, intersection;
} group_row;

static group_row group_of_one(VkShaderStageFlagBits stage, uint32_t index)
{
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    switch (stage) {
    case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR:
        return (group_row){GROUP(TRIANGLES_HIT_GROUP), none, index, none, none};
    case VK_SHADER_STAGE_ANY_HIT_BIT_KHR:
        return (group_row){GROUP(TRIANGLES_HIT_GROUP), none, none, index, none};
    case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
        return (group_row){GROUP(PROCEDURAL_HIT_GROUP), none, none, none, index};
    default:
        return (group_row){GROUP(GENERAL), index, none, none, none};
    }
}

/* `given` is NULL for a group for each stage. */
static void add_groups(pipeline_job *job, const json_t *given,
                       VkRayTracingPipelineCreateInfoKHR *info)
{
    info->groupCount = info->stageCount;
    const group_row *rows =
        given ? pipeline_rows(job, given, sizeof *rows, &info->groupCount) : NULL;
    VkRayTracingShaderGroupCreateInfoKHR *groups =
        GTALLY_ARENA_NEW(&job->arena, VkRayTracingShaderGroupCreateInfoKHR, info->groupCount);
    for (uint32_t i = 0; groups && i < info->groupCount; i++) {
        const group_row row = rows ? rows[i] : group_of_one(info->pStages[i].stage, i);
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = row.type,
            .generalShader = row.general,
            .closestHitShader = row.closest_hit,
            .anyHitShader = row.any_hit,
            .intersectionShader = row.intersection};
    }
    info->pGroups = groups;
}

static VkResult create(pipeline_job *job, VkRayTracingPipelineCreateInfoKHR info,
                       const json_t *groups, VkPipeline *made)
{
    add_groups(job, groups, &info);
    info.pNext = pipeline_with_flags(job, info.flags, info.pNext);
    return job->arena.failed
               ? VK_ERROR_OUT_OF_HOST_MEMORY
               : job->device->CreateRayTracingPipelinesKHR(job->device->handle, VK_NULL_HANDLE,
                                                           VK_NULL_HANDLE, 1, &info, NULL, made);
}

VkResult pipeline_create_rays(pipeline_job *job, const pipeline_request *request)
{
    /* RADV raises both sizes to what the shaders declare. */
    const VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR,
        .maxPipelineRayPayloadSize = gtally_json_word(job->state, "ray_payload_bytes"),
        .maxPipelineRayHitAttributeSize = gtally_json_word(job->state, "hit_attribute_bytes")};
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .pNext = request->chain,
        .flags = request->flags | VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
        .stageCount = job->stage_count,
        .pStages = request->stages,
        .maxPipelineRayRecursionDepth = pipeline_state_word(job, "ray_recursion", 1),
        .pLibraryInterface = &interface,
        .layout = job->layout};
    const json_t *parts = json_object_get(job->state, "ray_parts");
    if (!json_array_size(parts))
        return create(job, info, NULL, &job->pipeline);

    const json_t *own = json_array_get(parts, 0);
    uint32_t first = gtally_json_word(own, "stages");
    VkResult result = first <= job->stage_count ? VK_SUCCESS : VK_ERROR_UNKNOWN;
    for (size_t i = 1; result == VK_SUCCESS && i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i);
        info.stageCount = gtally_json_word(part, "stages");
        info.pStages = request->stages + first;
        if (info.stageCount > job->stage_count - first || job->library_count == MAX_STAGES)
            return VK_ERROR_UNKNOWN;
        first += info.stageCount;
        if (info.stageCount)
            result = create(job, info, json_object_get(part, "groups"),
                            &job->libraries[job->library_count++]);
    }
    const VkPipelineLibraryCreateInfoKHR libraries = pipeline_libraries(job);
    info.flags = request->flags;
    info.stageCount = gtally_json_word(own, "stages");
    info.pStages = request->stages;
    info.pLibraryInfo = libraries.libraryCount ? &libraries : NULL;
    if (!json_object_get(job->state, "ray_payload_bytes") && !libraries.libraryCount)
        info.pLibraryInterface = NULL;
    return result == VK_SUCCESS ? create(job, info, json_object_get(own, "groups"), &job->pipeline)
                                : result;
}
