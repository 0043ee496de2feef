/* Raw events by the direct route, against what each instance of the stand-in GPU is known to count.
 */
#include "direct/use.h"
#include "stand_in/known_counts.h"

#include <stdio.h>
#include <stdlib.h>

#define ONE_DISPATCH " -- with-radv known-work frames count=1"

/* Events that no block names, or results would go by those names. */
static uint32_t nth_event(const json_t *block, long n)
{
    return (uint32_t)(cell_number(block, "event_ids") - 1 - n);
}

static bool is_reached(const radv_chip *chip, const json_t *block)
{
    const char *name = test_row_text(block, "name");
    const bool is_apu = chip->engines == 1;
    const char *unreached = " SDMA ATC ATCL2 RPB UMC UMCCH GL1CG ";
    char word[32];
    snprintf(word, sizeof word, " %s ", name);
    if (strstr(unreached, word) || (is_apu && strstr(" CHCG GUS ", word)))
        return false;
    if (strcmp(chip->generation, "gfx12") == 0)
        return strcmp(name, "PA_PH") != 0;
    return !strstr(strcmp(chip->generation, "gfx9") == 0 ? " GRBMSE GCEA MCVML2 RMI " : " GRBMSE ",
                   word);
}

static double value_of(const json_t *row, const radv_chip *chip, const char *block, uint32_t event)
{
    static const json_t *events;
    events = events ? events
                    : read_table(TEST_SOURCE_DIR "/plugins/amd/%s/events.tsv", chip->generation);
    char name[96], id[16];
    snprintf(id, sizeof id, "%u", event);
    const json_t *named = test_rows_with(test_rows_with(events, "block", block), "id", id);
    snprintf(name, sizeof name, "%s.%s", block,
             json_array_size(named) ? test_row_text(json_array_get(named, 0), "name") : id);
    ck_assert_msg(has_quality(row, name, "unconfirmed"), "%s is not unconfirmed", name);
    return test_row_value(row, name);
}

/* A read at each end of the sample, of nothing that is absent. */
static void assert_each_is_read_once(void)
{
    ck_assert_str_eq(
        test_run("grep ^read log | sort | uniq -c | grep -v ' 2 read .* instance'").out, "");
}

/* As many events as a block has counters, so that all of its registers are used. */
START_TEST(every_counter_of_every_block_reads_each_live_instance_once)
{
    const radv_chip *chip = use_direct(_i);
    const json_t *blocks =
        read_table(TEST_SOURCE_DIR "/plugins/amd/%s/blocks.tsv", chip->generation);
    char *list;
    size_t length, index;
    FILE *out = open_memstream(&list, &length);
    const json_t *block;
    json_array_foreach (blocks, index, block) {
        for (long i = 0; is_reached(chip, block) && i < cell_number(block, "slots"); i++)
            fprintf(out, ",%s.%u", test_row_text(block, "name"), nth_event(block, i));
    }
    fclose(out);
    const json_t *row = json_array_get(stat_rows("--by event -c %s" ONE_DISPATCH, list + 1), 0);
    free(list);
    json_array_foreach (blocks, index, block) {
        const char *name = test_row_text(block, "name");
        for (long i = 0; is_reached(chip, block) && i < cell_number(block, "slots"); i++) {
            const uint32_t event = nth_event(block, i);
            const double got = value_of(row, chip, name, event),
                         wanted = known_sum(chip, name, event);
            ck_assert_msg(got == wanted, "%s.%u is %.0f, not %.0f", name, event, got, wanted);
        }
    }
    assert_each_is_read_once();
}
END_TEST

/* The second WGP of the first array is fused off, and the first of the second. */
START_TEST(fused_off_units_are_not_read)
{
    const radv_chip *chip = use_direct(STRIX);
    setenv("GTALLY_STAND_IN_CU_MASKS", "f3 fc", 1);
    const json_t *row = json_array_get(
        stat_rows("--by event -c 'TA.200,SQWGP.200,TA.200[2],TA.200[4]'" ONE_DISPATCH), 0);
    double lost = 0;
    for (const uint32_t *unit = (const uint32_t[]){2, 3, 8, 9, 0}; *unit; unit++)
        lost += known_rate(chip, "TA", 200, *unit);
    ck_assert_double_eq(test_row_value(row, "TA.200"), known_sum(chip, "TA", 200) - lost);
    ck_assert_double_eq(test_row_value(row, "SQWGP.200"), known_sum(chip, "SQWGP", 200) -
                                                              known_rate(chip, "SQWGP", 200, 1) -
                                                              known_rate(chip, "SQWGP", 200, 4));
    ck_assert_double_eq(test_row_value(row, "TA.200[2]"), 0);
    ck_assert_double_eq(test_row_value(row, "TA.200[4]"), known_rate(chip, "TA", 200, 4));
    assert_each_is_read_once();
}
END_TEST

static const int one_of_each[] = {VEGA10, NAVI10, NAVI21, NAVI31, NAVI48};

