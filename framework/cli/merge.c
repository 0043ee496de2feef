#include "run/merge/merge.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/saving.h"
#include "util/array.h"

#include <errno.h>
#include <stdlib.h>

enum { KEY_ALLOW_DIVERGED = GTALLY_FIRST_LONG_KEY };

typedef struct merge_options {
    GTALLY_ARRAY(const char *) inputs;
    const char *path;
    bool allow_diverged;
} merge_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    merge_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->path;
        return 0;
    case KEY_ALLOW_DIVERGED:
        options->allow_diverged = true;
        return 0;
    case ARGP_KEY_ARG:
        return GTALLY_APPEND(&options->inputs, value) ? 0 : ENOMEM;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name the runs to merge");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"allow-diverged", KEY_ALLOW_DIVERGED, NULL, 0,
             "Join runs of different frames, or shards that did different work", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "RUN...",
    .doc = "Join all the shards of a run; or whole runs of one workload, as its repeats.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_output_argp}, {0}},
};

static gtally_status merge(void *user_data, gtally_run_writer *writer, bool *failed,
                           gtally_error *error)
{
    const merge_options *options = user_data;
    *failed = false;
    return gtally_merge_runs(writer, options->inputs.items, options->inputs.count,
                             options->allow_diverged, error);
}

int gtally_command_merge(int argc, char **argv)
{
    merge_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);
    const int exit_status = gtally_write_run(options.path, merge, &options);
    free(options.inputs.items);
    return exit_status;
}
