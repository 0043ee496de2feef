/* --isolate pauses only where that can serve a measured submit. The simulated driver logs the
 * timestamps that make up the pauses. */
#include "series/cases.h"
#include "simulated/use.h"
#include "support/shell.h"

#include <stdlib.h>

/* Each frame is one submit, whose command buffer is recorded for it. */
static long count_timestamps(const char *options, int frames)
{
    test_run_ok("rm -f log.txt; gputally stat -s time %s -- known-work shares count=%d tiny=4 "
                "cost=1 groups=1",
                options, frames);
    return strtol(test_run_ok("grep -ci timestamp log.txt").out, NULL, 10);
}

static void log_commands(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_LOG", "log.txt", 1);
}

START_TEST(there_are_none_after_the_submits)
{
    const long one_frame = count_timestamps("--isolate=45us", 1);
    ck_assert_int_gt(one_frame, 100);
    ck_assert_int_lt(count_timestamps("--isolate=45us --submits 0", 10), 2 * one_frame);
}

/* The last 64 submits before the range are taken to be near it. */
START_TEST(there_are_none_long_before_the_submits)
{
    const long one_frame = count_timestamps("--isolate=45us", 1);
    ck_assert_int_lt(count_timestamps("--isolate=45us --submits 149", 150), 70 * one_frame);
}

void add_pause_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "pauses");
    tcase_add_checked_fixture(tests, log_commands, NULL);
    tcase_add_test(tests, there_are_none_after_the_submits);
    tcase_add_test(tests, there_are_none_long_before_the_submits);
}
