#include "shader/compiler/pipeline.h"

#include "util/error.h"
#include "vulkan/registry/heap_mappings.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>

#define STRUCTURE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO

/* What a program's pipeline is made with that decides its code, and is safe to ask of any driver.
 */
static const VkPipelineCreateFlags usual_flags =
    VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT |
    VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
static const VkPipelineCreateFlags ray_flags =
    VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR |
    VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR |
    VK_PIPELINE_CREATE_RAY_TRACING_NO_NULL_ANY_HIT_SHADERS_BIT_KHR |
    VK_PIPELINE_CREATE_RAY_TRACING_NO_NULL_CLOSEST_HIT_SHADERS_BIT_KHR |
    VK_PIPELINE_CREATE_RAY_TRACING_NO_NULL_MISS_SHADERS_BIT_KHR |
    VK_PIPELINE_CREATE_RAY_TRACING_NO_NULL_INTERSECTION_SHADERS_BIT_KHR;

uint64_t process_cpu_ns(void)
{
    return gtally_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

void *pipeline_rows(pipeline_job *job, const json_t *rows, size_t row_bytes, uint32_t *count)
{
    const size_t width = row_bytes / sizeof(uint32_t);
    uint32_t *words = json_is_array(rows)
                          ? gtally_arena_allocate(&job->arena, json_array_size(rows), row_bytes)
                          : NULL;
    *count = words ? json_array_size(rows) : 0;
    for (size_t i = 0; i < *count * width; i++)
        words[i] = json_integer_value(json_array_get(json_array_get(rows, i / width), i % width));
    return words;
}

uint32_t pipeline_state_word(const pipeline_job *job, const char *key, uint32_t otherwise)
{
    return json_object_get(job->state, key) ? gtally_json_word(job->state, key) : otherwise;
}

static const VkSpecializationInfo *specialize(pipeline_job *job, const shader_stage *stage)
{
    typedef struct constant_row {
        uint32_t id, bytes, bits[2];
    } constant_row;
    uint32_t count = 0;
    const constant_row *rows = pipeline_rows(job, stage->constants, sizeof *rows, &count);
    VkSpecializationMapEntry *entries =
        GTALLY_ARENA_NEW(&job->arena, VkSpecializationMapEntry, count);
    for (uint32_t i = 0; entries && i < count; i++)
        entries[i] = (VkSpecializationMapEntry){
            rows[i].id, i * sizeof *rows + offsetof(constant_row, bits), rows[i].bytes};
    const VkSpecializationInfo info = {count, entries, count * sizeof *rows, rows};
    return count ? gtally_arena_copy(&job->arena, &info, 1, sizeof info) : NULL;
}

/* That of the state's "stages", or NULL. Only ray-tracing stages repeat, and keep their order. */
static const json_t *options_of(const pipeline_job *job, uint32_t index)
{
    const json_t *all = json_object_get(job->state, "stages");
    if (job->stage_mask & GTALLY_RAY_STAGES)
        return json_array_get(all, index);
    for (size_t i = 0; i < json_array_size(all); i++) {
        if (gtally_json_word(json_array_get(all, i), "stage") == job->stages[index].info->stage)
            return json_array_get(all, i);
    }
    return NULL;
}

/* Without recorded ones, each binding has a fixed place in the heaps. */
static const gtally_mapping_row *make_up_mappings(pipeline_job *job, const shader_stage *stage,
                                                  uint32_t *count)
{
    enum { STRIDE = 64, ANY_RESOURCE = 0x7fffffff };
    gtally_mapping_row *rows =
        GTALLY_ARENA_NEW(&job->arena, gtally_mapping_row, stage->bindings.count);
    for (*count = 0; rows && *count < stage->bindings.count; ++*count) {
        const resource_binding *binding = &stage->bindings.items[*count];
        rows[*count] =
            (gtally_mapping_row){binding->set, binding->binding, 1, ANY_RESOURCE,
                                 .words = {*count * STRIDE, STRIDE, *count * STRIDE, STRIDE}};
    }
    return rows;
}

/* These three put a struct in front of a chain, if there is need, and give its head. */
static const void *with_robustness(pipeline_job *job, const json_t *options, const void *chain)
{
    const json_t *given = json_object_get(options, "robustness");
    const VkPipelineRobustnessCreateInfoEXT info = {
        VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        chain,
        json_integer_value(json_array_get(given, 0)),
        json_integer_value(json_array_get(given, 1)),
        json_integer_value(json_array_get(given, 2)),
        json_integer_value(json_array_get(given, 3))};
    return given && device_has(job->device, "pipelineRobustness")
               ? gtally_arena_copy(&job->arena, &info, 1, sizeof info)
               : chain;
}

static const void *with_mappings(pipeline_job *job, const shader_stage *stage,
                                 const json_t *options, const void *chain)
{
    if (!pipeline_has_heap(job))
        return chain;
    uint32_t count = 0;
    const gtally_mapping_row *rows =
        pipeline_rows(job, json_object_get(options, "heap_mappings"), sizeof *rows, &count);
    if (!rows)
        rows = make_up_mappings(job, stage, &count);
    VkDescriptorSetAndBindingMappingEXT *mappings =
        GTALLY_ARENA_NEW(&job->arena, VkDescriptorSetAndBindingMappingEXT, count);
    for (uint32_t i = 0; mappings && i < count; i++)
        mappings[i] = gtally_mapping_from_row(&rows[i]);
    const VkShaderDescriptorSetAndBindingMappingInfoEXT info = {
        VK_STRUCTURE_TYPE_SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT, chain, count,
        mappings};
    return gtally_arena_copy(&job->arena, &info, 1, sizeof info);
}

const void *pipeline_with_flags(pipeline_job *job, VkPipelineCreateFlags flags, const void *chain)
{
    const VkPipelineCreateFlags2CreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, chain,
        flags | VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT};
    return pipeline_has_heap(job) ? gtally_arena_copy(&job->arena, &info, 1, sizeof info) : chain;
}

