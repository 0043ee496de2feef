#ifndef TESTS_SERIES_CASES_H
#define TESTS_SERIES_CASES_H

#include "support/suite.h"

void add_share_tests(Suite *suite);
void add_command_tests(Suite *suite);

#endif
