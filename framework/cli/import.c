#include "analysis/launcher.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/messages.h"
#include "cli/common/saving.h"

typedef struct import_options {
    const char *folder;
    const char *path;
} import_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    import_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->path;
        return 0;
    case ARGP_KEY_ARG:
        if (options->folder)
            gtally_refuse_usage(state, "name one folder; 'gputally merge' joins runs");
        options->folder = value;
        return 0;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name the folder that GPUTALLY_OUTPUT named");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .parser = parse_option,
    .args_doc = "FOLDER",
    .doc = "Make a run file of the records that the layer wrote into a folder.\vThe folder is left "
           "as it is. If records are damaged, what is good is kept and the exit status is 125.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_output_argp}, {0}},
};

int gtally_command_import(int argc, char **argv)
{
    import_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_launcher *signals = NULL; /* held back, so that no temporary file is left */
    gtally_run_writer *writer = NULL;
    gtally_import_summary summary = {0};
    gtally_error error;
    gtally_status status = gtally_launcher_create(&signals, &error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_create(options.path, NULL, &writer, &error);
    if (status == GTALLY_OK)
        status = gtally_run_writer_import_measured(writer, options.folder, &summary, &error);
    int exit_status = gtally_exit_for(status, &error);
    if (exit_status == GTALLY_EXIT_OK &&
        (!gtally_save_run(writer, options.path, summary.failed, false) || summary.failed))
        exit_status = GTALLY_EXIT_MEASURING;
    gtally_run_writer_destroy(writer);
    gtally_launcher_destroy(signals);
    return exit_status;
}
