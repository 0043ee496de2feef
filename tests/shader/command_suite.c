#include "shader/support.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-command");
    add_spirv_tests(suite);
    add_machine_code_tests(suite);
    add_bad_input_tests(suite);
    add_regression_tests(suite);
    return suite;
}
