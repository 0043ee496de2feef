/* The same pipelines profiled on one or more targets, and the ways to show that. */
#ifndef GTALLY_REPORT_SHADERS_SURVEY_H
#define GTALLY_REPORT_SHADERS_SURVEY_H

#include "print/printer.h"
#include "run/recorded_pipelines.h"

#include <gputally/shader.h>

enum { GTALLY_MAX_SURVEY_TARGETS = 32, GTALLY_MAX_SHADER_COUNTERS = 16 };

typedef struct gtally_survey_target {
    const char *name; /* as the user gave it, or the adapter's */
    gtally_adapter *adapter;
    gtally_shader_profile *profile;
} gtally_survey_target;

typedef struct gtally_survey {
    gtally_survey_target targets[GTALLY_MAX_SURVEY_TARGETS];
    uint32_t target_count;
    const gtally_pipeline_cost *costs; /* for each pipeline; NULL if they are not from a run */
    uint32_t entries;                  /* GTALLY_ENTRIES_USED or GTALLY_ENTRIES_ALL */
    bool omits_code;                   /* from its JSON, which then has only figures */
} gtally_survey;

/* Goes through the shaders by pipeline, and within one by target. Start with {survey}. */
typedef struct gtally_survey_cursor {
    const gtally_survey *survey;
    const gtally_survey_target *target;
    const gtally_shader *shader;
    uint32_t next[GTALLY_MAX_SURVEY_TARGETS];
} gtally_survey_cursor;

bool gtally_survey_next(gtally_survey_cursor *cursor);

/* The JSON key of one of an instruction set's tables. */
const char *gtally_isa_table_key(gtally_isa_table table);

/* A row for each shader, as a table or as CSV. */
gtally_status gtally_survey_print_rows(const gtally_survey *survey, gtally_format format, FILE *out,
                                       gtally_error *error);

/* For people: who compiled for each target; its five tables; and one shader's code. */
void gtally_survey_print_targets(const gtally_survey *survey, FILE *out);
gtally_status gtally_survey_print_tables(const gtally_survey *survey, FILE *out,
                                         gtally_error *error);
void gtally_print_shader_listing(const gtally_survey_target *target, const gtally_shader *shader,
                                 FILE *out);

/* The end of such a listing: each line of the source that has instructions, with their number and
 * the most vector registers that are live at one. */
void gtally_print_source_lines(const gtally_isa *isa, const gtally_shader *shader, FILE *out);

/* An array with a document for each target. NULL when memory runs out. */
json_t *gtally_survey_json(const gtally_survey *survey);

/* Writes record files into `folder`, in which each target is an adapter, and each shader one event
 * whose counters are its figures. */
gtally_status gtally_survey_write_records(const gtally_survey *survey, const char *folder,
                                          gtally_error *error);

#endif
