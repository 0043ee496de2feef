#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/layer_options.h"
#include "cli/common/messages.h"
#include "cli/common/output.h"
#include "cli/common/privacy.h"
#include "cli/common/verdict.h"
#include "cli/common/workload_options.h"
#include "core/plan/plan_json.h"
#include "launch/capture/capture_file.h"
#include "launch/streams/power_state.h"
#include "records/settings.h"
#include "records/timing.h"
#include "sequential/sequential_test.h"
#include "util/error.h"
#include "util/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

typedef struct comparer {
    const char *commands[GTALLY_SIDES];
    gtally_layer_request layer;
    gtally_workload shared; /* the options that both workloads have */
    gtally_verdict_request verdict;
    gtally_sequential_test test;
    const char *kept_folder;
    const char *power_state;
    bool shows_output;

    gtally_arena arena;
    gtally_launcher *launcher;
    gtally_power *power;
    gtally_scratch scratch;
    char *arguments[GTALLY_SIDES][4];
    gtally_workload workloads[GTALLY_SIDES];
    gtally_totals totals[GTALLY_SIDES];
} comparer;

static void take_command(const struct argp_state *state, comparer *self, const char *command)
{
    if (self->commands[GTALLY_NEW])
        gtally_refuse_usage(state, "'%s' is a third command: put each of the two in quotes",
                            command);
    if (!command[strspn(command, " \t")])
        gtally_refuse_usage(state, "a command is empty");
    const size_t length = strlen(command);
    if (!strchr(command, ' ') && length > strlen(".gtally") &&
        strcmp(command + length - strlen(".gtally"), ".gtally") == 0)
        gtally_refuse_usage(state, "%s is a run: 'gputally check' compares those", command);
    self->commands[self->commands[GTALLY_BASE] ? GTALLY_NEW : GTALLY_BASE] = command;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    comparer *self = state->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &self->layer;
        state->child_inputs[1] = &self->verdict;
        state->child_inputs[2] = &self->shared;
        return 0;
    case 'q':
        self->test.progress = NULL;
        return 0;
    case KEY_MAX_RUNS:
        self->test.most_runs =
            gtally_require_count(state, "--max-runs", value, 1, GTALLY_MOST_RUNS);
        return 0;
    case KEY_MAX_TIME:
        gtally_require_option(state, "--max-time",
                              gtally_parse_duration(value, &self->test.most_ns, &error), &error);
        self->test.fewest_in_time = 1;
        return 0;
    case KEY_WARMUP:
        self->test.warmups = gtally_require_count(state, "--warmup", value, 0, GTALLY_MOST_RUNS);
        return 0;
    case KEY_KEEP:
        self->kept_folder = value;
        return 0;
    case KEY_SHOW_OUTPUT:
        self->shows_output = true;
        return 0;
    case KEY_EXIT_AFTER_WINDOW:
        self->shared.exit_after_window = true;
        return 0;
    case KEY_POWER:
        self->power_state = value;
        return 0;
    case ARGP_KEY_ARG:
        take_command(state, self, value);
        return 0;
    case ARGP_KEY_END:
        if (!self->commands[GTALLY_NEW])
            gtally_refuse_usage(state, "name two commands, each in quotes, or two captures: the "
                                       "base, then the new one");
        if (self->shared.exit_after_window)
            gtally_require_window_end(state, &self->layer);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void parse(comparer *self, int argc, char **argv)
{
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
    gtally_parse_arguments(&parser, argc, argv, self);
}

static gtally_status prepare_workload(comparer *self, int side, gtally_error *error)
{
    gtally_workload *workload = &self->workloads[side];
    const char *command = self->commands[side];
    *workload = self->shared;
    if (gtally_is_capture(command) && (!strchr(command, ' ') || access(command, F_OK) == 0)) {
        workload->capture = command;
    } else {
        /* Every run gets the same input, and stdout is for the verdict. */
        char **arguments = self->arguments[side];
        arguments[0] = "/bin/sh";
        arguments[1] = "-c";
        arguments[2] = gtally_arena_format(&self->arena, "exec </dev/null %s; %s",
                                           self->shows_output ? ">&2" : ">/dev/null 2>&1", command);
        workload->arguments = arguments;
        workload->name = gtally_side_name(side);
        workload->is_our_shell = true;
    }
    const gtally_status status =
        self->arena.failed ? GTALLY_FAIL_MEMORY(error) : gtally_workload_prepare(workload, error);
    gtally_layer_request_direct(&self->layer, NULL, workload);
    return status;
}

static gtally_measurement measurement_of(comparer *self, int side, gtally_run_writer *writer)
{
    return (gtally_measurement){.workload = &self->workloads[side],
                                .layer = &self->layer.options,
                                .plans = &self->layer.plans,
                                .power = self->power,
                                .totals = &self->totals[side],
                                .launcher = self->launcher,
                                .writer = writer};
}

/* Of Vulkan, whose shaders can be counted. Only running the program tells which API and adapter it
 * uses. If that fails, the test will meet the same failure and say so. */
static bool uses_only_cpus(comparer *self)
{
    const gtally_adapter_plans *plans = &self->layer.plans;
    bool has_cpu = false;
    for (size_t i = 0; i < plans->list.count; i++)
        has_cpu |= gtally_runs_on_cpu(plans->list.items[i].plan);
    gtally_run_writer *writer = NULL;
    if (!has_cpu || gtally_run_writer_create(NULL, "", &writer, NULL) != GTALLY_OK)
        return false;
    gtally_measurement trial = measurement_of(self, GTALLY_BASE, writer);
    gtally_outcome outcome;
    gtally_measure_workload(&trial, &outcome);
    gtally_run *run = NULL;
    bool only_cpus = outcome.saw_work && gtally_run_writer_read(writer, &run, NULL) == GTALLY_OK;
    for (uint32_t i = 0; only_cpus && gtally_run_plan(run, i); i++)
        only_cpus = gtally_runs_on_cpu(gtally_run_plan(run, i)) &&
                    !gtally_plan_api(gtally_run_plan(run, i));
    gtally_run_close(run);
    gtally_run_writer_destroy(writer);
    gtally_totals_release(&self->totals[GTALLY_BASE]);
    return only_cpus;
}

/* A CPU's times follow the machine's load, and say little of a GPU's. */
static gtally_status choose_counters_and_limits(comparer *self, gtally_error *error)
{
    const gtally_selection *selection = &self->layer.selection;
    if (!selection->is_default || self->layer.options.rotate || !uses_only_cpus(self))
        return gtally_verdict_load_limits(&self->verdict, selection, NULL, error);
    if (self->test.progress)
        gtally_say("this is a CPU driver, so exact counts are compared (-s light compares times)");
    /* The user's own limits may be on times. */
    const gtally_status status = gtally_layer_request_replan(
        &self->layer, selection->files.count ? "cost,time" : "cost", error);
    return status == GTALLY_OK
               ? gtally_verdict_load_limits(&self->verdict, selection, "counts", error)
               : status;
}

static gtally_status start_side(comparer *self, int side, gtally_error *error)
{
    const char *path = gtally_arena_format(
        &self->arena, "%s/%s.gtally", self->kept_folder ? self->kept_folder : self->scratch.path,
        gtally_side_name(side));
    const char *capture = self->workloads[side].capture;
    gtally_run_writer *writer = NULL;
    gtally_status status =
        self->arena.failed
            ? GTALLY_FAIL_MEMORY(error)
            : gtally_start_run(path, capture ? basename(capture) : self->commands[side], &writer,
                               error);
    self->test.sides[side] = measurement_of(self, side, writer);
    if (status == GTALLY_OK && self->power_state)
        status = gtally_run_writer_set_power_state(writer, self->power_state, error);
    return status;
}

static gtally_status make_folder(comparer *self, gtally_error *error)
{
    if (!self->kept_folder)
        return gtally_scratch_create(&self->scratch, error);
    return mkdir(self->kept_folder, ACCESSPERMS) == 0 || errno == EEXIST
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_IO, "--keep: cannot make %s: %s",
                             self->kept_folder, strerror(errno));
}

