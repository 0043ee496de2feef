#include "cli/compare_sides.h"

#include "cli/common/messages.h"
#include "core/plan/plan_json.h"
#include "launch/capture/capture_file.h"
#include "records/timing.h"
#include "util/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void describe_workload(gtally_compare_sides *sides, const gtally_compare_options *options,
                              int side)
{
    gtally_workload *workload = &sides->workloads[side];
    const char *command = options->commands[side];
    *workload = options->measuring.workload;
    if (gtally_is_capture(command) && (!strchr(command, ' ') || access(command, F_OK) == 0)) {
        workload->capture = command;
        return;
    }
    /* Every run gets the same input, and stdout is for the verdict. */
    char **arguments = sides->arguments[side];
    arguments[0] = "/bin/sh";
    arguments[1] = "-c";
    arguments[2] = gtally_arena_format(&sides->arena, "exec </dev/null %s; %s",
                                       options->shows_output ? ">&2" : ">/dev/null 2>&1", command);
    workload->arguments = arguments;
    workload->name = gtally_side_name(side);
    workload->is_our_shell = true;
}

static gtally_measurement measurement_of(gtally_compare_sides *sides, gtally_measuring *measuring,
                                         int side)
{
    gtally_measurement measurement = gtally_measuring_describe(measuring);
    measurement.workload = &sides->workloads[side];
    measurement.totals = &sides->totals[side];
    measurement.writer = sides->writers[side];
    return measurement;
}

/* Of Vulkan, whose shaders can be counted. Only running the program tells which API and adapter it
 * uses. If that fails, the test will meet the same failure and say so. */
static bool uses_only_cpus(gtally_compare_sides *sides, gtally_measuring *measuring)
{
    const gtally_adapter_plans *plans = &measuring->layer.plans;
    bool has_cpu = false;
    for (size_t i = 0; i < plans->list.count; i++)
        has_cpu |= gtally_runs_on_cpu(plans->list.items[i].plan);
    gtally_measurement trial = measurement_of(sides, measuring, GTALLY_BASE);
    if (!has_cpu || gtally_run_writer_create(NULL, "", &trial.writer, NULL) != GTALLY_OK)
        return false;
    gtally_outcome outcome;
    gtally_measure_workload(&trial, &outcome);
    gtally_run *run = NULL;
    /* A program with nothing but zones on the CPU has no plan, and no counts. */
    bool only_cpus = outcome.saw_work &&
                     gtally_run_writer_read(trial.writer, &run, NULL) == GTALLY_OK &&
                     gtally_run_plan(run, 0);
    for (uint32_t i = 0; only_cpus && gtally_run_plan(run, i); i++)
        only_cpus = gtally_runs_on_cpu(gtally_run_plan(run, i)) &&
                    !gtally_plan_api(gtally_run_plan(run, i));
    gtally_run_close(run);
    gtally_run_writer_destroy(trial.writer);
    gtally_totals_release(trial.totals);
    return only_cpus;
}

/* A CPU's times follow the machine's load, and say little of a GPU's. */
static gtally_status choose_counters_and_limits(gtally_compare_sides *sides,
                                                gtally_compare_options *options,
                                                gtally_error *error)
{
    gtally_layer_request *layer = &options->measuring.layer;
    const gtally_selection *selection = &layer->selection;
    if (!selection->is_default || layer->options.rotate ||
        !uses_only_cpus(sides, &options->measuring))
        return gtally_verdict_load_limits(&options->verdict, selection, NULL, error);
    if (!options->measuring.quiet)
        gtally_say("this is a CPU driver, so exact counts are compared (-s light compares times)");
    /* The user's own limits may be on times. */
    const gtally_status status =
        gtally_layer_request_replan(layer, selection->files.count ? "cost,time" : "cost", error);
    return status == GTALLY_OK
               ? gtally_verdict_load_limits(&options->verdict, selection, "counts", error)
               : status;
}

static gtally_status make_folder(gtally_compare_sides *sides, const char *kept, gtally_error *error)
{
    if (!kept)
        return gtally_scratch_create(&sides->scratch, error);
    return mkdir(kept, ACCESSPERMS) == 0 || errno == EEXIST
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_IO, "--keep: cannot make %s: %s", kept,
                             strerror(errno));
}

static int start_side(gtally_compare_sides *sides, gtally_compare_options *options, int side)
{
    const char *path = gtally_arena_format(
        &sides->arena, "%s/%s.gtally",
        options->kept_folder ? options->kept_folder : sides->scratch.path, gtally_side_name(side));
    const char *capture = sides->workloads[side].capture;
    const char *command = capture ? basename(capture) : options->commands[side];
    const int exit_status = gtally_measuring_start_run(
        &options->measuring, path, path ? command : NULL, &sides->writers[side]);
    options->test.sides[side] = measurement_of(sides, &options->measuring, side);
    return exit_status;
}

int gtally_compare_sides_prepare(gtally_compare_sides *sides, gtally_compare_options *options)
{
    gtally_error error;
    for (int side = 0; side < GTALLY_SIDES; side++)
        describe_workload(sides, options, side);
    int exit_status =
        sides->arena.failed
            ? gtally_exit_for_preparing(GTALLY_FAIL_MEMORY(&error), &error)
            : gtally_measuring_plan(&options->measuring, sides->workloads, GTALLY_SIDES);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_status status = choose_counters_and_limits(sides, options, &error);
    if (status == GTALLY_OK)
        status = make_folder(sides, options->kept_folder, &error);
    options->test.check = options->verdict.check;
    exit_status = gtally_exit_for_preparing(status, &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_measuring_hold_power(&options->measuring);
    for (int side = 0; exit_status == GTALLY_EXIT_OK && side < GTALLY_SIDES; side++)
        exit_status = start_side(sides, options, side);
    return exit_status;
}

void gtally_compare_sides_release(gtally_compare_sides *sides)
{
    for (int side = 0; side < GTALLY_SIDES; side++) {
        gtally_run_writer_destroy(sides->writers[side]);
        gtally_totals_release(&sides->totals[side]);
        gtally_workload_release(&sides->workloads[side]);
    }
    gtally_scratch_remove(&sides->scratch);
    gtally_arena_release(&sides->arena);
}
