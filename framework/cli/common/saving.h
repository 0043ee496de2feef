/* -o RUN, and the last step of the commands that write a run file. */
#ifndef GTALLY_CLI_COMMON_SAVING_H
#define GTALLY_CLI_COMMON_SAVING_H

#include "run/writer.h"

#include <argp.h>

/* A required -o, and --keep-private. Its input is the `const char *` that gets the path. */
extern const struct argp gtally_run_output_argp;

/* Saves the run, and says its notes and, unless quiet, what measuring added and where it went.
 * `failed` is as for gtally_run_writer_save. False unless the run is at `path`, and can be read. */
bool gtally_save_run(gtally_run_writer *writer, const char *path, bool failed, bool quiet);

/* Fills a writer. `*failed` says that the run is worth keeping though something was lost. */
typedef gtally_status (*gtally_run_filler)(void *user_data, gtally_run_writer *writer, bool *failed,
                                           gtally_error *error);

/* Creates, fills and saves a run, and leaves no temporary file whatever signal comes. Returns the
 * exit status, having said what went wrong. */
int gtally_write_run(const char *path, gtally_run_filler fill, void *user_data);

#endif