static int prepare(comparer *self)
{
    gtally_error error;
    gtally_status status = gtally_launcher_create(&self->launcher, &error);
    if (status == GTALLY_OK)
        status = gtally_layer_request_plan(&self->layer, &error);
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = prepare_workload(self, side, &error);
    if (status == GTALLY_OK)
        status = choose_counters_and_limits(self, &error);
    if (status == GTALLY_OK)
        status = make_folder(self, &error);
    if (status == GTALLY_OK && self->power_state)
        status =
            gtally_hold_power_state(&self->layer.plans, self->power_state, &self->power, &error);
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = start_side(self, side, &error);
    if (status == GTALLY_ERROR_DRIVER || status == GTALLY_ERROR_MEMORY)
        return gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    return gtally_exit_for(status, &error);
}

/* The program's own status could be taken for a verdict. */
static int explain_failure(const comparer *self)
{
    const gtally_outcome *outcome = &self->test.outcome;
    const bool is_hidden = outcome->ending == GTALLY_ENDED_PROGRAM_FAILED && !self->shows_output &&
                           !self->workloads[self->test.last_side].capture;
    gtally_run *run;
    if (outcome->ending == GTALLY_ENDED_MEASURING_FAILED &&
        gtally_run_writer_peek(self->test.sides[self->test.last_side].writer, "", &run, NULL) ==
            GTALLY_OK) {
        gtally_say_notes(run);
        gtally_run_close(run);
    }
    return gtally_complain(
        gtally_outcome_status(outcome),
        outcome->ending == GTALLY_ENDED_INTERRUPTED ? gtally_exit_for_outcome(outcome)
                                                    : GTALLY_EXIT_MEASURING,
        "%s%s", outcome->reason.message, is_hidden ? "; --show-output shows what it printed" : "");
}

