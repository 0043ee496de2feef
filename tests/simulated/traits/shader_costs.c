/* A GPU on which the tests' shaders take a known time. They loop for as many rounds as their push
 * constants say: the first word for each workgroup or vertex, and the second for each pixel. */
#include "simulated/driver/trait.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum { SPIRV_HEADER_WORDS = 5 };

/* What a round costs a pixel, by what its shader's entry point does. */
enum { WRITES = 1, COMPUTES = 10, READS_TEXTURE = 1000 };

typedef struct pipeline_cost {
    uint64_t pixels; /* of a static viewport */
    uint64_t shading;
} pipeline_cost;

typedef struct bound_state {
    uint32_t rounds[2];
    pipeline_cost pipeline;
} bound_state;

static struct {
    SIM_NEXT(CreateSampler);
    SIM_NEXT(CreateShaderModule);
    SIM_NEXT(CreateGraphicsPipelines);
    SIM_NEXT(BeginCommandBuffer);
    SIM_NEXT(CmdBindPipeline);
    SIM_NEXT(CmdPushConstants);
} next;

/* A handle's entry stays until the handle is used again. */
static sim_table modules, pipelines, states;
static bool textures_are_cached; /* a sampler keeps to the small mip levels */

__attribute__((destructor)) static void forget_handles(void)
{
    sim_table_clear(&modules);
    sim_table_clear(&pipelines);
    sim_table_clear(&states);
}

static VkResult create_sampler(VkDevice device, const VkSamplerCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkSampler *sampler)
{
    textures_are_cached |= info->minLod > 0;
    return next.CreateSampler(device, info, allocator, sampler);
}

static uint64_t shading_of(const uint32_t *words, size_t count)
{
    uint64_t cost = WRITES;
    uint32_t entry_point = 0, function = 0;
    for (size_t at = SPIRV_HEADER_WORDS; at < count; at += words[at] >> SpvWordCountShift) {
        const SpvOp opcode = words[at] & SpvOpCodeMask;
        if (opcode == SpvOpEntryPoint)
            entry_point = words[at + 2];
        else if (opcode == SpvOpFunction)
            function = words[at + 2];
        else if (function == entry_point && opcode == SpvOpImageSampleExplicitLod)
            return READS_TEXTURE;
        else if (function == entry_point &&
                 (opcode == SpvOpFunctionCall || opcode == SpvOpLoopMerge))
            cost = COMPUTES;
    }
    return cost;
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    const VkResult result = next.CreateShaderModule(device, info, allocator, module);
    if (result == VK_SUCCESS)
        *(uint64_t *)sim_table_add(&modules, *module, sizeof(uint64_t)) =
            shading_of(info->pCode, info->codeSize / sizeof(uint32_t));
    return result;
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    const VkResult result =
        next.CreateGraphicsPipelines(device, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        pipeline_cost *cost = sim_table_add(&pipelines, handles[i], sizeof *cost);
        const VkPipelineViewportStateCreateInfo *state = infos[i].pViewportState;
        const VkViewport *viewport = state ? state->pViewports : NULL;
        cost->pixels = viewport ? (uint64_t)(viewport->width * viewport->height) : 0;
        for (uint32_t stage = 0; stage < infos[i].stageCount; stage++)
            if (infos[i].pStages[stage].stage == VK_SHADER_STAGE_FRAGMENT_BIT)
                cost->shading =
                    *(const uint64_t *)sim_table_find(&modules, infos[i].pStages[stage].module);
    }
    return result;
}

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    sim_table_add(&states, commands, sizeof(bound_state));
    return next.BeginCommandBuffer(commands, info);
}

static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    bound_state *state = sim_table_find(&states, commands);
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        state->pipeline = *(const pipeline_cost *)sim_table_find(&pipelines, pipeline);
    next.CmdBindPipeline(commands, point, pipeline);
}

static void push_constants(VkCommandBuffer commands, VkPipelineLayout layout,
                           VkShaderStageFlags stages, uint32_t offset, uint32_t bytes,
                           const void *values)
{
    bound_state *state = sim_table_find(&states, commands);
    if (offset == 0)
        memcpy(state->rounds, values, bytes < sizeof state->rounds ? bytes : sizeof state->rounds);
    next.CmdPushConstants(commands, layout, stages, offset, bytes, values);
}

static void charge(sim_commands *commands, const sim_command *command)
{
    const sim_work *work = &command->work;
    const bound_state *state = sim_table_find(&states, commands->handle);
    const uint64_t shading = state->pipeline.shading == READS_TEXTURE && textures_are_cached
                                 ? COMPUTES
                                 : state->pipeline.shading;
    const uint64_t rounds = (work->workgroups + work->vertices) * state->rounds[0] +
                            work->draws * state->pipeline.pixels * state->rounds[1] * shading;
    sim_record_ticks(commands->handle,
                     rounds * (uint64_t)sim_setting("GTALLY_SIM_TICKS_PER_ROUND", 0));
}

static const sim_hook hooks[] = {
    SIM_HOOK(CreateSampler, create_sampler),
    SIM_HOOK(CreateShaderModule, create_module),
    SIM_HOOK(CreateGraphicsPipelines, create_pipelines),
    SIM_HOOK(BeginCommandBuffer, begin),
    SIM_HOOK(CmdBindPipeline, bind_pipeline),
    SIM_HOOK(CmdPushConstants, push_constants),
    {0},
};

const sim_trait sim_shader_costs_trait = {
    .variable = "GTALLY_SIM_TICKS_PER_ROUND",
    .hooks = hooks,
    .command_recorded = charge,
};
