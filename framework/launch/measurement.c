#include "launch/measurement.h"

#include "launch/event_setup.h"
#include "launch/inspector_setup.h"
#include "launch/streams/device_streams.h"
#include "launch/yield.h"
#include "records/environment.h"
#include "records/inspection.h"
#include "util/error.h"
#include "util/scratch.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* What lasts from the first pass to the last. */
typedef struct measurement_state {
    const gtally_measurement *request;
    gtally_outcome *outcome;
    gtally_schedule schedule; /* with its defaults filled in */
    gtally_scratch scratch;
    gtally_environment environment;
    gtally_totals *totals; /* NULL if they cannot stand in for events */
    uint32_t pass_count;
    bool pass_count_known; /* it depends on the adapters that the program turns out to use */
    bool pass_count_seen;
    bool awaits_api; /* passes are counted out only once a launch has shown the APIs in use */
    uint32_t launch_count;
} measurement_state;

/* One run of the workload. */
typedef struct pass_run {
    uint32_t pass;
    uint32_t repeat; /* or which warm-up it is */
    bool warming_up;
    gtally_scratch records;
    gtally_device_streams streams;
    gtally_totals_launch totals;
    bool has_only_totals;
    gtally_trigger_files triggers;
    gtally_workload_end end;
    gtally_import_summary imported;
} pass_run;

__attribute__((format(printf, 2, 3))) static void tell(const measurement_state *self,
                                                       const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (self->request->progress)
        self->request->progress(line);
}

static const char *count_qualifier(const measurement_state *self)
{
    return self->pass_count_known ? "" : "up to ";
}

static bool has_later_series(const gtally_adapter_plans *plans)
{
    for (size_t i = 0; i < plans->list.count; i++)
        for (uint32_t pass = 1; pass < plans->most_passes; pass++)
            if (gtally_plan_series_count(plans->list.items[i].plan, pass))
                return true;
    return false;
}

static uint32_t count_own_passes(const measurement_state *self)
{
    return (self->pass_count - self->schedule.shard) / self->schedule.shard_count + 1;
}

static uint32_t count_launches(const measurement_state *self)
{
    return self->schedule.warmups + self->schedule.repeats * count_own_passes(self);
}

static void announce(const measurement_state *self, uint32_t passes)
{
    const gtally_layer_options *layer = self->request->layer;
    const uint32_t launches = count_launches(self);
    if (layer->rotate && passes > 1)
        tell(self, "rotating %u passes over the frames of one run, so values are estimates",
             passes);
    if (layer->rotate && has_later_series(self->request->plans))
        tell(self, "device-wide samplers cannot rotate, so only those of the first pass will run");
    if (launches == 1)
        return;
    if (count_own_passes(self) > 1)
        tell(self, "these counters need several passes, so the program will run %s%u times",
             count_qualifier(self), launches);
    if (layer->duration)
        tell(self, "a duration covers different work in each run: prefer --frames or --rotate");
}

static void note_warning(void *writer, const char *text)
{
    gtally_run_writer_note(writer, GTALLY_NOTE_WARNING, text, NULL);
}

/* Totals cover the whole of a program, so they are no answer to options that choose a part. */
static bool accepts_totals(const gtally_measurement *request)
{
    const gtally_workload *workload = request->workload;
    return request->totals && !workload->capture && !workload->may_do_no_work &&
           !workload->must_show_events && !gtally_chooses_part(request->layer);
}

static gtally_status prepare(measurement_state *self, gtally_error *error)
{
    const gtally_measurement *request = self->request;
    gtally_environment_copy(&self->environment,
                            request->environment ? request->environment->entries.items
                                                 : gtally_launcher_environment(request->launcher));
    gtally_status status = gtally_layer_enable(request->layer, &self->environment, error);
    const gtally_event_setup events = {request->plans, .warn = note_warning,
                                       .user_data = request->writer};
    if (status == GTALLY_OK)
        status = gtally_events_enable(&events, &self->environment, error);
    if (status == GTALLY_OK)
        status = gtally_scratch_create(&self->scratch, error);
    if (status == GTALLY_OK && self->totals)
        status = gtally_totals_prepare(self->totals, request->plans, request->layer->rotate, error);
    if (status == GTALLY_OK && request->schedule.shard)
        status = gtally_run_writer_set_shard(request->writer, request->schedule.shard,
                                             request->schedule.shard_count, error);
    if (status != GTALLY_OK)
        return status;
    gtally_environment_put(&self->environment, gtally_power_environment(request->power));
    /* A process that had to hand its records over could not read what a tool is to change. */
    if (!gtally_environment_get(&self->environment, GTALLY_ENV_TOOL_FOLDER))
        gtally_environment_set(&self->environment, GTALLY_ENV_WATCHED, "1");
    gtally_environment_set(&self->environment, GTALLY_ENV_PLANS, "%s", self->scratch.path);
    return gtally_adapter_plans_write(request->plans, self->scratch.path, error);
}

