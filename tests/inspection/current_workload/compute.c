/* Two dispatches of eight invocations. The words:
 *
 *     heap          the shader has push data, and no layout
 *     object        it is a shader object
 *     binary        it is made again from its binary; with "file", that is kept between runs
 *     identifier    it is made again from its module's identifier; with "file", likewise
 *     full          it reads the last word of the push constants too, and adds that
 *     borrowed      only the second dispatch does, and that word is pushed before the first
 *     address       the groups are given by address
 *     generated     each dispatch is a generated command; with "set" it chooses twice.comp, and
 *                   with "early" it is preprocessed
 *     hasty         the program ends as soon as it has submitted them
 *     own:PATH      the shader is that file; this word comes last */
#include "inspection/current_workload/scenes.h"

#include <stdio.h>

#define COMPUTE VK_SHADER_STAGE_COMPUTE_BIT

typedef struct kept_data {
    size_t bytes;
    VkPipelineBinaryKeyKHR global_key, key;
    _Alignas(16) uint8_t data[1 << 18];
} kept_data;

/* An earlier run's takes its place, if there was one. */
static void swap_with_file(const char *words, kept_data *kept)
{
    FILE *file = strstr(words, "file") ? fopen("kept.bin", "a+b") : NULL;
    const bool is_read = file && fread(kept, sizeof *kept, 1, file) == 1;
    if (file && !is_read)
        fwrite(kept, sizeof *kept, 1, file);
    if (file)
        fclose(file);
}

static VkShaderEXT create_object(work_vk *vk, const char *words, const char *name,
                                 const VkPushConstantRange *range)
{
    static kept_data kept = {.bytes = sizeof kept.data};
    const VkShaderModuleCreateInfo code = load_shader(name);
    VkShaderCreateInfoEXT info = {TYPE(SHADER_CREATE_INFO_EXT),
                                  .flags = range ? 0 : VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT,
                                  .stage = COMPUTE,
                                  .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                  .codeSize = code.codeSize,
                                  .pCode = code.pCode,
                                  .pName = "main",
                                  .pushConstantRangeCount = range != NULL,
                                  .pPushConstantRanges = range};
    VkShaderEXT shader, again;
    WORK_VK_OK(CALL(vkCreateShadersEXT)(vk->device, 1, &info, NULL, &shader));
    if (!strstr(words, "binary"))
        return shader;
    WORK_VK_OK(CALL(vkGetShaderBinaryDataEXT)(vk->device, shader, &kept.bytes, NULL));
    WORK_VK_OK(CALL(vkGetShaderBinaryDataEXT)(vk->device, shader, &kept.bytes, kept.data));
    swap_with_file(words, &kept);
    info.codeType = VK_SHADER_CODE_TYPE_BINARY_EXT;
    info.codeSize = kept.bytes;
    info.pCode = kept.data;
    const bool fits = CALL(vkCreateShadersEXT)(vk->device, 1, &info, NULL, &again) == VK_SUCCESS;
    puts(fits ? "from the binary" : "from SPIR-V");
    return fits ? again : shader;
}

