/* The stand-in GPU itself, on packets that follow PAL's recipe and on ones that depart from it. */
#include "radv/chips.h"
#include "support/radv.h"
#include "support/shell.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { GRBM_GFX_INDEX = 0x30800, CP_PERFMON_CNTL = 0x36020, SQ_PERFCOUNTER_CTRL = 0x36780 };
enum { TA_SELECT = 0x36b00, TA_LO = 0x34b00, TA_BUSY = 15, RESULTS = 0x4000 };
enum { PS = 1, CS = 0x40, ALL_STAGES = 0x7f };

#define BROADCAST 0xe0000000U

/* The submitted buffer goes on at word 0x100, by a call or by a chain, and then chains again. */
#define CALL "c0023f00 @100 8 :100 c0023f00 @200 102000 :200 "
#define CHAIN "c0023f00 @100 100008 :100 c0023f00 @200 102000 :200 "
#define DISPATCH_OF_2 "c0031500 2 1 1 1 "
#define DRAW_OF_3 "c0012d00 3 2 "
#define OPEN_WINDOWS "c0004600 17 c0017600 20b 1 "

typedef struct sample {
    const char *queue, *start, *windows, *work;
    uint32_t stages;
    bool is_flat; /* instances are numbered plainly, as RADV does it */
} sample;

static const sample sound = {"gfx", CALL, OPEN_WINDOWS, DISPATCH_OF_2, ALL_STAGES, false};

static void set(FILE *out, uint32_t address, uint32_t value)
{
    fprintf(out, "c0017900 %x %x ", (address - 0x30000) / 4, value);
}

static uint32_t packed(const radv_chip *chip, uint32_t unit)
{
    const uint32_t wgp = unit / 2;
    if (strcmp(chip->generation, "gfx10") == 0 && wgp >= 3)
        return 1U << 5 | (wgp - 3) << 2 | unit % 2;
    return wgp << 2 | unit % 2;
}

static test_output run_packets(const char *queue)
{
    return test_run("ulimit -c 0; GTALLY_STAND_IN_LOG=log with-radv run-packets %s <packets",
                    queue);
}

/* TA's busy cycles, over every place where an engine could be. */
static double count_busy_cycles(const radv_chip *chip, sample how)
{
    FILE *out = fopen("packets", "w");
    ck_assert_ptr_nonnull(out);
    fputs(how.start, out);
    set(out, CP_PERFMON_CNTL, 0);
    set(out, SQ_PERFCOUNTER_CTRL, how.stages);
    set(out, GRBM_GFX_INDEX, BROADCAST);
    set(out, TA_SELECT, TA_BUSY);
    set(out, CP_PERFMON_CNTL, 1);
    fprintf(out, "%s%s", how.windows, how.work);
    set(out, CP_PERFMON_CNTL, 0x402);
    for (uint32_t i = 0; i < 6 * 2 * chip->units; i++) {
        const uint32_t unit = i % chip->units, array = i / chip->units;
        set(out, GRBM_GFX_INDEX,
            array / 2 << 16 | array % 2 << 8 | (how.is_flat ? unit : packed(chip, unit)));
        fprintf(out, "c0044000 10204 %x 0 @%x ", TA_LO / 4, RESULTS + 2 * i);
    }
    fclose(out);
    const test_output printed = run_packets(how.queue);
    ck_assert_msg(printed.status == 0, "%s", printed.err);
    return strtod(printed.out, NULL);
}

static const radv_chip *use_profiling_chip(int index)
{
    setenv("GTALLY_STAND_IN_PSTATE", "1", 1);
    return use_chip(index);
}

START_TEST(pals_numbers_reach_every_live_unit_once)
{
    const radv_chip *chip = use_profiling_chip(_i);
    ck_assert_double_eq(count_busy_cycles(chip, sound), 2 * known_sum(chip, "TA", TA_BUSY));
    ck_assert_int_eq(strtol(test_run_ok("sort -u log | grep -c '^read TA 15 inst'").out, NULL, 10),
                     (long)chip->engines * chip->arrays * chip->units);
    sample flat = sound;
    flat.is_flat = true;
    ck_assert_double_lt(count_busy_cycles(chip, flat), 1.3 * known_sum(chip, "TA", TA_BUSY));
}
END_TEST

