#include "run/series/blur.h"

#include "run/read/contents.h"
#include "run/series.h"
#include "run/series/gaps.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

/* Of a row's counts, this much must be expected to be its own. Work between other work reaches it
 * at about four intervals. */
#define LEAST_OWN_SHARE 0.9

/* How far a series and the events disagree on an H100. Work may have run that much earlier or
 * later.
 */
enum { CLOCK_ERROR_NS = 3000 };

/* Of one row. Where it had the share s of an interval's work, s of what it gets there is its own.
 */
typedef struct row_tally {
    double time_ns;
    double own_ns;
    uint64_t interval;        /* the last that it ran in, from 1 */
    double interval_ns;       /* how long it ran there */
    struct row_tally *parent; /* the enclosing label's */
} row_tally;

typedef struct running_sample {
    int64_t start_ns;
    int64_t end_ns;
    gtally_key key;
    row_tally *tally; /* NULL by event, which uses `own` */
    row_tally own;
} running_sample;

/* Goes through a series' intervals and its samples together, in order of time. */
typedef struct time_sweep {
    gtally_blur *blur;
    const gtally_blur_params *params;
    gtally_blur_series *series;
    sqlite3_stmt *samples;
    bool has_sample;
    uint64_t interval;
    GTALLY_ARRAY(running_sample) running;
} time_sweep;

static gtally_key key_of(gtally_grouping by, const gtally_work *work)
{
    const uint64_t device = (uint64_t)work->process << 32 | work->device;
    const uint64_t queue = (uint64_t)work->queue << 32;
    const uintptr_t kind = work->pipeline ? 0 : (uintptr_t)work->kind;
    switch (by) {
    case GTALLY_BY_FRAME:
        return (gtally_key){.numbers = {device, work->frame}};
    case GTALLY_BY_SUBMIT:
        return (gtally_key){.numbers = {device, work->submit, queue}};
    case GTALLY_BY_EVENT:
        return (gtally_key){.numbers = {device, work->submit, queue | work->position}};
    case GTALLY_BY_LABEL:
        return (gtally_key){.numbers = {work->label, (uintptr_t)work->kind}};
    default:
        return (gtally_key){
            .numbers = {by == GTALLY_BY_PIPELINE ? 0 : work->label, work->pipeline, kind}};
    }
}

static bool is_blurred(const row_tally *tally)
{
    return tally->own_ns < LEAST_OWN_SHARE * tally->time_ns;
}

static row_tally *obtain_tally(const time_sweep *sweep, gtally_work work)
{
    const gtally_grouping by = sweep->blur->by;
    if (by == GTALLY_BY_LABEL)
        work.kind = NULL;
    row_tally *tally = gtally_map_obtain(&sweep->series->tallies, key_of(by, &work), sizeof *tally);
    if (!tally || tally->parent || by != GTALLY_BY_LABEL)
        return tally;
    const gtally_label_folding *folding = sweep->params->folding;
    work.label = (folding ? folding->labels : sweep->blur->run->labels.items)[work.label].parent;
    return !work.label || (tally->parent = obtain_tally(sweep, work)) ? tally : NULL;
}

enum { START, DURATION, PROCESS, DEVICE, QUEUE, SUBMIT, FRAME, POSITION, LABEL, PIPELINE, COMMAND };

static const char select_samples[] =
    "SELECT s.start_ns, s.duration_ns, d.process, d.number, q.number, u.number, u.frame,"
    " s.position, s.label, s.pipeline, s.command FROM recordings r"
    " CROSS JOIN submits u ON u.recording = r.id"
    " CROSS JOIN queues q ON q.id = u.queue CROSS JOIN devices d ON d.id = q.device"
    " CROSS JOIN samples s ON s.id >= u.first_sample AND s.id < u.first_sample + u.sample_count"
    " WHERE r.repeat = ? AND (r.pass = ? OR ?) AND d.plan = ? AND s.start_ns > 0"
    " ORDER BY s.start_ns";

/* Within what sums of them can hold, whatever a damaged file says. */
static int64_t time_at(sqlite3_stmt *row, int column)
{
    return MIN(MAX(sqlite3_column_int64(row, column), 0), INT64_MAX / 4);
}

