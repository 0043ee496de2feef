/* Each route of the real RADV, from a program to its values, over the stand-in GPU. A value must be
 * what GPUPerfAPI's formula gives for every instance's known count, or be withheld with a reason.
 */
#include "amd/reference.h"
#include "radv/chips.h"
#include "support/radv.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TICKS_PER_STEP = 200 };

static test_output printed;

/* Frame N is a dispatch of N + 1 steps. */
static json_t *measure(const char *options, const char *scenario)
{
    printed = test_run_ok("GTALLY_STAND_IN_LOG=log with-radv gputally stat --format json -o "
                          "rows.json %s -- with-radv known-work %s",
                          options, scenario);
    return test_parse_rows(test_read_file("rows.json"));
}

static json_t *measure_one(const char *counters)
{
    char *options;
    ck_assert_int_gt(asprintf(&options, "--by submit -c %s", counters), 0);
    return json_array_get(measure(options, "frames count=1"), 0);
}

/* Every counter of the target, for one step. A count for one stage is not among the known ones. */
static json_t *derive_all(const radv_chip *chip)
{
    const json_t *plan = test_parse_json(
        test_run_ok("gputally plan --target %s -c all --format json", chip->target).out);
    json_t *lines = json_object();
    size_t i, j;
    const json_t *pass, *raw;
    json_array_foreach (json_object_get(plan, "passes"), i, pass) {
        json_array_foreach (json_object_get(pass, "raw"), j, raw) {
            const char *block = test_row_text(raw, "block");
            const uint32_t instance =
                (uint32_t)json_integer_value(json_object_get(raw, "instance"));
            const uint32_t event = (uint32_t)json_integer_value(json_object_get(raw, "event"));
            char line[128];
            if (strcmp(block, "GPUTime") == 0)
                snprintf(line, sizeof line, "%s,0,%u,%d", block, event, TICKS_PER_STEP);
            else if (strncmp(block, "SQ", 2) != 0 || !strchr(block, '_'))
                snprintf(line, sizeof line, "%s,%u,%u,%.0f", block, instance, event,
                         known_rate(chip, block, event, instance));
            else
                continue;
            json_object_set_new(lines, line, json_true());
        }
    }
    FILE *file = fopen("raw.csv", "w");
    ck_assert_ptr_nonnull(file);
    const char *line;
    json_object_foreach (lines, line, raw)
        fprintf(file, "%s\n", line);
    fclose(file);
    return test_parse_json(
        test_run_ok("gputally derive --target %s -c all --format json raw.csv", chip->target).out);
}

/* Whether RADV reads only some of the instances that a counter is made of. */
static bool is_estimate(const radv_chip *chip, const json_t *counters, const char *name)
{
    static const char *const marks[] = {"TA_MAX.",     "TD_MAX.",           "TCP_MAX.",
                                        "_SOME.",      "L0_HIT_RATIO",      "L1_HIT_RATIO",
                                        "MemUnitBusy", "memory.utilization"};
    const char *formula = test_row_text(test_row_with(counters, "name", name), "formula");
    for (int i = 0; i < COUNT_OF(marks); i++) {
        if (strstr(formula, marks[i]))
            return true;
    }
    return chip->engines == 3 && strstr(formula, "_MAX.");
}

/* An estimate comes from some of the instances, whose counts are near those of the rest. */
static int count_right_values(const radv_chip *chip, const json_t *row)
{
    const json_t *truth = derive_all(chip);
    const json_t *counters = json_object_get(
        test_parse_json(test_run_ok("with-radv gputally counters --format json").out), "counters");
    int count = 0;
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(row, "values"), name, value) {
        const json_t *wanted = json_object_get(json_object_get(truth, "values"), name);
        if (!json_is_number(value) || !wanted || strncmp(name, "Execution", 9) == 0 ||
            strcmp(name, "shader.instructions") == 0 ||
            strcmp(name, "shader.instructions_per_wave") == 0)
            continue;
        const double expected = test_row_value(truth, name), got = json_number_value(value);
        const double margin = is_estimate(chip, counters, name) ? 0.05 : 1e-9;
        ck_assert_msg(fabs(got - expected) <= margin * fabs(expected), "%s is %.10g, not %.10g",
                      name, got, expected);
        count++;
    }
    return count;
}

