#include "plugin_check/plugin_check.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/findings.h"
#include "cli/common/messages.h"

#include <errno.h>
#include <unistd.h>

enum { KEY_TIMEOUT = GTALLY_FIRST_LONG_KEY, KEY_CHILD };

typedef struct plugin_check_options {
    gtally_output output;
    const char *path;
    char *const *program;
    const char *child_folder;
    uint32_t timeout_s;
} plugin_check_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    plugin_check_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->output;
    else if (key == KEY_TIMEOUT)
        options->timeout_s = gtally_require_count(state, "--timeout", value, 1, 86400);
    else if (key == KEY_CHILD)
        options->child_folder = value;
    else if (key == ARGP_KEY_ARG && !options->path)
        options->path = value;
    else if (key == ARGP_KEY_ARGS && state->quoted && state->next >= state->quoted)
        options->program = state->argv + state->next;
    else if (key == ARGP_KEY_END && !options->path)
        gtally_refuse_usage(state, "name the plugin's file");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"timeout", KEY_TIMEOUT, "SECONDS", 0, "After this a check has hung; 120 by default",
             0},
            {"child", KEY_CHILD, "FOLDER", OPTION_HIDDEN, NULL, 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "PLUGIN.so [-- PROGRAM [ARGUMENT...]]",
    .doc = "Check that a plugin keeps the rules of the ABI, on each of its targets and on this "
           "machine's adapters.\vThe plugin's code is run, in a child process. For a plugin that "
           "brings another API's events, PROGRAM is one that uses that API, does the same work "
           "each time and waits for it. The exit status is "
           "1 if a check fails.",
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

int gtally_command_plugin_check(int argc, char **argv)
{
    plugin_check_options options = {.program = (char *[]){NULL}, .timeout_s = 120};
    gtally_parse_arguments(&parser, argc, argv, &options);
    if (access(options.path, F_OK) != 0)
        return gtally_refuse("cannot open %s: %s", options.path, strerror(errno));
    gtally_launcher *launcher = NULL;
    gtally_error error;
    int exit_status = gtally_check_distinct(options.output.path, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(gtally_launcher_create(&launcher, &error), &error);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    if (options.child_folder)
        gtally_plugin_check_child(launcher, options.path, options.program, options.child_folder,
                                  options.timeout_s);

    gtally_findings findings;
    gtally_findings_begin(&findings, &options.output, "subject");
    const gtally_status status =
        gtally_plugin_check(launcher, options.path, options.program, options.timeout_s,
                            gtally_findings_add, &findings, &error);
    exit_status = gtally_findings_end(&findings, gtally_launcher_interruption(launcher));
    if (status != GTALLY_OK)
        exit_status = gtally_exit_for(status, &error);
    gtally_launcher_destroy(launcher);
    return gtally_output_close(&options.output, exit_status);
}
