#include "common/direct/generation.h"

const direct_rules amd_this_direct_rules = {
    .sqg_events = {0x31100, 0xc362c688, 0xc062c688}, /* SPI_CONFIG_CNTL */
    .sqg_stage_mask = 0x36760,
    .has_wgps = true,
    .acquire_size_high = 0xffffff,
    .acquire_has_gcr = true,
    .filters_repeated_writes = true,
    .never_sends_stop = true,
    .zeroes_narrow_counters = true,
};
