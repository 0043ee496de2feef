#include "experiment/print.h"

#include "experiment/answers.h"
#include "util/error.h"

#include <math.h>
#include <stdlib.h>

enum {
    WORK,
    LABEL,
    PIPELINE,
    DEPTH,
    TIME,
    EXPERIMENT,
    SAVED,
    MARGIN,
    SHARE,
    CERTAIN,
    RATIO,
    UNIT,
    MISSING,
    FIELDS
};

static const gtally_field fields[FIELDS] = {
    [WORK] = {"work", .flags = GTALLY_FIELD_ONLY_IN_TABLE | GTALLY_FIELD_KEY},
    [LABEL] = {"label", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    [PIPELINE] = {"pipeline", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    [DEPTH] = {"depth", GTALLY_FIELD_INTEGER, .flags = GTALLY_FIELD_NOT_IN_TABLE},
    [TIME] = {"time", GTALLY_FIELD_NUMBER, .unit = "ns"},
    [EXPERIMENT] = {"experiment", .flags = GTALLY_FIELD_KEY},
    [SAVED] = {"saved", GTALLY_FIELD_NUMBER, .unit = "ns"},
    [MARGIN] = {"margin", GTALLY_FIELD_NUMBER, .unit = "ns"},
    [SHARE] = {"share", GTALLY_FIELD_NUMBER, .unit = "%"},
    [CERTAIN] = {"beyond_noise", GTALLY_FIELD_BOOLEAN, .flags = 0},
    [RATIO] = {"value", GTALLY_FIELD_NUMBER, .flags = 0},
    [UNIT] = {"unit", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    [MISSING] = {"missing", .flags = GTALLY_FIELD_NOT_IN_TABLE},
};

static void fill_result(gtally_cell *cells, const gtally_subject_results *of,
                        const gtally_result *result)
{
    const gtally_value value = result->value;
    cells[EXPERIMENT] = (gtally_cell){.text = result->experiment->name};
    if (value.missing)
        cells[MISSING] = (gtally_cell){.text = gtally_missing_name(value.missing)};
    if (result->experiment->numerator) {
        cells[RATIO] = (gtally_cell){.value = value, .unit = result->experiment->unit};
        cells[UNIT] = (gtally_cell){.text = result->experiment->unit};
        return;
    }
    cells[SAVED] = (gtally_cell){.value = value};
    if (value.missing)
        return;
    cells[MARGIN] = (gtally_cell){.value.number = result->margin_ns};
    cells[CERTAIN] = (gtally_cell){.integer = fabs(value.number) > result->margin_ns};
    if (of->time_ns.number > 0)
        cells[SHARE] = (gtally_cell){.value.number = 100 * value.number / of->time_ns.number};
}

/* A subject that no experiment applies to still has a row, for its time. */
static gtally_status print_subject(gtally_printer *printer, const gtally_subject_results *of,
                                   bool is_table, gtally_error *error)
{
    const gtally_subject *subject = of->subject;
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && (i < of->count || i == 0); i++) {
        gtally_cell cells[FIELDS];
        for (int field = 0; field < FIELDS; field++)
            cells[field] = (gtally_cell){.absent = true};
        if (!is_table || i == 0) {
            cells[WORK] = (gtally_cell){.text = subject->own_name, .indent = subject->depth};
            cells[TIME] = (gtally_cell){.value = of->time_ns};
        }
        cells[LABEL] = (gtally_cell){.text = subject->label};
        cells[PIPELINE] = (gtally_cell){.text = subject->pipeline};
        cells[DEPTH] = (gtally_cell){.integer = subject->depth};
        if (i < of->count)
            fill_result(cells, of, &of->results[i]);
        status = gtally_printer_row(printer, cells, error);
    }
    return status;
}

static json_t *describe_trials(const gtally_study *study)
{
    static const char *const states[] = {[GTALLY_TRIAL_DONE] = "done",
                                         [GTALLY_TRIAL_NOT_APPLICABLE] = "not_applicable",
                                         [GTALLY_TRIAL_FAILED] = "failed"};
    json_t *list = json_array();
    for (size_t i = 1; i < study->trial_count; i++) {
        const gtally_trial *trial = &study->trials[i];
        list = gtally_json_append(
            list, json_pack("{so so so ss so}", "name", gtally_json_text(trial->offer.info->name),
                            "description", gtally_json_text(trial->offer.info->description),
                            "origin", gtally_json_text(trial->offer.origin), "state",
                            states[trial->state], "reason", gtally_json_optional(trial->reason)));
    }
    return list;
}

static json_t *describe_answers(const gtally_answers *answers)
{
    json_t *list = json_array();
    for (const gtally_answer *each = answers->items; each < answers->items + answers->count;
         each++) {
        /* clang-format off */
        list = gtally_json_append(list, json_pack("{so so so so so so}",
            "label", gtally_json_text(each->of->subject->label),
            "pipeline", gtally_json_optional(each->of->subject->pipeline),
            "cause", gtally_json_optional(each->cause),
            "experiment", gtally_json_optional(each->experiment),
            "gain", each->gain_ns.missing ? json_null() : json_real(each->gain_ns.number),
            "text", gtally_json_text(each->text)));
        /* clang-format on */
    }
    return list;
}

static json_t *describe_study(const gtally_study *study, const gtally_answers *answers)
{
    json_t *notes = json_array();
    for (size_t i = 0; i < study->notes.count; i++)
        notes = gtally_json_append(notes, gtally_json_text(study->notes.items[i]));
    /* clang-format off */
    return json_pack("{so so so sI sI sf ss so}",
                     "answers", describe_answers(answers),
                     "experiments", describe_trials(study),
                     "adapter", gtally_json_text(study->adapter),
                     "frames", (json_int_t)study->survey.frames,
                     "repeats", (json_int_t)study->repeats,
                     "confidence", GTALLY_CONFIDENCE,
                     "method", GTALLY_METHOD,
                     "notes", notes);
    /* clang-format on */
}

static void print_heading(const gtally_study *study, FILE *out)
{
    fputs("adapter: ", out);
    gtally_print_text(out, study->adapter);
    fprintf(out,
            "\ntimes:   %s, over %u runs of each experiment; all margins hold with %.0f%% "
            "confidence\n\n",
            study->survey.frames > 1 ? "of a frame" : "of all that was measured", study->repeats,
            100 * GTALLY_CONFIDENCE);
}

static void print_answers(const gtally_answers *answers, FILE *out)
{
    for (size_t i = 0; i < answers->count; i++) {
        fprintf(out, "%s%zu. ", i ? "" : "\n", i + 1);
        gtally_print_text(out, answers->items[i].text);
        fputc('\n', out);
    }
}

static gtally_status print_all(const gtally_study *study, const gtally_results *results,
                               const gtally_answers *answers, gtally_format format, FILE *out,
                               gtally_error *error)
{
    const bool is_table = format == GTALLY_FORMAT_TABLE;
    const gtally_printer_params params = {
        .out = out, .format = format, .fields = fields, .field_count = FIELDS};
    if (is_table)
        print_heading(study, out);
    gtally_printer *printer = NULL;
    json_t *extra = describe_study(study, answers);
    gtally_status status =
        extra ? gtally_printer_open(&params, &printer, error) : GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; status == GTALLY_OK && i < results->count; i++)
        status = print_subject(printer, &results->items[i], is_table, error);
    if (status == GTALLY_OK)
        status = gtally_printer_finish(printer, extra, error);
    if (status == GTALLY_OK && is_table)
        print_answers(answers, out);
    gtally_printer_destroy(printer);
    json_decref(extra);
    return status;
}

static void point_elsewhere(gtally_study *study, const gtally_answers *answers)
{
    for (size_t i = 0; i < answers->count; i++) {
        if (answers->items[i].has_nothing_to_try)
            gtally_study_note(study,
                              "the experiments change how draws are shaded. For other shaders, "
                              "'gputally stat -s verdict' says whether memory or arithmetic is the "
                              "limit, 'gputally blocks' which lines run most, and --shader FILE "
                              "times a change of your own");
    }
}

gtally_status gtally_study_print(gtally_study *study, gtally_format format, FILE *out,
                                 gtally_error *error)
{
    gtally_results results = {0};
    gtally_answers answers = {0};
    gtally_status status = gtally_results_of(study, &results, error);
    if (status == GTALLY_OK)
        status = gtally_answers_of(&results, &study->arena, &answers, error);
    point_elsewhere(study, &answers);
    if (status == GTALLY_OK)
        status = print_all(study, &results, &answers, format, out, error);
    free(answers.items);
    free(results.items);
    return status;
}
