#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"

#include <gputally/context.h>

enum { KEY_TARGETS = GTALLY_FIRST_LONG_KEY };

typedef struct plugins_options {
    gtally_output output;
    bool only_targets;
} plugins_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value;
    plugins_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->output;
    else if (key == KEY_TARGETS)
        options->only_targets = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"targets", KEY_TARGETS, NULL, 0, "List only the chips that --target takes", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "List the plugins, what keeps any from working, and their targets.\vPlugins load from "
           "the installation and from the folders in GPUTALLY_PLUGIN_PATH.",
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

static json_t *describe_targets(const gtally_context *context)
{
    json_t *list = json_array();
    const gtally_target_info *target;
    for (uint32_t i = 0; (target = gtally_context_target(context, i)); i++)
        list = gtally_json_append(list, json_pack("{so so}", "name", gtally_json_text(target->name),
                                                  "description",
                                                  gtally_json_optional(target->description)));
    return json_pack("{so}", "targets", list);
}

static int print_plugins(const gtally_context *context, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "name", .flags = GTALLY_FIELD_KEY},
        {.name = "version"},
        {.name = "description", .flags = GTALLY_FIELD_NOT_IN_TABLE},
        {.name = "path", .flags = GTALLY_FIELD_NOT_IN_TABLE},
        {.name = "problem", .flags = GTALLY_FIELD_NOT_IN_TABLE},
        {.name = "state", .flags = GTALLY_FIELD_ONLY_IN_TABLE},
        {.name = "details", .flags = GTALLY_FIELD_ONLY_IN_TABLE | GTALLY_FIELD_WRAP},
    };
    json_t *targets = describe_targets(context);
    if (!targets)
        return gtally_complain(GTALLY_ERROR_MEMORY, GTALLY_EXIT_USAGE, "out of memory");
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("plugins", fields));
    listing.extra = targets;
    const gtally_plugin_listing *plugin;
    for (uint32_t i = 0; (plugin = gtally_context_plugin(context, i)); i++) {
        const gtally_cell cells[] = {
            {.text = plugin->name},
            {.text = plugin->version},
            {.text = plugin->description},
            {.text = plugin->path},
            {.text = plugin->problem},
            {.text = plugin->problem ? "skipped" : "ready"},
            {.text = plugin->problem ? plugin->problem : plugin->description},
        };
        gtally_listing_row(&listing, cells);
    }
    return gtally_listing_end(&listing);
}

static int print_targets(const gtally_context *context, gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "target", .flags = GTALLY_FIELD_ONLY_IN_TABLE | GTALLY_FIELD_KEY},
        {.name = "name", .flags = GTALLY_FIELD_NOT_IN_TABLE},
        {.name = "description", .flags = GTALLY_FIELD_WRAP},
    };
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("targets", fields));
    const gtally_target_info *target;
    for (uint32_t i = 0; (target = gtally_context_target(context, i)); i++) {
        const gtally_cell cells[] = {
            {.text = target->name}, {.text = target->name}, {.text = target->description}};
        gtally_listing_row(&listing, cells);
    }
    return gtally_listing_end(&listing);
}

int gtally_command_plugins(int argc, char **argv)
{
    plugins_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);
    gtally_output *output = &options.output;

    /* No log: it would only repeat the problems that are listed. */
    gtally_context *context = NULL;
    gtally_error error;
    int exit_status = gtally_exit_for(gtally_context_create(NULL, &context, &error), &error);
    if (exit_status == GTALLY_EXIT_OK && !options.only_targets)
        exit_status = print_plugins(context, output);
    if (exit_status == GTALLY_EXIT_OK &&
        (options.only_targets || (gtally_output_format(output) == GTALLY_FORMAT_TABLE &&
                                  gtally_context_target(context, 0))))
        exit_status = print_targets(context, output);
    gtally_context_destroy(context);
    return gtally_output_close(output, exit_status);
}
