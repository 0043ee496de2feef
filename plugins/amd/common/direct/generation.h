/* What the direct route needs to know of one generation: direct_blocks.tsv and direct_registers.tsv
 * in its folder, and the rules in its direct.c. All of it is constant.
 *
 * Addresses are in bytes, and all lie in the range that a command buffer may write. Every one is a
 * register that PAL or Mesa writes or reads for the same purpose. */
#ifndef GTALLY_AMD_DIRECT_GENERATION_H
#define GTALLY_AMD_DIRECT_GENERATION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum direct_scope { AMD_IN_CHIP, AMD_IN_ENGINE, AMD_IN_ARRAY } direct_scope;

/* In place of a number of instances: as many as the kernel says that the scope has of these. */
enum {
    AMD_ONE_PER_CU = 256,
    AMD_ONE_PER_WGP,
    AMD_ONE_PER_RB,
    AMD_TWO_PER_RB,
    AMD_ONE_PER_CHANNEL,
    AMD_ONE_PER_TWO_ENGINES
};

typedef enum direct_control {
    AMD_CONTROL_RESULTS, /* it also chooses the counter that one pair of result registers shows */
    AMD_CONTROL_RLC,
    AMD_CONTROL_RMI
} direct_control;

/* direct_blocks.tsv. A block's first row that fits the chip is the one that counts. */
typedef struct direct_block_row {
    char block[12];
    const char *chips; /* words; NULL for all */
    bool needs_discrete;
    direct_scope scope;
    uint32_t instances;   /* in each scope */
    uint32_t select_bits; /* set in every select, beside the event */
    /* The register that starts and stops it, where CP_PERFMON_CNTL does not. */
    uint32_t control;
    direct_control control_kind;
    /* Two neighbouring instances are one to the hardware, and each has half of its counters. */
    bool is_paired;
} direct_block_row;

/* direct_registers.tsv: a row for each counter, in the order in which a block's must be used. */
typedef struct direct_counter_row {
    char block[12];
    uint32_t select;
    uint32_t select1; /* 0: none */
    uint32_t low;
    uint32_t high; /* 0: it counts in 32 bits */
} direct_counter_row;

/* A register with one value while counters run, and another afterwards. */
typedef struct direct_switch {
    uint32_t address; /* 0: the generation has none */
    uint32_t on;
    uint32_t off;
} direct_switch;

typedef struct direct_tables {
    const direct_block_row *blocks;
    const direct_counter_row *counters;
    uint32_t block_count;
    uint32_t counter_count;
} direct_tables;

typedef struct direct_rules {
    direct_switch counter_clock; /* RLC_PERFMON_CLK_CNTL */
    direct_switch sqg_events;
    uint32_t sq_unit_mask;   /* the address of SQ_PERFCOUNTER_MASK, or 0 */
    uint32_t sqg_stage_mask; /* the address of SQG_PERFCOUNTER_CTRL, or 0 */

    bool has_wgps;
    uint32_t wgps_above_spi; /* in an array; 0: all of them */

    uint32_t acquire_size_high; /* CP_COHER_SIZE_HI, for all of memory */
    bool acquire_has_gcr;
    bool filters_repeated_writes;
    bool needs_zpass_before_release; /* or the graphics queue can hang */
    bool never_stops_sq;             /* stopped, it can stay off until a reboot */
    bool never_sends_stop;           /* after PERFCOUNTER_STOP, CB counts nothing */
    bool zeroes_narrow_counters;     /* or those of latencies can stay saturated */
    /* A read of an SQ block can overtake the write that samples it. This bit of its stage mask,
     * which is written later, shows whether that has arrived. */
    uint32_t sqg_handshake_bit;
} direct_rules;

extern const direct_tables amd_this_direct_tables;
extern const direct_rules amd_this_direct_rules;

#endif
