#include "vulkan/profiler_layer/objects/pipelines.h"

#include "records/shaders.h"
#include "vulkan/layer_common/executables.h"
#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/objects/command_buffer.h"
#include "vulkan/profiler_layer/objects/geometry.h"
#include "vulkan/profiler_layer/recorder/samples.h"
#include "vulkan/profiler_layer/shaders/keep.h"

static void choose(const gtally_process *process, gtally_identity *identity, const char *name)
{
    gtally_pipeline_traits traits = identity->traits;
    traits.given_name = name;
    identity->is_guessed = process->settings.pipeline && gtally_is_name_guessed(&traits);
    identity->is_chosen =
        !process->settings.pipeline || gtally_pipeline_matches(process->settings.pipeline, &traits);
}

static void define(gtally_measured_device *device, gtally_identity *identity,
                   const gtally_shader_set *set)
{
    gtally_process *process = device->process;
    identity->id = ++process->pipeline_count;
    choose(process, identity, identity->traits.given_name);
    pthread_mutex_lock(&process->writer_lock);
    if (GTALLY_FIRST_TIME(device->base.has_pipelines)) {
        device->base.label_pattern = process->settings.pipeline;
        const gtally_instance *instance = gtally_instance_of(device->base.vulkan.physical_device);
        gtally_write_pipeline_fact(process->writer, 0, GTALLY_ENGINE_FACT, instance->engine);
    }
    gtally_identity_write(identity, set, process->writer);
    pthread_mutex_unlock(&process->writer_lock);
}

static void write_usage(gtally_process *process, uint32_t id, const json_t *executables)
{
    const gtally_pipeline_usage usage = gtally_usage_of(executables);
    pthread_mutex_lock(&process->writer_lock);
    gtally_write_pipeline_fact(process->writer, id, "registers", usage.registers);
    gtally_write_pipeline_fact(process->writer, id, "shared_memory", usage.shared_memory);
    pthread_mutex_unlock(&process->writer_lock);
}

/* `asked` is the same pipeline if it was made to keep statistics, and otherwise null. */
static void define_asked(gtally_measured_device *device, uint64_t handle,
                         gtally_pipeline_recipe recipe, VkPipeline asked)
{
    if (!device->process || !handle)
        return;
    gtally_identity *identity = gtally_identify(&device->base, handle, &recipe);
    if (!identity) {
        gtally_device_note_memory(device);
        return;
    }
    define(device, identity, NULL);
    json_t *executables =
        asked && !recipe.is_library ? gtally_executables_read(&device->base, asked) : NULL;
    if (executables)
        write_usage(device->process, identity->id, executables);
    gtally_keep_pipeline(device, identity->id, &recipe, executables);
    json_decref(executables);
}

void gtally_define_pipeline(gtally_measured_device *device, uint64_t handle,
                            gtally_pipeline_recipe recipe)
{
    define_asked(device, handle, recipe, VK_NULL_HANDLE);
}

