/* What a run knows of its pipelines beyond their counters: their facts, and the sizes at which they
 * ran. An older run knows neither. */
#ifndef GTALLY_RUN_DETAILS_H
#define GTALLY_RUN_DETAILS_H

#include "run/run.h"
#include "util/array.h"

typedef struct gtally_pipeline_fact {
    const char *name; /* both live as long as the run */
    const char *value;
} gtally_pipeline_fact;

typedef struct gtally_grid_cost {
    uint64_t size[3]; /* as the table `grids` has it; all 0 for the other sizes together */
    double events;
    double time_ns; /* of them all; 0 if they were not timed */
} gtally_grid_cost;

typedef struct gtally_pipeline_details {
    GTALLY_ARRAY(gtally_pipeline_fact) facts;
    GTALLY_ARRAY(gtally_grid_cost) grids; /* the costliest first, and the other sizes last */
} gtally_pipeline_details;

/* Gives one for each of the run's pipelines, with the grids of one repeat. Release them even if
 * this fails. */
gtally_status gtally_run_details(gtally_run *run, uint32_t repeat,
                                 gtally_pipeline_details **details, gtally_error *error);
void gtally_run_details_release(const gtally_run *run, gtally_pipeline_details *details);

#endif
