/* A pipeline's layout: the program's own, or the state's bindings with whatever they lack from
 * reflection. */
#include "shader/compiler/pipeline.h"

#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

/* Drivers keep a table as long as the highest binding. */
enum { MAX_BINDING = 1 << 20 };

static gtally_status merge_repeats(resource_binding *bindings, uint32_t *count, gtally_error *error)
{
    qsort(bindings, *count, sizeof *bindings, gtally_compare_bindings);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const resource_binding next = bindings[i];
        if (!kept || gtally_compare_bindings(&bindings[kept - 1], &next) != 0) {
            bindings[kept++] = next;
            continue;
        }
        resource_binding *same = &bindings[kept - 1];
        if (same->type != next.type) {
            if (!gtally_can_share_binding(same->type, next.type))
                return GTALLY_FAIL(
                    error, GTALLY_ERROR_INPUT,
                    "%sset %u, binding %u holds two kinds of resource; give each its "
                    "own binding",
                    same->stages == next.stages ? "" : "the stages do not match: ", next.set,
                    next.binding);
            same->type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        }
        same->stages |= next.stages;
        same->count = next.count > same->count ? next.count : same->count;
    }
    *count = kept;
    return GTALLY_OK;
}

static gtally_status gather_bindings(pipeline_job *job, resource_binding **all, uint32_t *count,
                                     gtally_error *error)
{
    uint32_t recorded_count = 0;
    resource_binding *recorded = STATE_ROWS(job, "bindings", resource_binding, &recorded_count);
    size_t most = recorded_count;
    for (uint32_t i = 0; i < job->stage_count; i++)
        most += job->stages[i].bindings.count;
    *all = GTALLY_ARENA_NEW(&job->arena, resource_binding, most);
    if (!*all)
        return GTALLY_FAIL_MEMORY(error);
    for (*count = 0; *count < recorded_count; ++*count)
        (*all)[*count] = recorded[*count];
    qsort(*all, recorded_count, sizeof **all, gtally_compare_bindings);
    for (uint32_t i = 0; i < job->stage_count; i++) {
        const binding_array *used = &job->stages[i].bindings;
        for (size_t k = 0; k < used->count; k++) {
            if (!bsearch(&used->items[k], *all, recorded_count, sizeof **all,
                         gtally_compare_bindings))
                (*all)[(*count)++] = used->items[k];
        }
    }
    return merge_repeats(*all, count, error);
}

uint32_t pipeline_most_sets(const pipeline_job *job)
{
    return MIN(job->device->limits.maxBoundDescriptorSets, MAX_SETS);
}

static gtally_status create_sets(pipeline_job *job, uint32_t *set_count, gtally_error *error)
{
    const compiler_device *device = job->device;
    resource_binding *all = NULL;
    uint32_t count = 0;
    const gtally_status status = gather_bindings(job, &all, &count, error);
    VkDescriptorSetLayoutBinding *bindings =
        GTALLY_ARENA_NEW(&job->arena, VkDescriptorSetLayoutBinding, count);
    if (status != GTALLY_OK || !bindings)
        return status != GTALLY_OK ? status : GTALLY_FAIL_MEMORY(error);
    const uint32_t most_sets = pipeline_most_sets(job);
    for (uint32_t next = 0; next < count; ++*set_count) {
        VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
        for (; next < count; next++) {
            const resource_binding *one = &all[next];
            if (one->set >= most_sets || one->binding >= MAX_BINDING)
                return GTALLY_FAIL(
                    error, GTALLY_ERROR_LIMIT,
                    "set %u, binding %u is past the limit of %u sets and %u bindings", one->set,
                    one->binding, most_sets, MAX_BINDING);
            if (one->set != *set_count)
                break;
            bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                one->binding, one->type, one->count, one->stages, NULL};
        }
        if (device->CreateDescriptorSetLayout(device->handle, &info, NULL,
                                              &job->sets[*set_count]) != VK_SUCCESS)
            return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver refuses set %u", *set_count);
    }
    return GTALLY_OK;
}

gtally_status pipeline_finish_layout(pipeline_job *job, const VkPipelineLayoutCreateInfo *info,
                                     gtally_error *error)
{
    const compiler_device *device = job->device;
    for (uint32_t i = 0; i < info->pushConstantRangeCount; i++) {
        const uint32_t bytes =
            info->pPushConstantRanges[i].offset + info->pPushConstantRanges[i].size;
        if (bytes > device->limits.maxPushConstantsSize)
            return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                               "it has %u bytes of push constants, and this driver allows %u",
                               bytes, device->limits.maxPushConstantsSize);
    }
    return device->CreatePipelineLayout(device->handle, info, NULL, &job->layout) != VK_SUCCESS
               ? GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver refuses the pipeline's layout")
               : GTALLY_OK;
}

gtally_status pipeline_create_layout(pipeline_job *job, gtally_error *error)
{
    const json_t *recorded = json_object_get(job->state, "layout");
    if (pipeline_has_heap(job))
        return GTALLY_OK;
    if (recorded)
        return pipeline_create_recorded_layout(job, recorded, error);
    VkPushConstantRange constants = {0};
    for (const shader_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        constants.stageFlags |= stage->push_constant_bytes ? stage->info->stage : 0;
        if (stage->push_constant_bytes > constants.size)
            constants.size = stage->push_constant_bytes;
    }
    if (constants.size == UINT32_MAX)
        constants.size = job->device->limits.maxPushConstantsSize;
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pSetLayouts = job->sets,
                                       .pushConstantRangeCount = constants.size > 0,
                                       .pPushConstantRanges = &constants};
    const gtally_status status = create_sets(job, &info.setLayoutCount, error);
    return status == GTALLY_OK ? pipeline_finish_layout(job, &info, error) : status;
}
