/* What a run says of a command line by default. Any thread.
 *
 * A line is words as a shell takes them. Results are the caller's to free, and NULL when memory
 * runs out. */
#ifndef GTALLY_RUN_PRIVACY_COMMAND_LINE_H
#define GTALLY_RUN_PRIVACY_COMMAND_LINE_H

/* Without its folder. */
char *gtally_program_name(const char *line);

/* "game ... #3fa2": the program's name and, unless that is the whole line, a digest of the line. A
 * line that has this form already stays as it is. Stored runs are compared by it, so it must never
 * change. */
char *gtally_short_command(const char *line);

#endif
