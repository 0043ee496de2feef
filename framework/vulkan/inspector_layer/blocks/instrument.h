/* Rewrites a shader to count the blocks that it runs.
 *
 * The shader finds a cell of memory by a device address in its push constants, so it needs no
 * descriptor. Counts are 64 bits wide, and added with 32-bit atomics and a carry. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_INSTRUMENT_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_INSTRUMENT_H

#include "vulkan/inspector_layer/spirv.h"

typedef struct gtally_spirv_block {
    uint32_t label;
    uint32_t instruction_count; /* without its label, variables, merges and debug information */
} gtally_spirv_block;

typedef GTALLY_ARRAY(gtally_spirv_block) gtally_spirv_blocks;

/* In the module's order. False if memory ran out. */
bool gtally_list_blocks(const gtally_passing_shader *shader, gtally_spirv_blocks *blocks);

typedef struct gtally_instrumenting {
    const gtally_reflection *reflection;
    const gtally_spirv_blocks *blocks;
    uint32_t push_offset; /* of the cell's address */
    /* Not 0: each block adds the cell's 32-bit weight to its own count in this array.
     * 0: each invocation adds its blocks and its instructions to the cell, a gtally_tally. */
    VkDeviceAddress block_counts;
} gtally_instrumenting;

/* Sets the shader's `new_words`, or gives the reason why it cannot. */
const char *gtally_instrument(gtally_passing_shader *shader, const gtally_instrumenting *how);

#endif
