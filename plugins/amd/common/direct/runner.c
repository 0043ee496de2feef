#include "common/direct/runner.h"

#include <gputally/abi/helpers.h>
#include <sys/param.h>

/* RADV's layout for one dispatch. It enters at the second part, for 16 words. A compute queue
 * cannot return, so there it writes a chain back to itself into the first part's last four words.
 */
enum {
    TRAILER_WORDS = 8,
    ENTRY_OFFSET = 256,
    ENTRY_WORDS = 16,
    PACKETS_OFFSET = 512,
    PREPROCESS_BYTES = 768,
    DISPATCH_BYTES = 20
};

/* The scratch buffer has a preprocess buffer, and then the arguments of a dispatch of no groups. */
enum { SCRATCH_BYTES = PREPROCESS_BYTES + sizeof(VkDispatchIndirectCommand) };

/* A compute shader that does nothing. */
/* clang-format off */
static const uint32_t empty_shader[] = {
    0x07230203, 0x00010000, 0, 5, 0, /* SPIR-V 1.0, with ids below 5 */
    0x00020011, 1,                   /* OpCapability Shader */
    0x0003000e, 0, 1,                /* OpMemoryModel Logical GLSL450 */
    0x0005000f, 5, 1, 0x6e69616d, 0, /* OpEntryPoint GLCompute %1 "main" */
    0x00060010, 1, 17, 1, 1, 1,      /* OpExecutionMode %1 LocalSize 1 1 1 */
    0x00020013, 2,                   /* %2 = OpTypeVoid */
    0x00030021, 3, 2,                /* %3 = OpTypeFunction %2 */
    0x00050036, 2, 1, 0, 3,          /* %1 = OpFunction %2 None %3 */
    0x000200f8, 4,                   /* %4 = OpLabel */
    0x000100fd,                      /* OpReturn */
    0x00010038,                      /* OpFunctionEnd */
};
/* clang-format on */

/* The host reads results from it, so cached memory is best. VK_MAX_MEMORY_TYPES if there is none.
 */
static uint32_t choose_memory_type(const direct_runner *runner, uint32_t allowed)
{
    const VkMemoryPropertyFlags needed =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t chosen = VK_MAX_MEMORY_TYPES;
    for (uint32_t i = 0; i < runner->memory.memoryTypeCount; i++) {
        const VkMemoryPropertyFlags flags = runner->memory.memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (flags & needed) != needed)
            continue;
        if (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
            return i;
        chosen = MIN(chosen, i);
    }
    return chosen;
}

static VkResult give_memory(const direct_runner *runner, direct_buffer *buffer)
{
    VkMemoryRequirements needed;
    runner->GetBufferMemoryRequirements(runner->device, buffer->handle, &needed);
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needed.size,
                                       choose_memory_type(runner, needed.memoryTypeBits)};
    if (info.memoryTypeIndex == VK_MAX_MEMORY_TYPES)
        return VK_ERROR_FEATURE_NOT_PRESENT;
    VkResult result = runner->AllocateMemory(runner->device, &info, NULL, &buffer->memory);
    if (result == VK_SUCCESS)
        result = runner->BindBufferMemory(runner->device, buffer->handle, buffer->memory, 0);
    if (result == VK_SUCCESS)
        result = runner->MapMemory(runner->device, buffer->memory, 0, VK_WHOLE_SIZE, 0,
                                   (void **)&buffer->bytes);
    return result;
}

VkResult direct_buffer_create(const direct_runner *runner, size_t bytes, direct_buffer *buffer)
{
    const dgc_buffer_usage usage = {DGC_TYPE_BUFFER_USAGE, NULL,
                                    DGC_BUFFER_USAGE_PREPROCESS |
                                        VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = &usage, .size = bytes};
    *buffer = (direct_buffer){0};
    VkResult result = runner->CreateBuffer(runner->device, &info, NULL, &buffer->handle);
    if (result == VK_SUCCESS)
        result = give_memory(runner, buffer);
    if (result != VK_SUCCESS) {
        direct_buffer_destroy(runner, buffer);
        return result;
    }
    const VkBufferDeviceAddressInfo which = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                             buffer->handle};
    buffer->address = runner->GetBufferDeviceAddressKHR(runner->device, &which);
    memset(buffer->bytes, 0, bytes);
    return VK_SUCCESS;
}

