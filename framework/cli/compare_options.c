#include "cli/compare_options.h"

#include "cli/common/arguments.h"
#include "cli/common/messages.h"
#include "cli/common/privacy.h"
#include "cli/common/workload_options.h"
#include "launch/capture/capture_file.h"
#include "records/settings.h"

enum {
    KEY_MAX_RUNS = GTALLY_FIRST_LONG_KEY,
    KEY_MAX_TIME,
    KEY_WARMUP,
    KEY_KEEP,
    KEY_SHOW_OUTPUT,
    KEY_EXIT_AFTER_WINDOW,
    KEY_POWER
};

enum { DEFAULT_MOST_RUNS = 30, DEFAULT_MOST_SECONDS = 600 };

static void take_command(const struct argp_state *state, gtally_compare_options *options,
                         const char *command)
{
    if (options->commands[GTALLY_NEW])
        gtally_refuse_usage(state, "'%s' is a third command: put each of the two in quotes",
                            command);
    if (!command[strspn(command, " \t")])
        gtally_refuse_usage(state, "a command is empty");
    const size_t length = strlen(command);
    if (!strchr(command, ' ') && length > strlen(".gtally") &&
        strcmp(command + length - strlen(".gtally"), ".gtally") == 0)
        gtally_refuse_usage(state, "%s is a run: 'gputally check' compares those", command);
    options->commands[options->commands[GTALLY_BASE] ? GTALLY_NEW : GTALLY_BASE] = command;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_compare_options *options = state->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->measuring.layer;
        state->child_inputs[1] = &options->verdict;
        state->child_inputs[2] = &options->measuring.workload;
        return 0;
    case 'q':
        options->measuring.quiet = true;
        options->test.progress = NULL;
        return 0;
    case KEY_MAX_RUNS:
        options->test.most_runs =
            gtally_require_count(state, "--max-runs", value, 1, GTALLY_MOST_RUNS);
        return 0;
    case KEY_MAX_TIME:
        gtally_require_option(state, "--max-time",
                              gtally_parse_duration(value, &options->test.most_ns, &error), &error);
        options->test.fewest_in_time = 1;
        return 0;
    case KEY_WARMUP:
        options->test.warmups = gtally_require_count(state, "--warmup", value, 0, GTALLY_MOST_RUNS);
        return 0;
    case KEY_KEEP:
        options->kept_folder = value;
        return 0;
    case KEY_SHOW_OUTPUT:
        options->shows_output = true;
        return 0;
    case KEY_EXIT_AFTER_WINDOW:
        options->measuring.workload.exit_after_window = true;
        return 0;
    case KEY_POWER:
        options->measuring.power_state = value;
        return 0;
    case ARGP_KEY_ARG:
        take_command(state, options, value);
        return 0;
    case ARGP_KEY_END:
        if (!options->commands[GTALLY_NEW])
            gtally_refuse_usage(state, "name two commands, each in quotes, or two captures: the "
                                       "base, then the new one");
        if (options->measuring.workload.exit_after_window)
            gtally_require_window_end(state, &options->measuring.layer);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

void gtally_parse_compare_options(int argc, char **argv, gtally_compare_options *options)
{
    *options = (gtally_compare_options){
        .measuring = {.workload.is_optional = true, .layer.options.without_shaders = true},
        .test = {.warmups = 1,
                 .most_runs = DEFAULT_MOST_RUNS,
                 .most_ns = DEFAULT_MOST_SECONDS * UINT64_C(1000000000),
                 .fewest_in_time = GTALLY_FEWEST_RUNS,
                 .progress = gtally_say_line}};
    struct argp replay_options = gtally_workload_argp;
    replay_options.args_doc = NULL;
    const struct argp parser = {
        .options =
            (const struct argp_option[]){
                {"max-runs", KEY_MAX_RUNS, "N", 0, "Give up after N runs of each (default: 30)", 0},
                {"max-time", KEY_MAX_TIME, "TIME", 0,
                 "Start no more runs after this time (default: 10min, and 3 runs of each)", 0},
                {"warmup", KEY_WARMUP, "N", 0, "First run each N times unmeasured (default: 1)", 0},
                {"keep", KEY_KEEP, "FOLDER", 0,
                 "Keep both runs there, as base.gtally and new.gtally", 0},
                {"show-output", KEY_SHOW_OUTPUT, NULL, 0, "Show what the commands print, on stderr",
                 0},
                {"exit-after-window", KEY_EXIT_AFTER_WINDOW, NULL, 0,
                 "End the program once nothing more will be measured", 0},
                {"power", KEY_POWER, "STATE", 0, "Hold the GPU in this power state meanwhile", 0},
                {"quiet", 'q', NULL, 0, "Show no progress", 0},
                {0},
            },
        .parser = parse_option,
        .args_doc =
            "'BASE COMMAND' 'NEW COMMAND'\nBASE" GTALLY_CAPTURE_SUFFIX " NEW" GTALLY_CAPTURE_SUFFIX,
        .doc = "Run two builds in turn until it is clear whether the new one is worse.\vThe shell "
               "runs each command. On a GPU times are compared, and on a CPU driver exact counts. "
               "The exit status is that of 'gputally check', or 125 if a command failed.",
        .children = (const struct argp_child[]){{.argp = &gtally_layer_request_argp},
                                                {.argp = &gtally_verdict_argp},
                                                {.argp = &replay_options},
                                                {.argp = &gtally_privacy_argp},
                                                {0}},
    };
    gtally_parse_arguments(&parser, argc, argv, options);
}
