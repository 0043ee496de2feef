#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

/* Tests free nothing, but the programs that they start are still checked for leaks. */
__attribute__((visibility("default"))) int is_leaking_allowed(void) __asm__("__lsan_is_turned_off");

int is_leaking_allowed(void)
{
    return 1;
}

int main(void)
{
    test_create_scratch_root();
    SRunner *runner = srunner_create(test_suite());
    fflush(stdout);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    test_remove_scratch_root();
    if (test_skipped_in_ci())
        puts("Tests were skipped, and GTALLY_TEST_NO_SKIPS forbids that.");
    return failed || test_skipped_in_ci() ? EXIT_FAILURE : EXIT_SUCCESS;
}
