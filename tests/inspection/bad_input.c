/* Requests that cannot be met: each gets its cause, and leaves the output as it was. */
#include "inspection/support.h"

#include <stdio.h>

#define APPENDING(bytes) \
    "sh -c 'known-contents dispatches; printf \"" bytes "\" | " \
    "tee -a \"$GPUTALLY_INSPECT_FOLDER\"/*.records >/dev/null'"

static const struct {
    const char *arguments;
    int status;
    const char *message;
} refusals[] = {
    {"resources --event 6 -- known-contents dispatches", 2,
     "there is no event 6: those of 'known-contents' are 0 to 5"},
    {"blocks --event 9-12 -- known-contents dispatches", 2, "there is no event 9"},
    {"dump --event 99 -- known-contents dispatches", 2, "there is no event 99"},
    {"dump --event 0 --binding 0.1 -- known-contents dispatches", 2,
     "has nothing at 0.1; it has 0.0"},
    {"dump --event 0 --binding 0,1 -- known-contents dispatches", 2, "'0,1' is no binding"},
    {"dump --event 0 --binding 4294967296.0 -- known-contents dispatches", 2, "is no binding"},
    {"dump --event 0 --resource valus -- known-contents dispatches", 2, "did you mean values?"},
    {"dump --event 0 --mip 1 -- known-contents dispatches", 2, "is a buffer"},
    {"dump --event 0 --resource twin -- known-contents bindings", 2,
     "several resources are named 'twin'"},
    {"dump --event 0 --resource canvas -- known-contents bindings", 2,
     "whose layout is still undefined"},
    {"dump --event 6 --resource picture --mip 3 -- known-contents bindings", 2,
     "there is no mip 3: the image's are 0 to 2"},
    {"dump --event 6 --resource picture --layer 2 -- known-contents bindings", 2,
     "there is no layer 2"},
    {"dump --event 6 --resource picture --aspect depth -- known-contents bindings", 2,
     "has no depth"},
    {"dump --event 1 -- known-contents dispatches twice", 125, "runs more than once in one submit"},
    {"dump --event 1-2 -- known-contents dispatches", 2, "name one event"},
    {"dump --event 1 --binding 0.0 --resource values -- known-contents dispatches", 2, "not both"},
    {"resources --event 5-2 -- known-contents dispatches", 2, "is no event or range of events"},
    {"blocks --by pixel -- known-contents dispatches", 2,
     "is none of shader, block, line and instruction"},
    {"blocks --event 1 -- known-contents dispatches twice", 125,
     "both inside and outside the range"},
    {"resources -- true", 125, "never used Vulkan"},
    {"dump --event 0 -- sh -c 'exit 7'", 7, "exited with status 7 before event 0"},
    {"blocks -- no-such-program", 127, "no-such-program"},
    {"resources words.gfxr", 2, "words.gfxr"},
    /* After its answers: an event with no body; then a record of no size. */
    {"resources -- " APPENDING("\\10\\0\\0\\0\\104\\0\\0\\0"), 125, "a record is damaged"},
    {"blocks -- " APPENDING("\\0\\0\\0\\0\\0\\0\\0\\0"), 125, "an impossible size"},
    /* Its second run of each two does other work. */
    {"dump --event 1 -- sh -c 'rm turn && exec known-contents formats; touch turn; known-contents "
     "dispatches'",
     125, "does not do the same"},
};

START_TEST(is_refused)
{
    test_use_driver(0);
    test_write_file("kept", "as it was");
    test_write_file("words.gfxr", "no capture");
    char command[512];
    const char *arguments = refusals[_i].arguments, *options = strchr(arguments, ' ');
    snprintf(command, sizeof command, "mkdir scratch; TMPDIR=$PWD/scratch gputally %.*s -o kept%s",
             (int)(options - arguments), arguments, options);
    assert_refused(command, refusals[_i].status, refusals[_i].message);
    ck_assert_str_eq(test_read_file("kept"), "as it was");
    test_run_ok("rmdir scratch");
}
END_TEST

START_TEST(lists_what_a_failing_program_did)
{
    test_use_driver(0);
    assert_refused("gputally resources --format json -o rows.json -- sh -c 'known-contents "
                   "dispatches; exit 3'",
                   3, "exited with status 3");
    ck_assert_int_eq(json_array_size(test_parse_rows(test_read_file("rows.json"))), 6);
}
END_TEST

START_TEST(reports_a_full_disk)
{
    test_use_driver(0);
    assert_refused("gputally dump --event 0 -o /dev/full -- known-contents dispatches", 2,
                   "cannot write /dev/full");
}
END_TEST

void add_bad_input(Suite *suite)
{
    TCase *tests = test_add_case(suite, "bad input");
    tcase_add_loop_test(tests, is_refused, 0, COUNT_OF(refusals));
    tcase_add_test(tests, lists_what_a_failing_program_did);
    tcase_add_test(tests, reports_a_full_disk);
}
