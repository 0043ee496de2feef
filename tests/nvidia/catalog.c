/* The catalog, planning and formulas for a target, with the real CUPTI. */
#include "nvidia/cases.h"

#include <stdio.h>

static json_t *list_of(const char *key, const char *command)
{
    return json_object_get(
        test_parse_json(test_run_ok("gputally %s --target gh100 --format json", command).out), key);
}

START_TEST(the_whole_catalog_has_nvidias_units_and_descriptions)
{
    const json_t *counters = list_of("counters", "counters '*__*'");
    ck_assert_uint_gt(json_array_size(counters), 1000);
    const json_t *bytes = test_row_with(counters, "name", "dram__bytes_read.sum");
    ck_assert_str_eq(test_row_text(bytes, "unit"), "bytes");
    ck_assert_str_eq(test_row_text(bytes, "description"), "# of bytes read from DRAM");
    size_t index;
    const json_t *counter;
    json_array_foreach (counters, index, counter)
        ck_assert_msg(*test_row_text(counter, "unit"), "%s", json_dumps(counter, 0));
}

START_TEST(what_is_listed_as_available_can_be_planned)
{
    const json_t *counters = list_of("counters", "counters '*stalled*'");
    ck_assert(json_is_false(json_object_get(
        test_row_with(counters, "name", "smsp__warps_issue_stalled_barrier.sum"), "available")));
    size_t available = 0;
    for (size_t i = 0; i < json_array_size(counters); i++)
        available += json_is_true(json_object_get(json_array_get(counters, i), "available"));
    ck_assert_uint_gt(available, 0);
    ck_assert_uint_gt(json_array_size(list_of("passes", "plan -c '*stalled*'")), 0);
    ck_assert_uint_eq(json_array_size(list_of("unavailable", "plan -c '*stalled*'")), 0);
}

static const struct {
    const char *selection;
    size_t passes;
} selections[] = {
    {"-s verdict", 1},
    {"-s nvidia-memory", 1},
    {"-s nvidia-compute", 1},
    {"-s nvidia-occupancy", 2},
    /* CUPTI takes three or four for these when it is given them one at a time. */
    {"-c SM__inst_executed_realtime,dram.read_bytes,dram.write_bytes,sm__cycles_active.avg", 1},
};

START_TEST(sets_are_packed_into_few_passes)
{
    const test_output output =
        test_run_ok("gputally plan --target gh100 --format json %s", selections[_i].selection);
    const json_t *plan = test_parse_json(output.out);
    ck_assert_uint_eq(json_array_size(json_object_get(plan, "passes")), selections[_i].passes);
    /* A target has no timestamps. */
    size_t index;
    const json_t *name;
    json_array_foreach (json_object_get(plan, "unavailable"), index, name)
        test_assert_contains("gpu.time", json_string_value(name));
}

static const char *const generations[] = {"tu102", "ga100", "ga102", "ad102",
                                          "gh100", "gb100", "gb202"};

START_TEST(each_generation_has_the_verdict_and_the_portable_names)
{
    const test_output output = test_run_ok(
        "gputally plan --target %s -c verdict,gpu.busy,shader.waves,shader.groups,"
        "shader.instructions,shader.occupancy,compute.occupancy,dram.read_bytes,dram.write_bytes",
        generations[_i]);
    ck_assert_ptr_null(strstr(output.err, "has no value"));
}

/* `lack` is all that the plan warns of. */
static const struct {
    const char *chip;
    const char *parts[3];
    const char *lack;
} verdict_parts[] = {
    {"tu104",
     {"dramc__throughput", "pipe_fma_realtime", "pipe_shared"},
     "leaves out the FP64 pipe"},
    {"ga100", {"dram__bytes", "pipe_fma_realtime", "pipe_shared"}, NULL},
    {"gh100", {"dram__bytes", "pipe_fmaheavy", "pipe_fp64"}, NULL},
};

