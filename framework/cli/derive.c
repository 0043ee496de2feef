#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "derive/raw_csv.h"
#include "util/error.h"

#include <errno.h>

typedef struct derive_options {
    gtally_adapter_choice choice;
    gtally_selection selection;
    gtally_output output;
    const char *path;
} derive_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    derive_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->choice;
        state->child_inputs[1] = &options->selection;
        state->child_inputs[2] = &options->output;
        return 0;
    case ARGP_KEY_ARG:
        if (options->path)
            return ARGP_ERR_UNKNOWN;
        options->path = value;
        return 0;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name the CSV file of raw values, or - for stdin");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .parser = parse_option,
    .args_doc = "RAW.csv",
    .doc = "Work out counters from raw values.\vRAW.csv has rows of block,instance,event,value; "
           "'gputally plan --raw' lists those that are needed. A counter with an input that is "
           "absent is missing, not 0.",
    .children = (const struct argp_child[]){{.argp = &gtally_adapter_choice_argp},
                                            {.argp = &gtally_selection_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static void say_absent_inputs(const gtally_plan *plan, const double *row)
{
    const gtally_column *first = NULL;
    uint32_t count = 0;
    for (uint32_t i = gtally_plan_column_count(plan); i-- > 0;) {
        if (gtally_raw_reason(row[i])) {
            first = gtally_plan_column(plan, i);
            count++;
        }
    }
    if (first)
        gtally_say("the file has no value for %u of the %u inputs, the first being %s,%u,%u", count,
                   gtally_plan_column_count(plan), first->block, first->instance, first->event);
}

static gtally_status read_row(const char *path, const gtally_open_catalog *opened, double *row,
                              gtally_error *error)
{
    if (strcmp(path, "-") == 0)
        return gtally_read_raw_csv(stdin, "stdin", opened->catalog, opened->plan, row, error);
    FILE *file = fopen(path, "re");
    if (!file)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    const gtally_status status =
        gtally_read_raw_csv(file, path, opened->catalog, opened->plan, row, error);
    fclose(file);
    return status;
}

static gtally_status evaluate(const char *path, const gtally_open_catalog *opened,
                              gtally_value *values, gtally_error *error)
{
    double *row = calloc(gtally_plan_column_count(opened->plan) + 1, sizeof *row);
    if (!row)
        return GTALLY_FAIL_MEMORY(error);
    gtally_evaluator *evaluator = NULL;
    gtally_status status = read_row(path, opened, row, error);
    if (status == GTALLY_OK)
        status = gtally_evaluator_create(opened->plan, &evaluator, error);
    if (status == GTALLY_OK) {
        gtally_evaluate(evaluator, row, NULL, values);
        say_absent_inputs(opened->plan, row);
        gtally_say_unavailable(opened->plan);
    }
    gtally_evaluator_destroy(evaluator);
    free(row);
    return status;
}

static int print_values(const gtally_plan *plan, const gtally_value *values, gtally_field *fields,
                        gtally_cell *cells, gtally_output *output)
{
    const uint32_t count = gtally_plan_counter_count(plan);
    for (uint32_t i = 0; i < count; i++) {
        const gtally_counter *counter = gtally_plan_counter(plan, i);
        fields[i] = (gtally_field){
            .name = counter->name, .type = GTALLY_FIELD_COUNTER, .unit = counter->unit};
        cells[i].value = values[i];
    }
    gtally_listing listing;
    gtally_listing_begin(
        &listing, output,
        (gtally_printer_params){.fields = fields, .field_count = count, .single = true});
    gtally_listing_row(&listing, cells);
    return gtally_listing_end(&listing);
}

static int derive(derive_options *options, gtally_open_catalog *opened)
{
    gtally_error error;
    gtally_status status =
        gtally_catalog_open_planned(&options->choice, &options->selection, opened, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);

    const size_t room = gtally_plan_counter_count(opened->plan) + 1;
    gtally_value *values = calloc(room, sizeof *values);
    gtally_field *fields = calloc(room, sizeof *fields);
    gtally_cell *cells = calloc(room, sizeof *cells);
    status = values && fields && cells ? evaluate(options->path, opened, values, &error)
                                       : GTALLY_FAIL_MEMORY(&error);
    const int exit_status =
        status == GTALLY_OK ? print_values(opened->plan, values, fields, cells, &options->output)
                            : gtally_exit_for(status, &error);
    free(values);
    free(fields);
    free(cells);
    return exit_status;
}

int gtally_command_derive(int argc, char **argv)
{
    derive_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_open_catalog opened = {0};
    int exit_status = gtally_selection_check_output(&options.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_check_distinct(options.output.path, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = derive(&options, &opened);
    gtally_catalog_close(&opened);
    gtally_selection_release(&options.selection);
    return gtally_output_close(&options.output, exit_status);
}
