#include "monitor/watch.h"

#include "core/plan/pieces.h"
#include "util/error.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void name_adapter(gtally_watch *watch, uint32_t index)
{
    static const uint8_t unknown[sizeof watch->adapter->uuid];
    const gtally_adapter_info *adapter = watch->adapter;
    if (adapter->pci_address[0])
        snprintf(watch->id, sizeof watch->id, "%s", adapter->pci_address);
    else if (memcmp(adapter->uuid, unknown, sizeof unknown) == 0)
        snprintf(watch->id, sizeof watch->id, "%u", index);
    else
        for (size_t i = 0; i < sizeof adapter->uuid; i++)
            sprintf(watch->id + 2 * i, "%02x", adapter->uuid[i]);
}

static void release_plan(gtally_watch *watch)
{
    gtally_evaluator_destroy(watch->evaluator);
    gtally_plan_destroy(watch->plan);
    free(watch->values);
    free(watch->row);
    free(watch->qualities);
    free(watch->covered_ns);
    *watch = (gtally_watch){.adapter = watch->adapter, .left_out = watch->left_out};
}

static gtally_status make_plan(gtally_watch *watch, gtally_catalog *catalog,
                               const gtally_plan_params *selection, gtally_error *error)
{
    const gtally_status status = gtally_plan_create(catalog, selection, &watch->plan, error);
    if (status != GTALLY_OK)
        return status;
    const size_t columns = gtally_plan_column_count(watch->plan) + 1;
    watch->values = calloc(gtally_plan_counter_count(watch->plan) + 1, sizeof *watch->values);
    watch->row = calloc(columns, sizeof *watch->row);
    watch->qualities = calloc(columns, sizeof *watch->qualities);
    watch->covered_ns = calloc(columns, sizeof *watch->covered_ns);
    if (!watch->values || !watch->row || !watch->qualities || !watch->covered_ns)
        return GTALLY_FAIL_MEMORY(error);
    return gtally_evaluator_create(watch->plan, &watch->evaluator, error);
}

/* Leaves the counters that need any other kind of sampler missing for their scope. Gives whether
 * there is a streamed column. */
static bool mark_unwatchable(gtally_watch *watch)
{
    bool any_streamed = false;
    const gtally_pass *pass;
    for (uint32_t p = 0; (pass = gtally_plan_pass(watch->plan, p)); p++) {
        for (uint32_t s = 0; s < pass->sampler_count; s++) {
            const gtally_pass_sampler *sampler = &pass->samplers[s];
            const bool streamed = sampler->delivery == GTALLY_DELIVERY_STREAM;
            any_streamed |= streamed;
            for (uint32_t i = 0; i < sampler->column_count; i++)
                watch->row[sampler->first_column + i] =
                    streamed ? 1 : gtally_raw_missing(GTALLY_MISSING_SCOPE);
        }
    }
    gtally_evaluate(watch->evaluator, watch->row, NULL, watch->values);
    return any_streamed;
}

/* The caller frees it. Empty if there are none, and NULL when memory runs out. */
static char *join_names(const gtally_watch *watch, bool watchable)
{
    char *names = NULL;
    size_t length;
    FILE *out = open_memstream(&names, &length);
    if (!out)
        return NULL;
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(watch->plan, i)); i++)
        if ((watch->values[i].missing != GTALLY_MISSING_SCOPE) == watchable)
            fprintf(out, "%s%s", ftell(out) ? ", " : "", counter->name);
    if (fclose(out) == 0)
        return names;
    free(names);
    return NULL;
}

static gtally_status refuse_unstreamed(const gtally_watch *watch, gtally_error *error)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(watch->plan, i)); i++)
        if (counter->unavailable && counter->problem)
            return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s has no value: %s",
                               counter->name, counter->problem);
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "these counters are read around a program's work: use 'gputally stat'");
}

