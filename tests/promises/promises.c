/* What a release promises: programs, plugins and run files made for version 1 keep working.
 * README.md says how v1/ may change. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <gputally/abi/helpers.h>
#include <math.h>
#include <stdlib.h>

#define HERE TEST_SOURCE_DIR "/tests/promises"
#define INTERFACE "'" HERE "/interface.sh' "
#define V1 "'" HERE "/v1'"

static const char *const compilers[] = {"cc -std=c11 -x c", "c++ -std=c++11 -x c++"};

START_TEST(each_public_header_compiles_alone)
{
    const test_output output =
        test_run_ok("cd '" TEST_SOURCE_DIR
                    "' && find abi framework/include -name '*.h' | while read -r header; do "
                    "echo \"$header\"; printf '#include \"%%s\"\\nint used;\\n' \"$header\" | "
                    "%s -Wall -Wextra -Wpedantic -Werror -fsyntax-only -Iabi -Iframework/include - "
                    "|| exit 1; done",
                    compilers[_i]);
    test_assert_contains(output.out, "abi/plugin.h");
    test_assert_contains(output.out, "gputally/session.h");
}

START_TEST(the_helpers_do_what_their_header_says)
{
    static const int32_t statuses[][2] = {{VK_SUCCESS, GTALLY_OK},
                                          {VK_NOT_READY, GTALLY_NOT_READY},
                                          {VK_TIMEOUT, GTALLY_ERROR_DRIVER},
                                          {VK_ERROR_DEVICE_LOST, GTALLY_ERROR_DEVICE_LOST},
                                          {VK_ERROR_NOT_PERMITTED_EXT, GTALLY_ERROR_PERMISSION},
                                          {VK_ERROR_OUT_OF_HOST_MEMORY, GTALLY_ERROR_MEMORY},
                                          {VK_ERROR_OUT_OF_DEVICE_MEMORY, GTALLY_ERROR_MEMORY}};
    for (int i = 0; i < COUNT_OF(statuses); i++)
        ck_assert_int_eq(gtally_status_from_vulkan(statuses[i][0]), statuses[i][1]);
    gtally_error error = {"busy"};
    ck_assert_int_eq(GTALLY_FAIL(&error, GTALLY_ERROR_BUSY, "GPU %d: %s", 1, error.message),
                     GTALLY_ERROR_BUSY);
    ck_assert_str_eq(error.message, "GPU 1: busy");
    ck_assert_int_eq(GTALLY_FAIL_MEMORY(NULL), GTALLY_ERROR_MEMORY);
}

START_TEST(only_listed_symbols_are_exported)
{
    test_run_ok(INTERFACE "symbols '%s' | diff " V1 "/symbols.txt - >&2", test_build_dir());
}

START_TEST(the_host_library_and_the_layer_need_only_libc)
{
    const char *needs =
        test_run_ok("cd '%s/lib' && readelf --dynamic libgputally.so libVkLayer_gputally.so "
                    "| grep -oP 'Shared library: \\[\\Klib[^.]*' | grep -v 'san$' | sort -u",
                    test_build_dir())
            .out;
    ck_assert_str_eq(needs, "libc\nlibm\n");
}

/* By leaves, so that a struct that may grow hides no change of a type within it. */
#define COMPARE_LIBRARY \
    "abidiff --no-added-syms --no-architecture --leaf-changes-only --suppressions " \
    "'" TEST_SOURCE_DIR "/tests/promises/grown.abignore' " V1 "/libgputally.abi "

START_TEST(the_library_keeps_its_functions_and_types)
{
    test_run_ok(INTERFACE "library '%s' >now.abi && " COMPARE_LIBRARY "now.abi >&2",
                test_build_dir());
    test_run_ok(
        "sed \"/class-decl name='gtally_occupancy'/s/size-in-bits='/&1/\" now.abi >changed.abi");
    test_assert_contains(test_run(COMPARE_LIBRARY "changed.abi").out, "gtally_occupancy");
}

