/* --remote HOST: the whole command runs there, with this machine's files. */
#ifndef GTALLY_CLI_COMMON_REMOTE_H
#define GTALLY_CLI_COMMON_REMOTE_H

/* Parsers name each file that must travel. `path` is an argument or the end of one, not a copy. */
void gtally_remote_reads(const char *path);
void gtally_remote_writes(const char *path);

/* In place of that file, the command may write one with this added to its name. */
void gtally_remote_may_write_instead(const char *suffix);

/* `host` is the value of the option, within `argv`. Returns the command's exit status. */
int gtally_remote_run(const char *host, int argc, char **argv);

#endif