START_TEST(fused_off_units_do_not_count)
{
    const radv_chip *chip = use_profiling_chip(STRIX);
    setenv("GTALLY_STAND_IN_CU_MASKS", "f3 ff", 1);
    ck_assert_double_eq(count_busy_cycles(chip, sound),
                        2 * (known_sum(chip, "TA", TA_BUSY) - known_rate(chip, "TA", TA_BUSY, 2) -
                             known_rate(chip, "TA", TA_BUSY, 3)));
}
END_TEST

START_TEST(masks_windows_and_clocks_gate_the_count)
{
    const radv_chip *chip = use_profiling_chip(NAVI31);
    const double step = known_sum(chip, "TA", TA_BUSY);
    const struct {
        sample how;
        double steps;
    } cases[] = {
        {{"compute", CHAIN, OPEN_WINDOWS, DISPATCH_OF_2, CS, false}, 2},
        {{"gfx", CALL, OPEN_WINDOWS, DISPATCH_OF_2 DRAW_OF_3, ALL_STAGES, false}, 5},
        {{"gfx", CALL, OPEN_WINDOWS, DISPATCH_OF_2 DRAW_OF_3, PS, false}, 2},
        {{"gfx", CALL, "c0004600 17 ", DISPATCH_OF_2 DRAW_OF_3, ALL_STAGES, false}, 3},
        {{"gfx", CALL, "", DISPATCH_OF_2 DRAW_OF_3, ALL_STAGES, false}, 0},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        ck_assert_double_eq(count_busy_cycles(chip, cases[i].how), cases[i].steps * step);
    unsetenv("GTALLY_STAND_IN_PSTATE");
    ck_assert_double_eq(count_busy_cycles(chip, sound), 0);
}
END_TEST

START_TEST(a_file_gives_the_counts)
{
    const radv_chip *chip = use_profiling_chip(NAVI21);
    use_counts("draw * 100\nTA 15 * 1\n"
               "dispatch 2 100 # two groups\nTA 15 * 8001\nTA 15 0 7\nTA_CS 15 3 5\n");
    ck_assert_double_eq(count_busy_cycles(chip, sound), 8001 - 100 + 7);
    sample compute = sound;
    compute.stages = CS;
    ck_assert_double_eq(count_busy_cycles(chip, compute), 5);
}
END_TEST

static const struct {
    const char *queue, *packets, *fault;
} fatal[] = {
    {"gfx", "12345678", "is no packet"},
    {"gfx", "c0023f00 0 7 8", "page fault"},
    {"gfx", ":e c0031500 1 1 1 1", "past the end of its buffer"},
    {"gfx", "c0023f00 @100 8 :100 c0023f00 @200 8", "one level deep"},
    {"compute", "c0023f00 @100 8", "only the graphics queue"},
    {"compute", "c0017904 1ac0 f", "resets the filter on a compute queue"},
    {"gfx", "c0053c00 13 @4000 1 ffffffff 4", "hang: the queue waits"},
};

START_TEST(what_would_reset_a_card_is_fatal)
{
    use_chip(NAVI21);
    test_write_file("packets", fatal[_i].packets);
    const test_output printed = run_packets(fatal[_i].queue);
    ck_assert_int_ne(printed.status, 0);
    test_assert_contains(printed.err, fatal[_i].fault);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stand-in");
    if (!test_has_radv("stand-in"))
        return suite;
    TCase *tests = test_add_case(suite, "stand-in");
    tcase_add_loop_test(tests, pals_numbers_reach_every_live_unit_once, 0, CHIPS);
    tcase_add_test(tests, fused_off_units_do_not_count);
    tcase_add_test(tests, masks_windows_and_clocks_gate_the_count);
    tcase_add_test(tests, a_file_gives_the_counts);
    tcase_add_loop_test(tests, what_would_reset_a_card_is_fatal, 0, COUNT_OF(fatal));
    return suite;
}
