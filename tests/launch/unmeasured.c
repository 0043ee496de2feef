/* Processes that the layer does not get into: work there fails the run, and nothing else does. */
#include "launch/cases.h"
#include "launch/watch/drivers.h"

#include <stdio.h>

#define CLEARED "env -i VK_ICD_FILENAMES=$VK_ICD_FILENAMES \"$BUILD\"/tests/"
#define SWIFTSHADER "/usr/lib/chromium/libvk_swiftshader.so"
#define ON_SWIFTSHADER "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json "

/* Enough submits that no driver could be taken for idle. */
#define WORK " 50 50 50 50 50 50 50 50 stay"

typedef struct obstacle {
    const char *child;
    const char *reason;
} obstacle;

/* Another process's work is measured, so the run is worth keeping. */
static void assert_named(const obstacle *tried)
{
    test_write_file("child", tried->child);
    test_write_file("run.gtally", "earlier");
    test_run_refused(125, tried->reason, RECORD "-- sh -c 'take-steps 1; sh child'");
    ck_assert_str_eq(test_read_file("run.gtally"), "earlier");
    ck_assert(!launch_is_complete("run.gtally.partial"));
    test_assert_contains(test_run("gputally report run.gtally.partial").err, tried->reason);
}

static const obstacle obstacles[] = {
    {CLEARED "take-steps" WORK,
     "'take-steps' used the GPU unmeasured: it was started without GPUTALLY_ENABLE"},
    {"GPUTALLY_OUTPUT=elsewhere take-steps" WORK, "started with another GPUTALLY_OUTPUT"},
    {"VK_ADD_IMPLICIT_LAYER_PATH= XDG_DATA_DIRS=/usr/share take-steps" WORK,
     "XDG_DATA_DIRS lacking the layer's folder"},
    {"take-steps clear-env" WORK, "changes its own environment"},
    {"without-loader libvulkan_lvp.so",
     "'without-loader' used the GPU unmeasured: it opened a driver without the Vulkan loader"},
};

START_TEST(work_without_the_layer_fails_the_run)
{
    assert_named(&obstacles[_i]);
}

static const obstacle sandboxes[] = {
    {SANDBOX "--tmpfs \"$BUILD/share\" take-steps" WORK, "a sandbox that hides gputally's prefix"},
    {SANDBOX "--tmpfs \"$BUILD/lib/gputally\" take-steps 1", "cannot load any plugin"},
};

START_TEST(so_does_a_sandbox_that_hides_our_parts)
{
    assert_named(&sandboxes[_i]);
}

static const obstacle swiftshaders[] = {
    {ON_SWIFTSHADER "take-steps clear-env" WORK, "'take-steps' used the GPU unmeasured"},
    {ON_SWIFTSHADER "without-loader " SWIFTSHADER " after-using-it",
     "made a device on SwiftShader without the Vulkan loader"},
};

START_TEST(so_does_swiftshader_as_chromium_opens_it)
{
    assert_named(&swiftshaders[_i]);
}

START_TEST(swiftshader_through_the_loader_is_measured)
{
    test_run_ok(ON_SWIFTSHADER "gputally record -s time -o run.gtally -- take-steps 1 fork");
    ck_assert(launch_is_complete("run.gtally"));
}

START_TEST(an_inspection_fails_too)
{
    test_run_refused(125, "started without GPUTALLY_",
                     "gputally resources -- sh -c 'take-steps 1; " CLEARED "take-steps" WORK "'");
}

START_TEST(an_inspection_in_a_sandbox_says_what_to_share)
{
    test_run_refused(125, "set TMPDIR",
                     "mkdir tmp && TMPDIR=$PWD/tmp gputally resources -- " SANDBOX
                     "--tmpfs \"$PWD/tmp\" take-steps" WORK);
}

START_TEST(an_inspection_of_a_32_bit_process_says_so)
{
    launch_write_32_bit_script();
    test_run_refused(125, "32-bit program", "gputally resources -- ./run-32" WORK);
}

START_TEST(a_harness_does_not_excuse_it)
{
    test_use_driver(_i);
    test_run_refused(125, "used the GPU unmeasured",
                     RECORD "--allow-no-work -- " CLEARED "take-steps" WORK);
}

static const char *const innocents[] = {
    (CLEARED "take-steps list stay"),
    ("GPUTALLY_DISABLE=1 take-steps" WORK),
    "take-steps device fork",
};

