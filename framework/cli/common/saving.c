#include "cli/common/saving.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"
#include "cli/common/privacy.h"
#include "cli/common/remote.h"
#include "compare/summary.h"
#include "core/plan/plan_json.h"
#include "launch/launcher.h"

#include <string.h>

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    const char **path = state->input;
    switch (key) {
    case 'o':
        *path = value;
        gtally_remote_writes(value);
        return 0;
    case ARGP_KEY_END:
        if (!*path || strcmp(*path, "-") == 0)
            gtally_refuse_usage(state, "name the run file to write, before any program: "
                                       "-o RUN.gtally");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_run_output_argp = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "RUN.gtally", 0, "The run file to write (required)", 0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_privacy_argp}, {0}},
};

/* Only the layer knows what it added, and a summary takes memory for each event. */
static bool has_vulkan(const gtally_run *run)
{
    const gtally_plan *plan;
    uint32_t index = 0;
    while ((plan = gtally_run_plan(run, index)) && gtally_plan_api(plan))
        index++;
    return plan;
}

static gtally_status say_added(gtally_run *run, gtally_error *error)
{
    gtally_run_summary summary;
    const gtally_status status = gtally_run_summarize(run, GTALLY_ALL_REPEATS, &summary, error);
    json_t *lines = status == GTALLY_OK ? gtally_summary_lines(run, &summary) : NULL;
    const char *line = json_string_value(json_object_get(lines, GTALLY_SUMMARY_ADDED));
    if (line)
        gtally_say(GTALLY_SUMMARY_ADDED " %s", line);
    json_decref(lines);
    return status;
}

static gtally_status say_notes(gtally_run_writer *writer, bool quiet, gtally_error *error)
{
    gtally_run *run;
    gtally_status status = gtally_run_writer_read(writer, &run, error);
    if (status != GTALLY_OK)
        return status;
    status = gtally_run_compare_passes(run, error);
    gtally_say_notes(run);
    if (status == GTALLY_OK && !quiet && has_vulkan(run))
        status = say_added(run, error);
    gtally_run_close(run);
    return status;
}

bool gtally_save_run(gtally_run_writer *writer, const char *path, bool failed, bool quiet)
{
    const char *saved_path;
    gtally_error error;
    const gtally_status saving = gtally_run_writer_save(writer, failed, &saved_path, &error);
    gtally_exit_for(saving, &error);
    const gtally_status reading = say_notes(writer, quiet, &error);
    if (saving != GTALLY_OK)
        return false;
    gtally_exit_for(reading, &error);

    const bool moved = strcmp(saved_path, path) != 0;
    if (moved)
        gtally_say_kept("%s is left as it was; what finished is in %s", path, saved_path);
    else if (failed)
        gtally_say_kept("what finished is in %s", gtally_output_name(saved_path));
    else if (!quiet)
        gtally_say("wrote %s", gtally_output_name(saved_path));
    return reading == GTALLY_OK && !moved;
}

int gtally_write_run(const char *path, gtally_run_filler fill, void *user_data)
{
    int exit_status = gtally_prepare_binary_output(&path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_launcher *signals = NULL;
    gtally_run_writer *writer = NULL;
    bool failed = false;
    gtally_error error;
    gtally_status status = gtally_launcher_create(&signals, &error);
    if (status == GTALLY_OK)
        status = gtally_start_run(path, NULL, &writer, &error);
    if (status == GTALLY_OK)
        status = fill(user_data, writer, &failed, &error);
    exit_status = gtally_exit_for(status, &error);
    if (exit_status == GTALLY_EXIT_OK && gtally_launcher_interruption(signals))
        exit_status = gtally_complain(
            GTALLY_ERROR_CANCELLED, GTALLY_EXIT_SIGNAL_BASE + gtally_launcher_interruption(signals),
            "interrupted: %s was not written", gtally_output_name(path));
    if (exit_status == GTALLY_EXIT_OK && (!gtally_save_run(writer, path, failed, false) || failed))
        exit_status = GTALLY_EXIT_MEASURING;
    gtally_run_writer_destroy(writer);
    gtally_launcher_destroy(signals);
    return exit_status;
}
