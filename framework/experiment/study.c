#include "experiment/study.h"

#include "experiment/trial_run.h"
#include "records/experiment.h"
#include "util/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const gtally_experiment_info baseline = {.name = "baseline"};

typedef struct studying {
    const gtally_study_request *request;
    gtally_study *study;
    gtally_outcome *outcome;
} studying;

void gtally_study_note(gtally_study *study, const char *format, ...)
{
    char text[2 * sizeof(gtally_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < study->notes.count; i++) {
        if (strcmp(study->notes.items[i], text) == 0)
            return;
    }
    const char *copy = gtally_arena_text(&study->arena, text);
    study->arena.failed |= !copy || !GTALLY_APPEND(&study->notes, copy);
}

static void tell(const studying *self, const char *step, uint32_t index, uint32_t count,
                 const char *name)
{
    char line[512];
    if (count > 1)
        snprintf(line, sizeof line, "%s %u of %u: %s", step, index + 1, count, name);
    else
        snprintf(line, sizeof line, "%s: %s", step, name);
    if (self->request->timing.progress)
        self->request->timing.progress(line);
}

static void note_warning(void *study, const char *experiment, const char *text)
{
    gtally_study_note(study, "%s: %s", experiment, text);
}

static gtally_trial_run trial_run(const studying *self, const gtally_measurement *measurement,
                                  const char *tool, const gtally_experiment_info *experiment)
{
    return (gtally_trial_run){.measurement = measurement,
                              .tool = tool,
                              .experiment = experiment,
                              .survey = &self->study->survey,
                              .replacement = self->request->replacement.stage,
                              .warn = note_warning,
                              .user_data = self->study};
}

static void set_aside(gtally_study *study, gtally_trial *trial, gtally_trial_state state,
                      const char *reason)
{
    trial->state = state;
    trial->reason = gtally_arena_text(&study->arena, reason);
}

static bool makes_change(const gtally_study *study, uint32_t change)
{
    for (size_t i = 0; i < study->trial_count; i++) {
        if (study->trials[i].offer.info->changes & change)
            return true;
    }
    return false;
}

static const char *describe(const gtally_event_choice *choice)
{
    return choice && choice->text ? choice->text : "the workload";
}

static gtally_status check_choices(gtally_study *study, gtally_error *error)
{
    const gtally_draw_survey *survey = &study->survey;
    if (survey->skipped && !survey->fingerprints.count)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "%s has no draw or dispatch to skip; 'gputally stat --by event' lists them",
            describe(survey->skipped));
    if (survey->replaced && !survey->replaced_hash)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s runs no shader of the replacement's stage; 'gputally stat --by "
                           "event' lists the events",
                           describe(survey->replaced));
    if (survey->rivals[1][0])
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s runs several shaders of the replacement's stage, as in '%s' and "
                           "'%s': choose one with --shader-in",
                           describe(survey->replaced), survey->rivals[0], survey->rivals[1]);
    if (survey->also_skipped)
        gtally_study_note(study,
                          "skip: %" PRIu64 " more events are left out, which are the same commands "
                          "as those chosen, submitted again",
                          survey->also_skipped);
    return GTALLY_OK;
}

/* It is the baseline's warm-up too. */
static gtally_ending survey_workload(const studying *self)
{
    const gtally_study_request *request = self->request;
    gtally_study *study = self->study;
    gtally_error *error = &self->outcome->reason;
    study->survey.skipped = makes_change(study, GTALLY_CHANGE_SKIP) ? &request->skipped : NULL;
    study->survey.replaced = request->replacement.stage ? &request->replaced : NULL;
    tell(self, "survey", 0, 1, gtally_workload_name(request->timing.workload));
    gtally_trial_run run = trial_run(self, &request->timing, GTALLY_SURVEY_TOOL, &baseline);
    gtally_ending ending = gtally_trial_run_start(&run, self->outcome);
    if (ending == GTALLY_ENDED_WELL)
        ending = gtally_ending_of_call(self->outcome,
                                       gtally_draw_survey_read(&study->survey, run.folder.path,
                                                               run.run, &study->subjects, error));
    if (ending == GTALLY_ENDED_WELL) {
        study->adapter = gtally_arena_text(&study->arena,
                                           gtally_plan_adapter(gtally_run_plan(run.run, 0))->name);
        study->was_refused = check_choices(study, error) != GTALLY_OK;
    }
    gtally_trial_run_release(&run);
    return study->was_refused ? GTALLY_ENDED_MEASURING_FAILED : ending;
}

