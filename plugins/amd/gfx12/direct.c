#include "common/direct/generation.h"

const direct_rules amd_this_direct_rules = {
    .sqg_events = {0x31120, 3, 0}, /* SPI_SQG_EVENT_CTL */
    .sqg_stage_mask = 0x36760,
    .has_wgps = true,
    .acquire_size_high = 0xffffff,
    .acquire_has_gcr = true,
    .filters_repeated_writes = true,
    .sqg_handshake_bit = 1 << 19, /* DISABLE_ME1PIPE3_PERF */
};