/* What the samplers add to the environment is for this launch alone. */
static gtally_ending run_sampled(measurement_state *self, pass_run *run, gtally_error *error)
{
    const gtally_measurement *request = self->request;
    const gtally_stream_request sampling = {request->plans, run->pass, request->interval_ns,
                                            self->scratch.path, request->pause_follows_samplers};
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, self->environment.entries.items);
    gtally_trigger_files_arm(request->layer, &run->triggers, &environment);
    gtally_status status = gtally_inspector_enable_for_pass(&environment, request->plans, run->pass,
                                                            request->layer->rotate, error);
    if (status == GTALLY_OK)
        status = gtally_device_streams_start(&run->streams, &sampling, &environment, error);
    if (status == GTALLY_OK && self->totals && !run->warming_up)
        status = gtally_totals_start(self->totals, &run->totals, &sampling, error);
    gtally_ending ending = gtally_ending_of_call(self->outcome, status);
    if (ending == GTALLY_ENDED_WELL) {
        self->outcome->status =
            gtally_workload_run(request->workload, request->launcher, &environment,
                                run->records.path, &run->end, error);
        ending = gtally_ending_of_start(self->outcome->status);
    }
    gtally_totals_stop(&run->totals);
    gtally_device_streams_stop(&run->streams);
    gtally_environment_release(&environment);
    return ending;
}

static gtally_ending launch(measurement_state *self, pass_run *run, gtally_error *error)
{
    const gtally_measurement *request = self->request;
    char name[32];
    /* A name of its own, or a descendant that an earlier launch left could write there. */
    snprintf(name, sizeof name, "launch-%u", self->launch_count++);
    gtally_status status = gtally_scratch_create_inside(&self->scratch, name, &run->records, error);
    if (status == GTALLY_OK)
        status = gtally_layer_direct(request->layer, run->pass, run->records.path,
                                     &self->environment, error);
    return status == GTALLY_OK ? run_sampled(self, run, error)
                               : gtally_ending_of_call(self->outcome, status);
}

static gtally_ending judge_program(measurement_state *self, const pass_run *run)
{
    return gtally_workload_judge(self->request->workload, self->request->launcher, &run->end,
                                 self->outcome);
}

static void warn(const gtally_measurement *request, const char *text)
{
    if (*text)
        gtally_run_writer_note(request->writer, GTALLY_NOTE_WARNING, text, NULL);
}

static void warn_of_samplers(const gtally_measurement *request,
                             const gtally_device_streams *streams)
{
    for (size_t i = 0; i < streams->log.messages.count; i++)
        warn(request, streams->log.messages.items[i]);
}

/* A program that used another adapter than the chosen one has events, which we did not ask for. */
static bool needs_totals(measurement_state *self, const pass_run *run)
{
    if (!self->totals || self->totals->shows == GTALLY_SHOWS_EVENTS)
        return false;
    const gtally_records_survey survey = gtally_survey_records(run->records.path);
    if (survey.has_events && self->totals->shows == GTALLY_SHOWS_UNKNOWN)
        self->totals->shows = GTALLY_SHOWS_EVENTS;
    return !survey.has_events && !(survey.processes && self->request->layer->adapter);
}

