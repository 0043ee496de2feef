#include "run/series.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/selection.h"
#include "records/settings.h"
#include "report/report.h"
#include "report/timeline/timeline.h"
#include "util/error.h"

#include <stdlib.h>
#include <strings.h>

enum { KEY_STEP = GTALLY_FIRST_LONG_KEY, KEY_REPEAT };

typedef struct series_options {
    const char *path;
    gtally_selection selection;
    gtally_output output;
    gtally_query query;
    uint64_t step_ns;
} series_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    series_options *options = state->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->selection;
        state->child_inputs[1] = &options->output;
        return 0;
    case KEY_STEP:
        gtally_require_option(state, "--step",
                              gtally_parse_duration(value, &options->step_ns, &error), &error);
        return 0;
    case KEY_REPEAT:
        options->query.one_repeat = true;
        options->query.repeat = gtally_require_count(state, "--repeat", value, 1, UINT32_MAX) - 1;
        return 0;
    case ARGP_KEY_ARG:
        if (options->path)
            gtally_refuse_usage(state, "name one run");
        options->path = value;
        return 0;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name the run file");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"step", KEY_STEP, "TIME", 0, "Combine samples into rows of this length, such as 1ms",
             0},
            {"repeat", KEY_REPEAT, "N", 0, "Show this repeat, from 1", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "RUN",
    .doc = "Print a run's time series: a row for each sample of each device-wide sampler.\vTimes "
           "are on the clock of the run's events.",
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

enum { SAMPLER, ADAPTER, PASS, START, END, KEY_COUNT };

static const gtally_field keys[KEY_COUNT] = {
    [SAMPLER] = {"sampler", GTALLY_FIELD_TEXT, 0, NULL},
    [ADAPTER] = {"adapter", GTALLY_FIELD_INTEGER, GTALLY_FIELD_NOT_IN_TABLE, NULL},
    [PASS] = {"pass", GTALLY_FIELD_INTEGER, 0, NULL},
    [START] = {"start_ns", GTALLY_FIELD_INTEGER, GTALLY_FIELD_KEY, NULL},
    [END] = {"end_ns", GTALLY_FIELD_INTEGER, 0, NULL},
};

/* It has a column for each counter of any series. */
typedef struct series_table {
    gtally_run *run;
    uint64_t step_ns;
    GTALLY_ARRAY(gtally_field) fields;
    gtally_cell *cells;
    gtally_listing listing;
    const gtally_run_series *series;
    size_t *places; /* among the fields, of each of that series' counters */
} series_table;

static const gtally_counter *counter_of(const series_table *table, const gtally_run_series *series,
                                        uint32_t index)
{
    return gtally_plan_counter(gtally_run_plan(table->run, series->plan), series->counters[index]);
}

static size_t place_of(const series_table *table, const gtally_counter *counter)
{
    size_t place = KEY_COUNT;
    while (place < table->fields.count &&
           strcasecmp(table->fields.items[place].name, counter->name) != 0)
        place++;
    return place;
}

static gtally_status add_fields(void *user_data, const gtally_run_series *series,
                                gtally_error *error)
{
    series_table *table = user_data;
    for (uint32_t i = 0; i < series->counter_count; i++) {
        const gtally_counter *counter = counter_of(table, series, i);
        const gtally_field field = {counter->name, GTALLY_FIELD_COUNTER,
                                    GTALLY_FIELD_SCALE | GTALLY_FIELD_HIDE_IF_EMPTY, counter->unit};
        if (place_of(table, counter) == table->fields.count &&
            !GTALLY_APPEND(&table->fields, field))
            return GTALLY_FAIL_MEMORY(error);
    }
    return GTALLY_OK;
}

static gtally_status print_point(void *user_data, const gtally_series_point *point,
                                 gtally_error *error)
{
    (void)error;
    series_table *table = user_data;
    table->cells[START] = (gtally_cell){.integer = (int64_t)point->start_ns};
    table->cells[END] = (gtally_cell){.integer = (int64_t)point->end_ns};
    for (uint32_t i = 0; i < table->series->counter_count; i++)
        table->cells[table->places[i]] =
            (gtally_cell){.value = point->values[table->series->counters[i]]};
    gtally_listing_row(&table->listing, table->cells);
    return GTALLY_OK;
}

static gtally_status print_series(void *user_data, const gtally_run_series *series,
                                  gtally_error *error)
{
    series_table *table = user_data;
    table->series = series;
    for (uint32_t i = 0; i < series->counter_count; i++)
        table->places[i] = place_of(table, counter_of(table, series, i));
    for (size_t i = KEY_COUNT; i < table->fields.count; i++)
        table->cells[i] = (gtally_cell){.absent = true};
    table->cells[SAMPLER] = (gtally_cell){.text = series->sampler->sampler};
    table->cells[ADAPTER] = (gtally_cell){.integer = series->plan};
    table->cells[PASS] = (gtally_cell){.integer = series->pass + 1};
    return gtally_run_series_points(table->run, series, table->step_ns, print_point, table, error);
}

/* Everything that can be refused before the output is touched. */
static gtally_status prepare(series_options *options, series_table *table, gtally_error *error)
{
    gtally_status status = gtally_run_open(options->path, &table->run, error);
    if (status == GTALLY_OK)
        status = gtally_selection_apply(&options->selection, table->run, error);
    if (status != GTALLY_OK)
        return status;
    const uint32_t repeats = gtally_run_describe(table->run)->repeat_count;
    options->query.repeat = gtally_timeline_repeat(table->run, &options->query);
    if (options->query.repeat >= repeats)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "--repeat: the last repeat of %s is %u",
                           options->path, repeats);
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (!GTALLY_APPEND(&table->fields, keys[i]))
            return GTALLY_FAIL_MEMORY(error);
    status = gtally_run_list_series(table->run, options->query.repeat, add_fields, table, error);
    if (status != GTALLY_OK)
        return status;
    if (table->fields.count == KEY_COUNT)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s has no time series of these counters; record those of a device-wide "
                           "sampler, such as the set 'power'",
                           options->path);
    table->cells = calloc(table->fields.count, sizeof *table->cells);
    table->places = calloc(table->fields.count, sizeof *table->places);
    return table->cells && table->places ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static int print_table(series_options *options, series_table *table)
{
    gtally_listing_begin(&table->listing, &options->output,
                         (gtally_printer_params){.fields = table->fields.items,
                                                 .list_key = "rows",
                                                 .field_count = (uint32_t)table->fields.count});
    gtally_error error;
    const gtally_status status =
        gtally_run_list_series(table->run, options->query.repeat, print_series, table, &error);
    const int exit_status = gtally_listing_end(&table->listing);
    gtally_say_notes(table->run);
    return gtally_output_close(&options->output,
                               exit_status ? exit_status : gtally_exit_for(status, &error));
}

int gtally_command_series(int argc, char **argv)
{
    series_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    series_table table = {.step_ns = options.step_ns};
    gtally_error error;
    int exit_status = gtally_check_distinct(options.output.path, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_selection_check_output(&options.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(prepare(&options, &table, &error), &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_table(&options, &table);
    free(table.fields.items);
    free(table.cells);
    free(table.places);
    gtally_run_close(table.run);
    gtally_selection_release(&options.selection);
    return exit_status;
}
