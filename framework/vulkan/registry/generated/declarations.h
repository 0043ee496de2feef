/* Made by generate.py from the Vulkan registry, copyright The Khronos Group Inc.
 * (Apache-2.0 OR MIT). Do not edit. */
// clang-format off
#pragma once
#if VK_HEADER_VERSION < 363
#undef VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT (0)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT (3)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT (2)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT (1)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT (8)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT (7)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT (6)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT (5)
#undef VK_DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT
#define VK_DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT (4)
#undef VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR
#define VK_DEVICE_QUEUE_CREATE_INTERNALLY_SYNCHRONIZED_BIT_KHR ((VkDeviceQueueCreateFlagBits)0x4)
#undef VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT
#define VK_FRAME_BOUNDARY_FRAME_END_BIT_EXT (0x1)
#undef VK_IMAGE_USAGE_2_VIDEO_DECODE_DPB_BIT_KHR
#define VK_IMAGE_USAGE_2_VIDEO_DECODE_DPB_BIT_KHR (0x1000)
#undef VK_IMAGE_USAGE_2_VIDEO_ENCODE_DPB_BIT_KHR
#define VK_IMAGE_USAGE_2_VIDEO_ENCODE_DPB_BIT_KHR (0x8000)
#undef VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT
#define VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT (1)
#undef VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT
#define VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT (1000135000)
#undef VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT
#define VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT (1000135001)
#undef VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT
#define VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT (2)
#undef VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT
#define VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT (0)
#undef VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR
#define VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR (32)
#undef VK_OBJECT_TYPE_SHADER_EXT
#define VK_OBJECT_TYPE_SHADER_EXT ((VkObjectType)1000482000)
#undef VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR
#define VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR (0x80000000)
#undef VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT
#define VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT (0x1000000000)
#undef VK_RENDERING_CONTENTS_INLINE_BIT_KHR
#define VK_RENDERING_CONTENTS_INLINE_BIT_KHR ((VkRenderingFlagBits)0x10)
#undef VK_RENDERING_CUSTOM_RESOLVE_BIT_EXT
#define VK_RENDERING_CUSTOM_RESOLVE_BIT_EXT ((VkRenderingFlagBits)0x80)
#undef VK_SHADER_CODE_TYPE_SPIRV_EXT
#define VK_SHADER_CODE_TYPE_SPIRV_EXT (1)
#undef VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT
#define VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT (0x2)
#undef VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT
#define VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT (0x400)
#undef VK_SHADER_CREATE_LINK_STAGE_BIT_EXT
#define VK_SHADER_CREATE_LINK_STAGE_BIT_EXT (0x1)
#undef VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT
#define VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT (0x4)
#undef VK_SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT (0x10)
#undef VK_SPIRV_RESOURCE_TYPE_READ_ONLY_IMAGE_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_READ_ONLY_IMAGE_BIT_EXT (0x4)
#undef VK_SPIRV_RESOURCE_TYPE_READ_ONLY_STORAGE_BUFFER_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_READ_ONLY_STORAGE_BUFFER_BIT_EXT (0x40)
#undef VK_SPIRV_RESOURCE_TYPE_READ_WRITE_IMAGE_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_READ_WRITE_IMAGE_BIT_EXT (0x8)
#undef VK_SPIRV_RESOURCE_TYPE_READ_WRITE_STORAGE_BUFFER_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_READ_WRITE_STORAGE_BUFFER_BIT_EXT (0x80)
#undef VK_SPIRV_RESOURCE_TYPE_SAMPLED_IMAGE_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_SAMPLED_IMAGE_BIT_EXT (0x2)
#undef VK_SPIRV_RESOURCE_TYPE_UNIFORM_BUFFER_BIT_EXT
#define VK_SPIRV_RESOURCE_TYPE_UNIFORM_BUFFER_BIT_EXT (0x20)
#undef VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO
#define VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO ((VkStructureType)1000470006)
#undef VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT
#define VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT ((VkStructureType)1000135010)
#undef VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT
#define VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT ((VkStructureType)1000135005)
#undef VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT
#define VK_STRUCTURE_TYPE_FRAME_BOUNDARY_EXT ((VkStructureType)1000375001)
#undef VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_2_CREATE_INFO_KHR
#define VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_2_CREATE_INFO_KHR ((VkStructureType)1000668005)
#undef VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR
#define VK_STRUCTURE_TYPE_IMAGE_USAGE_FLAGS_2_CREATE_INFO_KHR ((VkStructureType)1000668002)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT ((VkStructureType)1000135008)
#undef VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAME_BOUNDARY_FEATURES_EXT ((VkStructureType)1000375000)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_DATA_INFO_KHR ((VkStructureType)1000483006)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR ((VkStructureType)1000483002)
#undef VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR
#define VK_STRUCTURE_TYPE_PIPELINE_BINARY_KEY_KHR ((VkStructureType)1000483003)
#undef VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO
#define VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO ((VkStructureType)1000470005)
#undef VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT
#define VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT ((VkStructureType)1000135004)
#undef VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT
#define VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT ((VkStructureType)1000135006)
#define VkBindDescriptorSetsInfo gtally_VkBindDescriptorSetsInfo
typedef struct VkBindDescriptorSetsInfo {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet;
    uint32_t descriptorSetCount;
    const VkDescriptorSet* pDescriptorSets;
    uint32_t dynamicOffsetCount;
    const uint32_t* pDynamicOffsets;
} VkBindDescriptorSetsInfo;
#define VkDeviceAddressRangeKHR gtally_VkDeviceAddressRangeKHR
typedef struct VkDeviceAddressRangeKHR {
    VkDeviceAddress address;
    VkDeviceSize size;
} VkDeviceAddressRangeKHR;
#define VkDeviceAddressRangeEXT gtally_VkDeviceAddressRangeEXT
typedef VkDeviceAddressRangeKHR VkDeviceAddressRangeEXT;
#define VkBindHeapInfoEXT gtally_VkBindHeapInfoEXT
typedef struct VkBindHeapInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeEXT heapRange;
    VkDeviceSize reservedRangeOffset;
    VkDeviceSize reservedRangeSize;
} VkBindHeapInfoEXT;
#define VkAddressCommandFlagsKHR gtally_VkAddressCommandFlagsKHR
typedef VkFlags VkAddressCommandFlagsKHR;
#define VkBindIndexBuffer3InfoKHR gtally_VkBindIndexBuffer3InfoKHR
typedef struct VkBindIndexBuffer3InfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
    VkIndexType indexType;
} VkBindIndexBuffer3InfoKHR;
#define VkBindTransformFeedbackBuffer2InfoEXT gtally_VkBindTransformFeedbackBuffer2InfoEXT
typedef struct VkBindTransformFeedbackBuffer2InfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
} VkBindTransformFeedbackBuffer2InfoEXT;
#define VkStridedDeviceAddressRangeKHR gtally_VkStridedDeviceAddressRangeKHR
typedef struct VkStridedDeviceAddressRangeKHR {
    VkDeviceAddress address;
    VkDeviceSize size;
    VkDeviceSize stride;
} VkStridedDeviceAddressRangeKHR;
#define VkBindVertexBuffer3InfoKHR gtally_VkBindVertexBuffer3InfoKHR
typedef struct VkBindVertexBuffer3InfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkBool32 setStride;
    VkStridedDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
} VkBindVertexBuffer3InfoKHR;
#define VkBufferUsageFlags2 gtally_VkBufferUsageFlags2
typedef VkFlags64 VkBufferUsageFlags2;
#define VkBufferUsageFlags2CreateInfo gtally_VkBufferUsageFlags2CreateInfo
typedef struct VkBufferUsageFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkBufferUsageFlags2 usage;
} VkBufferUsageFlags2CreateInfo;
#define VkCommandBufferInheritanceDescriptorHeapInfoEXT gtally_VkCommandBufferInheritanceDescriptorHeapInfoEXT
typedef struct VkCommandBufferInheritanceDescriptorHeapInfoEXT {
    VkStructureType sType;
    const void* pNext;
    const VkBindHeapInfoEXT* pSamplerHeapBindInfo;
    const VkBindHeapInfoEXT* pResourceHeapBindInfo;
} VkCommandBufferInheritanceDescriptorHeapInfoEXT;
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
#define VkAddressCopyFlagsKHR gtally_VkAddressCopyFlagsKHR
typedef VkFlags VkAddressCopyFlagsKHR;
#define VkCopyMemoryIndirectInfoKHR gtally_VkCopyMemoryIndirectInfoKHR
typedef struct VkCopyMemoryIndirectInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAddressCopyFlagsKHR srcCopyFlags;
    VkAddressCopyFlagsKHR dstCopyFlags;
    uint32_t copyCount;
    VkStridedDeviceAddressRangeKHR copyAddressRange;
} VkCopyMemoryIndirectInfoKHR;
#define VkCopyMemoryToImageIndirectInfoKHR gtally_VkCopyMemoryToImageIndirectInfoKHR
typedef struct VkCopyMemoryToImageIndirectInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkAddressCopyFlagsKHR srcCopyFlags;
    uint32_t copyCount;
    VkStridedDeviceAddressRangeKHR copyAddressRange;
    VkImage dstImage;
    VkImageLayout dstImageLayout;
    const VkImageSubresourceLayers* pImageSubresources;
} VkCopyMemoryToImageIndirectInfoKHR;
#define VkMemoryDecompressionMethodFlagsEXT gtally_VkMemoryDecompressionMethodFlagsEXT
typedef VkFlags64 VkMemoryDecompressionMethodFlagsEXT;
#define VkDecompressMemoryRegionEXT gtally_VkDecompressMemoryRegionEXT
typedef struct VkDecompressMemoryRegionEXT {
    VkDeviceAddress srcAddress;
    VkDeviceAddress dstAddress;
    VkDeviceSize compressedSize;
    VkDeviceSize decompressedSize;
} VkDecompressMemoryRegionEXT;
#define VkDecompressMemoryInfoEXT gtally_VkDecompressMemoryInfoEXT
typedef struct VkDecompressMemoryInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkMemoryDecompressionMethodFlagsEXT decompressionMethod;
    uint32_t regionCount;
    const VkDecompressMemoryRegionEXT* pRegions;
} VkDecompressMemoryInfoEXT;
#define VkDescriptorMappingSourceConstantOffsetEXT gtally_VkDescriptorMappingSourceConstantOffsetEXT
typedef struct VkDescriptorMappingSourceConstantOffsetEXT {
    uint32_t heapOffset;
    uint32_t heapArrayStride;
    const VkSamplerCreateInfo* pEmbeddedSampler;
    uint32_t samplerHeapOffset;
    uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceConstantOffsetEXT;
#define VkDescriptorMappingSourcePushIndexEXT gtally_VkDescriptorMappingSourcePushIndexEXT
typedef struct VkDescriptorMappingSourcePushIndexEXT {
    uint32_t heapOffset;
    uint32_t pushOffset;
    uint32_t heapIndexStride;
    uint32_t heapArrayStride;
    const VkSamplerCreateInfo* pEmbeddedSampler;
    VkBool32 useCombinedImageSamplerIndex;
    uint32_t samplerHeapOffset;
    uint32_t samplerPushOffset;
    uint32_t samplerHeapIndexStride;
    uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourcePushIndexEXT;
#define VkDescriptorMappingSourceIndirectIndexEXT gtally_VkDescriptorMappingSourceIndirectIndexEXT
typedef struct VkDescriptorMappingSourceIndirectIndexEXT {
    uint32_t heapOffset;
    uint32_t pushOffset;
    uint32_t addressOffset;
    uint32_t heapIndexStride;
    uint32_t heapArrayStride;
    const VkSamplerCreateInfo* pEmbeddedSampler;
    VkBool32 useCombinedImageSamplerIndex;
    uint32_t samplerHeapOffset;
    uint32_t samplerPushOffset;
    uint32_t samplerAddressOffset;
    uint32_t samplerHeapIndexStride;
    uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceIndirectIndexEXT;
#define VkDescriptorMappingSourceIndirectIndexArrayEXT gtally_VkDescriptorMappingSourceIndirectIndexArrayEXT
typedef struct VkDescriptorMappingSourceIndirectIndexArrayEXT {
    uint32_t heapOffset;
    uint32_t pushOffset;
    uint32_t addressOffset;
    uint32_t heapIndexStride;
    const VkSamplerCreateInfo* pEmbeddedSampler;
    VkBool32 useCombinedImageSamplerIndex;
    uint32_t samplerHeapOffset;
    uint32_t samplerPushOffset;
    uint32_t samplerAddressOffset;
    uint32_t samplerHeapIndexStride;
} VkDescriptorMappingSourceIndirectIndexArrayEXT;
#define VkDescriptorMappingSourceHeapDataEXT gtally_VkDescriptorMappingSourceHeapDataEXT
typedef struct VkDescriptorMappingSourceHeapDataEXT {
    uint32_t heapOffset;
    uint32_t pushOffset;
} VkDescriptorMappingSourceHeapDataEXT;
#define VkDescriptorMappingSourceIndirectAddressEXT gtally_VkDescriptorMappingSourceIndirectAddressEXT
typedef struct VkDescriptorMappingSourceIndirectAddressEXT {
    uint32_t pushOffset;
    uint32_t addressOffset;
} VkDescriptorMappingSourceIndirectAddressEXT;
#define VkDescriptorMappingSourceShaderRecordIndexEXT gtally_VkDescriptorMappingSourceShaderRecordIndexEXT
typedef struct VkDescriptorMappingSourceShaderRecordIndexEXT {
    uint32_t heapOffset;
    uint32_t shaderRecordOffset;
    uint32_t heapIndexStride;
    uint32_t heapArrayStride;
    const VkSamplerCreateInfo* pEmbeddedSampler;
    VkBool32 useCombinedImageSamplerIndex;
    uint32_t samplerHeapOffset;
    uint32_t samplerShaderRecordOffset;
    uint32_t samplerHeapIndexStride;
    uint32_t samplerHeapArrayStride;
} VkDescriptorMappingSourceShaderRecordIndexEXT;
#define VkDescriptorMappingSourceDataEXT gtally_VkDescriptorMappingSourceDataEXT
typedef union VkDescriptorMappingSourceDataEXT {
    VkDescriptorMappingSourceConstantOffsetEXT constantOffset;
    VkDescriptorMappingSourcePushIndexEXT pushIndex;
    VkDescriptorMappingSourceIndirectIndexEXT indirectIndex;
    VkDescriptorMappingSourceIndirectIndexArrayEXT indirectIndexArray;
    VkDescriptorMappingSourceHeapDataEXT heapData;
    uint32_t pushDataOffset;
    uint32_t pushAddressOffset;
    VkDescriptorMappingSourceIndirectAddressEXT indirectAddress;
    VkDescriptorMappingSourceShaderRecordIndexEXT shaderRecordIndex;
    uint32_t shaderRecordDataOffset;
    uint32_t shaderRecordAddressOffset;
} VkDescriptorMappingSourceDataEXT;
#define VkSpirvResourceTypeFlagsEXT gtally_VkSpirvResourceTypeFlagsEXT
typedef VkFlags VkSpirvResourceTypeFlagsEXT;
#define VkDescriptorMappingSourceEXT gtally_VkDescriptorMappingSourceEXT
typedef uint32_t VkDescriptorMappingSourceEXT;
#define VkDescriptorSetAndBindingMappingEXT gtally_VkDescriptorSetAndBindingMappingEXT
typedef struct VkDescriptorSetAndBindingMappingEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t descriptorSet;
    uint32_t firstBinding;
    uint32_t bindingCount;
    VkSpirvResourceTypeFlagsEXT resourceMask;
    VkDescriptorMappingSourceEXT source;
    VkDescriptorMappingSourceDataEXT sourceData;
} VkDescriptorSetAndBindingMappingEXT;
#define VkDispatchIndirect2InfoKHR gtally_VkDispatchIndirect2InfoKHR
typedef struct VkDispatchIndirect2InfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
} VkDispatchIndirect2InfoKHR;
#define VkDrawIndirect2InfoKHR gtally_VkDrawIndirect2InfoKHR
typedef struct VkDrawIndirect2InfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkStridedDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
    uint32_t drawCount;
} VkDrawIndirect2InfoKHR;
#define VkDrawIndirectCount2InfoKHR gtally_VkDrawIndirectCount2InfoKHR
typedef struct VkDrawIndirectCount2InfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkStridedDeviceAddressRangeKHR addressRange;
    VkAddressCommandFlagsKHR addressFlags;
    VkDeviceAddressRangeKHR countAddressRange;
    VkAddressCommandFlagsKHR countAddressFlags;
    uint32_t maxDrawCount;
} VkDrawIndirectCount2InfoKHR;
#define VkFrameBoundaryFlagsEXT gtally_VkFrameBoundaryFlagsEXT
typedef VkFlags VkFrameBoundaryFlagsEXT;
#define VkFrameBoundaryEXT gtally_VkFrameBoundaryEXT
typedef struct VkFrameBoundaryEXT {
    VkStructureType sType;
    const void* pNext;
    VkFrameBoundaryFlagsEXT flags;
    uint64_t frameID;
    uint32_t imageCount;
    const VkImage* pImages;
    uint32_t bufferCount;
    const VkBuffer* pBuffers;
    uint64_t tagName;
    size_t tagSize;
    const void* pTag;
} VkFrameBoundaryEXT;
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
#define VkHostAddressRangeEXT gtally_VkHostAddressRangeEXT
typedef struct VkHostAddressRangeEXT {
    void* address;
    size_t size;
} VkHostAddressRangeEXT;
#define VkHostImageLayoutTransitionInfo gtally_VkHostImageLayoutTransitionInfo
typedef struct VkHostImageLayoutTransitionInfo {
    VkStructureType sType;
    const void* pNext;
    VkImage image;
    VkImageLayout oldLayout;
    VkImageLayout newLayout;
    VkImageSubresourceRange subresourceRange;
} VkHostImageLayoutTransitionInfo;
#define VkImageDescriptorInfoEXT gtally_VkImageDescriptorInfoEXT
typedef struct VkImageDescriptorInfoEXT {
    VkStructureType sType;
    const void* pNext;
    const VkImageViewCreateInfo* pView;
    VkImageLayout layout;
} VkImageDescriptorInfoEXT;
#define VkImageUsageFlags2KHR gtally_VkImageUsageFlags2KHR
typedef VkFlags64 VkImageUsageFlags2KHR;
#define VkImageStencilUsage2CreateInfoKHR gtally_VkImageStencilUsage2CreateInfoKHR
typedef struct VkImageStencilUsage2CreateInfoKHR {
    VkStructureType sType;
    void* pNext;
    VkImageUsageFlags2KHR stencilUsage;
} VkImageStencilUsage2CreateInfoKHR;
#define VkImageUsageFlags2CreateInfoKHR gtally_VkImageUsageFlags2CreateInfoKHR
typedef struct VkImageUsageFlags2CreateInfoKHR {
    VkStructureType sType;
    void* pNext;
    VkImageUsageFlags2KHR usage;
} VkImageUsageFlags2CreateInfoKHR;
#define VkIndirectCommandsLayoutUsageFlagsEXT gtally_VkIndirectCommandsLayoutUsageFlagsEXT
typedef VkFlags VkIndirectCommandsLayoutUsageFlagsEXT;
#define VkIndirectCommandsTokenTypeEXT gtally_VkIndirectCommandsTokenTypeEXT
typedef uint32_t VkIndirectCommandsTokenTypeEXT;
#define VkIndirectCommandsPushConstantTokenEXT gtally_VkIndirectCommandsPushConstantTokenEXT
typedef struct VkIndirectCommandsPushConstantTokenEXT {
    VkPushConstantRange updateRange;
} VkIndirectCommandsPushConstantTokenEXT;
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
#define VkIndirectExecutionSetInfoTypeEXT gtally_VkIndirectExecutionSetInfoTypeEXT
typedef uint32_t VkIndirectExecutionSetInfoTypeEXT;
#define VkIndirectExecutionSetPipelineInfoEXT gtally_VkIndirectExecutionSetPipelineInfoEXT
typedef struct VkIndirectExecutionSetPipelineInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkPipeline initialPipeline;
    uint32_t maxPipelineCount;
} VkIndirectExecutionSetPipelineInfoEXT;
#define VkShaderEXT gtally_VkShaderEXT
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkShaderEXT)
#define VkIndirectExecutionSetShaderLayoutInfoEXT gtally_VkIndirectExecutionSetShaderLayoutInfoEXT
typedef struct VkIndirectExecutionSetShaderLayoutInfoEXT VkIndirectExecutionSetShaderLayoutInfoEXT;
#define VkIndirectExecutionSetShaderInfoEXT gtally_VkIndirectExecutionSetShaderInfoEXT
typedef struct VkIndirectExecutionSetShaderInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t shaderCount;
    const VkShaderEXT* pInitialShaders;
    const VkIndirectExecutionSetShaderLayoutInfoEXT* pSetLayoutInfos;
    uint32_t maxShaderCount;
    uint32_t pushConstantRangeCount;
    const VkPushConstantRange* pPushConstantRanges;
} VkIndirectExecutionSetShaderInfoEXT;
#define VkIndirectExecutionSetInfoEXT gtally_VkIndirectExecutionSetInfoEXT
typedef union VkIndirectExecutionSetInfoEXT {
    const VkIndirectExecutionSetPipelineInfoEXT* pPipelineInfo;
    const VkIndirectExecutionSetShaderInfoEXT* pShaderInfo;
} VkIndirectExecutionSetInfoEXT;
#define VkIndirectExecutionSetCreateInfoEXT gtally_VkIndirectExecutionSetCreateInfoEXT
typedef struct VkIndirectExecutionSetCreateInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkIndirectExecutionSetInfoTypeEXT type;
    VkIndirectExecutionSetInfoEXT info;
} VkIndirectExecutionSetCreateInfoEXT;
#define VkMemoryMapInfo gtally_VkMemoryMapInfo
typedef struct VkMemoryMapInfo {
    VkStructureType sType;
    const void* pNext;
    VkMemoryMapFlags flags;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
} VkMemoryMapInfo;
#define VkMemoryMarkerInfoAMD gtally_VkMemoryMarkerInfoAMD
typedef struct VkMemoryMarkerInfoAMD {
    VkStructureType sType;
    const void* pNext;
    VkPipelineStageFlags2KHR stage;
    VkDeviceAddressRangeKHR dstRange;
    VkAddressCommandFlagsKHR dstFlags;
    uint32_t marker;
} VkMemoryMarkerInfoAMD;
#define VkMemoryUnmapFlags gtally_VkMemoryUnmapFlags
typedef VkFlags VkMemoryUnmapFlags;
#define VkMemoryUnmapInfo gtally_VkMemoryUnmapInfo
typedef struct VkMemoryUnmapInfo {
    VkStructureType sType;
    const void* pNext;
    VkMemoryUnmapFlags flags;
    VkDeviceMemory memory;
} VkMemoryUnmapInfo;
#define VkPhysicalDeviceDescriptorHeapPropertiesEXT gtally_VkPhysicalDeviceDescriptorHeapPropertiesEXT
typedef struct VkPhysicalDeviceDescriptorHeapPropertiesEXT {
    VkStructureType sType;
    void* pNext;
    VkDeviceSize samplerHeapAlignment;
    VkDeviceSize resourceHeapAlignment;
    VkDeviceSize maxSamplerHeapSize;
    VkDeviceSize maxResourceHeapSize;
    VkDeviceSize minSamplerHeapReservedRange;
    VkDeviceSize minSamplerHeapReservedRangeWithEmbedded;
    VkDeviceSize minResourceHeapReservedRange;
    VkDeviceSize samplerDescriptorSize;
    VkDeviceSize imageDescriptorSize;
    VkDeviceSize bufferDescriptorSize;
    VkDeviceSize samplerDescriptorAlignment;
    VkDeviceSize imageDescriptorAlignment;
    VkDeviceSize bufferDescriptorAlignment;
    VkDeviceSize maxPushDataSize;
    size_t imageCaptureReplayOpaqueDataSize;
    uint32_t maxDescriptorHeapEmbeddedSamplers;
    uint32_t samplerYcbcrConversionCount;
    VkBool32 sparseDescriptorHeaps;
    VkBool32 protectedDescriptorHeaps;
} VkPhysicalDeviceDescriptorHeapPropertiesEXT;
#define VkPhysicalDeviceFrameBoundaryFeaturesEXT gtally_VkPhysicalDeviceFrameBoundaryFeaturesEXT
typedef struct VkPhysicalDeviceFrameBoundaryFeaturesEXT {
    VkStructureType sType;
    void* pNext;
    VkBool32 frameBoundary;
} VkPhysicalDeviceFrameBoundaryFeaturesEXT;
#define VkPipelineBinaryKeysAndDataKHR gtally_VkPipelineBinaryKeysAndDataKHR
typedef struct VkPipelineBinaryKeysAndDataKHR VkPipelineBinaryKeysAndDataKHR;
#define VkPipelineCreateInfoKHR gtally_VkPipelineCreateInfoKHR
typedef struct VkPipelineCreateInfoKHR {
    VkStructureType sType;
    void* pNext;
} VkPipelineCreateInfoKHR;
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
#define VkPipelineBinaryKeyKHR gtally_VkPipelineBinaryKeyKHR
typedef struct VkPipelineBinaryKeyKHR {
    VkStructureType sType;
    void* pNext;
    uint32_t keySize;
    uint8_t key[VK_MAX_PIPELINE_BINARY_KEY_SIZE_KHR];
} VkPipelineBinaryKeyKHR;
#define VkPipelineCreateFlags2 gtally_VkPipelineCreateFlags2
typedef VkFlags64 VkPipelineCreateFlags2;
#define VkPipelineCreateFlags2CreateInfo gtally_VkPipelineCreateFlags2CreateInfo
typedef struct VkPipelineCreateFlags2CreateInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineCreateFlags2 flags;
} VkPipelineCreateFlags2CreateInfo;
#define VkPresentWait2InfoKHR gtally_VkPresentWait2InfoKHR
typedef struct VkPresentWait2InfoKHR {
    VkStructureType sType;
    const void* pNext;
    uint64_t presentId;
    uint64_t timeout;
} VkPresentWait2InfoKHR;
#define VkPushConstantsInfo gtally_VkPushConstantsInfo
typedef struct VkPushConstantsInfo {
    VkStructureType sType;
    const void* pNext;
    VkPipelineLayout layout;
    VkShaderStageFlags stageFlags;
    uint32_t offset;
    uint32_t size;
    const void* pValues;
} VkPushConstantsInfo;
#define VkHostAddressRangeConstEXT gtally_VkHostAddressRangeConstEXT
typedef struct VkHostAddressRangeConstEXT {
    const void* address;
    size_t size;
} VkHostAddressRangeConstEXT;
#define VkPushDataInfoEXT gtally_VkPushDataInfoEXT
typedef struct VkPushDataInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t offset;
    VkHostAddressRangeConstEXT data;
} VkPushDataInfoEXT;
#define VkPushDescriptorSetInfo gtally_VkPushDescriptorSetInfo
typedef struct VkPushDescriptorSetInfo {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t set;
    uint32_t descriptorWriteCount;
    const VkWriteDescriptorSet* pDescriptorWrites;
} VkPushDescriptorSetInfo;
#define VkPushDescriptorSetWithTemplateInfo gtally_VkPushDescriptorSetWithTemplateInfo
typedef struct VkPushDescriptorSetWithTemplateInfo {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorUpdateTemplate descriptorUpdateTemplate;
    VkPipelineLayout layout;
    uint32_t set;
    const void* pData;
} VkPushDescriptorSetWithTemplateInfo;
#define VkTexelBufferDescriptorInfoEXT gtally_VkTexelBufferDescriptorInfoEXT
typedef struct VkTexelBufferDescriptorInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkFormat format;
    VkDeviceAddressRangeEXT addressRange;
} VkTexelBufferDescriptorInfoEXT;
#define VkTensorViewCreateInfoARM gtally_VkTensorViewCreateInfoARM
typedef struct VkTensorViewCreateInfoARM VkTensorViewCreateInfoARM;
#define VkResourceDescriptorDataEXT gtally_VkResourceDescriptorDataEXT
typedef union VkResourceDescriptorDataEXT {
    const VkImageDescriptorInfoEXT* pImage;
    const VkTexelBufferDescriptorInfoEXT* pTexelBuffer;
    const VkDeviceAddressRangeEXT* pAddressRange;
    const VkTensorViewCreateInfoARM* pTensorARM;
} VkResourceDescriptorDataEXT;
#define VkResourceDescriptorInfoEXT gtally_VkResourceDescriptorInfoEXT
typedef struct VkResourceDescriptorInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkDescriptorType type;
    VkResourceDescriptorDataEXT data;
} VkResourceDescriptorInfoEXT;
#define VkSetDescriptorBufferOffsetsInfoEXT gtally_VkSetDescriptorBufferOffsetsInfoEXT
typedef struct VkSetDescriptorBufferOffsetsInfoEXT {
    VkStructureType sType;
    const void* pNext;
    VkShaderStageFlags stageFlags;
    VkPipelineLayout layout;
    uint32_t firstSet;
    uint32_t setCount;
    const uint32_t* pBufferIndices;
    const VkDeviceSize* pOffsets;
} VkSetDescriptorBufferOffsetsInfoEXT;
#define VkShaderCreateFlagsEXT gtally_VkShaderCreateFlagsEXT
typedef VkFlags VkShaderCreateFlagsEXT;
#define VkShaderCodeTypeEXT gtally_VkShaderCodeTypeEXT
typedef uint32_t VkShaderCodeTypeEXT;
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
#define VkShaderDescriptorSetAndBindingMappingInfoEXT gtally_VkShaderDescriptorSetAndBindingMappingInfoEXT
typedef struct VkShaderDescriptorSetAndBindingMappingInfoEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t mappingCount;
    const VkDescriptorSetAndBindingMappingEXT* pMappings;
} VkShaderDescriptorSetAndBindingMappingInfoEXT;
#define VkVideoEncodeFlagsKHR gtally_VkVideoEncodeFlagsKHR
typedef VkFlags VkVideoEncodeFlagsKHR;
#define VkVideoEncodeInfoKHR gtally_VkVideoEncodeInfoKHR
typedef struct VkVideoEncodeInfoKHR {
    VkStructureType sType;
    const void* pNext;
    VkVideoEncodeFlagsKHR flags;
    VkBuffer dstBuffer;
    VkDeviceSize dstBufferOffset;
    VkDeviceSize dstBufferRange;
    VkVideoPictureResourceInfoKHR srcPictureResource;
    const VkVideoReferenceSlotInfoKHR* pSetupReferenceSlot;
    uint32_t referenceSlotCount;
    const VkVideoReferenceSlotInfoKHR* pReferenceSlots;
    uint32_t precedingExternallyEncodedBytes;
} VkVideoEncodeInfoKHR;
#define VkWriteIndirectExecutionSetPipelineEXT gtally_VkWriteIndirectExecutionSetPipelineEXT
typedef struct VkWriteIndirectExecutionSetPipelineEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t index;
    VkPipeline pipeline;
} VkWriteIndirectExecutionSetPipelineEXT;
#define VkWriteIndirectExecutionSetShaderEXT gtally_VkWriteIndirectExecutionSetShaderEXT
typedef struct VkWriteIndirectExecutionSetShaderEXT {
    VkStructureType sType;
    const void* pNext;
    uint32_t index;
    VkShaderEXT shader;
} VkWriteIndirectExecutionSetShaderEXT;
#define VkConditionalRenderingBeginInfo2EXT gtally_VkConditionalRenderingBeginInfo2EXT
typedef struct VkConditionalRenderingBeginInfo2EXT VkConditionalRenderingBeginInfo2EXT;
#define PFN_vkCmdBeginConditionalRendering2EXT gtally_PFN_vkCmdBeginConditionalRendering2EXT
typedef void (VKAPI_PTR *PFN_vkCmdBeginConditionalRendering2EXT)(VkCommandBuffer commandBuffer, const VkConditionalRenderingBeginInfo2EXT* pConditionalRenderingBegin);
#define VkBeginCustomResolveInfoEXT gtally_VkBeginCustomResolveInfoEXT
typedef struct VkBeginCustomResolveInfoEXT VkBeginCustomResolveInfoEXT;
#define PFN_vkCmdBeginCustomResolveEXT gtally_PFN_vkCmdBeginCustomResolveEXT
typedef void (VKAPI_PTR *PFN_vkCmdBeginCustomResolveEXT)(VkCommandBuffer commandBuffer, const VkBeginCustomResolveInfoEXT* pBeginCustomResolveInfo);
#define VkPerTileBeginInfoQCOM gtally_VkPerTileBeginInfoQCOM
typedef struct VkPerTileBeginInfoQCOM VkPerTileBeginInfoQCOM;
#define PFN_vkCmdBeginPerTileExecutionQCOM gtally_PFN_vkCmdBeginPerTileExecutionQCOM
typedef void (VKAPI_PTR *PFN_vkCmdBeginPerTileExecutionQCOM)(VkCommandBuffer commandBuffer, const VkPerTileBeginInfoQCOM* pPerTileBeginInfo);
#define PFN_vkCmdBeginTransformFeedback2EXT gtally_PFN_vkCmdBeginTransformFeedback2EXT
typedef void (VKAPI_PTR *PFN_vkCmdBeginTransformFeedback2EXT)(VkCommandBuffer commandBuffer, uint32_t firstCounterRange, uint32_t counterRangeCount, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfos);
#define PFN_vkCmdBindDescriptorSets2 gtally_PFN_vkCmdBindDescriptorSets2
typedef void (VKAPI_PTR *PFN_vkCmdBindDescriptorSets2)(VkCommandBuffer commandBuffer, const VkBindDescriptorSetsInfo* pBindDescriptorSetsInfo);
#define PFN_vkCmdBindIndexBuffer2 gtally_PFN_vkCmdBindIndexBuffer2
typedef void (VKAPI_PTR *PFN_vkCmdBindIndexBuffer2)(VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, VkIndexType indexType);
#define PFN_vkCmdBindIndexBuffer3KHR gtally_PFN_vkCmdBindIndexBuffer3KHR
typedef void (VKAPI_PTR *PFN_vkCmdBindIndexBuffer3KHR)(VkCommandBuffer commandBuffer, const VkBindIndexBuffer3InfoKHR* pInfo);
#define PFN_vkCmdBindResourceHeapEXT gtally_PFN_vkCmdBindResourceHeapEXT
typedef void (VKAPI_PTR *PFN_vkCmdBindResourceHeapEXT)(VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo);
#define PFN_vkCmdBindShadersEXT gtally_PFN_vkCmdBindShadersEXT
typedef void (VKAPI_PTR *PFN_vkCmdBindShadersEXT)(VkCommandBuffer commandBuffer, uint32_t stageCount, const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders);
#define PFN_vkCmdBindTransformFeedbackBuffers2EXT gtally_PFN_vkCmdBindTransformFeedbackBuffers2EXT
typedef void (VKAPI_PTR *PFN_vkCmdBindTransformFeedbackBuffers2EXT)(VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBindTransformFeedbackBuffer2InfoEXT* pBindingInfos);
#define PFN_vkCmdBindVertexBuffers3KHR gtally_PFN_vkCmdBindVertexBuffers3KHR
typedef void (VKAPI_PTR *PFN_vkCmdBindVertexBuffers3KHR)(VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBindVertexBuffer3InfoKHR* pBindingInfos);
#define VkClusterAccelerationStructureCommandsInfoNV gtally_VkClusterAccelerationStructureCommandsInfoNV
typedef struct VkClusterAccelerationStructureCommandsInfoNV VkClusterAccelerationStructureCommandsInfoNV;
#define PFN_vkCmdBuildClusterAccelerationStructureIndirectNV gtally_PFN_vkCmdBuildClusterAccelerationStructureIndirectNV
typedef void (VKAPI_PTR *PFN_vkCmdBuildClusterAccelerationStructureIndirectNV)(VkCommandBuffer commandBuffer, const VkClusterAccelerationStructureCommandsInfoNV* pCommandInfos);
#define VkBuildPartitionedAccelerationStructureInfoNV gtally_VkBuildPartitionedAccelerationStructureInfoNV
typedef struct VkBuildPartitionedAccelerationStructureInfoNV VkBuildPartitionedAccelerationStructureInfoNV;
#define PFN_vkCmdBuildPartitionedAccelerationStructuresNV gtally_PFN_vkCmdBuildPartitionedAccelerationStructuresNV
typedef void (VKAPI_PTR *PFN_vkCmdBuildPartitionedAccelerationStructuresNV)(VkCommandBuffer commandBuffer, const VkBuildPartitionedAccelerationStructureInfoNV* pBuildInfo);
#define VkConvertCooperativeVectorMatrixInfoNV gtally_VkConvertCooperativeVectorMatrixInfoNV
typedef struct VkConvertCooperativeVectorMatrixInfoNV VkConvertCooperativeVectorMatrixInfoNV;
#define PFN_vkCmdConvertCooperativeVectorMatrixNV gtally_PFN_vkCmdConvertCooperativeVectorMatrixNV
typedef void (VKAPI_PTR *PFN_vkCmdConvertCooperativeVectorMatrixNV)(VkCommandBuffer commandBuffer, uint32_t infoCount, const VkConvertCooperativeVectorMatrixInfoNV* pInfos);
#define PFN_vkCmdCopyImageToMemoryKHR gtally_PFN_vkCmdCopyImageToMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyImageToMemoryKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdCopyMemoryIndirectKHR gtally_PFN_vkCmdCopyMemoryIndirectKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryIndirectKHR)(VkCommandBuffer commandBuffer, const VkCopyMemoryIndirectInfoKHR* pCopyMemoryIndirectInfo);
#define PFN_vkCmdCopyMemoryKHR gtally_PFN_vkCmdCopyMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdCopyMemoryToImageIndirectKHR gtally_PFN_vkCmdCopyMemoryToImageIndirectKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryToImageIndirectKHR)(VkCommandBuffer commandBuffer, const VkCopyMemoryToImageIndirectInfoKHR* pCopyMemoryToImageIndirectInfo);
#define PFN_vkCmdCopyMemoryToImageKHR gtally_PFN_vkCmdCopyMemoryToImageKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyMemoryToImageKHR)(VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo);
#define PFN_vkCmdCopyQueryPoolResultsToMemoryKHR gtally_PFN_vkCmdCopyQueryPoolResultsToMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdCopyQueryPoolResultsToMemoryKHR)(VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, const VkStridedDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, VkQueryResultFlags queryResultFlags);
#define VkCopyTensorInfoARM gtally_VkCopyTensorInfoARM
typedef struct VkCopyTensorInfoARM VkCopyTensorInfoARM;
#define PFN_vkCmdCopyTensorARM gtally_PFN_vkCmdCopyTensorARM
typedef void (VKAPI_PTR *PFN_vkCmdCopyTensorARM)(VkCommandBuffer commandBuffer, const VkCopyTensorInfoARM* pCopyTensorInfo);
#define PFN_vkCmdDecompressMemoryEXT gtally_PFN_vkCmdDecompressMemoryEXT
typedef void (VKAPI_PTR *PFN_vkCmdDecompressMemoryEXT)(VkCommandBuffer commandBuffer, const VkDecompressMemoryInfoEXT* pDecompressMemoryInfoEXT);
#define PFN_vkCmdDecompressMemoryIndirectCountEXT gtally_PFN_vkCmdDecompressMemoryIndirectCountEXT
typedef void (VKAPI_PTR *PFN_vkCmdDecompressMemoryIndirectCountEXT)(VkCommandBuffer commandBuffer, VkMemoryDecompressionMethodFlagsEXT decompressionMethod, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t maxDecompressionCount, uint32_t stride);
#define VkDataGraphPipelineSessionARM gtally_VkDataGraphPipelineSessionARM
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkDataGraphPipelineSessionARM)
#define VkDataGraphPipelineDispatchFlagsARM gtally_VkDataGraphPipelineDispatchFlagsARM
typedef VkFlags64 VkDataGraphPipelineDispatchFlagsARM;
#define VkDataGraphPipelineDispatchInfoARM gtally_VkDataGraphPipelineDispatchInfoARM
typedef struct VkDataGraphPipelineDispatchInfoARM {
    VkStructureType sType;
    void* pNext;
    VkDataGraphPipelineDispatchFlagsARM flags;
} VkDataGraphPipelineDispatchInfoARM;
#define PFN_vkCmdDispatchDataGraphARM gtally_PFN_vkCmdDispatchDataGraphARM
typedef void (VKAPI_PTR *PFN_vkCmdDispatchDataGraphARM)(VkCommandBuffer commandBuffer, VkDataGraphPipelineSessionARM session, const VkDataGraphPipelineDispatchInfoARM* pInfo);
#define PFN_vkCmdDispatchIndirect2KHR gtally_PFN_vkCmdDispatchIndirect2KHR
typedef void (VKAPI_PTR *PFN_vkCmdDispatchIndirect2KHR)(VkCommandBuffer commandBuffer, const VkDispatchIndirect2InfoKHR* pInfo);
#define VkDispatchTileInfoQCOM gtally_VkDispatchTileInfoQCOM
typedef struct VkDispatchTileInfoQCOM VkDispatchTileInfoQCOM;
#define PFN_vkCmdDispatchTileQCOM gtally_PFN_vkCmdDispatchTileQCOM
typedef void (VKAPI_PTR *PFN_vkCmdDispatchTileQCOM)(VkCommandBuffer commandBuffer, const VkDispatchTileInfoQCOM* pDispatchTileInfo);
#define PFN_vkCmdDrawIndexedIndirect2KHR gtally_PFN_vkCmdDrawIndexedIndirect2KHR
typedef void (VKAPI_PTR *PFN_vkCmdDrawIndexedIndirect2KHR)(VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo);
#define PFN_vkCmdDrawIndexedIndirectCount2KHR gtally_PFN_vkCmdDrawIndexedIndirectCount2KHR
typedef void (VKAPI_PTR *PFN_vkCmdDrawIndexedIndirectCount2KHR)(VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo);
#define PFN_vkCmdDrawIndirect2KHR gtally_PFN_vkCmdDrawIndirect2KHR
typedef void (VKAPI_PTR *PFN_vkCmdDrawIndirect2KHR)(VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo);
#define PFN_vkCmdDrawIndirectByteCount2EXT gtally_PFN_vkCmdDrawIndirectByteCount2EXT
typedef void (VKAPI_PTR *PFN_vkCmdDrawIndirectByteCount2EXT)(VkCommandBuffer commandBuffer, uint32_t instanceCount, uint32_t firstInstance, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfo, uint32_t counterOffset, uint32_t vertexStride);
#define PFN_vkCmdDrawIndirectCount2KHR gtally_PFN_vkCmdDrawIndirectCount2KHR
typedef void (VKAPI_PTR *PFN_vkCmdDrawIndirectCount2KHR)(VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo);
#define PFN_vkCmdDrawMeshTasksIndirect2EXT gtally_PFN_vkCmdDrawMeshTasksIndirect2EXT
typedef void (VKAPI_PTR *PFN_vkCmdDrawMeshTasksIndirect2EXT)(VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo);
#define PFN_vkCmdDrawMeshTasksIndirectCount2EXT gtally_PFN_vkCmdDrawMeshTasksIndirectCount2EXT
typedef void (VKAPI_PTR *PFN_vkCmdDrawMeshTasksIndirectCount2EXT)(VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo);
#define PFN_vkCmdEncodeVideoKHR gtally_PFN_vkCmdEncodeVideoKHR
typedef void (VKAPI_PTR *PFN_vkCmdEncodeVideoKHR)(VkCommandBuffer commandBuffer, const VkVideoEncodeInfoKHR* pEncodeInfo);
#define VkPerTileEndInfoQCOM gtally_VkPerTileEndInfoQCOM
typedef struct VkPerTileEndInfoQCOM VkPerTileEndInfoQCOM;
#define PFN_vkCmdEndPerTileExecutionQCOM gtally_PFN_vkCmdEndPerTileExecutionQCOM
typedef void (VKAPI_PTR *PFN_vkCmdEndPerTileExecutionQCOM)(VkCommandBuffer commandBuffer, const VkPerTileEndInfoQCOM* pPerTileEndInfo);
#define VkRenderingEndInfoKHR gtally_VkRenderingEndInfoKHR
typedef struct VkRenderingEndInfoKHR VkRenderingEndInfoKHR;
#define PFN_vkCmdEndRendering2KHR gtally_PFN_vkCmdEndRendering2KHR
typedef void (VKAPI_PTR *PFN_vkCmdEndRendering2KHR)(VkCommandBuffer commandBuffer, const VkRenderingEndInfoKHR* pRenderingEndInfo);
#define PFN_vkCmdEndTransformFeedback2EXT gtally_PFN_vkCmdEndTransformFeedback2EXT
typedef void (VKAPI_PTR *PFN_vkCmdEndTransformFeedback2EXT)(VkCommandBuffer commandBuffer, uint32_t firstCounterRange, uint32_t counterRangeCount, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfos);
#define PFN_vkCmdExecuteGeneratedCommandsEXT gtally_PFN_vkCmdExecuteGeneratedCommandsEXT
typedef void (VKAPI_PTR *PFN_vkCmdExecuteGeneratedCommandsEXT)(VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo);
#define PFN_vkCmdFillMemoryKHR gtally_PFN_vkCmdFillMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdFillMemoryKHR)(VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, uint32_t data);
#define PFN_vkCmdPreprocessGeneratedCommandsEXT gtally_PFN_vkCmdPreprocessGeneratedCommandsEXT
typedef void (VKAPI_PTR *PFN_vkCmdPreprocessGeneratedCommandsEXT)(VkCommandBuffer commandBuffer, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo, VkCommandBuffer stateCommandBuffer);
#define PFN_vkCmdPushConstants2 gtally_PFN_vkCmdPushConstants2
typedef void (VKAPI_PTR *PFN_vkCmdPushConstants2)(VkCommandBuffer commandBuffer, const VkPushConstantsInfo* pPushConstantsInfo);
#define PFN_vkCmdPushDataEXT gtally_PFN_vkCmdPushDataEXT
typedef void (VKAPI_PTR *PFN_vkCmdPushDataEXT)(VkCommandBuffer commandBuffer, const VkPushDataInfoEXT* pPushDataInfo);
#define PFN_vkCmdPushDescriptorSet gtally_PFN_vkCmdPushDescriptorSet
typedef void (VKAPI_PTR *PFN_vkCmdPushDescriptorSet)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t set, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites);
#define PFN_vkCmdPushDescriptorSet2 gtally_PFN_vkCmdPushDescriptorSet2
typedef void (VKAPI_PTR *PFN_vkCmdPushDescriptorSet2)(VkCommandBuffer commandBuffer, const VkPushDescriptorSetInfo* pPushDescriptorSetInfo);
#define PFN_vkCmdPushDescriptorSetWithTemplate gtally_PFN_vkCmdPushDescriptorSetWithTemplate
typedef void (VKAPI_PTR *PFN_vkCmdPushDescriptorSetWithTemplate)(VkCommandBuffer commandBuffer, VkDescriptorUpdateTemplate descriptorUpdateTemplate, VkPipelineLayout layout, uint32_t set, const void* pData);
#define PFN_vkCmdPushDescriptorSetWithTemplate2 gtally_PFN_vkCmdPushDescriptorSetWithTemplate2
typedef void (VKAPI_PTR *PFN_vkCmdPushDescriptorSetWithTemplate2)(VkCommandBuffer commandBuffer, const VkPushDescriptorSetWithTemplateInfo* pPushDescriptorSetWithTemplateInfo);
#define PFN_vkCmdSetDescriptorBufferOffsets2EXT gtally_PFN_vkCmdSetDescriptorBufferOffsets2EXT
typedef void (VKAPI_PTR *PFN_vkCmdSetDescriptorBufferOffsets2EXT)(VkCommandBuffer commandBuffer, const VkSetDescriptorBufferOffsetsInfoEXT* pSetDescriptorBufferOffsetsInfo);
#define VkRenderingAttachmentLocationInfo gtally_VkRenderingAttachmentLocationInfo
typedef struct VkRenderingAttachmentLocationInfo VkRenderingAttachmentLocationInfo;
#define PFN_vkCmdSetRenderingAttachmentLocations gtally_PFN_vkCmdSetRenderingAttachmentLocations
typedef void (VKAPI_PTR *PFN_vkCmdSetRenderingAttachmentLocations)(VkCommandBuffer commandBuffer, const VkRenderingAttachmentLocationInfo* pLocationInfo);
#define VkRenderingInputAttachmentIndexInfo gtally_VkRenderingInputAttachmentIndexInfo
typedef struct VkRenderingInputAttachmentIndexInfo VkRenderingInputAttachmentIndexInfo;
#define PFN_vkCmdSetRenderingInputAttachmentIndices gtally_PFN_vkCmdSetRenderingInputAttachmentIndices
typedef void (VKAPI_PTR *PFN_vkCmdSetRenderingInputAttachmentIndices)(VkCommandBuffer commandBuffer, const VkRenderingInputAttachmentIndexInfo* pInputAttachmentIndexInfo);
#define PFN_vkCmdUpdateMemoryKHR gtally_PFN_vkCmdUpdateMemoryKHR
typedef void (VKAPI_PTR *PFN_vkCmdUpdateMemoryKHR)(VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, VkDeviceSize dataSize, const void* pData);
#define PFN_vkCmdUpdatePipelineIndirectBufferNV gtally_PFN_vkCmdUpdatePipelineIndirectBufferNV
typedef void (VKAPI_PTR *PFN_vkCmdUpdatePipelineIndirectBufferNV)(VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipeline pipeline);
#define PFN_vkCmdWriteMarkerToMemoryAMD gtally_PFN_vkCmdWriteMarkerToMemoryAMD
typedef void (VKAPI_PTR *PFN_vkCmdWriteMarkerToMemoryAMD)(VkCommandBuffer commandBuffer, const VkMemoryMarkerInfoAMD* pInfo);
#define PFN_vkCreateIndirectCommandsLayoutEXT gtally_PFN_vkCreateIndirectCommandsLayoutEXT
typedef VkResult (VKAPI_PTR *PFN_vkCreateIndirectCommandsLayoutEXT)(VkDevice device, const VkIndirectCommandsLayoutCreateInfoEXT* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkIndirectCommandsLayoutEXT* pIndirectCommandsLayout);
#define PFN_vkCreateIndirectExecutionSetEXT gtally_PFN_vkCreateIndirectExecutionSetEXT
typedef VkResult (VKAPI_PTR *PFN_vkCreateIndirectExecutionSetEXT)(VkDevice device, const VkIndirectExecutionSetCreateInfoEXT* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkIndirectExecutionSetEXT* pIndirectExecutionSet);
#define PFN_vkCreatePipelineBinariesKHR gtally_PFN_vkCreatePipelineBinariesKHR
typedef VkResult (VKAPI_PTR *PFN_vkCreatePipelineBinariesKHR)(VkDevice device, const VkPipelineBinaryCreateInfoKHR* pCreateInfo, const VkAllocationCallbacks* pAllocator, VkPipelineBinaryHandlesInfoKHR* pBinaries);
#define PFN_vkCreateShadersEXT gtally_PFN_vkCreateShadersEXT
typedef VkResult (VKAPI_PTR *PFN_vkCreateShadersEXT)(VkDevice device, uint32_t createInfoCount, const VkShaderCreateInfoEXT* pCreateInfos, const VkAllocationCallbacks* pAllocator, VkShaderEXT* pShaders);
#define PFN_vkDestroyIndirectExecutionSetEXT gtally_PFN_vkDestroyIndirectExecutionSetEXT
typedef void (VKAPI_PTR *PFN_vkDestroyIndirectExecutionSetEXT)(VkDevice device, VkIndirectExecutionSetEXT indirectExecutionSet, const VkAllocationCallbacks* pAllocator);
#define PFN_vkDestroyShaderEXT gtally_PFN_vkDestroyShaderEXT
typedef void (VKAPI_PTR *PFN_vkDestroyShaderEXT)(VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks* pAllocator);
#define PFN_vkGetPipelineBinaryDataKHR gtally_PFN_vkGetPipelineBinaryDataKHR
typedef VkResult (VKAPI_PTR *PFN_vkGetPipelineBinaryDataKHR)(VkDevice device, const VkPipelineBinaryDataInfoKHR* pInfo, VkPipelineBinaryKeyKHR* pPipelineBinaryKey, size_t* pPipelineBinaryDataSize, void* pPipelineBinaryData);
#define PFN_vkGetPipelineKeyKHR gtally_PFN_vkGetPipelineKeyKHR
typedef VkResult (VKAPI_PTR *PFN_vkGetPipelineKeyKHR)(VkDevice device, const VkPipelineCreateInfoKHR* pPipelineCreateInfo, VkPipelineBinaryKeyKHR* pPipelineKey);
#define PFN_vkGetShaderBinaryDataEXT gtally_PFN_vkGetShaderBinaryDataEXT
typedef VkResult (VKAPI_PTR *PFN_vkGetShaderBinaryDataEXT)(VkDevice device, VkShaderEXT shader, size_t* pDataSize, void* pData);
#define PFN_vkMapMemory2 gtally_PFN_vkMapMemory2
typedef VkResult (VKAPI_PTR *PFN_vkMapMemory2)(VkDevice device, const VkMemoryMapInfo* pMemoryMapInfo, void** ppData);
#define PFN_vkTransitionImageLayout gtally_PFN_vkTransitionImageLayout
typedef VkResult (VKAPI_PTR *PFN_vkTransitionImageLayout)(VkDevice device, uint32_t transitionCount, const VkHostImageLayoutTransitionInfo* pTransitions);
#define PFN_vkUnmapMemory2 gtally_PFN_vkUnmapMemory2
typedef VkResult (VKAPI_PTR *PFN_vkUnmapMemory2)(VkDevice device, const VkMemoryUnmapInfo* pMemoryUnmapInfo);
#define PFN_vkUpdateIndirectExecutionSetPipelineEXT gtally_PFN_vkUpdateIndirectExecutionSetPipelineEXT
typedef void (VKAPI_PTR *PFN_vkUpdateIndirectExecutionSetPipelineEXT)(VkDevice device, VkIndirectExecutionSetEXT indirectExecutionSet, uint32_t executionSetWriteCount, const VkWriteIndirectExecutionSetPipelineEXT* pExecutionSetWrites);
#define PFN_vkUpdateIndirectExecutionSetShaderEXT gtally_PFN_vkUpdateIndirectExecutionSetShaderEXT
typedef void (VKAPI_PTR *PFN_vkUpdateIndirectExecutionSetShaderEXT)(VkDevice device, VkIndirectExecutionSetEXT indirectExecutionSet, uint32_t executionSetWriteCount, const VkWriteIndirectExecutionSetShaderEXT* pExecutionSetWrites);
#define PFN_vkWaitForPresent2KHR gtally_PFN_vkWaitForPresent2KHR
typedef VkResult (VKAPI_PTR *PFN_vkWaitForPresent2KHR)(VkDevice device, VkSwapchainKHR swapchain, const VkPresentWait2InfoKHR* pPresentWait2Info);
#define PFN_vkWriteResourceDescriptorsEXT gtally_PFN_vkWriteResourceDescriptorsEXT
typedef VkResult (VKAPI_PTR *PFN_vkWriteResourceDescriptorsEXT)(VkDevice device, uint32_t resourceCount, const VkResourceDescriptorInfoEXT* pResources, const VkHostAddressRangeEXT* pDescriptors);
#define PFN_vkWriteSamplerDescriptorsEXT gtally_PFN_vkWriteSamplerDescriptorsEXT
typedef VkResult (VKAPI_PTR *PFN_vkWriteSamplerDescriptorsEXT)(VkDevice device, uint32_t samplerCount, const VkSamplerCreateInfo* pSamplers, const VkHostAddressRangeEXT* pDescriptors);
#endif

