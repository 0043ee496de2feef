/* Shows the tool each shader, gives the driver what the tool makes of it, and follows which are
 * bound. */
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/naming.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct module {
    size_t bytes;
    uint32_t words[];
} module;

/* What one call that creates pipelines needs until it returns. */
typedef struct creation {
    gtally_inspected_device *device;
    gtally_arena arena;
    GTALLY_ARRAY(VkShaderModule) own_modules;
    GTALLY_ARRAY(gtally_stages *) made; /* one for each pipeline, or NULL */
} creation;

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->base.beneath.CreateShaderModule(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    module *copy = malloc(sizeof *copy + info->codeSize);
    if (copy)
        memcpy(copy->words, info->pCode, copy->bytes = info->codeSize);
    gtally_log_memory(gtally_device_keep(&device->base.shader_modules, GTALLY_KEY(*made), copy));
    if (device->tool->names_pipelines)
        gtally_log_memory(gtally_identify_module(&device->base, *made, info));
    return result;
}

static void show(gtally_inspected_device *device, gtally_passing_shader *shader, const void *code,
                 size_t bytes)
{
    shader->words = code;
    shader->word_count = bytes / sizeof(uint32_t);
    shader->hash = code ? XXH3_64bits(code, bytes) : 0;
    const char *entry_point = shader->entry_point ? shader->entry_point : "";
    shader->key =
        XXH3_64bits_withSeed(entry_point, strlen(entry_point), shader->hash + shader->stage);
    if (device->tool->take_shader)
        device->tool->take_shader(device, shader);
}

static bool replace(creation *call, VkPipelineShaderStageCreateInfo *stage,
                    const gtally_passing_shader *shader)
{
    const gtally_inspected_device *device = call->device;
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader->new_word_count * sizeof(uint32_t),
                                           .pCode = shader->new_words};
    VkShaderModule own;
    if (!GTALLY_RESERVE(&call->own_modules, 1) ||
        device->base.beneath.CreateShaderModule(device->base.handle, &info, NULL, &own) !=
            VK_SUCCESS)
        return false;
    call->own_modules.items[call->own_modules.count++] = own;
    if (!gtally_chain_drop(&call->arena, &stage->pNext, info.sType))
        return false;
    stage->module = own;
    if (shader->new_entry_point)
        stage->pName = shader->new_entry_point;
    return true;
}

static gtally_stage take_stage(creation *call, VkPipelineShaderStageCreateInfo *stage,
                               gtally_passing_shader shader)
{
    const module *known =
        gtally_handle_map_find(&call->device->base.shader_modules, GTALLY_KEY(stage->module));
    const VkShaderModuleCreateInfo *code =
        gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    shader.stage = stage->stage;
    shader.entry_point = stage->pName;
    if (known)
        show(call->device, &shader, known->words, known->bytes);
    else
        show(call->device, &shader, code ? code->pCode : NULL, code ? code->codeSize : 0);
    if (shader.new_words && !replace(call, stage, &shader))
        gtally_log_note(GTALLY_NOTE_FAILURE, "the driver did not take a changed shader");
    free(shader.new_words);
    return (gtally_stage){shader.stage, shader.facts, shader.key};
}

/* Gives the stages to pass on. */
static const VkPipelineShaderStageCreateInfo *
take_stages(creation *call, const VkPipelineShaderStageCreateInfo *given, uint32_t count,
            const VkPipelineLibraryCreateInfoKHR *libraries, gtally_passing_shader shader)
{
    VkPipelineShaderStageCreateInfo *copies =
        gtally_arena_copy(&call->arena, given, count, sizeof *copies);
    gtally_stages *all = calloc(1, sizeof *all + count * sizeof(gtally_stage));
    for (uint32_t i = 0; all && copies && i < count; i++)
        all->items[all->count++] = take_stage(call, &copies[i], shader);
    for (uint32_t i = 0; all && libraries && i < libraries->libraryCount; i++) {
        const gtally_stages *part = gtally_handle_map_find(&call->device->base.pipelines,
                                                           GTALLY_KEY(libraries->pLibraries[i]));
        gtally_stages *grown =
            part ? realloc(all, sizeof *all + (all->count + part->count) * sizeof(gtally_stage))
                 : NULL;
        if (!gtally_log_memory(grown))
            break;
        all = grown;
        memcpy(all->items + all->count, part->items, part->count * sizeof(gtally_stage));
        all->count += part->count;
    }
    call->made.items[call->made.count++] = all;
    return count && gtally_log_memory(copies) ? copies : given;
}

