/* Where a run's wall time went: the GPU's busy share, the CPU's time in Vulkan's calls, what holds
 * the program back, how long its frames took, and what measuring added. */
#ifndef GTALLY_RUN_SUMMARY_SUMMARY_H
#define GTALLY_RUN_SUMMARY_SUMMARY_H

#include "run/run.h"

/* Shares run from 0 to 1. */
typedef enum gtally_figure {
    GTALLY_FIGURE_WALL_NS,
    GTALLY_FIGURE_ACTIVE_NS,     /* from the first submit to the end of the GPU's last work */
    GTALLY_FIGURE_BUSY_NS,       /* in which any queue was at work */
    GTALLY_FIGURE_BUSY_SHARE,    /* of the active time */
    GTALLY_FIGURE_IDLE_SHARE,    /* unknown if some work is untimed, or was left out */
    GTALLY_FIGURE_WORKING_SHARE, /* the busy share in the median tenth of the GPU's work */
    /* In the order of gtally_call_kind, and summed over threads. */
    GTALLY_FIGURE_SUBMITS_NS,
    GTALLY_FIGURE_WAITS_NS,
    GTALLY_FIGURE_PRESENTS_NS,
    GTALLY_FIGURE_CREATION_NS,
    GTALLY_FIGURE_FRAMES, /* whose start and end are both known */
    GTALLY_FIGURE_MEDIAN_FRAME_NS,
    GTALLY_FIGURE_P99_FRAME_NS,
    GTALLY_FIGURE_MEDIAN_FRAME_BUSY_NS,
    GTALLY_FIGURE_ADDED_NS,    /* to the GPU's time, by measuring */
    GTALLY_FIGURE_ADDED_SHARE, /* of the GPU's time */
    GTALLY_FIGURE_LAYER_NS,    /* the layer's own part of the time in submits */
    GTALLY_FIGURE_COUNT
} gtally_figure;

/* What takes the time that the GPU is idle, or the time that a slow frame has over the median. */
typedef enum gtally_cause {
    GTALLY_CAUSE_UNKNOWN, /* there is none, or none is certain */
    GTALLY_CAUSE_CPU,     /* the program's own work */
    GTALLY_CAUSE_BLOCKED, /* its submitting threads neither run nor are in a call of Vulkan's */
    GTALLY_CAUSE_PROGRAM, /* either of those two; only as a limit */
    GTALLY_CAUSE_PRESENTING,
    GTALLY_CAUSE_CREATION,
    /* Only for frames. */
    GTALLY_CAUSE_SUBMITS,
    GTALLY_CAUSE_WAITS,
    GTALLY_CAUSE_GPU,
    GTALLY_CAUSE_COMPILING, /* by the driver, at a pipeline's first use */
    GTALLY_CAUSE_COUNT
} gtally_cause;

typedef struct gtally_worst_frame {
    uint64_t number;
    uint64_t duration_ns; /* 0 if no frame was timed */
    gtally_cause cause;
    uint64_t excess_ns; /* of the cause, over a typical frame */
    uint32_t pipeline;  /* whose time that is, or 0 */
} gtally_worst_frame;

typedef struct gtally_run_summary {
    double figures[GTALLY_FIGURE_COUNT]; /* NaN for what the run does not tell */
    gtally_cause limit;
    gtally_worst_frame worst_frame;
    bool added_is_bound;
    bool added_is_taken_out;
} gtally_run_summary;

/* Whether its program showed no events, as in records/totals.h. Its summary has only the wall time.
 */
bool gtally_run_has_only_totals(const gtally_run *run);

enum { GTALLY_ALL_REPEATS = -1 };

/* Of the first pass that has times. Over all repeats, figures are medians, the worst frame is the
 * median of the worst, and a limit is one that most repeats have and none contradicts. */
gtally_status gtally_run_summarize(gtally_run *run, int64_t repeat, gtally_run_summary *summary,
                                   gtally_error *error);

#endif
