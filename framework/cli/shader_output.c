#include "cli/shader_output.h"

#include "cli/commands.h"
#include "cli/common/messages.h"
#include "cli/common/saving.h"
#include "cli/shader_constants.h"
#include "report/html/survey.h"
#include "util/error.h"
#include "util/scratch.h"

typedef struct saving {
    const gtally_survey *survey;
    gtally_survey_failure failure;
} saving;

static gtally_status fill_run(void *user_data, gtally_run_writer *writer, bool *failed,
                              gtally_error *error)
{
    const saving *save = user_data;
    gtally_scratch folder = {0};
    gtally_import_summary summary = {0};
    gtally_status status = gtally_scratch_create(&folder, error);
    if (status == GTALLY_OK)
        status = gtally_survey_write_records(save->survey, folder.path, error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_import(writer, folder.path, NULL, &summary, error);
    gtally_scratch_remove(&folder);
    /* A shader that failed has a row with its figures missing, which a check can judge. */
    if (status == GTALLY_OK && save->failure)
        status = gtally_run_writer_note(writer,
                                        save->failure == GTALLY_TARGET_FAILED ? GTALLY_NOTE_FAILURE
                                                                              : GTALLY_NOTE_WARNING,
                                        "some shaders could not be profiled", error);
    *failed = save->failure || summary.failed;
    return status;
}

static gtally_status print_table(const gtally_shader_options *options, const gtally_survey *survey,
                                 gtally_error *error)
{
    FILE *out = options->output.file;
    gtally_survey_print_targets(survey, out);
    const gtally_status status = gtally_survey_print_rows(survey, GTALLY_FORMAT_TABLE, out, error);
    for (gtally_survey_cursor at = {.survey = survey};
         options->listing && gtally_survey_next(&at);) {
        if (!at.shader->problem)
            gtally_print_shader_listing(at.target, at.shader, out);
    }
    return status == GTALLY_OK && options->tables ? gtally_survey_print_tables(survey, out, error)
                                                  : status;
}

/* The shape follows what was asked for, and not how many of the targets worked. */
static gtally_status print_json(const gtally_shader_options *options, const gtally_survey *survey,
                                const gtally_pipeline *pipelines, gtally_error *error)
{
    json_t *several = json_pack("{so}", "targets", gtally_survey_json(survey));
    const json_t *targets = json_object_get(several, "targets");
    bool is_whole = several;
    for (uint32_t i = 0; is_whole && i < survey->target_count; i++)
        is_whole = gtally_add_constants_json(json_array_get(targets, i), survey->targets[i].profile,
                                             pipelines);
    if (!is_whole) {
        json_decref(several);
        return GTALLY_FAIL_MEMORY(error);
    }
    const bool one = options->targets.count + (options->adapter != NULL) <= 1;
    const gtally_status status =
        gtally_print_json(options->output.file, one ? json_array_get(targets, 0) : several, error);
    json_decref(several);
    return status;
}

static gtally_status print_page(const gtally_shader_options *options, const gtally_survey *survey,
                                gtally_run *run, gtally_error *error)
{
    const char *name = options->paths.count == 1 ? basename(options->paths.items[0]) : "Shaders";
    return gtally_report_survey_html(survey, run, name, options->output.file, error);
}

static gtally_status print(const gtally_shader_options *options, const gtally_survey *survey,
                           const gtally_pipeline *pipelines, gtally_run *run, gtally_error *error)
{
    const char *format = options->output.format;
    if (strcmp(format, "json") == 0)
        return print_json(options, survey, pipelines, error);
    if (strcmp(format, "html") == 0)
        return print_page(options, survey, run, error);
    if (strcmp(format, "csv") == 0)
        return gtally_survey_print_rows(survey, GTALLY_FORMAT_CSV, options->output.file, error);
    return print_table(options, survey, error);
}

int gtally_shader_output(gtally_shader_options *options, const gtally_survey *survey,
                         const gtally_pipeline *pipelines, gtally_run *run,
                         gtally_survey_failure failure)
{
    gtally_output *output = &options->output;
    if (strcmp(output->format, "run") == 0) {
        const int exit_status =
            gtally_write_run(output->path, fill_run, &(saving){survey, failure});
        return exit_status == GTALLY_EXIT_MEASURING ? GTALLY_EXIT_USAGE : exit_status;
    }
    gtally_error error;
    int exit_status = gtally_output_open(output);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(print(options, survey, pipelines, run, &error), &error);
    return gtally_output_close(output, exit_status);
}
