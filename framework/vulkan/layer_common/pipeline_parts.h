/* Which parts of a VkGraphicsPipelineCreateInfo count. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_PIPELINE_PARTS_H
#define GTALLY_VULKAN_LAYER_COMMON_PIPELINE_PARTS_H

#include "vulkan/layer_common/dispatch.h"
#include "vulkan/queries/chain.h"

/* For any kind of pipeline. Wider flags in the chain take the place of the others. */
static inline uint64_t gtally_pipeline_flags(const void *chain, VkPipelineCreateFlags flags)
{
    const VkPipelineCreateFlags2CreateInfo *wider =
        gtally_chain_find(chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return wider ? wider->flags : flags;
}

static inline bool gtally_is_library(const void *chain, VkPipelineCreateFlags flags)
{
    return gtally_pipeline_flags(chain, flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

static inline const VkPipelineLibraryCreateInfoKHR *
gtally_libraries_of(const VkGraphicsPipelineCreateInfo *info)
{
    return gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

static inline VkGraphicsPipelineLibraryFlagsEXT
gtally_parts_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineLibraryCreateInfoKHR *libraries = gtally_libraries_of(info);
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags;
    if (gtally_is_library(info->pNext, info->flags) || (libraries && libraries->libraryCount))
        return 0;
    return VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
           VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT |
           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
}

/* The stages of a library that has no shaders are ignored, and may point anywhere. */
static inline uint32_t gtally_stage_count_of(const VkGraphicsPipelineCreateInfo *info)
{
    return gtally_parts_of(info) & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                                    VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT)
               ? info->stageCount
               : 0;
}

static inline bool gtally_is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        if (info->pDynamicState->pDynamicStates[i] == state)
            return true;
    }
    return false;
}

/* If so, all that it says of fragments is ignored. */
static inline bool gtally_discards_primitives(const VkGraphicsPipelineCreateInfo *info)
{
    return gtally_parts_of(info) & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT &&
           !gtally_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) &&
           info->pRasterizationState && info->pRasterizationState->rasterizerDiscardEnable;
}

#endif
