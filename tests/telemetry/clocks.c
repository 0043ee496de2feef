#include "telemetry/cases.h"
void add_clock_tests(Suite *suite)
{
    (void)suite;
}
