#include "vulkan/inspector_layer/resources/descriptor_memory.h"

#include <string.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

/* Where an index has a sampler's too, the image's is in these bits. */
enum { MOST_DESCRIPTOR_BYTES = 1024, IMAGE_INDEX_MASK = 0xfffff };

static uint64_t key_of(VkDescriptorType type, const void *data, size_t bytes)
{
    return XXH3_64bits_withSeed(data, bytes, type) | 1;
}

static void remember(const gtally_inspected_device *device, bool is_for_heap, VkDescriptorType type,
                     gtally_subresource part, const void *data, size_t bytes)
{
    gtally_lock();
    gtally_tracking_of(device)->descriptor_bytes[is_for_heap][type] = bytes =
        MIN(bytes, MOST_DESCRIPTOR_BYTES);
    gtally_subresource *known =
        gtally_track(device, GTALLY_DESCRIPTORS, key_of(type, data, bytes), sizeof *known);
    part.type = type;
    if (known)
        *known = part;
    gtally_unlock();
}

/* Zeros are taken for a place that was never written, or a null descriptor. */
static gtally_lookup recognize(const gtally_inspected_device *device, bool is_for_heap,
                               VkDescriptorType type, VkDeviceAddress address,
                               gtally_subresource *part)
{
    static const uint8_t zeros[MOST_DESCRIPTOR_BYTES];
    uint8_t data[MOST_DESCRIPTOR_BYTES];
    const size_t bytes = gtally_tracking_of(device)->descriptor_bytes[is_for_heap][type];
    *part = (gtally_subresource){0};
    if (!bytes || !gtally_read_at(device, address, data, bytes))
        return GTALLY_NOT_FOUND;
    const gtally_subresource *known =
        GTALLY_FIND(device, GTALLY_DESCRIPTORS, key_of(type, data, bytes));
    if (known)
        *part = *known;
    return known || memcmp(data, zeros, bytes) == 0 ? GTALLY_FOUND : GTALLY_NOT_FOUND;
}

static bool is_followed(VkDescriptorType type)
{
    return type != VK_DESCRIPTOR_TYPE_SAMPLER && (uint32_t)type < GTALLY_DESCRIPTOR_TYPES;
}

