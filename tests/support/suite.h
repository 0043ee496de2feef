/* What every check suite is made with. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stdbool.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

/* Each suite defines this. */
Suite *test_suite(void);

/* Adds a case whose tests each get a generous time limit and start in an empty scratch folder. */
TCase *test_add_case(Suite *suite, const char *name);

/* Says that tests were left out, and why; call it instead of adding them. In CI that fails the
 * suite, unless all that they lack is a GPU. */
void test_skip(const char *tests, const char *reason);
void test_skip_without_gpu(const char *tests);

/* Whether this is a sanitized build. If so it reports the skip, which CI allows. */
bool test_skip_if_sanitized(const char *tests, const char *reason);

/* Whether a program is on PATH. */
bool test_has_program(const char *name);

/* For main.c: the scratch folders' life cycle, and whether a skip must fail the suite. */
void test_create_scratch_root(void);
void test_remove_scratch_root(void);
bool test_skipped_in_ci(void);

#endif
