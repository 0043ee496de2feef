/* A program may destroy a sampler's or a set's layout before it makes the pipeline, so each layout
 * is kept as JSON text that holds all that it is made of. */
#include "vulkan/profiler_layer/shaders/layouts.h"

#include "vulkan/profiler_layer/hooks.h"
#include "vulkan/profiler_layer/shaders/json_rows.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>

enum { MOST_SAMPLERS = 16 }; /* of one binding */

typedef struct kept_sampler {
    uint32_t words[(sizeof(VkSamplerCreateInfo) - offsetof(VkSamplerCreateInfo, flags)) / 4];
} kept_sampler;

static bool is_keeping(const gtally_measured_device *device, VkResult result)
{
    return result == VK_SUCCESS && device->process && device->process->settings.keeps_shaders;
}

static void keep(gtally_measured_device *device, gtally_handle_map *map, uint64_t key, json_t *json)
{
    if (!gtally_device_keep(map, key, json_dumps(json, JSON_COMPACT)))
        gtally_device_note_memory(device);
    json_decref(json);
}

static json_t *find(gtally_handle_map *map, uint64_t key)
{
    const char *text = gtally_handle_map_find(map, key);
    return text ? json_loads(text, 0, NULL) : NULL;
}

static json_t *samplers_json(gtally_device *device, const VkDescriptorSetLayoutBinding *binding)
{
    json_t *rows = json_array();
    for (uint32_t i = 0; i < binding->descriptorCount && i < MOST_SAMPLERS; i++) {
        const kept_sampler *sampler =
            gtally_handle_map_find(&device->samplers, GTALLY_KEY(binding->pImmutableSamplers[i]));
        if (sampler)
            json_array_append_new(
                rows, gtally_words_json(sampler->words, GTALLY_COUNT_OF(sampler->words)));
    }
    return rows;
}

static json_t *set_json(gtally_device *device, const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = gtally_chain_find(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        gtally_chain_find(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    json_t *rows = json_array();
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        const uint32_t words[] = {binding->binding, binding->descriptorType,
                                  binding->descriptorCount, binding->stageFlags,
                                  flags && i < flags->bindingCount ? flags->pBindingFlags[i] : 0};
        json_t *row = gtally_words_json(words, GTALLY_COUNT_OF(words));
        if (binding->descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
            binding->pImmutableSamplers)
            json_array_append_new(row, samplers_json(device, binding));
        if (binding->descriptorType == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && lists &&
            i < lists->mutableDescriptorTypeListCount) {
            const VkMutableDescriptorTypeListEXT *list = &lists->pMutableDescriptorTypeLists[i];
            json_array_append_new(
                row, gtally_words_json(list->pDescriptorTypes, list->descriptorTypeCount));
        }
        json_array_append_new(rows, row);
    }
    return json_pack("{sI so}", "flags", (json_int_t)info->flags, "bindings", rows);
}

static json_t *layout_json(gtally_device *device, const VkPipelineLayoutCreateInfo *info)
{
    json_t *sets = json_array();
    for (uint32_t i = 0; i < info->setLayoutCount; i++) {
        json_t *set = find(&device->set_layouts, GTALLY_KEY(info->pSetLayouts[i]));
        json_array_append_new(sets, set ? set : json_null());
    }
    return json_pack("{sI so so}", "flags", (json_int_t)info->flags, "sets", sets, "push_constants",
                     gtally_rows_json(info->pPushConstantRanges, info->pushConstantRangeCount,
                                      sizeof(VkPushConstantRange)));
}

json_t *gtally_describe_layout(gtally_measured_device *device, const gtally_pipeline_recipe *recipe)
{
    const VkShaderCreateInfoEXT *object = recipe->object;
    if (!object)
        return find(&device->base.pipeline_layouts, GTALLY_KEY(recipe->layout));
    if (object->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT)
        return NULL;
    return layout_json(&device->base, &(VkPipelineLayoutCreateInfo){
                                          .setLayoutCount = object->setLayoutCount,
                                          .pSetLayouts = object->pSetLayouts,
                                          .pushConstantRangeCount = object->pushConstantRangeCount,
                                          .pPushConstantRanges = object->pPushConstantRanges});
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateSampler(VkDevice handle,
                                                         const VkSamplerCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkSampler *made)
{
    gtally_measured_device *device = gtally_measured_device_of(handle);
    const VkResult result = device->base.beneath.CreateSampler(handle, info, allocator, made);
    if (!is_keeping(device, result))
        return result;
    kept_sampler *kept = malloc(sizeof *kept);
    if (kept)
        memcpy(kept, (const char *)info + offsetof(VkSamplerCreateInfo, flags), sizeof *kept);
    if (!gtally_device_keep(&device->base.samplers, GTALLY_KEY(*made), kept))
        gtally_device_note_memory(device);
    return result;
}

#define CREATE_HOOK(name, map, describe) \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_Create##name( \
        VkDevice handle, const Vk##name##CreateInfo *info, const VkAllocationCallbacks *allocator, \
        Vk##name *made) \
    { \
        gtally_measured_device *device = gtally_measured_device_of(handle); \
        const VkResult result = device->base.beneath.Create##name(handle, info, allocator, made); \
        if (is_keeping(device, result)) \
            keep(device, &device->base.map, GTALLY_KEY(*made), describe(&device->base, info)); \
        return result; \
    }
CREATE_HOOK(DescriptorSetLayout, set_layouts, set_json)
CREATE_HOOK(PipelineLayout, pipeline_layouts, layout_json)

#define DESTROY_HOOK(name, type, map) \
    static VKAPI_ATTR void VKAPI_CALL hook_##name(VkDevice handle, type object, \
                                                  const VkAllocationCallbacks *allocator) \
    { \
        gtally_device *device = gtally_device_of(handle); \
        free(gtally_handle_map_take(&device->map, GTALLY_KEY(object))); \
        device->beneath.name(handle, object, allocator); \
    }
DESTROY_HOOK(DestroySampler, VkSampler, samplers)
DESTROY_HOOK(DestroyDescriptorSetLayout, VkDescriptorSetLayout, set_layouts)
DESTROY_HOOK(DestroyPipelineLayout, VkPipelineLayout, pipeline_layouts)

const gtally_hook gtally_layout_hooks[] = {GTALLY_HOOK(CreateSampler),
                                           GTALLY_HOOK(CreateDescriptorSetLayout),
                                           GTALLY_HOOK(CreatePipelineLayout),
                                           GTALLY_HOOK(DestroySampler),
                                           GTALLY_HOOK(DestroyDescriptorSetLayout),
                                           GTALLY_HOOK(DestroyPipelineLayout),
                                           {0}};
