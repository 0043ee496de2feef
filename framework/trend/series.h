/* One figure's values in the runs of one setup, ready to be searched. */
#ifndef GTALLY_TREND_SERIES_H
#define GTALLY_TREND_SERIES_H

#include "trend/history.h"

/* Its arrays are the caller's, and have room for each run of the history. */
typedef struct gtally_figure_series {
    double *values;
    uint32_t *runs;
    uint32_t count;
    bool exact; /* every change in it is the program's */
} gtally_figure_series;

/* Missing and unreliable values are left out, as are the runs that lack the work. An exact series
 * starts with the run before the setup's first, if that measured the same work. */
void gtally_take_series(const gtally_run_history *history, const gtally_history_figure *figure,
                        uint32_t setup, gtally_figure_series *series);

/* 1 for each such run that has the work, and 0 for each that lacks it. */
void gtally_take_presence(const gtally_run_history *history, const gtally_history_work *work,
                          uint32_t setup, gtally_figure_series *series);

/* NaN for a value that is left out. Work to which a count does not apply has none of it. */
double gtally_point_number(const gtally_history_figure *figure, const gtally_history_point *point);

#endif
