/* Made by generate.py from the Vulkan registry, copyright The Khronos Group Inc.
 * (Apache-2.0 OR MIT). Do not edit. */
// clang-format off
#pragma once
#if VK_HEADER_VERSION < 363
#undef VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT
#define VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT (0x80000000)
#undef VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR
#define VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR ((VkDeviceQueueCreateFlagBits)0x4)
#undef VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT
#define VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT (9)
#undef VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR
#define VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR (0x80000000)
#undef VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT
#define VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT (0x1000000000)
#undef VK_SHADER_CODE_TYPE_BINARY_EXT
#define VK_SHADER_CODE_TYPE_BINARY_EXT (0)
#undef VK_SHADER_CODE_TYPE_SPIRV_EXT
#define VK_SHADER_CODE_TYPE_SPIRV_EXT (1)
#undef VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO
#define VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO ((VkStructureType)1000470006)
#undef VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_IMAGE_INFO_KHR
#define VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_IMAGE_INFO_KHR ((VkStructureType)1000318003)
#undef VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_INFO_KHR
#define VK_STRUCTURE_TYPE_COPY_DEVICE_MEMORY_INFO_KHR ((VkStructureType)1000318001)
#undef VK_STRUCTURE_TYPE_DEVICE_MEMORY_COPY_KHR
#define VK_STRUCTURE_TYPE_DEVICE_MEMORY_COPY_KHR ((VkStructureType)1000318000)
#undef VK_STRUCTURE_TYPE_DEVICE_MEMORY_IMAGE_COPY_KHR
#define VK_STRUCTURE_TYPE_DEVICE_MEMORY_IMAGE_COPY_KHR ((VkStructureType)1000318002)
#undef VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT
#define VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT ((VkStructureType)1000572004)
#undef VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT
#define VK_STRUCTURE_TYPE_GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT ((VkStructureType)1000572002)
#undef VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT
#define VK_STRUCTURE_TYPE_GENERATED_COMMANDS_PIPELINE_INFO_EXT ((VkStructureType)1000572013)
#undef VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT
#define VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT ((VkStructureType)1000572006)
#undef VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT
#define VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT ((VkStructureType)1000572007)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_FEATURES_EXT ((VkStructureType)1000135009)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_ADDRESS_COMMANDS_FEATURES_KHR
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_ADDRESS_COMMANDS_FEATURES_KHR ((VkStructureType)1000318006)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_FEATURES_EXT
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_FEATURES_EXT ((VkStructureType)1000572000)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INTERNALLY_SYNCHRONIZED_QUEUES_FEATURES_KHR
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_INTERNALLY_SYNCHRONIZED_QUEUES_FEATURES_KHR ((VkStructureType)1000504000)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES ((VkStructureType)1000470000)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_BINARY_FEATURES_KHR ((VkStructureType)1000483000)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_OBJECT_FEATURES_EXT ((VkStructureType)1000482000)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_CREATE_INFO_KHR ((VkStructureType)1000483001)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR ((VkStructureType)1000483006)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_HANDLES_INFO_KHR ((VkStructureType)1000483009)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR ((VkStructureType)1000483002)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR ((VkStructureType)1000483003)
#undef VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO
#define VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO ((VkStructureType)1000470005)
#undef VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT
#define VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT ((VkStructureType)1000482002)
#define VkBufferUsageFlags2 gtally_VkBufferUsageFlags2
typedef VkFlags64 VkBufferUsageFlags2;
#define VkBufferUsageFlags2CreateInfo gtally_VkBufferUsageFlags2CreateInfo
typedef struct VkBufferUsageFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferUsageFlags2 usage;
} VkBufferUsageFlags2CreateInfo;
#define VkDeviceAddressRangeKHR gtally_VkDeviceAddressRangeKHR
typedef struct VkDeviceAddressRangeKHR {
    VkDeviceAddress address;
    VkDeviceSize size;
} VkDeviceAddressRangeKHR;
#define VkAddressCommandFlagsKHR gtally_VkAddressCommandFlagsKHR
typedef VkFlags VkAddressCommandFlagsKHR;
#define VkDeviceMemoryImageCopyKHR gtally_VkDeviceMemoryImageCopyKHR
typedef struct VkDeviceMemoryImageCopyKHR {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
    uint32_t addressRowLength;
    uint32_t addressImageHeight;
    VkImageSubresourceLayers imageSubresource;
    VkImageLayout imageLayout;
    VkOffset3D imageOffset;
    VkExtent3D imageExtent;
} VkDeviceMemoryImageCopyKHR;
#define VkCopyDeviceMemoryImageInfoKHR gtally_VkCopyDeviceMemoryImageInfoKHR
typedef struct VkCopyDeviceMemoryImageInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkImage image;
    uint32_t regionCount;
    const VkDeviceMemoryImageCopyKHR* pRegions;
} VkCopyDeviceMemoryImageInfoKHR;
#define VkDeviceMemoryCopyKHR gtally_VkDeviceMemoryCopyKHR
typedef struct VkDeviceMemoryCopyKHR {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeKHR srcRange;
    VkAddressCommandFlagsKHR srcFlags;
    VkDeviceAddressRangeKHR dstRange;
    VkAddressCommandFlagsKHR dstFlags;
} VkDeviceMemoryCopyKHR;
#define VkCopyDeviceMemoryInfoKHR gtally_VkCopyDeviceMemoryInfoKHR
typedef struct VkCopyDeviceMemoryInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t regionCount;
    const VkDeviceMemoryCopyKHR* pRegions;
} VkCopyDeviceMemoryInfoKHR;
#define VkIndirectExecutionSetEXT gtally_VkIndirectExecutionSetEXT
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkIndirectExecutionSetEXT)
#define VkIndirectCommandsLayoutEXT gtally_VkIndirectCommandsLayoutEXT
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkIndirectCommandsLayoutEXT)
#define VkGeneratedCommandsInfoEXT gtally_VkGeneratedCommandsInfoEXT
typedef struct VkGeneratedCommandsInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags shaderStages;
    VkIndirectExecutionSetEXT indirectExecutionSet;
    VkIndirectCommandsLayoutEXT indirectCommandsLayout;
    VkDeviceAddress indirectAddress;
    VkDeviceSize indirectAddressSize;
    VkDeviceAddress preprocessAddress;
    VkDeviceSize preprocessSize;
    uint32_t maxSequenceCount;
    VkDeviceAddress sequenceCountAddress;
    uint32_t maxDrawCount;
} VkGeneratedCommandsInfoEXT;
#define VkGeneratedCommandsMemoryRequirementsInfoEXT gtally_VkGeneratedCommandsMemoryRequirementsInfoEXT
typedef struct VkGeneratedCommandsMemoryRequirementsInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkIndirectExecutionSetEXT indirectExecutionSet;
    VkIndirectCommandsLayoutEXT indirectCommandsLayout;
    uint32_t maxSequenceCount;
    uint32_t maxDrawCount;
} VkGeneratedCommandsMemoryRequirementsInfoEXT;
#define VkGeneratedCommandsPipelineInfoEXT gtally_VkGeneratedCommandsPipelineInfoEXT
typedef struct VkGeneratedCommandsPipelineInfoEXT {
    VkStructureType sType;
    void* pNext;
    VkPipeline pipeline;
} VkGeneratedCommandsPipelineInfoEXT;
#define VkIndirectCommandsLayoutUsageFlagsEXT gtally_VkIndirectCommandsLayoutUsageFlagsEXT
typedef VkFlags VkIndirectCommandsLayoutUsageFlagsEXT;
#define VkIndirectCommandsTokenTypeEXT gtally_VkIndirectCommandsTokenTypeEXT
typedef uint32_t VkIndirectCommandsTokenTypeEXT;
#define VkIndirectCommandsPushConstantTokenEXT gtally_VkIndirectCommandsPushConstantTokenEXT
typedef struct VkIndirectCommandsPushConstantTokenEXT VkIndirectCommandsPushConstantTokenEXT;
#define VkIndirectCommandsVertexBufferTokenEXT gtally_VkIndirectCommandsVertexBufferTokenEXT
typedef struct VkIndirectCommandsVertexBufferTokenEXT VkIndirectCommandsVertexBufferTokenEXT;
#define VkIndirectCommandsIndexBufferTokenEXT gtally_VkIndirectCommandsIndexBufferTokenEXT
typedef struct VkIndirectCommandsIndexBufferTokenEXT VkIndirectCommandsIndexBufferTokenEXT;
#define VkIndirectCommandsExecutionSetTokenEXT gtally_VkIndirectCommandsExecutionSetTokenEXT
typedef struct VkIndirectCommandsExecutionSetTokenEXT VkIndirectCommandsExecutionSetTokenEXT;
#define VkIndirectCommandsTokenDataEXT gtally_VkIndirectCommandsTokenDataEXT
typedef union VkIndirectCommandsTokenDataEXT {
    const VkIndirectCommandsPushConstantTokenEXT* pPushConstant;
    const VkIndirectCommandsVertexBufferTokenEXT* pVertexBuffer;
    const VkIndirectCommandsIndexBufferTokenEXT* pIndexBuffer;
    const VkIndirectCommandsExecutionSetTokenEXT* pExecutionSet;
} VkIndirectCommandsTokenDataEXT;
#define VkIndirectCommandsLayoutTokenEXT gtally_VkIndirectCommandsLayoutTokenEXT
typedef struct VkIndirectCommandsLayoutTokenEXT {
    VkStructureType sType;
    const void* pNext;
    VkIndirectCommandsTokenTypeEXT type;
    VkIndirectCommandsTokenDataEXT data;
    uint32_t offset;
} VkIndirectCommandsLayoutTokenEXT;
#define VkIndirectCommandsLayoutCreateInfoEXT gtally_VkIndirectCommandsLayoutCreateInfoEXT
typedef struct VkIndirectCommandsLayoutCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkIndirectCommandsLayoutUsageFlagsEXT flags;
    VkShaderStageFlags shaderStages;
    uint32_t indirectStride;
    VkPipelineLayout pipelineLayout;
    uint32_t tokenCount;
    const VkIndirectCommandsLayoutTokenEXT* pTokens;
} VkIndirectCommandsLayoutCreateInfoEXT;
#define VkPhysicalDeviceDescriptorHeapFeaturesEXT gtally_VkPhysicalDeviceDescriptorHeapFeaturesEXT
typedef struct VkPhysicalDeviceDescriptorHeapFeaturesEXT {
    VkStructureType sType;
    void* pNext;
    VkBool32 descriptorHeap;
    VkBool32 descriptorHeapCaptureReplay;
} VkPhysicalDeviceDescriptorHeapFeaturesEXT;
#define VkPhysicalDeviceDeviceAddressCommandsFeaturesKHR gtally_VkPhysicalDeviceDeviceAddressCommandsFeaturesKHR
typedef struct VkPhysicalDeviceDeviceAddressCommandsFeaturesKHR {
    VkStructureType sType;
    void* pNext;
    VkBool32 deviceAddressCommands;
} VkPhysicalDeviceDeviceAddressCommandsFeaturesKHR;
#define VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT gtally_VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT
typedef struct VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT {
    VkStructureType sType;
    void* pNext;
    VkBool32 deviceGeneratedCommands;
    VkBool32 dynamicGeneratedPipelineLayout;
} VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT;
#define VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR gtally_VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR
typedef struct VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR {
    VkStructureType sType;
    void* pNext;
    VkBool32 internallySynchronizedQueues;
} VkPhysicalDeviceInternallySynchronizedQueuesFeaturesKHR;
#define VkPhysicalDeviceMaintenance5Features gtally_VkPhysicalDeviceMaintenance5Features
typedef struct VkPhysicalDeviceMaintenance5Features {
    VkStructureType sType;
    void* pNext;
    VkBool32 maintenance5;
} VkPhysicalDeviceMaintenance5Features;
#define VkPhysicalDevicePipelineBinaryFeaturesKHR gtally_VkPhysicalDevicePipelineBinaryFeaturesKHR
typedef struct VkPhysicalDevicePipelineBinaryFeaturesKHR {
    VkStructureType sType;
    void* pNext;
    VkBool32 pipelineBinaries;
} VkPhysicalDevicePipelineBinaryFeaturesKHR;
#define VkPhysicalDeviceShaderObjectFeaturesEXT gtally_VkPhysicalDeviceShaderObjectFeaturesEXT
typedef struct VkPhysicalDeviceShaderObjectFeaturesEXT {
    VkStructureType sType;
    void* pNext;
    VkBool32 shaderObject;
} VkPhysicalDeviceShaderObjectFeaturesEXT;
#undef VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR
#define VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR (32)
#define VkPipelineBinaryKeyKHR gtally_VkPipelineBinaryKeyKHR
typedef struct VkPipelineBinaryKeyKHR {
    VkStructureType sType;
    void* pNext;
    uint32_t keySize;
    uint8_t key[VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR];
} VkPipelineBinaryKeyKHR;
#define VkPipelineBinaryDataKHR gtally_VkPipelineBinaryDataKHR
typedef struct VkPipelineBinaryDataKHR {
    size_t dataSize;
    void* pData;
} VkPipelineBinaryDataKHR;
#define VkPipelineBinaryKeysAndDataKHR gtally_VkPipelineBinaryKeysAndDataKHR
typedef struct VkPipelineBinaryKeysAndDataKHR {
    uint32_t binaryCount;
    const VkPipelineBinaryKeyKHR* pPipelineBinaryKeys;
    const VkPipelineBinaryDataKHR* pPipelineBinaryData;
} VkPipelineBinaryKeysAndDataKHR;
#define VkPipelineCreateInfoKHR gtally_VkPipelineCreateInfoKHR
typedef struct VkPipelineCreateInfoKHR VkPipelineCreateInfoKHR;
#define VkPipelineBinaryCreateInfoKHR gtally_VkPipelineBinaryCreateInfoKHR
typedef struct VkPipelineBinaryCreateInfoKHR {
    VkStructureType sType;
    const void* pNext;
    const VkPipelineBinaryKeysAndDataKHR* pKeysAndDataInfo;
    VkPipeline pipeline;
    const VkPipelineCreateInfoKHR* pPipelineCreateInfo;
} VkPipelineBinaryCreateInfoKHR;
#define VkPipelineBinaryKHR gtally_VkPipelineBinaryKHR
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkPipelineBinaryKHR)
#define VkPipelineBinaryDataInfoKHR gtally_VkPipelineBinaryDataInfoKHR
typedef struct VkPipelineBinaryDataInfoKHR {
    VkStructureType sType;
    void* pNext;
    VkPipelineBinaryKHR pipelineBinary;
} VkPipelineBinaryDataInfoKHR;
#define VkPipelineBinaryHandlesInfoKHR gtally_VkPipelineBinaryHandlesInfoKHR
typedef struct VkPipelineBinaryHandlesInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t pipelineBinaryCount;
    VkPipelineBinaryKHR* pPipelineBinaries;
} VkPipelineBinaryHandlesInfoKHR;
#define VkPipelineBinaryInfoKHR gtally_VkPipelineBinaryInfoKHR
typedef struct VkPipelineBinaryInfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint32_t binaryCount;
    const VkPipelineBinaryKHR* pPipelineBinaries;
} VkPipelineBinaryInfoKHR;
#define VkPipelineCreateFlags2 gtally_VkPipelineCreateFlags2
typedef VkFlags64 VkPipelineCreateFlags2;
#define VkPipelineCreateFlags2CreateInfo gtally_VkPipelineCreateFlags2CreateInfo
typedef struct VkPipelineCreateFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags2 flags;
} VkPipelineCreateFlags2CreateInfo;
#define VkShaderCodeTypeEXT gtally_VkShaderCodeTypeEXT
typedef uint32_t VkShaderCodeTypeEXT;
#define VkShaderCreateFlagsEXT gtally_VkShaderCreateFlagsEXT
typedef VkFlags VkShaderCreateFlagsEXT;
#define VkShaderCreateInfoEXT gtally_VkShaderCreateInfoEXT
typedef struct VkShaderCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderCreateFlagsEXT flags;
    VkShaderStageFlagBits stage;
    VkShaderStageFlags nextStage;
    VkShaderCodeTypeEXT codeType;
    size_t codeSize;
    const void* pCode;
    const char* pName;
    uint32_t setLayoutCount;
    const VkDescriptorSetLayout* pSetLayouts;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange* pPushConstantRanges;
    const VkSpecializationInfo* pSpecializationInfo;
} VkShaderCreateInfoEXT;
#define VkShaderEXT gtally_VkShaderEXT
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
#define PFN_vkCmdBindShadersEXT gtally_PFN_vkCmdBindShadersEXT
typedef void (VKAPI_PTR *PFN_vkCmdBindShadersEXT)(VkCommandBuffer commandBuffer, uint32_t stageCount, const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders);
#define PFN_vkCmdCopyImageToMemoryKHR gtally_PFN_vkCmdCopyImageToMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyImageToMemoryKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdCopyMemoryKHR gtally_PFN_vkCmdCopyMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdCopyMemoryToImageKHR gtally_PFN_vkCmdCopyMemoryToImageKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryToImageKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdExecuteGeneratedCommandsEXT gtally_PFN_vkCmdExecuteGeneratedCommandsEXT
typedef void (VKAPI_PTR *PFN_vkCmdExecuteGeneratedCommandsEXT)(VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo);
#define PFN_vkCmdFillMemoryKHR gtally_PFN_vkCmdFillMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdFillMemoryKHR)(VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, uint32_t data);
#define PFN_vkCmdUpdateMemoryKHR gtally_PFN_vkCmdUpdateMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdUpdateMemoryKHR)(VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, VkDeviceSize dataSize, const void* pData);
#define PFN_vkCreateIndirectCommandsLayoutEXT gtally_PFN_vkCreateIndirectCommandsLayoutEXT
typedef VkResult (VKAPI_PTR *PFN_vkCreateIndirectCommandsLayoutEXT)(VkDevice device, const VkIndirectCommandsLayoutCreateInfoEXT* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkIndirectCommandsLayoutEXT* pIndirectCommandsLayout);
#define PFN_vkCreatePipelineBinariesKHR gtally_PFN_vkCreatePipelineBinariesKHR
typedef VkResult (VKAPI_PTR *PFN_vkCreatePipelineBinariesKHR)(VkDevice device, const VkPipelineBinaryCreateInfoKHR* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkPipelineBinaryHandlesInfoKHR* pBinaries);
#define PFN_vkCreateShadersEXT gtally_PFN_vkCreateShadersEXT
typedef VkResult (VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders);
#define PFN_vkGetGeneratedCommandsMemoryRequirementsEXT gtally_PFN_vkGetGeneratedCommandsMemoryRequirementsEXT
typedef void (VKAPI_PTR *PFN_vkGetGeneratedCommandsMemoryRequirementsEXT)(VkDevice device, const VkGeneratedCommandsMemoryRequirementsInfoEXT* pInfo, VkMemoryRequirements2* pMemoryRequirements);
#define PFN_vkGetPipelineBinaryDataKHR gtally_PFN_vkGetPipelineBinaryDataKHR
typedef VkResult (VKAPI_PTR *PFN_vkGetPipelineBinaryDataKHR)(VkDevice device, const VkPipelineBinaryDataInfoKHR* pInfo, VkPipelineBinaryKeyKHR* pPipelineBinaryKey, size_t* pPipelineBinaryDataSize, void* pPipelineBinaryData);
#define PFN_vkGetShaderBinaryDataEXT gtally_PFN_vkGetShaderBinaryDataEXT
typedef VkResult (VKAPI_PTR *PFN_vkGetShaderBinaryDataEXT)(VkDevice device, VkShaderEXT shader, size_t* pDataSize, void* pData);
#endif

/* Of provisional extensions, which vulkan_core.h leaves out. */
