#include "experiment/trial_run.h"

#include "launch/inspector_setup.h"
#include "records/experiment.h"
#include "records/reader.h"
#include "util/error.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct path {
    char text[PATH_MAX + 16];
} path;

static path path_of(const gtally_trial_run *self, const char *name)
{
    path result;
    snprintf(result.text, sizeof result.text, "%s/%s", self->folder.path, name);
    return result;
}

static bool put(FILE *file, const void *items, size_t item_bytes, size_t count)
{
    return !count || fwrite(items, item_bytes, count, file) == count;
}

static gtally_status write_params(const gtally_trial_run *self, gtally_error *error)
{
    static const gtally_pipeline_stage none;
    const gtally_pipeline_stage *shader = self->replacement ? self->replacement : &none;
    const gtally_draw_survey *survey = self->survey;
    gtally_trial_params params = {.changes = self->experiment->changes,
                                  .stage = shader->stage,
                                  .replaced_hash = survey->replaced_hash,
                                  .fingerprint_count = survey->fingerprints.count,
                                  .word_count = shader->spirv_bytes / sizeof(uint32_t)};
    snprintf(params.entry_point, sizeof params.entry_point, "%s",
             shader->entry ? shader->entry : "main");
    const path name = path_of(self, GTALLY_TRIAL_PARAMS_FILE);
    FILE *file = fopen(name.text, "we");
    const bool written =
        file && put(file, &params, sizeof params, 1) &&
        put(file, survey->fingerprints.items, sizeof(uint64_t), params.fingerprint_count) &&
        put(file, shader->spirv, sizeof(uint32_t), params.word_count);
    if (!file || fclose(file) != 0 || !written)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write %s: %s; set TMPDIR to a folder with room", name.text,
                           strerror(errno));
    return GTALLY_OK;
}

/* False if one of them is a failure, which `error` then has. */
static bool take_notes(gtally_record_file *file, const gtally_trial_run *self, gtally_error *error)
{
    for (const gtally_record *record; (record = gtally_record_file_next(file));) {
        const gtally_note_record *note = (const gtally_note_record *)record;
        if (record->type != GTALLY_RECORD_NOTE)
            continue;
        if (note->severity == GTALLY_NOTE_FAILURE)
            return GTALLY_FAIL(error, false, "%s", note->text);
        self->warn(self->user_data, self->experiment->name, note->text);
    }
    return true;
}

static bool check_tool(const gtally_trial_run *self, gtally_error *error)
{
    struct dirent **names = NULL;
    const int count = gtally_list_record_files(self->folder.path, &names);
    bool sound = count > 0;
    if (!sound)
        gtally_error_format(error, "the Vulkan loader did not load gputally's inspector layer: the "
                                   "program must keep VK_INSTANCE_LAYERS as it is given it");
    for (int i = 0; i < count; i++) {
        gtally_record_file file = {0};
        if (sound && gtally_record_file_open(&file, self->folder.path, names[i]->d_name))
            sound = take_notes(&file, self, error);
        gtally_record_file_close(&file);
        free(names[i]);
    }
    free(names);
    return sound;
}

/* The layer may have said why measuring failed. */
static void add_cause(gtally_run *run, gtally_error *error)
{
    const gtally_run_note *note;
    for (uint32_t i = 0; run && (note = gtally_run_note_at(run, i)); i++) {
        if (note->severity == GTALLY_NOTE_FAILURE) {
            gtally_error_format(error, "%s: %s", error->message, note->text);
            return;
        }
    }
}

static gtally_ending measure(gtally_trial_run *self, const gtally_environment *environment,
                             gtally_outcome *outcome)
{
    gtally_measurement measurement = *self->measurement;
    measurement.schedule = (gtally_schedule){0};
    measurement.environment = environment;
    outcome->status = gtally_run_writer_create(NULL, NULL, &measurement.writer, &outcome->reason);
    if (outcome->status != GTALLY_OK)
        return GTALLY_ENDED_MEASURING_FAILED;
    gtally_measure_workload(&measurement, outcome);
    const bool ended_well = outcome->ending == GTALLY_ENDED_WELL;
    const gtally_status status = gtally_run_writer_read(measurement.writer, &self->run,
                                                        ended_well ? &outcome->reason : NULL);
    gtally_run_writer_destroy(measurement.writer);
    if (!ended_well)
        add_cause(self->run, &outcome->reason);
    return ended_well ? gtally_ending_of_call(outcome, status) : outcome->ending;
}

gtally_ending gtally_trial_run_start(gtally_trial_run *self, gtally_outcome *outcome)
{
    gtally_error *error = &outcome->reason;
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(self->measurement->launcher));
    gtally_environment_put(&environment, self->experiment->environment);
    gtally_status status = gtally_scratch_create(&self->folder, error);
    if (status == GTALLY_OK)
        status = write_params(self, error);
    gtally_launcher_keep_input(self->measurement->launcher);
    if (status == GTALLY_OK)
        status = gtally_inspector_enable(&environment, self->tool, self->folder.path, error);
    gtally_ending ending = gtally_ending_of_call(outcome, status);
    if (ending == GTALLY_ENDED_WELL)
        ending = measure(self, &environment, outcome);
    gtally_environment_release(&environment);
    if (ending == GTALLY_ENDED_WELL && !check_tool(self, error))
        ending = GTALLY_ENDED_MEASURING_FAILED;
    self->changed = access(path_of(self, GTALLY_CHANGED_FILE).text, F_OK) == 0;
    return ending;
}

void gtally_trial_run_release(gtally_trial_run *self)
{
    gtally_run_close(self->run);
    gtally_scratch_remove(&self->folder);
}
