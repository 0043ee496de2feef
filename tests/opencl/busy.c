/* How overlapping commands share a queue's time, against a map of every tick. */
#include "opencl/cases.h"
#include "plugins/opencl/busy_time.h"

#include <stdlib.h>

START_TEST(each_command_gets_the_ticks_that_none_before_it_took)
{
    enum { TICKS = 400 };
    unsigned seed = (unsigned)_i;
    bool is_taken[TICKS] = {0};
    busy_time time = {0};
    for (int i = 0; i < BUSY_STRETCHES; i++) {
        const int start = rand_r(&seed) % (TICKS - 40);
        const int end = start + rand_r(&seed) % 40;
        uint64_t expected = 0;
        for (int tick = start; tick < end; tick++) {
            expected += !is_taken[tick];
            is_taken[tick] = true;
        }
        ck_assert_uint_eq(busy_time_claim(&time, (uint64_t)start, (uint64_t)end), expected);
    }
}

START_TEST(a_long_command_gets_the_gaps_between_any_number_of_short_ones)
{
    busy_time time = {0};
    for (uint64_t i = 0; i < 1000; i++)
        ck_assert_uint_eq(busy_time_claim(&time, 10 * i + 1, 10 * i + 4), 3);
    ck_assert_uint_eq(busy_time_claim(&time, 0, 10000), 7000);
}

void add_busy_time_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "busy");
    tcase_add_loop_test(tests, each_command_gets_the_ticks_that_none_before_it_took, 0, 20);
    tcase_add_test(tests, a_long_command_gets_the_gaps_between_any_number_of_short_ones);
}
