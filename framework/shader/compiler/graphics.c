/* Graphics pipelines: their fixed-function state, and the libraries that they are linked from. */
#include "shader/compiler/pipeline.h"

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO
#define PART(name) VK_GRAPHICS_PIPELINE_LIBRARY_##name##_BIT_EXT

enum { MAX_COLOR_ATTACHMENTS = 8, ALL_PARTS = 0xf };

/* The dynamic states that change the code, and what each needs beyond Vulkan 1.3. */
#define DYNAMIC(state, feature) \
    { \
        VK_DYNAMIC_STATE_##state, feature \
    }
static const struct {
    VkDynamicState state;
    const char *feature;
} dynamic_states[] = {
    DYNAMIC(CULL_MODE, NULL),
    DYNAMIC(FRONT_FACE, NULL),
    DYNAMIC(PRIMITIVE_TOPOLOGY, NULL),
    DYNAMIC(VERTEX_INPUT_BINDING_STRIDE, NULL),
    DYNAMIC(RASTERIZER_DISCARD_ENABLE, NULL),
    DYNAMIC(DEPTH_TEST_ENABLE, NULL),
    DYNAMIC(DEPTH_WRITE_ENABLE, NULL),
    DYNAMIC(DEPTH_COMPARE_OP, NULL),
    DYNAMIC(VERTEX_INPUT_EXT, "vertexInputDynamicState"),
    DYNAMIC(PATCH_CONTROL_POINTS_EXT, "extendedDynamicState2PatchControlPoints"),
    DYNAMIC(POLYGON_MODE_EXT, "extendedDynamicState3PolygonMode"),
    DYNAMIC(RASTERIZATION_SAMPLES_EXT, "extendedDynamicState3RasterizationSamples"),
    DYNAMIC(ALPHA_TO_COVERAGE_ENABLE_EXT, "extendedDynamicState3AlphaToCoverageEnable"),
    DYNAMIC(ALPHA_TO_ONE_ENABLE_EXT, "extendedDynamicState3AlphaToOneEnable"),
    DYNAMIC(COLOR_BLEND_ENABLE_EXT, "extendedDynamicState3ColorBlendEnable"),
    DYNAMIC(COLOR_BLEND_EQUATION_EXT, "extendedDynamicState3ColorBlendEquation"),
    DYNAMIC(COLOR_WRITE_MASK_EXT, "extendedDynamicState3ColorWriteMask"),
    DYNAMIC(PROVOKING_VERTEX_MODE_EXT, "extendedDynamicState3ProvokingVertexMode"),
    DYNAMIC(LINE_RASTERIZATION_MODE_EXT, "extendedDynamicState3LineRasterizationMode"),
    DYNAMIC(FRAGMENT_SHADING_RATE_KHR, "VK_KHR_fragment_shading_rate"),
};

static bool holds(const json_t *numbers, json_int_t number)
{
    for (size_t i = 0; i < json_array_size(numbers); i++) {
        if (json_integer_value(json_array_get(numbers, i)) == number)
            return true;
    }
    return false;
}

/* Gives how many there are. */
static uint32_t choose_dynamic_states(const pipeline_job *job, VkDynamicState *chosen)
{
    uint32_t count = 0;
    chosen[count++] = VK_DYNAMIC_STATE_VIEWPORT;
    chosen[count++] = VK_DYNAMIC_STATE_SCISSOR;
    for (size_t i = 0; i < GTALLY_COUNT_OF(dynamic_states); i++) {
        const char *feature = dynamic_states[i].feature;
        if (holds(json_object_get(job->state, "dynamic_states"), dynamic_states[i].state) &&
            (!feature || device_has(job->device, feature)))
            chosen[count++] = dynamic_states[i].state;
    }
    return count;
}

/* Gives the head of the chain. */
static const void *with_shading_rate(pipeline_job *job, const void *chain)
{
    typedef struct rate_row {
        uint32_t width, height, combiners[2];
    } rate_row;
    uint32_t count = 0;
    const rate_row *rate = STATE_ROWS(job, "shading_rate", rate_row, &count);
    if (!count || !device_has(job->device, "VK_KHR_fragment_shading_rate"))
        return chain;
    const VkPipelineFragmentShadingRateStateCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR,
        chain,
        {rate->width, rate->height},
        {rate->combiners[0], rate->combiners[1]}};
    return gtally_arena_copy(&job->arena, &info, 1, sizeof info);
}

