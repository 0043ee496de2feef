/* What sets one generation of AMD's GPUs apart: the tables in its folder, and the rules in its
 * generation.c. Each plugin is the common code linked with one generation. All of it is constant.
 */
#ifndef GTALLY_AMD_GENERATION_H
#define GTALLY_AMD_GENERATION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum amd_block_kind {
    AMD_BLOCK_PLAIN,
    AMD_BLOCK_SQ,       /* counts the shader stages that the pass's mask lets through */
    AMD_BLOCK_ISOLATED, /* the mask filters it too, so it needs a pass with no mask */
} amd_block_kind;

/* blocks.tsv. The counts are those of the generation's largest chip. */
typedef struct amd_block_row {
    const char *name;
    uint32_t vk_block; /* VkGpaPerfBlockAMD */
    uint32_t instances;
    uint32_t slots; /* 0: unusable */
    uint32_t streaming_slots;
    uint32_t event_ids;
    amd_block_kind kind;
    const char *stages; /* words; each makes a block NAME_STAGE that counts that stage alone */
} amd_block_row;

/* How RADV reads a block wrongly in its captures. docs/amd.md describes each. */
typedef enum amd_capture_fault {
    AMD_CAPTURE_SOUND,
    AMD_CAPTURE_MISSES_CUS,
    AMD_CAPTURE_MISSES_WGPS,
    AMD_CAPTURE_MISSES_ENGINE, /* never in a table: it depends on the card */
    AMD_CAPTURE_WRAPS,
    AMD_CAPTURE_MISWIRED,
    AMD_CAPTURE_FAULTS
} amd_capture_fault;

/* capture_blocks.tsv: the blocks that RADV can stream. SQG is never one of them: RADV writes its
 * events to the registers of SQWGP. */
typedef struct amd_capture_row {
    const char *block;
    const char *radv_name;
    uint32_t event_ids;
    bool is_in_engines; /* each shader engine has its own */
    amd_capture_fault fault;
} amd_capture_row;

/* events.tsv, with each block's events together. */
typedef struct amd_event_row {
    const char *block;
    uint32_t id;
    const char *name;
} amd_event_row;

/* counters.tsv: GPUPerfAPI's counters in its order, then the portable names, which have no uuid. */
typedef struct amd_counter_row {
    const char *name;
    const char *group;
    const char *unit;
    const char *uuid;
    const char *formula;
} amd_counter_row;

/* chips.tsv. The first stands for the generation. */
typedef struct amd_chip_row {
    const char *name;
    const char *compiler_target;
    const char *aliases; /* words, or NULL */
    uint32_t device_id;  /* of its largest card */
    bool is_apu;
    uint32_t arrays_per_engine;
    uint32_t vgprs_per_simd; /* 0: unknown */
} amd_chip_row;

enum { AMD_ANY_REVISION = 0x100 };

/* devices.tsv. Each device id ends with a row for AMD_ANY_REVISION. */
typedef struct amd_device_row {
    uint32_t device_id;
    uint32_t revision;
    const char *chip;
    uint32_t shader_engines;
    uint32_t compute_units;
} amd_device_row;

/* shader/instructions.tsv, in byte order. The name is in place, so that loading the plugin into a
 * measured program relocates none of these. */
typedef struct amd_instruction_row {
    char mnemonic[39];
    uint8_t group; /* an amd_group */
} amd_instruction_row;

typedef struct amd_tables {
    const char *name; /* "gfx11" */
    const amd_block_row *blocks;
    const amd_event_row *events;
    const amd_counter_row *counters;
    const amd_chip_row *chips;
    const amd_device_row *devices;
    const amd_capture_row *captures;
    const amd_instruction_row *instructions;
    uint32_t block_count;
    uint32_t event_count;
    uint32_t counter_count;
    uint32_t chip_count;
    uint32_t device_count;
    uint32_t capture_count;
    uint32_t instruction_count;
} amd_tables;

/* Text members that say "words" are separated by spaces, and may be NULL. */
typedef struct amd_generation {
    const char *description;
    const char *aliases; /* words: other names for it as a target */

    /* How a device id that the tables lack is recognised: by the compiler target in RADV's name for
     * it, or by the blocks that VK_AMD_gpa_interface lists. */
    const char *compiler_targets; /* a shell pattern */
    uint64_t has_blocks;          /* AMD_BLOCK_BIT()s */
    uint64_t lacks_blocks;

    uint32_t simds_per_compute_unit;
    uint32_t waves_per_simd;

    uint32_t sq_max_events; /* different event ids in a pass, over all AMD_BLOCK_SQ blocks */
    bool counts_only_when_profiling; /* the counters' clock runs only in a profiling power state */
    const char *unreliable_blocks;   /* words */

    const char *radv_query_since;  /* the first Mesa with performance queries, or NULL */
    const char *radv_query_faults; /* words, from query/radv_faults.tsv */
} amd_generation;

#define AMD_BLOCK_BIT(vk_block) (UINT64_C(1) << (vk_block))

extern const amd_tables amd_this_tables;
extern const amd_generation amd_this_generation;

#endif
