#include "run/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("run");
    run_add_files(suite);
    run_add_checksum(suite);
    run_add_records(suite);
    run_add_joining(suite);
    run_add_merging(suite);
    return suite;
}
