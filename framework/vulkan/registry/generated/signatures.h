/* Made by generate.py from the Vulkan registry, copyright The Khronos Group Inc.
 * (Apache-2.0 OR MIT). Do not edit. */
// clang-format off
#define GTALLY_PARAMETERS_CmdBeginConditionalRendering2EXT VkCommandBuffer commandBuffer, const VkConditionalRenderingBeginInfo2EXT* pConditionalRenderingBegin
#define GTALLY_ARGUMENTS_CmdBeginConditionalRendering2EXT commandBuffer, pConditionalRenderingBegin
#define GTALLY_PARAMETERS_CmdBeginConditionalRenderingEXT VkCommandBuffer commandBuffer, const VkConditionalRenderingBeginInfoEXT* pConditionalRenderingBegin
#define GTALLY_ARGUMENTS_CmdBeginConditionalRenderingEXT commandBuffer, pConditionalRenderingBegin
#define GTALLY_PARAMETERS_CmdBeginCustomResolveEXT VkCommandBuffer commandBuffer, const VkBeginCustomResolveInfoEXT* pBeginCustomResolveInfo
#define GTALLY_ARGUMENTS_CmdBeginCustomResolveEXT commandBuffer, pBeginCustomResolveInfo
#define GTALLY_GRID_CmdBeginCustomResolveEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBeginCustomResolveEXT 0
#define GTALLY_PARAMETERS_CmdBeginDebugUtilsLabelEXT VkCommandBuffer commandBuffer, const VkDebugUtilsLabelEXT* pLabelInfo
#define GTALLY_ARGUMENTS_CmdBeginDebugUtilsLabelEXT commandBuffer, pLabelInfo
#define GTALLY_PARAMETERS_CmdBeginPerTileExecutionQCOM VkCommandBuffer commandBuffer, const VkPerTileBeginInfoQCOM* pPerTileBeginInfo
#define GTALLY_ARGUMENTS_CmdBeginPerTileExecutionQCOM commandBuffer, pPerTileBeginInfo
#define GTALLY_PARAMETERS_CmdBeginQuery VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t query, VkQueryControlFlags flags
#define GTALLY_ARGUMENTS_CmdBeginQuery commandBuffer, queryPool, query, flags
#define GTALLY_PARAMETERS_CmdBeginQueryIndexedEXT VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t query, VkQueryControlFlags flags, uint32_t index
#define GTALLY_ARGUMENTS_CmdBeginQueryIndexedEXT commandBuffer, queryPool, query, flags, index
#define GTALLY_PARAMETERS_CmdBeginRenderPass VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, VkSubpassContents contents
#define GTALLY_ARGUMENTS_CmdBeginRenderPass commandBuffer, pRenderPassBegin, contents
#define GTALLY_GRID_CmdBeginRenderPass ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBeginRenderPass 0
#define GTALLY_PARAMETERS_CmdBeginRenderPass2 VkCommandBuffer commandBuffer, const VkRenderPassBeginInfo* pRenderPassBegin, const VkSubpassBeginInfo* pSubpassBeginInfo
#define GTALLY_ARGUMENTS_CmdBeginRenderPass2 commandBuffer, pRenderPassBegin, pSubpassBeginInfo
#define GTALLY_GRID_CmdBeginRenderPass2 ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBeginRenderPass2 0
#define GTALLY_PARAMETERS_CmdBeginRendering VkCommandBuffer commandBuffer, const VkRenderingInfo* pRenderingInfo
#define GTALLY_ARGUMENTS_CmdBeginRendering commandBuffer, pRenderingInfo
#define GTALLY_GRID_CmdBeginRendering ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBeginRendering 0
#define GTALLY_PARAMETERS_CmdBeginTransformFeedback2EXT VkCommandBuffer commandBuffer, uint32_t firstCounterRange, uint32_t counterRangeCount, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfos
#define GTALLY_ARGUMENTS_CmdBeginTransformFeedback2EXT commandBuffer, firstCounterRange, counterRangeCount, pCounterInfos
#define GTALLY_PARAMETERS_CmdBeginTransformFeedbackEXT VkCommandBuffer commandBuffer, uint32_t firstCounterBuffer, uint32_t counterBufferCount, const VkBuffer* pCounterBuffers, const VkDeviceSize* pCounterBufferOffsets
#define GTALLY_ARGUMENTS_CmdBeginTransformFeedbackEXT commandBuffer, firstCounterBuffer, counterBufferCount, pCounterBuffers, pCounterBufferOffsets
#define GTALLY_PARAMETERS_CmdBeginVideoCodingKHR VkCommandBuffer commandBuffer, const VkVideoBeginCodingInfoKHR* pBeginInfo
#define GTALLY_ARGUMENTS_CmdBeginVideoCodingKHR commandBuffer, pBeginInfo
#define GTALLY_PARAMETERS_CmdBindDescriptorBuffersEXT VkCommandBuffer commandBuffer, uint32_t bufferCount, const VkDescriptorBufferBindingInfoEXT* pBindingInfos
#define GTALLY_ARGUMENTS_CmdBindDescriptorBuffersEXT commandBuffer, bufferCount, pBindingInfos
#define GTALLY_PARAMETERS_CmdBindDescriptorSets VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t descriptorSetCount, const VkDescriptorSet* pDescriptorSets, uint32_t dynamicOffsetCount, const uint32_t* pDynamicOffsets
#define GTALLY_ARGUMENTS_CmdBindDescriptorSets commandBuffer, pipelineBindPoint, layout, firstSet, descriptorSetCount, pDescriptorSets, dynamicOffsetCount, pDynamicOffsets
#define GTALLY_PARAMETERS_CmdBindDescriptorSets2 VkCommandBuffer commandBuffer, const VkBindDescriptorSetsInfo* pBindDescriptorSetsInfo
#define GTALLY_ARGUMENTS_CmdBindDescriptorSets2 commandBuffer, pBindDescriptorSetsInfo
#define GTALLY_PARAMETERS_CmdBindIndexBuffer VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkIndexType indexType
#define GTALLY_ARGUMENTS_CmdBindIndexBuffer commandBuffer, buffer, offset, indexType
#define GTALLY_PARAMETERS_CmdBindIndexBuffer2 VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, VkIndexType indexType
#define GTALLY_ARGUMENTS_CmdBindIndexBuffer2 commandBuffer, buffer, offset, size, indexType
#define GTALLY_PARAMETERS_CmdBindIndexBuffer3KHR VkCommandBuffer commandBuffer, const VkBindIndexBuffer3InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdBindIndexBuffer3KHR commandBuffer, pInfo
#define GTALLY_PARAMETERS_CmdBindPipeline VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipeline pipeline
#define GTALLY_ARGUMENTS_CmdBindPipeline commandBuffer, pipelineBindPoint, pipeline
#define GTALLY_PARAMETERS_CmdBindResourceHeapEXT VkCommandBuffer commandBuffer, const VkBindHeapInfoEXT* pBindInfo
#define GTALLY_ARGUMENTS_CmdBindResourceHeapEXT commandBuffer, pBindInfo
#define GTALLY_PARAMETERS_CmdBindShadersEXT VkCommandBuffer commandBuffer, uint32_t stageCount, const VkShaderStageFlagBits* pStages, const VkShaderEXT* pShaders
#define GTALLY_ARGUMENTS_CmdBindShadersEXT commandBuffer, stageCount, pStages, pShaders
#define GTALLY_PARAMETERS_CmdBindTransformFeedbackBuffers2EXT VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBindTransformFeedbackBuffer2InfoEXT* pBindingInfos
#define GTALLY_ARGUMENTS_CmdBindTransformFeedbackBuffers2EXT commandBuffer, firstBinding, bindingCount, pBindingInfos
#define GTALLY_PARAMETERS_CmdBindTransformFeedbackBuffersEXT VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets, const VkDeviceSize* pSizes
#define GTALLY_ARGUMENTS_CmdBindTransformFeedbackBuffersEXT commandBuffer, firstBinding, bindingCount, pBuffers, pOffsets, pSizes
#define GTALLY_PARAMETERS_CmdBindVertexBuffers VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets
#define GTALLY_ARGUMENTS_CmdBindVertexBuffers commandBuffer, firstBinding, bindingCount, pBuffers, pOffsets
#define GTALLY_PARAMETERS_CmdBindVertexBuffers2 VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBuffer* pBuffers, const VkDeviceSize* pOffsets, const VkDeviceSize* pSizes, const VkDeviceSize* pStrides
#define GTALLY_ARGUMENTS_CmdBindVertexBuffers2 commandBuffer, firstBinding, bindingCount, pBuffers, pOffsets, pSizes, pStrides
#define GTALLY_PARAMETERS_CmdBindVertexBuffers3KHR VkCommandBuffer commandBuffer, uint32_t firstBinding, uint32_t bindingCount, const VkBindVertexBuffer3InfoKHR* pBindingInfos
#define GTALLY_ARGUMENTS_CmdBindVertexBuffers3KHR commandBuffer, firstBinding, bindingCount, pBindingInfos
#define GTALLY_PARAMETERS_CmdBlitImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageBlit* pRegions, VkFilter filter
#define GTALLY_ARGUMENTS_CmdBlitImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions, filter
#define GTALLY_GRID_CmdBlitImage ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdBlitImage2 VkCommandBuffer commandBuffer, const VkBlitImageInfo2* pBlitImageInfo
#define GTALLY_ARGUMENTS_CmdBlitImage2 commandBuffer, pBlitImageInfo
#define GTALLY_GRID_CmdBlitImage2 ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdBuildAccelerationStructureNV VkCommandBuffer commandBuffer, const VkAccelerationStructureInfoNV* pInfo, VkBuffer instanceData, VkDeviceSize instanceOffset, VkBool32 update, VkAccelerationStructureNV dst, VkAccelerationStructureNV src, VkBuffer scratch, VkDeviceSize scratchOffset
#define GTALLY_ARGUMENTS_CmdBuildAccelerationStructureNV commandBuffer, pInfo, instanceData, instanceOffset, update, dst, src, scratch, scratchOffset
#define GTALLY_GRID_CmdBuildAccelerationStructureNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildAccelerationStructureNV 0
#define GTALLY_PARAMETERS_CmdBuildAccelerationStructuresIndirectKHR VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkDeviceAddress* pIndirectDeviceAddresses, const uint32_t* pIndirectStrides, const uint32_t* const* ppMaxPrimitiveCounts
#define GTALLY_ARGUMENTS_CmdBuildAccelerationStructuresIndirectKHR commandBuffer, infoCount, pInfos, pIndirectDeviceAddresses, pIndirectStrides, ppMaxPrimitiveCounts
#define GTALLY_GRID_CmdBuildAccelerationStructuresIndirectKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildAccelerationStructuresIndirectKHR 0
#define GTALLY_PARAMETERS_CmdBuildAccelerationStructuresKHR VkCommandBuffer commandBuffer, uint32_t infoCount, const VkAccelerationStructureBuildGeometryInfoKHR* pInfos, const VkAccelerationStructureBuildRangeInfoKHR* const* ppBuildRangeInfos
#define GTALLY_ARGUMENTS_CmdBuildAccelerationStructuresKHR commandBuffer, infoCount, pInfos, ppBuildRangeInfos
#define GTALLY_GRID_CmdBuildAccelerationStructuresKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildAccelerationStructuresKHR 0
#define GTALLY_PARAMETERS_CmdBuildClusterAccelerationStructureIndirectNV VkCommandBuffer commandBuffer, const VkClusterAccelerationStructureCommandsInfoNV* pCommandInfos
#define GTALLY_ARGUMENTS_CmdBuildClusterAccelerationStructureIndirectNV commandBuffer, pCommandInfos
#define GTALLY_GRID_CmdBuildClusterAccelerationStructureIndirectNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildClusterAccelerationStructureIndirectNV 0
#define GTALLY_PARAMETERS_CmdBuildMicromapsEXT VkCommandBuffer commandBuffer, uint32_t infoCount, const VkMicromapBuildInfoEXT* pInfos
#define GTALLY_ARGUMENTS_CmdBuildMicromapsEXT commandBuffer, infoCount, pInfos
#define GTALLY_GRID_CmdBuildMicromapsEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildMicromapsEXT 0
#define GTALLY_PARAMETERS_CmdBuildPartitionedAccelerationStructuresNV VkCommandBuffer commandBuffer, const VkBuildPartitionedAccelerationStructureInfoNV* pBuildInfo
#define GTALLY_ARGUMENTS_CmdBuildPartitionedAccelerationStructuresNV commandBuffer, pBuildInfo
#define GTALLY_GRID_CmdBuildPartitionedAccelerationStructuresNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdBuildPartitionedAccelerationStructuresNV 0
#define GTALLY_PARAMETERS_CmdClearAttachments VkCommandBuffer commandBuffer, uint32_t attachmentCount, const VkClearAttachment* pAttachments, uint32_t rectCount, const VkClearRect* pRects
#define GTALLY_ARGUMENTS_CmdClearAttachments commandBuffer, attachmentCount, pAttachments, rectCount, pRects
#define GTALLY_GRID_CmdClearAttachments ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdClearColorImage VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearColorValue* pColor, uint32_t rangeCount, const VkImageSubresourceRange* pRanges
#define GTALLY_ARGUMENTS_CmdClearColorImage commandBuffer, image, imageLayout, pColor, rangeCount, pRanges
#define GTALLY_GRID_CmdClearColorImage ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdClearDepthStencilImage VkCommandBuffer commandBuffer, VkImage image, VkImageLayout imageLayout, const VkClearDepthStencilValue* pDepthStencil, uint32_t rangeCount, const VkImageSubresourceRange* pRanges
#define GTALLY_ARGUMENTS_CmdClearDepthStencilImage commandBuffer, image, imageLayout, pDepthStencil, rangeCount, pRanges
#define GTALLY_GRID_CmdClearDepthStencilImage ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdConvertCooperativeVectorMatrixNV VkCommandBuffer commandBuffer, uint32_t infoCount, const VkConvertCooperativeVectorMatrixInfoNV* pInfos
#define GTALLY_ARGUMENTS_CmdConvertCooperativeVectorMatrixNV commandBuffer, infoCount, pInfos
#define GTALLY_GRID_CmdConvertCooperativeVectorMatrixNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdConvertCooperativeVectorMatrixNV 0
#define GTALLY_PARAMETERS_CmdCopyAccelerationStructureKHR VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureInfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdCopyAccelerationStructureKHR commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyAccelerationStructureKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyAccelerationStructureKHR 0
#define GTALLY_PARAMETERS_CmdCopyAccelerationStructureNV VkCommandBuffer commandBuffer, VkAccelerationStructureNV dst, VkAccelerationStructureNV src, VkCopyAccelerationStructureModeKHR mode
#define GTALLY_ARGUMENTS_CmdCopyAccelerationStructureNV commandBuffer, dst, src, mode
#define GTALLY_GRID_CmdCopyAccelerationStructureNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyAccelerationStructureNV 0
#define GTALLY_PARAMETERS_CmdCopyAccelerationStructureToMemoryKHR VkCommandBuffer commandBuffer, const VkCopyAccelerationStructureToMemoryInfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdCopyAccelerationStructureToMemoryKHR commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyAccelerationStructureToMemoryKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyAccelerationStructureToMemoryKHR 0
#define GTALLY_PARAMETERS_CmdCopyBuffer VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferCopy* pRegions
#define GTALLY_ARGUMENTS_CmdCopyBuffer commandBuffer, srcBuffer, dstBuffer, regionCount, pRegions
#define GTALLY_GRID_CmdCopyBuffer ((gtally_grid){.x = regionCount ? (uint32_t)pRegions->size : 0})
#define GTALLY_PARAMETERS_CmdCopyBuffer2 VkCommandBuffer commandBuffer, const VkCopyBufferInfo2* pCopyBufferInfo
#define GTALLY_ARGUMENTS_CmdCopyBuffer2 commandBuffer, pCopyBufferInfo
#define GTALLY_GRID_CmdCopyBuffer2 ((gtally_grid){.x = pCopyBufferInfo->regionCount ? (uint32_t)pCopyBufferInfo->pRegions->size : 0})
#define GTALLY_PARAMETERS_CmdCopyBufferToImage VkCommandBuffer commandBuffer, VkBuffer srcBuffer, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkBufferImageCopy* pRegions
#define GTALLY_ARGUMENTS_CmdCopyBufferToImage commandBuffer, srcBuffer, dstImage, dstImageLayout, regionCount, pRegions
#define GTALLY_GRID_CmdCopyBufferToImage ((gtally_grid){.x = regionCount ? (uint32_t)pRegions->imageExtent.width : 0, regionCount ? (uint32_t)pRegions->imageExtent.height : 0, regionCount ? (uint32_t)pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyBufferToImage2 VkCommandBuffer commandBuffer, const VkCopyBufferToImageInfo2* pCopyBufferToImageInfo
#define GTALLY_ARGUMENTS_CmdCopyBufferToImage2 commandBuffer, pCopyBufferToImageInfo
#define GTALLY_GRID_CmdCopyBufferToImage2 ((gtally_grid){.x = pCopyBufferToImageInfo->regionCount ? (uint32_t)pCopyBufferToImageInfo->pRegions->imageExtent.width : 0, pCopyBufferToImageInfo->regionCount ? (uint32_t)pCopyBufferToImageInfo->pRegions->imageExtent.height : 0, pCopyBufferToImageInfo->regionCount ? (uint32_t)pCopyBufferToImageInfo->pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageCopy* pRegions
#define GTALLY_ARGUMENTS_CmdCopyImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions
#define GTALLY_GRID_CmdCopyImage ((gtally_grid){.x = regionCount ? (uint32_t)pRegions->extent.width : 0, regionCount ? (uint32_t)pRegions->extent.height : 0, regionCount ? (uint32_t)pRegions->extent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyImage2 VkCommandBuffer commandBuffer, const VkCopyImageInfo2* pCopyImageInfo
#define GTALLY_ARGUMENTS_CmdCopyImage2 commandBuffer, pCopyImageInfo
#define GTALLY_GRID_CmdCopyImage2 ((gtally_grid){.x = pCopyImageInfo->regionCount ? (uint32_t)pCopyImageInfo->pRegions->extent.width : 0, pCopyImageInfo->regionCount ? (uint32_t)pCopyImageInfo->pRegions->extent.height : 0, pCopyImageInfo->regionCount ? (uint32_t)pCopyImageInfo->pRegions->extent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyImageToBuffer VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkBuffer dstBuffer, uint32_t regionCount, const VkBufferImageCopy* pRegions
#define GTALLY_ARGUMENTS_CmdCopyImageToBuffer commandBuffer, srcImage, srcImageLayout, dstBuffer, regionCount, pRegions
#define GTALLY_GRID_CmdCopyImageToBuffer ((gtally_grid){.x = regionCount ? (uint32_t)pRegions->imageExtent.width : 0, regionCount ? (uint32_t)pRegions->imageExtent.height : 0, regionCount ? (uint32_t)pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyImageToBuffer2 VkCommandBuffer commandBuffer, const VkCopyImageToBufferInfo2* pCopyImageToBufferInfo
#define GTALLY_ARGUMENTS_CmdCopyImageToBuffer2 commandBuffer, pCopyImageToBufferInfo
#define GTALLY_GRID_CmdCopyImageToBuffer2 ((gtally_grid){.x = pCopyImageToBufferInfo->regionCount ? (uint32_t)pCopyImageToBufferInfo->pRegions->imageExtent.width : 0, pCopyImageToBufferInfo->regionCount ? (uint32_t)pCopyImageToBufferInfo->pRegions->imageExtent.height : 0, pCopyImageToBufferInfo->regionCount ? (uint32_t)pCopyImageToBufferInfo->pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyImageToMemoryKHR VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo
#define GTALLY_ARGUMENTS_CmdCopyImageToMemoryKHR commandBuffer, pCopyMemoryInfo
#define GTALLY_GRID_CmdCopyImageToMemoryKHR ((gtally_grid){.x = pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.width : 0, pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.height : 0, pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyMemoryIndirectKHR VkCommandBuffer commandBuffer, const VkCopyMemoryIndirectInfoKHR* pCopyMemoryIndirectInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryIndirectKHR commandBuffer, pCopyMemoryIndirectInfo
#define GTALLY_GRID_CmdCopyMemoryIndirectKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryIndirectKHR 0
#define GTALLY_PARAMETERS_CmdCopyMemoryIndirectNV VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdCopyMemoryIndirectNV commandBuffer, copyBufferAddress, copyCount, stride
#define GTALLY_GRID_CmdCopyMemoryIndirectNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryIndirectNV 0
#define GTALLY_PARAMETERS_CmdCopyMemoryKHR VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryInfoKHR* pCopyMemoryInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryKHR commandBuffer, pCopyMemoryInfo
#define GTALLY_GRID_CmdCopyMemoryKHR ((gtally_grid){.x = pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->srcRange.size : 0})
#define GTALLY_PARAMETERS_CmdCopyMemoryToAccelerationStructureKHR VkCommandBuffer commandBuffer, const VkCopyMemoryToAccelerationStructureInfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryToAccelerationStructureKHR commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyMemoryToAccelerationStructureKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryToAccelerationStructureKHR 0
#define GTALLY_PARAMETERS_CmdCopyMemoryToImageIndirectKHR VkCommandBuffer commandBuffer, const VkCopyMemoryToImageIndirectInfoKHR* pCopyMemoryToImageIndirectInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryToImageIndirectKHR commandBuffer, pCopyMemoryToImageIndirectInfo
#define GTALLY_GRID_CmdCopyMemoryToImageIndirectKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryToImageIndirectKHR 0
#define GTALLY_PARAMETERS_CmdCopyMemoryToImageIndirectNV VkCommandBuffer commandBuffer, VkDeviceAddress copyBufferAddress, uint32_t copyCount, uint32_t stride, VkImage dstImage, VkImageLayout dstImageLayout, const VkImageSubresourceLayers* pImageSubresources
#define GTALLY_ARGUMENTS_CmdCopyMemoryToImageIndirectNV commandBuffer, copyBufferAddress, copyCount, stride, dstImage, dstImageLayout, pImageSubresources
#define GTALLY_GRID_CmdCopyMemoryToImageIndirectNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryToImageIndirectNV 0
#define GTALLY_PARAMETERS_CmdCopyMemoryToImageKHR VkCommandBuffer commandBuffer, const VkCopyDeviceMemoryImageInfoKHR* pCopyMemoryInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryToImageKHR commandBuffer, pCopyMemoryInfo
#define GTALLY_GRID_CmdCopyMemoryToImageKHR ((gtally_grid){.x = pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.width : 0, pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.height : 0, pCopyMemoryInfo->regionCount ? (uint32_t)pCopyMemoryInfo->pRegions->imageExtent.depth : 0})
#define GTALLY_PARAMETERS_CmdCopyMemoryToMicromapEXT VkCommandBuffer commandBuffer, const VkCopyMemoryToMicromapInfoEXT* pInfo
#define GTALLY_ARGUMENTS_CmdCopyMemoryToMicromapEXT commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyMemoryToMicromapEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMemoryToMicromapEXT 0
#define GTALLY_PARAMETERS_CmdCopyMicromapEXT VkCommandBuffer commandBuffer, const VkCopyMicromapInfoEXT* pInfo
#define GTALLY_ARGUMENTS_CmdCopyMicromapEXT commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyMicromapEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMicromapEXT 0
#define GTALLY_PARAMETERS_CmdCopyMicromapToMemoryEXT VkCommandBuffer commandBuffer, const VkCopyMicromapToMemoryInfoEXT* pInfo
#define GTALLY_ARGUMENTS_CmdCopyMicromapToMemoryEXT commandBuffer, pInfo
#define GTALLY_GRID_CmdCopyMicromapToMemoryEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyMicromapToMemoryEXT 0
#define GTALLY_PARAMETERS_CmdCopyQueryPoolResults VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize stride, VkQueryResultFlags flags
#define GTALLY_ARGUMENTS_CmdCopyQueryPoolResults commandBuffer, queryPool, firstQuery, queryCount, dstBuffer, dstOffset, stride, flags
#define GTALLY_GRID_CmdCopyQueryPoolResults ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyQueryPoolResults 0
#define GTALLY_PARAMETERS_CmdCopyQueryPoolResultsToMemoryKHR VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t firstQuery, uint32_t queryCount, const VkStridedDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, VkQueryResultFlags queryResultFlags
#define GTALLY_ARGUMENTS_CmdCopyQueryPoolResultsToMemoryKHR commandBuffer, queryPool, firstQuery, queryCount, pDstRange, dstFlags, queryResultFlags
#define GTALLY_GRID_CmdCopyQueryPoolResultsToMemoryKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyQueryPoolResultsToMemoryKHR 0
#define GTALLY_PARAMETERS_CmdCopyTensorARM VkCommandBuffer commandBuffer, const VkCopyTensorInfoARM* pCopyTensorInfo
#define GTALLY_ARGUMENTS_CmdCopyTensorARM commandBuffer, pCopyTensorInfo
#define GTALLY_GRID_CmdCopyTensorARM ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdCopyTensorARM 0
#define GTALLY_PARAMETERS_CmdCuLaunchKernelNVX VkCommandBuffer commandBuffer, const VkCuLaunchInfoNVX* pLaunchInfo
#define GTALLY_ARGUMENTS_CmdCuLaunchKernelNVX commandBuffer, pLaunchInfo
#define GTALLY_GRID_CmdCuLaunchKernelNVX ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdCudaLaunchKernelNV VkCommandBuffer commandBuffer, const VkCudaLaunchInfoNV* pLaunchInfo
#define GTALLY_ARGUMENTS_CmdCudaLaunchKernelNV commandBuffer, pLaunchInfo
#define GTALLY_GRID_CmdCudaLaunchKernelNV ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdDebugMarkerBeginEXT VkCommandBuffer commandBuffer, const VkDebugMarkerMarkerInfoEXT* pMarkerInfo
#define GTALLY_ARGUMENTS_CmdDebugMarkerBeginEXT commandBuffer, pMarkerInfo
#define GTALLY_PARAMETERS_CmdDebugMarkerEndEXT VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdDebugMarkerEndEXT commandBuffer
#define GTALLY_PARAMETERS_CmdDebugMarkerInsertEXT VkCommandBuffer commandBuffer, const VkDebugMarkerMarkerInfoEXT* pMarkerInfo
#define GTALLY_ARGUMENTS_CmdDebugMarkerInsertEXT commandBuffer, pMarkerInfo
#define GTALLY_PARAMETERS_CmdDecodeVideoKHR VkCommandBuffer commandBuffer, const VkVideoDecodeInfoKHR* pDecodeInfo
#define GTALLY_ARGUMENTS_CmdDecodeVideoKHR commandBuffer, pDecodeInfo
#define GTALLY_GRID_CmdDecodeVideoKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDecodeVideoKHR 0
#define GTALLY_PARAMETERS_CmdDecompressMemoryEXT VkCommandBuffer commandBuffer, const VkDecompressMemoryInfoEXT* pDecompressMemoryInfoEXT
#define GTALLY_ARGUMENTS_CmdDecompressMemoryEXT commandBuffer, pDecompressMemoryInfoEXT
#define GTALLY_GRID_CmdDecompressMemoryEXT ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdDecompressMemoryIndirectCountEXT VkCommandBuffer commandBuffer, VkMemoryDecompressionMethodFlagsEXT decompressionMethod, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t maxDecompressionCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDecompressMemoryIndirectCountEXT commandBuffer, decompressionMethod, indirectCommandsAddress, indirectCommandsCountAddress, maxDecompressionCount, stride
#define GTALLY_GRID_CmdDecompressMemoryIndirectCountEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDecompressMemoryIndirectCountEXT 0
#define GTALLY_PARAMETERS_CmdDecompressMemoryIndirectCountNV VkCommandBuffer commandBuffer, VkDeviceAddress indirectCommandsAddress, VkDeviceAddress indirectCommandsCountAddress, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDecompressMemoryIndirectCountNV commandBuffer, indirectCommandsAddress, indirectCommandsCountAddress, stride
#define GTALLY_GRID_CmdDecompressMemoryIndirectCountNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDecompressMemoryIndirectCountNV 0
#define GTALLY_PARAMETERS_CmdDecompressMemoryNV VkCommandBuffer commandBuffer, uint32_t decompressRegionCount, const VkDecompressMemoryRegionNV* pDecompressMemoryRegions
#define GTALLY_ARGUMENTS_CmdDecompressMemoryNV commandBuffer, decompressRegionCount, pDecompressMemoryRegions
#define GTALLY_GRID_CmdDecompressMemoryNV ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdDispatch VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define GTALLY_ARGUMENTS_CmdDispatch commandBuffer, groupCountX, groupCountY, groupCountZ
#define GTALLY_GRID_CmdDispatch ((gtally_grid){.x = (uint32_t)groupCountX, (uint32_t)groupCountY, (uint32_t)groupCountZ})
#define GTALLY_PARAMETERS_CmdDispatchBase VkCommandBuffer commandBuffer, uint32_t baseGroupX, uint32_t baseGroupY, uint32_t baseGroupZ, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define GTALLY_ARGUMENTS_CmdDispatchBase commandBuffer, baseGroupX, baseGroupY, baseGroupZ, groupCountX, groupCountY, groupCountZ
#define GTALLY_GRID_CmdDispatchBase ((gtally_grid){.x = (uint32_t)groupCountX, (uint32_t)groupCountY, (uint32_t)groupCountZ})
#define GTALLY_PARAMETERS_CmdDispatchDataGraphARM VkCommandBuffer commandBuffer, VkDataGraphPipelineSessionARM session, const VkDataGraphPipelineDispatchInfoARM* pInfo
#define GTALLY_ARGUMENTS_CmdDispatchDataGraphARM commandBuffer, session, pInfo
#define GTALLY_GRID_CmdDispatchDataGraphARM ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchDataGraphARM 0
#define GTALLY_PARAMETERS_CmdDispatchGraphAMDX VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, const VkDispatchGraphCountInfoAMDX* pCountInfo
#define GTALLY_ARGUMENTS_CmdDispatchGraphAMDX commandBuffer, scratch, scratchSize, pCountInfo
#define GTALLY_GRID_CmdDispatchGraphAMDX ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchGraphAMDX 0
#define GTALLY_PARAMETERS_CmdDispatchGraphIndirectAMDX VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, const VkDispatchGraphCountInfoAMDX* pCountInfo
#define GTALLY_ARGUMENTS_CmdDispatchGraphIndirectAMDX commandBuffer, scratch, scratchSize, pCountInfo
#define GTALLY_GRID_CmdDispatchGraphIndirectAMDX ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchGraphIndirectAMDX 0
#define GTALLY_PARAMETERS_CmdDispatchGraphIndirectCountAMDX VkCommandBuffer commandBuffer, VkDeviceAddress scratch, VkDeviceSize scratchSize, VkDeviceAddress countInfo
#define GTALLY_ARGUMENTS_CmdDispatchGraphIndirectCountAMDX commandBuffer, scratch, scratchSize, countInfo
#define GTALLY_GRID_CmdDispatchGraphIndirectCountAMDX ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchGraphIndirectCountAMDX 0
#define GTALLY_PARAMETERS_CmdDispatchIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset
#define GTALLY_ARGUMENTS_CmdDispatchIndirect commandBuffer, buffer, offset
#define GTALLY_GRID_CmdDispatchIndirect ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchIndirect 0
#define GTALLY_PARAMETERS_CmdDispatchIndirect2KHR VkCommandBuffer commandBuffer, const VkDispatchIndirect2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDispatchIndirect2KHR commandBuffer, pInfo
#define GTALLY_GRID_CmdDispatchIndirect2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchIndirect2KHR 0
#define GTALLY_PARAMETERS_CmdDispatchTileQCOM VkCommandBuffer commandBuffer, const VkDispatchTileInfoQCOM* pDispatchTileInfo
#define GTALLY_ARGUMENTS_CmdDispatchTileQCOM commandBuffer, pDispatchTileInfo
#define GTALLY_GRID_CmdDispatchTileQCOM ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDispatchTileQCOM 0
#define GTALLY_PARAMETERS_CmdDraw VkCommandBuffer commandBuffer, uint32_t vertexCount, uint32_t instanceCount, uint32_t firstVertex, uint32_t firstInstance
#define GTALLY_ARGUMENTS_CmdDraw commandBuffer, vertexCount, instanceCount, firstVertex, firstInstance
#define GTALLY_GRID_CmdDraw ((gtally_grid){.x = (uint32_t)vertexCount, (uint32_t)instanceCount})
#define GTALLY_PARAMETERS_CmdDrawClusterHUAWEI VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define GTALLY_ARGUMENTS_CmdDrawClusterHUAWEI commandBuffer, groupCountX, groupCountY, groupCountZ
#define GTALLY_GRID_CmdDrawClusterHUAWEI ((gtally_grid){.x = (uint32_t)groupCountX, (uint32_t)groupCountY, (uint32_t)groupCountZ})
#define GTALLY_PARAMETERS_CmdDrawClusterIndirectHUAWEI VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset
#define GTALLY_ARGUMENTS_CmdDrawClusterIndirectHUAWEI commandBuffer, buffer, offset
#define GTALLY_GRID_CmdDrawClusterIndirectHUAWEI ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawClusterIndirectHUAWEI 0
#define GTALLY_PARAMETERS_CmdDrawIndexed VkCommandBuffer commandBuffer, uint32_t indexCount, uint32_t instanceCount, uint32_t firstIndex, int32_t vertexOffset, uint32_t firstInstance
#define GTALLY_ARGUMENTS_CmdDrawIndexed commandBuffer, indexCount, instanceCount, firstIndex, vertexOffset, firstInstance
#define GTALLY_GRID_CmdDrawIndexed ((gtally_grid){.x = (uint32_t)indexCount, (uint32_t)instanceCount})
#define GTALLY_PARAMETERS_CmdDrawIndexedIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawIndexedIndirect commandBuffer, buffer, offset, drawCount, stride
#define GTALLY_GRID_CmdDrawIndexedIndirect ((gtally_grid){.x = (uint32_t)drawCount})
#define GTALLY_COUNTS_CmdDrawIndexedIndirect 0
#define GTALLY_PARAMETERS_CmdDrawIndexedIndirect2KHR VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawIndexedIndirect2KHR commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawIndexedIndirect2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndexedIndirect2KHR 0
#define GTALLY_PARAMETERS_CmdDrawIndexedIndirectCount VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawIndexedIndirectCount commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define GTALLY_GRID_CmdDrawIndexedIndirectCount ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndexedIndirectCount 0
#define GTALLY_PARAMETERS_CmdDrawIndexedIndirectCount2KHR VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawIndexedIndirectCount2KHR commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawIndexedIndirectCount2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndexedIndirectCount2KHR 0
#define GTALLY_PARAMETERS_CmdDrawIndirect VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawIndirect commandBuffer, buffer, offset, drawCount, stride
#define GTALLY_GRID_CmdDrawIndirect ((gtally_grid){.x = (uint32_t)drawCount})
#define GTALLY_COUNTS_CmdDrawIndirect 0
#define GTALLY_PARAMETERS_CmdDrawIndirect2KHR VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawIndirect2KHR commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawIndirect2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndirect2KHR 0
#define GTALLY_PARAMETERS_CmdDrawIndirectByteCount2EXT VkCommandBuffer commandBuffer, uint32_t instanceCount, uint32_t firstInstance, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfo, uint32_t counterOffset, uint32_t vertexStride
#define GTALLY_ARGUMENTS_CmdDrawIndirectByteCount2EXT commandBuffer, instanceCount, firstInstance, pCounterInfo, counterOffset, vertexStride
#define GTALLY_GRID_CmdDrawIndirectByteCount2EXT ((gtally_grid){.x = (uint32_t)instanceCount})
#define GTALLY_COUNTS_CmdDrawIndirectByteCount2EXT 0
#define GTALLY_PARAMETERS_CmdDrawIndirectByteCountEXT VkCommandBuffer commandBuffer, uint32_t instanceCount, uint32_t firstInstance, VkBuffer counterBuffer, VkDeviceSize counterBufferOffset, uint32_t counterOffset, uint32_t vertexStride
#define GTALLY_ARGUMENTS_CmdDrawIndirectByteCountEXT commandBuffer, instanceCount, firstInstance, counterBuffer, counterBufferOffset, counterOffset, vertexStride
#define GTALLY_GRID_CmdDrawIndirectByteCountEXT ((gtally_grid){.x = (uint32_t)instanceCount})
#define GTALLY_COUNTS_CmdDrawIndirectByteCountEXT 0
#define GTALLY_PARAMETERS_CmdDrawIndirectCount VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawIndirectCount commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define GTALLY_GRID_CmdDrawIndirectCount ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndirectCount 0
#define GTALLY_PARAMETERS_CmdDrawIndirectCount2KHR VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawIndirectCount2KHR commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawIndirectCount2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawIndirectCount2KHR 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksEXT VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY, uint32_t groupCountZ
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksEXT commandBuffer, groupCountX, groupCountY, groupCountZ
#define GTALLY_GRID_CmdDrawMeshTasksEXT ((gtally_grid){.x = (uint32_t)groupCountX, (uint32_t)groupCountY, (uint32_t)groupCountZ})
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirect2EXT VkCommandBuffer commandBuffer, const VkDrawIndirect2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirect2EXT commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawMeshTasksIndirect2EXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirect2EXT 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirectCount2EXT VkCommandBuffer commandBuffer, const VkDrawIndirectCount2InfoKHR* pInfo
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirectCount2EXT commandBuffer, pInfo
#define GTALLY_GRID_CmdDrawMeshTasksIndirectCount2EXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirectCount2EXT 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirectCountEXT VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirectCountEXT commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define GTALLY_GRID_CmdDrawMeshTasksIndirectCountEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirectCountEXT 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirectCountNV VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, VkBuffer countBuffer, VkDeviceSize countBufferOffset, uint32_t maxDrawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirectCountNV commandBuffer, buffer, offset, countBuffer, countBufferOffset, maxDrawCount, stride
#define GTALLY_GRID_CmdDrawMeshTasksIndirectCountNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirectCountNV 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirectEXT VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirectEXT commandBuffer, buffer, offset, drawCount, stride
#define GTALLY_GRID_CmdDrawMeshTasksIndirectEXT ((gtally_grid){.x = (uint32_t)drawCount})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirectEXT 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksIndirectNV VkCommandBuffer commandBuffer, VkBuffer buffer, VkDeviceSize offset, uint32_t drawCount, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksIndirectNV commandBuffer, buffer, offset, drawCount, stride
#define GTALLY_GRID_CmdDrawMeshTasksIndirectNV ((gtally_grid){.x = (uint32_t)drawCount})
#define GTALLY_COUNTS_CmdDrawMeshTasksIndirectNV 0
#define GTALLY_PARAMETERS_CmdDrawMeshTasksNV VkCommandBuffer commandBuffer, uint32_t taskCount, uint32_t firstTask
#define GTALLY_ARGUMENTS_CmdDrawMeshTasksNV commandBuffer, taskCount, firstTask
#define GTALLY_GRID_CmdDrawMeshTasksNV ((gtally_grid){.x = (uint32_t)taskCount})
#define GTALLY_PARAMETERS_CmdDrawMultiEXT VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawInfoEXT* pVertexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride
#define GTALLY_ARGUMENTS_CmdDrawMultiEXT commandBuffer, drawCount, pVertexInfo, instanceCount, firstInstance, stride
#define GTALLY_GRID_CmdDrawMultiEXT ((gtally_grid){.x = (uint32_t)drawCount, (uint32_t)instanceCount})
#define GTALLY_PARAMETERS_CmdDrawMultiIndexedEXT VkCommandBuffer commandBuffer, uint32_t drawCount, const VkMultiDrawIndexedInfoEXT* pIndexInfo, uint32_t instanceCount, uint32_t firstInstance, uint32_t stride, const int32_t* pVertexOffset
#define GTALLY_ARGUMENTS_CmdDrawMultiIndexedEXT commandBuffer, drawCount, pIndexInfo, instanceCount, firstInstance, stride, pVertexOffset
#define GTALLY_GRID_CmdDrawMultiIndexedEXT ((gtally_grid){.x = (uint32_t)drawCount, (uint32_t)instanceCount})
#define GTALLY_PARAMETERS_CmdEncodeVideoKHR VkCommandBuffer commandBuffer, const VkVideoEncodeInfoKHR* pEncodeInfo
#define GTALLY_ARGUMENTS_CmdEncodeVideoKHR commandBuffer, pEncodeInfo
#define GTALLY_GRID_CmdEncodeVideoKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdEncodeVideoKHR 0
#define GTALLY_PARAMETERS_CmdEndConditionalRenderingEXT VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdEndConditionalRenderingEXT commandBuffer
#define GTALLY_PARAMETERS_CmdEndDebugUtilsLabelEXT VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdEndDebugUtilsLabelEXT commandBuffer
#define GTALLY_PARAMETERS_CmdEndPerTileExecutionQCOM VkCommandBuffer commandBuffer, const VkPerTileEndInfoQCOM* pPerTileEndInfo
#define GTALLY_ARGUMENTS_CmdEndPerTileExecutionQCOM commandBuffer, pPerTileEndInfo
#define GTALLY_PARAMETERS_CmdEndQuery VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t query
#define GTALLY_ARGUMENTS_CmdEndQuery commandBuffer, queryPool, query
#define GTALLY_PARAMETERS_CmdEndQueryIndexedEXT VkCommandBuffer commandBuffer, VkQueryPool queryPool, uint32_t query, uint32_t index
#define GTALLY_ARGUMENTS_CmdEndQueryIndexedEXT commandBuffer, queryPool, query, index
#define GTALLY_PARAMETERS_CmdEndRenderPass VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdEndRenderPass commandBuffer
#define GTALLY_GRID_CmdEndRenderPass ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdEndRenderPass 0
#define GTALLY_PARAMETERS_CmdEndRenderPass2 VkCommandBuffer commandBuffer, const VkSubpassEndInfo* pSubpassEndInfo
#define GTALLY_ARGUMENTS_CmdEndRenderPass2 commandBuffer, pSubpassEndInfo
#define GTALLY_GRID_CmdEndRenderPass2 ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdEndRenderPass2 0
#define GTALLY_PARAMETERS_CmdEndRendering VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdEndRendering commandBuffer
#define GTALLY_GRID_CmdEndRendering ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdEndRendering 0
#define GTALLY_PARAMETERS_CmdEndRendering2KHR VkCommandBuffer commandBuffer, const VkRenderingEndInfoKHR* pRenderingEndInfo
#define GTALLY_ARGUMENTS_CmdEndRendering2KHR commandBuffer, pRenderingEndInfo
#define GTALLY_GRID_CmdEndRendering2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdEndRendering2KHR 0
#define GTALLY_PARAMETERS_CmdEndTransformFeedback2EXT VkCommandBuffer commandBuffer, uint32_t firstCounterRange, uint32_t counterRangeCount, const VkBindTransformFeedbackBuffer2InfoEXT* pCounterInfos
#define GTALLY_ARGUMENTS_CmdEndTransformFeedback2EXT commandBuffer, firstCounterRange, counterRangeCount, pCounterInfos
#define GTALLY_PARAMETERS_CmdEndTransformFeedbackEXT VkCommandBuffer commandBuffer, uint32_t firstCounterBuffer, uint32_t counterBufferCount, const VkBuffer* pCounterBuffers, const VkDeviceSize* pCounterBufferOffsets
#define GTALLY_ARGUMENTS_CmdEndTransformFeedbackEXT commandBuffer, firstCounterBuffer, counterBufferCount, pCounterBuffers, pCounterBufferOffsets
#define GTALLY_PARAMETERS_CmdEndVideoCodingKHR VkCommandBuffer commandBuffer, const VkVideoEndCodingInfoKHR* pEndCodingInfo
#define GTALLY_ARGUMENTS_CmdEndVideoCodingKHR commandBuffer, pEndCodingInfo
#define GTALLY_PARAMETERS_CmdExecuteCommands VkCommandBuffer commandBuffer, uint32_t commandBufferCount, const VkCommandBuffer* pCommandBuffers
#define GTALLY_ARGUMENTS_CmdExecuteCommands commandBuffer, commandBufferCount, pCommandBuffers
#define GTALLY_PARAMETERS_CmdExecuteGeneratedCommandsEXT VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo
#define GTALLY_ARGUMENTS_CmdExecuteGeneratedCommandsEXT commandBuffer, isPreprocessed, pGeneratedCommandsInfo
#define GTALLY_GRID_CmdExecuteGeneratedCommandsEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdExecuteGeneratedCommandsEXT 0
#define GTALLY_PARAMETERS_CmdExecuteGeneratedCommandsNV VkCommandBuffer commandBuffer, VkBool32 isPreprocessed, const VkGeneratedCommandsInfoNV* pGeneratedCommandsInfo
#define GTALLY_ARGUMENTS_CmdExecuteGeneratedCommandsNV commandBuffer, isPreprocessed, pGeneratedCommandsInfo
#define GTALLY_GRID_CmdExecuteGeneratedCommandsNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdExecuteGeneratedCommandsNV 0
#define GTALLY_PARAMETERS_CmdFillBuffer VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize size, uint32_t data
#define GTALLY_ARGUMENTS_CmdFillBuffer commandBuffer, dstBuffer, dstOffset, size, data
#define GTALLY_GRID_CmdFillBuffer ((gtally_grid){.x = (uint32_t)size})
#define GTALLY_PARAMETERS_CmdFillMemoryKHR VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, uint32_t data
#define GTALLY_ARGUMENTS_CmdFillMemoryKHR commandBuffer, pDstRange, dstFlags, data
#define GTALLY_GRID_CmdFillMemoryKHR ((gtally_grid){.x = 0})
#define GTALLY_PARAMETERS_CmdInitializeGraphScratchMemoryAMDX VkCommandBuffer commandBuffer, VkPipeline executionGraph, VkDeviceAddress scratch, VkDeviceSize scratchSize
#define GTALLY_ARGUMENTS_CmdInitializeGraphScratchMemoryAMDX commandBuffer, executionGraph, scratch, scratchSize
#define GTALLY_GRID_CmdInitializeGraphScratchMemoryAMDX ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdInitializeGraphScratchMemoryAMDX 0
#define GTALLY_PARAMETERS_CmdInsertDebugUtilsLabelEXT VkCommandBuffer commandBuffer, const VkDebugUtilsLabelEXT* pLabelInfo
#define GTALLY_ARGUMENTS_CmdInsertDebugUtilsLabelEXT commandBuffer, pLabelInfo
#define GTALLY_PARAMETERS_CmdNextSubpass VkCommandBuffer commandBuffer, VkSubpassContents contents
#define GTALLY_ARGUMENTS_CmdNextSubpass commandBuffer, contents
#define GTALLY_GRID_CmdNextSubpass ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdNextSubpass 0
#define GTALLY_PARAMETERS_CmdNextSubpass2 VkCommandBuffer commandBuffer, const VkSubpassBeginInfo* pSubpassBeginInfo, const VkSubpassEndInfo* pSubpassEndInfo
#define GTALLY_ARGUMENTS_CmdNextSubpass2 commandBuffer, pSubpassBeginInfo, pSubpassEndInfo
#define GTALLY_GRID_CmdNextSubpass2 ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdNextSubpass2 0
#define GTALLY_PARAMETERS_CmdOpticalFlowExecuteNV VkCommandBuffer commandBuffer, VkOpticalFlowSessionNV session, const VkOpticalFlowExecuteInfoNV* pExecuteInfo
#define GTALLY_ARGUMENTS_CmdOpticalFlowExecuteNV commandBuffer, session, pExecuteInfo
#define GTALLY_GRID_CmdOpticalFlowExecuteNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdOpticalFlowExecuteNV 0
#define GTALLY_PARAMETERS_CmdPipelineBarrier VkCommandBuffer commandBuffer, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, VkDependencyFlags dependencyFlags, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers
#define GTALLY_ARGUMENTS_CmdPipelineBarrier commandBuffer, srcStageMask, dstStageMask, dependencyFlags, memoryBarrierCount, pMemoryBarriers, bufferMemoryBarrierCount, pBufferMemoryBarriers, imageMemoryBarrierCount, pImageMemoryBarriers
#define GTALLY_PARAMETERS_CmdPipelineBarrier2 VkCommandBuffer commandBuffer, const VkDependencyInfo* pDependencyInfo
#define GTALLY_ARGUMENTS_CmdPipelineBarrier2 commandBuffer, pDependencyInfo
#define GTALLY_PARAMETERS_CmdPreprocessGeneratedCommandsEXT VkCommandBuffer commandBuffer, const VkGeneratedCommandsInfoEXT* pGeneratedCommandsInfo, VkCommandBuffer stateCommandBuffer
#define GTALLY_ARGUMENTS_CmdPreprocessGeneratedCommandsEXT commandBuffer, pGeneratedCommandsInfo, stateCommandBuffer
#define GTALLY_GRID_CmdPreprocessGeneratedCommandsEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdPreprocessGeneratedCommandsEXT 0
#define GTALLY_PARAMETERS_CmdPreprocessGeneratedCommandsNV VkCommandBuffer commandBuffer, const VkGeneratedCommandsInfoNV* pGeneratedCommandsInfo
#define GTALLY_ARGUMENTS_CmdPreprocessGeneratedCommandsNV commandBuffer, pGeneratedCommandsInfo
#define GTALLY_GRID_CmdPreprocessGeneratedCommandsNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdPreprocessGeneratedCommandsNV 0
#define GTALLY_PARAMETERS_CmdPushConstants VkCommandBuffer commandBuffer, VkPipelineLayout layout, VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size, const void* pValues
#define GTALLY_ARGUMENTS_CmdPushConstants commandBuffer, layout, stageFlags, offset, size, pValues
#define GTALLY_PARAMETERS_CmdPushConstants2 VkCommandBuffer commandBuffer, const VkPushConstantsInfo* pPushConstantsInfo
#define GTALLY_ARGUMENTS_CmdPushConstants2 commandBuffer, pPushConstantsInfo
#define GTALLY_PARAMETERS_CmdPushDataEXT VkCommandBuffer commandBuffer, const VkPushDataInfoEXT* pPushDataInfo
#define GTALLY_ARGUMENTS_CmdPushDataEXT commandBuffer, pPushDataInfo
#define GTALLY_PARAMETERS_CmdPushDescriptorSet VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t set, uint32_t descriptorWriteCount, const VkWriteDescriptorSet* pDescriptorWrites
#define GTALLY_ARGUMENTS_CmdPushDescriptorSet commandBuffer, pipelineBindPoint, layout, set, descriptorWriteCount, pDescriptorWrites
#define GTALLY_PARAMETERS_CmdPushDescriptorSet2 VkCommandBuffer commandBuffer, const VkPushDescriptorSetInfo* pPushDescriptorSetInfo
#define GTALLY_ARGUMENTS_CmdPushDescriptorSet2 commandBuffer, pPushDescriptorSetInfo
#define GTALLY_PARAMETERS_CmdPushDescriptorSetWithTemplate VkCommandBuffer commandBuffer, VkDescriptorUpdateTemplate descriptorUpdateTemplate, VkPipelineLayout layout, uint32_t set, const void* pData
#define GTALLY_ARGUMENTS_CmdPushDescriptorSetWithTemplate commandBuffer, descriptorUpdateTemplate, layout, set, pData
#define GTALLY_PARAMETERS_CmdPushDescriptorSetWithTemplate2 VkCommandBuffer commandBuffer, const VkPushDescriptorSetWithTemplateInfo* pPushDescriptorSetWithTemplateInfo
#define GTALLY_ARGUMENTS_CmdPushDescriptorSetWithTemplate2 commandBuffer, pPushDescriptorSetWithTemplateInfo
#define GTALLY_PARAMETERS_CmdResolveImage VkCommandBuffer commandBuffer, VkImage srcImage, VkImageLayout srcImageLayout, VkImage dstImage, VkImageLayout dstImageLayout, uint32_t regionCount, const VkImageResolve* pRegions
#define GTALLY_ARGUMENTS_CmdResolveImage commandBuffer, srcImage, srcImageLayout, dstImage, dstImageLayout, regionCount, pRegions
#define GTALLY_GRID_CmdResolveImage ((gtally_grid){.x = regionCount ? (uint32_t)pRegions->extent.width : 0, regionCount ? (uint32_t)pRegions->extent.height : 0, regionCount ? (uint32_t)pRegions->extent.depth : 0})
#define GTALLY_PARAMETERS_CmdResolveImage2 VkCommandBuffer commandBuffer, const VkResolveImageInfo2* pResolveImageInfo
#define GTALLY_ARGUMENTS_CmdResolveImage2 commandBuffer, pResolveImageInfo
#define GTALLY_GRID_CmdResolveImage2 ((gtally_grid){.x = pResolveImageInfo->regionCount ? (uint32_t)pResolveImageInfo->pRegions->extent.width : 0, pResolveImageInfo->regionCount ? (uint32_t)pResolveImageInfo->pRegions->extent.height : 0, pResolveImageInfo->regionCount ? (uint32_t)pResolveImageInfo->pRegions->extent.depth : 0})
#define GTALLY_PARAMETERS_CmdSetDescriptorBufferOffsets2EXT VkCommandBuffer commandBuffer, const VkSetDescriptorBufferOffsetsInfoEXT* pSetDescriptorBufferOffsetsInfo
#define GTALLY_ARGUMENTS_CmdSetDescriptorBufferOffsets2EXT commandBuffer, pSetDescriptorBufferOffsetsInfo
#define GTALLY_PARAMETERS_CmdSetDescriptorBufferOffsetsEXT VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipelineLayout layout, uint32_t firstSet, uint32_t setCount, const uint32_t* pBufferIndices, const VkDeviceSize* pOffsets
#define GTALLY_ARGUMENTS_CmdSetDescriptorBufferOffsetsEXT commandBuffer, pipelineBindPoint, layout, firstSet, setCount, pBufferIndices, pOffsets
#define GTALLY_PARAMETERS_CmdSetRenderingAttachmentLocations VkCommandBuffer commandBuffer, const VkRenderingAttachmentLocationInfo* pLocationInfo
#define GTALLY_ARGUMENTS_CmdSetRenderingAttachmentLocations commandBuffer, pLocationInfo
#define GTALLY_PARAMETERS_CmdSetRenderingInputAttachmentIndices VkCommandBuffer commandBuffer, const VkRenderingInputAttachmentIndexInfo* pInputAttachmentIndexInfo
#define GTALLY_ARGUMENTS_CmdSetRenderingInputAttachmentIndices commandBuffer, pInputAttachmentIndexInfo
#define GTALLY_PARAMETERS_CmdSetViewport VkCommandBuffer commandBuffer, uint32_t firstViewport, uint32_t viewportCount, const VkViewport* pViewports
#define GTALLY_ARGUMENTS_CmdSetViewport commandBuffer, firstViewport, viewportCount, pViewports
#define GTALLY_PARAMETERS_CmdSetViewportWithCount VkCommandBuffer commandBuffer, uint32_t viewportCount, const VkViewport* pViewports
#define GTALLY_ARGUMENTS_CmdSetViewportWithCount commandBuffer, viewportCount, pViewports
#define GTALLY_PARAMETERS_CmdSubpassShadingHUAWEI VkCommandBuffer commandBuffer
#define GTALLY_ARGUMENTS_CmdSubpassShadingHUAWEI commandBuffer
#define GTALLY_GRID_CmdSubpassShadingHUAWEI ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdSubpassShadingHUAWEI 0
#define GTALLY_PARAMETERS_CmdTraceRaysIndirect2KHR VkCommandBuffer commandBuffer, VkDeviceAddress indirectDeviceAddress
#define GTALLY_ARGUMENTS_CmdTraceRaysIndirect2KHR commandBuffer, indirectDeviceAddress
#define GTALLY_GRID_CmdTraceRaysIndirect2KHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdTraceRaysIndirect2KHR 0
#define GTALLY_PARAMETERS_CmdTraceRaysIndirectKHR VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, VkDeviceAddress indirectDeviceAddress
#define GTALLY_ARGUMENTS_CmdTraceRaysIndirectKHR commandBuffer, pRaygenShaderBindingTable, pMissShaderBindingTable, pHitShaderBindingTable, pCallableShaderBindingTable, indirectDeviceAddress
#define GTALLY_GRID_CmdTraceRaysIndirectKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdTraceRaysIndirectKHR 0
#define GTALLY_PARAMETERS_CmdTraceRaysKHR VkCommandBuffer commandBuffer, const VkStridedDeviceAddressRegionKHR* pRaygenShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pMissShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pHitShaderBindingTable, const VkStridedDeviceAddressRegionKHR* pCallableShaderBindingTable, uint32_t width, uint32_t height, uint32_t depth
#define GTALLY_ARGUMENTS_CmdTraceRaysKHR commandBuffer, pRaygenShaderBindingTable, pMissShaderBindingTable, pHitShaderBindingTable, pCallableShaderBindingTable, width, height, depth
#define GTALLY_GRID_CmdTraceRaysKHR ((gtally_grid){.x = (uint32_t)width, (uint32_t)height, (uint32_t)depth})
#define GTALLY_PARAMETERS_CmdTraceRaysNV VkCommandBuffer commandBuffer, VkBuffer raygenShaderBindingTableBuffer, VkDeviceSize raygenShaderBindingOffset, VkBuffer missShaderBindingTableBuffer, VkDeviceSize missShaderBindingOffset, VkDeviceSize missShaderBindingStride, VkBuffer hitShaderBindingTableBuffer, VkDeviceSize hitShaderBindingOffset, VkDeviceSize hitShaderBindingStride, VkBuffer callableShaderBindingTableBuffer, VkDeviceSize callableShaderBindingOffset, VkDeviceSize callableShaderBindingStride, uint32_t width, uint32_t height, uint32_t depth
#define GTALLY_ARGUMENTS_CmdTraceRaysNV commandBuffer, raygenShaderBindingTableBuffer, raygenShaderBindingOffset, missShaderBindingTableBuffer, missShaderBindingOffset, missShaderBindingStride, hitShaderBindingTableBuffer, hitShaderBindingOffset, hitShaderBindingStride, callableShaderBindingTableBuffer, callableShaderBindingOffset, callableShaderBindingStride, width, height, depth
#define GTALLY_GRID_CmdTraceRaysNV ((gtally_grid){.x = (uint32_t)width, (uint32_t)height, (uint32_t)depth})
#define GTALLY_PARAMETERS_CmdUpdateBuffer VkCommandBuffer commandBuffer, VkBuffer dstBuffer, VkDeviceSize dstOffset, VkDeviceSize dataSize, const void* pData
#define GTALLY_ARGUMENTS_CmdUpdateBuffer commandBuffer, dstBuffer, dstOffset, dataSize, pData
#define GTALLY_GRID_CmdUpdateBuffer ((gtally_grid){.x = (uint32_t)dataSize})
#define GTALLY_PARAMETERS_CmdUpdateMemoryKHR VkCommandBuffer commandBuffer, const VkDeviceAddressRangeKHR* pDstRange, VkAddressCommandFlagsKHR dstFlags, VkDeviceSize dataSize, const void* pData
#define GTALLY_ARGUMENTS_CmdUpdateMemoryKHR commandBuffer, pDstRange, dstFlags, dataSize, pData
#define GTALLY_GRID_CmdUpdateMemoryKHR ((gtally_grid){.x = (uint32_t)dataSize})
#define GTALLY_PARAMETERS_CmdUpdatePipelineIndirectBufferNV VkCommandBuffer commandBuffer, VkPipelineBindPoint pipelineBindPoint, VkPipeline pipeline
#define GTALLY_ARGUMENTS_CmdUpdatePipelineIndirectBufferNV commandBuffer, pipelineBindPoint, pipeline
#define GTALLY_GRID_CmdUpdatePipelineIndirectBufferNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdUpdatePipelineIndirectBufferNV 0
#define GTALLY_PARAMETERS_CmdWaitEvents VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, VkPipelineStageFlags srcStageMask, VkPipelineStageFlags dstStageMask, uint32_t memoryBarrierCount, const VkMemoryBarrier* pMemoryBarriers, uint32_t bufferMemoryBarrierCount, const VkBufferMemoryBarrier* pBufferMemoryBarriers, uint32_t imageMemoryBarrierCount, const VkImageMemoryBarrier* pImageMemoryBarriers
#define GTALLY_ARGUMENTS_CmdWaitEvents commandBuffer, eventCount, pEvents, srcStageMask, dstStageMask, memoryBarrierCount, pMemoryBarriers, bufferMemoryBarrierCount, pBufferMemoryBarriers, imageMemoryBarrierCount, pImageMemoryBarriers
#define GTALLY_PARAMETERS_CmdWaitEvents2 VkCommandBuffer commandBuffer, uint32_t eventCount, const VkEvent* pEvents, const VkDependencyInfo* pDependencyInfos
#define GTALLY_ARGUMENTS_CmdWaitEvents2 commandBuffer, eventCount, pEvents, pDependencyInfos
#define GTALLY_PARAMETERS_CmdWriteAccelerationStructuresPropertiesKHR VkCommandBuffer commandBuffer, uint32_t accelerationStructureCount, const VkAccelerationStructureKHR* pAccelerationStructures, VkQueryType queryType, VkQueryPool queryPool, uint32_t firstQuery
#define GTALLY_ARGUMENTS_CmdWriteAccelerationStructuresPropertiesKHR commandBuffer, accelerationStructureCount, pAccelerationStructures, queryType, queryPool, firstQuery
#define GTALLY_GRID_CmdWriteAccelerationStructuresPropertiesKHR ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteAccelerationStructuresPropertiesKHR 0
#define GTALLY_PARAMETERS_CmdWriteAccelerationStructuresPropertiesNV VkCommandBuffer commandBuffer, uint32_t accelerationStructureCount, const VkAccelerationStructureNV* pAccelerationStructures, VkQueryType queryType, VkQueryPool queryPool, uint32_t firstQuery
#define GTALLY_ARGUMENTS_CmdWriteAccelerationStructuresPropertiesNV commandBuffer, accelerationStructureCount, pAccelerationStructures, queryType, queryPool, firstQuery
#define GTALLY_GRID_CmdWriteAccelerationStructuresPropertiesNV ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteAccelerationStructuresPropertiesNV 0
#define GTALLY_PARAMETERS_CmdWriteBufferMarker2AMD VkCommandBuffer commandBuffer, VkPipelineStageFlags2 stage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker
#define GTALLY_ARGUMENTS_CmdWriteBufferMarker2AMD commandBuffer, stage, dstBuffer, dstOffset, marker
#define GTALLY_GRID_CmdWriteBufferMarker2AMD ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteBufferMarker2AMD 0
#define GTALLY_PARAMETERS_CmdWriteBufferMarkerAMD VkCommandBuffer commandBuffer, VkPipelineStageFlagBits pipelineStage, VkBuffer dstBuffer, VkDeviceSize dstOffset, uint32_t marker
#define GTALLY_ARGUMENTS_CmdWriteBufferMarkerAMD commandBuffer, pipelineStage, dstBuffer, dstOffset, marker
#define GTALLY_GRID_CmdWriteBufferMarkerAMD ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteBufferMarkerAMD 0
#define GTALLY_PARAMETERS_CmdWriteMarkerToMemoryAMD VkCommandBuffer commandBuffer, const VkMemoryMarkerInfoAMD* pInfo
#define GTALLY_ARGUMENTS_CmdWriteMarkerToMemoryAMD commandBuffer, pInfo
#define GTALLY_GRID_CmdWriteMarkerToMemoryAMD ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteMarkerToMemoryAMD 0
#define GTALLY_PARAMETERS_CmdWriteMicromapsPropertiesEXT VkCommandBuffer commandBuffer, uint32_t micromapCount, const VkMicromapEXT* pMicromaps, VkQueryType queryType, VkQueryPool queryPool, uint32_t firstQuery
#define GTALLY_ARGUMENTS_CmdWriteMicromapsPropertiesEXT commandBuffer, micromapCount, pMicromaps, queryType, queryPool, firstQuery
#define GTALLY_GRID_CmdWriteMicromapsPropertiesEXT ((gtally_grid){.x = 0})
#define GTALLY_COUNTS_CmdWriteMicromapsPropertiesEXT 0
