#include "vulkan/inspector_layer/blocks/pushing.h"

#include "vulkan/layer_common/chains.h"

#include <stdlib.h>

/* Which of the device's maps has a layout is all that is kept of it. */
#define MEMBER ((void *)1)

static bool is_in(gtally_handle_map *map, uint64_t handle)
{
    return gtally_handle_map_find(map, handle);
}

static uint64_t end_of(const VkPushConstantRange *ranges, uint32_t count)
{
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++)
        end = MAX(end, (uint64_t)ranges[i].offset + ranges[i].size);
    return end;
}

/* One range for all stages takes the place of the program's. That changes no value that a shader
 * sees, since a push must name every stage whose range it touches. */
static bool widen(const gtally_counting *counting, const VkPushConstantRange **ranges,
                  uint32_t *count)
{
    if (!counting->has_cells || end_of(*ranges, *count) > counting->range.size)
        return false;
    *ranges = &counting->range;
    *count = 1;
    return true;
}

/* Of a uniform buffer that is mapped onto the push data. */
static uint64_t mapped_bytes(const gtally_reflection *reflection,
                             const VkDescriptorSetAndBindingMappingEXT *mapping)
{
    const gtally_module_index *module = &reflection->module;
    uint64_t bytes = 0;
    GTALLY_EACH_INSTRUCTION (at, module) {
        if (gtally_is_used_variable(reflection, at) && at[3] == SpvStorageClassUniform &&
            gtally_maps_slot(mapping, gtally_slot_of(reflection, at)))
            bytes =
                MAX(bytes, gtally_block_bytes(reflection, gtally_type_of_variable(reflection, at)));
    }
    return bytes;
}

/* Where the push data that a mapping reads ends. */
static uint64_t reach_of(const gtally_reflection *reflection,
                         const VkDescriptorSetAndBindingMappingEXT *mapping)
{
    const VkDescriptorMappingSourceDataEXT *from = &mapping->sourceData;
    const uint64_t index = sizeof(uint32_t), address = sizeof(VkDeviceAddress);
    switch (mapping->source) {
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT:
        return MAX(from->pushIndex.pushOffset, from->pushIndex.samplerPushOffset) + index;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT:
        return MAX(from->indirectIndex.pushOffset, from->indirectIndex.samplerPushOffset) + address;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT:
        return MAX(from->indirectIndexArray.pushOffset,
                   from->indirectIndexArray.samplerPushOffset) +
               address;
    case VK_DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT:
        return from->heapData.pushOffset + index;
    case VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT:
        return from->pushDataOffset + mapped_bytes(reflection, mapping);
    case VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT:
        return from->pushAddressOffset + address;
    case VK_DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT:
        return from->indirectAddress.pushOffset + address;
    default:
        return 0;
    }
}

bool gtally_has_room_to_push(gtally_counting *counting, const gtally_passing_shader *shader,
                             const gtally_reflection *reflection)
{
    const uint64_t layout = GTALLY_KEY(shader->layout);
    if (!shader->uses_heaps &&
        (shader->object ? shader->object->pPushConstantRanges != &counting->range
                        : !is_in(&counting->widened_layouts, layout)))
        return false;
    for (uint32_t i = 0; shader->mappings && i < shader->mappings->mappingCount; i++) {
        if (reach_of(reflection, &shader->mappings->pMappings[i]) > counting->push_offset)
            return false;
    }
    const uint32_t *variable = gtally_push_variable_of(reflection);
    const uint32_t bytes =
        variable ? gtally_block_bytes(reflection, gtally_type_of_variable(reflection, variable))
                 : 0;
    return bytes <= counting->push_offset ||
           (bytes == UINT32_MAX && is_in(&counting->roomy_layouts, layout));
}

/* With `cell` 0 it is the program's own bytes. Push data must be set from the start of a shader's
 * block to its end, so there all of it is. */
static void push(gtally_inspected_commands *buffer, VkDeviceAddress cell)
{
    const gtally_counting *counting = gtally_counting_of(buffer->device);
    const gtally_counted_commands *state = gtally_counted_commands_of(buffer);
    const gtally_dispatch *vk = &buffer->device->base.beneath;
    const uint64_t tagged = cell ^ GTALLY_CELL_TAG;
    uint8_t bytes[sizeof state->pushed];
    memcpy(bytes, state->pushed, sizeof bytes);
    if (cell)
        memcpy(bytes + counting->push_offset, &tagged, sizeof tagged);
    const VkPushDataInfoEXT all = {.sType = VK_STRUCTURE_TYPE_PUSH_DATA_INFO_EXT,
                                   .data = {bytes, counting->range.size}};
    if (state->uses_heaps)
        vk->CmdPushDataEXT(buffer->base.handle, &all);
    else
        vk->CmdPushConstants(buffer->base.handle, counting->layout, counting->range.stageFlags,
                             counting->push_offset, sizeof tagged, bytes + counting->push_offset);
}

