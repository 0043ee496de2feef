#ifndef TESTS_NVIDIA_CASES_H
#define TESTS_NVIDIA_CASES_H

#include "nvidia/stand_ins.h"
#include "support/rows.h"
#include "support/suite.h"

#include <gputally/abi/plugin.h>
#include <stdlib.h>

#define WORK "known-work dispatches"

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
