#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/measuring.h"
#include "cli/common/messages.h"
#include "cli/common/saving.h"
#include "run/shard.h"

enum { KEY_SHARD = GTALLY_FIRST_LONG_KEY, KEY_NO_SHADERS, KEY_DETAILS };

typedef struct record_options {
    gtally_measuring measuring;
    const char *path;
} record_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    record_options *options = state->input;
    gtally_schedule *schedule = &options->measuring.schedule;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->measuring;
        state->child_inputs[1] = &options->path;
        return 0;
    case KEY_SHARD:
        gtally_require_option(
            state, "--shard",
            gtally_parse_shard(value, &schedule->shard, &schedule->shard_count, &error), &error);
        return 0;
    case KEY_NO_SHADERS:
        options->measuring.layer.options.without_shaders = true;
        return 0;
    case KEY_DETAILS:
        options->measuring.layer.options.with_details = true;
        return 0;
    case ARGP_KEY_END:
        if (schedule->shard && options->measuring.layer.options.rotate)
            gtally_refuse_usage(state, "--rotate takes every pass in one run, so there is nothing "
                                       "for --shard to share out");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"shard", KEY_SHARD, "K/N", 0,
             "Run only the Kth of N shares of the passes, for 'gputally merge'", 0},
            {"no-shaders", KEY_NO_SHADERS, NULL, 0,
             "Leave out the program's shaders, which 'gputally shader' reads", 0},
            {"details", KEY_DETAILS, NULL, 0,
             "Ask the driver about each pipeline's registers, for 'gputally report --details'", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Measure a program and keep the run, for 'gputally report', 'diff' and 'check'.\vA "
           "program that shows no events gets totals for its whole run. A run "
           "that fails never replaces a file: what finished is kept beside it. The exit status is "
           "the program's, or 125 if measuring failed.",
    .children = (const struct argp_child[]){{.argp = &gtally_measuring_argp},
                                            {.argp = &gtally_run_output_argp},
                                            {0}},
};

int gtally_command_record_run(int argc, char **argv)
{
    record_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_measuring *measuring = &options.measuring;
    int exit_status = gtally_measuring_check_output(measuring, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_prepare_binary_output(&options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_measuring_run(measuring, options.path);
    const bool failed = exit_status != GTALLY_EXIT_OK;
    /* A shard may have no pass, and merging still needs its file. */
    if ((!failed || measuring->outcome.saw_work) &&
        !gtally_save_run(measuring->writer, options.path, failed, measuring->quiet) && !failed)
        exit_status = GTALLY_EXIT_MEASURING;
    gtally_measuring_finish(measuring);
    return exit_status;
}