static bool is_pass_pixels(const char *counter)
{
    return strcmp(counter, GTALLY_PASS_PIXELS) == 0;
}

/* "" if no experiment is a ratio. */
static const char *list_counters(gtally_study *study)
{
    const char *list = "";
    for (size_t i = 0; list && i < study->trial_count; i++) {
        const gtally_experiment_info *info = study->trials[i].offer.info;
        if (info->numerator)
            list = gtally_arena_format(
                &study->arena, "%s%s%s,%s", list, *list ? "," : "", info->numerator,
                is_pass_pixels(info->denominator) ? info->numerator : info->denominator);
    }
    return list ? list : "";
}

static void use_pixels(gtally_study *study, size_t column)
{
    for (gtally_subject *subject = study->subjects.table; subject; subject = subject->hh.next)
        subject->findings[column].parts[1] = (gtally_counter_sum){
            .sum = {.number = (double)subject->pixels,
                    .missing = study->survey.is_incomplete ? GTALLY_MISSING_NOT_SAMPLED : 0},
            .applies = subject->pixels > 0};
}

static gtally_status add_ratios(gtally_study *study, gtally_run *run, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < study->trial_count; i++) {
        const gtally_experiment_info *info = study->trials[i].offer.info;
        if (!info->numerator)
            continue;
        status = gtally_subjects_add_counter(&study->subjects, run, info->numerator, i, 0, error);
        if (is_pass_pixels(info->denominator))
            use_pixels(study, i);
        else if (status == GTALLY_OK)
            status =
                gtally_subjects_add_counter(&study->subjects, run, info->denominator, i, 1, error);
    }
    return status;
}

static gtally_ending count(const studying *self, const char *counters)
{
    const gtally_study_request *request = self->request;
    gtally_error *error = &self->outcome->reason;
    gtally_layer_options layer = *request->timing.layer;
    layer.selection.counters = counters;
    gtally_adapter_plans plans = {0};
    gtally_measurement measurement = request->timing;
    measurement.layer = &layer;
    measurement.plans = &plans;
    gtally_trial_run run = trial_run(self, &measurement, GTALLY_EXPERIMENT_TOOL, &baseline);

    tell(self, "counting", 0, 1, gtally_workload_name(request->timing.workload));
    gtally_ending ending = gtally_ending_of_call(
        self->outcome, gtally_adapter_plans_create(request->context, NULL, &layer.selection,
                                                   layer.adapter, &plans, error));
    if (ending == GTALLY_ENDED_WELL)
        ending = gtally_trial_run_start(&run, self->outcome);
    if (ending == GTALLY_ENDED_WELL)
        ending = gtally_ending_of_call(self->outcome, add_ratios(self->study, run.run, error));
    gtally_trial_run_release(&run);
    gtally_adapter_plans_release(&plans);
    return ending;
}

static gtally_ending work_out_ratios(const studying *self)
{
    gtally_study *study = self->study;
    const char *counters = list_counters(study);
    const gtally_ending ending = *counters ? count(self, counters) : GTALLY_ENDED_WELL;
    if (ending == GTALLY_ENDED_WELL || ending == GTALLY_ENDED_INTERRUPTED)
        return ending;
    for (gtally_trial *trial = study->trials; trial < study->trials + study->trial_count; trial++) {
        if (trial->offer.info->numerator)
            set_aside(study, trial, GTALLY_TRIAL_FAILED, self->outcome->reason.message);
    }
    return GTALLY_ENDED_WELL;
}

