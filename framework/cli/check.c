#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/messages.h"
#include "cli/common/run_pair.h"
#include "cli/common/verdict.h"

typedef struct check_options {
    gtally_run_pair pair;
    gtally_verdict_request verdict;
} check_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    check_options *options = state->input;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    state->child_inputs[0] = &options->pair;
    state->child_inputs[1] = &options->verdict;
    return 0;
}

static const struct argp parser = {
    .parser = parse_option,
    .doc =
        "Fail if the new run is worse than the base.\vBy default any rise in an exact count or a "
        "clear slowdown fails, and the [limit] sections of the -f files add to that. The exit "
        "status is 0 for a pass, 1 for a failure, 2 for bad input, and 3 if it cannot be decided.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_pair_argp},
                                            {.argp = &gtally_verdict_argp},
                                            {0}},
};

static gtally_status run_check(check_options *options, gtally_error *error)
{
    gtally_run_pair *pair = &options->pair;
    options->verdict.params.frames = pair->frames_text;
    gtally_verdict verdict;
    gtally_status status = gtally_run_pair_open(pair, error);
    if (status == GTALLY_OK)
        status = gtally_verdict_load_limits(&options->verdict, &pair->selection, NULL, error);
    return status == GTALLY_OK ? gtally_check_runs(options->verdict.check, pair->runs[GTALLY_BASE],
                                                   pair->runs[GTALLY_NEW], &verdict, error)
                               : status;
}

int gtally_command_check(int argc, char **argv)
{
    check_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_error error;
    int exit_status =
        gtally_verdict_check_outputs(&options.verdict, &options.pair.selection, options.pair.paths);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(run_check(&options, &error), &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_verdict_deliver(&options.verdict);
    gtally_verdict_release(&options.verdict);
    gtally_run_pair_close(&options.pair);
    return exit_status;
}
