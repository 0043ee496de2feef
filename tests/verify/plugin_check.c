/* plugin-check passes sound plugins, and names the fault in broken ones. */
#include "support/drivers.h"
#include "support/shell.h"
#include "support/suite.h"

#include <glob.h>
#include <stdio.h>

#define COMPILE "cc -shared -fPIC -I'" TEST_SOURCE_DIR "/abi' -o plugin.so "
#define EXAMPLE "'" TEST_SOURCE_DIR "/examples/plugin/host_cpu.c'"

static void assert_finding(const test_output *output, const char *check, const char *result,
                           const char *detail)
{
    size_t i;
    json_t *row;
    const json_t *rows = json_object_get(test_parse_json(output->out), "checks");
    json_array_foreach (rows, i, row) {
        const char *its_check, *its_result, *its_detail;
        ck_assert_int_eq(json_unpack(row, "{ss ss ss}", "check", &its_check, "result", &its_result,
                                     "detail", &its_detail),
                         0);
        if (strcmp(its_check, check) == 0 && strcmp(its_result, result) == 0 &&
            strstr(its_detail, detail))
            return;
    }
    ck_abort_msg("'%s' has not %s with '%s': %.3000s", check, result, detail, output->out);
}

static glob_t ours;

START_TEST(our_plugins_pass)
{
    test_use_driver(0);
    const test_output output =
        test_run_ok("gputally plugin-check --format json '%s'", ours.gl_pathv[_i]);
    assert_finding(&output, "unloading", "passed", "");
    if (strstr(ours.gl_pathv[_i], "/vulkan.so"))
        assert_finding(&output, "measuring with statistics", "passed", "has a value");
}

START_TEST(the_example_passes)
{
    test_use_driver(0);
    test_run_ok(COMPILE EXAMPLE " -fvisibility=hidden");
    const test_output output = test_run_ok("gputally plugin-check --format json plugin.so");
    assert_finding(&output, "streaming with proc", "passed", "rows");
    assert_finding(&output, "measuring with proc", "passed", "has a value");
}

START_TEST(with_no_fault_the_broken_plugin_passes)
{
    test_use_driver(0);
    const test_output output = test_run_ok("mkdir tmp && TMPDIR=$PWD/tmp gputally plugin-check "
                                           "--format json '%s/tests/broken/broken.so' "
                                           "&& rmdir tmp",
                                           test_build_dir());
    test_assert_contains(output.err, " 0 failed, 0 skipped");
}

static const struct {
    const char *fault;
    const char *check;
    const char *detail;
} faults[] = {
    {"no-detach", "loading", "lacks the required 'detach'"},
    {"any-revision", "extensions", "gtally.counters/1000"},
    {"one-instance", "instances", "a second instance"},
    {"needs-vulkan", "strangers", "it crashed"},
    {"takes-any-target", "strangers", "hides other plugins' targets"},
    {"endless-targets", "targets", "has no end"},
    {"refuses-target", "targets", "lists the target metronome"},
    {"prints", "tables", "it printed 'hello"},
    {"exits", "tables", "exited with status 3"},
    {"hangs", "tables", "it hung"},
    {"closes-files", "tables", "closed its host's files"},
    {"crashes", "tables", "it crashed"},
    {"bad-sampler", "tables", "names a sampler that the table lacks"},
    {"no-range", "tables", "needs the extension gtally.range/1"},
    {"no-excuse", "tables", "does not say why"},
    {"bad-formula", "counters", "counter ticks"},
    {"unknown-event", "counters", "tocks"},
    {"no-description", "counters", "needs a unit and a description"},
    {"endless-states", "lists", "NULL after the last"},
    {"fails-silently", "streaming with ticker", "open failed, and gave no reason"},
    {"wrong-clock", "streaming with ticker", "CLOCK_MONOTONIC"},
    {"backwards", "streaming with ticker", "not in order"},
    {"unwritten", "streaming with ticker", "left a value unwritten"},
    {"overruns", "streaming with ticker", "past its capacity"},
    {"never-empty", "streaming with ticker", "never runs empty"},
    {"no-result", "measuring with ticker", "is missing"},
    {"disturbs-program", "measuring with ticker", "measuring changed what one-dispatch printed"},
    {"waits", "streaming with ticker", "drain waits: it had not returned"},
    {"waits-for-row", "streaming with ticker", "drain waits for a row"},
    {"always-a-row", "streaming with ticker", "makes one at each call"},
    {"fixed-order", "streaming with ticker", "get each other's values"},
    {"fixed-count", "streaming with ticker", "one value for each of the pass's `raws`"},
    {"leaks-file", "streaming with ticker", "it leaks an open file"},
    {"takes-time", "portable names", "its gpu.time does not time each piece of work"},
    {"wrong-unit", "portable names", "is in 'mW'"},
    {"sum-as-level", "portable names", "gpu.power must be a level"},
    {"wrong-scale", "portable values", "gpu.temperature of timed-dispatches is 45000"},
    {"doubles", "portable values", "input.vertices of one-draw is 12"},
    {"time-too-short", "portable values", "gpu.time of one-dispatch is"},
};