START_TEST(the_verdict_has_each_unit_or_says_that_it_lacks_it)
{
    const test_output output =
        test_run_ok("gputally plan --target %s -c verdict --format json", verdict_parts[_i].chip);
    ck_assert_uint_eq(json_array_size(json_object_get(test_parse_json(output.out), "passes")), 1);
    for (int i = 0; i < COUNT_OF(verdict_parts[_i].parts); i++)
        test_assert_contains(output.out, verdict_parts[_i].parts[i]);
    if (verdict_parts[_i].lack)
        test_assert_contains(output.err, verdict_parts[_i].lack);
    ck_assert_ptr_eq(strchr(output.err, '\n'),
                     verdict_parts[_i].lack ? strrchr(output.err, '\n') : NULL);
}

START_TEST(a_chip_whose_dram_cannot_be_seen_is_marked)
{
    test_write_file("raw.csv",
                    "pm,0,lts__t_sectors.sum,1\n"
                    "pm,0,lts__t_sectors.sum.peak_sustained_elapsed,2\n"
                    "pm,0,l1tex__data_pipe_lsu_wavefronts.sum,1\n"
                    "pm,0,l1tex__data_pipe_lsu_wavefronts.sum.peak_sustained_elapsed,2\n"
                    "pm,0,l1tex__data_pipe_tex_wavefronts_realtime.sum,1\n"
                    "pm,0,l1tex__data_pipe_tex_wavefronts_realtime.sum.peak_sustained_elapsed,2\n");
    const test_output output =
        test_run_ok("gputally derive --target ga10b -c memory.utilization --format json raw.csv");
    test_assert_contains(output.err, "leaves out DRAM");
    test_assert_contains(output.out, "unreliable");
}

enum { NONE = -1, LATENCY, MEMORY, ARITHMETIC, MIXED };

/* Shares of peak, as an H200 gave them. */
static const struct {
    double busy, sms, dram, l1, issue;
    int verdict;
} loads[] = {
    {100, 99.0, 81.2, 14.7, 6.6, MEMORY},      /* a copy */
    {100, 97.3, 0, 0.1, 97.1, ARITHMETIC},     /* a loop */
    {99.8, 93.9, 9.4, 1.1, 0.2, LATENCY},      /* a pointer chase */
    {100, 80.6, 3.8, 40.0, 29.5, MIXED},       /* llama.cpp's product of matrices */
    {100, 84.5, 27.4, 47.2, 54.0, ARITHMETIC}, /* its product with a vector */
    {100, 3.0, 0, 0, 2.9, ARITHMETIC},         /* a draw, on the four SMs that can */
    {0.01, 0, 0.001, 0, 0, NONE},              /* an idle GPU */
    /* These two are made up: the copy for a fifth of the time, and one by a copy engine. */
    {20, 19.8, 16.2, 2.9, 1.3, NONE},
    {0, 0, 80, 0, 0, MEMORY},
};

static double share_for(const char *part, int load)
{
    const struct {
        const char *name;
        double share;
    } shares[] = {{".peak_", 100},
                  {"gr__cycles_active", loads[load].busy},
                  {"sm__cycles_active", loads[load].sms},
                  {"dram__bytes", loads[load].dram},
                  {"pipe_lsu", loads[load].l1},
                  {"sm__inst_executed_realtime", loads[load].issue}};
    for (int i = 0; i < COUNT_OF(shares); i++)
        if (strstr(part, shares[i].name))
            return shares[i].share;
    return 0;
}