/* The head of a chain, or NULL. */
static const void *vertex_divisors(pipeline_job *job)
{
    VkPipelineVertexInputDivisorStateCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT};
    info.pVertexBindingDivisors =
        STATE_ROWS(job, "vertex_divisors", VkVertexInputBindingDivisorDescriptionEXT,
                   &info.vertexBindingDivisorCount);
    return info.vertexBindingDivisorCount &&
                   device_has(job->device, "vertexAttributeInstanceRateDivisor")
               ? gtally_arena_copy(&job->arena, &info, 1, sizeof info)
               : NULL;
}

/* Without recorded ones, attributes are 32-bit components, packed in one buffer. */
static VkPipelineVertexInputStateCreateInfo vertex_input(pipeline_job *job)
{
    VkPipelineVertexInputStateCreateInfo info = {.sType = STRUCTURE(VERTEX_INPUT_STATE)};
    const shader_stage *first = &job->stages[0];
    if (!first->made_up) {
        info.pNext = vertex_divisors(job);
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
    if (job->stage_mask &
        (VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT))
        return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    const bool geometry = job->stage_mask & VK_SHADER_STAGE_GEOMETRY_BIT;
    return pipeline_state_word(
        job, "topology", geometry ? job->stages[1].topology : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
}

/* SPIR-V does not tell. Quads and bicubic patches come in as they go out; the rest are triangles.
 */
static uint32_t usual_patch_points(const pipeline_job *job)
{
    const bool has_control = job->stage_count > 1 &&
                             job->stages[1].info->stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    const uint32_t points = has_control ? job->stages[1].output_vertices : 0;
    return points == 4 || points == 16 ? points : 3;
}

static VkResult create(pipeline_job *job, VkGraphicsPipelineCreateInfo info, VkPipeline *made)
{
    info.pNext = pipeline_with_flags(job, info.flags, info.pNext);
    return job->arena.failed ? VK_ERROR_OUT_OF_HOST_MEMORY
                             : job->device->CreateGraphicsPipelines(
                                   job->device->handle, VK_NULL_HANDLE, 1, &info, NULL, made);
}

static VkResult create_library(pipeline_job *job, VkGraphicsPipelineCreateInfo info,
                               VkGraphicsPipelineLibraryFlagsEXT parts)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT library = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, (void *)info.pNext, parts};
    info.pNext = &library;
    info.flags |= VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    const uint32_t earlier =
        info.stageCount - (info.pStages[info.stageCount - 1].stage == VK_SHADER_STAGE_FRAGMENT_BIT);
    if (!(parts & PART(FRAGMENT_SHADER)))
        info.stageCount = earlier;
    if (!(parts & PART(PRE_RASTERIZATION_SHADERS))) {
        info.pStages += earlier;
        info.stageCount -= earlier;
    }
    if (!(parts & PART(FRAGMENT_OUTPUT_INTERFACE)) && !info.pMultisampleState->sampleShadingEnable)
        info.pMultisampleState = NULL;
    return create(job, info, &job->libraries[job->library_count++]);
}

/* What was linked with no optimization runs the code of its libraries, each compiled alone. */
static VkResult link_libraries(pipeline_job *job, const VkGraphicsPipelineCreateInfo *whole,
                               const json_t *given)
{
    VkGraphicsPipelineLibraryFlagsEXT left = ALL_PARTS;
    VkResult result = VK_SUCCESS;
    for (size_t i = 0; result == VK_SUCCESS && left; i++) {
        const uint32_t parts = i < json_array_size(given)
                                   ? json_integer_value(json_array_get(given, i)) & left
                                   : left & -left;
        left &= ~parts;
        if (parts)
            result = create_library(job, *whole, parts);
    }
    const VkPipelineLibraryCreateInfoKHR libraries = pipeline_libraries(job);
    const VkGraphicsPipelineCreateInfo info = {
        .sType = whole->sType, .pNext = &libraries, .flags = whole->flags, .layout = whole->layout};
    return result == VK_SUCCESS ? create(job, info, &job->pipeline) : result;
}