static gtally_status admit_sample(time_sweep *sweep, gtally_error *error)
{
    const gtally_run *run = sweep->blur->run;
    sqlite3_stmt *row = sweep->samples;
    const uint64_t label = (uint64_t)sqlite3_column_int64(row, LABEL);
    const uint64_t command = (uint64_t)sqlite3_column_int64(row, COMMAND);
    if (label >= run->facts.label_count || command >= run->commands.count)
        return gtally_run_damaged(run, "a sample makes no sense", error);
    const gtally_label_folding *folding = sweep->params->folding;
    const gtally_work work = {.process = (uint32_t)sqlite3_column_int64(row, PROCESS),
                              .device = (uint32_t)sqlite3_column_int64(row, DEVICE),
                              .queue = (uint32_t)sqlite3_column_int64(row, QUEUE),
                              .submit = (uint64_t)sqlite3_column_int64(row, SUBMIT),
                              .frame = (uint64_t)sqlite3_column_int64(row, FRAME),
                              .position = (uint32_t)sqlite3_column_int64(row, POSITION),
                              .label = folding ? folding->into[label] : (uint32_t)label,
                              .pipeline = (uint32_t)sqlite3_column_int64(row, PIPELINE),
                              .kind = run->commands.items[command].kind};
    running_sample sample = {.start_ns = time_at(row, START) - CLOCK_ERROR_NS,
                             .end_ns =
                                 time_at(row, START) + time_at(row, DURATION) + CLOCK_ERROR_NS,
                             .key = key_of(sweep->blur->by, &work)};
    if ((sweep->blur->by != GTALLY_BY_EVENT && !(sample.tally = obtain_tally(sweep, work))) ||
        !GTALLY_APPEND(&sweep->running, sample))
        return GTALLY_FAIL_MEMORY(error);
    return gtally_run_step(run, row, &sweep->has_sample, error);
}

static gtally_status retire_samples(time_sweep *sweep, int64_t until_ns, gtally_error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < sweep->running.count; i++) {
        const running_sample *sample = &sweep->running.items[i];
        if (sample->end_ns > until_ns)
            sweep->running.items[kept++] = *sample;
        else if (!sample->tally && sample->own.time_ns > 0 && !is_blurred(&sample->own) &&
                 !gtally_map_obtain(&sweep->series->tallies, sample->key, sizeof(row_tally)))
            return GTALLY_FAIL_MEMORY(error);
    }
    sweep->running.count = kept;
    return GTALLY_OK;
}

static double overlap_ns(const running_sample *sample, int64_t start_ns, int64_t end_ns)
{
    return (double)MAX(MIN(sample->end_ns, end_ns) - MAX(sample->start_ns, start_ns), 0);
}

static void tally_interval(time_sweep *sweep, int64_t start_ns, int64_t end_ns)
{
    sweep->interval++;
    double all_ns = 0;
    for (size_t i = 0; i < sweep->running.count; i++)
        all_ns += overlap_ns(&sweep->running.items[i], start_ns, end_ns);
    for (size_t i = 0; all_ns > 0 && i < sweep->running.count; i++) {
        running_sample *sample = &sweep->running.items[i];
        const double more_ns = overlap_ns(sample, start_ns, end_ns);
        for (row_tally *tally = sample->tally ? sample->tally : &sample->own; tally;
             tally = tally->parent) {
            const double before_ns = tally->interval == sweep->interval ? tally->interval_ns : 0;
            tally->interval = sweep->interval;
            tally->interval_ns = before_ns + more_ns;
            tally->time_ns += more_ns;
            tally->own_ns += more_ns * (before_ns + tally->interval_ns) / all_ns;
        }
    }
}

/* Work in a gap has no counts, and is missing for the gap's reason. */
static gtally_status add_interval(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    time_sweep *sweep = user_data;
    const int64_t start_ns = time_at(row, 0);
    const int64_t end_ns = start_ns + time_at(row, 1);
    const void *raw = sqlite3_column_blob(row, 2);
    if (gtally_is_gap(raw, (size_t)sqlite3_column_bytes(row, 2) / sizeof(double)))
        return GTALLY_OK;
    gtally_status status = GTALLY_OK;
    while (status == GTALLY_OK && sweep->has_sample &&
           time_at(sweep->samples, START) - CLOCK_ERROR_NS < end_ns)
        status = admit_sample(sweep, error);
    if (status != GTALLY_OK)
        return status;
    tally_interval(sweep, start_ns, end_ns);
    return retire_samples(sweep, end_ns, error);
}

