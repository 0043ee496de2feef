#include "trend/changes.h"

#include "trend/ranking.h"
#include "trend/series.h"
#include "trend/statistics/moves.h"
#include "trend/statistics/pelt.h"
#include "util/error.h"
#include "util/median.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* A noisy step may be placed this many runs off. */
enum { PLACE_SLACK = 2 };
/* Before a program draws its scene. */
enum { MOST_FRAMES_LACKING = 2 };
/* In standard deviations. */
static const double far_off = 5;
/* A noisy figure may seem to follow the number of frames this much more closely than it can. */
static const double frames_slack = 1.25;

enum { PARTS, TOTALS };

typedef struct change_finder {
    gtally_history_changes *changes;
    const gtally_run_history *history;
    gtally_figure_series series;
    gtally_segments segments;
    gtally_moves moves;
    uint64_t noisy_counts[2]; /* of series: the parts' and the totals' */
} change_finder;

const char *gtally_change_kind_name(gtally_change_kind kind)
{
    static const char *const names[] = {[GTALLY_CHANGE_STEP] = "step",
                                        [GTALLY_CHANGE_CREEP] = "creep",
                                        [GTALLY_CHANGE_ADDED] = "added",
                                        [GTALLY_CHANGE_REMOVED] = "removed"};
    return names[kind];
}

static const gtally_conditions *conditions_at(const change_finder *finder, uint32_t place)
{
    return &finder->history->runs.items[finder->series.runs[place]].conditions;
}

/* What changes at nearly every run explains nothing. */
static uint32_t coinciding(const change_finder *finder, uint32_t place)
{
    return gtally_differing_conditions(conditions_at(finder, place - 1),
                                       conditions_at(finder, place)) &
           ~finder->changes->changing_conditions;
}

static uint32_t find_changing_conditions(const gtally_run_history *history)
{
    uint32_t changing = 0;
    for (int condition = 0; condition < GTALLY_CONDITIONS; condition++) {
        size_t changes = 0;
        for (size_t i = 1; i < history->runs.count; i++)
            changes += strcmp(history->runs.items[i - 1].conditions.texts[condition],
                              history->runs.items[i].conditions.texts[condition]) != 0;
        changing |= (uint32_t)(changes > 1 && 2 * changes >= history->runs.count) << condition;
    }
    return changing;
}

/* Work that is done once is shared among more frames in a longer run, and so is the lack of work
 * in the first frames. That says nothing where the frames are as many as fit a given time. */
static bool follows_frames(const change_finder *finder, gtally_move move, uint32_t from,
                           uint32_t to)
{
    const double frames_before = conditions_at(finder, from)->frames;
    const double frames_after = conditions_at(finder, to)->frames;
    if (frames_before == frames_after ||
        (finder->changes->changing_conditions & 1U << GTALLY_CONDITION_FRAMES))
        return false;
    const double lacking = fmin(MOST_FRAMES_LACKING, fmin(frames_before, frames_after) / 4);
    const double if_done_once = log(frames_before / frames_after);
    const double if_started_late =
        log((1 - lacking / frames_after) / (1 - lacking / frames_before));
    const double change = log(move.after / move.before);
    const double most = finder->series.exact ? 1 + 1e-9 : frames_slack;
    return fmax(change / if_done_once, change / if_started_late) <= most;
}

static bool has_shader_change(const gtally_history_figure *figure, uint32_t from, uint32_t to)
{
    for (size_t i = gtally_point_from(figure, from + 1);
         i < figure->points.count && figure->points.items[i].run <= to; i++) {
        if (figure->points.items[i].shader_changed)
            return true;
    }
    return false;
}

static bool add_moves(change_finder *finder, const gtally_history_figure *figure)
{
    const gtally_figure_series *series = &finder->series;
    for (size_t i = 0; i < finder->moves.count; i++) {
        const gtally_move move = finder->moves.items[i];
        const uint32_t slack = series->exact ? 0 : PLACE_SLACK;
        if (gtally_unit_adds_up(figure->unit) &&
            follows_frames(finder, move, MAX(move.from, slack) - slack,
                           MIN(move.to + slack, series->count - 1)))
            continue;
        const gtally_history_change change = {
            figure,
            move.creeps ? GTALLY_CHANGE_CREEP : GTALLY_CHANGE_STEP,
            series->runs[move.from],
            series->runs[move.to],
            move.before,
            move.after,
            .conditions = move.creeps ? 0 : coinciding(finder, move.to),
            .exact = series->exact,
            .shader_changed =
                has_shader_change(figure, series->runs[move.from], series->runs[move.to])};
        if (!GTALLY_APPEND(&finder->changes->list, change))
            return false;
    }
    return true;
}

static bool add_total_time(change_finder *finder, const gtally_history_figure *figure)
{
    const gtally_figure_series *series = &finder->series;
    const gtally_segments *segments = &finder->segments;
    const double share =
        series->values[series->count - 1] / segments->list.items[segments->list.count - 1].last - 1;
    const bool is_off = fabs(log1p(share)) > far_off * segments->noise &&
                        fabs(share) >= finder->changes->least_change;
    return GTALLY_APPEND(&finder->changes->total_times,
                         (gtally_total_time){figure, series->count, series->runs[series->count - 1],
                                             segments->noise, is_off ? share : 0});
}

