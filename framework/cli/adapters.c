#include "cli/commands.h"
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

static const char *type_name(const gtally_adapter_info *info)
{
    static const char *const names[] = {
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = "other",
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = "integrated",
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = "discrete",
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = "virtual",
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = "cpu",
    };
    return names[info->device_type < GTALLY_COUNT_OF(names) ? info->device_type : 0];
}

static json_t *describe_adapter(gtally_adapter *adapter, uint32_t index)
{
    json_t *routes = json_array();
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(adapter, i)); i++)
        routes = gtally_json_append(
            routes, json_pack("{so so so so}", "plugin", gtally_json_text(route->plugin), "route",
                              gtally_json_optional(route->route), "advice",
                              gtally_json_optional(route->advice), "problem",
                              gtally_json_optional(route->problem)));
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    /* clang-format off */
    return json_pack("{sI so ss sI sI so so so so so}",
                     "index", (json_int_t)index,
                     "name", gtally_json_text(info->name),
                     "type", type_name(info),
                     "vendor_id", (json_int_t)info->vendor_id,
                     "device_id", (json_int_t)info->device_id,
                     "uuid", gtally_json_optional(gtally_format_uuid(info->uuid).text),
                     "pci_address", gtally_json_optional(info->pci_address),
                     "driver", gtally_json_optional(info->driver_name),
                     "driver_info", gtally_json_optional(info->driver_info),
                     "routes", routes);
    /* clang-format on */
}

static int print_document(gtally_adapter *const *adapters, uint32_t count, gtally_output *output)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        list = gtally_json_append(list, describe_adapter(adapters[i], i));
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
        const gtally_uuid_text uuid = gtally_format_uuid(info->uuid);
        const gtally_route *route = gtally_adapter_route(adapters[i], 0);
        route = route ? route : &no_route;
        for (uint32_t next = 1; route; route = gtally_adapter_route(adapters[i], next++)) {
            const gtally_cell cells[] = {
                {.integer = i},
                {.text = info->name},
                {.text = type_name(info)},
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

/* Prints nothing if `text` is NULL or empty. */
static void print_fact(FILE *out, const char *name, const char *subject, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(out, "   %-9s", name);
    if (subject) {
        gtally_print_text(out, subject);
        fputs(": ", out);
    }
    gtally_print_text(out, text);
    fputc('\n', out);
}

static void print_paragraph(FILE *out, gtally_adapter *adapter, uint32_t index)
{
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    fprintf(out, "%s%-2u ", index ? "\n" : "", index);
    gtally_print_text(out, info->name);
    fputc('\n', out);
    print_fact(out, "type", NULL, type_name(info));
    print_fact(out, "driver", info->driver_name, info->driver_info);
    print_fact(out, "uuid", NULL, gtally_format_uuid(info->uuid).text);
    print_fact(out, "pci", NULL, info->pci_address);
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(adapter, i)); i++) {
        print_fact(out, "route", route->plugin, route->route);
        print_fact(out, "advice", route->plugin, route->advice);
        print_fact(out, "problem", route->plugin, route->problem);
    }
    if (!gtally_adapter_route(adapter, 0))
        print_fact(out, "problem", NULL, "no plugin serves it; see 'gputally plugins'");
}

static int print_adapters(gtally_adapter *const *adapters, uint32_t count, gtally_output *output)
{
    if (gtally_output_format(output) == GTALLY_FORMAT_JSON)
        return print_document(adapters, count, output);
    if (gtally_output_format(output) == GTALLY_FORMAT_CSV)
        return print_csv(adapters, count, output);
    const int exit_status = gtally_output_open(output);
    for (uint32_t i = 0; exit_status == GTALLY_EXIT_OK && i < count; i++)
        print_paragraph(output->file, adapters[i], i);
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
