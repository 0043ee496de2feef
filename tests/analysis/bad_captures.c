/* Bad captures, a replayer that fails, and programs that cannot be captured. */
#include "analysis/support.h"
#include "support/drivers.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t make_capture(void)
{
    test_use_driver(0);
    test_run_ok("gputally capture -o good.gfxr -- known-work draws");
    struct stat facts;
    ck_assert_int_eq(stat("good.gfxr", &facts), 0);
    return (size_t)facts.st_size;
}

START_TEST(no_cut_passes_in_silence)
{
    const size_t bytes = make_capture();
    const char *whole = test_read_file("good.gfxr");
    unsigned seed = 8;
    for (int i = 0; i < 40; i++) {
        const size_t length =
            i < 4 ? (size_t[]){4, 16, 20, bytes - 1}[i] : 4 + (size_t)rand_r(&seed) % (bytes - 4);
        test_write_bytes("cut.gfxr", whole, length);
        assert_refused("gputally stat cut.gfxr", 2, "cut short");
    }
}

START_TEST(a_cut_between_calls_is_refused)
{
    make_capture();
    test_run_ok("gfxrecon-compress good.gfxr rewritten.gfxr ZLIB");
    ck_assert_ptr_null(strstr(test_run_ok("gputally stat rewritten.gfxr").err, "cut short"));
    cut_after_call("good.gfxr", CALL_DESTROY_INSTANCE);
    assert_refused("gputally stat cut.gfxr", 2, "is cut short");
    cut_after_call("rewritten.gfxr", CALL_SUBMIT);
    test_run_ok("gfxrecon-replay cut.gfxr");
    assert_refused("gputally stat cut.gfxr", 2, "is cut short");
}

/* Nothing marks the end of a capture that GFXReconstruct made alone. */
START_TEST(a_cut_between_the_calls_of_anothers_capture_is_doubted)
{
    test_use_driver(0);
    test_run_ok(
        "VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=plain.gfxr "
        "GFXRECON_CAPTURE_FILE_TIMESTAMP=false known-work draws");
    ck_assert_ptr_null(strstr(test_run_ok("gputally stat plain.gfxr").err, "cut short"));
    cut_after_call("plain.gfxr", CALL_SUBMIT);
    test_assert_contains(test_run("gputally stat cut.gfxr").err, "may be cut short");
    assert_refused("head -c -1 plain.gfxr > cut.gfxr; gputally stat cut.gfxr", 2, "is cut short");
}

START_TEST(files_that_are_no_capture)
{
    make_capture();
    test_run_ok("echo text > text.gfxr; : > empty.gfxr; mkdir folder.gfxr; mkfifo pipe.gfxr; "
                "{ cat good.gfxr; head -c 1200 /dev/zero; } > zeros.gfxr");
    assert_refused("gputally stat text.gfxr", 2, "not a GFXReconstruct capture");
    assert_refused("gputally stat empty.gfxr", 2, "empty");
    assert_refused("gputally stat folder.gfxr", 2, "regular file");
    assert_refused("gputally stat pipe.gfxr", 2, "regular file");
    assert_refused("gputally stat absent.gfxr", 2, "No such file");
    assert_refused("gputally stat zeros.gfxr", 2, "damaged");
    assert_refused("gputally stat good.gfxr good.gfxr", 2, "name one capture");
    assert_refused("gputally stat --portable -- true", 2, "need a capture");
    assert_refused("gputally capture -o again.gfxr good.gfxr", 2, "is a capture already");
    assert_refused("gputally record -o good.gfxr good.gfxr", 2, "good.gfxr");
    test_run_ok("gputally stat good.gfxr");
}

START_TEST(replayers_that_fail)
{
    make_capture();
    write_script("crashes", "kill -SEGV $$");
    write_script("hangs", "echo $$ > pid; exec sleep 600");
    write_script("complains", "echo '[gfxrecon] FATAL - no such memory type' > \"$2\"; exit 255");
    write_script("idles", "exit 0");
    test_run_ok("mkdir temporary");
    setenv("TMPDIR", "temporary", 1);
    assert_refused("PATH=/nowhere \"$(command -v gputally)\" stat good.gfxr", 127,
                   "need GFXReconstruct");
    assert_refused("gputally stat --replayer ./crashes good.gfxr", 125, "the replayer crashed");
    assert_refused("gputally stat --replayer ./complains good.gfxr", 125, "no such memory type");
    assert_refused("gputally stat --replayer ./idles good.gfxr", 125, "showed no events");
    assert_refused("gputally record -o run --replayer ./hangs --replay-timeout 1 good.gfxr", 125,
                   "the replayer hung");
    test_run_ok("! kill -0 $(cat pid) && test ! -e run && rmdir temporary");
}

START_TEST(a_slow_replayer_shows_progress_and_has_not_hung)
{
    make_capture();
    write_script("slow",
                 "for last; do :; done; exec 3< \"$last\"\n"
                 "for step in 1 2 3 4 5 6 7 8; do head -c 500 <&3 > /dev/null; sleep 0.5; done\n"
                 "exec gfxrecon-replay \"$@\" 3<&-");
    test_assert_contains(
        test_run_ok("gputally stat --replayer ./slow --replay-timeout 3.5 good.gfxr").err,
        "replayed ");
}

START_TEST(programs_that_cannot_be_captured)
{
    test_use_driver(0);
    test_write_file("old.gfxr", "kept");
    assert_refused("gputally capture -o old.gfxr -- true", 125, "never used Vulkan");
    assert_refused("gputally capture -o old.gfxr -- ./absent", 127, "no such file");
    assert_refused("gputally capture -o old.gfxr --frames 3 -- known-work draws", 125,
                   "in those frames");
    assert_refused("VK_LAYER_PATH=/nowhere gputally capture -o old.gfxr -- known-work draws", 125,
                   "install GFXReconstruct");
    assert_refused("gputally capture -o absent/new.gfxr -- true", 2, "absent/new.gfxr");
    assert_refused("gputally capture -o old.gfxr -- known-work exit status=3", 3,
                   "what finished is in old.failed-1.gfxr");
    ck_assert_str_eq(test_read_file("old.gfxr"), "kept");
    ck_assert_uint_gt(json_array_size(test_stat_rows(NULL, "old.failed-1.gfxr")), 0);
    ck_assert_str_eq(test_run("ls -d gputally-*").out, "");
}

void add_bad_captures(Suite *suite)
{
    TCase *bad = test_add_case(suite, "bad input");
    tcase_add_test(bad, no_cut_passes_in_silence);
    tcase_add_test(bad, a_cut_between_calls_is_refused);
    tcase_add_test(bad, a_cut_between_the_calls_of_anothers_capture_is_doubted);
    tcase_add_test(bad, files_that_are_no_capture);
    tcase_add_test(bad, replayers_that_fail);
    tcase_add_test(bad, a_slow_replayer_shows_progress_and_has_not_hung);
    tcase_add_test(bad, programs_that_cannot_be_captured);
}
