/* The chip's blocks, and each live instance of them with its counter registers. The layout is
 * PAL's, and what is fused off comes from the shim's dump of a real card. */
#ifndef TESTS_STAND_IN_CHIP_H
#define TESTS_STAND_IN_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ENGINES = 8, MAX_MODULES = 16, MAX_BLOCKS = 48 };
enum { CHOSEN_MODULE = MAX_MODULES }; /* whichever RSLT_CNTL names */

typedef enum generation { GFX9, GFX10, GFX103, GFX11, GFX12 } generation;

typedef enum block_scope { AMD_PER_CHIP, AMD_PER_ENGINE, AMD_PER_ARRAY } block_scope;

/* In place of a number of instances. */
enum {
    AMD_EACH_CU = 100,
    AMD_EACH_WGP,
    AMD_EACH_RB,
    AMD_TWICE_EACH_RB,
    AMD_EACH_ARBITER,
    AMD_EACH_CHANNEL,
    AMD_EACH_PAIR
};

typedef enum block_style {
    AMD_AS_PLAIN,
    AMD_AS_RLC,     /* it counts while its own RLC_PERFMON_CNTL says so */
    AMD_AS_RMI,     /* two instances share an index, and have two of its modules each */
    AMD_AS_GE_SE,   /* one in each engine, but streamed in the global segment */
    AMD_AS_TEXTURE, /* from here on, the stage mask filters it */
    AMD_AS_SQ,      /* a select has one event and one wire */
    AMD_AS_SQWGP    /* two selects share a wire and a 32-bit counter */
} block_style;

/* A row of the generation's table. */
typedef struct block_row {
    const char *name;
    uint32_t number; /* VkGpaPerfBlockAMD */
    block_scope scope;
    uint32_t instances; /* in each scope */
    block_style style;
    uint32_t spm_block;
    uint32_t wires;      /* 0: it cannot stream */
    const char *modules; /* words "SELECT/SELECT1/LO" of byte addresses, with 0 for none */
    /* For modules that have a CFG as their select and no LO: "RSLT_CNTL/LO", which they share.
     * For RLC and RMI: "CNTL/0". */
    const char *results;
} block_row;

typedef struct counter_module {
    uint32_t selects[2];
    uint64_t count;
    uint64_t sampled; /* what a read gives */
} counter_module;

typedef struct block_instance {
    uint32_t engine, array; /* physical */
    uint32_t place;         /* within its scope */
    uint32_t index;         /* as GRBM_GFX_INDEX has that place */
    uint32_t number;        /* over the chip, as PAL and GPUPerfAPI count */
    uint32_t result_control;
    counter_module modules[MAX_MODULES];
} block_instance;

typedef struct chip_block {
    const block_row *row;
    uint32_t module_count;
    uint32_t cfg_modules; /* a bit for each */
    uint32_t instance_count;
    block_instance *instances;
} chip_block;

typedef enum register_role {
    SELECT,
    SELECT1,
    COUNTER_LOW,
    COUNTER_HIGH,
    RESULT_CONTROL
} register_role;

typedef struct counter_register {
    chip_block *block; /* NULL if it is no counter's register */
    uint32_t module;
    register_role role;
    uint32_t last_written; /* to any instance */
    bool was_written;
} counter_register;

typedef struct chip_state {
    generation generation;
    uint32_t tick_khz;
    uint32_t render_backends;
    uint32_t block_count;
    chip_block blocks[MAX_BLOCKS];
} chip_state;

/* Zeros until chip_give_info, which libdrm calls before anything else. */
extern chip_state chip;

/* Answers AMDGPU_INFO_DEV_INFO. */
void chip_give_info(int descriptor, void *answer, size_t bytes);

/* NULL if there is none at that byte address. */
counter_register *chip_register(uint32_t address);

#endif
