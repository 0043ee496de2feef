/* What the plugins list, and how they recognise a GPU. */
#include "amd/cases.h"

#include <gputally/catalog.h>
#include <stdio.h>
#include <sys/stat.h>

static json_t *list(const char *key, const char *arguments)
{
    return json_object_get(test_parse_json(test_run_ok("gputally %s --format json", arguments).out),
                           key);
}

static json_t *list_for_target(const char *key, const char *command, const char *target)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments, "%s --target %s", command, target);
    return list(key, arguments);
}

START_TEST(every_counter_is_listed_and_described)
{
    static const int counts[GENERATION_COUNT] = {145, 143, 145, 118, 106};
    const json_t *listed = list_for_target("counters", "counters", generations[_i]);
    char *names = strdup(reference_counters(generations[_i]));
    int count = 0;
    for (; names; count++) {
        const json_t *counter = test_row_with(listed, "name", strsep(&names, ","));
        ck_assert_uint_gt(strlen(test_row_text(counter, "description")), 10);
        ck_assert(json_is_true(json_object_get(counter, "available")));
    }
    ck_assert_int_eq(count, counts[_i]);
    static const char *const portable[] = {
        "gpu.time",         "gpu.busy",        "shader.waves",     "shader.instructions",
        "shader.occupancy", "dram.read_bytes", "dram.write_bytes", "l2.hit_rate",
        "verdict"};
    for (int i = 0; i < COUNT_OF(portable); i++)
        ck_assert(
            json_is_true(json_object_get(test_row_with(listed, "name", portable[i]), "available")));
}
END_TEST

START_TEST(every_block_has_gpuperfapis_limits)
{
    const json_t *listed = list_for_target("raw", "counters --raw", generations[_i]);
    size_t index;
    const json_t *block;
    json_array_foreach (read_reference(generations[_i], "blocks"), index, block) {
        const char *name = test_row_text(block, "block");
        const json_t *row = json_array_get(test_rows_with(listed, "block", name), 0);
        ck_assert_msg(row, "%s is not listed", name);
        ck_assert_int_eq(json_integer_value(json_object_get(row, "instances")),
                         cell_number(block, "instances"));
        if (strcmp(name, "GPUTime") != 0)
            ck_assert_int_eq(json_integer_value(json_object_get(row, "slots")),
                             cell_number(block, "slots"));
    }
}
END_TEST

START_TEST(a_plugin_is_small)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/lib/gputally/plugins/amd-%s.so", test_build_dir(),
             generations[_i]);
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_int_lt(status.st_size, 300000);
}
END_TEST

START_TEST(every_known_card_is_a_target)
{
    gtally_context *context;
    ck_assert_int_eq(gtally_context_create(NULL, &context, NULL), GTALLY_OK);
    size_t index;
    const json_t *device;
    json_array_foreach (read_reference_devices(), index, device) {
        char target[32];
        char plugin[32];
        char units[32];
        snprintf(target, sizeof target, "%s:%s", test_row_text(device, "device_id"),
                 test_row_text(device, "revision"));
        snprintf(plugin, sizeof plugin, "amd-%s", test_row_text(device, "generation"));
        snprintf(units, sizeof units, " %ld compute units", cell_number(device, "num_cus"));
        gtally_adapter *adapter;
        ck_assert_msg(gtally_adapter_open_target(context, target, &adapter, NULL) == GTALLY_OK,
                      "%s is unknown", target);
        ck_assert_str_eq(gtally_adapter_route(adapter, 0)->plugin, plugin);
        ck_assert_msg(strstr(gtally_adapter_describe(adapter)->name, units), "%s lacks%s", target,
                      units);
        gtally_adapter_close(adapter);
    }
}
END_TEST

static const json_t *route_of(const char *generation)
{
    char plugin[32];
    snprintf(plugin, sizeof plugin, "amd-%s", generation);
    const json_t *routes =
        json_object_get(json_array_get(list("adapters", "adapters"), 0), "routes");
    for (int i = 0; i < GENERATION_COUNT; i++) {
        char other[32];
        snprintf(other, sizeof other, "amd-%s", generations[i]);
        ck_assert_uint_eq(json_array_size(test_rows_with(routes, "plugin", other)),
                          strcmp(other, plugin) == 0);
    }
    return test_row_with(routes, "plugin", plugin);
}

START_TEST(an_unlisted_card_is_recognised_by_its_blocks)
{
    use_gpa(generations[_i]);
    setenv("GTALLY_SIM_DEVICE_ID", "0x7fff", 1);
    setenv("GTALLY_SIM_AMD_REVISION", "0x77", 1);
    ck_assert_str_eq(test_row_text(route_of(generations[_i]), "route"), "VK_AMD_gpa_interface");
}
END_TEST

START_TEST(an_unlisted_revision_is_a_target)
{
    ck_assert_uint_eq(json_array_size(list("passes", "plan --target 0x744c:0x77 -c CSBusy")), 1);
    const test_output refused = test_run("gputally plan --target 0x7fff:0x01");
    ck_assert_int_eq(refused.status, 2);
    test_assert_contains(refused.err, "0x7fff:0x01");
}
END_TEST

START_TEST(an_old_radv_is_told_what_a_newer_one_adds)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DEVICE_ID", "0x7fff", 1);
    setenv("GTALLY_SIM_NAME", "Some card (RADV GFX1201)", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "3", 1);
    setenv("GTALLY_SIM_DRIVER_VERSION", "0x6400000", 1); /* 25.0 */
    const json_t *route = route_of("gfx12");
    test_assert_contains(test_row_text(route, "route"), "no hardware counters");
    test_assert_contains(test_row_text(route, "advice"), "Mesa 26.3");
    test_assert_contains(test_row_text(route, "advice"), "Mesa 26.2");

    const json_t *rows = events_of("-c GPUTime,CSBusy", "frames count=1");
    assert_all_missing(rows, "CSBusy", "unsupported");
    ck_assert_double_gt(test_row_value(json_array_get(rows, 0), "GPUTime"), 0);
    test_assert_contains(last_errors, "Mesa 26.2");
}
END_TEST

/* ATC has no slots. */
START_TEST(an_event_that_no_pass_can_hold_is_missing)
{
    use_gpa("gfx11");
    const json_t *rows = events_of("-c ATC.1,CPF.1", "frames count=1");
    assert_all_missing(rows, "ATC.1", "unsupported");
    assert_values(rows, "CPF.1", 1);
}
END_TEST

void add_catalog_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "catalog");
    tcase_add_loop_test(tests, every_counter_is_listed_and_described, 0, GENERATION_COUNT);
    tcase_add_loop_test(tests, every_block_has_gpuperfapis_limits, 0, GENERATION_COUNT);
    tcase_add_test(tests, every_known_card_is_a_target);
    tcase_add_loop_test(tests, an_unlisted_card_is_recognised_by_its_blocks, 0, GENERATION_COUNT);
    tcase_add_test(tests, an_unlisted_revision_is_a_target);
    tcase_add_test(tests, an_old_radv_is_told_what_a_newer_one_adds);
    tcase_add_test(tests, an_event_that_no_pass_can_hold_is_missing);
#ifdef NDEBUG
    if (!test_skip_if_sanitized("a plugin's size", "the checks enlarge it"))
        tcase_add_loop_test(tests, a_plugin_is_small, 0, GENERATION_COUNT);
#else
    (void)a_plugin_is_small;
#endif
}