static gtally_status record_totals(measurement_state *self, pass_run *run,
                                   gtally_import_params *params, gtally_error *error)
{
    const gtally_measurement *request = self->request;
    char *command = gtally_workload_describe(request->workload);
    const gtally_totals_records records = {.header = {.pid = (uint32_t)run->end.pid,
                                                      .start_ns = run->end.start_ns,
                                                      .sampling = request->layer->sampling,
                                                      .pass = run->pass,
                                                      .rotating = request->layer->rotate},
                                           .command = command,
                                           .wall_ns = run->end.wall_ns};
    const gtally_status status =
        command ? gtally_totals_record(self->totals, &run->totals, &run->streams, records,
                                       run->records.path, error)
                : GTALLY_FAIL_MEMORY(error);
    free(command);
    run->has_only_totals = true;
    self->totals->shows = GTALLY_SHOWS_NO_EVENTS;
    params->spools = run->totals.spools.items;
    params->spool_count = run->totals.spools.count;
    params->isolated = false;
    warn(request, "the program showed no events, so the run has only its totals, and device-wide "
                  "counters take in every user of the GPU");
    warn_of_samplers(request, &run->totals.sensors);
    return status;
}

/* The program's own failure explains whatever else went wrong, so it is the one to report. */
static gtally_ending collect(measurement_state *self, pass_run *run, gtally_error *error)
{
    const gtally_ending ending = judge_program(self, run);
    gtally_import_params params = {.repeat = self->schedule.first_repeat + run->repeat,
                                   .interrupted = ending != GTALLY_ENDED_WELL,
                                   .spools = run->streams.spools.items,
                                   .spool_count = run->streams.spools.count,
                                   .wall_ns = run->end.wall_ns,
                                   .see_plan = self->request->see_plan,
                                   .user_data = self->request->user_data,
                                   .isolated = self->request->layer->pause_ns != 0};
    gtally_error import_error;
    gtally_status status =
        needs_totals(self, run) ? record_totals(self, run, &params, &import_error) : GTALLY_OK;
    warn_of_samplers(self->request, &run->streams);
    if (!*run->end.findings.failure.message)
        warn(self->request, run->end.findings.hidden.message);
    warn(self->request, run->end.findings.remaining.message);
    if (status == GTALLY_OK)
        status = gtally_run_writer_import(self->request->writer, run->records.path, &params,
                                          &run->imported, &import_error);
    self->outcome->saw_work |= gtally_imported_work(&run->imported);

    if (ending != GTALLY_ENDED_WELL) {
        if (status != GTALLY_OK)
            gtally_error_format(error, "%s, and %s", error->message, import_error.message);
        else if (!self->outcome->saw_work && !*run->end.findings.failure.message)
            gtally_error_format(error, "%s before any work was measured", error->message);
        return ending;
    }
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, gtally_ending_of_call(self->outcome, status), "%s",
                           import_error.message);
    const gtally_launch_yield yield = {.workload = self->request->workload,
                                       .layer = self->request->layer,
                                       .imported = &run->imported,
                                       .findings = &run->end.findings,
                                       .triggers = &run->triggers,
                                       .totals = self->totals,
                                       .has_only_totals = run->has_only_totals,
                                       .any_saw_work = self->outcome->saw_work};
    return gtally_judge_yield(&yield, error);
}

static void describe_step(const measurement_state *self, const pass_run *run, char *text,
                          size_t size)
{
    const gtally_schedule *schedule = &self->schedule;
    int length = snprintf(text, size, "%s", "");
    if (run->warming_up)
        length = snprintf(text, size, "warm-up %u of %u", run->repeat + 1, schedule->warmups);
    else if (schedule->repeats > 1)
        length = snprintf(text, size, "repeat %u of %u", run->repeat + 1, schedule->repeats);
    if (self->pass_count > 1 && !run->warming_up && !self->awaits_api)
        snprintf(text + length, size - (size_t)length, "%spass %u of %s%u", length ? ", " : "",
                 run->pass + 1, count_qualifier(self), self->pass_count);
}

/* So that no sampler for totals runs beside a repeat that will have events. */
static void learn_from_warm_up(measurement_state *self, const pass_run *run)
{
    if (self->totals && gtally_survey_records(run->records.path).has_events)
        self->totals->shows = GTALLY_SHOWS_EVENTS;
}

