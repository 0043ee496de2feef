/* The cases of the suite for time series, a file each. */
#ifndef TESTS_SERIES_CASES_H
#define TESTS_SERIES_CASES_H

#include "support/suite.h"

void add_share_tests(Suite *suite);
void add_blur_tests(Suite *suite);
void add_command_tests(Suite *suite);
void add_api_tests(Suite *suite);
void add_pause_tests(Suite *suite);

/* Puts metronome.c beside the first driver. */
void use_metronome(void);

#endif
