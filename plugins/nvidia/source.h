/* The plugin's state for one GPU or target. It opens nothing until that is needed. */
#ifndef NVIDIA_SOURCE_H
#define NVIDIA_SOURCE_H

#include "chips.h"
#include "metrics/catalog.h"
#include "metrics/portable.h"
#include "sampling/sensors.h"

#include <gputally/abi/power.h>
#include <gputally/abi/processes.h>
#include <gputally/abi/shader.h>

/* Each sampler has one block, of the same index. */
enum { PM_SAMPLER, SENSOR_SAMPLER, REPLAY_SAMPLER, SAMPLER_COUNT };

struct gtally_source {
    const gtally_host *host;
    const known_chip *target; /* NULL for a GPU that is present */
    const char *pci_address;  /* NULL for a target */
    metric_catalog catalog;

    gtally_source_info info;
    gtally_error problems[SAMPLER_COUNT];
    gtally_counter_table table; /* with no size until it is filled in */
    gtally_sampler_info samplers[SAMPLER_COUNT];
    gtally_block_info blocks[SAMPLER_COUNT];
    gtally_block_event sensor_events[SENSOR_COUNT];
    gtally_counter_info counters[PORTABLE_COUNT + SENSOR_COUNT + DERIVED_COUNT];
};

/* Looks for the libraries, and fills in the table and `info`, the first time. */
void source_probe(gtally_source *source);

/* Major * 10 + minor; 0 if NVML cannot say. */
uint32_t source_compute_capability(const gtally_source *source);

extern const gtally_ext_counters counters_extension;
extern const gtally_ext_stream stream_extension;
extern const gtally_ext_power power_extension;
extern const gtally_ext_processes processes_extension;
extern const gtally_ext_shader shader_extension;

#endif
