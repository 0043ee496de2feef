#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/listing.h"
#include "cli/common/measuring.h"
#include "cli/common/messages.h"
#include "cli/common/privacy.h"
#include "cli/common/row_options.h"
#include "run/summary/summary.h"

typedef struct stat_options {
    gtally_measuring measuring;
    gtally_output output;
    gtally_report_params rows;
    bool has_grouping;
} stat_options;

/* What is to be shown decides what is measured. */
static void complete(const struct argp_state *state, stat_options *options)
{
    gtally_layer_request *layer = &options->measuring.layer;
    if (options->rows.query.by == GTALLY_BY_EVENT && !layer->has_sampling)
        layer->options.sampling = GTALLY_SAMPLE_EVENTS;
    options->has_grouping = options->rows.query.by != GTALLY_BY_DEFAULT;
    layer->options.with_details = options->rows.with_details;
    gtally_error error;
    gtally_require_option(
        state, "--by",
        gtally_resolve_grouping(layer->options.sampling, &options->rows.query.by, &error), &error);
    if (gtally_row_options_check(&options->rows, &options->output, &error) != GTALLY_OK)
        gtally_refuse_usage(state, "%s", error.message);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    stat_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->measuring;
        state->child_inputs[1] = &options->rows;
        state->child_inputs[2] = &options->output;
        return 0;
    case ARGP_KEY_END:
        complete(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .parser = parse_option,
    .doc = "Measure a program and print its counters.\vOne that shows no events gets totals for "
           "its whole run. The program shares stdout with the "
           "results, so scripts use -o. The exit status is the program's, or 125 if measuring "
           "failed.",
    .children = (const struct argp_child[]){{.argp = &gtally_measuring_argp},
                                            {.argp = &gtally_row_options_argp},
                                            {.argp = &gtally_output_argp},
                                            {.argp = &gtally_privacy_argp},
                                            {0}},
};

static bool print_run(gtally_run *run, stat_options *options)
{
    gtally_output *output = &options->output;
    gtally_error error;
    if (!options->has_grouping && gtally_run_has_only_totals(run))
        options->rows.query.by = GTALLY_BY_TOTAL;
    int exit_status = gtally_output_open(output);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status =
            gtally_exit_for(gtally_report_print(run, &options->rows, gtally_output_format(output),
                                                output->file, &error),
                            &error);
    return gtally_output_close(output, exit_status) == GTALLY_EXIT_OK;
}

static int measure(stat_options *options, gtally_run **run)
{
    gtally_measuring *measuring = &options->measuring;
    int exit_status = gtally_measuring_check_output(measuring, options->output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_measuring_run(measuring, NULL);
    gtally_error error;
    const gtally_status status = measuring->outcome.saw_work || exit_status == GTALLY_EXIT_OK
                                     ? gtally_run_writer_read(measuring->writer, run, &error)
                                     : GTALLY_OK;
    if (status != GTALLY_OK)
        return gtally_complain(status, exit_status ? exit_status : GTALLY_EXIT_MEASURING, "%s",
                               error.message);
    return exit_status;
}

int gtally_command_stat(int argc, char **argv)
{
    stat_options options = {.measuring.layer.options.without_shaders = true};
    options.measuring.layer.selection.default_set = "time";
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_run *run = NULL;
    int exit_status = measure(&options, &run);
    /* With no work, a file is written all the same, or an earlier one would pass for this run's. */
    const bool is_printed = options.measuring.outcome.saw_work || options.output.path;
    /* The run has no file to tidy up, so from here Ctrl-C or a closed pipe may end us. */
    gtally_measuring_finish(&options.measuring);
    if (run && is_printed && !print_run(run, &options) && exit_status == GTALLY_EXIT_OK)
        exit_status = GTALLY_EXIT_MEASURING;
    if (run)
        gtally_say_notes(run);
    gtally_run_close(run);
    return exit_status;
}
