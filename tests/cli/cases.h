/* The cases of the command's two suites, a file each, and what they share. */
#ifndef TESTS_CLI_CASES_H
#define TESTS_CLI_CASES_H

#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"
#include "workloads/work_vulkan.h"

#include <stdlib.h>
#include <unistd.h>

/* What the scenarios of known-work that these tests use must count. */
enum {
    GROUP_INVOCATIONS = WORK_VK_GROUP_SIZE,
    DISPATCHES_INVOCATIONS = (1 + 24 + 5 + 7) * GROUP_INVOCATIONS,
    EXIT_INVOCATIONS = (1 + 2 + 3) * GROUP_INVOCATIONS
};

#define TWO_PASSES "-c compute.invocations,input.vertices --pass-size 1"

/* Makes the loader find no driver. */
#define NO_DRIVER "VK_ICD_FILENAMES=/nonexistent.json "

/* Adds a case that runs on the first driver, with TMPDIR set to the empty folder "tmp". Every test
 * must leave that empty. */
TCase *cli_add_case(Suite *suite, const char *name);

/* The command line must exit with `status` and say `message`. */
test_output cli_expect_failure(int status, const char *message, const char *command);

double cli_reported_total(const char *run, const char *counter);

void cli_add_usage(Suite *suite);
void cli_add_lists(Suite *suite);
void cli_add_derive(Suite *suite);
void cli_add_passes(Suite *suite);
void cli_add_failures(Suite *suite);
void cli_add_process(Suite *suite);
void cli_add_installation(Suite *suite);

#endif
