/* Rewrites a shader to count the blocks that it runs.
 *
 * It reaches memory by device address, so it needs no descriptor. Counts are 64 bits wide, and
 * added with 32-bit atomics and a carry. */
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

/* A shader is given the address of its event's cell with these bits flipped, and counts nothing
 * unless they are: the program's own values may be in that place. As a float they are a NaN. */
#define GTALLY_CELL_TAG UINT64_C(0x7fa5000000000000)
enum { GTALLY_CELL_TAG_SHIFT = 48 };

typedef enum gtally_cell_source {
    GTALLY_NO_CELL, /* each execution counts */
    GTALLY_PUSHED_CELL,
    GTALLY_STORED_CELL
} gtally_cell_source;

typedef struct gtally_instrumenting {
    const gtally_reflection *reflection;
    const gtally_spirv_blocks *blocks;
    gtally_cell_source source;
    uint32_t push_offset;  /* where the cell's address is pushed */
    VkDeviceAddress store; /* or where it is stored. All cells have the top 16 bits of this. */
    /* Not 0: each block adds the cell's 32-bit weight to its own count in this array.
     * 0: each invocation adds its blocks and its instructions to the cell, a gtally_tally. */
    VkDeviceAddress block_counts;
} gtally_instrumenting;

/* Sets the shader's `new_words`, unless its push constants cannot take the cell's address, or
 * memory ran out, which is noted. */
bool gtally_instrument(gtally_passing_shader *shader, const gtally_instrumenting *how);

#endif
