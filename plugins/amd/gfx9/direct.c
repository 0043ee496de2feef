#include "common/direct/generation.h"

const direct_rules amd_this_direct_rules = {
    .counter_clock = {0x372fc, 1, 0},
    .sqg_events = {0x31100, 0x0362c688, 0x0062c688}, /* SPI_CONFIG_CNTL */
    .sq_unit_mask = 0x36784,
    .acquire_size_high = 0xff,
    .needs_zpass_before_release = true,
};
