/* Running a workload as it is and under each experiment, in turns, so that drift hits all alike. */
#ifndef GTALLY_EXPERIMENT_STUDY_H
#define GTALLY_EXPERIMENT_STUDY_H

#include "experiment/offers.h"
#include "experiment/replacement.h"
#include "experiment/survey.h"
#include "launch/measurement.h"

typedef struct gtally_study_request {
    /* With plans for gpu.time, and no writer. Its repeats and warm-ups are each experiment's. */
    gtally_measurement timing;
    gtally_context *context;
    const gtally_offers *offers;
    gtally_event_choice skipped;
    gtally_event_choice replaced;
    gtally_replacement replacement;
} gtally_study_request;

typedef enum gtally_trial_state {
    GTALLY_TRIAL_DONE,
    GTALLY_TRIAL_NOT_APPLICABLE,
    GTALLY_TRIAL_FAILED
} gtally_trial_state;

/* One experiment. Its place in the study is its column in the subjects' findings. */
typedef struct gtally_trial {
    gtally_offer offer;
    gtally_trial_state state;
    const char *reason; /* unless it is done */
} gtally_trial;

/* Starts zeroed. Release it even after a failure. */
typedef struct gtally_study {
    gtally_trial *trials; /* the baseline, and then one for each offer */
    size_t trial_count;
    uint32_t repeats;
    gtally_subjects subjects;
    gtally_draw_survey survey;
    const char *adapter;
    GTALLY_ARRAY(const char *) notes;
    gtally_arena arena;
    bool was_refused; /* the user's choice of events does not fit the workload */
} gtally_study;

/* An experiment that fails is marked, and the others go on. There are results only if it ends well.
 */
void gtally_study_run(const gtally_study_request *request, gtally_study *study,
                      gtally_outcome *outcome);
void gtally_study_release(gtally_study *study);

/* Unless it has the same one. */
void gtally_study_note(gtally_study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
