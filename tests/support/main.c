#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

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
