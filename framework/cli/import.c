#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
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
           "as it is. If records are damaged or lost, what is good is kept and the exit status is "
           "125.",
    .children = (const struct argp_child[]){{.argp = &gtally_run_output_argp}, {0}},
};

static gtally_status import(void *user_data, gtally_run_writer *writer, bool *failed,
                            gtally_error *error)
{
    const import_options *options = user_data;
    gtally_import_summary summary;
    const gtally_status status =
        gtally_run_writer_import_measured(writer, options->folder, &summary, error);
    *failed = summary.failed || summary.lost_events;
    return status;
}

int gtally_command_import(int argc, char **argv)
{
    import_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);
    const int exit_status = gtally_check_distinct(options.path, options.folder);
    return exit_status ? exit_status : gtally_write_run(options.path, import, &options);
}
