/* Our packets beside those of RADV's own query, by the steps that the stand-in GPU logs. */
#include "direct/use.h"

#include <stdlib.h>

/* The sample, from its first wait to its last write. Ours is two routines, each of which RADV
 * enters after a PFP_SYNC_ME. */
#define CUT_OUT_QUERY \
    "awk '/^event 07/ { on = 1 } on; /^write 31100 c0/ { getline; if (/37390/) print; exit }' log"
#define CUT_OUT_OURS \
    "awk '/^chain/ { on = 1; next } /^return/ { on = 0 } on || (seen && /^dispatch/); " \
    "on { seen = 1 }' log"

/* Where PAL differs from RADV, as edits of RADV's steps. docs/amd-direct.md has the same list. */
#define EVERY_ENGINE "s/^write 30800 200000/write 30800 a00000/;"
#define NO_STOP_EVENT "/^event 18/d;"
#define NO_BANK_MASK "s/^(write 367.. 0000)f/\\10/;"
#define NEVER_STOPPED "0,/36020 00000402/s//36020 00000400/; s/36020 00000402/36020 00000401/;"

/* RADV reads the wrong instances of these blocks, so only the steps around the reads can agree. */
#define WITHOUT_READS "/^read/d; /^write 30800 [^e]/d;"

static const struct comparison {
    int chip;
    const char *query, *events, *edits, *left_out;
} comparisons[] = {
    {NAVI21, "L2_HIT_RATIO", "GL2C.3,GL2C.43", EVERY_ENGINE, ""},
    {VANGOGH, "L2_HIT_RATIO", "GL2C.3,GL2C.43", EVERY_ENGINE, ""},
    {NAVI21, "GPU_ACTIVE_CYCLES", "GRBM.2", EVERY_ENGINE, ""},
    {NAVI21, "WAVES", "SQ.4", NO_BANK_MASK NEVER_STOPPED, ""},
    {NAVI21, "L1_HIT_RATIO", "GL1C.14,GL1C.18", "", WITHOUT_READS},
    {NAVI21, "L0_HIT_RATIO", "TCP.9,TCP.18", "", WITHOUT_READS},
    {NAVI31, "L2_HIT_RATIO", "GL2C.3,GL2C.43", EVERY_ENGINE NO_STOP_EVENT, ""},
    {NAVI31, "GPU_ACTIVE_CYCLES", "GRBM.2", EVERY_ENGINE NO_STOP_EVENT, ""},
    {NAVI31, "WAVES", "SQG.20", NO_BANK_MASK NO_STOP_EVENT, ""},
    {NAVI31, "L1_HIT_RATIO", "GL1C.14,GL1C.18", NO_STOP_EVENT, WITHOUT_READS},
    {NAVI31, "L0_HIT_RATIO", "TCP.9,TCP.17", NO_STOP_EVENT, WITHOUT_READS},
};

START_TEST(our_steps_are_those_of_radvs_query)
{
    const struct comparison *each = &comparisons[_i];
    use_direct(each->chip);
    stat_rows("--by event -c %s -- with-radv known-work frames count=1", each->events);
    test_run_ok(CUT_OUT_OURS " | sed -E '%s' >ours", each->left_out);

    unsetenv("GPUTALLY_AMD_ROUTE");
    stat_rows("--by event -c RADV.%s -- with-radv known-work frames count=1", each->query);
    test_run_ok(CUT_OUT_QUERY " | sed -E '%s%s' >radvs", each->edits, each->left_out);
    ck_assert_int_gt(printed_number("wc -l <radvs"), 35);
    ck_assert_str_eq(test_run("diff radvs ours").out, "");
}
END_TEST

/* Stopped, they can stay off until a reboot. */
START_TEST(sq_is_never_stopped_on_rdna_1_and_2)
{
    use_direct(_i);
    stat_rows("-c SQ.4,SQ_CS.4,TA.15 -- with-radv known-work frames count=1");
    ck_assert_int_gt(printed_number("grep -c '^write 36020 00000401' log"), 0);
    ck_assert_int_eq(printed_number("grep -c '^write 36020 .......2' log"), 0);
}
END_TEST

START_TEST(vega_sends_zpass_done_just_before_its_timestamp)
{
    use_direct(VEGA10);
    stat_rows("--by event -c TCC.3 -- with-radv known-work frames count=1");
    ck_assert_str_eq(test_run_ok(CUT_OUT_OURS " | grep -B1 -x release").out, "event 15\nrelease\n");
    ck_assert_int_eq(printed_number("grep -c reset-filter log"), 0);
}
END_TEST

/* Any other address needs a privilege, and faults the queue without it. */
START_TEST(every_register_of_the_tables_is_in_the_users_range)
{
    static const struct {
        const char *table, *column;
    } columns[] = {{"registers", "select"},
                   {"registers", "select1"},
                   {"registers", "low"},
                   {"registers", "high"},
                   {"blocks", "control"}};
    for (int i = 0; i < COUNT_OF(columns); i++) {
        const json_t *rows = read_table(TEST_SOURCE_DIR "/plugins/amd/%s/direct_%s.tsv",
                                        generations[_i], columns[i].table);
        size_t index;
        const json_t *row;
        json_array_foreach (rows, index, row) {
            const long address = cell_number(row, columns[i].column);
            ck_assert_msg(!address || (address >= 0x34000 && address < 0x38000 && address % 4 == 0),
                          "%s has %#lx", test_row_text(row, "block"), address);
        }
    }
}
END_TEST

START_TEST(our_declarations_of_the_extension_are_khronoss)
{
    test_run_ok("cc -fsyntax-only -I\"$GTALLY_TEST_NEW_MESA/usr/include\" -I" TEST_SOURCE_DIR
                "/plugins/amd -I" TEST_SOURCE_DIR "/tests -x c " TEST_SOURCE_DIR
                "/tests/direct/extension_layout.h");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("direct-packets");
    tcase_add_loop_test(test_add_case(suite, "tables"),
                        every_register_of_the_tables_is_in_the_users_range, 0, GENERATION_COUNT);
    if (!test_has_radv("direct-packets"))
        return suite;
    TCase *tests = test_add_case(suite, "steps");
    tcase_add_loop_test(tests, our_steps_are_those_of_radvs_query, 0, COUNT_OF(comparisons));
    tcase_add_loop_test(tests, sq_is_never_stopped_on_rdna_1_and_2, NAVI10, NAVI21 + 1);
    tcase_add_test(tests, vega_sends_zpass_done_just_before_its_timestamp);
    tcase_add_test(tests, our_declarations_of_the_extension_are_khronoss);
    return suite;
}
