/* Times the creation of pipelines and shaders. These hooks go around those that learn what is
 * created, since the program waits for both. */
#include "vulkan/profiler_layer/calls/timer.h"
#include "vulkan/profiler_layer/hooks.h"

static PFN_vkVoidFunction inner_hook(const char *name)
{
    return gtally_hook_find((const gtally_hook *const[]){gtally_measured_pipeline_hooks, NULL},
                            name);
}

#define CREATE(name, type, handle, ...) \
    gtally_call_timer timer = gtally_call_begin(gtally_measured_device_of(handle), type); \
    const VkResult result = ((PFN_vk##name)inner_hook("vk" #name))(handle, __VA_ARGS__); \
    gtally_call_end(&timer); \
    return result

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    CREATE(CreateShaderModule, GTALLY_CALL_SHADER_MODULE, handle, info, allocator, made);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *made)
{
    CREATE(CreateShadersEXT, GTALLY_CALL_SHADERS, handle, count, infos, allocator, made);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *infos,
                            const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    CREATE(CreateComputePipelines, GTALLY_CALL_COMPUTE_PIPELINES, handle, cache, count, infos,
           allocator, made);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    CREATE(CreateGraphicsPipelines, GTALLY_CALL_GRAPHICS_PIPELINES, handle, cache, count, infos,
           allocator, made);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR deferred, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *made)
{
    CREATE(CreateRayTracingPipelinesKHR, GTALLY_CALL_RAY_TRACING_PIPELINES, handle, deferred, cache,
           count, infos, allocator, made);
}

const gtally_hook gtally_creation_hooks[] = {
    GTALLY_HOOK(CreateShaderModule),           GTALLY_HOOK(CreateShadersEXT),
    GTALLY_HOOK(CreateComputePipelines),       GTALLY_HOOK(CreateGraphicsPipelines),
    GTALLY_HOOK(CreateRayTracingPipelinesKHR), {0},
};
