#include "vulkan/inspector_layer/blocks/counting.h"

#include "vulkan/inspector_layer/blocks/placeholder.h"
#include "vulkan/inspector_layer/blocks/pushing.h"

#include <stdlib.h>
#include <sys/param.h>

enum { SLAB_BYTES = 1 << 20 };

/* A shader's `facts`. */
typedef struct verdict {
    const char *problem;
    gtally_cell_source source;
} verdict;

static const verdict counts[] = {
    {NULL, GTALLY_NO_CELL}, {NULL, GTALLY_PUSHED_CELL}, {NULL, GTALLY_STORED_CELL}};
static const verdict
    cannot_store = {.problem =
                        "shaders of one of its stages cannot write to memory on this device"},
    has_no_spirv = {.problem = "the program gave a shader as a driver's binary, with no SPIR-V; "
                               "clear the program's shader cache"},
    is_unreadable = {.problem = "a shader's SPIR-V is damaged, or lacks its entry point"},
    has_no_room = {.problem = "a shader's own push constants take the last 8 bytes, which counting "
                              "by event needs; 'gputally blocks' with no --event does not"},
    lacks_memory = {.problem = "memory ran out"};

#define FEATURE(type, structure_type, member) \
    { \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##structure_type, sizeof(type), offsetof(type, member) \
    }
#define CORE_NEED(name) \
    { \
        .feature_name = #name, \
        .feature = FEATURE(VkPhysicalDeviceFeatures2, FEATURES_2, features.name) \
    }

typedef struct features {
    VkPhysicalDeviceFeatures core;
    bool has_addresses, has_device_scope;
} features;

static features features_of(const gtally_inspected_device *device)
{
    VkPhysicalDeviceVulkanMemoryModelFeatures model = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES};
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES, .pNext = &model};
    VkPhysicalDeviceFeatures2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                     .pNext = &addresses};
    GTALLY_INSTANCE_PROC(&device->base.vulkan, vkGetPhysicalDeviceFeatures2)
    (device->base.vulkan.physical_device, &all);
    return (features){all.features, addresses.bufferDeviceAddress,
                      model.vulkanMemoryModelDeviceScope};
}

void gtally_counting_prepare(gtally_inspected_device *device)
{
    static const gtally_need addresses = {
        .feature_name = "bufferDeviceAddress",
        .feature = FEATURE(VkPhysicalDeviceBufferDeviceAddressFeatures,
                           BUFFER_DEVICE_ADDRESS_FEATURES, bufferDeviceAddress),
        .promoted =
            FEATURE(VkPhysicalDeviceVulkan12Features, VULKAN_1_2_FEATURES, bufferDeviceAddress)};
    /* Once a program enables Vulkan's memory model, its shaders of the older one need this. */
    static const gtally_need device_scope = {
        .feature_name = "vulkanMemoryModelDeviceScope",
        .feature = FEATURE(VkPhysicalDeviceVulkanMemoryModelFeatures, VULKAN_MEMORY_MODEL_FEATURES,
                           vulkanMemoryModelDeviceScope),
        .promoted = FEATURE(VkPhysicalDeviceVulkan12Features, VULKAN_1_2_FEATURES,
                            vulkanMemoryModelDeviceScope)};
    static const gtally_need fragment_stores = CORE_NEED(fragmentStoresAndAtomics);
    static const gtally_need vertex_stores = CORE_NEED(vertexPipelineStoresAndAtomics);
    const features offered = features_of(device);
    if (!offered.has_addresses ||
        gtally_ask_properties(device, NULL).apiVersion < VK_API_VERSION_1_2)
        return;
    gtally_device_need(device, &addresses);
    if (offered.has_device_scope)
        gtally_device_need(device, &device_scope);
    if (offered.core.fragmentStoresAndAtomics)
        gtally_device_need(device, &fragment_stores);
    if (offered.core.vertexPipelineStoresAndAtomics)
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

bool gtally_counting_start(gtally_inspected_device *device, bool has_cells)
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
    const features offered = features_of(device);
    const VkShaderStageFlags before_fragments =
        VK_SHADER_STAGE_ALL_GRAPHICS & ~VK_SHADER_STAGE_FRAGMENT_BIT;
    counting->countable_stages =
        gtally_stages_at(GTALLY_BIND_RAYS) | VK_SHADER_STAGE_COMPUTE_BIT |
        VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT |
        (offered.core.fragmentStoresAndAtomics ? VK_SHADER_STAGE_FRAGMENT_BIT : 0) |
        (offered.core.vertexPipelineStoresAndAtomics ? before_fragments : 0);
    counting->range =
        (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0,
                              MIN(gtally_ask_properties(device, NULL).limits.maxPushConstantsSize,
                                  GTALLY_MOST_PUSH_BYTES)};
    const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                             .pushConstantRangeCount = 1,
                                             .pPushConstantRanges = &counting->range};
    counting->push_offset = counting->range.size - sizeof(VkDeviceAddress);
    counting->store = gtally_cells_take(device, sizeof(VkDeviceAddress));
    if (!counting->store.data ||
        device->base.beneath.CreatePipelineLayout(device->base.handle, &info, NULL,
                                                  &counting->layout) != VK_SUCCESS ||
        (has_cells &&
         gtally_placeholder_create(device, counting->layout, &counting->placeholder) != VK_SUCCESS))
        counting->problem = "executed SPIR-V cannot be counted: the device is out of memory";
    counting->has_cells = has_cells && !counting->problem;
    return true;
}

