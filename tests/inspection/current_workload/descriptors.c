/* One dispatch of gather.comp, whose descriptors are in a descriptor buffer. Its picture has 1,000
 * in the first mip and 2,000 in the second. The words:
 *
 *     heap      they are in a heap, with a mapping of another kind for each binding
 *     embedded  with "heap": the sampler is in its mapping
 *     copied    with "heap": a copy that comes before the dispatch fills the heap */
#include "inspection/current_workload/scenes.h"

#include <stdio.h>

/* Each descriptor has a slot that is larger than any driver's. */
enum { SLOT = 256, SLOTS = 8, HEAP_BYTES = 1 << 20, VALUE_BYTES = 16 };
enum { INPUTS = 0, SUMS = 2, SETTINGS = 3, PICTURE = 4 };

#define FORMAT VK_FORMAT_R32_UINT

typedef struct operands {
    VkDeviceAddressRangeKHR ranges[PICTURE]; /* two inputs, the sums and the settings */
    addressed_buffer sums;
    VkImageViewCreateInfo view;
} operands;

static const VkSamplerCreateInfo sampling = {TYPE(SAMPLER_CREATE_INFO), .maxLod = 1};

static VkImage create_picture(work_vk *vk, VkImageSubresourceRange whole)
{
    VkImage image = create_image(vk, "picture",
                                 (VkImageCreateInfo){.format = FORMAT,
                                                     .extent = {2, 2, 1},
                                                     .mipLevels = whole.levelCount,
                                                     .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                                              VK_IMAGE_USAGE_HOST_TRANSFER_BIT});
    const VkHostImageLayoutTransitionInfo change = {
        TYPE(HOST_IMAGE_LAYOUT_TRANSITION_INFO), .image = image,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL, .subresourceRange = whole};
    WORK_VK_OK(CALL(vkTransitionImageLayout)(vk->device, 1, &change));
    for (uint32_t mip = 0; mip < whole.levelCount; mip++) {
        const uint32_t value = 1000 * (mip + 1), texels[] = {value, value, value, value};
        const VkMemoryToImageCopy region = {TYPE(MEMORY_TO_IMAGE_COPY), .pHostPointer = texels,
                                            .imageSubresource = {whole.aspectMask, mip, 0, 1},
                                            .imageExtent = {2 - mip, 2 - mip, 1}};
        const VkCopyMemoryToImageInfo copy = {TYPE(COPY_MEMORY_TO_IMAGE_INFO), .dstImage = image,
                                              .dstImageLayout = change.newLayout, .regionCount = 1,
                                              .pRegions = &region};
        WORK_VK_OK(CALL(vkCopyMemoryToImage)(vk->device, &copy));
    }
    return image;
}

