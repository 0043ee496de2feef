/* What the two tools that count executed blocks share: a device that shaders can count on, room in
 * every layout's push constants, and memory for the counts.
 *
 * "tallies" counts by event, for a sampler in the profiler layer. "blocks" counts by block. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_COUNTING_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_COUNTING_H

#include "vulkan/inspector_layer/blocks/instrument.h"
#include "vulkan/inspector_layer/log.h"
#include "vulkan/inspector_layer/own_memory.h"

/* Memory that shaders and the host can both reach. It lasts as long as the device. */
typedef struct gtally_cells {
    void *data; /* NULL if there was no memory */
    VkDeviceAddress address;
    VkBuffer buffer;
    VkDeviceSize offset;
} gtally_cells;

typedef struct gtally_counting {
    const char *problem; /* why nothing can be counted, or NULL */
    VkShaderStageFlags countable_stages;
    VkPushConstantRange range; /* of every layout that has room; the cell's address ends it */
    VkPipelineLayout layout;
    gtally_handle_map roomy_layouts;
    gtally_cells spare; /* the cell of events that have none of their own */

    /* Under the lock. */
    GTALLY_ARRAY(gtally_mapped_buffer) slabs;
    VkDeviceSize slab_free_bytes;
    struct gtally_tally_pool *free_pools;
    struct gtally_counted_shader *shaders;
} gtally_counting;

static inline gtally_counting *gtally_counting_of(const gtally_inspected_device *device)
{
    return device->tool_state;
}

void gtally_counting_prepare(gtally_inspected_device *device);
bool gtally_counting_start(gtally_inspected_device *device);
void gtally_counting_stop(gtally_inspected_device *device);

/* Zeroed. Any thread. */
gtally_cells gtally_cells_take(const gtally_inspected_device *device, VkDeviceSize bytes);

/* Instruments a shader, or gives the reason why not. `place_counts` gives the address for
 * gtally_instrumenting, or 0 if memory ran out; without it the shader counts in total. */
typedef VkDeviceAddress (*gtally_count_placer)(gtally_inspected_device *device,
                                               const gtally_passing_shader *shader,
                                               const gtally_spirv_blocks *blocks);
const char *gtally_counting_take(gtally_inspected_device *device, gtally_passing_shader *shader,
                                 gtally_count_placer place_counts);

/* Gives an event's shaders their cell. False if it runs one that does not count. */
bool gtally_counting_point(const gtally_inspected_commands *buffer,
                           const gtally_command_entry *event, VkDeviceAddress cell);

extern const gtally_hook gtally_counting_hooks[];
extern const gtally_tool gtally_tallies_tool;
extern const gtally_tool gtally_blocks_tool;

#endif
