/* Which shaders device-generated commands run: those that are bound, or an execution set's. */
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"

#include <stdlib.h>
#include <string.h>

/* Has each shader that was ever in it. Recorded events point to `stages`, so outgrown ones stay. */
typedef struct execution_set {
    gtally_stages *stages;
    uint32_t capacity;
    gtally_arena arena;
} execution_set;

static bool has_stage(const gtally_stages *stages, const gtally_stage *stage)
{
    for (uint32_t i = 0; i < stages->count; i++) {
        if (stages->items[i].key == stage->key && stages->items[i].facts == stage->facts)
            return true;
    }
    return false;
}

static bool make_room(execution_set *set)
{
    const uint32_t count = set->stages ? set->stages->count : 0;
    if (count < set->capacity)
        return true;
    const uint32_t capacity = 2 * count + 64;
    gtally_stages *grown =
        gtally_arena_allocate(&set->arena, 1, sizeof *grown + capacity * sizeof(gtally_stage));
    if (!gtally_log_memory(grown))
        return false;
    if (count)
        memcpy(grown, set->stages, sizeof *grown + count * sizeof(gtally_stage));
    set->stages = grown;
    set->capacity = capacity;
    return true;
}

/* `object` is a pipeline or a shader object. */
static void add(gtally_inspected_device *device, VkIndirectExecutionSetEXT handle, uint64_t object)
{
    execution_set *set = gtally_handle_map_find(&device->execution_sets, GTALLY_KEY(handle));
    const gtally_stages *stages = gtally_handle_map_find(&device->base.pipelines, object);
    gtally_lock();
    for (uint32_t i = 0; set && stages && i < stages->count && make_room(set); i++) {
        if (!has_stage(set->stages, &stages->items[i])) {
            set->stages->items[set->stages->count] = stages->items[i];
            set->stages->count++;
        }
    }
    gtally_unlock();
}

static void release(void *address)
{
    execution_set *set = address;
    if (set)
        gtally_arena_release(&set->arena);
    free(set);
}

void gtally_execution_sets_forget(gtally_inspected_device *device)
{
    gtally_handle_map_clear(&device->execution_sets, release);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateIndirectExecutionSetEXT(
    VkDevice handle, const VkIndirectExecutionSetCreateInfoEXT *info,
    const VkAllocationCallbacks *allocator, VkIndirectExecutionSetEXT *made)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result =
        device->common.CreateIndirectExecutionSetEXT(handle, info, allocator, made);
    if (result != VK_SUCCESS ||
        !gtally_log_memory(gtally_device_keep(&device->execution_sets, GTALLY_KEY(*made),
                                              calloc(1, sizeof(execution_set)))))
        return result;
    if (info->type == VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT) {
        const VkIndirectExecutionSetPipelineInfoEXT *pipelines = info->info.pPipelineInfo;
        add(device, *made, GTALLY_KEY(pipelines->initialPipeline));
    } else {
        const VkIndirectExecutionSetShaderInfoEXT *shaders = info->info.pShaderInfo;
        for (uint32_t i = 0; i < shaders->shaderCount; i++)
            add(device, *made, GTALLY_KEY(shaders->pInitialShaders[i]));
    }
    return result;
}

#define UPDATE_HOOK(name, type, member) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, VkIndirectExecutionSetEXT set, \
                                                  uint32_t count, const type *writes) \
    { \
        gtally_inspected_device *device = gtally_inspected_device_of(handle); \
        for (uint32_t i = 0; i < count; i++) \
            add(device, set, GTALLY_KEY(writes[i].member)); \
        device->common.name(handle, set, count, writes); \
    }
UPDATE_HOOK(UpdateIndirectExecutionSetPipelineEXT, VkWriteIndirectExecutionSetPipelineEXT, pipeline)
UPDATE_HOOK(UpdateIndirectExecutionSetShaderEXT, VkWriteIndirectExecutionSetShaderEXT, shader)

static VKAPI_ATTR void VKAPI_CALL hook_DestroyIndirectExecutionSetEXT(
    VkDevice handle, VkIndirectExecutionSetEXT set, const VkAllocationCallbacks *allocator)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    release(gtally_handle_map_take(&device->execution_sets, GTALLY_KEY(set)));
    device->common.DestroyIndirectExecutionSetEXT(handle, set, allocator);
}

gtally_generation gtally_generation_of(const gtally_inspected_commands *buffer,
                                       const VkGeneratedCommandsInfoEXT *info)
{
    const gtally_bind_point point =
        info->shaderStages & gtally_stages_at(GTALLY_BIND_COMPUTE) ? GTALLY_BIND_COMPUTE
        : info->shaderStages & gtally_stages_at(GTALLY_BIND_RAYS)  ? GTALLY_BIND_RAYS
                                                                   : GTALLY_BIND_GRAPHICS;
    const execution_set *set = gtally_handle_map_find(&buffer->device->execution_sets,
                                                      GTALLY_KEY(info->indirectExecutionSet));
    return (gtally_generation){.point = point,
                               .stages = set ? set->stages : buffer->bound[point],
                               .layout = GTALLY_KEY(info->indirectCommandsLayout),
                               .changes_shaders = set != NULL};
}

GTALLY_COMMAND_HOOK(CmdExecuteGeneratedCommandsEXT)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(commandBuffer);
    buffer->generation = gtally_generation_of(buffer, pGeneratedCommandsInfo);
    buffer->generation.is_preprocessed = isPreprocessed;
    buffer->device->common.CmdExecuteGeneratedCommandsEXT(
        GTALLY_ARGUMENTS_CmdExecuteGeneratedCommandsEXT);
}

/* Neither its layouts nor its groups of shaders are followed. */
GTALLY_COMMAND_HOOK(CmdExecuteGeneratedCommandsNV)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(commandBuffer);
    buffer->generation = (gtally_generation){
        .point = gtally_bind_point_of(pGeneratedCommandsInfo->pipelineBindPoint),
        .changes_shaders = true};
    buffer->device->common.CmdExecuteGeneratedCommandsNV(
        GTALLY_ARGUMENTS_CmdExecuteGeneratedCommandsNV);
}

const gtally_hook gtally_generation_hooks[] = {
    GTALLY_HOOK(CreateIndirectExecutionSetEXT),
    GTALLY_HOOK(UpdateIndirectExecutionSetPipelineEXT),
    GTALLY_HOOK(UpdateIndirectExecutionSetShaderEXT),
    GTALLY_HOOK(DestroyIndirectExecutionSetEXT),
    GTALLY_HOOK(CmdExecuteGeneratedCommandsEXT),
    GTALLY_HOOK(CmdExecuteGeneratedCommandsNV),
    {0},
};
