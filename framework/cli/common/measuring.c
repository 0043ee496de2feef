#include "cli/common/measuring.h"

#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/messages.h"
#include "cli/common/output.h"
#include "cli/common/privacy.h"
#include "cli/common/workload_options.h"
#include "launch/streams/device_streams.h"
#include "launch/streams/power_state.h"
#include "records/settings.h"
#include "util/error.h"

#include <stdlib.h>

enum {
    KEY_EXIT_AFTER_WINDOW = GTALLY_FIRST_LONG_KEY,
    KEY_REPEAT,
    KEY_WARMUP,
    KEY_INTERVAL,
    KEY_ISOLATE,
    KEY_POWER,
    KEY_REQUIRE_EVENTS
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_measuring *measuring = state->input;
    uint64_t *pause_ns = &measuring->layer.options.pause_ns;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &measuring->layer;
        state->child_inputs[1] = &measuring->workload;
        return 0;
    case 'q':
        measuring->quiet = true;
        return 0;
    case KEY_EXIT_AFTER_WINDOW:
        measuring->workload.exit_after_window = true;
        return 0;
    case KEY_REPEAT:
        measuring->schedule.repeats =
            gtally_require_count(state, "--repeat", value, 1, GTALLY_MAX_REPEATS);
        return 0;
    case KEY_WARMUP:
        measuring->schedule.warmups =
            gtally_require_count(state, "--warmup", value, 0, GTALLY_MAX_REPEATS);
        measuring->warmups_given = true;
        return 0;
    case KEY_INTERVAL:
        gtally_require_option(state, "--interval",
                              gtally_parse_duration(value, &measuring->interval_ns, &error),
                              &error);
        return 0;
    case KEY_ISOLATE:
        measuring->isolate = true;
        if (value)
            gtally_require_option(state, "--isolate", gtally_parse_pause(value, pause_ns, &error),
                                  &error);
        return 0;
    case KEY_POWER:
        measuring->power_state = value;
        return 0;
    case KEY_REQUIRE_EVENTS:
        measuring->workload.must_show_events = true;
        return 0;
    case ARGP_KEY_END:
        if (measuring->workload.must_show_events && measuring->workload.may_do_no_work)
            gtally_refuse_usage(state,
                                "--require-events and --allow-no-work contradict each other");
        measuring->pause_follows_samplers = measuring->isolate && !*pause_ns;
        if (measuring->pause_follows_samplers)
            *pause_ns = gtally_pause_for(measuring->interval_ns);
        if (measuring->isolate && !measuring->layer.has_sampling)
            measuring->layer.options.sampling = GTALLY_SAMPLE_EVENTS;
        if (!measuring->warmups_given && measuring->schedule.repeats > 1)
            measuring->schedule.warmups = 1;
        if (measuring->workload.exit_after_window)
            gtally_require_window_end(state, &measuring->layer);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_measuring_argp = {
    .options =
        (const struct argp_option[]){
            {"exit-after-window", KEY_EXIT_AFTER_WINDOW, NULL, 0,
             "End the program once nothing more will be measured", 0},
            {"repeat", KEY_REPEAT, "N", 0,
             "Measure N times; comparing times needs at least 3, and 5 is advised", 0},
            {"warmup", KEY_WARMUP, "N", 0,
             "First run N times and keep nothing (default: 1 when repeating, else 0)", 0},
            {"interval", KEY_INTERVAL, "TIME", 0,
             "Run device-wide samplers this often, such as 20us, or as near to that as each can",
             0},
            {"isolate", KEY_ISOLATE, "TIME", OPTION_ARG_OPTIONAL,
             "Pause the GPU between events, so that device-wide counters are exact for each "
             "(default: a little over the interval)",
             0},
            {"power", KEY_POWER, "STATE", 0,
             "Hold the GPU in this power state meanwhile; 'gputally power' lists them", 0},
            {"require-events", KEY_REQUIRE_EVENTS, NULL, 0,
             "Fail if the program shows no events, in place of giving its totals", 0},
            {"quiet", 'q', NULL, 0, "Show no progress", 0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_layer_request_argp},
                                            {.argp = &gtally_workload_argp},
                                            {0}},
};

int gtally_measuring_check_output(const gtally_measuring *measuring, const char *path)
{
    const int exit_status = gtally_workload_check_output(&measuring->workload, path);
    return exit_status ? exit_status
                       : gtally_selection_check_output(&measuring->layer.selection, path);
}

/* What every plan lacks is said at once, and the rest when the program has used that plan. */
static void say_lacks(const gtally_adapter_plans *plans, const gtally_plan *plan, bool of_all)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (counter->unavailable && gtally_all_plans_lack(plans, counter) == of_all)
            gtally_say_no_value(counter);
    }
}

static void say_own_lacks(void *plans, const gtally_plan *plan)
{
    say_lacks(plans, plan, false);
}

int gtally_exit_for_preparing(gtally_status status, const gtally_error *error)
{
    return status == GTALLY_ERROR_DRIVER || status == GTALLY_ERROR_MEMORY
               ? gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error->message)
               : gtally_exit_for(status, error);
}