START_TEST(a_fault_is_named)
{
    test_use_driver(0);
    const char *fault = faults[_i].fault;
    const bool may_hang = strcmp(fault, "hangs") == 0 || strcmp(fault, "never-empty") == 0;
    const test_output output = test_run(
        TEST_MAY_CRASH "FAULT=%s "
                       "gputally plugin-check --format json %s '%s/tests/broken/broken.so'",
        fault, may_hang ? "--timeout 4" : "", test_build_dir());
    ck_assert_int_eq(output.status, 1);
    assert_finding(&output, faults[_i].check, "failed", faults[_i].detail);
}

#define CHECK_RANGE "gputally plugin-check --format json '%s/tests/broken-range/broken-range.so'"
#define NO_VALIDATION "VK_LAYER_PATH=/nonexistent "

START_TEST(the_range_example_passes)
{
    test_use_driver(_i);
    test_run_ok(COMPILE "'" TEST_SOURCE_DIR "/examples/plugin/primitives.c' -fvisibility=hidden");
    const test_output output = test_run_ok("gputally plugin-check --format json plugin.so");
    assert_finding(&output, "devices with query", "passed", "");
    assert_finding(&output, "measuring with query", "passed", "has a value");
}

/* Its values are never wrong, and on most drivers never missing. Nor does any host need its read.
 */
START_TEST(a_copy_that_does_not_wait_passes)
{
    test_use_driver(0);
    const test_output output =
        test_run("FAULT=never-waits " NO_VALIDATION CHECK_RANGE, test_build_dir());
    assert_finding(&output, "devices with query", "passed", "");
    assert_finding(&output, "validation with query", "skipped", "is not installed");
}

static const struct {
    const char *fault;
    const char *check;
    const char *detail;
} range_faults[] = {
    {"offset-outside", "needs", "a feature's offset"},
    {"struct-too-short", "needs", "do not suit its size"},
    {"absent-extension", "needs", "VK_EXT_no_such_thing, which the adapter lacks"},
    {"no-dependency", "needs", "VK_EXT_transform_feedback"},
    {"no-needs", "slots", "uses the feature primitivesGeneratedQuery"},
    {"undeclared-host-reset", "slots", "uses the feature hostQueryReset"},
    {"no-query-type", "slots", "name that as its query_type"},
    {"unset-query-type", "slots", "name that as its query_type"},
    {"small-slots", "slots", "more than its slot_bytes of 8"},
    {"odd-slots", "slots", "no multiple of 8"},
    {"no-offset", "slots", "add its offset"},
    {"slot-0", "slots", "two samples write query 0"},
    {"no-reset", "slots", "without a reset"},
    {"decodes-nothing", "slots", "left generated.primitives unwritten"},
    {"reads-otherwise", "slots", "was 2, and is 3 through host_reset and read"},
    {"crosses", "slots", "cannot cross the edge of a render pass"},
    {"idles", "slots", "calls vkDeviceWaitIdle"},
    {"fixed-order", "orders", "in reverse"},
    {"fixed-order-unrepeatable", "orders", "get each other's values"},
    {"fixed-count", "orders", "more than the 1 values"},
    {"waits-for-all", "waiting", "so would hang"},
    {"never-ready", "waiting", "read is never ready"},
    {"leaks-pool", "leaks", "VkQueryPool"},
    {"global-device", "devices", "another sampler's device"},
};

