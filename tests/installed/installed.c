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
    test_assert_contains(plugins, "my prefix/lib/gputally/plugins/nvidia.so");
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

START_TEST(pkg_config_finds_the_library)
{
    install();
    test_write_file("version.c", "#include <gputally/gputally.h>\n#include <stdio.h>\n"
                                 "int main(void) { return puts(gtally_version()) < 0; }\n");
    const test_output output =
        test_run_ok("export PKG_CONFIG_PATH=\"$PWD/my prefix/lib/pkgconfig\" LD_LIBRARY_PATH='my "
                    "prefix/lib' && "
                    "eval \"cc " TEST_SANITIZE
                    " version.c $(pkg-config --cflags --libs gputally)\" && ./a.out");
    ck_assert_str_eq(output.out, GTALLY_VERSION_TEXT "\n");
}

/* As on Debian, where CMake finds /lib from /bin on the PATH. */
START_TEST(find_package_works_through_a_linked_lib)
{
    install();
    test_run_ok(
        "mkdir root && ln -s '../my prefix/lib' root/lib && cmake -G Ninja -S 'my "
        "prefix/share/doc/gputally/examples/host' -B host -DCMAKE_PREFIX_PATH=\"$PWD/root\" "
        "-DCMAKE_C_FLAGS='" TEST_SANITIZE "' && cmake --build host --target session");
}

START_TEST(the_man_page_has_the_commands_and_their_options)
{
    install();
    const test_output page =
        test_run_ok("MANWIDTH=80 man --warnings -M 'my prefix/share/man' gputally");
    ck_assert_str_eq(page.err, "");
    test_assert_contains(page.out, "gputally plugin-check");
    test_assert_contains(page.out, "--exit-after-window");
}

START_TEST(the_links_of_the_manual_stay_inside_it)
{
    install();
    const test_output links = test_run_ok(
        "cd 'my prefix/share/doc/gputally' && grep -roP --include='*.md' "
        "'\\]\\(\\K[^#):]+(?=[#)])' | "
        "while IFS=: read -r page link; do ls -d \"$(dirname \"$page\")/$link\" || exit; done");
    test_assert_contains(links.out, "docs/../examples/ci/limits.ini");
}
END_TEST

static const struct {
    const char *words;
    const char *offered;
} completions[] = {
    {"sel", "selftest"},
    {"help mer", "merge"},
    {"stat --exit-a", "--exit-after-window"},
    {"report --by fr", "frame"},
    {"report --format = ht", "html"},
    {"stat -c gpu.time,input.v", "gpu.time,input.vertices"},
    {"stat -s overv", "overview"},
    {"plan --target gfx12 -c CSThreadsL", "CSThreadsLaunched"},
    {"counters --target navi44", "navi44"},
    {"stat -- program --exit-a", ""},
};

START_TEST(bash_completes)
{
    install();
    test_write_file("complete.bash",
                    "source 'my prefix/share/bash-completion/completions/gputally'\n"
                    "COMP_WORDS=(gputally \"$@\") COMP_CWORD=$#\n"
                    "_gputally " GPUTALLY " \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                    "printf %s \"${COMPREPLY[*]}\"\n");
    for (int i = 0; i < COUNT_OF(completions); i++)
        ck_assert_str_eq(test_run_ok("bash complete.bash %s", completions[i].words).out,
                         completions[i].offered);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("installed");
    TCase *tests = test_add_case(suite, "installed");
    tcase_add_test(tests, the_command_finds_its_own_layer_plugins_and_sets);
    tcase_add_test(tests, the_example_plugin_builds_from_the_abi_alone_and_measures);
    tcase_add_test(tests, pkg_config_finds_the_library);
    tcase_add_test(tests, find_package_works_through_a_linked_lib);
    tcase_add_test(tests, the_man_page_has_the_commands_and_their_options);
    tcase_add_test(tests, the_links_of_the_manual_stay_inside_it);
    tcase_add_test(tests, bash_completes);
    return suite;
}
