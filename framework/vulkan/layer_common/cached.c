#include "vulkan/layer_common/cached.h"

#include "vulkan/layer_common/hook.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

bool gtally_identifiers_are_enabled(const VkDeviceCreateInfo *info)
{
    const VkPhysicalDeviceShaderModuleIdentifierFeaturesEXT *features = gtally_chain_find(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MODULE_IDENTIFIER_FEATURES_EXT);
    return features && features->shaderModuleIdentifier;
}

/* Another thread may be reading the block that is there, so it is never replaced. */
void gtally_remember(gtally_device *device, gtally_handle_map *map, uint64_t key, void *block)
{
    pthread_mutex_lock(&device->cache_lock);
    if (!block || !key || gtally_handle_map_find(map, key) ||
        !gtally_handle_map_put(map, key, block))
        free(block);
    pthread_mutex_unlock(&device->cache_lock);
}

static uint64_t hash_identifier(const VkShaderModuleIdentifierEXT *identifier)
{
    return XXH3_64bits(identifier->identifier,
                       MIN(identifier->identifierSize, sizeof identifier->identifier));
}

void gtally_remember_identifier(gtally_device *device, const VkShaderModuleCreateInfo *code,
                                gtally_module_summary *summary)
{
    if (!device->has_identifiers || !device->beneath.GetShaderModuleCreateInfoIdentifierEXT)
        return;
    VkShaderModuleCreateInfo alone = *code;
    alone.pNext = NULL;
    VkShaderModuleIdentifierEXT identifier = {.sType =
                                                  VK_STRUCTURE_TYPE_SHADER_MODULE_IDENTIFIER_EXT};
    device->beneath.GetShaderModuleCreateInfoIdentifierEXT(device->handle, &alone, &identifier);
    summary->identifier_hash = hash_identifier(&identifier);
    gtally_remember(device, &device->identified_modules, summary->identifier_hash,
                    gtally_copy_summary(summary));
}

uint64_t gtally_identifier_hash_of(const VkPipelineShaderStageCreateInfo *stage)
{
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *given = gtally_chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return given && given->identifierSize ? XXH3_64bits(given->pIdentifier, given->identifierSize)
                                          : 0;
}

uint64_t gtally_binaries_hash_of(const gtally_device *device, const VkPipelineBinaryKHR *binaries,
                                 uint32_t count)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineBinaryDataInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR,
                                                  NULL, binaries[i]};
        VkPipelineBinaryKeyKHR key = {.sType = VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR};
        size_t bytes = 0;
        if (!binaries[i] ||
            device->beneath.GetPipelineBinaryDataKHR(device->handle, &info, &key, &bytes, NULL))
            return 0;
        hash = XXH3_64bits_withSeed(key.key, MIN(key.keySize, sizeof key.key), hash);
    }
    return hash;
}

/* A program may ask with its SPIR-V, and never make a module of that. */
static VKAPI_ATTR void VKAPI_CALL hook_GetShaderModuleCreateInfoIdentifierEXT(
    VkDevice handle, const VkShaderModuleCreateInfo *code, VkShaderModuleIdentifierEXT *identifier)
{
    gtally_device *device = gtally_device_of(handle);
    device->beneath.GetShaderModuleCreateInfoIdentifierEXT(handle, code, identifier);
    const uint64_t hash = hash_identifier(identifier);
    if (gtally_handle_map_find(&device->identified_modules, hash))
        return;
    gtally_module_summary *summary = gtally_summarize_module(code->pCode, code->codeSize);
    if (summary)
        summary->identifier_hash = hash;
    gtally_remember(device, &device->identified_modules, hash, summary);
}

const gtally_hook gtally_cached_hooks[] = {GTALLY_HOOK(GetShaderModuleCreateInfoIdentifierEXT),
                                           {0}};
