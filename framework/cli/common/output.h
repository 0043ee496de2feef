/* --format and -o: where a command's results go. Each call returns an exit status, having said what
 * went wrong. */
#ifndef GTALLY_CLI_COMMON_OUTPUT_H
#define GTALLY_CLI_COMMON_OUTPUT_H

#include "util/output_file.h"

#include <argp.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct gtally_output {
    /* The formats that the command takes, NULL-terminated. NULL: table, csv and json. */
    const char *const *formats;
    const char *format; /* one of them; the first unless --format was given */
    const char *path;   /* NULL: stdout */
    FILE *file;         /* between open and close */
    bool is_live;       /* for rows that are read as they come: they go straight to `path` */
    gtally_output_file written;
} gtally_output;

/* Its input is a gtally_output. */
extern const struct argp gtally_output_argp;

/* Call it only once there is something to print. One output is open at a time. */
int gtally_output_open(gtally_output *output);

/* The results take the file's place now, unless `exit_status` says that they were cut short: by an
 * error (GTALLY_EXIT_USAGE) or a signal. Returns `exit_status`, or GTALLY_EXIT_USAGE if that was 0
 * and not everything was written. */
int gtally_output_close(gtally_output *output, int exit_status);

#endif
