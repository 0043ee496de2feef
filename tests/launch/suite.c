/* Starting programs: the layer gets into every process, and all of their work is kept or missed
 * aloud. */
#include "launch/cases.h"
#include "workloads/work_vulkan.h"

#include <limits.h>
#include <stdio.h>

static void set_up(void)
{
    test_use_driver(0);
    setenv("BUILD", test_build_dir(), 1);
}

TCase *launch_add_case(Suite *suite, const char *name)
{
    TCase *test_case = test_add_case(suite, name);
    tcase_add_checked_fixture(test_case, set_up, NULL);
    return test_case;
}

bool launch_has_sandbox(const char *tests)
{
    if (test_skip_if_sanitized(tests, "the sanitizers' reports cannot leave a sandbox"))
        return false;
    const bool works = system(SANDBOX "--unshare-all --proc /proc true 2>/dev/null") == 0;
    if (!works)
        test_skip(tests, "bwrap is absent, or may not make namespaces here");
    return works;
}

bool launch_has_32_bits(const char *tests)
{
    if (test_skip_if_sanitized(tests, "such a build has no 32-bit layer"))
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tests/take-steps-32", test_build_dir());
    const bool is_built = getenv("GTALLY_I386_ROOT") && access(path, X_OK) == 0;
    if (!is_built)
        test_skip(tests, "it needs gcc-multilib, and GTALLY_I386_ROOT from setup/unpack-i386.sh");
    return is_built;
}

void launch_write_32_bit_script(void)
{
    test_write_file(
        "run-32",
        "#!/bin/sh\n"
        "root=$GTALLY_I386_ROOT libraries=lib/i386-linux-gnu\n"
        "sed 's|/usr/.*/libvulkan|libvulkan|' \"$root\"/usr/share/vulkan/icd.d/lvp* >lvp.json\n"
        "VK_ICD_FILENAMES=$PWD/lvp.json exec \"$root/$libraries/ld-linux.so.2\" "
        "--library-path \"$root/$libraries:$root/usr/$libraries\" "
        "\"$BUILD/tests/take-steps-32\" \"$@\"\n");
    test_run_ok("chmod +x run-32");
}

static json_t *report_total(const char *run)
{
    return test_parse_json(test_run("gputally report --by total --format json %s", run).out);
}

bool launch_is_complete(const char *run)
{
    return json_is_true(json_object_get(json_object_get(report_total(run), "run"), "complete"));
}

void launch_assert_whole(const char *run, int groups)
{
    ck_assert_double_eq(
        test_rows_sum(json_object_get(report_total(run), "rows"), "compute.invocations"),
        groups * WORK_VK_GROUP_SIZE);
    ck_assert(launch_is_complete(run));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("launch");
    launch_add_entry(suite);
    launch_add_unmeasured(suite);
    launch_add_endings(suite);
    launch_add_reruns(suite);
    launch_add_folders(suite);
    return suite;
}
