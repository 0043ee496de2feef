/* Figures that no sum shows: a percentile or the worst of frames, and the time to create pipelines.
 * Limits name them as they name counters, and docs/ci.md lists them. */
#ifndef GTALLY_RUN_SUMMARY_STUTTER_H
#define GTALLY_RUN_SUMMARY_STUTTER_H

#include "run/frame_range.h"

typedef enum gtally_stutter_source {
    GTALLY_STUTTER_FRAME_TIME,
    GTALLY_STUTTER_FRAME_GPU_TIME,
    GTALLY_STUTTER_CREATION_TIME
} gtally_stutter_source;

typedef struct gtally_stutter_figure {
    const char *name;
    gtally_stutter_source source;
    double percentile; /* of frames; 100 is the worst */
} gtally_stutter_figure;

/* False if `name` is none, such as "frame.time.p99". The figure points to it. */
bool gtally_parse_stutter_figure(const char *name, gtally_stutter_figure *figure);

/* In nanoseconds, for the device that has the most frames. Pipelines count whichever frame they
 * were created in. */
gtally_status gtally_run_stutter(const gtally_run *run, uint32_t repeat, gtally_frame_range frames,
                                 const gtally_stutter_figure *figure, gtally_value *value,
                                 gtally_error *error);

#endif