int gtally_measuring_plan(gtally_measuring *measuring, gtally_workload *workloads, size_t count)
{
    gtally_error error;
    gtally_status status = gtally_launcher_create(&measuring->launcher, &error);
    if (status != GTALLY_OK)
        return gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    for (size_t i = 0; status == GTALLY_OK && i < count; i++)
        status = gtally_workload_prepare(&workloads[i], &error);
    if (status == GTALLY_OK)
        status = gtally_layer_request_plan(&measuring->layer, &error);
    for (size_t i = 0; status == GTALLY_OK && i < count; i++)
        gtally_layer_request_direct(&measuring->layer, measuring->quiet ? NULL : gtally_say_line,
                                    &workloads[i]);
    return gtally_exit_for_preparing(status, &error);
}

int gtally_measuring_start_run(const gtally_measuring *measuring, const char *run_path,
                               const char *command, gtally_run_writer **writer)
{
    gtally_error error;
    gtally_status status =
        command ? gtally_start_run(run_path, command, writer, &error) : GTALLY_FAIL_MEMORY(&error);
    if (status == GTALLY_OK && measuring->power_state)
        status = gtally_run_writer_set_power_state(*writer, measuring->power_state, &error);
    return status == GTALLY_OK
               ? GTALLY_EXIT_OK
               : gtally_complain(status, run_path ? GTALLY_EXIT_USAGE : GTALLY_EXIT_MEASURING, "%s",
                                 error.message);
}

int gtally_measuring_hold_power(gtally_measuring *measuring)
{
    if (!measuring->power_state)
        return GTALLY_EXIT_OK;
    gtally_error error;
    const gtally_status status = gtally_hold_power_state(
        &measuring->layer.plans, measuring->power_state, &measuring->power, &error);
    const bool is_usage = status == GTALLY_ERROR_NOT_FOUND || status == GTALLY_ERROR_INPUT;
    return status == GTALLY_OK
               ? GTALLY_EXIT_OK
               : gtally_complain(status, is_usage ? GTALLY_EXIT_USAGE : GTALLY_EXIT_MEASURING,
                                 "--power: %s", error.message);
}

gtally_measurement gtally_measuring_describe(gtally_measuring *measuring)
{
    return (gtally_measurement){.layer = &measuring->layer.options,
                                .plans = &measuring->layer.plans,
                                .interval_ns = measuring->interval_ns,
                                .pause_follows_samplers = measuring->pause_follows_samplers,
                                .power = measuring->power,
                                .launcher = measuring->launcher};
}

static int prepare(gtally_measuring *measuring, const char *run_path)
{
    int exit_status = gtally_measuring_plan(measuring, &measuring->workload, 1);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    say_lacks(&measuring->layer.plans, measuring->layer.plans.list.items[0].plan, true);
    char *command = gtally_workload_describe(&measuring->workload);
    exit_status = gtally_measuring_start_run(measuring, run_path, command, &measuring->writer);
    free(command);
    return exit_status ? exit_status : gtally_measuring_hold_power(measuring);
}

static void explain_failure(gtally_measuring *measuring)
{
    const char *reason = measuring->outcome.reason.message;
    gtally_set_result(gtally_outcome_status(&measuring->outcome), reason);
    gtally_run *run;
    if (measuring->outcome.saw_work) {
        if (gtally_run_writer_note(measuring->writer, GTALLY_NOTE_FAILURE, reason, NULL) ==
            GTALLY_OK)
            return;
    } else if (gtally_run_writer_read(measuring->writer, &run, NULL) == GTALLY_OK) {
        /* The layer may have said why it measured nothing. */
        gtally_say_notes(run);
        gtally_run_close(run);
    }
    gtally_say("%s", reason);
}

int gtally_measuring_run(gtally_measuring *measuring, const char *run_path)
{
    const int exit_status = prepare(measuring, run_path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_measurement measurement = gtally_measuring_describe(measuring);
    measurement.schedule = measuring->schedule;
    measurement.workload = &measuring->workload;
    measurement.totals = &measuring->totals;
    measurement.writer = measuring->writer;
    measurement.see_plan = say_own_lacks;
    measurement.user_data = &measuring->layer.plans;
    measurement.progress = measuring->quiet ? NULL : gtally_say_line;
    gtally_measure_workload(&measurement, &measuring->outcome);
    gtally_power_release(measuring->power);
    measuring->power = NULL;
    if (measuring->outcome.ending != GTALLY_ENDED_WELL)
        explain_failure(measuring);
    return gtally_exit_for_outcome(&measuring->outcome);
}

void gtally_measuring_finish(gtally_measuring *measuring)
{
    gtally_power_release(measuring->power);
    gtally_run_writer_destroy(measuring->writer);
    gtally_totals_release(&measuring->totals);
    gtally_layer_request_release(&measuring->layer);
    gtally_workload_release(&measuring->workload);
    gtally_launcher_destroy(measuring->launcher);
}
