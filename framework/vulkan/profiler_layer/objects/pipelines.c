#include "vulkan/profiler_layer/objects/pipelines.h"

#include "vulkan/profiler_layer/loader/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/shaders/keep.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct pipeline {
    uint32_t id;
    VkShaderStageFlags stages;
    /* The sum of its shaders' hashes, so neither their order nor a split into libraries matters. */
    uint64_t hash;
} pipeline;

typedef struct shader_module {
    uint64_t code_hash;
} shader_module;

void gtally_pipelines_forget(gtally_device *device)
{
    gtally_handle_map_clear(&device->pipelines, free);
    gtally_handle_map_clear(&device->shader_modules, free);
    gtally_handle_map_clear(&device->kept_modules, NULL);
}

static void remember(gtally_device *device, gtally_handle_map *map, uint64_t key, const void *value,
                     size_t bytes)
{
    free(gtally_handle_map_take(map, key));
    void *copy = malloc(bytes);
    if (!copy || !gtally_handle_map_put(map, key, memcpy(copy, value, bytes))) {
        free(copy);
        gtally_device_note_memory(device);
    }
}

static void add_shader(pipeline *made, VkShaderStageFlagBits stage, uint64_t code_hash,
                       const char *entry_point, const VkSpecializationInfo *constants)
{
    uint64_t hash = XXH3_64bits_withSeed(entry_point, strlen(entry_point), code_hash + stage);
    /* Entry by entry, since the bytes between them may be anything. */
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        hash = XXH3_64bits_withSeed((const char *)constants->pData + entry->offset, entry->size,
                                    hash + entry->constantID);
    }
    made->stages |= stage;
    made->hash += hash;
}