static operands create_operands(work_vk *vk)
{
    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 2, 0, 1};
    const addressed_buffer inputs =
        create_addressed(vk, "inputs", 2 * SLOT, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const addressed_buffer sums =
        create_addressed(vk, "sums", VALUE_BYTES, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const addressed_buffer settings =
        create_addressed(vk, "settings", VALUE_BYTES, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    memcpy(inputs.words, (uint32_t[]){1, 2, 3, 4}, VALUE_BYTES);
    memcpy(inputs.words + SLOT / 4, (uint32_t[]){10, 20, 30, 40}, VALUE_BYTES);
    settings.words[0] = 100;
    return (operands){{range_of(inputs, 0, VALUE_BYTES), range_of(inputs, SLOT, VALUE_BYTES),
                       range_of(sums, 0, VALUE_BYTES), range_of(settings, 0, VALUE_BYTES)},
                      sums,
                      {TYPE(IMAGE_VIEW_CREATE_INFO), .image = create_picture(vk, whole),
                       .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = FORMAT,
                       .subresourceRange = whole}};
}

static void bind_pipeline(work_vk *vk, VkCommandBuffer commands, VkPipelineCreateFlags2 flags,
                          VkPipelineLayout layout, const void *mappings)
{
    VkComputePipelineCreateInfo info = {
        TYPE(COMPUTE_PIPELINE_CREATE_INFO),
        .pNext = &(VkPipelineCreateFlags2CreateInfo){TYPE(PIPELINE_CREATE_FLAGS_2_CREATE_INFO),
                                                     .flags = flags},
        .stage = load_stage(vk, VK_SHADER_STAGE_COMPUTE_BIT, "gather.comp"), .layout = layout};
    info.stage.pNext = mappings;
    VkPipeline pipeline;
    WORK_VK_OK(vkCreateComputePipelines(vk->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
}

static void use_buffer(work_vk *vk, VkCommandBuffer commands, const operands *all)
{
    const VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {INPUTS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 2, stage, NULL},
        {SUMS, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stage, NULL},
        {SETTINGS, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, stage, NULL},
        {PICTURE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stage, NULL}};
    VkDescriptorSetLayout set =
        create_set_layout(vk, VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                          COUNT_OF(bindings), bindings);
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
        TYPE(PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT)};
    vkGetPhysicalDeviceProperties2(
        vk->physical,
        &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &sizes});
    const size_t bytes[] = {sizes.storageBufferDescriptorSize, sizes.storageBufferDescriptorSize,
                            sizes.uniformBufferDescriptorSize,
                            sizes.combinedImageSamplerDescriptorSize};
    VkDescriptorBufferBindingInfoEXT bound = {
        TYPE(DESCRIPTOR_BUFFER_BINDING_INFO_EXT),
        .usage = VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT |
                 VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT};
    const addressed_buffer table = create_addressed(vk, "table", SLOTS * SLOT, bound.usage);
    const VkDeviceSize start = SLOT;
    VkDescriptorImageInfo image = {.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    WORK_VK_OK(vkCreateSampler(vk->device, &sampling, NULL, &image.sampler));
    WORK_VK_OK(vkCreateImageView(vk->device, &all->view, NULL, &image.imageView));
    for (uint32_t i = 0; i <= PICTURE; i++) {
        const uint32_t place = i - (i > 0);
        const VkDeviceAddressRangeKHR range = all->ranges[i % PICTURE];
        const VkDescriptorAddressInfoEXT buffer = {TYPE(DESCRIPTOR_ADDRESS_INFO_EXT),
                                                   .address = range.address, .range = range.size};
        VkDescriptorGetInfoEXT info = {TYPE(DESCRIPTOR_GET_INFO_EXT),
                                       .type = bindings[place].descriptorType,
                                       .data.pStorageBuffer = &buffer};
        if (i == PICTURE)
            info.data.pCombinedImageSampler = &image;
        VkDeviceSize offset;
        CALL(vkGetDescriptorSetLayoutBindingOffsetEXT)
        (vk->device, set, bindings[place].binding, &offset);
        char *descriptor = (char *)table.words + start + offset + (i == 1) * bytes[place];
        CALL(vkGetDescriptorEXT)(vk->device, &info, bytes[place], descriptor);
    }
    VkPipelineLayout layout = create_layout(vk, 1, &set, (VkPushConstantRange){0});
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    const uint32_t first = 0;
    bound.address = table.address;
    bind_pipeline(vk, commands, VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT, layout, NULL);
    CALL(vkCmdBindDescriptorBuffersEXT)(commands, 1, &bound);
    CALL(vkCmdSetDescriptorBufferOffsetsEXT)(commands, point, layout, 0, 1, &first, &start);
}

/* Slots 1 and 2 have the inputs, 3 the sums, and 5 the picture. */
static void write_heap(const work_vk *vk, const operands *all, addressed_buffer heap)
{
    const VkImageDescriptorInfoEXT image = {TYPE(IMAGE_DESCRIPTOR_INFO_EXT), .pView = &all->view,
                                            .layout = VK_IMAGE_LAYOUT_GENERAL};
    for (size_t i = 0; i <= PICTURE; i += 1 + (i == SUMS)) {
        VkResourceDescriptorInfoEXT info = {TYPE(RESOURCE_DESCRIPTOR_INFO_EXT),
                                            .type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                            .data.pImage = &image};
        if (i != PICTURE) {
            info.type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
            info.data.pAddressRange = &all->ranges[i];
        }
        const VkHostAddressRangeEXT slot = {(char *)heap.words + (i + 1) * SLOT, SLOT};
        WORK_VK_OK(CALL(vkWriteResourceDescriptorsEXT)(vk->device, 1, &info, &slot));
    }
}

static VkBindHeapInfoEXT binding_of(addressed_buffer heap, VkDeviceSize reserved)
{
    return (VkBindHeapInfoEXT){TYPE(BIND_HEAP_INFO_EXT),
                               .heapRange = range_of(heap, 0, SLOTS * SLOT + reserved),
                               .reservedRangeOffset = SLOTS * SLOT, .reservedRangeSize = reserved};
}

static void bind_heaps(work_vk *vk, const char *words, VkCommandBuffer commands,
                       const operands *all)
{
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT |
                                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                     VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const addressed_buffer heap = create_addressed(vk, "heap", HEAP_BYTES, usage);
    const addressed_buffer other = create_addressed(vk, "staging", HEAP_BYTES, usage);
    const addressed_buffer samplers = create_addressed(vk, "samplers", HEAP_BYTES, usage);
    write_heap(vk, all, strstr(words, "copied") ? other : heap);
    if (strstr(words, "copied"))
        vkCmdCopyBuffer(commands, other.handle, heap.handle, 1,
                        &(VkBufferCopy){0, 0, SLOTS * SLOT});
    work_vk_barrier(commands);
    if (!strstr(words, "embedded"))
        WORK_VK_OK(CALL(vkWriteSamplerDescriptorsEXT)(
            vk->device, 1, &sampling, &(VkHostAddressRangeEXT){samplers.words, SLOT}));
    VkPhysicalDeviceDescriptorHeapPropertiesEXT least = {
        TYPE(PHYSICAL_DEVICE_DESCRIPTOR_HEAP_PROPERTIES_EXT)};
    vkGetPhysicalDeviceProperties2(
        vk->physical,
        &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &least});
    const VkBindHeapInfoEXT infos[] = {
        binding_of(heap, least.minResourceHeapReservedRange),
        binding_of(samplers, least.minSamplerHeapReservedRangeWithEmbedded)};
    CALL(vkCmdBindResourceHeapEXT)(commands, &infos[0]);
    CALL(vkCmdBindSamplerHeapEXT)(commands, &infos[1]);
}

/* The settings' address is in the last eight bytes of the push data. */
static void use_heap(work_vk *vk, const char *words, VkCommandBuffer commands, const operands *all)
{
    const addressed_buffer indices =
        create_addressed(vk, "indices", 8, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
    indices.words[1] = 5;
    const uint64_t pushed[PUSH_BYTES / 8] = {2, indices.address,
                                             [PUSH_BYTES / 8 - 1] = all->ranges[SETTINGS].address};
#define MAPPING(binding, kind) \
    TYPE(DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT), \
        .firstBinding = (binding), .bindingCount = 1, \
        .resourceMask = VK_SPIRV_RESOURCE_TYPE_ALL_EXT, \
        .source = VK_DESCRIPTOR_MAPPING_SOURCE_##kind##_EXT
    const VkDescriptorSetAndBindingMappingEXT mappings[] = {
        {MAPPING(INPUTS, HEAP_WITH_CONSTANT_OFFSET),
         .sourceData.constantOffset = {.heapOffset = SLOT, .heapArrayStride = SLOT}},
        {MAPPING(SUMS, HEAP_WITH_PUSH_INDEX),
         .sourceData.pushIndex = {.heapOffset = SLOT, .heapIndexStride = SLOT}},
        {MAPPING(SETTINGS, PUSH_ADDRESS), .sourceData.pushAddressOffset = PUSH_BYTES - 8},
        {MAPPING(PICTURE, HEAP_WITH_INDIRECT_INDEX),
         .sourceData.indirectIndex = {.pushOffset = 8,
                                      .addressOffset = 4,
                                      .heapIndexStride = SLOT,
                                      .pEmbeddedSampler =
                                          strstr(words, "embedded") ? &sampling : NULL,
                                      .samplerPushOffset = 8}}};
    bind_heaps(vk, words, commands, all);
    bind_pipeline(vk, commands, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, VK_NULL_HANDLE,
                  &(VkShaderDescriptorSetAndBindingMappingInfoEXT){
                      TYPE(SHADER_DESCRIPTOR_SET_AND_BINDING_MAPPING_INFO_EXT),
                      .mappingCount = COUNT_OF(mappings), .pMappings = mappings});
    push_bytes(vk, commands, VK_NULL_HANDLE, 0, sizeof pushed, pushed);
}

void run_descriptors(work_vk *vk, const char *words)
{
    const operands all = create_operands(vk);
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    if (strstr(words, "heap"))
        use_heap(vk, words, commands, &all);
    else
        use_buffer(vk, commands, &all);
    vkCmdDispatch(commands, 1, 1, 1);
    work_vk_barrier(commands);
    work_vk_run(vk, commands);
    printf("last sum %u\n", all.sums.words[3]);
}