/* Only an extension's dependencies take the validation layer to notice. */
START_TEST(a_range_samplers_fault_is_named)
{
    test_use_driver(0);
    const char *fault = range_faults[_i].fault;
    const test_output output =
        test_run("FAULT=%s %s" CHECK_RANGE, fault,
                 strcmp(fault, "no-dependency") == 0 ? "" : NO_VALIDATION, test_build_dir());
    ck_assert_int_eq(output.status, 1);
    char check[64];
    snprintf(check, sizeof check, "%s with query", range_faults[_i].check);
    assert_finding(&output, check, "failed", range_faults[_i].detail);
}

START_TEST(a_leak_of_memory_is_named)
{
    test_use_driver(0);
    const test_output output = test_run("FAULT=leaks-memory " CHECK_RANGE, test_build_dir());
    assert_finding(&output, "leaks with query", "failed", "it leaks memory");
}

static const struct {
    const char *command;
    const char *check;
    const char *detail;
} files[] = {
    {"echo 'int helper;' >more.c && " COMPILE EXAMPLE " more.c", "exports", "exports helper"},
    {COMPILE EXAMPLE " -Wl,--no-as-needed -lvulkan", "libraries", "links libvulkan.so.1"},
    {"echo 'int helper;' >more.c && " COMPILE "more.c", "loading", "does not export"},
    {"echo text >plugin.so", "loading", "cannot be loaded"},
};

START_TEST(a_badly_built_file_is_named)
{
    test_use_driver(0);
    test_run_ok("%s", files[_i].command);
    const test_output output = test_run("gputally plugin-check --format json plugin.so");
    ck_assert_int_eq(output.status, 1);
    assert_finding(&output, files[_i].check, "failed", files[_i].detail);
}

START_TEST(bad_usage_is_refused)
{
    test_run_refused(2, "name the plugin's file", "gputally plugin-check");
    test_run_refused(2, "cannot open absent.so", "gputally plugin-check absent.so");
}

Suite *test_suite(void)
{
    char pattern[4200];
    snprintf(pattern, sizeof pattern, "%s/lib/gputally/plugins/*.so", test_build_dir());
    glob(pattern, GLOB_NOCHECK, NULL, &ours);
    Suite *suite = suite_create("plugin-check");
    TCase *sound = test_add_case(suite, "sound");
    tcase_add_loop_test(sound, our_plugins_pass, 0, (int)ours.gl_pathc);
    tcase_add_test(sound, the_example_passes);
    tcase_add_test(sound, with_no_fault_the_broken_plugin_passes);
    TCase *ranges = test_add_case(suite, "ranges");
    tcase_add_loop_test(ranges, the_range_example_passes, 0, test_driver_count());
    tcase_add_test(ranges, a_copy_that_does_not_wait_passes);
    tcase_add_loop_test(ranges, a_range_samplers_fault_is_named, 0, COUNT_OF(range_faults));
    if (!test_skip_if_sanitized("a leak of memory", "the sanitizer's heap is not the C library's"))
        tcase_add_test(ranges, a_leak_of_memory_is_named);
    TCase *broken = test_add_case(suite, "broken");
    tcase_add_loop_test(broken, a_fault_is_named, 0, COUNT_OF(faults));
    tcase_add_loop_test(broken, a_badly_built_file_is_named, 0, COUNT_OF(files));
    tcase_add_test(broken, bad_usage_is_refused);
    return suite;
}
