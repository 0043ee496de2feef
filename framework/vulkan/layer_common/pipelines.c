/* Finding what a layer keeps of a pipeline or a shader when it is bound, and freeing that when it
 * is destroyed. Creating one is each layer's own business. */
#include "vulkan/layer_common/layer.h"

#include <stdlib.h>
#include <string.h>

bool gtally_device_keep(gtally_handle_map *map, uint64_t key, void *block)
{
    free(gtally_handle_map_take(map, key));
    if (block && gtally_handle_map_put(map, key, block))
        return true;
    free(block);
    return false;
}

#define DESTROY_HOOK(name, type, map, own_map) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, type object, \
                                                  const VkAllocationCallbacks *allocator) \
    { \
        gtally_device *device = gtally_device_of(handle); \
        free(gtally_handle_map_take(&device->map, GTALLY_KEY(object))); \
        free(gtally_handle_map_take(&device->own_map, GTALLY_KEY(object))); \
        device->beneath.name(handle, object, allocator); \
    }
DESTROY_HOOK(DestroyShaderModule, VkShaderModule, shader_modules, module_summaries)
DESTROY_HOOK(DestroyPipeline, VkPipeline, pipelines, identities)
DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, pipelines, identities)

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
    if (point == GTALLY_BIND_GRAPHICS)
        memset(buffer->shaders, 0, sizeof buffer->shaders);
    if (point != GTALLY_BIND_NONE) {
        buffer->identities[point] =
            gtally_handle_map_find(&buffer->device->identities, GTALLY_KEY(pipeline));
        gtally_this_layer.bind_pipeline(
            buffer, point,
            gtally_handle_map_find(&buffer->device->pipelines, GTALLY_KEY(pipeline)));
    }
    buffer->device->beneath.CmdBindPipeline(GTALLY_ARGUMENTS_CmdBindPipeline);
}

static void bind_identity(gtally_command_buffer *buffer, VkShaderStageFlagBits stage, uint64_t key)
{
    struct gtally_identity *identity = gtally_handle_map_find(&buffer->device->identities, key);
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        buffer->identities[GTALLY_BIND_COMPUTE] = identity;
    } else if (stage && __builtin_ctz(stage) < GTALLY_SHADER_SLOTS) {
        buffer->identities[GTALLY_BIND_GRAPHICS] = NULL;
        buffer->shaders[__builtin_ctz(stage)] = identity;
    }
}

/* All are bound before the layer hears of any, so that it sees no half-changed set. */
GTALLY_COMMAND_HOOK(CmdBindShadersEXT)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commandBuffer);
    for (uint32_t i = 0; i < stageCount; i++)
        bind_identity(buffer, pStages[i], pShaders ? GTALLY_KEY(pShaders[i]) : 0);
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
