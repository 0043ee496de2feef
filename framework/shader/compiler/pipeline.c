#include "shader/compiler/pipeline.h"

#include "util/error.h"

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

/* A row of the state's "stage_options". With no stage it is for the whole pipeline. */
typedef struct stage_options {
    uint32_t stage, flags;
    uint32_t storage_buffers, uniform_buffers, vertex_inputs, images;
} stage_options;

static stage_options options_of(pipeline_job *job, uint32_t stage)
{
    uint32_t count = 0;
    const stage_options *rows = STATE_ROWS(job, "stage_options", stage_options, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (rows[i].stage == stage)
            return rows[i];
    }
    return (stage_options){0};
}

/* The head of a chain, or NULL. */
static const void *robustness_of(pipeline_job *job, stage_options options)
{
    const VkPipelineRobustnessCreateInfoEXT info = {
        VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT,
        .storageBuffers = options.storage_buffers, .uniformBuffers = options.uniform_buffers,
        .vertexInputs = options.vertex_inputs, .images = options.images};
    const bool is_set = options.storage_buffers || options.uniform_buffers ||
                        options.vertex_inputs || options.images;
    return is_set && device_has(job->device, "pipelineRobustness")
               ? gtally_arena_copy(&job->arena, &info, 1, sizeof info)
               : NULL;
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
    const stage_options options = options_of(job, stage->info->stage);
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = STRUCTURE(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE),
        .pNext = (void *)robustness_of(job, options),
        .requiredSubgroupSize = stage->subgroup_size};
    const bool sized = stage->subgroup_size >= device->properties.minSubgroupSize &&
                       stage->subgroup_size <= device->properties.maxSubgroupSize &&
                       stage->info->stage & device->properties.requiredSubgroupSizeStages;
    *info = (VkPipelineShaderStageCreateInfo){
        .sType = STRUCTURE(SHADER_STAGE),
        .pNext =
            sized ? gtally_arena_copy(&job->arena, &subgroup, 1, sizeof subgroup) : subgroup.pNext,
        .flags = options.flags,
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
    const VkComputePipelineCreateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                              .pNext = request->chain,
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
    const pipeline_request request = {stages, robustness_of(job, options_of(job, 0)),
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