VkResult pipeline_create_graphics(pipeline_job *job, const pipeline_request *request)
{
    const json_t *state = job->state;
    VkFormat formats[MAX_COLOR_ATTACHMENTS];
    VkPipelineColorBlendAttachmentState blends[MAX_COLOR_ATTACHMENTS];
    const uint32_t color_count = color_attachments(job, formats, blends);
    const VkPipelineVertexInputStateCreateInfo vertices = vertex_input(job);
    VkDynamicState dynamic[GTALLY_COUNT_OF(dynamic_states) + 2];
    const VkPipelineRasterizationProvokingVertexStateCreateInfoEXT last_provokes = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT};
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){.sType = STRUCTURE(RENDERING),
                                                  .pNext = with_shading_rate(job, request->chain),
                                                  .viewMask = gtally_json_word(state, "view_mask"),
                                                  .colorAttachmentCount = color_count,
                                                  .pColorAttachmentFormats = formats,
                                                  .depthAttachmentFormat = pipeline_state_word(
                                                      job, "depth_format", VK_FORMAT_D32_SFLOAT),
                                                  .stencilAttachmentFormat =
                                                      gtally_json_word(state, "stencil_format")},
        .flags = request->flags,
        .stageCount = job->stage_count,
        .pStages = request->stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){.sType = STRUCTURE(INPUT_ASSEMBLY_STATE),
                                                      .topology = topology(job)},
        .pTessellationState =
            &(VkPipelineTessellationStateCreateInfo){
                .sType = STRUCTURE(TESSELLATION_STATE),
                .patchControlPoints =
                    pipeline_state_word(job, "patch_control_points", usual_patch_points(job))},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){.sType = STRUCTURE(VIEWPORT_STATE),
                                                               .viewportCount = 1,
                                                               .scissorCount = 1},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                .sType = STRUCTURE(RASTERIZATION_STATE),
                .pNext = gtally_json_word(state, "provoking_vertex") &&
                                 device_has(job->device, "provokingVertexLast")
                             ? &last_provokes
                             : NULL,
                .rasterizerDiscardEnable = gtally_json_word(state, "rasterizer_discard"),
                .polygonMode = gtally_json_word(state, "polygon_mode"),
                .cullMode = gtally_json_word(state, "cull_mode"),
                .frontFace = gtally_json_word(state, "front_face"),
                .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                .sType = STRUCTURE(MULTISAMPLE_STATE),
                .rasterizationSamples = pipeline_state_word(job, "samples", 1),
                .sampleShadingEnable = gtally_json_word(state, "sample_shading"),
                .minSampleShading = 1,
                .alphaToCoverageEnable = gtally_json_word(state, "alpha_to_coverage"),
                .alphaToOneEnable = gtally_json_word(state, "alpha_to_one")},
        .pDepthStencilState =
            &(VkPipelineDepthStencilStateCreateInfo){.sType = STRUCTURE(DEPTH_STENCIL_STATE),
                                                     .depthTestEnable = VK_TRUE,
                                                     .depthWriteEnable = VK_TRUE,
                                                     .depthCompareOp = VK_COMPARE_OP_LESS},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){.sType = STRUCTURE(COLOR_BLEND_STATE),
                                                   .attachmentCount = color_count,
                                                   .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){.sType = STRUCTURE(DYNAMIC_STATE),
                                                .dynamicStateCount =
                                                    choose_dynamic_states(job, dynamic),
                                                .pDynamicStates = dynamic},
        .layout = job->layout};
    const json_t *parts = json_object_get(state, "library_parts");
    const bool is_optimized =
        gtally_json_word(state, "flags") & VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    return parts && !is_optimized && device_has(job->device, "graphicsPipelineLibrary")
               ? link_libraries(job, &info, parts)
               : create(job, info, &job->pipeline);
}