START_TEST(every_counter_that_has_a_value_is_right)
{
    static const int least[CHIPS] = {[NAVI10] = 100, [NAVI21] = 100, [VANGOGH] = 100, [NAVI31] = 80,
                                     [STRIX] = 80,   [NAVI48] = 80,  [RX_6800] = 50};
    const radv_chip *chip = use_chip(_i);
    allow_captures();
    const json_t *row = measure_one("all");
    ck_assert_int_ge(count_right_values(chip, row), least[_i]);
    ck_assert_str_eq(
        test_run_ok("awk '/^stream/ { n++ } /^mux/ { print n, $0 }' log | sort | uniq -d").out, "");
    ck_assert_double_gt(test_row_value(row, "dram.write_bytes"), 0);
}
END_TEST

/* The blocks that no counter uses are there as raw events. */
START_TEST(every_block_that_has_a_value_is_right)
{
    const radv_chip *chip = use_chip(_i);
    allow_captures();
    const json_t *blocks =
        read_table(TEST_SOURCE_DIR "/plugins/amd/%s/capture_blocks.tsv", chip->generation);
    char events[1024] = "";
    size_t index;
    const json_t *block;
    json_array_foreach (blocks, index, block) {
        const char *name = test_row_text(block, "block");
        if (!strstr("RMI GCVML2 MCVML2", name) || strcmp(name, "GE") == 0)
            sprintf(events + strlen(events), "%s%s.20", *events ? "," : "", name);
    }
    const char *name;
    const json_t *value;
    int count = 0;
    json_t *values = json_object_get(measure_one(events), "values");
    json_object_foreach (values, name, value) {
        if (!json_is_number(value))
            continue;
        const double expected = known_sum(chip, strndup(name, strcspn(name, ".")), 20);
        ck_assert_msg(fabs(json_number_value(value) - expected) < 0.01, "%s is %.10g, not %.10g",
                      name, json_number_value(value), expected);
        count++;
    }
    ck_assert_int_ge(count, _i == RX_6800 ? 10 : 15);
}
END_TEST

START_TEST(a_blocks_fifth_event_takes_another_pass)
{
    const radv_chip *chip = use_chip(_i);
    allow_captures();
    const json_t *row = measure_one("GL2C.200,GL2C.201,GL2C.202,GL2C.203,GL2C.204,GL2C.205");
    for (uint32_t event = 200; event <= 205; event++) {
        char name[16];
        snprintf(name, sizeof name, "GL2C.%u", event);
        ck_assert_double_eq_tol(test_row_value(row, name), known_sum(chip, "GL2C", event), 0.01);
    }
}
END_TEST

static const struct {
    int chip;
    const char *counter, *reason;
} withheld[] = {
    {NAVI10, "alu.utilization", "16 of the 32 bits"},
    {NAVI21, "shader.occupancy", "16 of the 32 bits"},
    {NAVI21, "SQ_MAX.64", "16 of the 32 bits"},
    {NAVI10, "verdict", "16 of the 32 bits"},
    {NAVI31, "verdict", "half of the WGPs"},
    {NAVI31, "shader.instructions", "half of the WGPs"},
    {NAVI48, "alu.utilization", "half of the WGPs"},
    {NAVI21, "L0CacheRequestCount", "half of the CUs"},
    {NAVI48, "RayTriTests", "half of the CUs"},
    {RX_6800, "PSPixelsOut", "fused off"},
    {NAVI31, "VsGsVerticesIn", "wrong wires"},
    {NAVI21, "perf.vram_write_size", "64 bytes as 96"},
    {NAVI31, "RADV.VRAM_WRITE_SIZE", "64 bytes as 96"},
    {NAVI31, "VALUInsts", "one WGP"},
    {STRIX, "perf.valu_busy", "one WGP"},
};

