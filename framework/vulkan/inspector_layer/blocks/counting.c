#include "vulkan/inspector_layer/blocks/counting.h"

#include <gputally/abi/tallies.h>
#include <stdlib.h>
#include <sys/param.h>

/* Some drivers allow far more push constants than they pass quickly. */
enum { MOST_PUSH_BYTES = 256, SLAB_BYTES = 1 << 20 };

#define FEATURE(type, structure_type, member) \
    { \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##structure_type, sizeof(type), offsetof(type, member) \
    }
#define CORE_NEED(name) \
    { \
        .feature_name = #name, \
        .feature = FEATURE(VkPhysicalDeviceFeatures2, FEATURES_2, features.name) \
    }

static VkPhysicalDeviceFeatures features_of(const gtally_inspected_device *device,
                                            bool *has_addresses)
{
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &addresses};
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceFeatures2)
    (device->base.vulkan.physical_device, &all);
    *has_addresses = addresses.bufferDeviceAddress;
    return all.features;
}

static VkPhysicalDeviceProperties properties_of(const gtally_inspected_device *device)
{
    VkPhysicalDeviceProperties properties;
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceProperties)
    (device->base.vulkan.physical_device, &properties);
    return properties;
}

void gtally_counting_prepare(gtally_inspected_device *device)
{
    static const gtally_need addresses = {
        .feature_name = "bufferDeviceAddress",
        .feature = FEATURE(VkPhysicalDeviceBufferDeviceAddressFeatures,
                           BUFFER_DEVICE_ADDRESS_FEATURES, bufferDeviceAddress),
        .promoted =
            FEATURE(VkPhysicalDeviceVulkan12Features, VULKAN_1_2_FEATURES, bufferDeviceAddress)};
    static const gtally_need fragment_stores = CORE_NEED(fragmentStoresAndAtomics);
    static const gtally_need vertex_stores = CORE_NEED(vertexPipelineStoresAndAtomics);
    bool has_addresses;
    const VkPhysicalDeviceFeatures features = features_of(device, &has_addresses);
    if (!has_addresses || properties_of(device).apiVersion < VK_API_VERSION_1_2)
        return;
    gtally_device_need(device, &addresses);
    if (features.fragmentStoresAndAtomics)
        gtally_device_need(device, &fragment_stores);
    if (features.vertexPipelineStoresAndAtomics)
        gtally_device_need(device, &vertex_stores);
}

gtally_cells gtally_cells_take(const gtally_inspected_device *device, VkDeviceSize bytes)
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    gtally_counting *counting = gtally_counting_of(device);
    gtally_cells cells = {0};
    bytes = roundup(MAX(bytes, 1), sizeof(uint64_t));
    gtally_lock();
    if (bytes > counting->slab_free_bytes && GTALLY_RESERVE(&counting->slabs, 1) &&
        gtally_own_buffer_create(device, MAX(bytes, SLAB_BYTES), usage,
                                 VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                 &counting->slabs.items[counting->slabs.count])) {
        counting->slabs.count++;
        counting->slab_free_bytes = MAX(bytes, SLAB_BYTES);
    }
    if (gtally_log_memory(bytes <= counting->slab_free_bytes)) {
        const gtally_mapped_buffer *slab = &counting->slabs.items[counting->slabs.count - 1];
        const VkDeviceSize offset = counting->slab_free_bytes -= bytes;
        const VkDeviceAddress address = device->base.beneath.GetBufferDeviceAddress(
            device->base.handle,
            &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                         slab->handle});
        cells = (gtally_cells){(char *)slab->data + offset, address + offset, slab->handle, offset};
    }
    gtally_unlock();
    return cells;
}

bool gtally_counting_start(gtally_inspected_device *device)
{
    gtally_counting *counting = device->tool_state = calloc(1, sizeof *counting);
    if (!counting)
        return false;
    if (!device->needs_are_met) {
        counting->problem =
            "executed SPIR-V cannot be counted: that needs Vulkan 1.2 with bufferDeviceAddress, "
            "which this driver lacks or refused to add to the program's device";
        return true;
    }
    bool has_addresses;
    const VkPhysicalDeviceFeatures features = features_of(device, &has_addresses);
    const VkShaderStageFlags before_fragments =
        VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT;
    counting->countable_stages =
        VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT |
        (features.fragmentStoresAndAtomics ? VK_SHADER_STAGE_FRAGMENT_BIT : 0) |
        (features.vertexPipelineStoresAndAtomics ? before_fragments : 0);
    counting->range = (VkPushConstantRange){
        VK_SHADER_STAGE_ALL, 0,
        MIN(properties_of(device).limits.maxPushConstantsSize, MOST_PUSH_BYTES)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &counting->range};
    counting->spare = gtally_cells_take(device, sizeof(gtally_tally));
    if (!counting->spare.data ||
        device->base.beneath.CreatePipelineLayout(device->base.handle, &info, NULL,
                                                  &counting->layout) != VK_SUCCESS)
        counting->problem = "executed SPIR-V cannot be counted: the device is out of memory";
    return true;
}

void gtally_counting_stop(gtally_inspected_device *device)
{
    gtally_counting *counting = gtally_counting_of(device);
    for (size_t i = 0; i < counting->slabs.count; i++)
        gtally_mapped_buffer_destroy(&device->base.allocator, &counting->slabs.items[i]);
    device->base.beneath.DestroyPipelineLayout(device->base.handle, counting->layout, NULL);
    gtally_handle_map_clear(&counting->roomy_layouts, NULL);
    free(counting->slabs.items);
    free(counting);
}

static uint32_t push_offset_of(const gtally_counting *counting)
{
    return counting->range.size - sizeof(VkDeviceAddress);
}

