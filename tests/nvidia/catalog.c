/* The catalog, planning and formulas for a target, with the real CUPTI. */
#include "nvidia/cases.h"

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
        ck_assert_msg(json_is_true(json_object_get(counter, "available")) &&
                          *test_row_text(counter, "unit"),
                      "%s", json_dumps(counter, 0));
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
        test_assert_contains("gpu.time dram.read_rate dram.write_rate", json_string_value(name));
}

static const char *const generations[] = {"tu102", "ga100", "ga102", "ad102",
                                          "gh100", "gb100", "gb202"};

START_TEST(each_generation_has_the_verdict_and_the_portable_names)
{
    const test_output output = test_run_ok(
        "gputally plan --target %s -c verdict,gpu.busy,shader.waves,shader.groups,"
        "shader.instructions,shader.occupancy,compute.occupancy,dram.read_bytes,dram.write_bytes",
        generations[_i]);
    ck_assert_str_eq(output.err, "");
}

START_TEST(unknown_and_unsamplable_metrics_are_explained)
{
    test_run_refused(2, "did you mean dram__bytes_read.sum?",
                     "gputally plan --target gh100 -c dram__bytes_raed.sum");
    test_run_refused(2, "unknown counter",
                     "gputally plan --target gh100 -c dram__bytes_read.total");
    test_assert_contains(
        test_run_ok("gputally plan --target gh100 -c lts__t_sector_hit_rate.pct").err,
        "takes 2 passes of its own");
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
    tcase_add_test(tests, unknown_and_unsamplable_metrics_are_explained);
    tcase_add_test(tests, shares_and_rates_come_from_their_parts);
    tcase_add_test(tests, a_metric_that_was_seen_to_be_wrong_is_marked);
}
