/* Choosing the Vulkan driver that a test, and all that it runs, will use. */
#ifndef TESTS_SUPPORT_DRIVERS_H
#define TESTS_SUPPORT_DRIVERS_H

#include <stdbool.h>

/* How many drivers there are to test on: the system's lavapipe, then the one whose manifest
 * GTALLY_TEST_NEW_LAVAPIPE names. With GTALLY_TEST_GPU=1 there is one, the machine's own. Call it
 * while making the suite, as the end of a loop test; it reports a skip if a lavapipe is absent. */
int test_driver_count(void);

/* Sets this process's environment for that driver. Index 0 always exists. */
void test_use_driver(int index);

/* Stops preloading the libraries that the newer lavapipe needs for a window. */
void test_drop_driver_libraries(void);

/* The ffmpeg that runs on that driver, or NULL. Debian's cannot start on the newer lavapipe, which
 * takes the one that GTALLY_TEST_NEW_FFMPEG names. */
const char *test_ffmpeg(int driver);

bool test_on_gpu(void);

/* Whether the system has Debian 12's Mesa. If not, `what` is reported as skipped. */
bool test_has_mesa_22(const char *what);

/* Puts the Khronos validation layer beneath implicit layers such as ours. It reports on stdout. */
void test_use_validation(void);

/* Fails if a program's output holds a report from the validation layer. */
void test_assert_valid(const char *output);

#endif