START_TEST(the_plugin_abi_keeps_its_structs)
{
    test_run_ok(INTERFACE "plugin-types " V1 "/include old.so && " INTERFACE
                          "plugin-types '" TEST_SOURCE_DIR
                          "/abi' new.so && abidiff old.so new.so >&2");
}

/* So that the test above is known to see a change. */
START_TEST(a_changed_struct_is_seen)
{
    test_run_ok("cp -r " V1 "/include changed && "
                "sed -i 's/uint32_t pool_slots;/uint16_t pool_slots;/' "
                "changed/gputally/abi/counters.h && " INTERFACE "plugin-types " V1
                "/include old.so && " INTERFACE "plugin-types changed new.so");
    test_assert_contains(test_run("abidiff old.so new.so").out, "pool_slots");
}

static const char *const lists[] = {"constants", "options"};

START_TEST(no_constant_or_option_goes_or_changes)
{
    const char *gone =
        test_run_ok(INTERFACE "%1$s '%2$s' >now && LC_ALL=C comm -23 " V1 "/%1$s.txt now",
                    lists[_i], test_build_dir())
            .out;
    ck_assert_str_eq(gone, "");
}

START_TEST(a_plugin_built_against_version_1_works)
{
    test_use_driver(0);
    const test_output output =
        test_run_ok("gputally plugin-check '%s/tests/libplugin-v1.so'", test_build_dir());
    test_assert_contains(output.out, "has a value");
}

/* A later release may add keys, and nothing else. */
static void assert_includes(json_t *now, json_t *then, const char *key)
{
    ck_assert_msg(now, "'%s' has gone", key);
    size_t index;
    const char *name;
    json_t *part;
    if (json_is_object(then)) {
        json_object_foreach (then, name, part)
            assert_includes(json_object_get(now, name), part, name);
    } else if (json_is_array(then)) {
        ck_assert_msg(json_array_size(now) == json_array_size(then), "'%s' has another length",
                      key);
        json_array_foreach (then, index, part)
            assert_includes(json_array_get(now, index), part, key);
    } else if (json_is_number(then) && json_is_number(now)) {
        const double value = json_number_value(then);
        ck_assert_msg(fabs(json_number_value(now) - value) <= 1e-13 * fabs(value), "'%s' differs",
                      key);
    } else {
        ck_assert_msg(json_equal(now, then), "'%s' differs", key);
    }
}

START_TEST(a_version_1_run_opens_whole)
{
    test_run_ok("cp " V1 "/run.gtally .");
    json_t *reports = test_parse_json(test_read_file(HERE "/v1/run-reports.json")), *then;
    ck_assert_uint_ge(json_object_size(reports), 5);
    const char *command;
    json_object_foreach (reports, command, then)
        assert_includes(test_parse_json(test_run_ok("%s", command).out), then, command);
    test_run_ok("cmp " V1 "/run.gtally run.gtally");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("promises");
    TCase *tests = test_add_case(suite, "promises");
    tcase_add_loop_test(tests, each_public_header_compiles_alone, 0, COUNT_OF(compilers));
    tcase_add_test(tests, the_helpers_do_what_their_header_says);
    tcase_add_test(tests, only_listed_symbols_are_exported);
    tcase_add_test(tests, the_host_library_and_the_layer_need_only_libc);
    if (system("abidw --abixml-version | grep -q ' 2\\.'") != 0)
        test_skip("the library's ABI", "this abidiff cannot read version 2 of its format");
    else if (!test_skip_if_sanitized("the library's ABI", "the build describes no types"))
        tcase_add_test(tests, the_library_keeps_its_functions_and_types);
    tcase_add_test(tests, the_plugin_abi_keeps_its_structs);
    tcase_add_test(tests, a_changed_struct_is_seen);
    tcase_add_loop_test(tests, no_constant_or_option_goes_or_changes, 0, COUNT_OF(lists));
    tcase_add_test(tests, a_plugin_built_against_version_1_works);
    tcase_add_test(tests, a_version_1_run_opens_whole);
    return suite;
}
