/* Descriptor sets: their layouts, each way of writing them, and binding them. */
#include "vulkan/inspector_layer/resources/tracking.h"
#include "vulkan/queries/chain.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

typedef struct gtally_descriptor_pool {
    gtally_descriptor_set *sets;
} gtally_descriptor_pool;

/* Set layouts outlive their handles, so the maps hold pointers to them. */
typedef struct pipeline_layout {
    const gtally_set_layout *sets[GTALLY_MAX_SETS];
} pipeline_layout;

typedef struct update_template {
    VkPipelineBindPoint point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} update_template;

static const gtally_set_layout *set_layout_of(const gtally_inspected_device *device,
                                              VkDescriptorSetLayout handle)
{
    const gtally_set_layout *const *layout = GTALLY_FIND(device, GTALLY_SET_LAYOUTS, handle);
    return layout ? *layout : NULL;
}

static int by_number(const void *left, const void *right)
{
    const gtally_set_binding *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

static void lay_out(gtally_set_layout *layout, const VkDescriptorSetLayoutCreateInfo *info)
{
    layout->binding_count = info->bindingCount;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        const VkDescriptorType type = given->descriptorType;
        layout->bindings[i] = (gtally_set_binding){
            .number = given->binding,
            .type = type,
            /* An inline block's count is its size. */
            .count = type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? 0 : given->descriptorCount,
            .is_dynamic = type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                          type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC};
    }
    qsort(layout->bindings, info->bindingCount, sizeof *layout->bindings, by_number);
    for (uint32_t i = 0, first = 0; i < info->bindingCount; first += layout->bindings[i++].count) {
        gtally_set_binding *binding = &layout->bindings[i];
        binding->first = first;
        binding->first_offset = layout->dynamic_count;
        layout->dynamic_count += binding->is_dynamic ? binding->count : 0;
    }
}

/* A mutable descriptor's size follows from the room that its binding has, if that is exact. */
static void place_in_buffer(const gtally_inspected_device *device, VkDescriptorSetLayout handle,
                            gtally_set_layout *layout)
{
    VkDeviceSize end;
    device->driver.GetDescriptorSetLayoutSizeEXT(device->base.handle, handle, &end);
    for (uint32_t i = layout->binding_count; i-- > 0;) {
        gtally_set_binding *binding = &layout->bindings[i];
        if (!binding->count)
            continue;
        device->driver.GetDescriptorSetLayoutBindingOffsetEXT(device->base.handle, handle,
                                                              binding->number, &binding->offset);
        if (end > binding->offset && (end - binding->offset) % binding->count == 0)
            binding->stride = (end - binding->offset) / binding->count;
        end = binding->offset;
    }
}

static uint32_t descriptor_count(const gtally_set_layout *layout, uint32_t variable_count)
{
    const gtally_set_binding *last =
        layout->binding_count ? &layout->bindings[layout->binding_count - 1] : NULL;
    return last ? last->first + (variable_count && variable_count < last->count ? variable_count
                                                                                : last->count)
                : 0;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreateDescriptorSetLayout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreateDescriptorSetLayout(handle, info, allocator, made);
    gtally_set_layout **layout =
        result == VK_SUCCESS
            ? gtally_track(device, GTALLY_SET_LAYOUTS, GTALLY_KEY(*made), sizeof *layout)
            : NULL;
    if (layout && (*layout = gtally_allocate_lasting(
                       device, sizeof **layout + info->bindingCount * sizeof(gtally_set_binding))))
        lay_out(*layout, info);
    if (layout && *layout &&
        (info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) &&
        !(info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR))
        place_in_buffer(device, *made, *layout);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                          const VkAllocationCallbacks *allocator, VkPipelineLayout *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.CreatePipelineLayout(handle, info, allocator, made);
    pipeline_layout *layout = result == VK_SUCCESS ? gtally_track(device, GTALLY_PIPELINE_LAYOUTS,
                                                                  GTALLY_KEY(*made), sizeof *layout)
                                                   : NULL;
    for (uint32_t i = 0; layout && i < info->setLayoutCount && i < GTALLY_MAX_SETS; i++)
        layout->sets[i] = set_layout_of(device, info->pSetLayouts[i]);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDescriptorUpdateTemplate(
    VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,
    const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result =
        device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, made);
    const size_t bytes = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    update_template *template =
        result == VK_SUCCESS
            ? gtally_track(device, GTALLY_TEMPLATES, GTALLY_KEY(*made), sizeof *template + bytes)
            : NULL;
    if (template) {
        *template = (update_template){info->pipelineBindPoint, info->descriptorUpdateEntryCount};
        memcpy(template->entries, info->pDescriptorUpdateEntries, bytes);
    }
    return result;
}

