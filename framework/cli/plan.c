#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"

enum { KEY_RAW = GTALLY_FIRST_LONG_KEY };

typedef struct plan_options {
    gtally_adapter_choice choice;
    gtally_selection selection;
    gtally_output output;
    bool raw;
} plan_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    plan_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->choice;
        state->child_inputs[1] = &options->selection;
        state->child_inputs[2] = &options->output;
        return 0;
    case KEY_RAW:
        options->raw = true;
        return 0;
    case ARGP_KEY_ARG:
        gtally_refuse_usage(state, "unexpected '%s': name counters with -c, sets with -s", value);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"raw", KEY_RAW, NULL, 0, "A row for each raw counter; JSON always has them", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Show the passes that some counters need. The program runs once for each.",
    .children = (const struct argp_child[]){{.argp = &gtally_api_choice_argp},
                                            {.argp = &gtally_planning_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static json_t *describe_column(const gtally_column *column)
{
    return json_pack("{so sI sI so}", "block", gtally_json_text(column->block), "instance",
                     (json_int_t)column->instance, "event", (json_int_t)column->event, "event_name",
                     gtally_json_optional(column->event_name));
}

static json_t *describe_pass(const gtally_plan *plan, const gtally_pass *pass)
{
    json_t *counters = json_array();
    for (uint32_t i = 0; i < pass->counter_count; i++)
        counters = gtally_json_append(
            counters, gtally_json_text(gtally_plan_counter(plan, pass->counters[i])->name));
    json_t *samplers = json_array();
    for (uint32_t i = 0; i < pass->sampler_count; i++)
        samplers = gtally_json_append(
            samplers, json_pack("{so so}", "plugin", gtally_json_text(pass->samplers[i].plugin),
                                "name", gtally_json_text(pass->samplers[i].sampler)));
    json_t *raw = json_array();
    for (uint32_t i = 0; i < pass->column_count; i++)
        raw = gtally_json_append(raw,
                                 describe_column(gtally_plan_column(plan, pass->first_column + i)));
    return json_pack("{so so so}", "counters", counters, "samplers", samplers, "raw", raw);
}

static int print_document(const gtally_plan *plan, gtally_output *output)
{
    json_t *passes = json_array();
    for (uint32_t i = 0; i < gtally_plan_pass_count(plan); i++)
        passes = gtally_json_append(passes, describe_pass(plan, gtally_plan_pass(plan, i)));
    json_t *unavailable = json_array();
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (counter->unavailable)
            unavailable = gtally_json_append(unavailable, gtally_json_text(counter->name));
    }
    return gtally_output_document(output,
                                  json_pack("{so so so}", "adapter",
                                            gtally_json_text(gtally_plan_adapter(plan)->name),
                                            "passes", passes, "unavailable", unavailable));
}

static int print_passes(const gtally_plan *plan, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "pass", .type = GTALLY_FIELD_INTEGER, .flags = GTALLY_FIELD_KEY},
        {.name = "raw", .type = GTALLY_FIELD_INTEGER},
        {.name = "samplers"},
        {.name = "counters", .flags = GTALLY_FIELD_WRAP},
    };
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("passes", fields));
    const gtally_pass *pass;
    for (uint32_t index = 0; (pass = gtally_plan_pass(plan, index)); index++) {
        char *samplers = NULL;
        char *counters = NULL;
        for (uint32_t i = 0; i < pass->sampler_count; i++)
            gtally_listing_join(&listing, &samplers, pass->samplers[i].sampler);
        for (uint32_t i = 0; i < pass->counter_count; i++)
            gtally_listing_join(&listing, &counters,
                                gtally_plan_counter(plan, pass->counters[i])->name);
        const gtally_cell cells[] = {{.integer = index + 1},
                                     {.integer = pass->column_count},
                                     {.text = samplers},
                                     {.text = counters}};
        gtally_listing_row(&listing, cells);
        free(samplers);
        free(counters);
    }
    return gtally_listing_end(&listing);
}

static int print_raw(const gtally_plan *plan, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "pass", .type = GTALLY_FIELD_INTEGER},
        {.name = "block"},
        {.name = "instance", .type = GTALLY_FIELD_INTEGER},
        {.name = "event", .type = GTALLY_FIELD_INTEGER},
        {.name = "event_name"},
    };
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("raw", fields));
    const gtally_column *column;
    for (uint32_t i = 0; (column = gtally_plan_column(plan, i)); i++) {
        const gtally_cell cells[] = {{.integer = column->pass + 1},
                                     {.text = column->block},
                                     {.integer = column->instance},
                                     {.integer = column->event},
                                     {.text = column->event_name}};
        gtally_listing_row(&listing, cells);
    }
    return gtally_listing_end(&listing);
}

static int print_plan(plan_options *options, gtally_open_catalog *opened)
{
    gtally_error error;
    const gtally_status status =
        gtally_catalog_open_planned(&options->choice, &options->selection, opened, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);
    gtally_say_unavailable(opened->plan);
    if (gtally_output_format(&options->output) == GTALLY_FORMAT_JSON)
        return print_document(opened->plan, &options->output);
    return options->raw ? print_raw(opened->plan, &options->output)
                        : print_passes(opened->plan, &options->output);
}

int gtally_command_plan(int argc, char **argv)
{
    plan_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_open_catalog opened = {0};
    int exit_status = gtally_selection_check_output(&options.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_plan(&options, &opened);
    gtally_catalog_close(&opened);
    gtally_selection_release(&options.selection);
    return gtally_output_close(&options.output, exit_status);
}
