/* The cases of the suite, a file each, and what they share. */
#ifndef TESTS_LAUNCH_CASES_H
#define TESTS_LAUNCH_CASES_H

#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>
#include <unistd.h>

#define RECORD "gputally record -q -c compute.invocations -o run.gtally "
#define TWO_PASSES "-c input.vertices --pass-size 1 "

/* Shares all of the machine's files, but for what further options hide. */
#define SANDBOX "bwrap --dev-bind / / "

/* Adds a case that runs on the first driver, with $BUILD naming the build tree. */
TCase *launch_add_case(Suite *suite, const char *name);

/* Each reports a skip of `tests` if it is false. */
bool launch_has_sandbox(const char *tests);
bool launch_has_32_bits(const char *tests);

/* Puts "run-32 STEP...", which is take-steps for 32 bits, in the current folder. */
void launch_write_32_bit_script(void);

/* Of a run or a folder of records: it must be whole, and have run so many work groups. */
void launch_assert_whole(const char *run, int groups);

bool launch_is_complete(const char *run);

void launch_add_entry(Suite *suite);
void launch_add_unmeasured(Suite *suite);
void launch_add_endings(Suite *suite);
void launch_add_reruns(Suite *suite);
void launch_add_folders(Suite *suite);

#endif
