/* A cursor over what one queue did in one recording. */
#ifndef GTALLY_RUN_READ_TRACK_H
#define GTALLY_RUN_READ_TRACK_H

#include "run/read/contents.h"

typedef struct gtally_track_submit {
    uint64_t number;
    uint64_t frame;
    uint64_t submit_ns;
    uint32_t flags;
} gtally_track_submit;

/* Its ids are in range, and `raw` has all the columns of its pass. */
typedef struct gtally_track_sample {
    uint64_t position;
    uint64_t end_position;
    uint32_t label;
    uint32_t pipeline;
    uint32_t command;
    uint32_t pass;
    uint16_t quality;
    bool first_use;
    uint64_t start_ns;
    uint64_t duration_ns;
    uint64_t margin_ns;
    uint64_t compile_ns;
    const gtally_pass *columns; /* NULL if the plan has no such pass */
    const void *raw;
    uint64_t series_quality; /* see run/series/quality.h */
} gtally_track_sample;

typedef struct gtally_track {
    /* Set these before opening it. */
    const gtally_run *run;
    const gtally_plan *plan;
    int64_t recording;
    int64_t queue;

    bool has_submit;
    bool has_sample; /* within that submit */
    gtally_track_submit submit;
    gtally_track_sample sample;

    sqlite3_stmt *submits;
    sqlite3_stmt *samples;
    int64_t next_sample; /* the id that `samples` gives next; -1 before it starts */
    int64_t samples_left;
} gtally_track;

/* Goes to the first submit. Close the track even if this fails. */
gtally_status gtally_track_open(gtally_track *track, gtally_error *error);
void gtally_track_close(gtally_track *track);

/* Goes to the first sample of the next submit. */
gtally_status gtally_track_next_submit(gtally_track *track, gtally_error *error);
gtally_status gtally_track_next_sample(gtally_track *track, gtally_error *error);

/* The number of its last submit, or -1. */
gtally_status gtally_track_last_submit(const gtally_track *track, int64_t *number,
                                       gtally_error *error);

#endif