GTALLY_UNTRACKING_HOOK(DestroyDescriptorSetLayout, VkDescriptorSetLayout, GTALLY_SET_LAYOUTS)
GTALLY_UNTRACKING_HOOK(DestroyPipelineLayout, VkPipelineLayout, GTALLY_PIPELINE_LAYOUTS)
GTALLY_UNTRACKING_HOOK(DestroyDescriptorUpdateTemplate, VkDescriptorUpdateTemplate,
                       GTALLY_TEMPLATES)

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateDescriptorSets(
    VkDevice handle, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *made)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result = device->next.AllocateDescriptorSets(handle, info, made);
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *variable = gtally_chain_find(
        info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    gtally_descriptor_pool *pool =
        GTALLY_FIND(device, GTALLY_DESCRIPTOR_POOLS, info->descriptorPool);
    if (!pool)
        pool = gtally_track(device, GTALLY_DESCRIPTOR_POOLS, GTALLY_KEY(info->descriptorPool),
                            sizeof *pool);
    for (uint32_t i = 0; pool && result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        const gtally_set_layout *layout = set_layout_of(device, info->pSetLayouts[i]);
        if (!layout)
            continue;
        const uint32_t count = descriptor_count(
            layout, variable && variable->descriptorSetCount ? variable->pDescriptorCounts[i] : 0);
        gtally_descriptor_set *set = gtally_track(device, GTALLY_SETS, GTALLY_KEY(made[i]),
                                                  sizeof *set + count * sizeof(gtally_subresource));
        if (set) {
            *set = (gtally_descriptor_set){
                .layout = layout, .handle = GTALLY_KEY(made[i]), .pool = pool, .count = count};
            DL_APPEND(pool->sets, set);
        }
    }
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_FreeDescriptorSets(VkDevice handle,
                                                              VkDescriptorPool pool, uint32_t count,
                                                              const VkDescriptorSet *sets)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        gtally_descriptor_set *set = GTALLY_FIND(device, GTALLY_SETS, sets[i]);
        if (set)
            DL_DELETE(set->pool->sets, set);
        gtally_untrack(device, GTALLY_SETS, GTALLY_KEY(sets[i]));
    }
    return device->next.FreeDescriptorSets(handle, pool, count, sets);
}

