#include "cli/commands.h"
#include "cli/common/adapter_facts.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != ARGP_KEY_INIT)
        return ARGP_ERR_UNKNOWN;
    state->child_inputs[0] = state->input;
    return 0;
}

static const struct argp parser = {
    .parser = parse_option,
    .doc = "List the GPUs, and the route by which each plugin reads them.",
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

static int print_document(gtally_adapter *const *adapters, uint32_t count, gtally_output *output)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        list = gtally_json_append(list, gtally_adapter_document(adapters[i], i));
    return gtally_output_document(output, json_pack("{so}", "adapters", list));
}

/* A row for each route, or one for an adapter that has none. */
static int print_csv(gtally_adapter *const *adapters, uint32_t count, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "index", .type = GTALLY_FIELD_INTEGER},
        {.name = "name"},
        {.name = "type"},
        {.name = "uuid"},
        {.name = "pci_address"},
        {.name = "driver"},
        {.name = "driver_info"},
        {.name = "plugin"},
        {.name = "route"},
        {.name = "advice"},
        {.name = "problem"},
    };
    static const gtally_route no_route;
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("adapters", fields));
    for (uint32_t i = 0; i < count; i++) {
        const gtally_adapter_info *info = gtally_adapter_describe(adapters[i]);
        const gtally_dashed_uuid uuid = gtally_format_uuid(info->uuid);
        const gtally_route *route = gtally_adapter_route(adapters[i], 0);
        route = route ? route : &no_route;
        for (uint32_t next = 1; route; route = gtally_adapter_route(adapters[i], next++)) {
            const gtally_cell cells[] = {
                {.integer = i},
                {.text = info->name},
                {.text = gtally_adapter_type_name(info)},
                {.text = uuid.text},
                {.text = info->pci_address},
                {.text = info->driver_name},
                {.text = info->driver_info},
                {.text = route->plugin},
                {.text = route->route},
                {.text = route->advice},
                {.text = route->problem},
            };
            gtally_listing_row(&listing, cells);
        }
    }
    return gtally_listing_end(&listing);
}

static int print_adapters(gtally_adapter *const *adapters, uint32_t count, gtally_output *output)
{
    if (gtally_output_format(output) == GTALLY_FORMAT_JSON)
        return print_document(adapters, count, output);
    if (gtally_output_format(output) == GTALLY_FORMAT_CSV)
        return print_csv(adapters, count, output);
    const int exit_status = gtally_output_open(output);
    for (uint32_t i = 0; exit_status == GTALLY_EXIT_OK && i < count; i++)
        gtally_print_adapter(output->file, adapters[i], i);
    return exit_status;
}

int gtally_command_adapters(int argc, char **argv)
{
    gtally_output output = {0};
    gtally_parse_arguments(&parser, argc, argv, &output);

    gtally_context *context = NULL;
    gtally_adapter *const *adapters = NULL;
    uint32_t count = 0;
    gtally_error error;
    gtally_status status = gtally_open_context(&context, &error);
    if (status == GTALLY_OK)
        status = gtally_adapters_list(context, &adapters, &count, &error);
    const int exit_status = status == GTALLY_OK ? print_adapters(adapters, count, &output)
                                                : gtally_exit_for(status, &error);
    gtally_context_destroy(context);
    return gtally_output_close(&output, exit_status);
}
