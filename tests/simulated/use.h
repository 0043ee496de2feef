/* Putting the simulated driver beneath a test and all that it runs. Link `test_simulated`.
 * README.md lists the environment variables that choose its traits. */
#ifndef TESTS_SIMULATED_USE_H
#define TESTS_SIMULATED_USE_H

#include <stdbool.h>

#define TEST_SIMULATED_VIOLATION "Simulated driver violation"

/* Sets this process's environment: the system's lavapipe, the simulated driver over it and, if
 * `validated`, the Khronos validation layer over that. Implicit layers come above them all. */
void test_use_simulated_driver(bool validated);

/* The same, validated, with settings such as "TIMESTAMP_BITS=36 FAMILIES=1". Calls add up. */
void test_simulate(const char *settings);

/* After that, makes it AMD's driver with VK_AMD_gpa_interface, on a card of a generation such as
 * "gfx11". Its timestamps tick at 100 MHz. */
void test_use_simulated_amd(const char *generation);

/* After that, makes two equal adapters of the one. It writes a file in the current folder. */
void test_use_second_adapter(void);

/* Fails if the driver complained in this text, which is a program's stderr. */
void test_assert_no_violation(const char *errors);

#endif
