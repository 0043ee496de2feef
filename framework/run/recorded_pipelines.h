/* A run's pipelines, ready to be profiled: the costliest first, and those that never ran last. */
#ifndef GTALLY_RUN_RECORDED_PIPELINES_H
#define GTALLY_RUN_RECORDED_PIPELINES_H

#include "run/run.h"
#include "util/arena.h"

#include <gputally/abi/adapters.h>
#include <gputally/pipeline.h>

/* What a run measured of one pipeline. */
typedef struct gtally_pipeline_cost {
    gtally_value time_ns;
    gtally_value time_share; /* percent */
    uint64_t events;
    uint64_t hash; /* the pipeline's */
} gtally_pipeline_cost;

/* Starts zeroed. Release the arena even after a failure. */
typedef struct gtally_recorded_pipelines {
    gtally_pipeline *pipelines;
    gtally_pipeline_cost *costs; /* NULL if the run was not sampled finely enough to tell */
    uint32_t count;
    /* That whose driver's statistics the run holds, or NULL. It lives as long as the run. */
    const gtally_adapter_info *adapter;
    gtally_arena arena;
} gtally_recorded_pipelines;

/* It is an error if the run holds none. */
gtally_status gtally_load_recorded_pipelines(gtally_run *run, gtally_recorded_pipelines *recorded,
                                             gtally_error *error);

#endif
