#include "frame/frames.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("frame");
    add_cpu_tests(suite);
    add_statistics_tests(suite);
    add_gpu_tests(suite);
    add_rerun_tests(suite);
    add_secondary_tests(suite);
    add_span_tests(suite);
    add_device_tests(suite);
    add_streamed_tests(suite);
    add_unlinked_tests(suite);
    add_newest_validation_tests(suite);
    add_any_order_tests(suite);
    add_run_tests(suite);
    return suite;
}
