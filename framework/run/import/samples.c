#include "run/import/samples.h"

#include "records/timing.h"

#include <math.h>
#include <stdlib.h>

/* A costly sampler's queries take about twice as long again as the timestamp. */
enum { COSTLY_TIMESTAMPS = 3 };

/* A time that lost less than this share to its timestamps counts as measured. */
static const double negligible_share = 0.01;

void gtally_samples_begin_submit(gtally_sample_importer *samples, uint32_t device,
                                 const gtally_plan *plan, gtally_overhead *overhead)
{
    samples->plan = plan;
    samples->overhead = overhead;
    samples->last_end_ns = 0;
    samples->span_rows.count = samples->span_values.count = 0;
    samples->pass.row.event_count = 0;
    samples->rows.compiles_at_first_use = gtally_runs_on_cpu(plan);
    gtally_timed_span_restart(&samples->span, device);
}

static double most_cost_ns(const gtally_plan *plan, uint32_t pass_number)
{
    const gtally_pass *pass = gtally_plan_pass(plan, pass_number);
    bool is_costly = false;
    for (uint32_t i = 0; pass && i < pass->sampler_count; i++)
        is_costly |= pass->samplers[i].flags & GTALLY_SAMPLER_COSTLY;
    return gtally_timestamp_cost_ns(plan) * (is_costly ? COSTLY_TIMESTAMPS : 1);
}

/* A submit's first and last timestamps hold up nothing that could have run meanwhile. Any other
 * whose cost is not taken out counts with the most that it can have cost. */
static void count_overhead(gtally_sample_importer *samples, const gtally_sample_record *record)
{
    gtally_overhead *overhead = samples->overhead;
    const uint64_t duration_ns = gtally_sample_duration_ns(record);
    if (!duration_ns)
        return;
    overhead->readings++;
    const bool follows_work =
        samples->last_end_ns ||
        record->position > samples->span_rows.count + samples->pass.row.event_count;
    if (follows_work && (!overhead->is_taken_out || record->start_place == GTALLY_AT_EDGE)) {
        overhead->added_ns += fmin((double)duration_ns, most_cost_ns(samples->plan, record->pass));
        overhead->is_bound = true;
    }
    if (samples->last_end_ns && (record->flags & GTALLY_SAMPLE_ISOLATED) &&
        record->start_ns > samples->last_end_ns)
        overhead->added_ns += (double)(record->start_ns - samples->last_end_ns);
    samples->last_end_ns = record->end_ns;
}

/* The events are laid end to end, each with its part of the timestamps' time after it. */
static void give_times(gtally_sample_importer *samples, const gtally_sample_record *last)
{
    const gtally_timed_span *span = &samples->span;
    double own_ns = 0;
    for (size_t i = 0; i < span->events.count; i++)
        own_ns += span->events.items[i].time_ns;
    const bool is_measured =
        span->events.count == 1 && own_ns >= (1 - negligible_share) * span->duration_ns;
    if (samples->overhead->is_taken_out)
        samples->overhead->added_ns += span->duration_ns - own_ns;
    double before_ns = 0;
    for (size_t i = 0; i < span->events.count; i++) {
        const gtally_span_event *event = &span->events.items[i];
        gtally_sample_row *row = &samples->span_rows.items[i];
        row->start_ns = last->start_ns + (uint64_t)(before_ns * span->duration_ns / own_ns);
        row->duration_ns = (uint64_t)event->time_ns;
        row->margin_ns = is_measured ? 0 : (uint64_t)ceil(event->margin_ns);
        row->quality = last->quality | (is_measured ? 0 : GTALLY_ESTIMATED);
        /* The value is in the device's nanoseconds, which may drift from the host's. */
        samples->span_values.items[i * row->value_count + samples->time_column] *=
            event->time_ns / span->duration_ns;
        before_ns += event->time_ns;
    }
}

static const char *add_span(gtally_sample_importer *samples, const gtally_sample_record *last)
{
    gtally_sample_row *rows = samples->span_rows.items;
    const double time_ns = last->values[samples->time_column];
    for (size_t i = 0; i < samples->span_rows.count; i++) {
        double *values = &samples->span_values.items[i * rows[i].value_count];
        values[samples->time_column] = time_ns;
        rows[i].values = values;
        rows[i].start_ns = rows[samples->span_rows.count - 1].start_ns;
    }
    if (samples->span.duration_ns > 0 && gtally_raw_reason(time_ns) == GTALLY_PRESENT) {
        if (gtally_estimator_divide(&samples->estimator, &samples->span))
            give_times(samples, last);
        else
            gtally_store_lack_memory(samples->rows.store);
    }
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < samples->span_rows.count; i++)
        problem = gtally_sample_rows_add(&samples->rows, &rows[i]);
    samples->span_rows.count = samples->span_values.count = 0;
    return problem;
}

static const char *add_to_span(gtally_sample_importer *samples, const gtally_sample_record *record,
                               const gtally_sample_row *row)
{
    if (!samples->span_rows.count)
        samples->time_column = gtally_shared_time_column(samples->plan, record->pass);
    if (samples->time_column == GTALLY_NO_SHARED_TIME || record->event_count != 1 ||
        (samples->span_rows.count && samples->span_rows.items->pass != record->pass))
        return "a sample shares a time that cannot be shared";
    if (!gtally_timed_span_add(&samples->span, record) ||
        !GTALLY_APPEND(&samples->span_rows, *row) ||
        !GTALLY_RESERVE(&samples->span_values, row->value_count)) {
        gtally_store_lack_memory(samples->rows.store);
        return NULL;
    }
    memcpy(&samples->span_values.items[samples->span_values.count], row->values,
           row->value_count * sizeof(double));
    samples->span_values.count += row->value_count;
    return samples->span.is_whole ? add_span(samples, record) : NULL;
}

const char *gtally_samples_add(gtally_sample_importer *samples, const gtally_sample_record *record,
                               int64_t label)
{
    gtally_store *store = samples->rows.store;
    const bool is_of_pass =
        record->flags & (GTALLY_SAMPLE_IN_WHOLE_PASS | GTALLY_SAMPLE_ENDS_WHOLE_PASS);
    if ((samples->span_rows.count && !gtally_may_share_time(record)) ||
        (samples->pass.row.event_count && (!is_of_pass || gtally_may_share_time(record))))
        return "a sample that others are a part of is missing";
    count_overhead(samples, record);
    const gtally_sample_row row = gtally_sample_row_of(record, label);
    if (gtally_may_share_time(record))
        return add_to_span(samples, record, &row);
    if (!is_of_pass)
        return gtally_sample_rows_add(&samples->rows, &row);
    if (!gtally_whole_pass_add(&samples->pass, samples->plan, &row))
        gtally_store_lack_memory(store);
    if (!(record->flags & GTALLY_SAMPLE_ENDS_WHOLE_PASS))
        return NULL;
    const char *problem = gtally_sample_rows_add(&samples->rows, &samples->pass.row);
    samples->pass.row.event_count = 0;
    return problem;
}

void gtally_samples_finish(gtally_sample_importer *samples)
{
    gtally_sample_rows_finish(&samples->rows);
    gtally_estimator_release(&samples->estimator);
    free(samples->span.events.items);
    free(samples->span_rows.items);
    free(samples->span_values.items);
    free(samples->pass.values.items);
}
