/* A frame is compared with the others by what happened during it. Its own GPU work would mislead:
 * that often runs, and is waited for, a frame or two later. */
#include "run/summary/frames.h"

#include "util/error.h"
#include "util/median.h"

#include <math.h>
#include <stdlib.h>

/* With fewer frames none is typical, and a frame that is less slow than this is not out of line. */
enum { FEWEST_TO_COMPARE = 3 };
static const double least_slowness = 1.2;

/* Beside the states: the whole frame, and the part in which its thread was in no call. */
enum { WHOLE = GTALLY_STATE_COUNT, BETWEEN_CALLS, MEASURE_COUNT };

typedef struct frame {
    uint64_t number;
    gtally_period period;
} frame;

typedef struct frame_list {
    GTALLY_ARRAY(frame) timed;
    frame last;
} frame_list;

static gtally_status read_frame(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    frame_list *list = user_data;
    const frame last = list->last;
    list->last = (frame){(uint64_t)sqlite3_column_int64(row, 0),
                         {last.period.end_ns, (uint64_t)sqlite3_column_int64(row, 1)}};
    const bool is_timed = last.period.end_ns && list->last.number == last.number + 1 &&
                          list->last.period.end_ns > last.period.end_ns;
    return !is_timed || GTALLY_APPEND(&list->timed, list->last) ? GTALLY_OK
                                                                : GTALLY_FAIL_MEMORY(error);
}

static double measure(const gtally_activity *activity, unsigned what, gtally_period period)
{
    if (what < GTALLY_STATE_COUNT)
        return gtally_time_in(activity, what, period);
    double time_ns = (double)gtally_period_ns(period);
    for (gtally_state state = GTALLY_STATE_SUBMITTING;
         what == BETWEEN_CALLS && state <= GTALLY_STATE_CREATING; state++)
        time_ns -= gtally_time_in(activity, state, period);
    return time_ns;
}

/* `excess_ns` has what the frame has of each measure over the median. A cause has most of it. */
static void explain(const gtally_activity *activity, gtally_period period, const double *excess_ns,
                    gtally_worst_frame *worst)
{
    static const struct {
        unsigned measure;
        gtally_cause cause;
    } suspects[] = {
        {GTALLY_STATE_CREATING, GTALLY_CAUSE_CREATION},
        /* Before the calls in which the CPU waits for it. */
        {GTALLY_STATE_BUSY, GTALLY_CAUSE_GPU},
        {GTALLY_STATE_ANY_CREATING, GTALLY_CAUSE_CREATION},
        {GTALLY_STATE_PRESENTING, GTALLY_CAUSE_PRESENTING},
        {GTALLY_STATE_WAITING, GTALLY_CAUSE_WAITS},
        {GTALLY_STATE_SUBMITTING, GTALLY_CAUSE_SUBMITS},
        {BETWEEN_CALLS, GTALLY_CAUSE_CPU},
    };
    const bool knows_calls = activity->has_calls && !activity->has_unplaced_calls;
    for (size_t i = 0; i < GTALLY_COUNT_OF(suspects) && !worst->cause; i++) {
        const double suspect_ns = excess_ns[suspects[i].measure];
        if (suspect_ns > excess_ns[WHOLE] / 2 &&
            (knows_calls || suspects[i].cause == GTALLY_CAUSE_GPU)) {
            worst->cause = suspects[i].cause;
            worst->excess_ns = (uint64_t)suspect_ns;
        }
    }
    if (worst->cause != GTALLY_CAUSE_CPU)
        return;
    const double running_ns = gtally_time_running(activity, period);
    const double not_running_ns = measure(activity, BETWEEN_CALLS, period) - running_ns;
    if (not_running_ns > (double)worst->excess_ns / 2 && running_ns < (double)worst->excess_ns)
        worst->cause = GTALLY_CAUSE_BLOCKED;
}

typedef struct culprit {
    const gtally_run *run;
    gtally_worst_frame *worst;
} culprit;

static gtally_status read_culprit(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    const culprit *found = user_data;
    gtally_worst_frame *worst = found->worst;
    const uint64_t pipeline = (uint64_t)sqlite3_column_int64(row, 0);
    const double excess_ns = fmin(sqlite3_column_double(row, 1), (double)worst->duration_ns);
    if (!pipeline || pipeline >= found->run->pipelines.count ||
        excess_ns <= (double)worst->excess_ns / 2)
        return GTALLY_OK;
    worst->pipeline = (uint32_t)pipeline;
    worst->excess_ns = (uint64_t)excess_ns;
    if (sqlite3_column_double(row, 2) > excess_ns / 2)
        worst->cause = GTALLY_CAUSE_COMPILING;
    return GTALLY_OK;
}

/* The pipeline whose time in the period ?3 to ?4 is most above its time in ?5 to ?6. A submit's
 * samples are read only if its last one ends late enough. */
#define OVERLAP(start, end) \
    "max(0, min(samples.start_ns + duration_ns, " end ") - max(samples.start_ns, " start "))"
