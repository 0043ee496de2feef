/* Commands that the device generates. Their arguments say what class of work they do, and whether
 * it all runs the pipeline that is bound. */
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"

static void announce(VkCommandBuffer handle, gtally_work work, gtally_bind_point point)
{
    gtally_recorder *recorder = gtally_recorder_of(gtally_command_buffer_of(handle));
    if (!recorder)
        return;
    recorder->is_generated = true;
    recorder->work = work;
    recorder->point = point;
}

/* The base makes the event. */
#define PASS_TO_BASE(name) \
    static _Atomic(PFN_vk##name) base; \
    if (!base) \
        base = (PFN_vk##name)gtally_base_hook_find("vk" #name); \
    ((PFN_vk##name)base)(GTALLY_ARGUMENTS_##name)

GTALLY_COMMAND_HOOK(CmdExecuteGeneratedCommandsEXT)
{
    static const struct {
        VkShaderStageFlags stage;
        gtally_work work;
        gtally_bind_point point;
    } kinds[] = {
        {VK_SHADER_STAGE_COMPUTE_BIT, GTALLY_WORK_DISPATCH, GTALLY_BIND_COMPUTE},
        {VK_SHADER_STAGE_MESH_BIT_EXT, GTALLY_WORK_MESH_DRAW, GTALLY_BIND_GRAPHICS},
        {VK_SHADER_STAGE_VERTEX_BIT, GTALLY_WORK_DRAW, GTALLY_BIND_GRAPHICS},
        {VK_SHADER_STAGE_RAYGEN_BIT_KHR, GTALLY_WORK_RAYS, GTALLY_BIND_RAYS},
    };
    const VkGeneratedCommandsInfoEXT *info = pGeneratedCommandsInfo;
    size_t matches = 0, found = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(kinds); i++) {
        if (info->shaderStages & kinds[i].stage) {
            matches++;
            found = i;
        }
    }
    if (matches == 1)
        announce(commandBuffer, kinds[found].work,
                 info->indirectExecutionSet ? GTALLY_BIND_NONE : kinds[found].point);
    PASS_TO_BASE(CmdExecuteGeneratedCommandsEXT);
}

/* Its graphics pipelines hold groups of shaders, which may draw either vertices or meshes. */
GTALLY_COMMAND_HOOK(CmdExecuteGeneratedCommandsNV)
{
    const VkGeneratedCommandsInfoNV *info = pGeneratedCommandsInfo;
    const gtally_bind_point point = gtally_bind_point_of(info->pipelineBindPoint);
    if (point == GTALLY_BIND_COMPUTE)
        announce(commandBuffer, GTALLY_WORK_DISPATCH, info->pipeline ? point : GTALLY_BIND_NONE);
    PASS_TO_BASE(CmdExecuteGeneratedCommandsNV);
}

const gtally_hook gtally_measured_generated_hooks[] = {
    GTALLY_HOOK(CmdExecuteGeneratedCommandsEXT), GTALLY_HOOK(CmdExecuteGeneratedCommandsNV), {0}};
