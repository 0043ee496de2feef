#include "shader/compiler/pipeline.h"

#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO

enum { MAX_COLOR_ATTACHMENTS = 8 };

uint64_t process_cpu_ns(void)
{
    return gtally_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void *pipeline_rows(pipeline_job *job, const json_t *rows, size_t row_bytes, uint32_t *count)
{
    const size_t width = row_bytes / sizeof(uint32_t);
    uint32_t *words = json_is_array(rows)
                          ? gtally_arena_allocate(&job->arena, json_array_size(rows), row_bytes)
                          : NULL;
    *count = words ? json_array_size(rows) : 0;
    for (size_t i = 0; i < *count * width; i++)
        words[i] = json_integer_value(json_array_get(json_array_get(rows, i / width), i % width));
    return words;
}

static uint32_t state_word(const pipeline_job *job, const char *key, uint32_t otherwise)
{
    return json_object_get(job->state, key) ? gtally_json_word(job->state, key) : otherwise;
}

static const VkSpecializationInfo *specialize(pipeline_job *job, const shader_stage *stage)
{
    typedef struct constant_row {
        uint32_t id, bytes, bits[2];
    } constant_row;
    uint32_t count = 0;
    const constant_row *rows = pipeline_rows(job, stage->constants, sizeof *rows, &count);
    VkSpecializationMapEntry *entries =
        GTALLY_ARENA_NEW(&job->arena, VkSpecializationMapEntry, count);
    for (uint32_t i = 0; entries && i < count; i++)
        entries[i] = (VkSpecializationMapEntry){
            rows[i].id, i * sizeof *rows + offsetof(constant_row, bits), rows[i].bytes};
    const VkSpecializationInfo info = {count, entries, count * sizeof *rows, rows};
    return count ? gtally_arena_copy(&job->arena, &info, 1, sizeof info) : NULL;
}

static gtally_status describe_stage(pipeline_job *job, uint32_t index,
                                    VkPipelineShaderStageCreateInfo *info, gtally_error *error)
{
    const compiler_device *device = job->device;
    const shader_stage *stage = &job->stages[index];
    if (stage->workgroup_size > device->limits.maxComputeWorkGroupInvocations)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "its workgroup has %u threads, and this GPU allows %u",
                           stage->workgroup_size, device->limits.maxComputeWorkGroupInvocations);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = stage->code.length,
                                             .pCode = stage->code.bytes};
    const uint64_t start = process_cpu_ns();
    const VkResult result =
        device->CreateShaderModule(device->handle, &module, NULL, &job->modules[index]);
    job->compile_ns += process_cpu_ns() - start;
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver refuses the %s shader",
                           stage->info->name);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = STRUCTURE(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE),
        .requiredSubgroupSize = stage->subgroup_size};
    const bool sized = stage->subgroup_size >= device->properties.minSubgroupSize &&
                       stage->subgroup_size <= device->properties.maxSubgroupSize &&
                       stage->info->stage & device->properties.requiredSubgroupSizeStages;
    *info = (VkPipelineShaderStageCreateInfo){
        .sType = STRUCTURE(SHADER_STAGE),
        .pNext = sized ? gtally_arena_copy(&job->arena, &subgroup, 1, sizeof subgroup) : NULL,
        .stage = stage->info->stage,
        .module = job->modules[index],
        .pName = stage->entry,
        .pSpecializationInfo = specialize(job, stage)};
    return GTALLY_OK;
}

/* Without recorded ones, attributes are 32-bit components, packed in one buffer. */
static VkPipelineVertexInputStateCreateInfo vertex_input(pipeline_job *job)
{
    VkPipelineVertexInputStateCreateInfo info = {.sType = STRUCTURE(VERTEX_INPUT_STATE)};
    const shader_stage *first = &job->stages[0];
    if (!first->made_up) {
        info.pVertexBindingDescriptions =
            STATE_ROWS(job, "vertex_bindings", VkVertexInputBindingDescription,
                       &info.vertexBindingDescriptionCount);
        info.pVertexAttributeDescriptions =
            STATE_ROWS(job, "vertex_attributes", VkVertexInputAttributeDescription,
                       &info.vertexAttributeDescriptionCount);
    }
    VkVertexInputBindingDescription *binding =
        GTALLY_ARENA_NEW(&job->arena, VkVertexInputBindingDescription, 1);
    VkVertexInputAttributeDescription *attributes =
        GTALLY_ARENA_NEW(&job->arena, VkVertexInputAttributeDescription, MAX_LOCATIONS);
    if (info.pVertexAttributeDescriptions || !binding || !attributes)
        return info;
    static const VkFormat scalars[] = {[FLOAT_NUMBER] = VK_FORMAT_R32_SFLOAT,
                                       [INT_NUMBER] = VK_FORMAT_R32_SINT,
                                       [UINT_NUMBER] = VK_FORMAT_R32_UINT};
    const uint32_t formats_per_width = VK_FORMAT_R32G32_UINT - VK_FORMAT_R32_UINT;
    for (uint32_t i = 0; i < MAX_LOCATIONS && i < job->device->limits.maxVertexInputAttributes;
         i++) {
        const location_slot *slot = &first->inputs[i];
        if (!slot->components)
            continue;
        const uint32_t width = 32 - __builtin_clz(slot->components);
        attributes[info.vertexAttributeDescriptionCount++] = (VkVertexInputAttributeDescription){
            i, 0, scalars[slot->kind] + (width - 1) * formats_per_width, binding->stride};
        binding->stride += width * sizeof(uint32_t);
    }
    info.vertexBindingDescriptionCount = 1;
    info.pVertexBindingDescriptions = binding;
    info.pVertexAttributeDescriptions = attributes;
    return info;
}