gtally_lookup gtally_find_in_buffer(const gtally_inspected_device *device, VkDeviceAddress set,
                                    const gtally_set_binding *binding, uint32_t element,
                                    gtally_subresource *part)
{
    const size_t *sizes = gtally_tracking_of(device)->descriptor_bytes[false];
    const VkDeviceAddress first = set + binding->offset;
    *part = (gtally_subresource){0};
    if (is_followed(binding->type))
        return recognize(device, false, binding->type, first + element * sizes[binding->type],
                         part);
    if (binding->type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        return GTALLY_FOUND;
    for (VkDescriptorType type = 1; binding->stride && is_followed(type); type++) {
        if (recognize(device, false, type, first + element * binding->stride, part) ==
                GTALLY_FOUND &&
            part->resource)
            return GTALLY_FOUND;
    }
    return GTALLY_NOT_FOUND;
}

static uint64_t pushed(const gtally_heap_state *heap, uint32_t offset, size_t bytes)
{
    uint64_t value = 0;
    if (offset <= sizeof heap->pushed - bytes)
        memcpy(&value, heap->pushed + offset, bytes);
    return value;
}

static gtally_lookup find_buffer(const gtally_inspected_device *device,
                                 const gtally_shader_use *use, VkDeviceAddress address,
                                 gtally_subresource *part)
{
    *part = gtally_addressed_part(device, address, VK_WHOLE_SIZE);
    part->type = use->type;
    return part->resource ? GTALLY_FOUND : GTALLY_NOT_FOUND;
}

static uint64_t image_index(const gtally_shader_use *use, VkBool32 is_combined, uint64_t index)
{
    return use->has_sampler && is_combined ? index & IMAGE_INDEX_MASK : index;
}

/* False if it depends on what the host cannot read. `place` is among the mapping's descriptors. */
static bool offset_in_heap(const gtally_inspected_device *device, const gtally_heap_state *heap,
                           const gtally_shader_use *use, uint64_t place, uint64_t *offset)
{
    const VkDescriptorMappingSourceDataEXT *data = &use->mapping->sourceData;
    uint32_t index = 0;
    switch (use->mapping->source) {
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT:
        *offset = data->constantOffset.heapOffset + place * data->constantOffset.heapArrayStride;
        return true;
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT: {
        const VkDescriptorMappingSourcePushIndexEXT *from = &data->pushIndex;
        *offset = from->heapOffset + place * from->heapArrayStride +
                  from->heapIndexStride * image_index(use, from->useCombinedImageSamplerIndex,
                                                      pushed(heap, from->pushOffset, sizeof index));
        return true;
    }
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT: {
        const VkDescriptorMappingSourceIndirectIndexEXT *from = &data->indirectIndex;
        const bool is_read = gtally_read_at(
            device, pushed(heap, from->pushOffset, sizeof(VkDeviceAddress)) + from->addressOffset,
            &index, sizeof index);
        *offset =
            from->heapOffset + place * from->heapArrayStride +
            from->heapIndexStride * image_index(use, from->useCombinedImageSamplerIndex, index);
        return is_read;
    }
    case VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT: {
        const VkDescriptorMappingSourceIndirectIndexArrayEXT *from = &data->indirectIndexArray;
        const bool is_read =
            gtally_read_at(device,
                           pushed(heap, from->pushOffset, sizeof(VkDeviceAddress)) +
                               from->addressOffset + place * sizeof index,
                           &index, sizeof index);
        *offset =
            from->heapOffset +
            from->heapIndexStride * image_index(use, from->useCombinedImageSamplerIndex, index);
        return is_read;
    }
    default:
        return false;
    }
}

gtally_lookup gtally_find_in_heap(const gtally_inspected_device *device,
                                  const gtally_heap_state *heap, const gtally_shader_use *use,
                                  uint32_t element, gtally_subresource *part)
{
    *part = (gtally_subresource){0};
    if (!use->mapping)
        return GTALLY_NOT_FOUND;
    const VkDescriptorMappingSourceDataEXT *data = &use->mapping->sourceData;
    VkDeviceAddress address = 0;
    uint64_t offset;
    switch (use->mapping->source) {
    case VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT:
        return GTALLY_FOUND;
    case VK_DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT:
        return find_buffer(device, use, pushed(heap, data->pushAddressOffset, sizeof address),
                           part);
    case VK_DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT:
        gtally_read_at(device,
                       pushed(heap, data->indirectAddress.pushOffset, sizeof address) +
                           data->indirectAddress.addressOffset,
                       &address, sizeof address);
        return find_buffer(device, use, address, part);
    case VK_DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT:
        return find_buffer(device, use,
                           heap->address + data->heapData.heapOffset +
                               pushed(heap, data->heapData.pushOffset, sizeof(uint32_t)),
                           part);
    default:
        if (!offset_in_heap(device, heap, use,
                            (uint64_t)use->binding - use->mapping->firstBinding + element, &offset))
            return GTALLY_NOT_FOUND;
        return element && offset >= heap->bytes
                   ? GTALLY_PAST_THE_END
                   : recognize(device, true, use->type, heap->address + offset, part);
    }
}

static gtally_subresource texels_at(const gtally_inspected_device *device, VkDeviceAddress address,
                                    VkDeviceSize bytes, VkFormat format)
{
    gtally_subresource part = gtally_addressed_part(device, address, bytes);
    part.view.format = format;
    return part;
}

static bool is_of_buffer(VkDescriptorType type)
{
    return type >= VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER &&
           type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static bool is_of_texels(VkDescriptorType type)
{
    return is_of_buffer(type) && type < VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

static VKAPI_ATTR void VKAPI_CALL hook_GetDescriptorEXT(VkDevice handle,
                                                        const VkDescriptorGetInfoEXT *info,
                                                        size_t bytes, void *descriptor)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    device->next.GetDescriptorEXT(handle, info, bytes, descriptor);
    if (!is_followed(info->type))
        return;
    const VkDescriptorAddressInfoEXT *range = info->data.pStorageBuffer;
    gtally_subresource part = {0};
    if (range && is_of_buffer(info->type))
        part = texels_at(device, range->address, range->range,
                         is_of_texels(info->type) ? range->format : VK_FORMAT_UNDEFINED);
    else if (range)
        part = gtally_view_part(device, GTALLY_IMAGE_VIEWS,
                                GTALLY_KEY(info->data.pSampledImage->imageView));
    remember(device, false, info->type, part, descriptor, bytes);
}

static gtally_subresource part_in_heap(const gtally_inspected_device *device,
                                       const VkResourceDescriptorInfoEXT *info)
{
    const VkImageDescriptorInfoEXT *image = info->data.pImage;
    const VkTexelBufferDescriptorInfoEXT *texels = info->data.pTexelBuffer;
    const VkDeviceAddressRangeKHR *range = info->data.pAddressRange;
    if (!image)
        return (gtally_subresource){0};
    if (is_of_texels(info->type))
        return texels_at(device, texels->addressRange.address, texels->addressRange.size,
                         texels->format);
    if (is_of_buffer(info->type))
        return gtally_addressed_part(device, range->address, range->size);
    gtally_subresource part =
        gtally_image_part(device, image->pView->image, image->pView->subresourceRange);
    part.view.format = image->pView->format;
    return part;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_WriteResourceDescriptorsEXT(
    VkDevice handle, uint32_t count, const VkResourceDescriptorInfoEXT *infos,
    const VkHostAddressRangeEXT *descriptors)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    const VkResult result =
        device->next.WriteResourceDescriptorsEXT(handle, count, infos, descriptors);
    VkPhysicalDeviceDescriptorHeapPropertiesEXT sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT};
    gtally_ask_properties(device, &sizes);
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        const VkDescriptorType type = infos[i].type;
        const size_t most = is_of_buffer(type) && !is_of_texels(type) ? sizes.bufferDescriptorSize
                                                                      : sizes.imageDescriptorSize;
        if (is_followed(type))
            remember(device, true, type, part_in_heap(device, &infos[i]), descriptors[i].address,
                     MIN(descriptors[i].size, most));
    }
    return result;
}