START_TEST(no_alarm_is_raised_without_unmeasured_work)
{
    test_use_driver(_i / COUNT_OF(innocents));
    const test_output output =
        test_run_ok(RECORD "-- sh -c 'take-steps 1; %s'", innocents[_i % COUNT_OF(innocents)]);
    ck_assert_msg(!strstr(output.err, "measured"), "%s", output.err);
    launch_assert_whole("run.gtally", 1);
}

START_TEST(an_idle_device_is_only_noted)
{
    test_use_driver(_i);
    test_assert_contains(
        test_run_ok(RECORD "-- sh -c 'take-steps 1; " CLEARED "take-steps device stay'").err,
        "no work was seen");
    launch_assert_whole("run.gtally", 1);
}

START_TEST(it_is_noted_when_nothing_was_measured_too)
{
    test_run_refused(0, "no work was seen",
                     "gputally stat --allow-no-work -- " CLEARED "take-steps device stay");
    test_run_refused(125, "the layer was in no process",
                     "gputally stat -- " CLEARED "take-steps device stay");
}

/* The process has records, of the made-up API of events/mock.c. */
START_TEST(a_device_without_the_layer_is_seen_beside_another_api)
{
    test_assert_contains(
        test_run("GPUTALLY_PLUGIN_PATH=\"$BUILD\"/tests/mock-plugins gputally stat -- env "
                 "VK_ADD_IMPLICIT_LAYER_PATH= XDG_DATA_DIRS=/usr/share mock-work kernel:a:1000:1 "
                 "vulkan sleep::500")
            .err,
        "XDG_DATA_DIRS lacking the layer's folder");
}

/* The keys and units are those of the kernel's drm-usage-stats, and of its page on xe. */
static const struct {
    const char *fdinfo;
    bool shows_work;
} usages[] = {
    {"pos:\t0\ndrm-driver:\tamdgpu\ndrm-client-id:\t7\ndrm-memory-vram:\t2068000 KiB\n", false},
    {"drm-driver:\tamdgpu\ndrm-engine-gfx:\t0 ns\ndrm-engine-compute:\t9000000 ns\n", true},
    {"drm-driver:\ti915\ndrm-engine-render:\t30000 ns\ndrm-engine-capacity-video:\t2\n", false},
    {"drm-driver:\txe\ndrm-cycles-rcs:\t0\ndrm-total-cycles-rcs:\t7655183225\n", false},
    {"drm-driver:\txe\ndrm-cycles-rcs:\t28257900\ndrm-total-cycles-rcs:\t7655183225\n", true},
};

START_TEST(a_kernel_driver_shows_work_by_its_engines)
{
    char text[256];
    snprintf(text, sizeof text, "%s", usages[_i].fdinfo);
    ck_assert_int_eq(gtally_drm_usage_shows_work(text), usages[_i].shows_work);
}

void launch_add_unmeasured(Suite *suite)
{
    TCase *tests = launch_add_case(suite, "unmeasured");
    tcase_add_loop_test(tests, a_kernel_driver_shows_work_by_its_engines, 0, COUNT_OF(usages));
    if (test_on_gpu()) /* The amounts of work are those that show on a CPU driver. */
        return;
    tcase_add_loop_test(tests, work_without_the_layer_fails_the_run, 0, COUNT_OF(obstacles));
    tcase_add_test(tests, an_inspection_fails_too);
    tcase_add_loop_test(tests, a_harness_does_not_excuse_it, 0, test_driver_count());
    tcase_add_loop_test(tests, no_alarm_is_raised_without_unmeasured_work, 0,
                        test_driver_count() * COUNT_OF(innocents));
    tcase_add_loop_test(tests, an_idle_device_is_only_noted, 0, test_driver_count());
    tcase_add_test(tests, a_device_without_the_layer_is_seen_beside_another_api);
    tcase_add_test(tests, it_is_noted_when_nothing_was_measured_too);
    if (launch_has_sandbox("a sandbox that is not measured")) {
        tcase_add_loop_test(tests, so_does_a_sandbox_that_hides_our_parts, 0, COUNT_OF(sandboxes));
        tcase_add_test(tests, an_inspection_in_a_sandbox_says_what_to_share);
    }
    if (launch_has_32_bits("inspecting a 32-bit process"))
        tcase_add_test(tests, an_inspection_of_a_32_bit_process_says_so);
    if (access(SWIFTSHADER, R_OK) == 0) {
        tcase_add_loop_test(tests, so_does_swiftshader_as_chromium_opens_it, 0,
                            COUNT_OF(swiftshaders));
        tcase_add_test(tests, swiftshader_through_the_loader_is_measured);
    } else {
        test_skip("SwiftShader", "chromium is not installed");
    }
}