/* As an engine's cache does, it trusts a kept binary while the global key is the same. */
static VkPipeline from_binary(work_vk *vk, const char *words, VkComputePipelineCreateInfo info,
                              VkPipeline first)
{
    static kept_data kept = {
        sizeof kept.data, {TYPE(PIPELINE_BINARY_KEY_KHR)}, {TYPE(PIPELINE_BINARY_KEY_KHR)}, {0}};
    VkPipelineBinaryKHR binary;
    VkPipelineBinaryHandlesInfoKHR made = {TYPE(PIPELINE_BINARY_HANDLES_INFO_KHR),
                                           .pipelineBinaryCount = 1, .pPipelineBinaries = &binary};
    VkPipelineBinaryCreateInfoKHR from = {TYPE(PIPELINE_BINARY_CREATE_INFO_KHR), .pipeline = first};
    WORK_VK_OK(CALL(vkCreatePipelineBinariesKHR)(vk->device, &from, NULL, &made));
    WORK_VK_OK(CALL(vkGetPipelineBinaryDataKHR)(
        vk->device,
        &(VkPipelineBinaryDataInfoKHR){TYPE(PIPELINE_BINARY_DATA_INFO_KHR),
                                       .pipelineBinary = binary},
        &kept.key, &kept.bytes, kept.data));
    WORK_VK_OK(CALL(vkGetPipelineKeyKHR)(vk->device, NULL, &kept.global_key));
    const VkPipelineBinaryKeyKHR present = kept.global_key;
    swap_with_file(words, &kept);
    const bool fits = memcmp(present.key, kept.global_key.key, present.keySize) == 0;
    puts(fits ? "from the binary" : "from SPIR-V");
    if (!fits)
        return first;
    from.pipeline = VK_NULL_HANDLE;
    from.pKeysAndDataInfo = &(VkPipelineBinaryKeysAndDataKHR){
        1, &kept.key, &(VkPipelineBinaryDataKHR){kept.bytes, kept.data}};
    WORK_VK_OK(CALL(vkCreatePipelineBinariesKHR)(vk->device, &from, NULL, &made));
    info.pNext = &(VkPipelineBinaryInfoKHR){TYPE(PIPELINE_BINARY_INFO_KHR), .binaryCount = 1,
                                            .pPipelineBinaries = &binary};
    info.stage.module = VK_NULL_HANDLE;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &first));
    return first;
}

static VkPipeline from_identifier(work_vk *vk, const char *words, VkComputePipelineCreateInfo info,
                                  VkPipeline first)
{
    static kept_data kept;
    VkShaderModuleIdentifierEXT identifier = {TYPE(SHADER_MODULE_IDENTIFIER_EXT)};
    FILE *earlier = strstr(words, "file") ? fopen("kept.bin", "rb") : NULL;
    if (earlier)
        fclose(earlier);
    else
        CALL(vkGetShaderModuleIdentifierEXT)(vk->device, info.stage.module, &identifier);
    memcpy(kept.data, identifier.identifier, kept.bytes = identifier.identifierSize);
    swap_with_file(words, &kept);
    info.flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    info.pNext = NULL;
    info.stage.module = VK_NULL_HANDLE;
    info.stage.pNext = &(VkPipelineShaderStageModuleIdentifierCreateInfoEXT){
        TYPE(PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT),
        .identifierSize = (uint32_t)kept.bytes, .pIdentifier = kept.data};
    VkPipeline again;
    const bool is_found =
        vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &again) == VK_SUCCESS;
    puts(is_found ? "from the identifier" : "from SPIR-V");
    return is_found ? again : first;
}

static VkPipeline create_pipeline(work_vk *vk, const char *words, const char *name,
                                  VkPipelineLayout layout)
{
    const VkPipelineCreateFlags2CreateInfo flags = {
        TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO),
        .flags = (layout ? 0 : VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT) |
                 (strstr(words, "set") ? VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT : 0) |
                 (strstr(words, "binary") ? VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR : 0)};
    const VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .pNext = &flags,
                                              .stage = load_stage(vk, COMPUTE, name),
                                              .layout = layout};
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return strstr(words, "binary")       ? from_binary(vk, words, info, pipeline)
           : strstr(words, "identifier") ? from_identifier(vk, words, info, pipeline)
                                         : pipeline;
}

