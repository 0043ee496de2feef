/* The plugin's counter table: what CUPTI's activity records give, and the metrics of a kernel that
 * is replayed. */
#ifndef NVIDIA_CUDA_COUNTERS_H
#define NVIDIA_CUDA_COUNTERS_H

#include "metrics/catalog.h"
#include "metrics/portable.h"

#define PLUGIN_NAME "cuda"

/* Each sampler has one block, of the same index. The last stands for metrics that the chip lacks.
 */
enum { ACTIVITY_SAMPLER, KERNEL_REPLAY_SAMPLER, LACKING_SAMPLER, CUDA_SAMPLER_COUNT };

/* The ids of the activity block's events. */
typedef enum activity_value {
    VALUE_ELAPSED,
    VALUE_DURATION,
    VALUE_THREADS,
    VALUE_GROUPS,
    VALUE_BYTES,
    VALUE_REGISTERS,
    VALUE_SHARED_BYTES,
    VALUE_OCCUPANCY,
    ACTIVITY_VALUE_COUNT
} activity_value;

/* Zero it, and set up `catalog`. */
struct gtally_source {
    metric_catalog catalog;
    gtally_counter_table table; /* with no size until it is filled in */
    gtally_block_info blocks[CUDA_SAMPLER_COUNT];
    gtally_block_event events[ACTIVITY_VALUE_COUNT];
    gtally_counter_info counters[ACTIVITY_VALUE_COUNT + PORTABLE_COUNT + DERIVED_COUNT];
};

extern const gtally_ext_counters cuda_counters_extension;

#endif
