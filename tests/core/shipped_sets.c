/* The sets and counters in config/sets, on every target and on lavapipe. */
#include "core/cases.h"
#include "support/drivers.h"

#include <stdio.h>

static gtally_definitions *shipped(void)
{
    gtally_definitions *definitions;
    gtally_error error = {""};
    ck_assert_msg(gtally_definitions_create(&definitions, &error) == GTALLY_OK, "%s",
                  error.message);
    ck_assert_ptr_nonnull(gtally_definitions_set(definitions, 0));
    return definitions;
}

/* A set for one vendor, or of optional names alone, may not fit another chip. But no set may be
 * faulty, and each must give values on some chip. */
START_TEST(every_set_is_described_and_has_values_somewhere)
{
    test_use_driver(0);
    gtally_context *context = toy_context();
    const gtally_definitions *definitions = shipped();
    GTALLY_ARRAY(gtally_catalog *) catalogs = {0};
    gtally_adapter *const *adapters;
    uint32_t count;
    ck_assert_int_eq(gtally_adapters_list(context, &adapters, &count, NULL), GTALLY_OK);
    gtally_adapter *adapter = adapters[0];
    for (uint32_t i = 0; adapter; i++) {
        gtally_catalog *catalog;
        ck_assert_int_eq(gtally_catalog_create(adapter, definitions, &catalog, NULL), GTALLY_OK);
        ck_assert(GTALLY_APPEND(&catalogs, catalog));
        adapter = NULL;
        for (const gtally_target_info *target;
             (target = gtally_context_target(context, i)) &&
             gtally_adapter_open_target(context, target->name, &adapter, NULL) != GTALLY_OK;)
            i++; /* its vendor's library is absent */
    }
    const gtally_set_info *set;
    for (uint32_t s = 0; (set = gtally_definitions_set(definitions, s)); s++) {
        ck_assert_msg(set->description[0], "[set %s] has no description", set->name);
        bool has_values = false;
        for (size_t i = 0; i < catalogs.count; i++) {
            const gtally_plan_params params = {sizeof params, .sets = set->name};
            gtally_plan *plan;
            gtally_error error;
            if (gtally_plan_create(catalogs.items[i], &params, &plan, &error) != GTALLY_OK) {
                test_assert_contains(error.message, "nothing is selected");
                continue;
            }
            const gtally_counter *counter;
            for (uint32_t c = 0; (counter = gtally_plan_counter(plan, c)); c++)
                has_values |= !counter->unavailable &&
                              (strcmp(counter->name, "gpu.time") != 0 || set->counter_count == 1);
            gtally_plan_destroy(plan);
        }
        ck_assert_msg(has_values, "[set %s] gives nothing but time on any chip", set->name);
    }
}
END_TEST

START_TEST(the_default_is_one_pass)
{
    test_use_driver(0);
    const json_t *plan = test_parse_json(test_run_ok("gputally plan --format json").out);
    ck_assert_uint_eq(json_array_size(json_object_get(plan, "passes")), 1);
    ck_assert_uint_eq(json_array_size(json_object_get(plan, "unavailable")), 0);
}
END_TEST

/* 2 ms, in which 100 triangles were drawn and 3 GB moved. */
static const char inputs[] = "[counter gpu.time]\nformula = 2e6\n"
                             "[counter input.primitives]\nformula = 100\n"
                             "[counter vertex.invocations]\nformula = 300\n"
                             "[counter fragment.invocations]\nformula = 8e6\n"
                             "[counter compute.invocations]\nformula = 1e6\n"
                             "[counter shader.waves]\nformula = 50\n"
                             "[counter shader.instructions]\nformula = 1000\n"
                             "[counter dram.read_bytes]\nformula = 1e9\n"
                             "[counter dram.write_bytes]\nformula = 2e9\n";

static const struct {
    const char *counter;
    double value;
    const char *unit;
} answers[] = {
    {"vertex.per_primitive", 3, "ratio"},
    {"fragment.per_primitive", 80000, "ratio"},
    {"shader.instructions_per_wave", 20, "ratio"},
    {"fragment.rate", 4000, "M/s"},
    {"compute.rate", 500, "M/s"},
    {"dram.read_rate", 500, "GB/s"},
    {"dram.write_rate", 1000, "GB/s"},
};

START_TEST(a_shipped_counter_is_in_its_unit)
{
    const char *name = answers[_i].counter;
    ck_assert_double_eq_tol(toy_value(inputs, name).number, answers[_i].value, 1e-9);
    ck_assert_str_eq(gtally_plan_counter(toy_try_plan(inputs, name, NULL, NULL), 0)->unit,
                     answers[_i].unit);
}
END_TEST

START_TEST(the_manuals_example_works)
{
    test_use_driver(0);
    test_run_ok("sed -n '/^```ini/,/^```$/{/```/!p}' '" TEST_SOURCE_DIR
                "/docs/counter-sets.md' >mine.ini");
    const json_t *rows =
        test_stat_rows(NULL, "-f mine.ini -s shading --by total -- known-work draws");
    ck_assert_double_gt(test_rows_sum(rows, "fragments_per_vertex"), 0);
}
END_TEST

void add_shipped_set_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "shipped sets");
    tcase_add_test(tests, every_set_is_described_and_has_values_somewhere);
    tcase_add_test(tests, the_default_is_one_pass);
    ADD_TABLE_TEST(tests, a_shipped_counter_is_in_its_unit, answers);
    tcase_add_test(tests, the_manuals_example_works);
}
