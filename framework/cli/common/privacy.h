/* --keep-private, for the commands that make a run. */
#ifndef GTALLY_CLI_COMMON_PRIVACY_H
#define GTALLY_CLI_COMMON_PRIVACY_H

#include "run/writer.h"

#include <argp.h>

/* It takes no input. gtally_run_output_argp includes it. */
extern const struct argp gtally_privacy_argp;

/* gtally_run_writer_create, with that option applied. */
gtally_status gtally_start_run(const char *path, const char *command, gtally_run_writer **writer,
                               gtally_error *error);

#endif
