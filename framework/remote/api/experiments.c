#include "core/context/binding.h"
#include "remote/api/commands.h"
#include "util/params.h"

#include <gputally/experiment.h>
#include <stdlib.h>

/* Its text is the document's. */
struct gtally_experiments {
    json_t *document;
    GTALLY_ARRAY(gtally_experiment) list;
    GTALLY_ARRAY(gtally_experiment_result) results;
    GTALLY_ARRAY(gtally_experiment_answer) answers;
};

/* The row's "missing" says why a number is null, unless it does not apply. */
static gtally_value value_of(const json_t *row, const char *key)
{
    const json_t *number = json_object_get(row, key);
    if (json_is_number(number))
        return (gtally_value){.number = json_number_value(number)};
    const gtally_missing reason = gtally_missing_named(gtally_json_string(row, "missing"));
    return (gtally_value){.missing = reason ? reason : GTALLY_MISSING_NOT_APPLICABLE};
}

static bool load(gtally_experiments *self)
{
    bool kept = true;
    size_t index;
    const json_t *row;
    json_array_foreach (json_object_get(self->document, "experiments"), index, row) {
        const gtally_experiment each = {
            sizeof each, gtally_json_string(row, "name"), gtally_json_string(row, "origin"),
            gtally_json_string(row, "description"), gtally_json_string(row, "reason")};
        kept &= GTALLY_APPEND(&self->list, each);
    }
    json_array_foreach (json_object_get(self->document, "rows"), index, row) {
        const gtally_experiment_result each = {
            .struct_size = sizeof each,
            .depth = gtally_json_word(row, "depth"),
            .label = gtally_json_string(row, "label"),
            .pipeline = gtally_json_string(row, "pipeline"),
            .experiment = gtally_json_string(row, "experiment"),
            .time = value_of(row, "time"),
            .saved = value_of(row, "saved"),
            .margin = value_of(row, "margin"),
            .value = value_of(row, "value"),
            .unit = gtally_json_string(row, "unit"),
        };
        kept &= GTALLY_APPEND(&self->results, each);
    }
    json_array_foreach (json_object_get(self->document, "answers"), index, row) {
        const gtally_experiment_answer each = {sizeof each,
                                               gtally_json_string(row, "label"),
                                               gtally_json_string(row, "pipeline"),
                                               gtally_json_string(row, "cause"),
                                               value_of(row, "gain"),
                                               gtally_json_string(row, "text")};
        kept &= GTALLY_APPEND(&self->answers, each);
    }
    return kept;
}

static gtally_status ask(gtally_analysis *analysis, const gtally_experiment_params *params,
                         json_t **document, gtally_error *error)
{
    const bool lists = params->flags & GTALLY_EXPERIMENTS_LIST;
    gtally_job job;
    gtally_status status = gtally_analysis_begin(analysis, "experiment", &job, error);
    gtally_job_add(&job, lists ? "--list" : NULL);
    gtally_job_add_option(&job, "-e", params->experiments);
    gtally_job_add_option(&job, "--skip", params->skip);
    gtally_job_add_file(&job, GTALLY_WORD_INPUT, "--shader=", params->shader);
    gtally_job_add_option(&job, "--shader-in", params->shader_in);
    gtally_job_add_option(&job, "--frames", params->frames);
    if (params->repeats)
        gtally_job_add(&job, gtally_arena_format(&job.arena, "--repeat=%u", params->repeats));
    if (status == GTALLY_OK)
        status = gtally_analysis_read_json(analysis, &job, !lists, document, error);
    gtally_job_release(&job);
    return status;
}

gtally_status gtally_analysis_experiment(gtally_analysis *analysis,
                                         const gtally_experiment_params *given,
                                         gtally_experiments **result, gtally_error *error)
{
    if (!analysis || !result)
        return GTALLY_FAIL_NULL(error);
    gtally_experiments *self = calloc(1, sizeof *self);
    if (!self)
        return GTALLY_FAIL_MEMORY(error);
    gtally_experiment_params params;
    gtally_error cause;
    gtally_status status = GTALLY_READ_PARAMS(&params, given, &cause);
    if (status == GTALLY_OK)
        status = ask(analysis, &params, &self->document, &cause);
    if (status == GTALLY_OK && !load(self))
        status = GTALLY_FAIL_MEMORY(&cause);
    if (status == GTALLY_OK) {
        *result = self;
        return GTALLY_OK;
    }
    gtally_experiments_destroy(self);
    return GTALLY_FAIL(error, status, "%s", cause.message);
}

void gtally_experiments_destroy(gtally_experiments *experiments)
{
    if (!experiments)
        return;
    json_decref(experiments->document);
    free(experiments->list.items);
    free(experiments->results.items);
    free(experiments->answers.items);
    free(experiments);
}

#define ITEM(owner, array, index) \
    ((owner) && (index) < (owner)->array.count ? &(owner)->array.items[index] : NULL)

const gtally_experiment *gtally_experiments_at(const gtally_experiments *experiments,
                                               uint32_t index)
{
    return ITEM(experiments, list, index);
}

const gtally_experiment_result *gtally_experiments_result(const gtally_experiments *experiments,
                                                          uint32_t index)
{
    return ITEM(experiments, results, index);
}

const gtally_experiment_answer *gtally_experiments_answer(const gtally_experiments *experiments,
                                                          uint32_t index)
{
    return ITEM(experiments, answers, index);
}

const char *gtally_experiments_note(const gtally_experiments *experiments, uint32_t index)
{
    const json_t *notes = experiments ? json_object_get(experiments->document, "notes") : NULL;
    return json_string_value(json_array_get(notes, index));
}
