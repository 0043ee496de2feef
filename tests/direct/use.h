/* Measuring by the direct route, on the real RADV over the stand-in GPU. A failure here fails the
 * test. */
#ifndef TESTS_DIRECT_USE_H
#define TESTS_DIRECT_USE_H

#include "amd/reference.h"
#include "radv/chips.h"
#include "support/radv.h"
#include "support/shell.h"

/* Sets this process's environment for that chip and the route. The stand-in writes the file `log`.
 */
const radv_chip *use_direct(int chip);

/* Runs `stat` with these options, which end with "-- with-radv PROGRAM", and gives its rows. */
json_t *stat_rows(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What that printed for the user. */
const char *stat_messages(void);

/* The number that a shell command prints. */
long printed_number(const char *command);

/* In vectors.c. */
void add_vector_tests(Suite *suite);

#endif
