/* stat, record and env. What the layer counts is tested with the layer. */
#include "cli/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("cli-measuring");
    cli_add_passes(suite);
    cli_add_failures(suite);
    cli_add_process(suite);
    cli_add_installation(suite);
    return suite;
}