START_TEST(a_value_known_to_be_wrong_is_withheld_with_its_reason)
{
    use_chip(withheld[_i].chip);
    allow_captures();
    char counters[64];
    snprintf(counters, sizeof counters, "gpu.time,%s", withheld[_i].counter);
    const json_t *missing = json_object_get(measure_one(counters), "missing");
    ck_assert_pstr_eq(
        json_string_value(json_object_iter_value(json_object_iter((json_t *)missing))),
        "unsupported");
    test_assert_contains(printed.err, withheld[_i].reason);
}
END_TEST

/* The last engine is the one that is fused off. */
START_TEST(a_card_with_no_gap_keeps_its_engines_sums)
{
    use_chip(NAVI21);
    setenv("GTALLY_STAND_IN_CU_MASKS", "3ff 3ff 3ff 3ff 3ff 3ff 0 0", 1);
    allow_captures();
    use_counts("dispatch * 4096\nSPI 1 * 1200\n");
    ck_assert_double_eq_tol(test_row_value(measure_one("SPI.1"), "SPI.PERF_VS_BUSY"), 1200, 0.01);
}
END_TEST

static const int query_chips[] = {NAVI21, VANGOGH, RX_6800, NAVI31, STRIX};

START_TEST(queries_give_each_event_its_own_values)
{
    const radv_chip *chip = use_chip(query_chips[_i]);
    const bool is_rdna2 = strcmp(chip->generation, "gfx103") == 0;
    const json_t *rows = measure(
        "--by event -c FetchSize,L2CacheHit,shader.waves,?shader.instructions", "frames count=3");
    const json_t *truth = derive_all(chip);
    for (size_t i = 0; i < 3; i++) {
        const json_t *row = json_array_get(rows, i);
        const double steps = (double)i + 1;
        ck_assert_double_eq(test_row_value(row, "FetchSize"),
                            steps * test_row_value(truth, "FetchSize"));
        ck_assert_double_eq(test_row_value(row, "shader.waves"),
                            steps * test_row_value(truth, "shader.waves"));
        ck_assert_double_eq_tol(test_row_value(row, "L2CacheHit"),
                                test_row_value(truth, "L2CacheHit"), 1e-9);
        if (is_rdna2) /* SQ_PERF_SEL_INSTS_ALL */
            ck_assert_double_eq(test_row_value(row, "shader.instructions"),
                                steps * known_sum(chip, "SQ", 0x31));
    }
}
END_TEST

START_TEST(a_ratio_of_no_requests_does_not_apply)
{
    use_chip(NAVI31);
    use_counts("dispatch * 4096\nTCP 9 * 9600\n");
    const json_t *row = measure_one("L0CacheHit,l2.hit_rate");
    ck_assert_str_eq(test_row_missing(row, "l2.hit_rate"), "not_applicable");
    ck_assert(has_quality(row, "L0CacheHit", "estimated"));
}
END_TEST

/* 160 SIMDs are busy for 90% of 4096 clocks, which is over twice what a capture's SQ can hold. */
START_TEST(busy_arithmetic_gets_its_verdict)
{
    use_chip(NAVI21);
    allow_captures();
    use_counts("dispatch * 4096\nCPF 24 0 4096\nSQ 117 * 589824\nTA 15 * 8000\n");
    const json_t *row = json_array_get(measure("--by submit -s verdict", "frames count=1"), 0);
    ck_assert_double_eq_tol(test_row_value(row, "alu.utilization"), 90, 1e-6);
    ck_assert_double_eq(test_row_value(row, "verdict"), 2);
}
END_TEST

/* The counts of a real copy of 8 MiB on Strix Halo, from ROCm's rocprofiler-compute. */
START_TEST(writes_of_64_bytes_count_as_64)
{
    use_chip(STRIX);
    allow_captures();
    use_counts("dispatch * 40960\nGL2C 83 * 131072\nGL2C 85 * 131072\n");
    ck_assert_double_eq_tol(test_row_value(measure_one("dram.write_bytes"), "dram.write_bytes"),
                            8 << 20, 0.01);
}
END_TEST

