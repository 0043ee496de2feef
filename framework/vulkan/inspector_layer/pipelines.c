/* Shows the tool each shader, gives the driver what the tool makes of it, and follows which are
 * bound. */
#include "vulkan/inspector_layer/hooks.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/naming.h"
#include "vulkan/inspector_layer/precompiled.h"
#include "vulkan/layer_common/chains.h"
#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* What one call that creates pipelines needs until it returns. */
typedef struct creation {
    gtally_inspected_device *device;
    gtally_arena arena;
    GTALLY_ARRAY(VkShaderModule) own_modules;
    GTALLY_ARRAY(gtally_stages *) made; /* one for each pipeline, or NULL */
} creation;

/* What all kinds of pipeline have, in a copy of the program's info. */
typedef struct pipeline_info {
    const void **chain;
    VkPipelineCreateFlags *flags;
    VkPipelineLayout layout;
    const VkPipelineShaderStageCreateInfo *stages;
    uint32_t stage_count;
    const VkPipelineLibraryCreateInfoKHR *libraries;
} pipeline_info;

#define PIPELINE_INFO(info, ...) \
    ((pipeline_info){&(info)->pNext, &(info)->flags, (info)->layout, __VA_ARGS__})

gtally_stages *gtally_stages_copy(const gtally_stages *stages)
{
    const size_t bytes = sizeof *stages + stages->count * sizeof(gtally_stage);
    gtally_stages *copy = malloc(bytes);
    return copy ? memcpy(copy, stages, bytes) : NULL;
}