/* Of provisional extensions, which vulkan_core.h leaves out. */
#define VkCudaFunctionNV gtally_VkCudaFunctionNV
VK_DEFINE_NON_DISPATCHABLE_HANDLE(VkCudaFunctionNV)
#define VkCudaLaunchInfoNV gtally_VkCudaLaunchInfoNV
typedef struct VkCudaLaunchInfoNV {
    VkStructureType sType;
    const void* pNext;
    VkCudaFunctionNV function;
    uint32_t gridDimX;
    uint32_t gridDimY;
    uint32_t gridDimZ;
    uint32_t blockDimX;
    uint32_t blockDimY;
    uint32_t blockDimZ;
    uint32_t sharedMemBytes;
    size_t paramCount;
    const void* const * pParams;
    size_t extraCount;
    const void* const * pExtras;
} VkCudaLaunchInfoNV;
#define PFN_vkCmdCudaLaunchKernelNV gtally_PFN_vkCmdCudaLaunchKernelNV
typedef void (VKAPI_PTR *PFN_vkCmdCudaLaunchKernelNV)(VkCommandBuffer commandBuffer, const VkCudaLaunchInfoNV* pLaunchInfo);
#define VkDispatchGraphCountInfoAMDX gtally_VkDispatchGraphCountInfoAMDX
typedef struct VkDispatchGraphCountInfoAMDX VkDispatchGraphCountInfoAMDX;
#define PFN_vkCmdDispatchGraphAMDX gtally_PFN_vkCmdDispatchGraphAMDX
typedef void (VKAPI_PTR *PFN_vkCmdDispatchGraphAMDX)(VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, const VkDispatchGraphCountInfoAMDX* pCountInfo);
#define PFN_vkCmdDispatchGraphIndirectAMDX gtally_PFN_vkCmdDispatchGraphIndirectAMDX
typedef void (VKAPI_PTR *PFN_vkCmdDispatchGraphIndirectAMDX)(VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, const VkDispatchGraphCountInfoAMDX* pCountInfo);
#define PFN_vkCmdDispatchGraphIndirectCountAMDX gtally_PFN_vkCmdDispatchGraphIndirectCountAMDX
typedef void (VKAPI_PTR *PFN_vkCmdDispatchGraphIndirectCountAMDX)(VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, VkDeviceAddress countInfo);
#define PFN_vkCmdInitializeGraphScratchMemoryAMDX gtally_PFN_vkCmdInitializeGraphScratchMemoryAMDX
typedef void (VKAPI_PTR *PFN_vkCmdInitializeGraphScratchMemoryAMDX)(VkCommandBuffer commandBuffer, VkPipeline executionGraph, VkDeviceAddress scratch, VkDeviceSize scratchSize);
