#include "telemetry/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("monitor");
    add_format_tests(suite);
    add_serving_tests(suite);
    return suite;
}
