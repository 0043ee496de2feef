/* The tests of engines again, on the newest lavapipe under the newest validation layer, which
 * follows queries and hazards from one submit to the next. */
#include "frame/frames.h"
#include "support/drivers.h"
#include "support/radv.h"

static const char *const cases[] = {"reruns", "secondaries"};

START_TEST(stays_valid_under_the_newest_layer)
{
    test_use_validation();
    test_assert_contains(test_run_ok("GTALLY_TEST_GPU=1 CK_RUN_CASE=%s "
                                     "with-mesa lavapipe '%s/tests/test-frame'",
                                     cases[_i], test_build_dir())
                             .out,
                         "Failures: 0");
}
END_TEST

void add_newest_validation_tests(Suite *suite)
{
    const char *const what = "zones under the newest validation layer";
    if (test_on_gpu() || !test_has_radv(what) ||
        test_skip_if_sanitized(what, "that Mesa has a C library of its own"))
        return;
    tcase_add_loop_test(test_add_case(suite, "newest"), stays_valid_under_the_newest_layer, 0,
                        COUNT_OF(cases));
}
