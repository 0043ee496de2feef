/* adapters, plugins, counters and plan. */
#include "cli/cases.h"

static json_t *list_of(const char *key, const char *arguments)
{
    const test_output output = test_run_ok("gputally %s --format json", arguments);
    json_t *list = json_object_get(test_parse_json(output.out), key);
    ck_assert_msg(json_is_array(list), "no \"%s\" in: %.2000s", key, output.out);
    return list;
}

START_TEST(adapters_agree_with_vulkaninfo)
{
    const json_t *adapter = json_array_get(list_of("adapters", "adapters"), 0);
    const char *summary = test_run_ok("vulkaninfo --summary").out;
    const char *uuid = test_row_text(adapter, "uuid");
    ck_assert_uint_eq(strlen(uuid), 36);
    test_assert_contains(summary, uuid);
    test_assert_contains(summary, test_row_text(adapter, "name"));
    const json_t *route = test_row_with(json_object_get(adapter, "routes"), "plugin", "vulkan");
    ck_assert(json_is_null(json_object_get(route, "problem")));

    test_assert_contains(test_run_ok("gputally adapters").out, uuid);
    test_assert_contains(test_run_ok("gputally adapters --format csv").out, uuid);
    test_assert_contains(test_run_ok("gputally counters --adapter %s", uuid).out, "gpu.time");
}
END_TEST

START_TEST(a_broken_plugin_is_listed_with_its_problem)
{
    test_run_ok("mkdir plugins && echo text >plugins/broken.so");
    setenv("GPUTALLY_PLUGIN_PATH", realpath("plugins", NULL), 1);
    const json_t *plugins = list_of("plugins", "plugins");
    ck_assert_str_eq(test_row_text(test_row_with(plugins, "name", "vulkan"), "problem"), "");
    const json_t *broken = test_row_with(plugins, "path", realpath("plugins/broken.so", NULL));
    ck_assert_str_ne(test_row_text(broken, "problem"), "");
    test_assert_contains(test_run_ok("gputally plugins").out, "skipped");
    test_assert_contains(test_run_ok("gputally counters").err, "broken.so");
}
END_TEST

START_TEST(a_listed_target_needs_no_driver)
{
    const json_t *targets = list_of("targets", "plugins");
    ck_assert(json_equal(targets, list_of("targets", "plugins --targets")));
    const char *name = test_row_text(json_array_get(targets, 0), "name");
    test_assert_contains(test_run_ok(NO_DRIVER "gputally counters --target '%s'", name).out,
                         "shader.waves");
}
END_TEST

START_TEST(counters_have_the_contracts_keys)
{
    const json_t *time = test_row_with(list_of("counters", "counters"), "name", "gpu.time");
    ck_assert_str_eq(test_row_text(time, "unit"), "ns");
    ck_assert_str_ne(test_row_text(time, "group"), "");
    ck_assert_str_ne(test_row_text(time, "description"), "");
}
END_TEST

START_TEST(a_pattern_is_a_name_a_part_or_a_glob)
{
    ck_assert_uint_eq(json_array_size(list_of("counters", "counters GPU.TIME")), 1);
    ck_assert_uint_eq(json_array_size(list_of("counters", "counters 'clipping.*s'")), 2);
    test_row_with(list_of("counters", "counters vertices"), "name", "input.vertices");
}
END_TEST

START_TEST(raw_events_and_sets_are_listed)
{
    const json_t *event = test_row_with(list_of("raw", "counters --raw 'statistics.*'"), "name",
                                        "statistics.compute_invocations");
    ck_assert_int_eq(json_integer_value(json_object_get(event, "event")), 10);

    test_write_file("mine.ini", "[set mine]\ncounters = gpu.time, input.*\n");
    const json_t *sets = list_of("sets", "counters --sets -f mine.ini");
    test_row_with(sets, "name", "overview");
    ck_assert(json_equal(json_object_get(test_row_with(sets, "name", "mine"), "counters"),
                         test_parse_json("[\"gpu.time\", \"input.*\"]")));
}
END_TEST

START_TEST(a_plan_names_each_passes_counters_and_inputs)
{
    ck_assert_uint_eq(json_array_size(list_of("passes", "plan")), 1);
    ck_assert_uint_eq(json_array_size(list_of("passes", "plan " TWO_PASSES)), 2);

    const json_t *pass = json_array_get(list_of("passes", "plan -c compute.invocations"), 0);
    ck_assert(json_equal(json_object_get(pass, "counters"),
                         test_parse_json("[\"compute.invocations\"]")));
    ck_assert(json_equal(json_object_get(pass, "raw"),
                         test_parse_json("[{\"block\": \"statistics\", \"instance\": 0, \"event\": "
                                         "10, \"event_name\": \"compute_invocations\"}]")));
    test_run_ok("gputally plan --raw --format csv -c compute.invocations -o plan.csv");
    test_assert_contains(test_read_file("plan.csv"), "1,statistics,0,10,compute_invocations");
}
END_TEST

void cli_add_lists(Suite *suite)
{
    TCase *tests = cli_add_case(suite, "lists");
    tcase_add_test(tests, adapters_agree_with_vulkaninfo);
    tcase_add_test(tests, a_broken_plugin_is_listed_with_its_problem);
    tcase_add_test(tests, a_listed_target_needs_no_driver);
    tcase_add_test(tests, counters_have_the_contracts_keys);
    tcase_add_test(tests, a_pattern_is_a_name_a_part_or_a_glob);
    tcase_add_test(tests, raw_events_and_sets_are_listed);
    tcase_add_test(tests, a_plan_names_each_passes_counters_and_inputs);
}
