#include "common/direct/generation.h"

const direct_rules amd_this_direct_rules = {
    .counter_clock = {0x37390, 1, 0},
    .sqg_events = {0x31100, 0xc362c688, 0xc062c688}, /* SPI_CONFIG_CNTL */
    .has_wgps = true,
    .acquire_size_high = 0xff,
    .acquire_has_gcr = true,
    .filters_repeated_writes = true,
    .never_stops_sq = true,
};
