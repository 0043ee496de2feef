/* Rules that only some drivers hold the layer to, on the simulated driver. */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <stdlib.h>

static json_t *stat_rows(const char *arguments)
{
    test_output output;
    json_t *rows = test_stat_rows(&output, "%s", arguments);
    test_assert_no_violation(output.err);
    return rows;
}

START_TEST(results_are_collected_before_the_drivers_exit_handlers)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_NEWER_COMMANDS", "1", 1);
    setenv("GTALLY_SIM_STATIC_OBJECTS", "1", 1);
    assert_events(stat_rows("--by event -c " COUNTS " -- newer-work leave"),
                  "dispatch:1 dispatch:2 dispatch:3", 0);
}

/* Each of the two counters has a pass, and so a pool. */
START_TEST(a_secondary_takes_no_second_performance_pool)
{
    test_simulate("PERFORMANCE_SLOTS=1 ONE_PERFORMANCE_POOL=1");
    const json_t *rows = stat_rows(
        "--by event --rotate -c perf.workgroups,perf.bytes_moved -- known-work secondary");
    assert_value(json_array_get(rows, 0), "perf.workgroups", 1);
    const json_t *in_secondary = json_array_get(rows, 1);
    ck_assert(*test_row_missing(in_secondary, "perf.workgroups") &&
              *test_row_missing(in_secondary, "perf.bytes_moved"));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-driver-rules");
    TCase *tests = test_add_case(suite, "rules");
    tcase_add_test(tests, results_are_collected_before_the_drivers_exit_handlers);
    tcase_add_test(tests, a_secondary_takes_no_second_performance_pool);
    return suite;
}