static gtally_ending run_pass(measurement_state *self, pass_run run, gtally_error *error)
{
    char step[96];
    describe_step(self, &run, step, sizeof step);
    gtally_ending ending = gtally_check_interruption(self->request->launcher, self->outcome);
    if (ending == GTALLY_ENDED_WELL) {
        if (*step)
            tell(self, "%s", step);
        ending = launch(self, &run, error);
    }
    if (ending == GTALLY_ENDED_WELL && run.warming_up)
        learn_from_warm_up(self, &run);
    if (ending == GTALLY_ENDED_WELL)
        ending = run.warming_up ? judge_program(self, &run) : collect(self, &run, error);
    gtally_totals_release_launch(&run.totals);
    gtally_device_streams_release(&run.streams);
    gtally_scratch_remove(&run.records);
    if (ending != GTALLY_ENDED_WELL && *step && (self->outcome->saw_work || run.warming_up))
        gtally_error_format(error, "%s: %s", step, error->message);

    if (run.imported.passes && !self->request->layer->rotate &&
        (!self->pass_count_seen || run.imported.passes > self->pass_count)) {
        self->pass_count = run.imported.passes;
        self->pass_count_known = self->pass_count_seen = true;
    }
    if (self->awaits_api && run.imported.passes && ending == GTALLY_ENDED_WELL) {
        self->awaits_api = false;
        announce(self, run.imported.passes);
    }
    return ending;
}

static void tell_no_work(const measurement_state *self)
{
    const gtally_layer_options *layer = self->request->layer;
    const bool is_narrowed = gtally_chooses_part(layer) || layer->adapter;
    tell(self, "'%s' did no work on the GPU%s", gtally_workload_name(self->request->workload),
         is_narrowed ? " that the options select" : "");
}

static gtally_ending run_schedule(measurement_state *self, gtally_error *error)
{
    const gtally_schedule *schedule = &self->schedule;
    const uint32_t first = schedule->shard - 1;
    if (first >= self->pass_count) {
        tell(self, "these counters need %u pass%s, so shard %u has none and runs nothing",
             self->pass_count, self->pass_count == 1 ? "" : "es", schedule->shard);
        return GTALLY_ENDED_WELL;
    }
    if (!self->awaits_api)
        announce(self, self->request->plans->most_passes);
    else if (count_own_passes(self) > 1)
        tell(self,
             "with some APIs these counters need several passes, so the program may run up to %u "
             "times",
             count_launches(self));
    gtally_ending ending = GTALLY_ENDED_WELL;
    if (count_launches(self) > 1)
        gtally_launcher_keep_input(self->request->launcher);
    for (uint32_t i = 0; !ending && i < schedule->warmups; i++)
        ending = run_pass(self, (pass_run){.pass = first, .repeat = i, .warming_up = true}, error);
    /* The first pass always runs, so that a shard's repeats are all there. */
    for (uint32_t i = 0; !ending && i < schedule->repeats; i++) {
        uint32_t pass = first;
        do {
            ending = run_pass(self, (pass_run){.pass = pass, .repeat = i}, error);
            if (!ending && !self->outcome->saw_work) {
                tell_no_work(self);
                return ending;
            }
        } while (!ending && (pass += schedule->shard_count) < self->pass_count);
    }
    return ending;
}

static void note_cautions(const gtally_measurement *request)
{
    const gtally_replay *replay = request->workload->replay;
    const char *caution;
    for (uint32_t i = 0; replay && (caution = gtally_replay_caution(replay, i)); i++)
        warn(request, caution);
    if (request->layer->start_file_existed)
        warn(request, "the trigger file of --start was there before the program started, so it "
                      "fired at once");
}

void gtally_measure_workload(const gtally_measurement *measurement, gtally_outcome *outcome)
{
    const gtally_adapter_plans *plans = measurement->plans;
    const gtally_schedule *asked = &measurement->schedule;
    *outcome = (gtally_outcome){0};
    measurement_state self = {
        .request = measurement,
        .outcome = outcome,
        .schedule = {.repeats = asked->only_warms_up ? 0 : MAX(asked->repeats, 1),
                     .warmups = asked->warmups,
                     .shard = MAX(asked->shard, 1),
                     .shard_count = MAX(asked->shard_count, 1),
                     .first_repeat = asked->first_repeat},
        .totals = accepts_totals(measurement) ? measurement->totals : NULL,
        .pass_count = measurement->layer->rotate ? 1 : plans->most_passes,
        .pass_count_known = plans->fewest_passes == plans->most_passes,
        .awaits_api = gtally_passes_depend_on_api(plans),
    };
    outcome->ending = gtally_ending_of_call(outcome, prepare(&self, &outcome->reason));
    if (outcome->ending == GTALLY_ENDED_WELL)
        outcome->ending = run_schedule(&self, &outcome->reason);
    note_cautions(measurement);
    gtally_scratch_remove(&self.scratch);
    gtally_environment_release(&self.environment);
}
