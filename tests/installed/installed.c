/* An installation under an awkward prefix, moved after it was made, as its users meet it. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#define GPUTALLY "'my prefix/bin/gputally'"

static void install(void)
{
    test_use_driver(0);
    test_run_ok("cmake --install '%s' --prefix \"$PWD/first\" && mv first 'my prefix'",
                test_build_dir());
}

START_TEST(the_command_finds_its_own_layer_plugins_and_sets)
{
    install();
    const test_output output =
        test_run_ok("VK_LOADER_DEBUG=layer " GPUTALLY
                    " stat -s work --by total --format json -o rows.json -- known-work dispatches");
    const json_t *total = json_array_get(test_parse_rows(test_read_file("rows.json")), 0);
    ck_assert_double_eq(test_row_value(total, "compute.invocations"), (1 + 24 + 5 + 7) * 64);
    test_assert_contains(output.err, "my prefix/share/gputally");

    const char *plugins = test_run_ok(GPUTALLY " plugins --format json").out;
    test_assert_contains(plugins, "my prefix/lib/gputally/plugins/vulkan.so");
    ck_assert_msg(!strstr(plugins, test_build_dir()), "%.2000s", plugins);
}

/* The commands of docs/plugins.md. Lavapipe's work is the CPUs' own, so they cannot have idled. */
START_TEST(the_example_plugin_builds_from_the_abi_alone_and_measures)
{
    install();
    test_run_ok(
        "mkdir -p plugins headers/gputally && mv 'my prefix/include/gputally/abi' headers/gputally "
        "&&"
        " cc -shared -fPIC -fvisibility=hidden -Iheaders -o plugins/host-cpu.so '" TEST_SOURCE_DIR
        "/examples/plugin/host_cpu.c'");
    test_run_ok("GPUTALLY_PLUGIN_PATH=$PWD/plugins " GPUTALLY
                " record -c gpu.time,cpu.busy -o run.gtally -- known-work timed-draws");
    const json_t *rows =
        test_parse_rows(test_run_ok(GPUTALLY " report run.gtally --by total --format json").out);
    const double busy = test_row_value(json_array_get(rows, 0), "cpu.busy");
    ck_assert_msg(busy > 0 && busy <= 100, "cpu.busy is %f", busy);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("installed");
    TCase *tests = test_add_case(suite, "installed");
    tcase_add_test(tests, the_command_finds_its_own_layer_plugins_and_sets);
    tcase_add_test(tests, the_example_plugin_builds_from_the_abi_alone_and_measures);
    return suite;
}