static uint64_t code_hash_of(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    const shader_module *module =
        gtally_handle_map_find(&device->shader_modules, GTALLY_KEY(stage->module));
    if (module)
        return module->code_hash;
    const VkShaderModuleCreateInfo *code =
        gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    if (code)
        return XXH3_64bits(code->pCode, code->codeSize);
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *cached = gtally_chain_find(
        stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
    return cached ? XXH3_64bits(cached->pIdentifier, cached->identifierSize) : 0;
}

static void define(gtally_device *device, uint64_t key, pipeline made, json_t *description)
{
    gtally_process *process = device->process;
    made.id = ++process->pipeline_count;
    pthread_mutex_lock(&process->writer_lock);
    gtally_pipeline_record *record =
        gtally_record_writer_add(process->writer, GTALLY_RECORD_PIPELINE, sizeof *record);
    if (record)
        *record = (gtally_pipeline_record){record->head, made.id, made.stages, made.hash};
    pthread_mutex_unlock(&process->writer_lock);
    gtally_keep_pipeline(device, made.id, description);
    remember(device, &device->pipelines, key, &made, sizeof made);
}

static void define_pipeline(gtally_device *device, VkPipeline handle,
                            const VkPipelineShaderStageCreateInfo *stages, uint32_t stage_count,
                            const VkPipelineLibraryCreateInfoKHR *libraries,
                            VkPipelineCreateFlags flags,
                            const VkGraphicsPipelineCreateInfo *graphics)
{
    if (!device->process || !handle)
        return;
    pipeline made = {0};
    json_t *description = gtally_describe_pipeline(device, graphics, flags);
    for (uint32_t i = 0; i < stage_count; i++) {
        const uint64_t code_hash = code_hash_of(device, &stages[i]);
        add_shader(&made, stages[i].stage, code_hash, stages[i].pName,
                   stages[i].pSpecializationInfo);
        gtally_describe_stage(device, description, &stages[i], code_hash);
    }
    for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
        const pipeline *library =
            gtally_handle_map_find(&device->pipelines, GTALLY_KEY(libraries->pLibraries[i]));
        if (library) {
            made.stages |= library->stages;
            made.hash += library->hash;
            gtally_describe_library(description, library->id);
        }
    }
    define(device, GTALLY_KEY(handle), made, description);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateShaderModule(VkDevice device_handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result = device->next.CreateShaderModule(device_handle, info, allocator, handle);
    if (result != VK_SUCCESS || !device->process)
        return result;
    const shader_module made = {XXH3_64bits(info->pCode, info->codeSize)};
    remember(device, &device->shader_modules, GTALLY_KEY(*handle), &made, sizeof made);
    gtally_keep_module(device, made.code_hash, info->pCode, info->codeSize);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderModule(VkDevice device_handle,
                                                           VkShaderModule handle,
                                                           const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(device_handle);
    free(gtally_handle_map_take(&device->shader_modules, GTALLY_KEY(handle)));
    device->next.DestroyShaderModule(device_handle, handle, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateComputePipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *infos,
                            const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result =
        device->next.CreateComputePipelines(device_handle, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        define_pipeline(device, handles[i], &infos[i].stage, 1, NULL, 0, NULL);
    return result;
}

/* The stages of a library that has no shaders are ignored, and may point anywhere. */
static bool has_stages(const VkGraphicsPipelineCreateInfo *info,
                       const VkPipelineLibraryCreateInfoKHR *libraries)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *parts =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (parts)
        return parts->flags & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
           !(libraries && libraries->libraryCount);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result = device->next.CreateGraphicsPipelines(device_handle, cache, count, infos,
                                                                 allocator, handles);
    for (uint32_t i = 0; i < count; i++) {
        const VkPipelineLibraryCreateInfoKHR *libraries =
            gtally_chain_find(infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
        define_pipeline(device, handles[i], infos[i].pStages,
                        has_stages(&infos[i], libraries) ? infos[i].stageCount : 0, libraries,
                        infos[i].flags, &infos[i]);
    }
    return result;
}

/* A deferred pipeline has no handle yet, so it stays unnamed. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice device_handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result = device->next.CreateRayTracingPipelinesKHR(
        device_handle, operation, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; result != VK_OPERATION_DEFERRED_KHR && i < count; i++)
        define_pipeline(device, handles[i], infos[i].pStages, infos[i].stageCount,
                        infos[i].pLibraryInfo, infos[i].flags, NULL);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyPipeline(VkDevice device_handle, VkPipeline handle,
                                                       const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(device_handle);
    free(gtally_handle_map_take(&device->pipelines, GTALLY_KEY(handle)));
    device->next.DestroyPipeline(device_handle, handle, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice device_handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *handles)
{
    gtally_device *device = gtally_device_of(device_handle);
    const VkResult result =
        device->next.CreateShadersEXT(device_handle, count, infos, allocator, handles);
    for (uint32_t i = 0; device->process && i < count; i++) {
        const VkShaderCreateInfoEXT *info = &infos[i];
        const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                               .pNext = info->pNext,
                                               .codeSize = info->codeSize,
                                               .pCode = info->pCode};
        const VkPipelineShaderStageCreateInfo stage = {.pNext = &code,
                                                       .stage = info->stage,
                                                       .pName = info->pName ? info->pName : "",
                                                       .pSpecializationInfo =
                                                           info->pSpecializationInfo};
        define_pipeline(device, (VkPipeline)handles[i], &stage, 1, NULL, 0, NULL);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyShaderEXT(VkDevice device_handle, VkShaderEXT handle,
                                                        const VkAllocationCallbacks *allocator)
{
    gtally_device *device = gtally_device_of(device_handle);
    free(gtally_handle_map_take(&device->pipelines, GTALLY_KEY(handle)));
    device->next.DestroyShaderEXT(device_handle, handle, allocator);
}

static uint32_t id_of(gtally_device *device, uint64_t key)
{
    const pipeline *found = gtally_handle_map_find(&device->pipelines, key);
    return found ? found->id : 0;
}

static void set_name(gtally_device *device, uint64_t key, const char *name)
{
    const uint32_t id = id_of(device, key);
    if (!id)
        return;
    pthread_mutex_lock(&device->process->writer_lock);
    gtally_pipeline_name_record *record = gtally_record_writer_add_text(
        device->process->writer, GTALLY_RECORD_PIPELINE_NAME,
        offsetof(gtally_pipeline_name_record, text), name ? name : "", GTALLY_MAX_NAME_BYTES);
    if (record)
        record->pipeline = id;
    pthread_mutex_unlock(&device->process->writer_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice device_handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    gtally_device *device = gtally_device_of(device_handle);
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE ||
        (int)info->objectType == GTALLY_OBJECT_TYPE_SHADER)
        set_name(device, info->objectHandle, info->pObjectName);
    return device->next.SetDebugUtilsObjectNameEXT(device_handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice device_handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    gtally_device *device = gtally_device_of(device_handle);
    if (info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT)
        set_name(device, info->object, info->pObjectName);
    return device->next.DebugMarkerSetObjectNameEXT(device_handle, info);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBindPipeline(VkCommandBuffer commands,
                                                       VkPipelineBindPoint point, VkPipeline handle)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    gtally_recorder *recorder = &buffer->recorder;
    if (recorder->recording) {
        const uint32_t id = id_of(recorder->device, GTALLY_KEY(handle));
        if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
            recorder->bound.graphics = id;
        else if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
            recorder->bound.compute = id;
        else if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR)
            recorder->bound.rays = id;
    }
    buffer->next->CmdBindPipeline(commands, point, handle);
}

/* With shader objects a draw goes by its fragment shader, or without one by its first. */
static void bind_shader(gtally_bound_pipelines *bound, VkShaderStageFlagBits stage, uint32_t id)
{
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        bound->compute = id;
        return;
    }
    if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        bound->fragment_shader = id;
    else if (id && (stage == VK_SHADER_STAGE_VERTEX_BIT || stage == VK_SHADER_STAGE_MESH_BIT_EXT))
        bound->first_shader = id;
    bound->graphics = bound->fragment_shader ? bound->fragment_shader : bound->first_shader;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBindShadersEXT(VkCommandBuffer commands, uint32_t count,
                                                         const VkShaderStageFlagBits *stages,
                                                         const VkShaderEXT *shaders)
{
    gtally_command_buffer *buffer = gtally_command_buffer_of(commands);
    gtally_recorder *recorder = &buffer->recorder;
    for (uint32_t i = 0; recorder->recording && i < count; i++)
        bind_shader(&recorder->bound, stages[i],
                    shaders ? id_of(recorder->device, GTALLY_KEY(shaders[i])) : 0);
    buffer->next->CmdBindShadersEXT(commands, count, stages, shaders);
}

const gtally_hook gtally_pipeline_hooks[] = {
    GTALLY_HOOK(CreateShaderModule),
    GTALLY_HOOK(DestroyShaderModule),
    GTALLY_HOOK(CreateComputePipelines),
    GTALLY_HOOK(CreateGraphicsPipelines),
    GTALLY_HOOK(CreateRayTracingPipelinesKHR),
    GTALLY_HOOK(DestroyPipeline),
    GTALLY_HOOK(CreateShadersEXT),
    GTALLY_HOOK(DestroyShaderEXT),
    GTALLY_HOOK(SetDebugUtilsObjectNameEXT),
    GTALLY_HOOK(DebugMarkerSetObjectNameEXT),
    GTALLY_HOOK(CmdBindPipeline),
    GTALLY_HOOK(CmdBindShadersEXT),
    {0},
};