static void define_set(gtally_device *base, gtally_identity *identity, const gtally_shader_set *set)
{
    gtally_measured_device *device = (gtally_measured_device *)base;
    define(device, identity, set);
    gtally_keep_shader_set(device, identity->id, set);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateShaderModule(VkDevice device_handle, const VkShaderModuleCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkShaderModule *handle)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_arena arena = {0};
    const VkResult result = device->base.beneath.CreateShaderModule(
        device_handle, gtally_end_module_primitives(device, info, &arena), allocator, handle);
    gtally_arena_release(&arena);
    if (result != VK_SUCCESS || !device->process)
        return result;
    const gtally_module_summary *summary = gtally_identify_module(&device->base, *handle, info);
    if (summary)
        gtally_keep_module(device, summary->hash, info->pCode, info->codeSize);
    else
        gtally_device_note_memory(device);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateComputePipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                            const VkComputePipelineCreateInfo *infos,
                            const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_arena arena = {0};
    const VkComputePipelineCreateInfo *asking =
        gtally_executables_ask(&device->base, infos, count, sizeof *infos, &arena);
    const VkResult result = device->base.beneath.CreateComputePipelines(device_handle, cache, count,
                                                                        asking, allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        define_asked(device, GTALLY_KEY(handles[i]), gtally_compute_recipe(&infos[i]),
                     asking != infos ? handles[i] : VK_NULL_HANDLE);
    gtally_arena_release(&arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateGraphicsPipelines(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                             const VkGraphicsPipelineCreateInfo *infos,
                             const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_arena arena = {0};
    const VkGraphicsPipelineCreateInfo *asking =
        gtally_executables_ask(&device->base, infos, count, sizeof *infos, &arena);
    const VkResult result = device->base.beneath.CreateGraphicsPipelines(
        device_handle, cache, count, gtally_end_pipeline_primitives(device, asking, count, &arena),
        allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        define_asked(device, GTALLY_KEY(handles[i]), gtally_graphics_recipe(&infos[i]),
                     asking != infos ? handles[i] : VK_NULL_HANDLE);
    gtally_arena_release(&arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateRayTracingPipelinesKHR(
    VkDevice device_handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,
    const VkRayTracingPipelineCreateInfoKHR *infos, const VkAllocationCallbacks *allocator,
    VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_arena arena = {0};
    /* A deferred operation would read the copies after this has returned. */
    const VkRayTracingPipelineCreateInfoKHR *asking =
        operation ? infos
                  : gtally_executables_ask(&device->base, infos, count, sizeof *infos, &arena);
    const VkResult result = device->base.beneath.CreateRayTracingPipelinesKHR(
        device_handle, operation, cache, count, asking, allocator, handles);
    for (uint32_t i = 0; asking != infos && i < count; i++)
        define_asked(device, GTALLY_KEY(handles[i]), gtally_ray_recipe(&infos[i]), handles[i]);
    if (asking == infos)
        gtally_define_ray_pipelines(
            device, result == VK_OPERATION_DEFERRED_KHR ? operation : VK_NULL_HANDLE,
            (gtally_ray_creation){infos, handles, count});
    gtally_arena_release(&arena);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateRayTracingPipelinesNV(VkDevice device_handle, VkPipelineCache cache, uint32_t count,
                                 const VkRayTracingPipelineCreateInfoNV *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result = device->base.beneath.CreateRayTracingPipelinesNV(
        device_handle, cache, count, infos, allocator, handles);
    for (uint32_t i = 0; i < count; i++)
        gtally_define_pipeline(device, GTALLY_KEY(handles[i]),
                               (gtally_pipeline_recipe){infos[i].pStages, infos[i].stageCount,
                                                        .chain = infos[i].pNext});
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice device_handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *handles)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    gtally_arena arena = {0};
    const VkResult result = device->base.beneath.CreateShadersEXT(
        device_handle, count, gtally_end_object_primitives(device, infos, count, &arena), allocator,
        handles);
    gtally_arena_release(&arena);
    for (uint32_t i = 0; i < count; i++) {
        gtally_object_stage stage;
        gtally_define_pipeline(device, GTALLY_KEY(handles[i]),
                               gtally_object_recipe(&infos[i], &stage));
    }
    return result;
}

static void write_cached_hash(gtally_measured_device *device, const gtally_identity *identity)
{
    if (!identity)
        return;
    pthread_mutex_lock(&device->process->writer_lock);
    gtally_write_cached_hash(identity, device->process->writer);
    pthread_mutex_unlock(&device->process->writer_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreatePipelineBinariesKHR(
    VkDevice device_handle, const VkPipelineBinaryCreateInfoKHR *info,
    const VkAllocationCallbacks *allocator, VkPipelineBinaryHandlesInfoKHR *binaries)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result =
        device->base.beneath.CreatePipelineBinariesKHR(device_handle, info, allocator, binaries);
    if (result == VK_SUCCESS && info->pipeline && binaries->pPipelineBinaries)
        write_cached_hash(device, gtally_follow_binaries(&device->base, info->pipeline, binaries));
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetShaderBinaryDataEXT(VkDevice device_handle,
                                                                  VkShaderEXT shader, size_t *bytes,
                                                                  void *binary)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    const VkResult result =
        device->base.beneath.GetShaderBinaryDataEXT(device_handle, shader, bytes, binary);
    if (result == VK_SUCCESS && binary)
        write_cached_hash(device,
                          gtally_follow_shader_binary(&device->base, shader, binary, *bytes));
    return result;
}

static void set_name(gtally_measured_device *device, VkObjectType type, uint64_t handle,
                     const char *name)
{
    gtally_identity *identity = gtally_follow_name(&device->base, type, handle, name);
    if (!identity)
        return;
    choose(device->process, identity, name);
    pthread_mutex_lock(&device->process->writer_lock);
    gtally_write_pipeline_name(device->process->writer, identity->id, name);
    pthread_mutex_unlock(&device->process->writer_lock);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_SetDebugUtilsObjectNameEXT(VkDevice device_handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    set_name(device, info->objectType, info->objectHandle, info->pObjectName);
    return device->base.beneath.SetDebugUtilsObjectNameEXT(device_handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_DebugMarkerSetObjectNameEXT(VkDevice device_handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
    gtally_measured_device *device = gtally_measured_device_of(device_handle);
    set_name(device, gtally_marked_type(info->objectType), info->object, info->pObjectName);
    return device->base.beneath.DebugMarkerSetObjectNameEXT(device_handle, info);
}

/* This layer keeps nothing but identities. */
void gtally_follow_pipeline(gtally_command_buffer *base, gtally_bind_point point, const void *kept)
{
    (void)kept;
    gtally_bound_pipelines *bound = &((gtally_measured_commands *)base)->recorder.bound;
    const gtally_identity *identity = gtally_bound_identity(base, point, define_set);
    bound->pipelines[point] = identity ? identity->id : 0;
    bound->is_chosen[point] =
        identity && (identity->is_chosen || (identity->is_guessed && base->is_label_chosen));
}

void gtally_follow_shader(gtally_command_buffer *base, VkShaderStageFlagBits stage,
                          const void *kept)
{
    /* AMD's direct route can end a sample only while a compute shader is bound. */
    gtally_recorder *recorder = gtally_recorder_of(base);
    if (recorder && stage == VK_SHADER_STAGE_COMPUTE_BIT && !base->identities[GTALLY_BIND_COMPUTE])
        gtally_recorder_close_sample(recorder);
    gtally_follow_pipeline(
        base, stage == VK_SHADER_STAGE_COMPUTE_BIT ? GTALLY_BIND_COMPUTE : GTALLY_BIND_GRAPHICS,
        kept);
}

const gtally_hook gtally_measured_pipeline_hooks[] = {
    GTALLY_HOOK(CreateShaderModule),
    GTALLY_HOOK(CreateComputePipelines),
    GTALLY_HOOK(CreateGraphicsPipelines),
    GTALLY_HOOK(CreateRayTracingPipelinesKHR),
    GTALLY_HOOK(CreateRayTracingPipelinesNV),
    GTALLY_HOOK(CreateShadersEXT),
    GTALLY_HOOK(CreatePipelineBinariesKHR),
    GTALLY_HOOK(GetShaderBinaryDataEXT),
    GTALLY_HOOK(SetDebugUtilsObjectNameEXT),
    GTALLY_HOOK(DebugMarkerSetObjectNameEXT),
    {0},
};
