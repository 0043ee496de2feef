/* The layout that a program gave its pipeline: the state's "layout". */
#include "shader/compiler/pipeline.h"

#include "util/error.h"

#include <string.h>

#define SET_FLAG(name) VK_DESCRIPTOR_SET_LAYOUT_CREATE_##name

typedef struct binding_row {
    uint32_t binding, type, count, stages, flags;
} binding_row;

/* After those numbers, a row may have its immutable samplers, or the types that it can take. */
enum { EXTRA = sizeof(binding_row) / sizeof(uint32_t) };

typedef struct sampler_row {
    char members[sizeof(VkSamplerCreateInfo) - offsetof(VkSamplerCreateInfo, flags)];
} sampler_row;

/* NULL if it has none. The last that was kept stands for those after it. */
static const VkSampler *create_samplers(pipeline_job *job, const json_t *given, uint32_t count)
{
    uint32_t kept = 0;
    const sampler_row *rows = pipeline_rows(job, given, sizeof *rows, &kept);
    VkSampler *samplers = kept ? GTALLY_ARENA_NEW(&job->arena, VkSampler, count) : NULL;
    for (uint32_t i = 0; samplers && i < count; i++) {
        if (i >= kept) {
            samplers[i] = samplers[i - 1];
            continue;
        }
        VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
        memcpy((char *)&info + offsetof(VkSamplerCreateInfo, flags), &rows[i], sizeof *rows);
        info.flags = 0;
        /* A custom colour is in a struct that is not kept. */
        if (info.borderColor > VK_BORDER_COLOR_INT_OPAQUE_WHITE)
            info.borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
        if (job->device->CreateSampler(job->device->handle, &info, NULL, &samplers[i]) < 0 ||
            !GTALLY_APPEND(&job->samplers, samplers[i]))
            return NULL;
    }
    return samplers;
}

static VkMutableDescriptorTypeListEXT mutable_types(pipeline_job *job, const json_t *given)
{
    VkDescriptorType *types =
        GTALLY_ARENA_NEW(&job->arena, VkDescriptorType, json_array_size(given));
    const uint32_t count = types ? json_array_size(given) : 0;
    for (uint32_t i = 0; i < count; i++)
        types[i] = (VkDescriptorType)json_integer_value(json_array_get(given, i));
    return (VkMutableDescriptorTypeListEXT){count, types};
}

static gtally_status create_set(pipeline_job *job, const json_t *set, uint32_t index,
                                gtally_error *error)
{
    const compiler_device *device = job->device;
    const json_t *given = json_object_get(set, "bindings");
    uint32_t count = 0;
    const binding_row *rows = pipeline_rows(job, given, sizeof *rows, &count);
    VkDescriptorSetLayoutBinding *bindings =
        GTALLY_ARENA_NEW(&job->arena, VkDescriptorSetLayoutBinding, count);
    VkDescriptorBindingFlags *flags =
        GTALLY_ARENA_NEW(&job->arena, VkDescriptorBindingFlags, count);
    VkMutableDescriptorTypeListEXT *lists =
        GTALLY_ARENA_NEW(&job->arena, VkMutableDescriptorTypeListEXT, count);
    bool has_mutable = false;
    for (uint32_t i = 0; !job->arena.failed && i < count; i++) {
        const binding_row row = rows[i];
        const json_t *extra = json_array_get(json_array_get(given, i), EXTRA);
        bindings[i] =
            (VkDescriptorSetLayoutBinding){row.binding, row.type, row.count, row.stages, NULL};
        flags[i] = row.flags;
        has_mutable |= row.type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
        if (row.type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
            lists[i] = mutable_types(job, extra);
        else
            bindings[i].pImmutableSamplers = create_samplers(job, extra, row.count);
    }
    if (job->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    if (has_mutable && !device_has(device, "mutableDescriptorType"))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "this GPU lacks mutableDescriptorType, or its driver does; set %u needs "
                           "that. Try another target, or a newer driver",
                           index);
    const VkMutableDescriptorTypeCreateInfoEXT mutable = {
        VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, count, lists};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flagged = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        has_mutable ? &mutable : NULL, count, flags};
    const VkDescriptorSetLayoutCreateFlags known =
        SET_FLAG(PUSH_DESCRIPTOR_BIT_KHR) | SET_FLAG(UPDATE_AFTER_BIND_POOL_BIT) |
        (device_has(device, "descriptorBuffer")
             ? SET_FLAG(DESCRIPTOR_BUFFER_BIT_EXT) | SET_FLAG(EMBEDDED_IMMUTABLE_SAMPLERS_BIT_EXT)
             : 0);
    const VkDescriptorSetLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flagged,
        gtally_json_word(set, "flags") & known, count, bindings};
    return device->CreateDescriptorSetLayout(device->handle, &info, NULL, &job->sets[index]) < 0
               ? GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver refuses set %u", index)
               : GTALLY_OK;
}

gtally_status pipeline_create_recorded_layout(pipeline_job *job, const json_t *layout,
                                              gtally_error *error)
{
    const json_t *sets = json_object_get(layout, "sets");
    VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = json_array_size(sets),
                                       .pSetLayouts = job->sets};
    if (device_has(job->device, "graphicsPipelineLibrary"))
        info.flags =
            gtally_json_word(layout, "flags") & VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT;
    info.pPushConstantRanges =
        pipeline_rows(job, json_object_get(layout, "push_constants"), sizeof(VkPushConstantRange),
                      &info.pushConstantRangeCount);
    const uint32_t most_sets = pipeline_most_sets(job);
    if (info.setLayoutCount > most_sets)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "it has %u descriptor sets, and this driver allows %u",
                           info.setLayoutCount, most_sets);
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < info.setLayoutCount; i++)
        status = create_set(job, json_array_get(sets, i), i, error);
    return status == GTALLY_OK ? pipeline_finish_layout(job, &info, error) : status;
}
