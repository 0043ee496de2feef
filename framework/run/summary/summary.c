#include "records/totals.h"
#include "run/summary/frames.h"
#include "run/summary/limit.h"
#include "util/error.h"
#include "util/median.h"

#include <math.h>
#include <stdlib.h>

bool gtally_run_has_only_totals(const gtally_run *run)
{
    return run->commands.count == 2 && strcmp(run->commands.items[1].kind, GTALLY_TOTALS_KIND) == 0;
}

/* NaN for NULL. */
static double figure_at(sqlite3_stmt *row, int column)
{
    const double number = sqlite3_column_double(row, column);
    return sqlite3_column_type(row, column) == SQLITE_NULL || isinf(number) ? NAN : number;
}

static gtally_status read_wall_time(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    ((gtally_run_summary *)user_data)->figures[GTALLY_FIGURE_WALL_NS] = figure_at(row, 0);
    return GTALLY_OK;
}

static gtally_status read_overhead(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    gtally_run_summary *summary = user_data;
    summary->figures[GTALLY_FIGURE_ADDED_NS] = figure_at(row, 0);
    summary->added_is_bound = sqlite3_column_int(row, 1);
    summary->added_is_taken_out = sqlite3_column_int(row, 2);
    return GTALLY_OK;
}

static gtally_status read_totals(const gtally_activity *activity, gtally_run_summary *summary,
                                 gtally_error *error)
{
    const gtally_run *run = activity->run;
    gtally_status status = GTALLY_OK;
    if (gtally_run_has(run, "recordings", "wall_ns"))
        status = gtally_run_select(
            run, "SELECT nullif(max(wall_ns), 0) FROM recordings WHERE" GTALLY_IN_LAUNCH,
            activity->launch, read_wall_time, summary, error);
    if (status == GTALLY_OK && gtally_run_has(run, "overheads", NULL))
        status = gtally_run_select(
            run,
            "SELECT sum(added_ns * 1.0), max(is_bound AND added_ns), max(is_taken_out)"
            " FROM overheads JOIN recordings ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH,
            activity->launch, read_overhead, summary, error);
    return status;
}

static void summarize_work(const gtally_activity *activity, bool is_whole,
                           gtally_run_summary *summary)
{
    double *figures = summary->figures;
    const double active_ns = (double)gtally_period_ns(activity->active);
    const double taken_out_ns = summary->added_is_taken_out ? figures[GTALLY_FIGURE_ADDED_NS] : 0;
    const double busy_ns =
        fmin(active_ns, gtally_time_in(activity, GTALLY_STATE_BUSY, activity->active) +
                            fmax(0, taken_out_ns - activity->bridged_ns));
    figures[GTALLY_FIGURE_ACTIVE_NS] = active_ns;
    figures[GTALLY_FIGURE_BUSY_NS] = busy_ns;
    figures[GTALLY_FIGURE_BUSY_SHARE] = busy_ns / active_ns;
    if (activity->gpu_ns > 0 && !isnan(figures[GTALLY_FIGURE_ADDED_NS]))
        figures[GTALLY_FIGURE_ADDED_SHARE] =
            fmin(figures[GTALLY_FIGURE_ADDED_NS] / (activity->gpu_ns + taken_out_ns), 1);
    if (is_whole && !activity->has_untimed_work && !activity->run->facts.chosen_pipelines) {
        figures[GTALLY_FIGURE_IDLE_SHARE] = 1 - busy_ns / active_ns;
        gtally_find_limit(activity, summary);
    }
}

static gtally_status summarize_launch(gtally_run *run, const gtally_launch *launch,
                                      gtally_run_summary *summary, gtally_error *error)
{
    gtally_activity activity = {.run = run, .launch = {launch->repeat, launch->pass}};
    gtally_status status = read_totals(&activity, summary, error);
    if (gtally_run_has_only_totals(run))
        return status;
    if (status == GTALLY_OK)
        status = gtally_activity_read(&activity, summary->added_is_taken_out, error);
    if (status == GTALLY_OK && activity.has_calls) {
        for (unsigned kind = 0; kind < GTALLY_CALL_KIND_COUNT; kind++)
            summary->figures[GTALLY_FIGURE_SUBMITS_NS + kind] = activity.call_ns[kind];
        summary->figures[GTALLY_FIGURE_LAYER_NS] = activity.layer_ns;
    }
    if (status == GTALLY_OK && gtally_period_ns(activity.active))
        summarize_work(&activity, !launch->lost_events, summary);
    if (status == GTALLY_OK)
        status = gtally_summarize_frames(&activity, summary, error);
    gtally_activity_release(&activity);
    return status;
}

static int by_worst_frame(const void *left, const void *right)
{
    const uint64_t a = ((const gtally_run_summary *)left)->worst_frame.duration_ns;
    const uint64_t b = ((const gtally_run_summary *)right)->worst_frame.duration_ns;
    return (a > b) - (a < b);
}

static gtally_cause agreed_limit(const gtally_run_summary *repeats, size_t count)
{
    gtally_cause limit = GTALLY_CAUSE_UNKNOWN;
    size_t votes = 0;
    for (size_t i = 0; i < count; i++) {
        if (!repeats[i].limit)
            continue;
        const bool differs = votes++ && repeats[i].limit != limit;
        if (differs && (limit > GTALLY_CAUSE_PROGRAM || repeats[i].limit > GTALLY_CAUSE_PROGRAM))
            return GTALLY_CAUSE_UNKNOWN;
        limit = differs ? GTALLY_CAUSE_PROGRAM : repeats[i].limit;
    }
    return votes > count / 2 ? limit : GTALLY_CAUSE_UNKNOWN;
}

static bool combine(gtally_run_summary *repeats, size_t count, gtally_run_summary *summary)
{
    double *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return false;
    qsort(repeats, count, sizeof *repeats, by_worst_frame);
    *summary = repeats[count / 2];
    summary->limit = agreed_limit(repeats, count);
    for (unsigned figure = 0; figure < GTALLY_FIGURE_COUNT; figure++) {
        size_t known = 0;
        for (size_t i = 0; i < count; i++) {
            if (!isnan(repeats[i].figures[figure]))
                numbers[known++] = repeats[i].figures[figure];
        }
        summary->figures[figure] = known == count ? gtally_median_of(numbers, count) : NAN;
    }
    free(numbers);
    return true;
}

gtally_status gtally_run_summarize(gtally_run *run, int64_t repeat, gtally_run_summary *summary,
                                   gtally_error *error)
{
    *summary = (gtally_run_summary){0};
    for (unsigned figure = 0; figure < GTALLY_FIGURE_COUNT; figure++)
        summary->figures[figure] = NAN;
    gtally_status status = GTALLY_OK;
    GTALLY_ARRAY(gtally_run_summary) repeats = {0};
    for (uint32_t i = 0; status == GTALLY_OK && i < run->facts.repeat_count; i++) {
        if (repeat == GTALLY_ALL_REPEATS ? !gtally_run_repeat_counts(run, i) : repeat != i)
            continue;
        const gtally_launch *launch;
        status = gtally_run_timed_launch(run, i, &launch, error);
        if (status == GTALLY_OK && launch)
            status = GTALLY_APPEND(&repeats, *summary)
                         ? summarize_launch(run, launch, &repeats.items[repeats.count - 1], error)
                         : GTALLY_FAIL_MEMORY(error);
    }
    if (status == GTALLY_OK && repeats.count && !combine(repeats.items, repeats.count, summary))
        status = GTALLY_FAIL_MEMORY(error);
    free(repeats.items);
    return status;
}