static gtally_status plan_watchable(gtally_watch *watch, gtally_catalog *catalog,
                                    const gtally_plan_params *selection, gtally_error *error)
{
    gtally_status status = make_plan(watch, catalog, selection, error);
    if (status != GTALLY_OK)
        return status;
    const bool any_streamed = mark_unwatchable(watch);
    char *kept = join_names(watch, true);
    watch->left_out = join_names(watch, false);
    if (!kept || !watch->left_out) {
        status = GTALLY_FAIL_MEMORY(error);
    } else if (!any_streamed || !kept[0]) {
        status = refuse_unstreamed(watch, error);
    } else if (watch->left_out[0]) {
        const gtally_plan_params narrowed = {.struct_size = sizeof narrowed, .counters = kept};
        release_plan(watch);
        status = make_plan(watch, catalog, &narrowed, error);
    } else {
        free(watch->left_out);
        watch->left_out = NULL;
    }
    free(kept);
    if (status == GTALLY_OK && gtally_plan_pass_count(watch->plan) > 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "these counters take %u passes, and only one can be watched: choose "
                           "fewer ('gputally plan' shows which go together)",
                           gtally_plan_pass_count(watch->plan));
    return status;
}

gtally_status gtally_watch_open(gtally_watch *watch, gtally_adapter *adapter, uint32_t index,
                                const gtally_watch_params *params, gtally_error *error)
{
    *watch = (gtally_watch){.adapter = gtally_adapter_describe(adapter)};
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_catalog_create(adapter, params->definitions, &catalog, error);
    if (status == GTALLY_OK)
        status = plan_watchable(watch, catalog, &params->selection, error);
    gtally_catalog_destroy(catalog);
    name_adapter(watch, index);
    const gtally_stream_params stream = {.struct_size = sizeof stream,
                                         .interval_ns = params->interval_ns,
                                         .process_id = params->process_id};
    if (status != GTALLY_OK)
        return status;
    return gtally_stream_open(adapter, watch->plan, &stream, &watch->stream, error);
}

void gtally_watch_close(gtally_watch *watch)
{
    gtally_stream_close(watch->stream);
    gtally_processes_close(&watch->processes);
    release_plan(watch);
    free(watch->left_out);
    *watch = (gtally_watch){0};
}

gtally_status gtally_watch_start(gtally_watch *watch, gtally_error *error)
{
    return gtally_stream_start(watch->stream, error);
}

static void add_row(gtally_watch *watch, const gtally_stream_row *row)
{
    const gtally_pass_sampler *sampler = gtally_stream_series(watch->stream, row->series)->sampler;
    const gtally_interval *interval = &row->interval;
    const uint64_t length_ns =
        interval->end_ns > interval->start_ns ? interval->end_ns - interval->start_ns : 1;
    for (uint32_t i = 0; i < sampler->column_count; i++) {
        const uint32_t column = sampler->first_column + i;
        const bool is_first = watch->covered_ns[column] == 0;
        watch->covered_ns[column] += length_ns;
        watch->qualities[column] |= interval->quality;
        watch->row[column] =
            is_first ? row->raw[i]
                     : gtally_combine_raw(gtally_plan_column(watch->plan, column)->combine,
                                          watch->row[column], row->raw[i],
                                          (double)length_ns / (double)watch->covered_ns[column]);
    }
}

void gtally_watch_collect(gtally_watch *watch)
{
    for (const gtally_stream_row *row; (row = gtally_stream_next(watch->stream));)
        add_row(watch, row);
}

void gtally_watch_end_period(gtally_watch *watch)
{
    gtally_watch_collect(watch);
    const gtally_series *series;
    for (uint32_t s = 0; (series = gtally_stream_series(watch->stream, s)); s++) {
        const uint32_t first = series->sampler->first_column;
        for (uint32_t i = first; i < first + series->sampler->column_count; i++)
            if (series->unavailable || watch->covered_ns[i] == 0)
                watch->row[i] = gtally_raw_missing(
                    series->unavailable ? series->unavailable : GTALLY_MISSING_NOT_SAMPLED);
    }
    gtally_evaluate(watch->evaluator, watch->row, watch->qualities, watch->values);
    const size_t columns = gtally_plan_column_count(watch->plan);
    memset(watch->covered_ns, 0, columns * sizeof *watch->covered_ns);
    memset(watch->qualities, 0, columns * sizeof *watch->qualities);
}
