/* The cases of the run file's suite, a file each. */
#ifndef TESTS_RUN_CASES_H
#define TESTS_RUN_CASES_H

#include "run/made_run.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"
#include "util/array.h"

void run_add_files(Suite *suite);
void run_add_checksum(Suite *suite);
void run_add_records(Suite *suite);
void run_add_joining(Suite *suite);
void run_add_merging(Suite *suite);

#endif
