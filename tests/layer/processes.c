/* Programs that end badly, have children or several devices, or that nobody wrapped. */
#include "layer/known_answers.h"

#include <signal.h>
#include <stdlib.h>

#define BY_EVENT "--by event -c " COUNTS
#define THREE_DISPATCHES "dispatch:1 dispatch:2 dispatch:3"
#define DISPATCHES "dispatch:1 dispatch:24 dispatch:5 dispatch:7 dispatch:0"

static json_t *report_events(void)
{
    return test_parse_rows(test_run_ok("gputally report run.gtally --by event --format json").out);
}

/* After a kill, results reach the disk within a second. */
static const struct {
    const char *scenario;
    int status;
} endings[] = {
    {"exit", 0}, {"exit status=3", 3}, {"_exit", 0}, {"sigkill pause=1500", 128 + SIGKILL}};

START_TEST(finished_work_survives_the_end)
{
    const int variant = start_variant(_i, COUNT_OF(endings));
    const test_output output = test_run("gputally record -c " COUNTS " -o run.gtally -- "
                                        "known-work %s",
                                        endings[variant].scenario);
    ck_assert_msg(output.status == endings[variant].status, "exit %d: %s", output.status,
                  output.err);
    test_assert_valid(output.out);
    assert_events(report_events(), THREE_DISPATCHES, 0);
}

START_TEST(a_sudden_end_never_passes_for_a_whole_run)
{
    const bool killed = start_variant(_i, 2);
    const test_output output = test_run("gputally record -c " COUNTS " -o run.gtally -- "
                                        "known-work %s",
                                        killed ? "sigkill" : "_exit");
    if (killed)
        ck_assert_int_eq(output.status, 128 + SIGKILL);
    const json_t *rows = report_events();
    if (test_rows_sum(rows, "compute.invocations") == (1 + 2 + 3) * GROUP_INVOCATIONS)
        assert_events(rows, THREE_DISPATCHES, 0);
    else
        test_assert_contains(output.err, "lost");
}

static const struct {
    const char *scenario;
    const char *events;
} families[] = {{"devices", "dispatch:1 dispatch:2 dispatch:3 dispatch:4"},
                {"fork-exec", "dispatch:10 dispatch:20 " DISPATCHES},
#ifndef __SANITIZE_THREAD__
                {"fork device", "dispatch:10 dispatch:20 dispatch:3"},
                {"fork", "dispatch:10 dispatch:20"}
#endif
};

/* NVIDIA's driver hangs when the last one's child exits, even unmeasured. */
#define FAMILY_COUNT (COUNT_OF(families) - test_on_gpu())

/* Two passes, so that the runs must be joined by process and device too. */
START_TEST(every_device_and_child_counts_once)
{
    const int variant = start_variant(_i, FAMILY_COUNT);
    /* At exit, Mesa 26's cache and newer validation layers wait for threads that a child lacks. */
    if (strcmp(families[variant].scenario, "fork") == 0) {
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
        unsetenv("VK_INSTANCE_LAYERS");
    }
    const json_t *rows = measure("--by event -c " TIME_AND_COUNTS, families[variant].scenario);
    assert_events(rows, families[variant].events, 0);
    ck_assert_double_gt(test_row_value(json_array_get(rows, json_array_size(rows) - 2), "gpu.time"),
                        0);
}

START_TEST(a_launcher_is_followed)
{
    start_variant(_i, 1);
    const json_t *rows = test_stat_rows(
        NULL, BY_EVENT " -- sh -c 'mkdir elsewhere; cd elsewhere; known-work secondary; "
                       "known-work dispatches'");
    assert_events(rows, THREE_DISPATCHES " " DISPATCHES, 0);
}

START_TEST(variables_alone_switch_it_on)
{
    start_variant(_i, 1);
    const test_output output =
        test_run_ok("XDG_DATA_DIRS='%s/share':\"${XDG_DATA_DIRS:-/usr/local/share:/usr/share}\" "
                    "GPUTALLY_ENABLE=1 GPUTALLY_OUTPUT=records GPUTALLY_FRAMES=1-2 "
                    "GPUTALLY_COUNTERS=" COUNTS " known-work frames",
                    test_build_dir());
    ck_assert_str_eq(output.out, test_run_ok("known-work frames").out);
    test_run_ok("gputally import records -o run.gtally");
    assert_events(report_events(), "dispatch:2 dispatch:3", 0);
}

START_TEST(it_is_off_unless_enabled)
{
    start_variant(_i, 1);
    test_run_ok("XDG_DATA_DIRS='%s/share':\"${XDG_DATA_DIRS:-/usr/local/share:/usr/share}\" "
                "GPUTALLY_OUTPUT=records known-work dispatches && test ! -e records",
                test_build_dir());
}

START_TEST(an_adapter_can_be_chosen)
{
    start_variant(_i, 1);
    const json_t *listed = test_parse_json(test_run_ok("gputally adapters --format json").out);
    const char *uuid =
        test_row_text(json_array_get(json_object_get(listed, "adapters"), 0), "uuid");
    ck_assert_str_ne(uuid, "");
    assert_events(test_stat_rows(NULL, BY_EVENT " --adapter %s -- known-work secondary", uuid),
                  THREE_DISPATCHES, 0);

    const test_output absent = test_run(
        "gputally stat --adapter 01234567-89ab-cdef-0123-456789abcdef -- known-work secondary");
    ck_assert_int_eq(absent.status, 2);
    test_assert_contains(absent.err, "01234567-89ab-cdef-0123-456789abcdef");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-processes");
    add_on_each_driver(suite, "endings", finished_work_survives_the_end, COUNT_OF(endings));
    add_on_each_driver(suite, "sudden", a_sudden_end_never_passes_for_a_whole_run, 2);
    add_on_each_driver(suite, "children", every_device_and_child_counts_once, FAMILY_COUNT);
    add_on_each_driver(suite, "launcher", a_launcher_is_followed, 1);
    add_on_each_driver(suite, "variables", variables_alone_switch_it_on, 1);
    add_on_each_driver(suite, "off", it_is_off_unless_enabled, 1);
    add_on_each_driver(suite, "adapter", an_adapter_can_be_chosen, 1);
    if (test_on_gpu())
        test_skip("a child that exits without exec", "a GPU's driver may hang there");
#ifdef __SANITIZE_THREAD__
    test_skip_if_sanitized("children that do not exec", "it loses count of the driver's threads");
#endif
    return suite;
}
