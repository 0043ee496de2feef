/* The check on runs that a real driver made. */
#include "check/cases.h"
#include "workloads/work_vulkan.h"

START_TEST(one_more_work_group_in_a_million_fails_and_its_label_is_named)
{
    test_use_driver(_i);
    test_run_ok("gputally record -o base -- known-work million-groups && "
                "gputally record -o new -- known-work million-groups extra=13");
    const json_t *document = check_compare(1, "check");
    ck_assert_str_eq(check_findings(document, "failed"),
                     "stage 13:sum direct.groups\n: direct.groups\n");
    const json_t *total = json_array_get(json_object_get(document, "rows"), 1);
    ck_assert_double_eq(json_number_value(json_object_get(total, "base")), 1e6);
    ck_assert_double_eq(json_number_value(json_object_get(total, "change")), 1);
    const char *table = test_run("gputally check base new").out;
    test_assert_contains(table, "stage 13: sum");
    test_assert_contains(table, "+1 (+0.00010%)");
}
END_TEST

START_TEST(repeats_follow_a_warm_up_and_their_counts_are_exact)
{
    test_use_driver(_i);
    test_run_ok("for side in base new; do gputally record --repeat 3 -o $side -- "
                "sh -c 'printf . >>launches; known-work twenty-labels count=2 rounds=1'; done");
    ck_assert_str_eq(test_read_file("launches"), "........");
    const json_t *document = check_compare(0, "check --strict --limits counts");
    ck_assert_str_eq(check_member(json_object_get(document, "new"), "repeats"), "3");
    ck_assert_str_eq(check_member(document, "sensitivity"), "[]");
}
END_TEST

void check_add_recorded(Suite *suite)
{
    TCase *tests = test_add_case(suite, "recorded");
    const int drivers = test_driver_count();
    tcase_add_loop_test(tests, one_more_work_group_in_a_million_fails_and_its_label_is_named, 0,
                        drivers);
    tcase_add_loop_test(tests, repeats_follow_a_warm_up_and_their_counts_are_exact, 0, drivers);
}
