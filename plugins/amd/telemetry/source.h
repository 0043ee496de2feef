/* The plugin's state for one card, with the counter table that it makes from the probes. */
#ifndef AMD_TELEMETRY_SOURCE_H
#define AMD_TELEMETRY_SOURCE_H

#include "probe.h"

#include <gputally/abi/power.h>
#include <gputally/abi/processes.h>
#include <gputally/abi/stream.h>

enum { MAX_FORMULA_BYTES = 64 };

/* Sampler i and block i are probe i, and an event's id is its reading's index. */
struct gtally_source {
    const gtally_host *host;
    amd_card card;
    bool is_target;
    gtally_counter_table table;
    gtally_sampler_info samplers[PROBE_COUNT];
    gtally_error problems[PROBE_COUNT];
    gtally_block_info blocks[PROBE_COUNT];
    gtally_block_event events[PROBE_COUNT][MAX_READINGS];
    char formulas[PROBE_COUNT][MAX_READINGS][MAX_FORMULA_BYTES];
    gtally_counter_info counters[PROBE_COUNT * MAX_READINGS + 1];
};

/* `card` is NULL for the target. Gives NULL when memory runs out. Release it with free(). */
gtally_source *source_create(const gtally_host *host, const amd_card *card);

extern const gtally_ext_stream stream_extension;
extern const gtally_ext_power power_extension;
extern const gtally_ext_processes processes_extension;

#endif