static int run_test(comparer *self)
{
    gtally_error error;
    self->test.check = self->verdict.check;
    int exit_status = gtally_exit_for(gtally_sequential_test_run(&self->test, &error), &error);
    const bool ended_well = self->test.outcome.ending == GTALLY_ENDED_WELL;
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = ended_well ? gtally_verdict_deliver(&self->verdict) : explain_failure(self);
    gtally_sequential_test_close(&self->test);
    for (int side = 0; self->kept_folder && ended_well && side < GTALLY_SIDES; side++) {
        const char *saved;
        const gtally_status status =
            gtally_run_writer_save(self->test.sides[side].writer, false, &saved, &error);
        if (status != GTALLY_OK)
            exit_status = gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    }
    return exit_status;
}

static void release(comparer *self)
{
    gtally_verdict_release(&self->verdict);
    gtally_power_release(self->power);
    for (int side = 0; side < GTALLY_SIDES; side++) {
        gtally_run_writer_destroy(self->test.sides[side].writer);
        gtally_totals_release(&self->totals[side]);
        gtally_workload_release(&self->workloads[side]);
    }
    gtally_scratch_remove(&self->scratch);
    gtally_layer_request_release(&self->layer);
    gtally_arena_release(&self->arena);
    gtally_launcher_destroy(self->launcher);
}

int gtally_command_compare(int argc, char **argv)
{
    comparer self = {.shared.is_optional = true,
                     .layer.options.without_shaders = true,
                     .test = {.warmups = 1,
                              .most_runs = DEFAULT_MOST_RUNS,
                              .most_ns = DEFAULT_MOST_SECONDS * UINT64_C(1000000000),
                              .fewest_in_time = GTALLY_FEWEST_RUNS,
                              .progress = gtally_say_line}};
    parse(&self, argc, argv);

    int exit_status =
        gtally_verdict_check_outputs(&self.verdict, &self.layer.selection, self.commands);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = prepare(&self);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = run_test(&self);
    release(&self);
    return exit_status;
}