static bool count_noisy(change_finder *finder, const gtally_history_figure *figure)
{
    finder->noisy_counts[figure->work->parent ? PARTS : TOTALS] += !finder->series.exact;
    return true;
}

/* The totals get half of the chance of a false alarm, so that a thousand small rows do not blind
 * the search to them. */
static bool search_series(change_finder *finder, const gtally_history_figure *figure)
{
    const gtally_figure_series *series = &finder->series;
    const double least_change = finder->changes->least_change;
    if (series->exact)
        return gtally_moves_of_exact(series->values, series->count, least_change, &finder->moves) &&
               add_moves(finder, figure);
    const bool is_total = !figure->work->parent;
    const double false_alarm =
        GTALLY_FALSE_ALARM / 2 / (double)finder->noisy_counts[is_total ? TOTALS : PARTS];
    return gtally_find_segments(series->values, series->count, false_alarm, &finder->segments) &&
           gtally_moves_of_segments(&finder->segments, least_change, &finder->moves) &&
           add_moves(finder, figure) &&
           (!is_total || !gtally_is_time(figure) || add_total_time(finder, figure));
}

/* Of the few runs with the work that are next to its coming or going, unless it is exact. */
static double level_near(const gtally_history_figure *figure, const gtally_figure_series *presence,
                         uint32_t place, int direction)
{
    double numbers[GTALLY_SHORTEST_SEGMENT];
    size_t count = 0;
    for (; place < presence->count && presence->values[place] != 0 &&
           count < (figure->repeatable ? 1 : GTALLY_COUNT_OF(numbers));
         place += (uint32_t)direction) {
        const size_t found = gtally_point_from(figure, presence->runs[place]);
        if (found == figure->points.count ||
            figure->points.items[found].run != presence->runs[place])
            break;
        numbers[count] = gtally_point_number(figure, &figure->points.items[found]);
        count += !isnan(numbers[count]);
    }
    return gtally_median_of(numbers, count);
}

static bool add_comings_and_goings(change_finder *finder, const gtally_history_work *work)
{
    const gtally_figure_series *presence = &finder->series;
    for (uint32_t place = 1; presence->exact && place < presence->count; place++) {
        const bool came = presence->values[place] != 0;
        for (size_t i = 0; presence->values[place - 1] != came && i < work->figures.count; i++) {
            const gtally_history_figure *figure = work->figures.items[i];
            const double level = came ? level_near(figure, presence, place, 1)
                                      : level_near(figure, presence, place - 1, -1);
            const gtally_history_change change = {figure,
                                                  came ? GTALLY_CHANGE_ADDED
                                                       : GTALLY_CHANGE_REMOVED,
                                                  presence->runs[place - 1],
                                                  presence->runs[place],
                                                  came ? 0 : level,
                                                  came ? level : 0,
                                                  .conditions = coinciding(finder, place),
                                                  .exact = figure->repeatable};
            if (gtally_unit_adds_up(figure->unit) && level > 0 &&
                !GTALLY_APPEND(&finder->changes->list, change))
                return false;
        }
    }
    return true;
}

static bool visit_series(change_finder *finder,
                         bool (*visit)(change_finder *, const gtally_history_figure *))
{
    const gtally_run_history *history = finder->history;
    for (uint32_t setup = 0; setup < history->runs.count; setup++) {
        for (size_t i = 0; history->runs.items[setup].setup == setup && i < history->figures.count;
             i++) {
            gtally_take_series(history, history->figures.items[i], setup, &finder->series);
            if (finder->series.count && !visit(finder, history->figures.items[i]))
                return false;
        }
    }
    return true;
}

static bool visit_works(change_finder *finder)
{
    const gtally_run_history *history = finder->history;
    for (uint32_t setup = 0; setup < history->runs.count; setup++) {
        for (size_t i = 0; history->runs.items[setup].setup == setup && i < history->works.count;
             i++) {
            gtally_take_presence(history, history->works.items[i], setup, &finder->series);
            if (!add_comings_and_goings(finder, history->works.items[i]))
                return false;
        }
    }
    return true;
}

gtally_status gtally_find_changes(const gtally_run_history *history, double least_change,
                                  gtally_history_changes *changes, gtally_error *error)
{
    *changes = (gtally_history_changes){history, least_change,
                                        .changing_conditions = find_changing_conditions(history)};
    change_finder finder = {changes, history,
                            .series = {.values = calloc(history->runs.count, sizeof(double)),
                                       .runs = calloc(history->runs.count, sizeof(uint32_t))}};
    const bool ok = finder.series.values && finder.series.runs &&
                    visit_series(&finder, count_noisy) && visit_series(&finder, search_series) &&
                    visit_works(&finder);
    if (ok)
        gtally_rank_changes(changes);
    free(finder.series.values);
    free(finder.series.runs);
    free(finder.segments.list.items);
    free(finder.moves.items);
    return ok ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

void gtally_history_changes_release(gtally_history_changes *changes)
{
    free(changes->list.items);
    free(changes->total_times.items);
}
