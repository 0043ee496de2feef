#include "cli/common/workload_options.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "launch/capture/capture_file.h"
#include "records/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_REPLAYER = GTALLY_FIRST_LONG_KEY,
    KEY_WSI,
    KEY_PORTABLE,
    KEY_TIMEOUT,
    KEY_VERBOSE,
    KEY_ALLOW_NO_WORK,
    KEY_WAIT_FOR_CHILDREN
};

static void take_capture(const struct argp_state *state, gtally_workload *workload, char *path)
{
    if (workload->capture)
        gtally_refuse_usage(state, "'%s' follows the capture %s: name one capture, or one program",
                            path, workload->capture);
    workload->capture = path;
    gtally_remote_reads(path);
}

static void check_workload(const struct argp_state *state, const gtally_workload *workload)
{
    const gtally_replay_options *replay = &workload->replay_options;
    if (workload->is_optional)
        return;
    if (!workload->arguments && !workload->capture)
        gtally_refuse_usage(state, "name the program to measure: -- PROGRAM [ARGUMENT...], or a "
                                   "capture: FILE" GTALLY_CAPTURE_SUFFIX);
    if (!workload->capture && (replay->replayer || replay->wsi || replay->portable ||
                               replay->timeout_ns || replay->verbose))
        gtally_refuse_usage(state, "the options of a replay need a capture, and '%s' is none",
                            workload->arguments[0]);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_workload *workload = state->input;
    gtally_replay_options *replay = &workload->replay_options;
    gtally_error error;
    switch (key) {
    case KEY_REPLAYER:
        replay->replayer = value;
        return 0;
    case KEY_WSI:
        replay->wsi = value;
        return 0;
    case KEY_PORTABLE:
        replay->portable = true;
        return 0;
    case KEY_TIMEOUT:
        gtally_require_option(state, "--replay-timeout",
                              gtally_parse_duration(value, &replay->timeout_ns, &error), &error);
        return 0;
    case KEY_VERBOSE:
        replay->verbose = true;
        return 0;
    case KEY_ALLOW_NO_WORK:
        workload->may_do_no_work = true;
        return 0;
    case KEY_WAIT_FOR_CHILDREN:
        workload->waits_for_children = true;
        return 0;
    case ARGP_KEY_ARG:
        if (!workload->capture && !gtally_is_capture(value))
            return ARGP_ERR_UNKNOWN;
        take_capture(state, workload, value);
        return 0;
    case ARGP_KEY_ARGS: /* A program's name ends our options, with or without a "--" before it. */
        workload->arguments = state->argv + state->next;
        state->next = state->argc;
        return 0;
    case ARGP_KEY_END:
        check_workload(state, workload);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_workload_argp = {
    .options =
        (const struct argp_option[]){
            {"allow-no-work", KEY_ALLOW_NO_WORK, NULL, 0,
             "Succeed even if the program does no GPU work, as in a harness that wraps every test",
             0},
            {"wait-for-children", KEY_WAIT_FOR_CHILDREN, NULL, 0,
             "Wait for every process that the program leaves running, and not only for 2 seconds",
             0},
            {"portable", KEY_PORTABLE, NULL, 0,
             "For a capture from another GPU: adapt memory, and drop unsupported features", 0},
            {"wsi", KEY_WSI, "SYSTEM", 0,
             "Present a capture's frames: auto, xcb, xlib, wayland, display or headless", 0},
            {"replayer", KEY_REPLAYER, "PATH", 0, "Replay with this, not gfxrecon-replay", 0},
            {"replay-timeout", KEY_TIMEOUT, "TIME", 0,
             "End a replayer that gets no further in this time (default: 120 seconds)", 0},
            {"replay-verbose", KEY_VERBOSE, NULL, 0, "Show all that the replayer prints", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "-- PROGRAM [ARGUMENT...]\nCAPTURE" GTALLY_CAPTURE_SUFFIX,
};

static int check_search_path(const char *program, const char *path)
{
    int exit_status = GTALLY_EXIT_OK;
    for (const char *rest = getenv("PATH"); !exit_status && rest && *rest; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        char candidate[PATH_MAX];
        snprintf(candidate, sizeof candidate, "%.*s/%s", length, rest, program);
        exit_status = gtally_check_distinct(path, candidate);
        rest += length;
    }
    return exit_status;
}

int gtally_workload_check_output(const gtally_workload *workload, const char *path)
{
    const char *name = workload->capture ? workload->capture : workload->arguments[0];
    int exit_status = workload->capture || strchr(name, '/') ? gtally_check_distinct(path, name)
                                                             : check_search_path(name, path);
    for (size_t i = 1; !exit_status && !workload->capture && workload->arguments[i]; i++) {
        const char *value = strchr(workload->arguments[i], '=');
        exit_status = gtally_check_distinct(path, workload->arguments[i]);
        if (!exit_status && value)
            exit_status = gtally_check_distinct(path, value + 1);
    }
    return exit_status;
}

int gtally_exit_for_outcome(const gtally_outcome *outcome)
{
    switch (outcome->ending) {
    case GTALLY_ENDED_WELL:
        return GTALLY_EXIT_OK;
    case GTALLY_ENDED_PROGRAM_NOT_FOUND:
        return GTALLY_EXIT_NOT_FOUND;
    case GTALLY_ENDED_PROGRAM_NOT_RUNNABLE:
        return GTALLY_EXIT_CANNOT_RUN;
    case GTALLY_ENDED_PROGRAM_FAILED:
        return outcome->exit_status;
    case GTALLY_ENDED_INTERRUPTED:
        return GTALLY_EXIT_SIGNAL_BASE + outcome->signal;
    default:
        return GTALLY_EXIT_MEASURING;
    }
}
