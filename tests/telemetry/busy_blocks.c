/* Busy shares from the status registers. The bits are those of the kernel's register headers. */
#include "telemetry/cases.h"

#include <stdlib.h>

/* Each chip is given bits 14, 15 and 21 of GRBM_STATUS, and 25 and 26 of GRBM_STATUS2. */
static const struct {
    const char *family;
    const char *revision;
    const char *busy[6];
    const char *idle;
    const char *absent;
} chips[] = {
    {"130", "0x51", {"busy.ta", "busy.gds", "busy.wd", "busy.tcp"}, "busy.rlc", "busy.ge"},
    {"141", "0x01", {"busy.ta", "busy.gds", "busy.wd", "busy.tcp"}, "busy.ea", "busy.sdma"},
    {"143", "0x03", {"busy.ta", "busy.gds", "busy.ge", "busy.tcp"}, "busy.rlc", "busy.vgt"},
    {"143", "0x29", {"busy.ta", "busy.gds", "busy.ge", "busy.rlc"}, "busy.tcp", "busy.wd"},
    {"145", "0x01", {"busy.ta", "busy.gds", "busy.ge", "busy.rlc"}, "busy.tcp", "busy.ia"},
    {"152", "0x51", {"busy.ta", "busy.ge", "busy.rlc"}, "busy.tcp", "busy.gds"},
    {"200", "0x01", {"busy.ta"}, "busy.cb", "busy.tcp"},
};

START_TEST(each_generation_has_its_own_bits)
{
    cards_add(FIRST_CARD);
    setenv("FAKE_FAMILY", chips[_i].family, 1);
    setenv("FAKE_REVISION", chips[_i].revision, 1);
    setenv("FAKE_STATUS", "0x0020c000", 1);
    setenv("FAKE_STATUS2", "0x06000000", 1);
    const json_t *row = cards_read("busy.*");
    for (const char *const *busy = chips[_i].busy; *busy; busy++)
        assert_value(row, *busy, 100);
    assert_value(row, chips[_i].idle, 0);
    assert_missing(row, chips[_i].absent, "unsupported");
}
END_TEST

START_TEST(a_share_is_the_polls_that_found_it_busy)
{
    cards_add(FIRST_CARD);
    setenv("FAKE_STATUS_QUARTER", "0x40000000", 1);
    const json_t *row = json_array_get(cards_monitor(NULL, "-c busy.cb -i 1s"), 0);
    ck_assert_double_eq_tol(test_row_value(row, "busy.cb"), 25, 8);
    test_assert_contains(json_dumps(json_object_get(row, "quality"), 0), "estimated");
}
END_TEST

START_TEST(a_dead_bus_is_not_a_busy_chip)
{
    cards_add(FIRST_CARD);
    setenv("FAKE_STATUS", "0xffffffff", 1);
    assert_missing(cards_read("busy.gfx"), "busy.gfx", "driver");
}
END_TEST

void add_busy_block_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "busy blocks");
    tcase_add_loop_test(tests, each_generation_has_its_own_bits, 0, COUNT_OF(chips));
    tcase_add_test(tests, a_share_is_the_polls_that_found_it_busy);
    tcase_add_test(tests, a_dead_bus_is_not_a_busy_chip);
}