/* A module that declares a heap brings the feature, and has no layout. */
bool pipeline_has_heap(const pipeline_job *job)
{
    return device_has(job->device, "descriptorHeap") &&
           (json_integer_value(json_object_get(job->state, "flags")) &
                VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT ||
            !json_object_get(job->state, "layout"));
}

static gtally_status describe_stage(pipeline_job *job, uint32_t index,
                                    VkPipelineShaderStageCreateInfo *info, gtally_error *error)
{
    const compiler_device *device = job->device;
    const shader_stage *stage = &job->stages[index];
    if (stage->workgroup_size > device->limits.maxComputeWorkGroupInvocations)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "its workgroup has %u threads, and this GPU allows %u",
                           stage->workgroup_size, device->limits.maxComputeWorkGroupInvocations);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = stage->code.length,
                                             .pCode = stage->code.bytes};
    const uint64_t start = process_cpu_ns();
    const VkResult result =
        device->CreateShaderModule(device->handle, &module, NULL, &job->modules[index]);
    job->compile_ns += process_cpu_ns() - start;
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver refuses the %s shader",
                           stage->info->name);
    const json_t *options = options_of(job, index);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = STRUCTURE(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE),
        .pNext = (void *)with_robustness(job, options, with_mappings(job, stage, options, NULL)),
        .requiredSubgroupSize = stage->subgroup_size};
    const bool sized = stage->subgroup_size >= device->properties.minSubgroupSize &&
                       stage->subgroup_size <= device->properties.maxSubgroupSize &&
                       stage->info->stage & device->properties.requiredSubgroupSizeStages;
    *info = (VkPipelineShaderStageCreateInfo){
        .sType = STRUCTURE(SHADER_STAGE),
        .pNext =
            sized ? gtally_arena_copy(&job->arena, &subgroup, 1, sizeof subgroup) : subgroup.pNext,
        .flags = gtally_json_word(options, "flags"),
        .stage = stage->info->stage,
        .module = job->modules[index],
        .pName = stage->entry,
        .pSpecializationInfo = specialize(job, stage)};
    return GTALLY_OK;
}

static VkPipelineCreateFlags flags_of(const pipeline_job *job)
{
    const VkPipelineCreateFlags known =
        usual_flags | (job->stage_mask & GTALLY_RAY_STAGES ? ray_flags : 0) |
        (device_has(job->device, "descriptorBuffer") ? VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT
                                                     : 0);
    return (gtally_json_word(job->state, "flags") & known) |
           VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
           (job->representation ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
}

static VkResult create_compute(pipeline_job *job, const pipeline_request *request)
{
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .pNext = pipeline_with_flags(job, request->flags, request->chain),
        .flags = request->flags,
        .stage = *request->stages,
        .layout = job->layout};
    return job->device->CreateComputePipelines(job->device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                               &job->pipeline);
}

gtally_status pipeline_create(pipeline_job *job, gtally_error *error)
{
    VkPipelineShaderStageCreateInfo *stages =
        GTALLY_ARENA_NEW(&job->arena, VkPipelineShaderStageCreateInfo, job->stage_count);
    for (uint32_t i = 0; stages && i < job->stage_count; i++) {
        const gtally_status status = describe_stage(job, i, &stages[i], error);
        if (status != GTALLY_OK)
            return status;
    }
    const pipeline_request request = {stages, with_robustness(job, job->state, NULL),
                                      flags_of(job)};
    if (!stages || job->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    const uint64_t start = process_cpu_ns();
    const VkResult result =
        job->stage_mask == VK_SHADER_STAGE_COMPUTE_BIT ? create_compute(job, &request)
        : job->stage_mask & GTALLY_RAY_STAGES          ? pipeline_create_rays(job, &request)
                                                       : pipeline_create_graphics(job, &request);
    job->compile_ns += process_cpu_ns() - start;
    if (result != VK_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver cannot compile it (VkResult %d)",
                           result);
    return GTALLY_OK;
}

void pipeline_release(pipeline_job *job)
{
    const compiler_device *device = job->device;
    const uint64_t start = process_cpu_ns();
    if (device->handle) {
        device->DestroyPipeline(device->handle, job->pipeline, NULL);
        for (uint32_t i = 0; i < job->library_count; i++)
            device->DestroyPipeline(device->handle, job->libraries[i], NULL);
        device->DestroyPipelineLayout(device->handle, job->layout, NULL);
        for (uint32_t i = 0; i < MAX_SETS && job->sets[i]; i++)
            device->DestroyDescriptorSetLayout(device->handle, job->sets[i], NULL);
        for (size_t i = 0; i < job->samplers.count; i++)
            device->DestroySampler(device->handle, job->samplers.items[i], NULL);
        for (uint32_t i = 0; i < job->stage_count; i++)
            device->DestroyShaderModule(device->handle, job->modules[i], NULL);
    }
    job->compile_ns += process_cpu_ns() - start;
    for (uint32_t i = 0; i < job->stage_count; i++) {
        free(job->stages[i].bindings.items);
        if (job->stages[i].made_up)
            free((void *)job->stages[i].code.bytes);
    }
    free(job->samplers.items);
    gtally_arena_release(&job->arena);
}
