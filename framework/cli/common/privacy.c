#include "cli/common/privacy.h"

#include "cli/common/arguments.h"

enum { KEY_KEEP_PRIVATE = GTALLY_FIRST_LONG_KEY };

static bool keeps_private;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    (void)value, (void)state;
    if (key != KEY_KEEP_PRIVATE)
        return ARGP_ERR_UNKNOWN;
    keeps_private = true;
    return 0;
}

const struct argp gtally_privacy_argp = {
    .options =
        (const struct argp_option[]){
            {"keep-private", KEY_KEEP_PRIVATE, NULL, 0,
             "Keep arguments, folders' paths and shaders' source text in the run and its reports",
             0},
            {0},
        },
    .parser = parse_option,
};

gtally_status gtally_start_run(const char *path, const char *command, gtally_run_writer **writer,
                               gtally_error *error)
{
    const gtally_status status = gtally_run_writer_create(path, command, writer, error);
    if (status == GTALLY_OK && keeps_private)
        gtally_run_writer_keep_private(*writer);
    return status;
}