static VkIndirectExecutionSetEXT create_execution_set(work_vk *vk, VkPipeline first,
                                                      VkPipeline second)
{
    const VkIndirectExecutionSetPipelineInfoEXT pipelines = {
        TYPE(INDIRECT_EXECUTION_SET_PIPELINE_INFO_EXT), .initialPipeline = first,
        .maxPipelineCount = 2};
    const VkIndirectExecutionSetCreateInfoEXT info = {TYPE(INDIRECT_EXECUTION_SET_CREATE_INFO_EXT),
                                                      .info.pPipelineInfo = &pipelines};
    VkIndirectExecutionSetEXT set;
    WORK_VK_OK(CALL(vkCreateIndirectExecutionSetEXT)(vk->device, &info, NULL, &set));
    const VkWriteIndirectExecutionSetPipelineEXT write = {
        TYPE(WRITE_INDIRECT_EXECUTION_SET_PIPELINE_EXT), .index = 1, .pipeline = second};
    CALL(vkUpdateIndirectExecutionSetPipelineEXT)(vk->device, set, 1, &write);
    return set;
}

static VkDeviceAddress create_scratch(work_vk *vk, VkDeviceSize bytes)
{
    const VkBufferUsageFlags2CreateInfo usage = {TYPE(BUFFER_USAGE_FLAGS_2_CREATE_INFO),
                                                 .usage =
                                                     VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT |
                                                     VK_BUFFER_USAGE_2_SHADER_DEVICE_ADDRESS_BIT};
    const VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .pNext = &usage, .size = bytes};
    VkBufferDeviceAddressInfo buffer = {TYPE(BUFFER_DEVICE_ADDRESS_INFO)};
    WORK_VK_OK(vkCreateBuffer(vk->device, &info, NULL, &buffer.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(vk->device, buffer.buffer, &needs);
    WORK_VK_OK(vkBindBufferMemory(vk->device, buffer.buffer, allocate_addressed(vk, &needs), 0));
    return vkGetBufferDeviceAddress(vk->device, &buffer);
}

/* The command sets the trips by itself. */
static void generate(work_vk *vk, const char *words, VkCommandBuffer commands,
                     VkPipelineLayout layout, VkPipeline pipeline, uint32_t trips)
{
    const bool has_set = strstr(words, "set"), is_early = strstr(words, "early");
    const addressed_buffer sequence =
        create_addressed(vk, "sequence", 20, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    memcpy(sequence.words, (uint32_t[]){1, trips, 1, 1, 1}, sequence.bytes);
    const VkIndirectCommandsExecutionSetTokenEXT choice = {.shaderStages = COMPUTE};
    const VkIndirectCommandsPushConstantTokenEXT push = {
        {VK_SHADER_STAGE_ALL, offsetof(trips_push, trips), sizeof trips}};
#define TOKEN(name) \
    TYPE(INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT), .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_##name##_EXT
    const VkIndirectCommandsLayoutTokenEXT tokens[] = {
        {TOKEN(EXECUTION_SET), .data.pExecutionSet = &choice},
        {TOKEN(PUSH_CONSTANT), .data.pPushConstant = &push, .offset = 4},
        {TOKEN(DISPATCH), .offset = 8}};
    const VkIndirectCommandsLayoutCreateInfoEXT shape = {
        TYPE(INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT),
        .flags = is_early ? VK_INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT : 0,
        .shaderStages = COMPUTE,
        .indirectStride = (uint32_t)sequence.bytes,
        .pipelineLayout = layout,
        .tokenCount = 2 + has_set,
        .pTokens = tokens + !has_set};
    const VkGeneratedCommandsPipelineInfoEXT only = {TYPE(GENERATED_COMMANDS_PIPELINE_INFO_EXT),
                                                     .pipeline = pipeline};
    VkGeneratedCommandsInfoEXT info = {TYPE(GENERATED_COMMANDS_INFO_EXT),
                                       .pNext = has_set ? NULL : &only,
                                       .shaderStages = COMPUTE,
                                       .indirectAddress = sequence.address,
                                       .indirectAddressSize = sequence.bytes,
                                       .maxSequenceCount = 1};
    if (has_set)
        info.indirectExecutionSet =
            create_execution_set(vk, pipeline, create_pipeline(vk, words, "twice.comp", layout));
    WORK_VK_OK(CALL(vkCreateIndirectCommandsLayoutEXT)(vk->device, &shape, NULL,
                                                       &info.indirectCommandsLayout));
    const VkGeneratedCommandsMemoryRequirementsInfoEXT question = {
        TYPE(GENERATED_COMMANDS_MEMORY_REQUIREMENTS_INFO_EXT), .pNext = info.pNext,
        .indirectExecutionSet = info.indirectExecutionSet,
        .indirectCommandsLayout = info.indirectCommandsLayout, .maxSequenceCount = 1};
    VkMemoryRequirements2 needs = {TYPE(MEMORY_REQUIREMENTS_2)};
    CALL(vkGetGeneratedCommandsMemoryRequirementsEXT)(vk->device, &question, &needs);
    info.preprocessSize = needs.memoryRequirements.size;
    info.preprocessAddress = create_scratch(vk, info.preprocessSize);
    if (is_early)
        CALL(vkCmdPreprocessGeneratedCommandsEXT)(commands, &info, commands);
    work_vk_barrier(commands);
    CALL(vkCmdExecuteGeneratedCommandsEXT)(commands, is_early, &info);
}

static void dispatch(work_vk *vk, const char *words, VkCommandBuffer commands)
{
    if (!strstr(words, "address")) {
        vkCmdDispatch(commands, 1, 1, 1);
        return;
    }
    const addressed_buffer groups =
        create_addressed(vk, "groups", 32, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    groups.words[4] = groups.words[5] = groups.words[6] = 1;
    const VkDispatchIndirect2InfoKHR info = {TYPE(DISPATCH_INDIRECT_2_INFO_KHR),
                                             .addressRange = range_of(groups, 16, 12)};
    CALL(vkCmdDispatchIndirect2KHR)(commands, &info);
}

void run_compute(work_vk *vk, const char *words)
{
    const bool is_full = strstr(words, "full"), is_borrowed = strstr(words, "borrowed");
    const char *own = strstr(words, "own:");
    const VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0,
                                       is_full || is_borrowed ? PUSH_BYTES : sizeof(trips_push)};
    VkPipelineLayout layout =
        strstr(words, "heap") ? VK_NULL_HANDLE : create_layout(vk, 0, NULL, range);
    const addressed_buffer total =
        create_addressed(vk, "total", 16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    VkPipeline pipeline = VK_NULL_HANDLE;
    if (range.size == PUSH_BYTES)
        push_bytes(vk, commands, layout, 0, PUSH_BYTES,
                   (uint32_t[PUSH_BYTES / 4]){[PUSH_BYTES / 4 - 1] = LAST_WORD});
    for (int second = 0; second < 2; second++) {
        const char *name = own                                  ? own + strlen("own:")
                           : is_full || (is_borrowed && second) ? "full.comp"
                                                                : "trips.comp";
        if (!second && strstr(words, "object")) {
            const VkShaderStageFlagBits stage = COMPUTE;
            VkShaderEXT object = create_object(vk, words, name, layout ? &range : NULL);
            CALL(vkCmdBindShadersEXT)(commands, 1, &stage, &object);
        } else if (!second || is_borrowed) {
            pipeline = create_pipeline(vk, words, name, layout);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        }
        const uint32_t trips = second ? SECOND_TRIPS : FIRST_TRIPS;
        const bool generates = strstr(words, "generated");
        const trips_push pushed = {.total = total.address, .trips = generates ? 0 : trips};
        push_bytes(vk, commands, layout, 0, sizeof pushed, &pushed);
        if (generates)
            generate(vk, words, commands, layout, pipeline, trips);
        else
            dispatch(vk, words, commands);
        work_vk_barrier(commands);
    }
    if (strstr(words, "hasty")) {
        work_vk_end(commands);
        work_vk_submit(vk->queue, 1, &commands);
    } else {
        finish_trips(vk, commands, total);
    }
}
