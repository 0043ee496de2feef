#include "trend/series.h"

#include "trend/statistics/moves.h"

#include <math.h>

/* A change may be reverted, twice. What comes back more often varies by itself. */
enum { MOST_RETURNS = 2 };

double gtally_point_number(const gtally_history_figure *figure, const gtally_history_point *point)
{
    if (point->missing == GTALLY_MISSING_NOT_APPLICABLE && gtally_unit_adds_up(figure->unit))
        return 0;
    return point->missing || (point->quality & GTALLY_UNRELIABLE) || !isfinite(point->number)
               ? NAN
               : point->number;
}

static bool leads_into(const gtally_run_history *history, uint32_t run, uint32_t setup)
{
    const gtally_history_run *runs = history->runs.items;
    return run + 1 == setup &&
           !(gtally_differing_conditions(&runs[run].conditions, &runs[setup].conditions) &
             GTALLY_SAME_WORK_CONDITIONS);
}

static void add_value(gtally_figure_series *series, uint32_t run, double value)
{
    series->runs[series->count] = run;
    series->values[series->count++] = value;
}

static void take_values(const gtally_run_history *history, const gtally_history_figure *figure,
                        uint32_t setup, bool exact, gtally_figure_series *series)
{
    *series = (gtally_figure_series){series->values, series->runs, .exact = exact};
    bool is_repeated = true;
    for (size_t i = 0; i < figure->points.count; i++) {
        const gtally_history_point *point = &figure->points.items[i];
        const gtally_history_run *run = &history->runs.items[point->run];
        const double number = gtally_point_number(figure, point);
        if (isnan(number) ||
            (run->setup != setup && !(exact && leads_into(history, point->run, setup))))
            continue;
        add_value(series, point->run, number);
        series->exact &= !point->varies && !(point->quality & GTALLY_ESTIMATED);
        is_repeated &= run->repeats > 1;
    }
    /* With one repeat, only the history can show that the program does the same each time. */
    uint32_t unchanged = 0;
    for (uint32_t i = 1; i < series->count; i++)
        unchanged += series->values[i] == series->values[i - 1];
    if (series->exact && !is_repeated)
        series->exact = 2 * unchanged + 2 >= series->count &&
                        gtally_count_returns(series->values, series->count) <= MOST_RETURNS;
}

void gtally_take_series(const gtally_run_history *history, const gtally_history_figure *figure,
                        uint32_t setup, gtally_figure_series *series)
{
    take_values(history, figure, setup, figure->repeatable, series);
    if (figure->repeatable && !series->exact)
        take_values(history, figure, setup, false, series);
}

void gtally_take_presence(const gtally_run_history *history, const gtally_history_work *work,
                          uint32_t setup, gtally_figure_series *series)
{
    const gtally_history_figure *events = work->figures.items[0];
    size_t next = 0;
    series->count = 0;
    for (uint32_t run = 0; run < history->runs.count; run++) {
        const bool is_present =
            next < events->points.count && events->points.items[next].run == run;
        next += is_present;
        if (history->runs.items[run].setup == setup || leads_into(history, run, setup))
            add_value(series, run, is_present);
    }
    series->exact = gtally_count_returns(series->values, series->count) <= MOST_RETURNS + 1;
}