/* Gives a copy of `infos`, or NULL. */
static void *begin(creation *call, VkDevice handle, const void *infos, uint32_t count, size_t bytes)
{
    *call = (creation){.device = gtally_inspected_device_of(handle)};
    return GTALLY_RESERVE(&call->made, count) ? gtally_arena_copy(&call->arena, infos, count, bytes)
                                              : NULL;
}

/* `pipelines` is NULL if there are none yet. */
static VkResult end(creation *call, const VkPipeline *pipelines, VkResult result)
{
    gtally_inspected_device *device = call->device;
    if (result < VK_SUCCESS && call->own_modules.count)
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "the driver refused a pipeline with a changed shader (VkResult %d)",
                        result);
    for (size_t i = 0; i < call->made.count; i++) {
        if (pipelines && pipelines[i])
            gtally_log_memory(gtally_device_keep(&device->base.pipelines, GTALLY_KEY(pipelines[i]),
                                                 call->made.items[i]));
        else
            free(call->made.items[i]);
    }
    for (size_t i = 0; i < call->own_modules.count; i++)
        device->base.beneath.DestroyShaderModule(device->base.handle, call->own_modules.items[i],
                                                 NULL);
    free(call->own_modules.items);
    free(call->made.items);
    gtally_arena_release(&call->arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateComputePipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *given,
                            const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    creation call;
    VkComputePipelineCreateInfo *infos = begin(&call, handle, given, count, sizeof *infos);
    if (!infos)
        return end(&call, NULL, VK_ERROR_OUT_OF_HOST_MEMORY);
    for (uint32_t i = 0; i < count; i++)
        infos[i].stage = *take_stages(
            &call, &given[i].stage, 1, NULL,
            (gtally_passing_shader){.layout = given[i].layout, .is_replaceable = true});
    const VkResult result = call.device->base.beneath.CreateComputePipelines(
        handle, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; i < count; i++)
        gtally_log_pipeline(call.device, GTALLY_KEY(pipelines[i]),
                            gtally_compute_recipe(&given[i]));
    return end(&call, pipelines, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *given,
                             const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
    creation call;
    VkGraphicsPipelineCreateInfo *infos = begin(&call, handle, given, count, sizeof *infos);
    if (!infos)
        return end(&call, NULL, VK_ERROR_OUT_OF_HOST_MEMORY);
    for (VkGraphicsPipelineCreateInfo *info = infos; info < infos + count; info++)
        info->pStages = take_stages(
            &call, info->pStages, gtally_stage_count_of(info), gtally_libraries_of(info),
            (gtally_passing_shader){.layout = info->layout, .is_replaceable = true});
    const VkResult result = call.device->base.beneath.CreateGraphicsPipelines(
        handle, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; i < count; i++)
        gtally_log_pipeline(call.device, GTALLY_KEY(pipelines[i]),
                            gtally_graphics_recipe(&given[i]));
    return end(&call, pipelines, result);
}

/* The driver may read the program's structs after this call, so it is given no copies. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    creation call;
    if (!begin(&call, handle, infos, count, sizeof *infos))
        return end(&call, NULL, VK_ERROR_OUT_OF_HOST_MEMORY);
    for (uint32_t i = 0; i < count; i++)
        take_stages(&call, infos[i].pStages, infos[i].stageCount, infos[i].pLibraryInfo,
                    (gtally_passing_shader){.layout = infos[i].layout});
    const VkResult result = call.device->base.beneath.CreateRayTracingPipelinesKHR(
        handle, operation, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; result != VK_OPERATION_DEFERRED_KHR && i < count; i++)
        gtally_log_pipeline(call.device, GTALLY_KEY(pipelines[i]), gtally_ray_recipe(&infos[i]));
    return end(&call, result == VK_OPERATION_DEFERRED_KHR ? NULL : pipelines, result);
}

static gtally_stages *take_object(creation *call, VkShaderCreateInfoEXT *info)
{
    gtally_passing_shader shader = {
        .stage = info->stage, .entry_point = info->pName, .object = info, .is_replaceable = true};
    show(call->device, &shader,
         info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT ? info->pCode : NULL, info->codeSize);
    const size_t bytes = shader.new_word_count * sizeof(uint32_t);
    const void *code = bytes ? gtally_arena_copy(&call->arena, shader.new_words, 1, bytes) : NULL;
    free(shader.new_words);
    if (bytes && gtally_log_memory(code)) {
        info->pCode = code;
        info->codeSize = bytes;
        info->pName = shader.new_entry_point ? shader.new_entry_point : info->pName;
    }
    gtally_stages *one = malloc(sizeof *one + sizeof(gtally_stage));
    if (one) {
        one->count = 1;
        one->items[0] = (gtally_stage){info->stage, shader.facts, shader.key};
    }
    return one;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *given,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *shaders)
{
    creation call;
    VkShaderCreateInfoEXT *infos = begin(&call, handle, given, count, sizeof *infos);
    if (!infos)
        return end(&call, NULL, VK_ERROR_OUT_OF_HOST_MEMORY);
    for (uint32_t i = 0; i < count; i++)
        call.made.items[call.made.count++] = take_object(&call, &infos[i]);
    const VkResult result =
        call.device->base.beneath.CreateShadersEXT(handle, count, infos, allocator, shaders);
    for (uint32_t i = 0; i < count; i++) {
        gtally_object_stage stage;
        gtally_log_pipeline(call.device, GTALLY_KEY(shaders[i]),
                            gtally_object_recipe(&given[i], &stage));
    }
    return end(&call, (const VkPipeline *)shaders, result);
}

void gtally_inspect_pipeline(gtally_command_buffer *base, gtally_bind_point point, const void *kept)
{
    ((gtally_inspected_commands *)base)->bound[point] = kept;
}

/* Earlier events keep the set as it was. */
void gtally_inspect_shader(gtally_command_buffer *base, VkShaderStageFlagBits stage,
                           const void *kept)
{
    gtally_inspected_commands *buffer = (gtally_inspected_commands *)base;
    const gtally_stages *object = kept;
    const gtally_stages **bound =
        &buffer->bound[stage == VK_SHADER_STAGE_COMPUTE_BIT ? GTALLY_BIND_COMPUTE
                                                            : GTALLY_BIND_GRAPHICS];
    const uint32_t count = *bound ? (*bound)->count : 0;
    gtally_stages *set =
        gtally_commands_allocate(buffer, sizeof *set + (count + 1) * sizeof(gtally_stage));
    for (uint32_t i = 0; set && i < count; i++) {
        if ((*bound)->items[i].stage != stage)
            set->items[set->count++] = (*bound)->items[i];
    }
    if (set && object)
        set->items[set->count++] = object->items[0];
    *bound = set;
}

const gtally_hook gtally_inspected_pipeline_hooks[] = {
    GTALLY_HOOK(CreateShaderModule),      GTALLY_HOOK(CreateComputePipelines),
    GTALLY_HOOK(CreateGraphicsPipelines), GTALLY_HOOK(CreateRayTracingPipelinesKHR),
    GTALLY_HOOK(CreateShadersEXT),        {0},
};
