/* A first run lists the workload's draws, so that later runs can be told which to skip and which
 * shader to replace. This joins its draw records (records/experiment.h) to its events. */
#ifndef GTALLY_EXPERIMENT_SURVEY_H
#define GTALLY_EXPERIMENT_SURVEY_H

#include "experiment/choice.h"
#include "experiment/subjects.h"

/* Starts zeroed but for the choices. Release it even after a failure. */
typedef struct gtally_draw_survey {
    const gtally_event_choice *skipped; /* either may be NULL */
    const gtally_event_choice *replaced;

    uint64_t frames;
    GTALLY_ARRAY(uint64_t) fingerprints; /* to skip: sorted, each once */
    uint64_t also_skipped;               /* events that were not chosen, but have one of those */
    uint64_t replaced_hash;              /* 0 if no chosen event has a shader of that stage */
    /* Two pipelines with different shaders of that stage, or "" if there is only one. */
    char rivals[2][128];
    bool is_incomplete; /* an event had no draw record, so no subject's pixels can be trusted */
} gtally_draw_survey;

/* Also gives the subjects their pixels. */
gtally_status gtally_draw_survey_read(gtally_draw_survey *survey, const char *folder,
                                      gtally_run *run, gtally_subjects *subjects,
                                      gtally_error *error);
void gtally_draw_survey_release(gtally_draw_survey *survey);

#endif
