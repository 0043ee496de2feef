/* What cpack makes, unpacked under an awkward path and used by an ordinary user. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <unistd.h>

static const struct {
    const char *generator;
    const char *unpack;
} packages[] = {
    {"DEB", "dpkg-deb --extract gputally_*.deb root && mv root/usr 'my prefix'"},
    {"TGZ", "tar -xf gputally-*.tar.gz && mv gputally-*/ 'my prefix'"},
};

START_TEST(a_package_measures_a_real_program)
{
    test_use_driver(0);
    test_run_ok("umask 077 && cpack --config '%s/CPackConfig.cmake' -G %s && umask 022 && %s",
                test_build_dir(), packages[_i].generator, packages[_i].unpack);
    if (_i == 0) {
        const char *needs = test_run_ok("dpkg-deb --field gputally_*.deb Depends").out;
        test_assert_contains(needs, "libvulkan1");
        test_assert_contains(needs, "libsmartcols1");
    }
    const test_output output = test_run_ok(
        "chmod a+x .. && chmod a+rwx . && HOME=$PWD TMPDIR=$PWD %s 'my prefix/bin/gputally' stat "
        "--by total --format json -- ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 "
        "-filter_hw_device vk -f lavfi -i testsrc2=s=64x64:r=2:d=1 "
        "-vf format=yuv420p,hwupload,hflip_vulkan,hwdownload,format=yuv420p -f null -",
        geteuid() == 0 ? "setpriv --reuid=nobody --regid=nogroup --clear-groups" : "");
    const json_t *total = json_array_get(test_parse_rows(output.out), 0);
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("packages");
    tcase_add_loop_test(test_add_case(suite, "packages"), a_package_measures_a_real_program, 0,
                        COUNT_OF(packages));
    return suite;
}
