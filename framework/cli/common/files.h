/* Checking an output file before the slow work that fills it. Each call returns an exit status,
 * having said what went wrong. */
#ifndef GTALLY_CLI_COMMON_FILES_H
#define GTALLY_CLI_COMMON_FILES_H

/* Whether `path` could be written, leaving it as it is. */
int gtally_check_writable(const char *path);

/* The same for an output that is no text. Call it before signals are held, since it waits for a
 * pipe's reader. If the output is stdout it gets another name in `*path`, and from then on what a
 * measured program prints goes to stderr. */
int gtally_prepare_binary_output(const char **path);

/* What messages call the output that has this path after that. */
const char *gtally_output_name(const char *path);

/* Refuses an output that would overwrite the file `input`, or records in that folder. Either may be
 * NULL. */
int gtally_check_distinct(const char *output, const char *input);

/* `cause` is an errno, and a NULL `path` is stdout. */
int gtally_refuse_output(const char *path, int cause);

#endif