#define MAY_OVERLAP(start, end) \
    "(submit_ns < " end " AND " start " < (SELECT start_ns + duration_ns FROM samples" \
    " WHERE id = first_sample + sample_count - 1))"
// clang-format off
#define SELECT_CULPRIT(compile_ns) \
    "SELECT pipeline, total(" OVERLAP("?3", "?4") " - " OVERLAP("?5", "?6") ")," \
    " total(min(" compile_ns ", " OVERLAP("?3", "?4") ")) FROM recordings" \
    " CROSS JOIN submits ON recording = recordings.id CROSS JOIN samples" \
    " ON samples.id BETWEEN first_sample AND first_sample + sample_count - 1" \
    " WHERE" GTALLY_IN_LAUNCH "AND (" MAY_OVERLAP("?3", "?4") " OR " MAY_OVERLAP("?5", "?6") ")" \
    " GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
// clang-format on

static gtally_status find_culprit(const gtally_activity *activity, gtally_period slow,
                                  gtally_period typical, gtally_worst_frame *worst,
                                  gtally_error *error)
{
    const int64_t arguments[] = {activity->launch[0],       activity->launch[1],
                                 (int64_t)slow.start_ns,    (int64_t)slow.end_ns,
                                 (int64_t)typical.start_ns, (int64_t)typical.end_ns};
    return gtally_run_select(activity->run,
                             gtally_run_has(activity->run, "samples", "compile_ns")
                                 ? SELECT_CULPRIT("compile_ns")
                                 : SELECT_CULPRIT("0"),
                             arguments, read_culprit, &(culprit){activity->run, worst}, error);
}

static int by_length(const void *left, const void *right)
{
    const frame *a = left;
    const frame *b = right;
    if (gtally_period_ns(a->period) != gtally_period_ns(b->period))
        return gtally_period_ns(a->period) < gtally_period_ns(b->period) ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* `frames` go from the shortest to the longest, and `scratch` has room for a number for each. */
static gtally_status summarize(const gtally_activity *activity, const frame *frames, size_t count,
                               double *scratch, gtally_run_summary *summary, gtally_error *error)
{
    const frame *slowest = &frames[count - 1];
    double median_ns[MEASURE_COUNT];
    double excess_ns[MEASURE_COUNT];
    for (unsigned what = 0; what < MEASURE_COUNT; what++) {
        for (size_t i = 0; i < count; i++)
            scratch[i] = measure(activity, what, frames[i].period);
        median_ns[what] = gtally_median_of(scratch, count);
        excess_ns[what] = measure(activity, what, slowest->period) - median_ns[what];
    }
    double *figures = summary->figures;
    figures[GTALLY_FIGURE_FRAMES] = (double)count;
    figures[GTALLY_FIGURE_MEDIAN_FRAME_NS] = median_ns[WHOLE];
    /* By nearest rank, so that it is a real frame. */
    figures[GTALLY_FIGURE_P99_FRAME_NS] =
        (double)gtally_period_ns(frames[count - 1 - count / 100].period);
    const bool knows_work = !isnan(figures[GTALLY_FIGURE_IDLE_SHARE]);
    if (knows_work)
        figures[GTALLY_FIGURE_MEDIAN_FRAME_BUSY_NS] = median_ns[GTALLY_STATE_BUSY];

    gtally_worst_frame *worst = &summary->worst_frame;
    *worst = (gtally_worst_frame){.number = slowest->number,
                                  .duration_ns = gtally_period_ns(slowest->period)};
    if (count >= FEWEST_TO_COMPARE && !activity->run->facts.is_isolated &&
        (double)worst->duration_ns >= least_slowness * median_ns[WHOLE])
        explain(activity, slowest->period, excess_ns, worst);
    /* A present can wait for GPU work that the run does not have. */
    if (worst->cause == GTALLY_CAUSE_PRESENTING && !knows_work)
        worst->cause = GTALLY_CAUSE_UNKNOWN;
    return worst->cause == GTALLY_CAUSE_GPU
               ? find_culprit(activity, slowest->period, frames[(count - 1) / 2].period, worst,
                              error)
               : GTALLY_OK;
}

gtally_status gtally_summarize_frames(const gtally_activity *activity, gtally_run_summary *summary,
                                      gtally_error *error)
{
    frame_list list = {0};
    gtally_status status =
        gtally_run_select(activity->run,
                          "SELECT number, end_ns FROM frames WHERE (recording, device) = "
                          "(" GTALLY_DEVICE_WITH_MOST_FRAMES ") ORDER BY number",
                          activity->launch, read_frame, &list, error);
    const size_t count = list.timed.count;
    if (status == GTALLY_OK && count) {
        qsort(list.timed.items, count, sizeof *list.timed.items, by_length);
        double *scratch = calloc(count, sizeof *scratch);
        status = scratch ? summarize(activity, list.timed.items, count, scratch, summary, error)
                         : GTALLY_FAIL_MEMORY(error);
        free(scratch);
    }
    free(list.timed.items);
    return status;
}
