/* Compiled once for each generation, with that generation's tables on the include path. */
#include "common/direct/generation.h"
#include "common/generation.h"
#include "common/plugin.h"
#include "common/shader/isa.h" /* the groups in instructions.inc */

#include <gputally/abi/helpers.h>

static const amd_block_row blocks[] = {
#include "blocks.inc"
};

static const amd_event_row events[] = {
#include "events.inc"
};

static const amd_counter_row counters[] = {
#include "counters.inc"
};

static const amd_chip_row chips[] = {
#include "chips.inc"
};

static const amd_device_row devices[] = {
#include "devices.inc"
};

static const amd_capture_row captures[] = {
#include "capture_blocks.inc"
};

static const amd_instruction_row instructions[] = {
#include "instructions.inc"
};

static const direct_block_row direct_blocks[] = {
#include "direct_blocks.inc"
};

static const direct_counter_row direct_counters[] = {
#include "direct_registers.inc"
};

const direct_tables amd_this_direct_tables = {direct_blocks, direct_counters,
                                              GTALLY_COUNT_OF(direct_blocks),
                                              GTALLY_COUNT_OF(direct_counters)};

const amd_tables amd_this_tables = {
    .name = AMD_GENERATION,
    .blocks = blocks,
    .events = events,
    .counters = counters,
    .chips = chips,
    .devices = devices,
    .captures = captures,
    .instructions = instructions,
    .block_count = GTALLY_COUNT_OF(blocks),
    .event_count = GTALLY_COUNT_OF(events),
    .counter_count = GTALLY_COUNT_OF(counters),
    .chip_count = GTALLY_COUNT_OF(chips),
    .device_count = GTALLY_COUNT_OF(devices),
    .capture_count = GTALLY_COUNT_OF(captures),
    .instruction_count = GTALLY_COUNT_OF(instructions),
};

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "amd-" AMD_GENERATION,
    .version = GTALLY_VERSION_TEXT,
    .description = "Hardware counters of AMD's " AMD_GENERATION " GPUs",
    .create = amd_plugin_create,
    .destroy = amd_plugin_destroy,
    .extension = amd_plugin_extension,
};
