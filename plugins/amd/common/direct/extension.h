/* The part of VK_EXT_device_generated_commands that the direct route uses, which Vulkan's headers
 * have only from 1.3.296. The names are our own, so that this compiles beside any version of them.
 * tests/direct/extension_layout.h compares the two. */
#ifndef GTALLY_AMD_DIRECT_EXTENSION_H
#define GTALLY_AMD_DIRECT_EXTENSION_H

#include <vulkan/vulkan_core.h>

#define DGC_EXTENSION_NAME "VK_EXT_device_generated_commands"
#define DGC_MAINTENANCE_5_NAME "VK_KHR_maintenance5"

#define DGC_TYPE_BUFFER_USAGE ((VkStructureType)1000470006)
#define DGC_TYPE_FEATURES ((VkStructureType)1000572000)
#define DGC_TYPE_MEMORY_INFO ((VkStructureType)1000572002)
#define DGC_TYPE_COMMANDS_INFO ((VkStructureType)1000572004)
#define DGC_TYPE_LAYOUT_INFO ((VkStructureType)1000572006)
#define DGC_TYPE_TOKEN ((VkStructureType)1000572007)
#define DGC_TYPE_PIPELINE_INFO ((VkStructureType)1000572013)

#define DGC_BUFFER_USAGE_PREPROCESS UINT64_C(0x80000000)

enum { DGC_EXPLICIT_PREPROCESS = 1, DGC_TOKEN_DISPATCH = 9 };

VK_DEFINE_NON_DISPATCHABLE_HANDLE(dgc_layout)
VK_DEFINE_NON_DISPATCHABLE_HANDLE(dgc_execution_set)

typedef struct dgc_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 deviceGeneratedCommands;
    VkBool32 dynamicGeneratedPipelineLayout;
} dgc_features;

typedef struct dgc_buffer_usage {
    VkStructureType sType;
    const void *pNext;
    VkFlags64 usage;
} dgc_buffer_usage;

typedef struct dgc_token {
    VkStructureType sType;
    const void *pNext;
    uint32_t type;
    const void *data;
    uint32_t offset;
} dgc_token;

typedef struct dgc_layout_info {
    VkStructureType sType;
    const void *pNext;
    VkFlags flags;
    VkShaderStageFlags shaderStages;
    uint32_t indirectStride;
    VkPipelineLayout pipelineLayout;
    uint32_t tokenCount;
    const dgc_token *pTokens;
} dgc_layout_info;

typedef struct dgc_pipeline_info {
    VkStructureType sType;
    void *pNext;
    VkPipeline pipeline;
} dgc_pipeline_info;

typedef struct dgc_memory_info {
    VkStructureType sType;
    const void *pNext;
    dgc_execution_set indirectExecutionSet;
    dgc_layout indirectCommandsLayout;
    uint32_t maxSequenceCount;
    uint32_t maxDrawCount;
} dgc_memory_info;

typedef struct dgc_commands_info {
    VkStructureType sType;
    const void *pNext;
    VkShaderStageFlags shaderStages;
    dgc_execution_set indirectExecutionSet;
    dgc_layout indirectCommandsLayout;
    VkDeviceAddress indirectAddress;
    VkDeviceSize indirectAddressSize;
    VkDeviceAddress preprocessAddress;
    VkDeviceSize preprocessSize;
    uint32_t maxSequenceCount;
    VkDeviceAddress sequenceCountAddress;
    uint32_t maxDrawCount;
} dgc_commands_info;

/* Each is vkNAMEEXT. */
#define DGC_FUNCTIONS(X) \
    X(VkResult, CreateIndirectCommandsLayout, VkDevice, const dgc_layout_info *, \
      const VkAllocationCallbacks *, dgc_layout *) \
    X(void, DestroyIndirectCommandsLayout, VkDevice, dgc_layout, const VkAllocationCallbacks *) \
    X(void, GetGeneratedCommandsMemoryRequirements, VkDevice, const dgc_memory_info *, \
      VkMemoryRequirements2 *) \
    X(void, CmdPreprocessGeneratedCommands, VkCommandBuffer, const dgc_commands_info *, \
      VkCommandBuffer) \
    X(void, CmdExecuteGeneratedCommands, VkCommandBuffer, VkBool32, const dgc_commands_info *)

#endif
