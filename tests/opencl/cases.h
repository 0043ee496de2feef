#ifndef TESTS_OPENCL_CASES_H
#define TESTS_OPENCL_CASES_H

#include "support/rows.h"
#include "support/suite.h"

void add_busy_time_tests(Suite *suite);

#endif
