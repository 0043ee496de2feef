#include "series/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("series");
    add_share_tests(suite);
    add_command_tests(suite);
    return suite;
}
