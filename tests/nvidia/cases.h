#ifndef TESTS_NVIDIA_CASES_H
#define TESTS_NVIDIA_CASES_H

#include "support/rows.h"
#include "support/suite.h"

#include <stdlib.h>

#define WORK "known-work dispatches"

/* A fixture: the simulated driver as an H100, with the libraries that stand_in/README.md describes.
 */
void use_stand_ins(void);

/* Of a file in the folder that they are built into. */
char *stand_in_path(const char *name);

void add_catalog_tests(Suite *suite);
void add_sampling_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_sensor_tests(Suite *suite);
void add_statistic_tests(Suite *suite);

#endif
