/* The commands that run no program. */
#include "cli/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli-listing");
    cli_add_usage(suite);
    cli_add_lists(suite);
    cli_add_derive(suite);
    return suite;
}
