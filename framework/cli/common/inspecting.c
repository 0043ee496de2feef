#include "cli/common/inspecting.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/host.h"
#include "cli/common/messages.h"
#include "cli/common/vulkan_only.h"
#include "cli/common/workload_options.h"
#include "records/settings.h"

enum { KEY_EVENT = GTALLY_FIRST_LONG_KEY, KEY_ADAPTER };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_inspecting *self = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->workload;
        self->events = GTALLY_ALL_EVENTS;
        return 0;
    case KEY_EVENT:
        self->has_events = true;
        if (gtally_parse_frames(value, &self->events.first, &self->events.last, NULL) != GTALLY_OK)
            gtally_refuse_usage(
                state,
                "--event: '%s' is no event or range of events: write 5, 5-9 or 5-, counting from 0",
                value);
        return 0;
    case KEY_ADAPTER:
        self->adapter = value;
        return 0;
    case 'q':
        self->quiet = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_inspecting_argp = {
    .options =
        (const struct argp_option[]){
            {"event", KEY_EVENT, "N", 0,
             "The event, as 'stat --by event' numbers them; the program is ended after it", 0},
            {"adapter", KEY_ADAPTER, "ID", 0,
             "Replay a capture on this adapter: an index, a UUID or a PCI address", 0},
            {"quiet", 'q', NULL, 0, "Show no progress", 0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_workload_argp}, {0}},
};

static gtally_status choose_adapter(const char *name, gtally_replay_options *replay,
                                    gtally_error *error)
{
    gtally_context *context = NULL;
    gtally_adapter *adapter, *const *all;
    uint32_t count;
    gtally_status status = gtally_open_context(&context, error);
    if (status == GTALLY_OK)
        status = gtally_find_adapter(context, name, &adapter, error);
    if (status == GTALLY_OK)
        status = gtally_adapters_list(context, &all, &count, error);
    while (status == GTALLY_OK && all[replay->adapter_index] != adapter)
        replay->adapter_index++;
    replay->chooses_adapter = true;
    gtally_context_destroy(context);
    return status;
}

int gtally_inspecting_begin(gtally_inspecting *self, const char *output_path)
{
    gtally_workload *workload = &self->workload;
    gtally_inspection *inspection = &self->inspection;
    *inspection = (gtally_inspection){.workload = workload,
                                      .warn = gtally_say_warning,
                                      .progress = self->quiet ? NULL : gtally_say_line};
    workload->replay_options.progress = inspection->progress;
    workload->warn_of_other_api = gtally_say_warning;
    int exit_status = gtally_workload_check_output(workload, output_path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_check_writable(output_path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_error error;
    gtally_status status = gtally_launcher_create(&inspection->launcher, &error);
    if (status != GTALLY_OK)
        return gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    status = gtally_workload_prepare(workload, &error);
    if (status == GTALLY_OK)
        gtally_warn_without_vulkan();
    if (status == GTALLY_OK && self->adapter && workload->capture)
        status = choose_adapter(self->adapter, &workload->replay_options, &error);
    return gtally_exit_for(status, &error);
}

int gtally_inspecting_exit(const gtally_inspecting *self, gtally_status status)
{
    const gtally_outcome *outcome = &self->inspection.outcome;
    const char *caution;
    for (uint32_t i = 0;
         self->workload.replay && (caution = gtally_replay_caution(self->workload.replay, i)); i++)
        gtally_say_warning(caution);
    if (status == GTALLY_OK && outcome->ending == GTALLY_ENDED_WELL)
        return GTALLY_EXIT_OK;
    /* An inspection's STATE is the workload's, which did not get as far as it had to. */
    if (status == GTALLY_OK || status == GTALLY_ERROR_STATE)
        status = outcome->ending ? gtally_outcome_status(outcome) : GTALLY_ERROR_DRIVER;
    return gtally_complain(
        status, status == GTALLY_ERROR_INPUT ? GTALLY_EXIT_USAGE : gtally_exit_for_outcome(outcome),
        "%s", outcome->reason.message);
}

void gtally_inspecting_finish(gtally_inspecting *self)
{
    gtally_inspection_release(&self->inspection);
    gtally_workload_release(&self->workload);
    gtally_launcher_destroy(self->inspection.launcher);
}