static const gtally_dispatch *empty_pool(VkDevice handle, VkDescriptorPool pool_handle)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const gtally_descriptor_pool *pool = GTALLY_FIND(device, GTALLY_DESCRIPTOR_POOLS, pool_handle);
    gtally_descriptor_set *set, *later;
    DL_FOREACH_SAFE (pool ? pool->sets : NULL, set, later)
        gtally_untrack(device, GTALLY_SETS, set->handle);
    gtally_untrack(device, GTALLY_DESCRIPTOR_POOLS, GTALLY_KEY(pool_handle));
    return &device->next;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetDescriptorPool(VkDevice handle,
                                                               VkDescriptorPool pool,
                                                               VkDescriptorPoolResetFlags flags)
{
    return empty_pool(handle, pool)->ResetDescriptorPool(handle, pool, flags);
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDescriptorPool(VkDevice handle, VkDescriptorPool pool,
                                                             const VkAllocationCallbacks *allocator)
{
    empty_pool(handle, pool)->DestroyDescriptorPool(handle, pool, allocator);
}

/* Descriptors are kept in the order in which an update runs on into the next binding. Gives the
 * first, and cuts `*count` to those that there are. */
static gtally_subresource *locate(gtally_descriptor_set *set, uint32_t number, uint32_t element,
                                  uint32_t *count)
{
    const gtally_set_binding *binding =
        set ? bsearch(&(gtally_set_binding){.number = number}, set->layout->bindings,
                      set->layout->binding_count, sizeof *binding, by_number)
            : NULL;
    const uint32_t first = binding && binding->count ? binding->first + element : UINT32_MAX;
    if (!set || first >= set->count) {
        *count = 0;
        return NULL;
    }
    if (*count > set->count - first)
        *count = set->count - first;
    return &set->descriptors[first];
}

/* Which of the kinds of info describes a type of descriptor. */
static gtally_object_kind info_kind(VkDescriptorType type)
{
    if (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
        type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        return GTALLY_BUFFERS;
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
        type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        return GTALLY_BUFFER_VIEWS;
    const bool is_image =
        type != VK_DESCRIPTOR_TYPE_SAMPLER && type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    return is_image ? GTALLY_IMAGE_VIEWS : GTALLY_OBJECT_KINDS;
}

static gtally_subresource describe(const gtally_inspected_device *device, gtally_object_kind kind,
                                   const void *info)
{
    const VkDescriptorBufferInfo *buffer = info;
    switch (kind) {
    case GTALLY_BUFFERS:
        return gtally_buffer_part(device, buffer->buffer, buffer->offset, buffer->range);
    case GTALLY_BUFFER_VIEWS:
        return gtally_view_part(device, kind, GTALLY_KEY(*(const VkBufferView *)info));
    default:
        return gtally_view_part(device, kind,
                                GTALLY_KEY(((const VkDescriptorImageInfo *)info)->imageView));
    }
}

static void apply_entry(const gtally_inspected_device *device, gtally_descriptor_set *set,
                        const VkDescriptorUpdateTemplateEntry *entry, const char *data)
{
    const gtally_object_kind kind = info_kind(entry->descriptorType);
    uint32_t count = entry->descriptorCount;
    gtally_subresource *descriptors =
        locate(set, entry->dstBinding, entry->dstArrayElement, &count);
    for (uint32_t i = 0; i < count; i++) {
        descriptors[i] = kind == GTALLY_OBJECT_KINDS
                             ? (gtally_subresource){0}
                             : describe(device, kind, data + entry->offset + i * entry->stride);
        descriptors[i].type = entry->descriptorType;
    }
}

static void apply_write(const gtally_inspected_device *device, gtally_descriptor_set *set,
                        const VkWriteDescriptorSet *write)
{
    VkDescriptorUpdateTemplateEntry entry = {write->dstBinding,
                                             write->dstArrayElement,
                                             write->descriptorCount,
                                             write->descriptorType,
                                             0,
                                             sizeof *write->pImageInfo};
    const void *data = write->pImageInfo;
    if (info_kind(write->descriptorType) == GTALLY_BUFFERS) {
        data = write->pBufferInfo;
        entry.stride = sizeof *write->pBufferInfo;
    } else if (info_kind(write->descriptorType) == GTALLY_BUFFER_VIEWS) {
        data = write->pTexelBufferView;
        entry.stride = sizeof *write->pTexelBufferView;
    }
    apply_entry(device, set, &entry, data);
}

static void apply_template(const gtally_inspected_device *device, gtally_descriptor_set *set,
                           const update_template *template, const void *data)
{
    for (uint32_t i = 0; template && i < template->count; i++)
        apply_entry(device, set, &template->entries[i], data);
}

static VKAPI_ATTR void VKAPI_CALL hook_UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                                            const VkWriteDescriptorSet *writes,
                                                            uint32_t copy_count,
                                                            const VkCopyDescriptorSet *copies)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    for (uint32_t i = 0; i < write_count; i++)
        apply_write(device, GTALLY_FIND(device, GTALLY_SETS, writes[i].dstSet), &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++) {
        const VkCopyDescriptorSet *copy = &copies[i];
        uint32_t count = copy->descriptorCount;
        const gtally_subresource *from = locate(GTALLY_FIND(device, GTALLY_SETS, copy->srcSet),
                                                copy->srcBinding, copy->srcArrayElement, &count);
        gtally_subresource *to = locate(GTALLY_FIND(device, GTALLY_SETS, copy->dstSet),
                                        copy->dstBinding, copy->dstArrayElement, &count);
        if (from && to)
            memmove(to, from, count * sizeof *to);
    }
    device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

static VKAPI_ATTR void VKAPI_CALL hook_UpdateDescriptorSetWithTemplate(
    VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate template, const void *data)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    apply_template(device, GTALLY_FIND(device, GTALLY_SETS, set),
                   GTALLY_FIND(device, GTALLY_TEMPLATES, template), data);
    device->next.UpdateDescriptorSetWithTemplate(handle, set, template, data);
}

