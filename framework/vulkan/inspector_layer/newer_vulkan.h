/* The parts of Vulkan 1.4 that the tools follow, for headers that lack them. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_NEWER_VULKAN_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_NEWER_VULKAN_H

#include "vulkan/registry/newer_vulkan.h"

typedef void(VKAPI_PTR *PFN_vkCmdEndRendering2)(VkCommandBuffer, const void *);

#ifndef VK_VERSION_1_4
enum { VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO = 1000470006 };

typedef struct VkBufferUsageFlags2CreateInfo {
    VkStructureType sType;
    const void *pNext;
    VkFlags64 usage;
} VkBufferUsageFlags2CreateInfo;

typedef struct VkBindDescriptorSetsInfo {
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet;
    uint32_t descriptorSetCount;
    const VkDescriptorSet *pDescriptorSets;
    uint32_t dynamicOffsetCount;
    const uint32_t *pDynamicOffsets;
} VkBindDescriptorSetsInfo;

typedef struct VkPushConstantsInfo {
    VkStructureType sType;
    const void *pNext;
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    uint32_t offset;
    uint32_t size;
    const void *pValues;
} VkPushConstantsInfo;

typedef struct VkPushDescriptorSetInfo {
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t set;
    uint32_t descriptorWriteCount;
    const VkWriteDescriptorSet *pDescriptorWrites;
} VkPushDescriptorSetInfo;

typedef struct VkPushDescriptorSetWithTemplateInfo {
    VkStructureType sType;
    const void *pNext;
    VkDescriptorUpdateTemplate descriptorUpdateTemplate;
    VkPipelineLayout layout;
    uint32_t set;
    const void *pData;
} VkPushDescriptorSetWithTemplateInfo;

typedef PFN_vkCmdPushDescriptorSetKHR PFN_vkCmdPushDescriptorSet;
typedef PFN_vkCmdPushDescriptorSetWithTemplateKHR PFN_vkCmdPushDescriptorSetWithTemplate;
typedef void(VKAPI_PTR *PFN_vkCmdBindIndexBuffer2)(VkCommandBuffer, VkBuffer, VkDeviceSize,
                                                   VkDeviceSize, VkIndexType);
typedef void(VKAPI_PTR *PFN_vkCmdBindDescriptorSets2)(VkCommandBuffer,
                                                      const VkBindDescriptorSetsInfo *);
typedef void(VKAPI_PTR *PFN_vkCmdPushConstants2)(VkCommandBuffer, const VkPushConstantsInfo *);
typedef void(VKAPI_PTR *PFN_vkCmdPushDescriptorSet2)(VkCommandBuffer,
                                                     const VkPushDescriptorSetInfo *);
typedef void(VKAPI_PTR *PFN_vkCmdPushDescriptorSetWithTemplate2)(
    VkCommandBuffer, const VkPushDescriptorSetWithTemplateInfo *);
#endif

#endif
