/* One run of the workload, under both the profiler layer and the inspector layer. */
#ifndef GTALLY_EXPERIMENT_TRIAL_RUN_H
#define GTALLY_EXPERIMENT_TRIAL_RUN_H

#include "experiment/survey.h"
#include "launch/measurement.h"
#include "util/scratch.h"

#include <gputally/abi/experiments.h>
#include <gputally/pipeline.h>

typedef struct gtally_trial_run {
    const gtally_measurement *measurement; /* its schedule is ignored */
    const char *tool;
    const gtally_experiment_info *experiment;
    const gtally_draw_survey *survey; /* which events to skip, and which shader to replace */
    const gtally_pipeline_stage *replacement;                                /* may be NULL */
    void (*warn)(void *user_data, const char *experiment, const char *text); /* the tool's notes */
    void *user_data;

    /* Set by running it. */
    gtally_scratch folder; /* the tool's */
    gtally_run *run;       /* if it ended well */
    bool changed;          /* the layer found something to change */
} gtally_trial_run;

/* Release the run whatever the ending. */
gtally_ending gtally_trial_run_start(gtally_trial_run *self, gtally_outcome *outcome);
void gtally_trial_run_release(gtally_trial_run *self);

#endif
