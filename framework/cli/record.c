#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/measuring.h"
#include "cli/common/messages.h"
#include "report/report.h"

typedef struct record_options {
    gtally_measuring measuring;
    const char *path;
} record_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    record_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->measuring;
        return 0;
    case 'o':
        options->path = value;
        return 0;
    case ARGP_KEY_END:
        if (!options->path || strcmp(options->path, "-") == 0)
            gtally_refuse_usage(state, "name the run file before the program: -o RUN.gtally");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "RUN.gtally", 0, "The run file to write (required)", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Measure a program and keep the run, for 'gputally report'.\vA run that fails never "
           "replaces a file: what finished is kept beside it. The exit status is the program's, or "
           "125 if measuring failed.",
    .children = (const struct argp_child[]){{.argp = &gtally_measuring_argp}, {0}},
};

static gtally_status say_notes(gtally_run_writer *writer, gtally_error *error)
{
    gtally_run *run;
    gtally_status status = gtally_run_writer_read(writer, &run, error);
    if (status != GTALLY_OK)
        return status;
    status = gtally_run_compare_passes(run, error);
    gtally_report_notes(run, stderr);
    gtally_run_close(run);
    return status;
}

static bool save(const record_options *options, bool failed)
{
    gtally_run_writer *writer = options->measuring.writer;
    const char *saved_path;
    gtally_error error;
    const bool saved = gtally_run_writer_save(writer, failed, &saved_path, &error) == GTALLY_OK;
    if (!saved)
        gtally_say("%s", error.message);
    const bool readable = say_notes(writer, &error) == GTALLY_OK;
    if (!saved)
        return false;
    if (!readable)
        gtally_say("%s", error.message);

    const bool moved = strcmp(saved_path, options->path) != 0;
    if (moved)
        gtally_say("%s is left as it was; what finished is in %s", options->path, saved_path);
    else if (failed)
        gtally_say("what finished is in %s", saved_path);
    else if (!options->measuring.quiet)
        gtally_say("wrote %s", saved_path);
    return readable && !moved;
}

int gtally_command_record_run(int argc, char **argv)
{
    record_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_measuring *measuring = &options.measuring;
    int exit_status = gtally_measuring_check_output(measuring, options.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_measuring_run(measuring, options.path);
    if (measuring->outcome.saw_work && !save(&options, exit_status != GTALLY_EXIT_OK) &&
        exit_status == GTALLY_EXIT_OK)
        exit_status = GTALLY_EXIT_MEASURING;
    gtally_measuring_finish(measuring);
    return exit_status;
}