void direct_buffer_destroy(const direct_runner *runner, direct_buffer *buffer)
{
    runner->DestroyBuffer(runner->device, buffer->handle, NULL);
    runner->FreeMemory(runner->device, buffer->memory, NULL);
    *buffer = (direct_buffer){0};
}

static VkResult create_pipeline(direct_runner *runner)
{
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = sizeof empty_shader,
                                           .pCode = empty_shader};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"}};
    VkResult result =
        runner->CreatePipelineLayout(runner->device, &layout, NULL, &runner->pipeline_layout);
    if (result == VK_SUCCESS)
        result = runner->CreateShaderModule(runner->device, &code, NULL, &info.stage.module);
    if (result != VK_SUCCESS)
        return result;
    info.layout = runner->pipeline_layout;
    result = runner->CreateComputePipelines(runner->device, VK_NULL_HANDLE, 1, &info, NULL,
                                            &runner->pipeline);
    runner->DestroyShaderModule(runner->device, info.stage.module, NULL);
    return result;
}

/* A dispatch needs no state but a shader, and is run once in a multiview pass. */
static VkResult create_layout(direct_runner *runner)
{
    const dgc_token token = {.sType = DGC_TYPE_TOKEN, .type = DGC_TOKEN_DISPATCH};
    const dgc_layout_info info = {.sType = DGC_TYPE_LAYOUT_INFO,
                                  .flags = DGC_EXPLICIT_PREPROCESS,
                                  .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .indirectStride = sizeof(VkDispatchIndirectCommand),
                                  .pipelineLayout = runner->pipeline_layout,
                                  .tokenCount = 1,
                                  .pTokens = &token};
    return runner->CreateIndirectCommandsLayout(runner->device, &info, NULL, &runner->layout);
}

static VkMemoryRequirements preprocess_needs(const direct_runner *runner, uint32_t dispatches)
{
    const dgc_pipeline_info pipeline = {DGC_TYPE_PIPELINE_INFO, NULL, runner->pipeline};
    const dgc_memory_info info = {.sType = DGC_TYPE_MEMORY_INFO,
                                  .pNext = &pipeline,
                                  .indirectCommandsLayout = runner->layout,
                                  .maxSequenceCount = dispatches};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    runner->GetGeneratedCommandsMemoryRequirements(runner->device, &info, &needs);
    return needs.memoryRequirements;
}

/* The sizes that RADV asks for are all that it shows of its layout. */
static bool has_known_layout(const direct_runner *runner)
{
    const VkMemoryRequirements one = preprocess_needs(runner, 1);
    return one.size == PREPROCESS_BYTES && one.alignment == PM4_ALIGNMENT_BYTES &&
           preprocess_needs(runner, 1 + PM4_ALIGNMENT_BYTES).size ==
               PREPROCESS_BYTES + PM4_ALIGNMENT_BYTES * DISPATCH_BYTES;
}

static bool load_functions(direct_runner *runner, const gtally_range_config *config)
{
    bool has_all = true;
#define LOAD(name) has_all &= (runner->name = GTALLY_DEVICE_PROC(config, vk##name)) != NULL;
    DIRECT_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
#define LOAD(result, name, ...) \
    runner->name = (result(VKAPI_PTR *)(__VA_ARGS__))config->get_device_proc_addr( \
        config->device, "vk" #name "EXT"); \
    has_all &= runner->name != NULL;
    DGC_FUNCTIONS(LOAD)
#undef LOAD
    return has_all;
}

gtally_status direct_runner_open(direct_runner *runner, const gtally_vulkan_adapter *vulkan,
                                 const gtally_range_config *config, gtally_error *error)
{
    if (!load_functions(runner, config))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the device lacks the functions of " DGC_EXTENSION_NAME
                           "; remove any layer that hides them");
    runner->device = config->device;
    const PFN_vkGetPhysicalDeviceMemoryProperties get_memory =
        GTALLY_INSTANCE_PROC(vulkan, vkGetPhysicalDeviceMemoryProperties);
    get_memory(vulkan->physical_device, &runner->memory);
    VkResult result = create_pipeline(runner);
    if (result == VK_SUCCESS)
        result = create_layout(runner);
    if (result == VK_SUCCESS)
        result = direct_buffer_create(runner, SCRATCH_BYTES, &runner->scratch);
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, gtally_status_from_vulkan(result),
                           "RADV cannot make what runs our packets (VkResult %d); free some memory",
                           result);
    if (!has_known_layout(runner))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "this RADV lays generated commands out in a way that we do not know; "
                           "unset MESA_VK_TRACE, and use a Mesa with no patches to them");
    return GTALLY_OK;
}

