/* Chooses which neighbouring events share a timestamp, since one for each would halve the speed of
 * a program whose events take microseconds.
 *
 * Events with the same work hash are alike, and alike neighbours are a run. A device's first events
 * and its long ones are each timed. Of the rest, runs are timed at random, the more often the
 * longer they take, for about a hundredth of the GPU's time. run/import/estimates.h works out from
 * these what the others took. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SHARING_H
#define GTALLY_VULKAN_PROFILER_LAYER_RECORDER_SHARING_H

#include "records/format.h"

#include <stdatomic.h>

enum { GTALLY_WORK_HISTORIES = 8192, GTALLY_PIPELINE_USE_WORDS = 2048 };

/* Work whose hashes collide shares one, which only changes how often it is timed. */
typedef struct gtally_work_history {
    _Atomic float run_ns; /* both are moving averages, and 0 until a run has been timed */
    _Atomic float event_ns;
    atomic_uint timed_runs;
} gtally_work_history;

/* A device's. Any thread. */
typedef struct gtally_timestamp_budget {
    float price_ns; /* the GPU time that pays for one timestamp */
    _Atomic int64_t credit_ns;
    atomic_int first_events_left;
    _Atomic uint64_t next_seed;
    atomic_uint used_pipelines[GTALLY_PIPELINE_USE_WORDS]; /* a bit for each */
    gtally_work_history histories[GTALLY_WORK_HISTORIES];
} gtally_timestamp_budget;

/* For a zeroed budget. */
void gtally_timestamp_budget_init(gtally_timestamp_budget *budget, double timestamp_cost_ns);

/* One thread at a time tells it of each time that was measured. `run_length` is the number of its
 * events if they were all alike, and else 0. */
void gtally_timestamp_budget_learn(gtally_timestamp_budget *budget, uint32_t work_hash,
                                   uint32_t run_length, double time_ns);

/* True once for each pipeline. That use is always timed, since it may include compiling. */
bool gtally_is_first_use(gtally_timestamp_budget *budget, uint32_t pipeline);

/* How a command buffer that is being recorded stands to the window. */
typedef enum gtally_nearness {
    GTALLY_IN_WINDOW,
    GTALLY_NEAR_WINDOW, /* it may open before the buffer is submitted */
    GTALLY_FAR_FROM_WINDOW
} gtally_nearness;

typedef enum gtally_timed_unit {
    GTALLY_TIMES_NOTHING,
    GTALLY_TIMES_RUN,
    GTALLY_TIMES_EVENT
} gtally_timed_unit;

/* One command buffer's, while it is being recorded. */
typedef struct gtally_sharing {
    gtally_timestamp_budget *budget;
    bool may_run_again;
    gtally_nearness nearness;
    uint64_t random_state;
    uint64_t weighted_events;
    /* Of the latest event. */
    float price_ns;
    uint32_t work_hash;
    gtally_timed_unit timed;
} gtally_sharing;

void gtally_sharing_begin(gtally_sharing *sharing, gtally_timestamp_budget *budget,
                          bool may_run_again, gtally_nearness nearness);

/* For each event in turn: whether it goes without a timestamp at `place`, before it. */
bool gtally_sharing_admits(gtally_sharing *sharing, uint32_t work_hash, bool is_first_use,
                           gtally_timestamp_place place);

#endif
