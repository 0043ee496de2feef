/* What the two tools that count executed blocks share: a device that shaders can count on, memory
 * for the counts, and giving each event's shaders a cell of it.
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
    bool has_cells; /* events differ in where their shaders count, or in whether they do */
    /* Has the cell's address for compute shaders that leave no room to push it. Only with one queue
     * do the events that write it come one after another. */
    gtally_cells store;

    /* For pushing.h. */
    VkPushConstantRange range;
    uint32_t push_offset;
    VkPipelineLayout layout;
    VkPipeline placeholder; /* see placeholder.h; mostly none */
    gtally_handle_map widened_layouts;
    gtally_handle_map roomy_layouts;       /* whose own ranges end before `push_offset` */
    gtally_handle_map crowded_generations; /* layouts of generated commands that push past it */
    atomic_bool has_other_generation;

    /* Under the lock. */
    GTALLY_ARRAY(gtally_mapped_buffer) slabs;
    VkDeviceSize slab_free_bytes;
    struct gtally_tally_pool *free_pools;
    struct gtally_counted_shader *shaders;
    gtally_handle_map shaders_by_key;
    gtally_handle_map marks;   /* by VkCommandBuffer */
    const void **latest_marks; /* by queue */
} gtally_counting;

/* Some drivers allow far more push constants than they pass quickly. */
enum { GTALLY_MOST_PUSH_BYTES = 256 };

/* A command buffer's `tool_state`. */
typedef struct gtally_counted_commands {
    uint8_t pushed[GTALLY_MOST_PUSH_BYTES]; /* by the program */
    bool has_programs_bytes;                /* where the cell's address goes */
    bool is_cell_pushed, uses_heaps;
    VkDeviceAddress slot;     /* of a sampler, while one is open; else 0 */
    const char *slot_problem; /* why it is incomplete, or NULL */
} gtally_counted_commands;

/* Never NULL. */
gtally_counted_commands *gtally_counted_commands_of(gtally_inspected_commands *buffer);

static inline gtally_counting *gtally_counting_of(const gtally_inspected_device *device)
{
    return device->tool_state;
}

void gtally_counting_prepare(gtally_inspected_device *device);
bool gtally_counting_start(gtally_inspected_device *device, bool has_cells);
void gtally_counting_stop(gtally_inspected_device *device);

/* Zeroed. Any thread. */
gtally_cells gtally_cells_take(const gtally_inspected_device *device, VkDeviceSize bytes);

/* Instruments a shader if it can. `place_counts` gives the address for gtally_instrumenting, or 0
 * if memory ran out; without it the shader counts in total. */
typedef VkDeviceAddress (*gtally_count_placer)(gtally_inspected_device *device,
                                               const gtally_passing_shader *shader,
                                               const gtally_spirv_blocks *blocks);
void gtally_counting_take(gtally_inspected_device *device, gtally_passing_shader *shader,
                          gtally_count_placer place_counts);

/* Gives shaders, which may be NULL, their cell; with 0 they count nothing. Gives the reason why one
 * of them cannot count, which is static, or NULL. */
const char *gtally_counting_point(gtally_inspected_commands *buffer, const gtally_stages *stages,
                                  VkDeviceAddress cell);

/* The same for all that an event runs. */
const char *gtally_counting_begin(gtally_inspected_commands *buffer,
                                  const gtally_command_entry *event, VkDeviceAddress cell);

extern const gtally_tool gtally_tallies_tool;
extern const gtally_tool gtally_blocks_tool;

#endif
