#include "vulkan/inspector_layer/precompiled.h"

#include "vulkan/inspector_layer/log.h"
#include "vulkan/layer_common/cached.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/identity.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

gtally_spirv_copy *gtally_copy_spirv(const void *code, size_t bytes)
{
    gtally_spirv_copy *copy = malloc(sizeof *copy + bytes);
    if (copy)
        memcpy(copy->words, code, copy->bytes = bytes);
    return copy;
}

static uint64_t key_of(const void *data, size_t bytes)
{
    return XXH3_64bits(data, bytes) | 1;
}

static void invert(uint8_t *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)~data[i];
}

static VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleIdentifierEXT(
    VkDevice handle, VkShaderModule module, VkShaderModuleIdentifierEXT *identifier)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    device->common.GetShaderModuleIdentifierEXT(handle, module, identifier);
    const gtally_spirv_copy *code =
        gtally_handle_map_find(&device->base.shader_modules, GTALLY_KEY(module));
    if (code)
        gtally_remember(&device->base, &device->identified,
                        key_of(identifier->identifier, identifier->identifierSize),
                        gtally_copy_spirv(code->words, code->bytes));
}

static VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *info, VkShaderModuleIdentifierEXT *identifier)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    device->common.GetShaderModuleCreateInfoIdentifierEXT(handle, info, identifier);
    gtally_remember(&device->base, &device->identified,
                    key_of(identifier->identifier, identifier->identifierSize),
                    gtally_copy_spirv(info->pCode, info->codeSize));
}

const gtally_spirv_copy *gtally_resolve_identifier(gtally_inspected_device *device,
                                                   VkPipelineShaderStageCreateInfo *stage,
                                                   gtally_arena *arena)
{
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *given = gtally_chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    if (!given || !given->identifierSize)
        return NULL;
    const gtally_spirv_copy *code = gtally_handle_map_find(
        &device->identified, key_of(given->pIdentifier, given->identifierSize));
    if (code || !device->tool->changes_shaders)
        return code;
    VkPipelineShaderStageModuleIdentifierCreateInfoEXT *own =
        gtally_chain_own(arena, &stage->pNext, given->sType);
    uint8_t *spoilt = gtally_arena_copy(arena, given->pIdentifier, given->identifierSize, 1);
    if (own && spoilt) {
        invert(spoilt, own->identifierSize);
        own->pIdentifier = spoilt;
    }
    return NULL;
}

static void keep_stages(gtally_inspected_device *device, uint64_t key, uint64_t object)
{
    const gtally_stages *stages = gtally_handle_map_find(&device->base.pipelines, object);
    if (stages)
        gtally_remember(&device->base, &device->compiled, key, gtally_stages_copy(stages));
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *made)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->common.CreatePipelineBinariesKHR(handle, info, allocator, made);
    if (result != VK_SUCCESS || !info->pipeline || !made->pPipelineBinaries)
        return result;
    gtally_follow_binaries(&device->base, info->pipeline, made);
    keep_stages(
        device,
        gtally_binaries_hash_of(&device->base, made->pPipelineBinaries, made->pipelineBinaryCount),
        GTALLY_KEY(info->pipeline));
    return result;
}

const gtally_stages *gtally_stages_of_binaries(gtally_inspected_device *device,
                                               const VkPipelineBinaryInfoKHR *binaries)
{
    return gtally_handle_map_find(
        &device->compiled,
        gtally_binaries_hash_of(&device->base, binaries->pPipelineBinaries, binaries->binaryCount));
}

/* A program keeps its binaries by these keys, and drops them all when the global one changes. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_GetPipelineKeyKHR(VkDevice handle,
                                                             const VkPipelineCreateInfoKHR *info,
                                                             VkPipelineBinaryKeyKHR *key)
{
    static uint64_t salt;
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->common.GetPipelineKeyKHR(handle, info, key);
    if (result != VK_SUCCESS || !device->tool->changes_shaders)
        return result;
    gtally_lock();
    if (!salt)
        salt = gtally_monotonic_ns() ^ (uint64_t)getpid() << 32;
    gtally_unlock();
    for (size_t i = 0; i < MIN(key->keySize, VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR); i++)
        key->key[i] ^= (uint8_t)(salt >> i % sizeof salt * NBBY);
    return result;
}

/* Inverted, it is no driver's binary, and another process is told that it is incompatible. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_GetShaderBinaryDataEXT(VkDevice handle,
                                                                  VkShaderEXT shader, size_t *bytes,
                                                                  void *data)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->common.GetShaderBinaryDataEXT(handle, shader, bytes, data);
    if (result != VK_SUCCESS || !data)
        return result;
    gtally_follow_shader_binary(&device->base, shader, data, *bytes);
    if (device->tool->changes_shaders)
        invert(data, *bytes);
    keep_stages(device, key_of(data, *bytes), GTALLY_KEY(shader));
    return result;
}

const gtally_stages *gtally_stages_of_binary(gtally_inspected_device *device,
                                             VkShaderCreateInfoEXT *info, gtally_arena *arena)
{
    const gtally_stages *stages =
        gtally_handle_map_find(&device->compiled, key_of(info->pCode, info->codeSize));
    if (!stages || !device->tool->changes_shaders)
        return stages;
    uint8_t *code = gtally_arena_copy(arena, info->pCode, info->codeSize, 1);
    if (gtally_log_memory(code)) {
        invert(code, info->codeSize);
        info->pCode = code;
    }
    return stages;
}

const gtally_hook gtally_precompiled_hooks[] = {
    GTALLY_HOOK(GetShaderModuleIdentifierEXT), GTALLY_HOOK(GetShaderModuleCreateInfoIdentifierEXT),
    GTALLY_HOOK(CreatePipelineBinariesKHR),    GTALLY_HOOK(GetPipelineKeyKHR),
    GTALLY_HOOK(GetShaderBinaryDataEXT),       {0},
};
