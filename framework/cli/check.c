#include "compare/check/check.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/run_pair.h"
#include "report/check/print.h"

#include <errno.h>
#include <stdlib.h>

enum { KEY_LIMITS = GTALLY_FIRST_LONG_KEY, KEY_STRICT, KEY_ALL, KEY_JUNIT, KEY_MARKDOWN };
enum { MAIN_OUTPUT, JUNIT_OUTPUT, MARKDOWN_OUTPUT, OUTPUTS };

static const char *const formats[] = {"table", "csv", "json", "junit", "markdown", NULL};

typedef struct check_options {
    gtally_run_pair pair;
    gtally_output outputs[OUTPUTS]; /* those with no format were not asked for */
    GTALLY_ARRAY(const char *) shipped;
    bool strict;
    bool all;
} check_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    check_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->pair;
        state->child_inputs[1] = &options->outputs[MAIN_OUTPUT];
        return 0;
    case KEY_LIMITS:
        return GTALLY_APPEND(&options->shipped, value) ? 0 : ENOMEM;
    case KEY_STRICT:
        options->strict = true;
        return 0;
    case KEY_ALL:
        options->all = true;
        return 0;
    case KEY_JUNIT:
    case KEY_MARKDOWN:
        options->outputs[key == KEY_JUNIT ? JUNIT_OUTPUT : MARKDOWN_OUTPUT] =
            (gtally_output){.format = key == KEY_JUNIT ? "junit" : "markdown",
                            .path = strcmp(value, "-") == 0 ? NULL : value};
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"limits", KEY_LIMITS, "NAME", 0,
             "Shipped limits, such as 'default' or 'counts' (repeatable)", 0},
            {"strict", KEY_STRICT, NULL, 0, "Fail if anything is inconclusive", 0},
            {"all", KEY_ALL, NULL, 0, "In a table, show what passed too", 0},
            {"junit", KEY_JUNIT, "FILE", 0, "Also write JUnit XML", 0},
            {"markdown", KEY_MARKDOWN, "FILE", 0, "Also write a summary for a pull request", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Fail if the new run is worse than the base.\vLimits are the [limit] sections of the -f "
           "files. With neither -f nor --limits, any rise in an exact count or a clear slowdown "
           "fails. The exit status is 1 for a failure, and 2 for bad input.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_pair_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static int check_outputs(const check_options *options)
{
    int exit_status = GTALLY_EXIT_OK;
    for (int i = 0; !exit_status && i < OUTPUTS; i++) {
        const char *path = options->outputs[i].path;
        exit_status = gtally_run_pair_check_output(&options->pair, path);
        for (int earlier = 0; path && earlier < i; earlier++) {
            if (options->outputs[earlier].path && strcmp(options->outputs[earlier].path, path) == 0)
                return gtally_refuse("%s is named for two outputs", path);
        }
    }
    return exit_status;
}

static gtally_status run_check(check_options *options, gtally_regression_check *check,
                               gtally_error *error)
{
    gtally_run_pair *pair = &options->pair;
    const gtally_limit_sources sources = {options->shipped.items, options->shipped.count,
                                          pair->selection.files.items, pair->selection.files.count};
    const gtally_status status = gtally_run_pair_open(pair, error);
    return status == GTALLY_OK ? gtally_regression_check_run(pair->runs, &sources, check, error)
                               : status;
}

static int print(const check_options *options, const gtally_judgement *judgement,
                 gtally_output *output)
{
    const int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_status status = GTALLY_OK;
    gtally_error error;
    if (strcmp(output->format, "junit") == 0)
        gtally_print_junit(judgement, options->strict, output->file);
    else if (strcmp(output->format, "markdown") == 0)
        gtally_print_markdown(judgement, output->file);
    else
        status = gtally_print_judgement(judgement, gtally_output_format(output), options->all,
                                        output->file, &error);
    if (strcmp(output->format, "csv") == 0)
        gtally_say_cautions(judgement->comparison);
    return gtally_output_close(output, gtally_exit_for(status, &error));
}

int gtally_command_check(int argc, char **argv)
{
    check_options options = {.outputs[MAIN_OUTPUT].formats = formats};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_regression_check check = {0};
    gtally_error error;
    int exit_status = check_outputs(&options);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(run_check(&options, &check, &error), &error);
    for (int i = 0; exit_status == GTALLY_EXIT_OK && i < OUTPUTS; i++) {
        if (options.outputs[i].format)
            exit_status = print(&options, &check.judgement, &options.outputs[i]);
    }
    if (exit_status == GTALLY_EXIT_OK &&
        check.judgement.ruling >= (options.strict ? GTALLY_INCONCLUSIVE : GTALLY_FAILED))
        exit_status = GTALLY_EXIT_REGRESSION;
    gtally_regression_check_release(&check);
    gtally_run_pair_close(&options.pair);
    free(options.shipped.items);
    return exit_status;
}
