/* Finds and reports the first event at which a pass diverges from the first pass, so that counters
 * of different work are never joined in silence. */
#ifndef GTALLY_RUN_READ_DIVERGENCE_H
#define GTALLY_RUN_READ_DIVERGENCE_H

#include "run/read/join.h"

typedef struct gtally_divergence {
    uint64_t submit;
    uint64_t position;
    /* What each has there; NULL for nothing. */
    const gtally_track_sample *leading;
    const gtally_track_sample *following;
} gtally_divergence;

/* Whether two samples that cover a common event can be the same work. */
bool gtally_same_work(const gtally_run *run, const gtally_track_sample *a,
                      const gtally_track_sample *b);

/* Only a pass's first divergence is listed, and only the run's first few. */
gtally_status gtally_note_divergence(const gtally_join *join, gtally_pass_cursor *cursor,
                                     const gtally_divergence *divergence, gtally_error *error);

#endif
