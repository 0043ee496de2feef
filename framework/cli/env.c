#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/layer_options.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "launch/event_setup.h"
#include "launch/records_folder.h"
#include "records/settings.h"
#include "util/error.h"
#include "util/shell_words.h"

enum { KEY_PASS = GTALLY_FIRST_LONG_KEY };

typedef struct env_options {
    gtally_layer_request layer;
    gtally_output output;
    const char *folder;
    uint32_t pass;
    bool pass_given;
} env_options;

static void check_options(const struct argp_state *state, const env_options *options)
{
    if (!options->folder || !options->folder[0])
        gtally_refuse_usage(state, "name the folder that the layer is to write into");
    if (options->pass_given && options->layer.options.rotate)
        gtally_refuse_usage(state, "give --pass or --rotate, not both");
    for (size_t i = 0; i < options->layer.options.file_count; i++) {
        if (strchr(options->layer.options.files[i], ':'))
            gtally_refuse_usage(state, "-f %s: the layer cannot be given a path with a ':' in it",
                                options->layer.options.files[i]);
    }
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    env_options *options = state->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->layer;
        state->child_inputs[1] = &options->output;
        return 0;
    case KEY_PASS:
        gtally_require_option(state, "--pass",
                              gtally_parse_count(value, 1, UINT32_MAX, &options->pass, &error),
                              &error);
        options->pass_given = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->folder)
            return ARGP_ERR_UNKNOWN;
        options->folder = value;
        return 0;
    case ARGP_KEY_END:
        check_options(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"pass", KEY_PASS, "N", 0, "The pass to collect, from 1 (the default)", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "FOLDER",
    .doc = "Print the variables that switch the layer on, for a program that a launcher or a "
           "service starts.\vThe layer writes into FOLDER, where an earlier run's records are "
           "moved aside; read it with 'gputally report FOLDER'. "
           "The format 'shell' is for eval, and 'plain' for systemd's EnvironmentFile.",
    .children = (const struct argp_child[]){{.argp = &gtally_layer_request_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

/* The service may see a driver that this shell does not, so having none here is no error. */
static gtally_status check_selection(env_options *options, gtally_error *error)
{
    const gtally_status status = gtally_layer_request_plan(&options->layer, error);
    if (status == GTALLY_ERROR_DRIVER) {
        gtally_say("the counters were not checked: %s", error->message);
        return GTALLY_OK;
    }
    const uint32_t passes = options->layer.plans.most_passes;
    if (status != GTALLY_OK)
        return status;
    if (options->pass > passes)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "--pass: the last pass is %u", passes);
    if (passes > 1 && !options->pass_given && !options->layer.options.rotate)
        gtally_say("these counters need %u passes: run once with each of --pass 1 to %u, or use "
                   "--rotate",
                   passes, passes);
    return GTALLY_OK;
}

static void say_warning(void *unused, const char *text)
{
    (void)unused;
    gtally_say("%s", text);
}

static gtally_status make_variables(const env_options *options, gtally_environment *variables,
                                    gtally_error *error)
{
    for (const char *const *name = gtally_loader_variables; *name; name++) {
        const char *value = getenv(*name);
        if (value)
            gtally_environment_set(variables, *name, "%s", value);
    }
    const gtally_layer_options *layer = &options->layer.options;
    const gtally_event_setup events = {&options->layer.plans, getenv, .warn = say_warning};
    gtally_status status = gtally_layer_enable(layer, variables, error);
    if (status == GTALLY_OK)
        status = gtally_events_enable(&events, variables, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_layer_direct(layer, options->pass - 1, options->folder, variables, error);
}

/* Any format but the shell's may be for a service that runs as another user. */
static gtally_status prepare_folder(const env_options *options, bool for_shell, gtally_error *error)
{
    gtally_status status = gtally_records_folder_check(options->folder, error);
    if (status == GTALLY_ERROR_PERMISSION && !for_shell)
        gtally_say("you cannot write in %s: see that the program's user can, and that it has no "
                   "earlier run's records",
                   options->folder);
    else if (status != GTALLY_OK)
        return status;
    /* With no driver here to plan for, there may be any number of passes. */
    const uint32_t planned = options->layer.plans.most_passes;
    const uint32_t pass_count = !options->pass_given ? 1 : planned ? planned : UINT32_MAX;
    char moved_to[PATH_MAX];
    status = gtally_records_folder_clear(options->folder, options->pass - 1, pass_count, moved_to,
                                         error);
    if (status == GTALLY_OK && *moved_to)
        gtally_say("the earlier run's records are now in %s", moved_to);
    return status;
}

static int print_assignments(const gtally_environment *variables, gtally_output *output,
                             bool for_shell)
{
    const int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    for (const char *const *name = gtally_layer_variables; for_shell && *name; name++) {
        if (!gtally_environment_get(variables, *name) && getenv(*name))
            fprintf(output->file, "unset %s\n", *name);
    }
    for (size_t i = 0; i < variables->entries.count; i++) {
        const char *entry = variables->entries.items[i];
        const char *value = strchr(entry, '=') + 1;
        fprintf(output->file, "%s%.*s", for_shell ? "export " : "", (int)(value - entry), entry);
        gtally_print_shell_word(output->file, value);
        fputc('\n', output->file);
    }
    return GTALLY_EXIT_OK;
}

static int print_rows(const gtally_environment *variables, gtally_output *output)
{
    static const gtally_field fields[] = {{.name = "name"}, {.name = "value"}};
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("variables", fields));
    for (size_t i = 0; i < variables->entries.count; i++) {
        const char *entry = variables->entries.items[i];
        const char *value = strchr(entry, '=') + 1;
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(value - entry - 1), entry);
        gtally_listing_row(&listing, (gtally_cell[]){{.text = name}, {.text = value}});
    }
    return gtally_listing_end(&listing);
}

static int print_variables(env_options *options, gtally_environment *variables)
{
    gtally_error error;
    gtally_status status = check_selection(options, &error);
    if (status == GTALLY_OK)
        status = make_variables(options, variables, &error);
    const bool for_shell = strcmp(options->output.format, "shell") == 0;
    if (status == GTALLY_OK)
        status = prepare_folder(options, for_shell, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);
    if (for_shell || strcmp(options->output.format, "plain") == 0)
        return print_assignments(variables, &options->output, for_shell);
    return print_rows(variables, &options->output);
}

int gtally_command_env(int argc, char **argv)
{
    static const char *const formats[] = {"shell", "plain", "table", "csv", "json", NULL};
    env_options options = {.output.formats = formats, .pass = 1};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_environment variables = {0};
    int exit_status = gtally_selection_check_output(&options.layer.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_variables(&options, &variables);
    gtally_environment_release(&variables);
    gtally_layer_request_release(&options.layer);
    return gtally_output_close(&options.output, exit_status);
}