void gtally_push_cell(gtally_inspected_commands *buffer, const gtally_stages *stages,
                      VkDeviceAddress cell)
{
    gtally_counted_commands *state = gtally_counted_commands_of(buffer);
    state->uses_heaps = stages->items[0].uses_heaps;
    state->is_cell_pushed = cell;
    push(buffer, cell);
}

void gtally_restore_push(gtally_inspected_commands *buffer, const gtally_command_entry *event)
{
    (void)event;
    gtally_counted_commands *state = gtally_counted_commands_of(buffer);
    if (state->is_cell_pushed &&
        (state->has_programs_bytes || gtally_counting_of(buffer->device)->has_other_generation))
        push(buffer, 0);
    state->is_cell_pushed = false;
}

const char *gtally_generation_problem(const gtally_inspected_commands *buffer)
{
    if (buffer->generation.is_preprocessed)
        return "generated commands that were preprocessed have their push constants already";
    return is_in(&gtally_counting_of(buffer->device)->crowded_generations,
                 buffer->generation.layout)
               ? "generated commands write the last 8 bytes of the push constants"
               : NULL;
}

static void note_push(VkCommandBuffer handle, uint32_t offset, size_t bytes, const void *values)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const gtally_counting *counting = gtally_counting_of(buffer->device);
    const size_t end = MIN(offset + bytes, counting->range.size);
    if (!counting->has_cells || offset >= end)
        return;
    gtally_counted_commands *state = gtally_counted_commands_of(buffer);
    memcpy(state->pushed + offset, values, end - offset);
    state->has_programs_bytes |= end > counting->push_offset;
}

/* Gives the stages to push to. */
static VkShaderStageFlags note_constants(VkCommandBuffer handle, const VkPushConstantsInfo *info)
{
    gtally_counting *counting = gtally_counting_of(gtally_inspected_device_of(handle));
    if (!is_in(&counting->widened_layouts, GTALLY_KEY(info->layout)))
        return info->stageFlags;
    note_push(handle, info->offset, info->size, info->pValues);
    return counting->range.stageFlags;
}

GTALLY_COMMAND_HOOK(CmdPushConstants)
{
    stageFlags = note_constants(
        commandBuffer, &(VkPushConstantsInfo){0, NULL, layout, stageFlags, offset, size, pValues});
    gtally_inspected_device_of(commandBuffer)
        ->next.CmdPushConstants(GTALLY_ARGUMENTS_CmdPushConstants);
}

GTALLY_COMMAND_HOOK(CmdPushConstants2)
{
    VkPushConstantsInfo info = *pPushConstantsInfo;
    info.stageFlags = note_constants(commandBuffer, &info);
    gtally_inspected_device_of(commandBuffer)->next.CmdPushConstants2(commandBuffer, &info);
}

GTALLY_COMMAND_HOOK(CmdPushDataEXT)
{
    note_push(commandBuffer, pPushDataInfo->offset, pPushDataInfo->data.size,
              pPushDataInfo->data.address);
    gtally_inspected_device_of(commandBuffer)->next.CmdPushDataEXT(commandBuffer, pPushDataInfo);
}

/* The push constants must be the same here as where the commands are executed. */
GTALLY_COMMAND_HOOK(CmdPreprocessGeneratedCommandsEXT)
{
    gtally_inspected_commands *state = gtally_inspected_commands_of(stateCommandBuffer);
    gtally_counting_point(state, gtally_generation_of(state, pGeneratedCommandsInfo).stages, 0);
    state->device->next.CmdPreprocessGeneratedCommandsEXT(
        GTALLY_ARGUMENTS_CmdPreprocessGeneratedCommandsEXT);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info)
{
    const gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const gtally_inspected_device *device = buffer->device;
    VkPipeline placeholder = gtally_counting_of(device)->placeholder;
    const VkResult result = device->next.BeginCommandBuffer(handle, info);
    if (result == VK_SUCCESS && placeholder && !buffer->base.is_secondary)
        device->driver.CmdBindPipeline(handle, VK_PIPELINE_BIND_POINT_GRAPHICS, placeholder);
    return result;
}

