#include "vulkan/profiler_layer/objects/pipelines.h"

#include "vulkan/layer_common/pipeline_parts.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/shaders/keep.h"
#include "vulkan/queries/chain.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct pipeline {
    uint32_t id;
    VkShaderStageFlags stages;
    /* The sum of its shaders' hashes, so neither their order nor a split into libraries matters. */
    uint64_t hash;
    bool is_chosen;
} pipeline;

typedef struct shader_module {
    uint64_t code_hash;
} shader_module;

static void remember(gtally_measured_device *device, gtally_handle_map *map, uint64_t key,
                     const void *value, size_t bytes)
{
    void *copy = malloc(bytes);
    if (!gtally_device_keep(map, key, copy ? memcpy(copy, value, bytes) : NULL))
        gtally_device_note_memory(device);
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

static uint64_t code_hash_of(gtally_measured_device *device,
                             const VkPipelineShaderStageCreateInfo *stage)
{
    const shader_module *module =
        gtally_handle_map_find(&device->base.shader_modules, GTALLY_KEY(stage->module));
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

static bool choose(const gtally_process *process, uint64_t hash, const char *name)
{
    const char *pattern = process->settings.pipeline;
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    return !pattern || strncmp(pattern, digits, strlen(pattern)) == 0 ||
           (name && fnmatch(pattern, name, 0) == 0);
}

bool gtally_pipeline_is_chosen(const void *kept)
{
    return kept && ((const pipeline *)kept)->is_chosen;
}

static void define(gtally_measured_device *device, uint64_t key, pipeline made, json_t *description)
{
    gtally_process *process = device->process;
    made.id = ++process->pipeline_count;
    made.is_chosen = choose(process, made.hash, NULL);
    pthread_mutex_lock(&process->writer_lock);
    gtally_pipeline_record *record =
        gtally_record_writer_add(process->writer, GTALLY_RECORD_PIPELINE, sizeof *record);
    if (record)
        *record = (gtally_pipeline_record){record->head, made.id, made.stages, made.hash};
    pthread_mutex_unlock(&process->writer_lock);
    gtally_keep_pipeline(device, made.id, description);
    remember(device, &device->base.pipelines, key, &made, sizeof made);
}

static void define_pipeline(gtally_measured_device *device, VkPipeline handle,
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
            gtally_handle_map_find(&device->base.pipelines, GTALLY_KEY(libraries->pLibraries[i]));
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
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result =
        device->base.beneath.CreateShaderModule(device_handle, info, allocator, handle);
    if (result != VK_SUCCESS || !device->process)
        return result;
    const shader_module made = {XXH3_64bits(info->pCode, info->codeSize)};
    remember(device, &device->base.shader_modules, GTALLY_KEY(*handle), &made, sizeof made);
    gtally_keep_module(device, made.code_hash, info->pCode, info->codeSize);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateComputePipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *infos,
                            const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = device->base.beneath.CreateComputePipelines(device_handle, cache, count,
                                                                        infos, allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        define_pipeline(device, handles[i], &infos[i].stage, 1, NULL, 0, NULL);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = device->base.beneath.CreateGraphicsPipelines(
        device_handle, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        define_pipeline(device, handles[i], infos[i].pStages, gtally_stage_count_of(&infos[i]),
                        gtally_libraries_of(&infos[i]), infos[i].flags, &infos[i]);
    return result;
}

/* A deferred pipeline has no handle yet, so it stays unnamed. */
static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice device_handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = device->base.beneath.CreateRayTracingPipelinesKHR(
        device_handle, operation, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; result != VK_OPERATION_DEFERRED_KHR && i < count; i++)
        define_pipeline(device, handles[i], infos[i].pStages, infos[i].stageCount,
                        infos[i].pLibraryInfo, infos[i].flags, NULL);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice device_handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result =
        device->base.beneath.CreateShadersEXT(device_handle, count, infos, allocator, handles);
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

static uint32_t id_of(const pipeline *kept)
{
    return kept ? kept->id : 0;
}

static void set_name(gtally_measured_device *device, uint64_t key, const char *name)
{
    pipeline *known = gtally_handle_map_find(&device->base.pipelines, key);
    if (!known)
        return;
    known->is_chosen = choose(device->process, known->hash, name);
    pthread_mutex_lock(&device->process->writer_lock);
    gtally_pipeline_name_record *record = gtally_record_writer_add_text(
        device->process->writer, GTALLY_RECORD_PIPELINE_NAME,
        offsetof(gtally_pipeline_name_record, text), name ? name : "", GTALLY_MAX_NAME_BYTES);
    if (record)
        record->pipeline = known->id;
    pthread_mutex_unlock(&device->process->writer_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice device_handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE ||
        info->objectType == VK_OBJECT_TYPE_SHADER_EXT)
        set_name(device, info->objectHandle, info->pObjectName);
    return device->base.beneath.SetDebugUtilsObjectNameEXT(device_handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice device_handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    if (info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_PIPELINE_EXT)
        set_name(device, info->object, info->pObjectName);
    return device->base.beneath.DebugMarkerSetObjectNameEXT(device_handle, info);
}

void gtally_follow_pipeline(gtally_command_buffer *base, gtally_bind_point point, const void *kept)
{
    ((gtally_measured_commands *)base)->recorder.bound.pipelines[point] = id_of(kept);
}

/* With shader objects a draw goes by its fragment shader, or without one by its first. */
void gtally_follow_shader(gtally_command_buffer *base, VkShaderStageFlagBits stage,
                          const void *kept)
{
    gtally_bound_pipelines *bound = &((gtally_measured_commands *)base)->recorder.bound;
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        bound->pipelines[GTALLY_BIND_COMPUTE] = id_of(kept);
        return;
    }
    if (stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        bound->fragment_shader = id_of(kept);
    else if (kept && (stage == VK_SHADER_STAGE_VERTEX_BIT || stage == VK_SHADER_STAGE_MESH_BIT_EXT))
        bound->first_shader = id_of(kept);
    bound->pipelines[GTALLY_BIND_GRAPHICS] =
        bound->fragment_shader ? bound->fragment_shader : bound->first_shader;
}

const gtally_hook gtally_measured_pipeline_hooks[] = {
    GTALLY_HOOK(CreateShaderModule),
    GTALLY_HOOK(CreateComputePipelines),
    GTALLY_HOOK(CreateGraphicsPipelines),
    GTALLY_HOOK(CreateRayTracingPipelinesKHR),
    GTALLY_HOOK(CreateShadersEXT),
    GTALLY_HOOK(SetDebugUtilsObjectNameEXT),
    GTALLY_HOOK(DebugMarkerSetObjectNameEXT),
    {0},
};
