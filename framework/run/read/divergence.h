/* Telling where a pass parts from the one that leads. */
#ifndef GTALLY_RUN_READ_DIVERGENCE_H
#define GTALLY_RUN_READ_DIVERGENCE_H

#include "run/read/join.h"

typedef struct gtally_divergence {
    uint64_t submit;
    uint64_t position;
    /* What each has there; NULL for nothing. */
    const gtally_track_sample *led;
    const gtally_track_sample *followed;
} gtally_divergence;

/* Whether two samples that cover a common event can be the same work. */
bool gtally_same_work(const gtally_run *run, const gtally_track_sample *a,
                      const gtally_track_sample *b);

/* Only a strand's first divergence is listed, and only the run's first few. */
gtally_status gtally_note_divergence(const gtally_join *join, gtally_strand *strand,
                                     const gtally_divergence *divergence, gtally_error *error);

#endif
