#ifndef TESTS_GPA_CASES_H
#define TESTS_GPA_CASES_H

#include "gpa/client.h"

/* A case whose tests end by destroying the library's state and the device, after which neither the
 * validation layer nor the simulated driver may have complained. */
TCase *add_client_case(Suite *suite, const char *name);

/* Makes `client.vk` on a simulated card of that generation. */
void use_amd_card(const char *generation);

void add_interface_tests(Suite *suite);
void add_amd_tests(Suite *suite);
void add_trace_tests(Suite *suite);
void add_other_driver_tests(Suite *suite);
void add_loading_tests(Suite *suite);

#endif
