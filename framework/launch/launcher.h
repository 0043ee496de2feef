/* Starting programs as if we were not there, and passing signals on to them.
 *
 * Drivers that we load may change this process's signal handlers, descriptors and environment. The
 * launcher notes all three as we were given them and gives those to each program, so create it
 * before anything else, while there is one thread. (posix_spawn, and so util/process.h, cannot make
 * a child ignore a signal that we no longer do.)
 *
 * While it lives, SIGINT, SIGTERM, SIGHUP and SIGQUIT are held back until it looks for them, so
 * that whatever is being written gets finished. Use it from the thread that made it. */
#ifndef GTALLY_LAUNCH_LAUNCHER_H
#define GTALLY_LAUNCH_LAUNCHER_H

#include "util/environment.h"

#include <gputally/abi/status.h>
#include <sys/types.h>

typedef struct gtally_launcher gtally_launcher;

gtally_status gtally_launcher_create(gtally_launcher **launcher, gtally_error *error);
void gtally_launcher_destroy(gtally_launcher *launcher);

/* The environment as it was at creation, NULL-terminated. */
char *const *gtally_launcher_environment(const gtally_launcher *launcher);

/* Call it before the first of several programs that must get the same input, as inputs.h has it. */
void gtally_launcher_keep_input(gtally_launcher *launcher);

/* After a program and its descendants: fails if that did not give them their input. */
gtally_status gtally_launcher_end_input(gtally_launcher *launcher, gtally_error *error);

/* Searches PATH. GTALLY_ERROR_NOT_FOUND if there is no such program, GTALLY_ERROR_PERMISSION if it
 * cannot be run. */
gtally_status gtally_launcher_start(gtally_launcher *launcher, char *const *arguments,
                                    const gtally_environment *environment, pid_t *program,
                                    gtally_error *error);

typedef struct gtally_launch_setting {
    int streams[3];    /* our descriptors that become its stdin, stdout and stderr */
    const int *passed; /* one more that it gets, under the same number; or NULL */
    bool own_group;    /* it leads a new process group */
} gtally_launch_setting;

/* The same, for a program that does not share our streams. */
gtally_status gtally_launcher_start_in(gtally_launcher *launcher,
                                       const gtally_launch_setting *setting, char *const *arguments,
                                       const gtally_environment *environment, pid_t *program,
                                       gtally_error *error);

typedef struct gtally_program_end {
    int exit_status; /* 128 + the signal if it was killed */
    int signal;      /* 0 if it exited */
} gtally_program_end;

/* Waits about `timeout_ns` at most, passing signals on. True once the program has ended. */
bool gtally_launcher_wait(gtally_launcher *launcher, pid_t program, uint64_t timeout_ns,
                          gtally_program_end *end);

/* Waits that long at most, with no program to pass a signal to. */
void gtally_launcher_pause(gtally_launcher *launcher, uint64_t timeout_ns);

/* The first signal that has asked us to stop, or 0. */
int gtally_launcher_interruption(gtally_launcher *launcher);

#endif