/* Without recorded ones, colours go to 8-bit attachments and integers to 32-bit ones, unblended. */
static uint32_t color_attachments(pipeline_job *job, VkFormat *formats,
                                  VkPipelineColorBlendAttachmentState *blends)
{
    static const VkFormat usual[] = {[FLOAT_NUMBER] = VK_FORMAT_R8G8B8A8_UNORM,
                                     [INT_NUMBER] = VK_FORMAT_R32G32B32A32_SINT,
                                     [UINT_NUMBER] = VK_FORMAT_R32G32B32A32_UINT};
    const json_t *recorded = json_object_get(job->state, "color_formats");
    uint32_t blend_count = 0;
    const VkPipelineColorBlendAttachmentState *recorded_blends =
        STATE_ROWS(job, "color_blends", VkPipelineColorBlendAttachmentState, &blend_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_COLOR_ATTACHMENTS; i++) {
        formats[i] = recorded ? (VkFormat)json_integer_value(json_array_get(recorded, i))
                              : usual[job->stages[job->stage_count - 1].outputs[i].kind];
        blends[i] = i < blend_count ? recorded_blends[i]
                                    : (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
        count = formats[i] ? i + 1 : count;
    }
    return count;
}

static VkPrimitiveTopology topology(const pipeline_job *job)
{
    if (job->stage_mask & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    const bool geometry = job->stage_mask & VK_SHADER_STAGE_GEOMETRY_BIT;
    return state_word(job, "topology",
                      geometry ? job->stages[1].topology : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
}

static VkResult create_graphics(pipeline_job *job, const VkPipelineShaderStageCreateInfo *stages,
                                VkPipelineCreateFlags flags)
{
    VkFormat formats[MAX_COLOR_ATTACHMENTS];
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_ATTACHMENTS];
    const uint32_t color_count = color_attachments(job, formats, blends);
    const VkPipelineVertexInputStateCreateInfo vertices = vertex_input(job);
    const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){.sType = STRUCTURE(RENDERING),
                                                  .viewMask = state_word(job, "view_mask", 0),
                                                  .colorAttachmentCount = color_count,
                                                  .pColorAttachmentFormats = formats,
                                                  .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT},
        .flags = flags,
        .stageCount = job->stage_count,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){.sType = STRUCTURE(INPUT_ASSEMBLY_STATE),
                                                      .topology = topology(job)},
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                .sType = STRUCTURE(TESSELLATION_STATE),
                .patchControlPoints = state_word(job, "patch_control_points", 3)},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){.sType = STRUCTURE(VIEWPORT_STATE),
                                                               .viewportCount = 1,
                                                               .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){.sType = STRUCTURE(RASTERIZATION_STATE),
                                                      .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = STRUCTURE(MULTISAMPLE_STATE),
                .rasterizationSamples = state_word(job, "samples", 1),
                .sampleShadingEnable = state_word(job, "sample_shading", 0),
                .minSampleShading = 1,
                .alphaToCoverageEnable = state_word(job, "alpha_to_coverage", 0)},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){.sType = STRUCTURE(DEPTH_STENCIL_STATE),
                                                     .depthTestEnable = VK_TRUE,
                                                     .depthWriteEnable = VK_TRUE,
                                                     .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){.sType = STRUCTURE(COLOR_BLEND_STATE),
                                                   .attachmentCount = color_count,
                                                   .pAttachments = blends},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){.sType = STRUCTURE(DYNAMIC_STATE),
                                                             .dynamicStateCount = 2,
                                                             .pDynamicStates = dynamic},
        .layout = job->layout};
    return job->arena.failed
               ? VK_ERROR_OUT_OF_HOST_MEMORY
               : job->device->CreateGraphicsPipelines(job->device->handle, VK_NULL_HANDLE, 1, &info,
                                                      NULL, &job->pipeline);
}

gtally_status pipeline_create(pipeline_job *job, gtally_error *error)
{
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES] = {0};
    for (uint32_t i = 0; i < job->stage_count; i++) {
        const gtally_status status = describe_stage(job, i, &stages[i], error);
        if (status != GTALLY_OK)
            return status;
    }
    if (job->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    const VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags =
            VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
            (job->representation ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0),
        .stage = stages[0],
        .layout = job->layout};
    const uint64_t start = process_cpu_ns();
    const VkResult result =
        job->stage_mask == VK_SHADER_STAGE_COMPUTE_BIT
            ? job->device->CreateComputePipelines(job->device->handle, VK_NULL_HANDLE, 1, &compute,
                                                  NULL, &job->pipeline)
            : create_graphics(job, stages, compute.flags);
    job->compile_ns += process_cpu_ns() - start;
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver cannot compile it (VkResult %d)",
                           result);
    return GTALLY_OK;
}

void pipeline_release(pipeline_job *job)
{
    const compiler_device *device = job->device;
    const uint64_t start = process_cpu_ns();
    if (device->handle) {
        device->DestroyPipeline(device->handle, job->pipeline, NULL);
        device->DestroyPipelineLayout(device->handle, job->layout, NULL);
        for (uint32_t i = 0; i < MAX_SETS && job->sets[i]; i++)
            device->DestroyDescriptorSetLayout(device->handle, job->sets[i], NULL);
        for (uint32_t i = 0; i < job->stage_count; i++)
            device->DestroyShaderModule(device->handle, job->modules[i], NULL);
    }
    job->compile_ns += process_cpu_ns() - start;
    for (uint32_t i = 0; i < job->stage_count; i++) {
        free(job->stages[i].bindings.items);
        if (job->stages[i].made_up)
            free((void *)job->stages[i].code.bytes);
    }
    gtally_arena_release(&job->arena);
}
