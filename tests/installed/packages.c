/* What cpack makes, unpacked under an awkward path and used by an ordinary user. */
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <unistd.h>

enum { DEB, TARBALL };

static const struct {
    const char *generator;
    const char *unpack;
} packages[] = {
    [DEB] = {"DEB", "dpkg-deb --extract gputally_*.deb root && mv root/usr 'my prefix'"},
    [TARBALL] = {"TGZ", "tar -xf gputally-*.tar.gz && mv gputally-*/ 'my prefix'"},
};

static void pack_and_unpack(int package)
{
    test_run_ok("umask 077 && cpack --config '%s/CPackConfig.cmake' -G %s && umask 022 && %s",
                test_build_dir(), packages[package].generator, packages[package].unpack);
}

static void check_deb_uses_debians_libraries(void)
{
    const char *needs = test_run_ok("dpkg-deb --field gputally_*.deb Depends").out;
    test_assert_contains(needs, "libvulkan1");
    test_assert_contains(needs, "libsmartcols1");
    ck_assert_int_ne(access("my prefix/lib/gputally/libraries", F_OK), 0);
}

/* Asks the dynamic linker, so the copies are judged as the command loads them, with all that they
 * need in turn. A sanitized build also needs its sanitizer. */
static void check_tarball_needs_only_the_c_runtime_and_vulkan(void)
{
    const test_output outside = test_run_ok(
        "find \"$PWD/my prefix\" -name libraries -prune -o -type f -exec sh -c "
        "'head -c 4 \"$0\" | grep -q ^.ELF' {} ';' -exec env -u LD_LIBRARY_PATH ldd {} ';' | "
        "awk '/=>/ && !/my prefix/ { print $1 }' | sort -u | "
        "grep -Ev '^lib(c|m|resolv|gcc_s|stdc[+][+]|[a-z]+san)[.]so'");
    ck_assert_str_eq(outside.out, "libvulkan.so.1\n");
    test_assert_contains(test_read_file("my prefix/share/doc/gputally/linked/libcsv3"), "LGPL");
    test_assert_contains(test_read_file("my prefix/share/doc/gputally/linked/SOURCES"),
                         "libsmartcols.so.1 is built from the source package util-linux ");
}

START_TEST(a_package_measures_a_real_program)
{
    test_use_driver(0);
    pack_and_unpack(_i);
    if (_i == DEB)
        check_deb_uses_debians_libraries();
    else
        check_tarball_needs_only_the_c_runtime_and_vulkan();
    const test_output output = test_run_ok(
        "chmod a+x .. && chmod a+rwx . && HOME=$PWD TMPDIR=$PWD %s 'my prefix/bin/gputally' stat "
        "--by total --format json -- env LD_DEBUG=libs LD_DEBUG_OUTPUT=searches "
        "ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 "
        "-filter_hw_device vk -f lavfi -i testsrc2=s=64x64:r=2:d=1 "
        "-vf format=yuv420p,hwupload,hflip_vulkan,hwdownload,format=yuv420p -f null -",
        geteuid() == 0 ? "setpriv --reuid=nobody --regid=nogroup --clear-groups" : "");
    const json_t *total = json_array_get(test_parse_rows(output.out), 0);
    ck_assert_double_gt(test_row_value(total, "gpu.time"), 0);

    /* ffmpeg needs zlib, of which the tarball has a copy for the command. */
    test_run_ok("grep -q 'find library=libz.so.1' searches.* && "
                "! grep gputally/libraries searches.*");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("packages");
    tcase_add_loop_test(test_add_case(suite, "packages"), a_package_measures_a_real_program, 0,
                        COUNT_OF(packages));
    return suite;
}
