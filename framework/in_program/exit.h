/* Settles the process's parts as it begins to exit, before any library's exit handler has run.
 *
 * Handlers run last first, and a layer or driver beneath may add one at any time: C++ does so for
 * each static object at its first use. Once those have run, a call down can crash or hang. */
#ifndef GTALLY_IN_PROGRAM_EXIT_H
#define GTALLY_IN_PROGRAM_EXIT_H

#include <stdint.h>

/* Once the program has started an API, and after a device's nth submit. Any thread. */
void gtally_exit_follow_start(void);
void gtally_exit_follow_submit(uint64_t count);

#endif
