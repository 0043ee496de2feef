/* Puts one queue's samples on CLOCK_MONOTONIC, a submit at a time and in order. Zeroed, it is new.
 */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_COLLECT_TIMELINE_H
#define GTALLY_VULKAN_PROFILER_LAYER_COLLECT_TIMELINE_H

#include "vulkan/queries/gpu_clock.h"
#include "vulkan/queries/sampler_set.h"

typedef struct gtally_timeline {
    gtally_gpu_clock calibrated;
    gtally_gpu_clock in_use; /* for the present submit */
    uint64_t middle_ns;      /* of the time within which that ran */
    uint64_t end_ns;         /* of the latest sample */
} gtally_timeline;

typedef enum gtally_alignment {
    GTALLY_ALIGNED,
    GTALLY_UNCALIBRATED,  /* the driver cannot read both clocks */
    GTALLY_MISCALIBRATED, /* it can, and the work then falls outside the time when it ran */
} gtally_alignment;

typedef struct gtally_submit_times {
    uint64_t first_ticks; /* where its first sample starts */
    uint64_t submit_ns;
    uint64_t finished_ns;
} gtally_submit_times;

/* A submit that cannot be aligned starts as early as it could have. The family has a clock. */
gtally_alignment gtally_timeline_begin_submit(gtally_timeline *timeline,
                                              const gtally_sampler_set *set,
                                              const gtally_family_samplers *family,
                                              const gtally_submit_times *times);

void gtally_timeline_place(gtally_timeline *timeline, const gtally_span *span, uint64_t *start_ns,
                           uint64_t *end_ns);

#endif
