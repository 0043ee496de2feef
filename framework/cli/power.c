#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"

#include <gputally/power.h>

typedef struct power_options {
    gtally_adapter_choice choice;
    gtally_output output;
} power_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    power_options *options = state->input;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    state->child_inputs[0] = &options->choice;
    state->child_inputs[1] = &options->output;
    return 0;
}

static const struct argp parser = {
    .parser = parse_option,
    .doc = "List the power states of a GPU.\v'gputally stat' and 'record' hold one with --power "
           "STATE, which makes times steadier. It affects every program on that GPU.",
    .children = (const struct argp_child[]){{.argp = &gtally_adapter_choice_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static int print_states(gtally_adapter *adapter, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "name", .flags = GTALLY_FIELD_KEY},
        {.name = "description", .flags = GTALLY_FIELD_WRAP},
    };
    if (!gtally_adapter_power_state(adapter, 0))
        gtally_say("%s has no power states", gtally_adapter_describe(adapter)->name);
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("states", fields));
    const gtally_power_state *state;
    for (uint32_t i = 0; (state = gtally_adapter_power_state(adapter, i)); i++)
        gtally_listing_row(&listing,
                           (gtally_cell[]){{.text = state->name}, {.text = state->description}});
    return gtally_listing_end(&listing);
}

int gtally_command_power(int argc, char **argv)
{
    power_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_open_catalog opened = {0};
    gtally_error error;
    int exit_status = gtally_exit_for(
        gtally_catalog_open(&options.choice, &(gtally_selection){0}, &opened, &error), &error);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_states(opened.adapter, &options.output);
    gtally_catalog_close(&opened);
    return gtally_output_close(&options.output, exit_status);
}