START_TEST(the_verdict_is_right_or_withheld)
{
    char *parts = test_run_ok("gputally plan --target gh100 -c verdict --format json | grep -o "
                              "'[A-Za-z0-9_.]*__[a-z0-9_]*\\.sum\\(\\.peak[a-z_]*\\)\\?\"' | tr -d "
                              "'\"' | sed 's/^pm\\.//' | sort -u")
                      .out;
    FILE *raw = fopen("raw.csv", "we");
    for (const char *part; (part = strsep(&parts, "\n")) && *part;)
        fprintf(raw, "pm,0,%s,%g\n", part, share_for(part, _i));
    fclose(raw);
    const json_t *values = list_of("values", "derive -c verdict,verdict.share_of_peak raw.csv");
    ck_assert(json_is_number(json_object_get(values, "verdict.share_of_peak")));
    const json_t *verdict = json_object_get(values, "verdict");
    ck_assert_double_eq(json_is_null(verdict) ? NONE : json_number_value(verdict),
                        loads[_i].verdict);
}

START_TEST(no_share_passes_its_peak)
{
    test_write_file("raw.csv", "pm,0,dram__bytes.sum,102\n"
                               "pm,0,dram__bytes.sum.peak_sustained_elapsed,100\n"
                               "pm,0,lts__t_sectors.sum,135\n"
                               "pm,0,lts__t_sectors.sum.peak_sustained_elapsed,100\n");
    const json_t *values = list_of("values", "derive -c dram.utilization,l2.utilization raw.csv");
    ck_assert_double_eq(json_number_value(json_object_get(values, "dram.utilization")), 100);
    ck_assert(json_is_null(json_object_get(values, "l2.utilization")));
}

START_TEST(unknown_and_unsamplable_metrics_are_explained)
{
    test_run_refused(2, "did you mean dram__bytes_read.sum?",
                     "gputally plan --target gh100 -c dram__bytes_raed.sum");
    test_run_refused(2, "unknown counter",
                     "gputally plan --target gh100 -c dram__bytes_read.total");
    test_assert_contains(
        test_run_ok("gputally plan --target gh100 -c lts__t_sector_hit_rate.pct").err,
        "takes several passes");
}

START_TEST(shares_and_rates_come_from_their_parts)
{
    test_write_file("raw.csv", "pm,0,dram__bytes.sum,3000\n"
                               "pm,0,dram__bytes.sum.peak_sustained_elapsed,12000\n"
                               "pm,0,gpu__time_duration.sum,2\n");
    const json_t *values =
        list_of("values", "derive -c dram.utilization,dram__bytes.sum.per_second raw.csv");
    ck_assert_double_eq(json_number_value(json_object_get(values, "dram.utilization")), 25);
    ck_assert_double_eq(json_number_value(json_object_get(values, "dram__bytes.sum.per_second")),
                        1.5e12);
}

START_TEST(a_metric_that_was_seen_to_be_wrong_is_marked)
{
    test_write_file("raw.csv", "pm,0,sm__warps_active_shader_cs.sum,1\n");
    test_assert_contains(
        json_dumps(list_of("quality", "derive -c sm__warps_active_shader_cs.sum raw.csv"), 0),
        "unreliable");
}

void add_catalog_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "catalog");
    tcase_add_test(tests, the_whole_catalog_has_nvidias_units_and_descriptions);
    tcase_add_loop_test(tests, sets_are_packed_into_few_passes, 0,
                        sizeof selections / sizeof *selections);
    tcase_add_loop_test(tests, each_generation_has_the_verdict_and_the_portable_names, 0,
                        sizeof generations / sizeof *generations);
    tcase_add_test(tests, what_is_listed_as_available_can_be_planned);
    tcase_add_loop_test(tests, the_verdict_has_each_unit_or_says_that_it_lacks_it, 0,
                        COUNT_OF(verdict_parts));
    tcase_add_test(tests, a_chip_whose_dram_cannot_be_seen_is_marked);
    tcase_add_loop_test(tests, the_verdict_is_right_or_withheld, 0, COUNT_OF(loads));
    tcase_add_test(tests, no_share_passes_its_peak);
    tcase_add_test(tests, unknown_and_unsamplable_metrics_are_explained);
    tcase_add_test(tests, shares_and_rates_come_from_their_parts);
    tcase_add_test(tests, a_metric_that_was_seen_to_be_wrong_is_marked);
}
