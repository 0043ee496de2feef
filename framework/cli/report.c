#include "report/report.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/row_options.h"
#include "cli/common/selection.h"
#include "report/html/html.h"
#include "report/trace/trace.h"
#include "report/zones.h"
#include "run/summary/summary.h"
#include "util/error.h"

enum { KEY_REPEAT = GTALLY_FIRST_LONG_KEY, KEY_ZONES };

static const char *const formats[] = {"table", "csv", "json", "html", "trace", NULL};

typedef struct report_options {
    const char *path;
    gtally_selection selection;
    gtally_output output;
    gtally_report_params rows;
    bool zones;
} report_options;

static bool has_format(const report_options *options, const char *format)
{
    return strcmp(options->output.format, format) == 0;
}

static void refuse_needless_rows(const struct argp_state *state, const report_options *options)
{
    const gtally_report_params *rows = &options->rows;
    const char *option = rows->query.by       ? "--by"
                         : rows->query.top    ? "--top"
                         : rows->with_details ? "--details"
                                              : NULL;
    if (option && options->zones)
        gtally_refuse_usage(state, "--zones has a row for each zone: leave out %s", option);
    if (option && (has_format(options, "html") || has_format(options, "trace")))
        gtally_refuse_usage(state, "--format %s holds every grouping: leave out %s",
                            options->output.format, option);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    report_options *options = state->input;
    gtally_query *query = &options->rows.query;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->selection;
        state->child_inputs[1] = &options->rows;
        state->child_inputs[2] = &options->output;
        return 0;
    case KEY_REPEAT:
        query->one_repeat = true;
        query->repeat = gtally_require_count(state, "--repeat", value, 1, UINT32_MAX) - 1;
        return 0;
    case KEY_ZONES:
        options->zones = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->path)
            gtally_refuse_usage(state, "name one run; 'gputally diff' compares two");
        options->path = value;
        return 0;
    case ARGP_KEY_END:
        refuse_needless_rows(state, options);
        return 0;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name the run: a run file, or a folder of records");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"repeat", KEY_REPEAT, "N", 0, "Show only this repeat, from 1, and not their medians",
             0},
            {"zones", KEY_ZONES, NULL, 0,
             "A row for each of the frame profiler's zones (the default if there is nothing else)",
             0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "RUN",
    .doc =
        "Print a run.\vWith neither -c nor -s it shows the counters that were recorded. Formulas "
        "from -f work on any run that has their inputs.",
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp},
                                            {.argp = &gtally_row_options_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

/* Everything that can be refused before the output is touched. */
static gtally_status prepare(report_options *options, gtally_run **run, gtally_error *error)
{
    gtally_status status = gtally_run_open(options->path, run, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_facts *facts = gtally_run_describe(*run);
    if (options->rows.query.repeat >= facts->repeat_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "--repeat: the last repeat of %s is %u",
                           options->path, facts->repeat_count);
    if (options->zones && !gtally_run_has_zones(*run))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "--zones: %s has none, since its program did not use the frame profiler",
                           options->path);
    options->rows.time_is_enough = !options->selection.counters && !options->selection.sets;
    options->zones |= !facts->plan_count && !options->rows.query.by && gtally_run_has_zones(*run);
    if (!options->rows.query.by && gtally_run_has_only_totals(*run))
        options->rows.query.by = GTALLY_BY_TOTAL;
    status = gtally_resolve_grouping(facts->sampling, &options->rows.query.by, error);
    if (status == GTALLY_OK)
        status = gtally_row_options_check(&options->rows, &options->output, error);
    return status == GTALLY_OK ? gtally_selection_apply(&options->selection, *run, error) : status;
}

static gtally_status write_format(gtally_run *run, const report_options *options,
                                  gtally_error *error)
{
    const gtally_output *output = &options->output;
    if (has_format(options, "html"))
        return gtally_report_html(
            run,
            &(gtally_html_params){.name = basename(options->path), .query = options->rows.query},
            output->file, error);
    if (has_format(options, "trace"))
        return gtally_report_trace(run, &options->rows.query, output->file, error);
    if (options->zones)
        return gtally_report_zones(run, &options->rows.query, gtally_output_format(output),
                                   output->file, error);
    return gtally_report_print(run, &options->rows, gtally_output_format(output), output->file,
                               error);
}

static int print_run(gtally_run *run, report_options *options)
{
    gtally_output *output = &options->output;
    gtally_error error;
    int exit_status = gtally_output_open(output);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(write_format(run, options, &error), &error);
    exit_status = gtally_output_close(output, exit_status);
    gtally_say_notes(run);
    return exit_status;
}

int gtally_command_report(int argc, char **argv)
{
    report_options options = {.output = {.formats = formats}};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_run *run = NULL;
    gtally_error error;
    int exit_status = gtally_check_distinct(options.output.path, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_selection_check_output(&options.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_check_writable(options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(prepare(&options, &run, &error), &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_run(run, &options);
    gtally_run_close(run);
    gtally_selection_release(&options.selection);
    return exit_status;
}
