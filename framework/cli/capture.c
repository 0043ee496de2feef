#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "cli/common/vulkan_only.h"
#include "cli/common/workload_options.h"
#include "launch/capture/capture_file.h"
#include "launch/capture/capturing.h"
#include "records/settings.h"

#include <inttypes.h>
#include <string.h>

enum { KEY_FRAMES = GTALLY_FIRST_LONG_KEY, KEY_EXIT_AFTER_WINDOW };

typedef struct capture_options {
    gtally_capturing request;
    bool quiet;
} capture_options;

static void check_options(const struct argp_state *state, const gtally_capturing *request)
{
    if (!request->path || strcmp(request->path, "-") == 0)
        gtally_refuse_usage(state, "name the capture to write, before the program: "
                                   "-o FILE" GTALLY_CAPTURE_SUFFIX);
    if (!request->arguments)
        gtally_refuse_usage(state, "name the program to capture: -- PROGRAM [ARGUMENT...]");
    if (gtally_is_capture(request->arguments[0]))
        gtally_refuse_usage(state,
                            "%s is a capture already, and only a program can be captured; to "
                            "measure some of its frames, give --frames to stat or record",
                            request->arguments[0]);
    if (request->exit_after_window && request->last_frame == UINT64_MAX)
        gtally_refuse_usage(state, "--exit-after-window needs --frames FIRST-LAST");
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    capture_options *options = state->input;
    gtally_capturing *request = &options->request;
    gtally_error error;
    switch (key) {
    case 'o':
        request->path = value;
        gtally_remote_writes(value);
        return 0;
    case 'q':
        options->quiet = true;
        return 0;
    case KEY_FRAMES:
        gtally_require_option(
            state, "--frames",
            gtally_parse_frames(value, &request->first_frame, &request->last_frame, &error),
            &error);
        return 0;
    case KEY_EXIT_AFTER_WINDOW:
        request->exit_after_window = true;
        return 0;
    case ARGP_KEY_ARGS:
        request->arguments = state->argv + state->next;
        state->next = state->argc;
        return 0;
    case ARGP_KEY_END:
        check_options(state, request);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE" GTALLY_CAPTURE_SUFFIX, 0, "The capture to write (required)", 0},
            {"frames", KEY_FRAMES, "RANGE", 0, "Capture only these frames, from 0: 5, 5-9 or 5-",
             0},
            {"exit-after-window", KEY_EXIT_AFTER_WINDOW, NULL, 0,
             "End the program after the last of those frames", 0},
            {"quiet", 'q', NULL, 0, "Say nothing unless something is wrong", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "-- PROGRAM [ARGUMENT...]",
    .doc = "Capture a program's Vulkan calls with GFXReconstruct, to measure them again and "
           "again.\v" GTALLY_VULKAN_ONLY_DOC
           "It does not take a capture, nor trim one. A capture that fails never replaces "
           "a file: what finished is kept beside it. "
           "The exit status is the program's, or 125 if capturing failed.",
};

static void tell_result(const capture_options *options, const gtally_captured *result)
{
    const bool failed = result->outcome.ending != GTALLY_ENDED_WELL;
    if (failed)
        gtally_say("%s", result->outcome.reason.message);
    if (result->left_out)
        gtally_say("the program used Vulkan %u times over, and only the largest capture is kept",
                   result->left_out + 1);
    if (result->outcome.saw_work && (failed || !options->quiet))
        (failed ? gtally_say_kept : gtally_say)(
            "%s %s: %" PRIu64 " frames, %" PRIu64 " submits, %" PRIu64 " bytes",
            failed ? "what finished is in" : "wrote", gtally_output_name(result->path),
            result->frames, result->submits, result->bytes);
}

int gtally_command_capture(int argc, char **argv)
{
    capture_options options = {.request.last_frame = UINT64_MAX};
    gtally_capturing *request = &options.request;
    gtally_parse_arguments(&parser, argc, argv, &options);

    int exit_status = gtally_workload_check_output(
        &(gtally_workload){.arguments = request->arguments}, request->path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_prepare_binary_output(&request->path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_error error;
    const gtally_status status = gtally_launcher_create(&request->launcher, &error);
    if (status != GTALLY_OK)
        return gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    gtally_warn_without_vulkan();
    gtally_captured result;
    gtally_capture(request, &result);
    tell_result(&options, &result);
    gtally_launcher_destroy(request->launcher);
    return gtally_exit_for_outcome(&result.outcome);
}