/* The scenario's first draw is of one triangle, and follows a load and a clear. */
START_TEST(a_stage_mask_counts_that_stage_of_a_draw)
{
    const radv_chip *chip = use_direct(one_of_each[_i]);
    const char *block = one_of_each[_i] == NAVI31 || one_of_each[_i] == NAVI48 ? "SQWGP" : "SQ";
    const json_t *draw = json_array_get(
        test_rows_with(
            stat_rows("--by event -c '%s.200[0],%s_PS.200[0],%s_GS.200[0],%s_CS.200[0]' -- "
                      "with-radv known-work draws",
                      block, block, block, block),
            "kind", "draw"),
        0);
    const uint64_t whole = 3 * (uint64_t)known_rate(chip, block, 200, 0);
    const uint64_t geometry = stand_in_geometry_share(whole);
    const struct {
        const char *suffix;
        uint64_t count;
    } stages[] = {{"", whole}, {"_PS", whole - geometry}, {"_GS", geometry}, {"_CS", 0}};
    for (int i = 0; i < COUNT_OF(stages); i++) {
        char name[32];
        snprintf(name, sizeof name, "%s%s.200[0]", block, stages[i].suffix);
        ck_assert_double_eq(test_row_value(draw, name), (double)stages[i].count);
    }
}
END_TEST

/* The stand-in hangs where a compute queue gets a packet that is only for the graphics queue. */
START_TEST(every_queue_that_computes_is_measured)
{
    const radv_chip *chip = use_direct(one_of_each[_i]);
    const json_t *rows =
        test_rows_with(stat_rows("--by event -c TA.100,SQ%s.200 -- with-radv known-work queues",
                                 _i > 2 ? "WGP" : ""),
                       "kind", "dispatch");
    ck_assert_uint_eq(json_array_size(rows), 4);
    for (size_t i = 0; i < json_array_size(rows); i++)
        ck_assert_double_eq(value_of(json_array_get(rows, i), chip, "TA", 100),
                            known_sum(chip, "TA", 100));
}
END_TEST

/* SPI has its high word before its low one, and GCEA shares a pair among its counters. */
START_TEST(counts_have_64_bits_and_a_saturated_one_is_missing)
{
    use_direct(NAVI31);
    use_counts(
        "dispatch * 4096\nSPI 200 1 5000000000\nSPI 201 1 9000000000\nGL2C 200 3 6000000000\n"
        "GCEA 90 2 7000000000\nGCEA 91 2 8\nSQWGP 200 0 4294967295\n");
    const json_t *row = json_array_get(
        stat_rows("--by event -c SPI.200,SPI.201,GL2C.200,GCEA.90,GCEA.91,SQWGP.200" ONE_DISPATCH),
        0);
    ck_assert_double_eq(test_row_value(row, "SPI.200"), 5e9);
    ck_assert_double_eq(test_row_value(row, "SPI.201"), 9e9);
    ck_assert_double_eq(test_row_value(row, "GL2C.200"), 6e9);
    ck_assert_double_eq(test_row_value(row, "GCEA.90"), 7e9);
    ck_assert_double_eq(test_row_value(row, "GCEA.91"), 8);
    ck_assert_str_eq(test_row_missing(row, "SQWGP.200"), "overflow");
}
END_TEST

/* Each of the two views draws the triangles again. */
START_TEST(a_multiview_draw_counts_every_view_once)
{
    const radv_chip *chip = use_direct(NAVI21);
    const json_t *draws = test_rows_with(
        stat_rows("--by event -c GL2C.200 -- with-radv known-work multiview"), "kind", "draw");
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq(test_row_value(json_array_get(draws, i), "GL2C.200"),
                            2 * 3 * (double)(i + 1) * known_sum(chip, "GL2C", 200));
}
END_TEST

START_TEST(an_unreached_block_is_missing_with_its_reason)
{
    use_direct(NAVI31);
    const json_t *row = json_array_get(stat_rows("-c GL2C.200,UMC.1" ONE_DISPATCH), 0);
    ck_assert_str_eq(test_row_missing(row, "UMC.1"), "unsupported");
    test_assert_contains(stat_messages(), "the direct route cannot reach that block");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("direct-values");
    if (!test_has_radv("direct-values"))
        return suite;
    TCase *tests = test_add_case(suite, "blocks");
    tcase_add_loop_test(tests, every_counter_of_every_block_reads_each_live_instance_once, 0,
                        CHIPS_WITH_VEGA);
    tcase_add_test(tests, fused_off_units_are_not_read);
    tcase_add_test(tests, counts_have_64_bits_and_a_saturated_one_is_missing);
    tcase_add_test(tests, an_unreached_block_is_missing_with_its_reason);
    tests = test_add_case(suite, "work");
    tcase_add_loop_test(tests, a_stage_mask_counts_that_stage_of_a_draw, 0, COUNT_OF(one_of_each));
    tcase_add_loop_test(tests, every_queue_that_computes_is_measured, 0, COUNT_OF(one_of_each));
    tcase_add_test(tests, a_multiview_draw_counts_every_view_once);
    add_vector_tests(suite);
    return suite;
}