static void keep_if(bool is_member, gtally_handle_map *map, uint64_t handle)
{
    if (is_member)
        gtally_log_memory(gtally_handle_map_put(map, handle, MEMBER));
    else
        gtally_handle_map_take(map, handle);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo *given,
                          const VkAllocationCallbacks *allocator, VkPipelineLayout *layout)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_counting *counting = gtally_counting_of(device);
    VkPipelineLayoutCreateInfo info = *given;
    const bool is_widened =
        widen(counting, &info.pPushConstantRanges, &info.pushConstantRangeCount);
    const VkResult result = device->next.CreatePipelineLayout(handle, &info, allocator, layout);
    if (result != VK_SUCCESS)
        return result;
    keep_if(is_widened, &counting->widened_layouts, GTALLY_KEY(*layout));
    keep_if(is_widened && end_of(given->pPushConstantRanges, given->pushConstantRangeCount) <=
                              counting->push_offset,
            &counting->roomy_layouts, GTALLY_KEY(*layout));
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyPipelineLayout(VkDevice handle,
                                                             VkPipelineLayout layout,
                                                             const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_handle_map_take(&gtally_counting_of(device)->widened_layouts, GTALLY_KEY(layout));
    gtally_handle_map_take(&gtally_counting_of(device)->roomy_layouts, GTALLY_KEY(layout));
    device->next.DestroyPipelineLayout(handle, layout, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *given,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *shaders)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    VkShaderCreateInfoEXT *infos = calloc(count, sizeof *infos);
    if (!infos)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = given[i];
        if (!(infos[i].flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT))
            widen(gtally_counting_of(device), &infos[i].pPushConstantRanges,
                  &infos[i].pushConstantRangeCount);
    }
    const VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    free(infos);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateIndirectExecutionSetEXT(
    VkDevice handle, const VkIndirectExecutionSetCreateInfoEXT *given,
    const VkAllocationCallbacks *allocator, VkIndirectExecutionSetEXT *set)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    VkIndirectExecutionSetCreateInfoEXT info = *given;
    VkIndirectExecutionSetShaderInfoEXT shaders;
    if (info.type != VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT) {
        shaders = *info.info.pShaderInfo;
        const gtally_stages *first =
            gtally_handle_map_find(&device->base.pipelines, GTALLY_KEY(shaders.pInitialShaders[0]));
        if (first && !first->items[0].uses_heaps)
            widen(gtally_counting_of(device), &shaders.pPushConstantRanges,
                  &shaders.pushConstantRangeCount);
        info.info.pShaderInfo = &shaders;
    }
    return device->next.CreateIndirectExecutionSetEXT(handle, &info, allocator, set);
}

static bool pushes(VkIndirectCommandsTokenTypeEXT type)
{
    return type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT ||
           type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT ||
           type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT ||
           type == VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateIndirectCommandsLayoutEXT(
    VkDevice handle, const VkIndirectCommandsLayoutCreateInfoEXT *given,
    const VkAllocationCallbacks *allocator, VkIndirectCommandsLayoutEXT *layout)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_counting *counting = gtally_counting_of(device);
    gtally_arena arena = {0};
    VkIndirectCommandsLayoutCreateInfoEXT info = *given;
    VkPipelineLayoutCreateInfo *chained =
        gtally_chain_own(&arena, &info.pNext, VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
    if (chained)
        widen(counting, &chained->pPushConstantRanges, &chained->pushConstantRangeCount);
    bool is_crowded = false;
    for (uint32_t i = 0; i < info.tokenCount; i++) {
        const VkIndirectCommandsLayoutTokenEXT *token = &info.pTokens[i];
        const VkIndirectCommandsPushConstantTokenEXT *pushed = token->data.pPushConstant;
        is_crowded |=
            pushes(token->type) && end_of(&pushed->updateRange, 1) > counting->push_offset;
    }
    const VkResult result =
        device->next.CreateIndirectCommandsLayoutEXT(handle, &info, allocator, layout);
    if (result == VK_SUCCESS)
        keep_if(is_crowded, &counting->crowded_generations, GTALLY_KEY(*layout));
    gtally_arena_release(&arena);
    return result;
}

/* Such commands run shaders that are not known, which must not find an earlier event's cell. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateIndirectCommandsLayoutNV(
    VkDevice handle, const VkIndirectCommandsLayoutCreateInfoNV *info,
    const VkAllocationCallbacks *allocator, VkIndirectCommandsLayoutNV *layout)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_counting_of(device)->has_other_generation = true;
    return device->next.CreateIndirectCommandsLayoutNV(handle, info, allocator, layout);
}

const gtally_hook gtally_pushing_hooks[] = {
    GTALLY_HOOK(CreatePipelineLayout),
    GTALLY_HOOK(DestroyPipelineLayout),
    GTALLY_HOOK(CreateShadersEXT),
    GTALLY_HOOK(CreateIndirectExecutionSetEXT),
    GTALLY_HOOK(CreateIndirectCommandsLayoutEXT),
    GTALLY_HOOK(CreateIndirectCommandsLayoutNV),
    GTALLY_HOOK(BeginCommandBuffer),
    GTALLY_HOOK(CmdPushConstants),
    GTALLY_HOOK(CmdPushConstants2),
    GTALLY_HOOK(CmdPushDataEXT),
    GTALLY_HOOK(CmdPreprocessGeneratedCommandsEXT),
    {0},
};