void gtally_counting_stop(gtally_inspected_device *device)
{
    gtally_counting *counting = gtally_counting_of(device);
    for (size_t i = 0; i < counting->slabs.count; i++)
        gtally_mapped_buffer_destroy(&device->base.allocator, &counting->slabs.items[i]);
    device->base.beneath.DestroyPipeline(device->base.handle, counting->placeholder, NULL);
    device->base.beneath.DestroyPipelineLayout(device->base.handle, counting->layout, NULL);
    gtally_handle_map_clear(&counting->widened_layouts, NULL);
    gtally_handle_map_clear(&counting->roomy_layouts, NULL);
    gtally_handle_map_clear(&counting->crowded_generations, NULL);
    free(counting->slabs.items);
    free(counting);
}

gtally_counted_commands *gtally_counted_commands_of(gtally_inspected_commands *buffer)
{
    _Static_assert(sizeof(gtally_counted_commands) <= GTALLY_TOOL_STATE_BYTES, "it must fit");
    return gtally_tool_state_of(buffer, sizeof(gtally_counted_commands));
}

static const verdict *instrument(gtally_inspected_device *device, gtally_passing_shader *shader,
                                 gtally_instrumenting how)
{
    gtally_counting *counting = gtally_counting_of(device);
    how.source = counting->has_cells ? GTALLY_PUSHED_CELL : GTALLY_NO_CELL;
    if ((!counting->has_cells || gtally_has_room_to_push(counting, shader, how.reflection)) &&
        gtally_instrument(shader, &how))
        return &counts[how.source];
    how.source = GTALLY_STORED_CELL;
    if (counting->has_cells && shader->stage == VK_SHADER_STAGE_COMPUTE_BIT &&
        device->base.queue_count == 1 && gtally_instrument(shader, &how))
        return &counts[how.source];
    return counting->has_cells ? &has_no_room : &lacks_memory;
}

void gtally_counting_take(gtally_inspected_device *device, gtally_passing_shader *shader,
                          gtally_count_placer place_counts)
{
    const gtally_counting *counting = gtally_counting_of(device);
    gtally_reflection reflection = {0};
    gtally_spirv_blocks blocks = {0};
    gtally_instrumenting how = {.reflection = &reflection,
                                .blocks = &blocks,
                                .push_offset = counting->push_offset,
                                .store = counting->store.address};
    if (counting->problem || !(shader->stage & counting->countable_stages))
        shader->facts = &cannot_store;
    else if (!shader->words)
        shader->facts = &has_no_spirv;
    else if (!gtally_reflect_passing(&reflection, shader))
        shader->facts = &is_unreadable;
    else if (!gtally_list_blocks(shader, &blocks) ||
             (place_counts && !(how.block_counts = place_counts(device, shader, &blocks))))
        shader->facts = &lacks_memory;
    else
        shader->facts = instrument(device, shader, how);
    gtally_reflection_close(&reflection);
    free(blocks.items);
}

static void store_cell(const gtally_inspected_commands *buffer, VkDeviceAddress cell)
{
    const gtally_cells *store = &gtally_counting_of(buffer->device)->store;
    const uint64_t value = cell ? cell ^ GTALLY_CELL_TAG : 0;
    gtally_full_barrier(buffer->device, buffer->base.handle);
    buffer->device->base.beneath.CmdUpdateBuffer(buffer->base.handle, store->buffer, store->offset,
                                                 sizeof value, &value);
    gtally_full_barrier(buffer->device, buffer->base.handle);
}

const char *gtally_counting_point(gtally_inspected_commands *buffer, const gtally_stages *stages,
                                  VkDeviceAddress cell)
{
    const char *problem = NULL;
    bool has_source[GTALLY_COUNT_OF(counts)] = {0};
    for (uint32_t i = 0; stages && i < stages->count; i++) {
        const verdict *stage = stages->items[i].facts ? stages->items[i].facts : &has_no_spirv;
        has_source[stage->source] = true;
        problem = stage->problem ? stage->problem : problem;
    }
    if (has_source[GTALLY_PUSHED_CELL] && has_source[GTALLY_STORED_CELL])
        problem = has_no_room.problem;
    if (cell && (cell ^ gtally_counting_of(buffer->device)->store.address) >> GTALLY_CELL_TAG_SHIFT)
        problem = "the driver put the counts at addresses that are too far apart";
    if (has_source[GTALLY_PUSHED_CELL])
        gtally_push_cell(buffer, stages, problem ? 0 : cell);
    if (has_source[GTALLY_STORED_CELL])
        store_cell(buffer, problem ? 0 : cell);
    return problem;
}

const char *gtally_counting_begin(gtally_inspected_commands *buffer,
                                  const gtally_command_entry *event, VkDeviceAddress cell)
{
    const bool is_generated = event->work == GTALLY_WORK_GENERATED;
    if (!event->stages && (is_generated || event->point != GTALLY_BIND_NONE))
        return "shaders ran that were made or chosen through an extension that is not followed";
    if (!event->stages && strcmp(gtally_commands[event->command].kind, "dispatch") == 0)
        return "code ran that is in no graphics, compute or ray-tracing pipeline";
    const char *generation = is_generated && gtally_counting_of(buffer->device)->has_cells
                                 ? gtally_generation_problem(buffer)
                                 : NULL;
    const char *problem = gtally_counting_point(buffer, event->stages, generation ? 0 : cell);
    return problem ? problem : generation;
}
