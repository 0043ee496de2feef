#include "telemetry/cases.h"

Suite *test_suite(void)
{
    Suite *suite = suite_create("amd-telemetry");
    add_capture_tests(suite);
    add_fault_tests(suite);
    add_busy_block_tests(suite);
    add_process_tests(suite);
    add_clock_tests(suite);
    add_recording_tests(suite);
    return suite;
}