VkShaderStageFlags gtally_stages_at(gtally_bind_point point)
{
    static const VkShaderStageFlags stages[] = {
        [GTALLY_BIND_GRAPHICS] = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT |
                                 VK_SHADER_STAGE_MESH_BIT_EXT,
        [GTALLY_BIND_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
        [GTALLY_BIND_RAYS] =
            (VK_SHADER_STAGE_CALLABLE_BIT_KHR << 1) - VK_SHADER_STAGE_RAYGEN_BIT_KHR,
        [GTALLY_BIND_NONE] = 0,
    };
    return stages[point];
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateShaderModule(VkDevice handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->base.beneath.CreateShaderModule(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    gtally_log_memory(gtally_device_keep(&device->base.shader_modules, GTALLY_KEY(*made),
                                         gtally_copy_spirv(info->pCode, info->codeSize)));
    if (device->tool->names_pipelines)
        gtally_log_memory(gtally_identify_module(&device->base, *made, info));
    return result;
}

static gtally_stage show(creation *call, gtally_passing_shader *shader, const void **chain,
                         const void *code, size_t bytes)
{
    gtally_inspected_device *device = call->device;
    shader->chain = chain;
    shader->arena = &call->arena;
    if (shader->uses_heaps)
        shader->mappings = gtally_chain_find(
            *chain, VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT);
    shader->words = code;
    shader->word_count = bytes / sizeof(uint32_t);
    shader->hash = code ? XXH3_64bits(code, bytes) : 0;
    const char *entry_point = shader->entry_point ? shader->entry_point : "";
    shader->key =
        XXH3_64bits_withSeed(entry_point, strlen(entry_point), shader->hash + shader->stage);
    if (device->tool->take_shader && !gtally_replay_guide_is_own_command(device->base.replay))
        device->tool->take_shader(device, shader);
    return (gtally_stage){shader->stage, shader->facts, shader->key, shader->uses_heaps};
}

static bool replace(creation *call, VkPipelineShaderStageCreateInfo *stage, const uint32_t *words,
                    size_t word_count)
{
    const gtally_inspected_device *device = call->device;
    const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = word_count * sizeof *words,
                                           .pCode = words};
    VkShaderModule own;
    if (!GTALLY_RESERVE(&call->own_modules, 1) ||
        device->base.beneath.CreateShaderModule(device->base.handle, &info, NULL, &own) !=
            VK_SUCCESS)
        return false;
    call->own_modules.items[call->own_modules.count++] = own;
    if (!gtally_chain_drop(&call->arena, &stage->pNext, info.sType) ||
        !gtally_chain_drop(
            &call->arena, &stage->pNext,
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT))
        return false;
    stage->module = own;
    return true;
}

/* Empty if it has none that is known. */
static VkShaderModuleCreateInfo spirv_of(creation *call, VkPipelineShaderStageCreateInfo *stage)
{
    const VkShaderModuleCreateInfo *chained =
        gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    const gtally_spirv_copy *known =
        stage->module
            ? gtally_handle_map_find(&call->device->base.shader_modules, GTALLY_KEY(stage->module))
            : gtally_resolve_identifier(call->device, stage, &call->arena);
    if (known)
        return (VkShaderModuleCreateInfo){.codeSize = known->bytes, .pCode = known->words};
    return chained ? *chained : (VkShaderModuleCreateInfo){0};
}

/* `code` is the stage's, from spirv_of. */
static bool is_identified(const VkPipelineShaderStageCreateInfo *stage,
                          const VkShaderModuleCreateInfo *code)
{
    return code->pCode && !stage->module &&
           !gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

static gtally_stage take_stage(creation *call, VkPipelineShaderStageCreateInfo *stage,
                               const VkShaderModuleCreateInfo *code, gtally_passing_shader shader)
{
    shader.stage = stage->stage;
    shader.entry_point = stage->pName;
    const gtally_stage taken = show(call, &shader, &stage->pNext, code->pCode, code->codeSize);
    /* A pipeline with changed shaders is in no cache, so an identifier would not find it. */
    const bool needs_module = is_identified(stage, code) && call->device->tool->changes_shaders;
    if (shader.new_words ? !replace(call, stage, shader.new_words, shader.new_word_count)
                         : needs_module && !replace(call, stage, shader.words, shader.word_count))
        gtally_log_note(GTALLY_NOTE_FAILURE, "the driver did not take a changed shader");
    else if (shader.new_entry_point)
        stage->pName = shader.new_entry_point;
    free(shader.new_words);
    return taken;
}

/* The driver is to compile the stages, and take no binaries in their place. */
static void insist_on_spirv(creation *call, const pipeline_info *info)
{
    VkPipelineCreateFlags2CreateInfo *wider = gtally_chain_own(
        &call->arena, info->chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    const VkPipelineCreateFlags2 refuses = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
    *info->flags &= ~refuses;
    if (wider)
        wider->flags &= ~refuses;
    if (!gtally_chain_drop(&call->arena, info->chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR))
        gtally_log_note(GTALLY_NOTE_FAILURE,
                        "a pipeline's binaries cannot be left out, so its shaders are not changed");
}

/* Gives the stages to pass on. */
static const VkPipelineShaderStageCreateInfo *take_stages(creation *call, pipeline_info info)
{
    const uint32_t count = info.stage_count;
    const VkPipelineLibraryCreateInfoKHR *libraries = info.libraries;
    const VkPipelineCreateFlags2CreateInfo *wider =
        gtally_chain_find(*info.chain, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    const VkPipelineBinaryInfoKHR *binaries =
        gtally_chain_find(*info.chain, VK_STRUCTURE_TYPE_PIPELINE_BINARY_INFO_KHR);
    const gtally_passing_shader shader = {
        .layout = info.layout,
        .uses_heaps = wider && (wider->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)};
    VkPipelineShaderStageCreateInfo *copies =
        gtally_arena_copy(&call->arena, info.stages, count, sizeof *copies);
    VkShaderModuleCreateInfo *codes =
        GTALLY_ARENA_NEW(&call->arena, VkShaderModuleCreateInfo, count);
    bool has_spirv = copies && codes, has_identifiers = false;
    for (uint32_t i = 0; copies && codes && i < count; i++) {
        codes[i] = spirv_of(call, &copies[i]);
        has_spirv &= codes[i].pCode != NULL;
        has_identifiers |= is_identified(&copies[i], &codes[i]);
    }
    const bool has_binaries = binaries && binaries->binaryCount;
    const gtally_stages *compiled =
        has_binaries && !has_spirv ? gtally_stages_of_binaries(call->device, binaries) : NULL;
    if (compiled) {
        call->made.items[call->made.count++] = gtally_stages_copy(compiled);
        return info.stages;
    }
    if (has_spirv && (has_binaries || has_identifiers) && call->device->tool->changes_shaders)
        insist_on_spirv(call, &info);
    gtally_stages *all = calloc(1, sizeof *all + count * sizeof(gtally_stage));
    for (uint32_t i = 0; all && copies && codes && i < count; i++)
        all->items[all->count++] = take_stage(
            call, &copies[i],
            has_binaries && !has_spirv ? &(VkShaderModuleCreateInfo){0} : &codes[i], shader);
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
    return count && gtally_log_memory(copies && codes) ? copies : info.stages;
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
        infos[i].stage = *take_stages(&call, PIPELINE_INFO(&infos[i], &given[i].stage, 1, NULL));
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
        info->pStages =
            take_stages(&call, PIPELINE_INFO(info, info->pStages, gtally_stage_count_of(info),
                                             gtally_libraries_of(info)));
    const VkResult result = call.device->base.beneath.CreateGraphicsPipelines(
        handle, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; i < count; i++)
        gtally_log_pipeline(call.device, GTALLY_KEY(pipelines[i]),
                            gtally_graphics_recipe(&given[i]));
    return end(&call, pipelines, result);
}

/* The work is not deferred, since the driver would read our copies after this call. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *given, const VkAllocationCallbacks *allocator,
    VkPipeline *pipelines)
{
    creation call;
    VkRayTracingPipelineCreateInfoKHR *infos = begin(&call, handle, given, count, sizeof *infos);
    if (!infos)
        return end(&call, NULL, VK_ERROR_OUT_OF_HOST_MEMORY);
    for (VkRayTracingPipelineCreateInfoKHR *info = infos; info < infos + count; info++)
        info->pStages = take_stages(
            &call, PIPELINE_INFO(info, info->pStages, info->stageCount, info->pLibraryInfo));
    const VkResult result = call.device->base.beneath.CreateRayTracingPipelinesKHR(
        handle, VK_NULL_HANDLE, cache, count, infos, allocator, pipelines);
    for (uint32_t i = 0; i < count; i++)
        gtally_log_pipeline(call.device, GTALLY_KEY(pipelines[i]), gtally_ray_recipe(&given[i]));
    end(&call, pipelines, result);
    return operation && result == VK_SUCCESS ? VK_OPERATION_NOT_DEFERRED_KHR : result;
}

static gtally_stages *take_object(creation *call, VkShaderCreateInfoEXT *info)
{
    const bool is_spirv = info->codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT;
    const gtally_stages *compiled =
        is_spirv ? NULL : gtally_stages_of_binary(call->device, info, &call->arena);
    if (compiled)
        return gtally_stages_copy(compiled);
    gtally_passing_shader shader = {.stage = info->stage,
                                    .entry_point = info->pName,
                                    .object = info,
                                    .uses_heaps =
                                        info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT};
    const gtally_stage taken =
        show(call, &shader, &info->pNext, is_spirv ? info->pCode : NULL, info->codeSize);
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
        one->items[0] = taken;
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
                            gtally_object_recipe(given[i].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT
                                                     ? &given[i]
                                                     : &infos[i],
                                                 &stage));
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