START_TEST(global_loads_and_stores_are_instructions)
{
    static const struct {
        const char *target, *block;
        int flat;
    } targets[] = {
        {"gfx10", "SQ", 57}, {"gfx103", "SQ", 57}, {"gfx11", "SQWGP", 56}, {"gfx12", "SQWGP", 44}};
    const json_t *derived = test_parse_json(
        test_run_ok("gputally plan --target %s -c shader.instructions --raw --format csv | "
                    "awk -F, -v OFS=, '$2 == \"%s\" { print $2, $3, $4, ($3 == 0 && $4 == %d) * "
                    "66416 }' >raw.csv && "
                    "gputally derive --target %s -c shader.instructions --format json raw.csv",
                    targets[_i].target, targets[_i].block, targets[_i].flat, targets[_i].target)
            .out);
    ck_assert_double_eq(test_row_value(derived, "shader.instructions"), 66416);
}
END_TEST

/* 100 ms at 2 GHz make 50,000 samples of 25 lines, which is more than RADV's own ring holds. */
START_TEST(a_long_submit_fits_the_ring)
{
    use_chip(NAVI31);
    allow_captures();
    unsetenv("RADV_CACHE_COUNTERS_BUFFER_SIZE");
    use_counts("dispatch * 204800000\nDB 1 * 24000000\n");
    const json_t *row = measure_one("DB.1,DB.2,DB.3,DB.4,CB.1,CB.2,CB.3,CB.4,SX.1,SX.2,SX.3,SX.4,"
                                    "GL1C.1,GL1C.2,GL1C.3,GL1C.4");
    ck_assert_double_eq_tol(test_row_value(row, "DB.1"), 24000000, 1);
}
END_TEST

/* The second submit overruns a ring of 1,021 lines. */
START_TEST(a_lost_capture_leaves_the_total_partial)
{
    use_chip(NAVI21);
    allow_captures();
    setenv("RADV_CACHE_COUNTERS_BUFFER_SIZE", "32704", 1);
    use_counts("dispatch 1 4096\nGL2C 200 * 1600\ndispatch 2 2048000\nGL2C 200 * 1600\n");
    const json_t *row = json_array_get(measure("--by total -c GL2C.200", "frames count=2"), 0);
    ck_assert_str_eq(test_row_missing(row, "GL2C.200"), "not_sampled");
    ck_assert_double_eq_tol(
        json_number_value(json_object_get(json_object_get(row, "partial"), "GL2C.200")), 1600,
        0.01);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("radv-values");
    TCase *tests = test_add_case(suite, "formulas");
    tcase_add_loop_test(tests, global_loads_and_stores_are_instructions, 0, 4);
    if (!test_has_radv("radv-values"))
        return suite;
    tests = test_add_case(suite, "all");
    tcase_add_loop_test(tests, every_counter_that_has_a_value_is_right, 0, CHIPS);
    tcase_add_loop_test(tests, every_block_that_has_a_value_is_right, 0, CHIPS);
    tcase_add_loop_test(tests, a_value_known_to_be_wrong_is_withheld_with_its_reason, 0,
                        COUNT_OF(withheld));
    tests = test_add_case(suite, "queries");
    tcase_add_loop_test(tests, queries_give_each_event_its_own_values, 0, COUNT_OF(query_chips));
    tcase_add_test(tests, a_ratio_of_no_requests_does_not_apply);
    tests = test_add_case(suite, "captures");
    tcase_add_loop_test(tests, a_blocks_fifth_event_takes_another_pass, STRIX, CHIPS);
    tcase_add_test(tests, a_card_with_no_gap_keeps_its_engines_sums);
    tcase_add_test(tests, busy_arithmetic_gets_its_verdict);
    tcase_add_test(tests, writes_of_64_bytes_count_as_64);
    tcase_add_test(tests, a_long_submit_fits_the_ring);
    tcase_add_test(tests, a_lost_capture_leaves_the_total_partial);
    return suite;
}