/* One range for all stages takes the place of the program's. That changes no value that a shader
 * sees, since a push must name every stage whose range it touches. */
static bool widen(const gtally_counting *counting, const VkPushConstantRange **ranges,
                  uint32_t *count)
{
    bool has_room = !counting->problem;
    for (uint32_t i = 0; has_room && i < *count; i++)
        has_room = (*ranges)[i].offset + (*ranges)[i].size <= push_offset_of(counting);
    if (has_room) {
        *ranges = &counting->range;
        *count = 1;
    }
    return has_room;
}

static bool is_roomy(gtally_counting *counting, VkPipelineLayout layout)
{
    return gtally_handle_map_find(&counting->roomy_layouts, GTALLY_KEY(layout));
}

const char *gtally_counting_take(gtally_inspected_device *device, gtally_passing_shader *shader,
                                 gtally_count_placer place_counts)
{
    gtally_counting *counting = gtally_counting_of(device);
    if (!shader->is_replaceable || !(shader->stage & counting->countable_stages))
        return "shaders of its stage cannot count on this device";
    if (shader->object ? shader->object->pPushConstantRanges != &counting->range
                       : !is_roomy(counting, shader->layout))
        return "its layout's push constants leave no room";
    gtally_reflection reflection;
    gtally_spirv_blocks blocks = {0};
    gtally_instrumenting how = {&reflection, &blocks, push_offset_of(counting), 0};
    const char *problem;
    if (!gtally_reflection_open(&reflection, shader))
        problem = "it has no SPIR-V that SPIRV-Cross can read";
    else if (!gtally_list_blocks(shader, &blocks) ||
             (place_counts && !(how.block_counts = place_counts(device, shader, &blocks))))
        problem = "memory ran out";
    else
        problem = gtally_instrument(shader, &how);
    gtally_reflection_close(&reflection);
    free(blocks.items);
    shader->facts = problem ? NULL : counting;
    return problem;
}

bool gtally_counting_point(const gtally_inspected_commands *buffer,
                           const gtally_command_entry *event, VkDeviceAddress cell)
{
    const gtally_counting *counting = gtally_counting_of(buffer->device);
    if (!event->stages)
        return event->point == GTALLY_BIND_NONE &&
               !(event->work & (GTALLY_WORK_GENERATED | GTALLY_WORK_OTHER));
    uint32_t counted = 0;
    for (uint32_t i = 0; i < event->stages->count; i++)
        counted += event->stages->items[i].facts != NULL;
    if (counted)
        buffer->device->base.beneath.CmdPushConstants(buffer->base.handle, counting->layout,
                                                      counting->range.stageFlags,
                                                      push_offset_of(counting), sizeof cell, &cell);
    return counted == event->stages->count;
}

static VKAPI_ATTR VkResult VKAPI_CALL
hook_CreatePipelineLayout(VkDevice handle, const VkPipelineLayoutCreateInfo *given,
                          const VkAllocationCallbacks *allocator, VkPipelineLayout *layout)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_counting *counting = gtally_counting_of(device);
    VkPipelineLayoutCreateInfo info = *given;
    const bool has_room = widen(counting, &info.pPushConstantRanges, &info.pushConstantRangeCount);
    const VkResult result = device->next.CreatePipelineLayout(handle, &info, allocator, layout);
    if (result != VK_SUCCESS || !has_room ||
        gtally_handle_map_put(&counting->roomy_layouts, GTALLY_KEY(*layout), counting))
        return result;
    device->next.DestroyPipelineLayout(handle, *layout, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyPipelineLayout(VkDevice handle,
                                                             VkPipelineLayout layout,
                                                             const VkAllocationCallbacks *allocator)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    gtally_handle_map_take(&gtally_counting_of(device)->roomy_layouts, GTALLY_KEY(layout));
    device->next.DestroyPipelineLayout(handle, layout, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *given,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *shaders)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    VkShaderCreateInfoEXT *infos = calloc(count, sizeof *infos);
    if (!infos)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = given[i];
        widen(gtally_counting_of(device), &infos[i].pPushConstantRanges,
              &infos[i].pushConstantRangeCount);
    }
    const VkResult result = device->next.CreateShadersEXT(handle, count, infos, allocator, shaders);
    free(infos);
    return result;
}

static VkShaderStageFlags pushed_stages(const gtally_inspected_device *device,
                                        VkPipelineLayout layout, VkShaderStageFlags given)
{
    gtally_counting *counting = gtally_counting_of(device);
    return is_roomy(counting, layout) ? counting->range.stageFlags : given;
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdPushConstants(VkCommandBuffer handle,
                                                        VkPipelineLayout layout,
                                                        VkShaderStageFlags stages, uint32_t offset,
                                                        uint32_t bytes, const void *values)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    device->next.CmdPushConstants(handle, layout, pushed_stages(device, layout, stages), offset,
                                  bytes, values);
}

static VKAPI_ATTR void VKAPI_CALL hook_CmdPushConstants2(VkCommandBuffer handle,
                                                         const VkPushConstantsInfo *given)
{
    const gtally_inspected_device *device = gtally_inspected_device_of(handle);
    VkPushConstantsInfo info = *given;
    info.stageFlags = pushed_stages(device, info.layout, info.stageFlags);
    device->next.CmdPushConstants2(handle, &info);
}

const gtally_hook gtally_counting_hooks[] = {
    GTALLY_HOOK(CreatePipelineLayout), GTALLY_HOOK(DestroyPipelineLayout),
    GTALLY_HOOK(CreateShadersEXT),     GTALLY_HOOK(CmdPushConstants),
    GTALLY_HOOK(CmdPushConstants2),    {0},
};
