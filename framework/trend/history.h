/* Each figure of a program over many runs. A run is matched with the one before it as `diff` would
 * match them, and only those two are open at once. Memory grows with the figures of each run, never
 * with its events. */
#ifndef GTALLY_TREND_HISTORY_H
#define GTALLY_TREND_HISTORY_H

#include "trend/conditions.h"
#include "trend/run_list.h"

/* A figure in one run: the mean over its repeats. */
typedef struct gtally_history_point {
    double number;
    uint32_t run;
    uint16_t quality;
    uint8_t missing;
    bool varies : 1;         /* between the repeats */
    bool shader_changed : 1; /* since the run before */
} gtally_history_point;

/* One counter of one piece of work. */
typedef struct gtally_history_figure {
    const struct gtally_history_work *work;
    const char *counter;
    const char *unit;
    bool repeatable;
    uint32_t number;                           /* its place among the history's */
    GTALLY_ARRAY(gtally_history_point) points; /* of the runs that have the work and the counter */
} gtally_history_figure;

/* As a comparison's item, under the names that it had last. */
typedef struct gtally_history_work {
    gtally_grouping level;
    const struct gtally_history_work *parent; /* NULL for a total */
    const char *adapter;
    const char *label;
    const char *name;
    GTALLY_ARRAY(gtally_history_figure *) figures; /* the first is its number of events or calls */
} gtally_history_work;

typedef struct gtally_history_run {
    const char *path;
    const char *name;
    const char *date;
    uint32_t repeats;
    uint32_t setup; /* the first run that has the same */
    gtally_conditions conditions;
} gtally_history_run;

typedef struct gtally_omitted_run {
    const char *path;
    const char *reason; /* names the path */
} gtally_omitted_run;

/* Starts zeroed. The list of runs must outlive it. Release it even after a failure. */
typedef struct gtally_run_history {
    GTALLY_ARRAY(gtally_history_run) runs;
    GTALLY_ARRAY(gtally_omitted_run) omitted;
    GTALLY_ARRAY(gtally_history_work *) works;     /* a parent comes before its children */
    GTALLY_ARRAY(gtally_history_figure *) figures; /* of them all */
    uint32_t adapter_count;
    bool is_per_frame; /* the runs differ in their number of frames, so what adds up is divided */
    gtally_arena arena;
} gtally_run_history;

typedef struct gtally_history_params {
    /* Opens a run with the counters that are wanted. It sets `*run` to NULL or to one to close. */
    gtally_status (*open)(void *user_data, const char *path, gtally_run **run, gtally_error *error);
    void *user_data;
    bool all_counters; /* otherwise only times and repeatable counters */
} gtally_history_params;

/* A run that is damaged, incomplete or empty is omitted. Fewer than two others are an error. */
gtally_status gtally_run_history_read(const gtally_run_list *list,
                                      const gtally_history_params *params,
                                      gtally_run_history *history, gtally_error *error);
void gtally_run_history_release(gtally_run_history *history);

/* NULL if the work has no such figure. */
const gtally_history_figure *gtally_figure_of_work(const gtally_history_work *work,
                                                   const char *counter);

/* The first point of that run or a later one; or their count. */
size_t gtally_point_from(const gtally_history_figure *figure, uint32_t run);

#endif
