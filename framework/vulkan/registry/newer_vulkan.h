/* The parts of Vulkan that the layer follows and that header version 239 lacks. */
#ifndef GTALLY_VULKAN_REGISTRY_NEWER_VULKAN_H
#define GTALLY_VULKAN_REGISTRY_NEWER_VULKAN_H

#include <vulkan/vulkan_core.h>

enum {
    GTALLY_STRUCTURE_TYPE_FRAME_BOUNDARY = 1000375001,
    GTALLY_FRAME_BOUNDARY_END_BIT = 1,
    GTALLY_OBJECT_TYPE_SHADER = 1000482000,
    GTALLY_RENDERING_CONTENTS_INLINE_BIT = 0x10
};

/* The start of VkFrameBoundaryEXT. */
typedef struct gtally_frame_boundary {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
} gtally_frame_boundary;

#ifndef VK_EXT_shader_object
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)

typedef struct VkShaderCreateInfoEXT {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    uint32_t codeType;
    size_t codeSize;
    const void *pCode;
    const char *pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout *pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange *pPushConstantRanges;
    const VkSpecializationInfo *pSpecializationInfo;
} VkShaderCreateInfoEXT;

typedef VkResult(VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice, uint32_t,
                                                    const VkShaderCreateInfoEXT *,
                                                    const VkAllocationCallbacks *, VkShaderEXT *);
typedef void(VKAPI_PTR *PFN_vkDestroyShaderEXT)(VkDevice, VkShaderEXT,
                                                const VkAllocationCallbacks *);
typedef void(VKAPI_PTR *PFN_vkCmdBindShadersEXT)(VkCommandBuffer, uint32_t,
                                                 const VkShaderStageFlagBits *,
                                                 const VkShaderEXT *);
#endif

#ifndef VK_EXT_fragment_density_map_offset
typedef void(VKAPI_PTR *PFN_vkCmdEndRendering2EXT)(VkCommandBuffer, const void *);
#endif
#ifndef VK_KHR_maintenance10
typedef void(VKAPI_PTR *PFN_vkCmdEndRendering2KHR)(VkCommandBuffer, const void *);
#endif

#endif
