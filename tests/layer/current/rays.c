#include "layer/current/current.h"

/* Of one shader that generates rays, by a deferred operation. */
static VkPipeline create_pipeline(work_vk *vk, const char *path)
{
    const VkPipelineShaderStageCreateInfo stage =
        load_stage(vk, VK_SHADER_STAGE_RAYGEN_BIT_KHR, path);
    const VkRayTracingShaderGroupCreateInfoKHR group = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .closestHitShader = VK_SHADER_UNUSED_KHR,
        .anyHitShader = VK_SHADER_UNUSED_KHR,
        .intersectionShader = VK_SHADER_UNUSED_KHR};
    const VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .stageCount = 1,
        .pStages = &stage,
        .groupCount = 1,
        .pGroups = &group,
        .layout = vk->layout};
    VkDeferredOperationKHR operation;
    WORK_VK_OK(CALL(vk, vkCreateDeferredOperationKHR, vk->device, NULL, &operation));
    VkPipeline pipeline;
    if (CALL(vk, vkCreateRayTracingPipelinesKHR, vk->device, operation, VK_NULL_HANDLE, 1, &info,
             NULL, &pipeline) == VK_OPERATION_DEFERRED_KHR) {
        puts("deferred");
        WORK_VK_OK(CALL(vk, vkDeferredOperationJoinKHR, vk->device, operation));
        WORK_VK_OK(CALL(vk, vkGetDeferredOperationResultKHR, vk->device, operation));
    }
    CALL(vk, vkDestroyDeferredOperationKHR, vk->device, operation, NULL);
    return pipeline;
}

static void trace(work_vk *vk, VkCommandBuffer commands, const char *path, VkExtent3D size)
{
    enum { HANDLE_BYTES = 32, ALIGNMENT = 64 };
    VkPipeline pipeline = create_pipeline(vk, path);
    const addressed_memory table =
        create_memory(vk, ALIGNMENT + HANDLE_BYTES, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    const size_t start = -table.address % ALIGNMENT;
    WORK_VK_OK(CALL(vk, vkGetRayTracingShaderGroupHandlesKHR, vk->device, pipeline, 0, 1,
                    HANDLE_BYTES, (char *)table.data + start));
    const VkStridedDeviceAddressRegionKHR generation = {table.address + start, HANDLE_BYTES,
                                                        HANDLE_BYTES};
    const VkStridedDeviceAddressRegionKHR none = {0};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    CALL(vk, vkCmdTraceRaysKHR, commands, &generation, &none, &none, &none, size.width, size.height,
         size.depth);
}

void trace_rays(const char *word)
{
    (void)word;
    work_vk *vk =
        create_device(EXTENSIONS("VK_KHR_ray_tracing_pipeline", "VK_KHR_acceleration_structure",
                                 "VK_KHR_deferred_host_operations"),
                      &(VkPhysicalDeviceRayTracingPipelineFeaturesKHR){
                          VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR,
                          .rayTracingPipeline = VK_TRUE});
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    trace(vk, commands, "near.rgen.spv", (VkExtent3D){4, 3, 2});
    trace(vk, commands, "far.rgen.spv", (VkExtent3D){5, 1, 1});
    work_vk_run(vk, commands);
}