void direct_runner_close(direct_runner *runner)
{
    if (!runner->device)
        return;
    direct_buffer_destroy(runner, &runner->scratch);
    if (runner->layout)
        runner->DestroyIndirectCommandsLayout(runner->device, runner->layout, NULL);
    runner->DestroyPipeline(runner->device, runner->pipeline, NULL);
    runner->DestroyPipelineLayout(runner->device, runner->pipeline_layout, NULL);
}

static uint32_t padded_words(uint32_t packet_words)
{
    return roundup(packet_words + PM4_CHAIN_WORDS, (uint32_t)PM4_PADDING_WORDS);
}

size_t direct_routine_bytes(uint32_t packet_words)
{
    return PACKETS_OFFSET +
           roundup(padded_words(packet_words) * sizeof(uint32_t), (size_t)PM4_ALIGNMENT_BYTES);
}

static pm4_stream stream_at(void *bytes, bool is_compute)
{
    return (pm4_stream){.words = bytes, .is_compute = is_compute};
}

pm4_stream direct_routine_open(uint8_t *bytes, bool is_compute)
{
    return stream_at(bytes + PACKETS_OFFSET, is_compute);
}

void direct_routine_close(uint8_t *bytes, uint64_t address, pm4_stream *stream)
{
    const uint32_t words = padded_words(stream->count);
    if (stream->is_compute) {
        pm4_pad_to(stream, words - PM4_CHAIN_WORDS);
        pm4_chain(stream, address, TRAILER_WORDS);
    }
    pm4_pad_to(stream, words);

    pm4_stream trailer = stream_at(bytes, stream->is_compute);
    pm4_pad_to(&trailer, TRAILER_WORDS);
    pm4_stream entry = stream_at(bytes + ENTRY_OFFSET, stream->is_compute);
    pm4_pad_to(&entry, ENTRY_WORDS - PM4_CHAIN_WORDS);
    pm4_chain(&entry, address + PACKETS_OFFSET, words);
}

static dgc_commands_info describe_commands(const direct_runner *runner,
                                           const dgc_pipeline_info *pipeline, uint64_t preprocessed)
{
    return (dgc_commands_info){.sType = DGC_TYPE_COMMANDS_INFO,
                               .pNext = pipeline,
                               .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
                               .indirectCommandsLayout = runner->layout,
                               .indirectAddress = runner->scratch.address + PREPROCESS_BYTES,
                               .indirectAddressSize = sizeof(VkDispatchIndirectCommand),
                               .preprocessAddress = preprocessed,
                               .preprocessSize = PREPROCESS_BYTES,
                               .maxSequenceCount = 1};
}

/* Vulkan cannot tell what is bound, so a pipeline of ours would replace the program's. RADV
 * preprocesses with a shader of its own, and puts the program's back only if there was one. */
void direct_runner_cmd_prepare(const direct_runner *runner, VkCommandBuffer commands)
{
    const dgc_pipeline_info pipeline = {DGC_TYPE_PIPELINE_INFO, NULL, runner->pipeline};
    const dgc_commands_info info = describe_commands(runner, &pipeline, runner->scratch.address);
    runner->CmdPreprocessGeneratedCommands(commands, &info, commands);
}

void direct_runner_cmd_run(const direct_runner *runner, VkCommandBuffer commands, uint64_t routine)
{
    const dgc_pipeline_info pipeline = {DGC_TYPE_PIPELINE_INFO, NULL, runner->pipeline};
    const dgc_commands_info info = describe_commands(runner, &pipeline, routine);
    runner->CmdExecuteGeneratedCommands(commands, VK_TRUE, &info);
}