static void take_notes(gtally_study *study, gtally_run *run)
{
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(run, i)); i++)
        gtally_study_note(study, "%s", note->text);
}

static gtally_ending time_once(const studying *self, size_t column, bool counts, bool is_first)
{
    gtally_study *study = self->study;
    gtally_trial *trial = &study->trials[column];
    gtally_error *error = &self->outcome->reason;
    gtally_trial_run run =
        trial_run(self, &self->request->timing, GTALLY_EXPERIMENT_TOOL, trial->offer.info);
    gtally_ending ending = gtally_trial_run_start(&run, self->outcome);
    if (ending == GTALLY_ENDED_WELL && column && !run.changed && !trial->offer.info->environment)
        set_aside(study, trial, GTALLY_TRIAL_NOT_APPLICABLE, "it finds nothing to change");
    else if (ending == GTALLY_ENDED_WELL && counts)
        ending = gtally_ending_of_call(
            self->outcome, gtally_subjects_add_times(&study->subjects, run.run, column, error));
    if (ending == GTALLY_ENDED_WELL && !column && is_first)
        take_notes(study, run.run);
    gtally_trial_run_release(&run);
    if (!column || ending == GTALLY_ENDED_WELL || ending == GTALLY_ENDED_INTERRUPTED)
        return ending;
    set_aside(study, trial, GTALLY_TRIAL_FAILED, error->message);
    return GTALLY_ENDED_WELL;
}

static bool is_timed(const gtally_trial *trial)
{
    return trial->state == GTALLY_TRIAL_DONE && !trial->offer.info->numerator;
}

/* Each round starts one later, so that no experiment always follows the same one. */
static gtally_ending time_rounds(const studying *self, uint32_t rounds, bool count_them)
{
    const gtally_study *study = self->study;
    gtally_ending ending = GTALLY_ENDED_WELL;
    for (uint32_t round = 0; !ending && round < rounds; round++) {
        for (size_t turn = 0; !ending && turn < study->trial_count; turn++) {
            const size_t column = (turn + round) % study->trial_count;
            const gtally_trial *trial = &study->trials[column];
            if (!is_timed(trial) || (!count_them && !column && !round))
                continue;
            tell(self, count_them ? "round" : "warm-up", round, rounds, trial->offer.info->name);
            ending = time_once(self, column, count_them, count_them && !round);
        }
    }
    return ending;
}

static bool list_trials(const gtally_offers *offers, gtally_study *study)
{
    study->trials = GTALLY_ARENA_NEW(&study->arena, gtally_trial, offers->count + 1);
    if (!study->trials)
        return false;
    study->trials[study->trial_count++].offer.info = &baseline;
    for (size_t i = 0; i < offers->count; i++)
        study->trials[study->trial_count++].offer = offers->items[i];
    study->subjects.column_count = study->trial_count;
    return true;
}

void gtally_study_run(const gtally_study_request *request, gtally_study *study,
                      gtally_outcome *outcome)
{
    const studying self = {request, study, outcome};
    const gtally_schedule *schedule = &request->timing.schedule;
    study->repeats = schedule->repeats;
    gtally_ending ending = list_trials(request->offers, study) ? survey_workload(&self)
                                                               : GTALLY_ENDED_MEASURING_FAILED;
    if (ending == GTALLY_ENDED_WELL)
        ending = work_out_ratios(&self);
    if (ending == GTALLY_ENDED_WELL)
        ending = time_rounds(&self, schedule->warmups, false);
    if (ending == GTALLY_ENDED_WELL)
        ending = time_rounds(&self, schedule->repeats, true);
    outcome->ending = study->arena.failed
                          ? gtally_ending_of_call(outcome, GTALLY_FAIL_MEMORY(&outcome->reason))
                          : ending;
}

void gtally_study_release(gtally_study *study)
{
    gtally_subjects_release(&study->subjects);
    gtally_draw_survey_release(&study->survey);
    free(study->notes.items);
    gtally_arena_release(&study->arena);
}