void gtally_note_heap(gtally_inspected_commands *buffer, const VkBindHeapInfoEXT *info)
{
    gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_HEAP,
                                          .address = info->heapRange.address,
                                          .bytes = info->heapRange.size});
}

GTALLY_NOTING_HOOK(CmdBindResourceHeapEXT, gtally_note_heap(commands, pBindInfo))

static void note_push(gtally_inspected_commands *buffer, const VkPushDataInfoEXT *info)
{
    const void *data = gtally_arena_copy(&buffer->arena, info->data.address, info->data.size, 1);
    if (gtally_log_memory(data) && info->offset + info->data.size <= GTALLY_MAX_PUSH_BYTES)
        gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_PUSH,
                                              .index = info->offset,
                                              .data = data,
                                              .bytes = info->data.size});
}

GTALLY_NOTING_HOOK(CmdPushDataEXT, note_push(commands, pPushDataInfo))

static void note_buffers(gtally_inspected_commands *buffer, uint32_t count,
                         const VkDescriptorBufferBindingInfoEXT *infos)
{
    for (uint32_t i = 0; i < count && i < GTALLY_MAX_SETS; i++)
        gtally_add_note(buffer, (gtally_note){.type = GTALLY_NOTE_DESCRIPTOR_BUFFER,
                                              .index = i,
                                              .address = infos[i].address});
}

GTALLY_NOTING_HOOK(CmdBindDescriptorBuffersEXT, note_buffers(commands, bufferCount, pBindingInfos))

static void note_offsets(gtally_inspected_commands *buffer,
                         const VkSetDescriptorBufferOffsetsInfoEXT *info)
{
    for (uint32_t i = 0; i < info->setCount; i++)
        gtally_note_set(buffer, info->stageFlags,
                        (gtally_note){.index = info->firstSet + i,
                                      .set_layout = gtally_layout_of_set(
                                          buffer->device, info->layout, info->firstSet + i),
                                      .buffer_index = info->pBufferIndices[i],
                                      .address = info->pOffsets[i]});
}

GTALLY_NOTING_HOOK(
    CmdSetDescriptorBufferOffsetsEXT,
    note_offsets(commands, &(VkSetDescriptorBufferOffsetsInfoEXT){
                               0, NULL, gtally_stages_at(gtally_bind_point_of(pipelineBindPoint)),
                               layout, firstSet, setCount, pBufferIndices, pOffsets}))
GTALLY_NOTING_HOOK(CmdSetDescriptorBufferOffsets2EXT,
                   note_offsets(commands, pSetDescriptorBufferOffsetsInfo))

const gtally_hook gtally_descriptor_memory_hooks[] = {
    GTALLY_HOOK(GetDescriptorEXT),
    GTALLY_HOOK(WriteResourceDescriptorsEXT),
    GTALLY_HOOK(CmdBindResourceHeapEXT),
    GTALLY_HOOK(CmdPushDataEXT),
    GTALLY_HOOK(CmdBindDescriptorBuffersEXT),
    GTALLY_HOOK(CmdSetDescriptorBufferOffsetsEXT),
    GTALLY_HOOK(CmdSetDescriptorBufferOffsets2EXT),
    {0},
};
