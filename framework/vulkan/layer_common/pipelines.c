/* Finding what a layer keeps of a pipeline or a shader when it is bound, and freeing that when it
 * is destroyed. Creating one is each layer's own business. */
#include "vulkan/layer_common/layer.h"

#include <stdlib.h>

bool gtally_device_keep(gtally_handle_map *map, uint64_t key, void *block)
{
    free(gtally_handle_map_take(map, key));
    if (block && gtally_handle_map_put(map, key, block))
        return true;
    free(block);
    return false;
}

#define DESTROY_HOOK(name, type, map) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, type object, \
                                                  const VkAllocationCallbacks *allocator) \
    { \
        gtally_device *device = gtally_device_of(handle); \
        free(gtally_handle_map_take(&device->map, GTALLY_KEY(object))); \
        device->beneath.name(handle, object, allocator); \
    }
DESTROY_HOOK(DestroyShaderModule, VkShaderModule, shader_modules)
DESTROY_HOOK(DestroyPipeline, VkPipeline, pipelines)
DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, pipelines)

gtally_bind_point gtally_bind_point_of(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? GTALLY_BIND_GRAPHICS
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? GTALLY_BIND_COMPUTE
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? GTALLY_BIND_RAYS
                                                             : GTALLY_BIND_NONE;
}

GTALLY_COMMAND_HOOK(CmdBindPipeline)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commandBuffer);
    const gtally_bind_point point = gtally_bind_point_of(pipelineBindPoint);
    if (point != GTALLY_BIND_NONE)
        gtally_this_layer.bind_pipeline(
            buffer, point,
            gtally_handle_map_find(&buffer->device->pipelines, GTALLY_KEY(pipeline)));
    buffer->device->beneath.CmdBindPipeline(GTALLY_ARGUMENTS_CmdBindPipeline);
}

GTALLY_COMMAND_HOOK(CmdBindShadersEXT)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commandBuffer);
    for (uint32_t i = 0; i < stageCount; i++) {
        const uint64_t key = pShaders ? GTALLY_KEY(pShaders[i]) : 0;
        gtally_this_layer.bind_shader(buffer, pStages[i],
                                      gtally_handle_map_find(&buffer->device->pipelines, key));
    }
    buffer->device->beneath.CmdBindShadersEXT(GTALLY_ARGUMENTS_CmdBindShadersEXT);
}

const gtally_hook gtally_pipeline_hooks[] = {
    GTALLY_HOOK(DestroyShaderModule), GTALLY_HOOK(DestroyPipeline),   GTALLY_HOOK(DestroyShaderEXT),
    GTALLY_HOOK(CmdBindPipeline),     GTALLY_HOOK(CmdBindShadersEXT), {0},
};
