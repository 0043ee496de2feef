/* Compiles only if our declarations of VK_EXT_device_generated_commands agree with Khronos's. It
 * needs headers of 1.3.296 or later, so a test compiles it, not the build. */
#include "amd/same_layout.h"
#include "common/direct/extension.h"

#define HEAD(our_type, their_type) \
    SAME(DGC_TYPE_##our_type, VK_STRUCTURE_TYPE_##their_type) MEMBER(sType) MEMBER(pNext)

/* clang-format off */
STRUCT(dgc_features, VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT,
       HEAD(FEATURES, PHYSICAL_DEVICE_DEVICE_GENERATED_COMMANDS_FEATURES_EXT)
       MEMBER(deviceGeneratedCommands))
STRUCT(dgc_buffer_usage, VkBufferUsageFlags2CreateInfoKHR,
       HEAD(BUFFER_USAGE, BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR) MEMBER(usage))
STRUCT(dgc_token, VkIndirectCommandsLayoutTokenEXT, HEAD(TOKEN, INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT)
       MEMBER(type) MEMBER(data) MEMBER(offset))
STRUCT(dgc_layout_info, VkIndirectCommandsLayoutCreateInfoEXT,
       HEAD(LAYOUT_INFO, INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT) MEMBER(flags)
       MEMBER(shaderStages) MEMBER(indirectStride) MEMBER(pipelineLayout) MEMBER(tokenCount)
       MEMBER(pTokens))
STRUCT(dgc_pipeline_info, VkGeneratedCommandsPipelineInfoEXT,
       HEAD(PIPELINE_INFO, GENERATED_COMMANDS_PIPELINE_INFO_EXT) MEMBER(pipeline))
STRUCT(dgc_memory_info, VkGeneratedCommandsMemoryRequirementsInfoEXT,
       HEAD(MEMORY_INFO, GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT)
       MEMBER(indirectExecutionSet) MEMBER(indirectCommandsLayout) MEMBER(maxSequenceCount)
       MEMBER(maxDrawCount))
STRUCT(dgc_commands_info, VkGeneratedCommandsInfoEXT,
       HEAD(COMMANDS_INFO, GENERATED_COMMANDS_INFO_EXT) MEMBER(shaderStages)
       MEMBER(indirectExecutionSet) MEMBER(indirectCommandsLayout) MEMBER(indirectAddress)
       MEMBER(indirectAddressSize) MEMBER(preprocessAddress) MEMBER(preprocessSize)
       MEMBER(maxSequenceCount) MEMBER(sequenceCountAddress) MEMBER(maxDrawCount))

SAME(DGC_EXPLICIT_PREPROCESS, VK_INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT)
SAME(DGC_TOKEN_DISPATCH, VK_INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT)
/* clang-format on */
