/* One run of the workload, under both the measuring layer and the inspecting one. */
#ifndef GTALLY_EXPERIMENT_TRIAL_RUN_H
#define GTALLY_EXPERIMENT_TRIAL_RUN_H

#include "experiment/study.h"
#include "util/scratch.h"

typedef struct gtally_trial_run {
    const gtally_measurement *measurement; /* its schedule is ignored */
    const char *tool;
    const gtally_experiment_info *experiment;

    /* Set by running it. */
    gtally_scratch folder; /* the tool's */
    gtally_run *run;       /* if it ended well */
    bool changed;          /* the layer found something to change */
} gtally_trial_run;

/* The tool's notes go to the study. Release the run whatever the ending. */
gtally_ending gtally_trial_run_start(gtally_trial_run *self, const gtally_study_request *request,
                                     gtally_study *study, gtally_outcome *outcome);
void gtally_trial_run_release(gtally_trial_run *self);

#endif
