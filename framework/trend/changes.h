/* Where a history's figures stepped or crept, and what work came or went. docs/trend.md has the
 * rules. */
#ifndef GTALLY_TREND_CHANGES_H
#define GTALLY_TREND_CHANGES_H

#include "trend/history.h"

#define GTALLY_TREND_METHOD \
    "PELT, confirmed by Mann-Whitney, Mann-Kendall or t tests with Bonferroni's correction"
#define GTALLY_FALSE_ALARM 0.01  /* the chance of any in a whole report */
#define GTALLY_LEAST_CHANGE 0.01 /* of a noisy figure, as a share of it, by default */

typedef enum gtally_change_kind {
    GTALLY_CHANGE_STEP,
    GTALLY_CHANGE_CREEP,
    GTALLY_CHANGE_ADDED,
    GTALLY_CHANGE_REMOVED
} gtally_change_kind;

const char *gtally_change_kind_name(gtally_change_kind kind);

typedef struct gtally_history_change {
    const gtally_history_figure *figure;
    gtally_change_kind kind;
    uint32_t from; /* the last run that is as it was before */
    uint32_t to;   /* the first that has all of the change */
    double before; /* 0 for work that was not there */
    double after;
    double total_share;  /* of the adapter's total before it; NaN if the counter does not add up */
    uint32_t conditions; /* a bit for each that changed too */
    bool exact;
    bool shader_changed;
    bool is_inherited; /* a label's, of which one thing inside it has nearly all */
} gtally_history_change;

/* What was learnt of an adapter's total time in one setup. */
typedef struct gtally_total_time {
    const gtally_history_figure *figure;
    uint32_t run_count;
    uint32_t last_run;
    double noise;      /* as a share; NaN if the runs are too few */
    double last_share; /* by which the last run is off the level before it; 0 if within the noise */
} gtally_total_time;

/* Starts zeroed. The history must outlive it. Release it even after a failure. */
typedef struct gtally_history_changes {
    const gtally_run_history *history;
    double least_change;
    /* Times, then other counters; of each, the greatest share of the total first. */
    GTALLY_ARRAY(gtally_history_change) list;
    GTALLY_ARRAY(gtally_total_time) total_times;
    uint32_t changing_conditions; /* a bit for each that differs between most neighbours */
} gtally_history_changes;

gtally_status gtally_find_changes(const gtally_run_history *history, double least_change,
                                  gtally_history_changes *changes, gtally_error *error);
void gtally_history_changes_release(gtally_history_changes *changes);

static inline bool gtally_is_time(const gtally_history_figure *figure)
{
    return strcmp(figure->unit, "ns") == 0;
}

#endif
