#ifndef TESTS_NVIDIA_CASES_H
#define TESTS_NVIDIA_CASES_H

#include "support/rows.h"
#include "support/suite.h"

#include <gputally/abi/plugin.h>
#include <stdlib.h>

/* CMake sets both where it finds the CUDA toolkit 13.0 or 13.1. */
#ifndef CUPTI_LIBRARY
#define CUPTI_LIBRARY ""
#define NVIDIA_INCLUDES ""
#endif

#define WORK "known-work dispatches"

/* A fixture: the simulated driver as an H100, with the libraries that stand_in/README.md describes.
 */
void use_stand_ins(void);

/* Of a file in the folder that they are built into. */
char *stand_in_path(const char *name);

/* Loads the plugin into this process. */
const gtally_plugin *load_plugin(void);

void add_declaration_tests(Suite *suite);
void add_catalog_tests(Suite *suite);
void add_sampling_tests(Suite *suite);
void add_attaching_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_sensor_tests(Suite *suite);
void add_process_tests(Suite *suite);
void add_statistic_tests(Suite *suite);

#endif