static gtally_status sweep_series(void *user_data, const gtally_run_series *series,
                                  gtally_error *error)
{
    time_sweep sweep = *(const time_sweep *)user_data;
    gtally_blur *blur = sweep.blur;
    const gtally_calculator *calculator = &blur->run->plans.items[series->plan];
    if (!(series->sampler->flags & GTALLY_SAMPLER_COUNTS_WORK))
        return GTALLY_OK;
    const gtally_blur_series added = {.plan = series->plan,
                                      .first_column = series->sampler->first_column,
                                      .column_count = series->sampler->column_count};
    if (!GTALLY_APPEND(&blur->series, added) ||
        !GTALLY_RESERVE(&blur->scratch, calculator->column_count))
        return GTALLY_FAIL_MEMORY(error);
    sweep.series = &blur->series.items[blur->series.count - 1];

    gtally_status status = gtally_run_prepare(blur->run, select_samples, &sweep.samples, error);
    if (status != GTALLY_OK)
        return status;
    sqlite3_bind_int64(sweep.samples, 1, sweep.params->repeat);
    sqlite3_bind_int64(sweep.samples, 2, series->pass);
    sqlite3_bind_int(sweep.samples, 3, blur->run->facts.rotating);
    sqlite3_bind_int64(sweep.samples, 4, series->plan);
    status = gtally_run_step(blur->run, sweep.samples, &sweep.has_sample, error);
    if (status == GTALLY_OK)
        status = gtally_run_select(
            blur->run,
            "SELECT start_ns, duration_ns, raw FROM intervals WHERE series = ? ORDER BY number",
            &series->id, add_interval, &sweep, error);
    if (status == GTALLY_OK)
        status = retire_samples(&sweep, INT64_MAX, error);
    sweep.series->has_blurred_row = blur->by == GTALLY_BY_EVENT;
    for (const row_tally *each = NULL; (each = gtally_map_next(&sweep.series->tallies, each));)
        sweep.series->has_blurred_row |= is_blurred(each);
    sqlite3_finalize(sweep.samples);
    free(sweep.running.items);
    return status;
}

gtally_status gtally_blur_find(gtally_blur *blur, gtally_run *run, const gtally_blur_params *params,
                               gtally_error *error)
{
    *blur = (gtally_blur){.run = run, .by = params->by};
    if (params->by == GTALLY_BY_TOTAL)
        return GTALLY_OK;
    return gtally_run_list_series(run, params->repeat, sweep_series,
                                  &(time_sweep){.blur = blur, .params = params}, error);
}

void gtally_blur_release(gtally_blur *blur)
{
    for (size_t i = 0; i < blur->series.count; i++)
        gtally_map_clear(&blur->series.items[i].tallies);
    free(blur->series.items);
    free(blur->scratch.items);
    *blur = (gtally_blur){0};
}

const gtally_value *gtally_blur_evaluate(gtally_blur *blur, const gtally_work *work,
                                         const gtally_sum *sums)
{
    gtally_calculator *calculator = &blur->run->plans.items[work->plan];
    gtally_sum *copy = blur->scratch.items;
    for (size_t i = 0; i < blur->series.count; i++) {
        const gtally_blur_series *series = &blur->series.items[i];
        const row_tally *tally = gtally_map_find(&series->tallies, key_of(blur->by, work));
        if (series->plan != work->plan || !(tally ? is_blurred(tally) : series->has_blurred_row))
            continue;
        if (sums != copy)
            sums = memcpy(copy, sums, calculator->column_count * sizeof *sums);
        for (uint32_t column = series->first_column;
             column < series->first_column + series->column_count; column++)
            if (calculator->rules[column] == GTALLY_COMBINE_SUM && copy[column].weight > 0)
                copy[column] = (gtally_sum){.missing = GTALLY_MISSING_TOO_SHORT};
    }
    return gtally_sums_evaluate(calculator, sums);
}
