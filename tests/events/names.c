/* A kernel's row has only those of its qualifiers that tell it from others of its name. */
#include "events/cases.h"

#include <fnmatch.h>

/* Rows are sorted by time, so the first kernel comes first. */
static const struct {
    const char *steps, *names;
} runs[] = {
    {"kernel:each/add/float:9 kernel:other/add:8", "each,other"},
    {"kernel:each/4/add/float:9 kernel:each/4/mul/half:8", "each (add),each (mul)"},
    {"kernel:each/add/float:9 kernel:each/add/half:8 kernel:each/mul/half:7",
     "each (add float),each (add half),each (mul)"},
    {"kernel:gemm/k=8/n=1:9 kernel:gemm/n=1/k=16:8", "gemm (k=8),gemm (k=16)"},
    {"'kernel:each/unsigned int:9' 'kernel:each/f(x):8'", "each (unsigned_int),each (f\\[x])"},
    {"kernel:each/add:9 kernel:each/add/fast:8", "each (#[0-9a-f]*),each (fast)"},
    {"kernel:copy/float/half:9 kernel:copy/half/float:8",
     "copy (float #[0-9a-f]*),copy (half #[0-9a-f]*)"},
};

START_TEST(each_name_chooses_its_row)
{
    const json_t *rows = test_stat_rows(NULL, "-- mock-work %s", runs[_i].steps);
    const char *names = column_of(rows, "pipeline");
    ck_assert_msg(fnmatch(runs[_i].names, names, 0) == 0, "the names are %s", names);
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    const json_t *chosen = test_stat_rows(NULL, "--pipeline '%s' -- mock-work %s",
                                          test_row_text(last, "pipeline"), runs[_i].steps);
    ck_assert_uint_eq(json_array_size(chosen), 1);
    ck_assert_double_eq(test_rows_sum(chosen, "gpu.time"), test_row_value(last, "gpu.time"));
}

START_TEST(the_signature_is_among_the_details)
{
    test_run_ok("gputally record -q -o run.gtally -- mock-work kernel:each/add/float:9");
    test_assert_contains(test_run_ok("gputally report --details run.gtally").out, "each/add/float");
}

void add_name_tests(Suite *suite)
{
    TCase *tests = add_mock_case(suite, "names");
    tcase_add_loop_test(tests, each_name_chooses_its_row, 0, COUNT_OF(runs));
    tcase_add_test(tests, the_signature_is_among_the_details);
}
