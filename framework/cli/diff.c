#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/row_options.h"
#include "cli/common/run_pair.h"
#include "report/compare/print.h"
#include "report/html/comparison.h"

enum { KEY_BY = GTALLY_FIRST_LONG_KEY, KEY_ALL };

static const char *const formats[] = {"table", "csv", "json", "html", NULL};

typedef struct diff_options {
    gtally_run_pair pair;
    gtally_output output;
    gtally_diff_params params;
    gtally_comparison comparison;
} diff_options;

static bool wants_page(const diff_options *options)
{
    return strcmp(options->output.format, "html") == 0;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    diff_options *options = state->input;
    gtally_grouping *level = &options->params.level;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->pair;
        state->child_inputs[1] = &options->output;
        return 0;
    case KEY_BY:
        *level = gtally_require_level(state, value);
        return 0;
    case KEY_ALL:
        options->params.all = true;
        return 0;
    case ARGP_KEY_END:
        if (*level && wants_page(options))
            gtally_refuse_usage(state, "--format html holds every level: leave out --by");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"by", KEY_BY, "LEVEL", 0, "Only the total, or each label, pipeline or zone", 0},
            {"all", KEY_ALL, NULL, 0, "In a table, show what is the same too", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Show what changed between two runs.\vThe exit status is 0 whatever changed: 'gputally "
           "check' judges.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_pair_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static gtally_status compare(diff_options *options, gtally_error *error)
{
    gtally_status status = gtally_run_pair_open(&options->pair, error);
    for (int side = 0; status == GTALLY_OK && options->params.level && side < GTALLY_SIDES; side++)
        status = gtally_resolve_grouping(gtally_run_describe(options->pair.runs[side])->sampling,
                                         &options->params.level, error);
    const gtally_comparison_params params = {.frames = gtally_run_pair_frames(&options->pair)};
    return status == GTALLY_OK
               ? gtally_compare_runs(options->pair.runs, &params, &options->comparison, error)
               : status;
}

static int print(diff_options *options)
{
    gtally_output *output = &options->output;
    options->params.format = gtally_output_format(output);
    const int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    const gtally_comparison *comparison = &options->comparison;
    gtally_error error;
    const gtally_status status =
        wants_page(options)
            ? gtally_report_comparison_html(comparison, output->file, &error)
            : gtally_print_differences(comparison, &options->params, output->file, &error);
    if (options->params.format == GTALLY_FORMAT_CSV)
        gtally_say_cautions(comparison);
    return gtally_output_close(output, gtally_exit_for(status, &error));
}

int gtally_command_diff(int argc, char **argv)
{
    diff_options options = {.output.formats = formats};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_error error;
    int exit_status = gtally_run_pair_check_output(&options.pair, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(compare(&options, &error), &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print(&options);
    gtally_comparison_release(&options.comparison);
    gtally_run_pair_close(&options.pair);
    return exit_status;
}