void gtally_note_set(gtally_inspected_commands *buffer, VkShaderStageFlags stages, gtally_note note)
{
    note.type = GTALLY_NOTE_SET;
    for (note.point = 0; note.point < GTALLY_BIND_NONE; note.point++) {
        if ((stages & gtally_stages_at(note.point)) && note.index < GTALLY_MAX_SETS)
            gtally_add_note(buffer, note);
    }
}

const gtally_set_layout *gtally_layout_of_set(const gtally_inspected_device *device,
                                              VkPipelineLayout layout, uint32_t set)
{
    const pipeline_layout *layouts = GTALLY_FIND(device, GTALLY_PIPELINE_LAYOUTS, layout);
    return layouts && set < GTALLY_MAX_SETS ? layouts->sets[set] : NULL;
}

static const gtally_dispatch *bind_sets(VkCommandBuffer handle,
                                        const VkBindDescriptorSetsInfo *info)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const uint32_t *offsets = gtally_arena_copy(&buffer->arena, info->pDynamicOffsets,
                                                info->dynamicOffsetCount, sizeof *offsets);
    for (uint32_t i = 0; gtally_log_memory(offsets) && i < info->descriptorSetCount; i++) {
        gtally_descriptor_set *set =
            GTALLY_FIND(buffer->device, GTALLY_SETS, info->pDescriptorSets[i]);
        gtally_note_set(
            buffer, info->stageFlags,
            (gtally_note){.index = info->firstSet + i, .set = set, .dynamic_offsets = offsets});
        offsets += set ? set->layout->dynamic_count : 0;
    }
    return &buffer->device->next;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBindDescriptorSets(
    VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first,
    uint32_t count, const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets)
{
    const VkBindDescriptorSetsInfo info = {
        0,      NULL,         gtally_stages_at(gtally_bind_point_of(point)),
        layout, first,        count,
        sets,   offset_count, offsets};
    bind_sets(handle, &info)
        ->CmdBindDescriptorSets(handle, point, layout, first, count, sets, offset_count, offsets);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdBindDescriptorSets2(VkCommandBuffer handle,
                                                              const VkBindDescriptorSetsInfo *info)
{
    bind_sets(handle, info)->CmdBindDescriptorSets2(handle, info);
}

/* An empty set for a push to fill in, or NULL. What it leaves out comes from the push before. */
static gtally_descriptor_set *begin_push(gtally_inspected_commands *buffer,
                                         VkShaderStageFlags stages, VkPipelineLayout layout_handle,
                                         uint32_t index)
{
    const gtally_set_layout *layout = gtally_layout_of_set(buffer->device, layout_handle, index);
    const uint32_t count = layout ? descriptor_count(layout, 0) : 0;
    gtally_descriptor_set *set =
        layout ? gtally_commands_allocate(buffer, sizeof *set + count * sizeof(gtally_subresource))
               : NULL;
    if (set)
        *set = (gtally_descriptor_set){.layout = layout, .count = count};
    gtally_note_set(buffer, stages, (gtally_note){.index = index, .set = set});
    return set;
}

static const gtally_dispatch *push(VkCommandBuffer handle, const VkPushDescriptorSetInfo *info)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    gtally_descriptor_set *set = begin_push(buffer, info->stageFlags, info->layout, info->set);
    for (uint32_t i = 0; i < info->descriptorWriteCount; i++)
        apply_write(buffer->device, set, &info->pDescriptorWrites[i]);
    return &buffer->device->next;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdPushDescriptorSet(VkCommandBuffer handle,
                                                            VkPipelineBindPoint point,
                                                            VkPipelineLayout layout, uint32_t set,
                                                            uint32_t count,
                                                            const VkWriteDescriptorSet *writes)
{
    const VkPushDescriptorSetInfo info = {
        0, NULL, gtally_stages_at(gtally_bind_point_of(point)), layout, set, count, writes};
    push(handle, &info)->CmdPushDescriptorSet(handle, point, layout, set, count, writes);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdPushDescriptorSet2(VkCommandBuffer handle,
                                                             const VkPushDescriptorSetInfo *info)
{
    push(handle, info)->CmdPushDescriptorSet2(handle, info);
}

static const gtally_dispatch *push_template(VkCommandBuffer handle,
                                            VkDescriptorUpdateTemplate template_handle,
                                            VkPipelineLayout layout, uint32_t index,
                                            const void *data)
{
    gtally_inspected_commands *buffer = gtally_inspected_commands_of(handle);
    const update_template *template =
        GTALLY_FIND(buffer->device, GTALLY_TEMPLATES, template_handle);
    if (template)
        apply_template(buffer->device,
                       begin_push(buffer, gtally_stages_at(gtally_bind_point_of(template->point)),
                                  layout, index),
                       template, data);
    return &buffer->device->next;
}

static VKAPI_ATTR void VKAPI_CALL
hook_CmdPushDescriptorSetWithTemplate(VkCommandBuffer handle, VkDescriptorUpdateTemplate template,
                                      VkPipelineLayout layout, uint32_t set, const void *data)
{
    push_template(handle, template, layout, set, data)
        ->CmdPushDescriptorSetWithTemplate(handle, template, layout, set, data);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdPushDescriptorSetWithTemplate2(
    VkCommandBuffer handle, const VkPushDescriptorSetWithTemplateInfo *info)
{
    push_template(handle, info->descriptorUpdateTemplate, info->layout, info->set, info->pData)
        ->CmdPushDescriptorSetWithTemplate2(handle, info);
}

const gtally_hook gtally_descriptor_hooks[] = {
    GTALLY_HOOK(CreateDescriptorSetLayout),
    GTALLY_HOOK(DestroyDescriptorSetLayout),
    GTALLY_HOOK(CreatePipelineLayout),
    GTALLY_HOOK(DestroyPipelineLayout),
    GTALLY_HOOK(CreateDescriptorUpdateTemplate),
    GTALLY_HOOK(DestroyDescriptorUpdateTemplate),
    GTALLY_HOOK(AllocateDescriptorSets),
    GTALLY_HOOK(FreeDescriptorSets),
    GTALLY_HOOK(ResetDescriptorPool),
    GTALLY_HOOK(DestroyDescriptorPool),
    GTALLY_HOOK(UpdateDescriptorSets),
    GTALLY_HOOK(UpdateDescriptorSetWithTemplate),
    GTALLY_HOOK(CmdBindDescriptorSets),
    GTALLY_HOOK(CmdBindDescriptorSets2),
    GTALLY_HOOK(CmdPushDescriptorSet),
    GTALLY_HOOK(CmdPushDescriptorSet2),
    GTALLY_HOOK(CmdPushDescriptorSetWithTemplate),
    GTALLY_HOOK(CmdPushDescriptorSetWithTemplate2),
    {0},
};
