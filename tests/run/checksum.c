/* A changed byte is noticed, and an edit through SQLite is told from damage. */
#include "run/cases.h"
#include "run/run.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void make_run(const char *path)
{
    made_repeats(path, (made_options){0}, 1, 0,
                 MADE_EVENTS({"Scene", "lit", MADE_MS, .fragments = 5000}));
}

static bool opens(gtally_error *error)
{
    gtally_run *run = NULL;
    const gtally_status status = gtally_run_open("run.gtally", &run, error);
    gtally_run_close(run);
    return status == GTALLY_OK;
}

static void flip(int file, off_t place, int bits)
{
    uint8_t byte;
    ck_assert_int_eq(pread(file, &byte, 1, place), 1);
    byte ^= bits;
    ck_assert_int_eq(pwrite(file, &byte, 1, place), 1);
}

static void assert_noticed(int file, off_t place, int bits)
{
    gtally_error error;
    flip(file, place, bits);
    ck_assert_msg(!opens(&error), "bits %#x of byte %ld went unnoticed", bits, (long)place);
    test_assert_contains(error.message, "run.gtally");
    flip(file, place, bits);
}

START_TEST(a_changed_byte_anywhere_is_refused)
{
    enum { HEADER_BYTES = 100 };
    make_run("run.gtally");
    const int file = open("run.gtally", O_RDWR);
    const off_t bytes = lseek(file, 0, SEEK_END);
    for (int bit = 0; bit < HEADER_BYTES * 8; bit++)
        assert_noticed(file, bit / 8, 1 << bit % 8);
    assert_noticed(file, bytes - 1, 1);
    unsigned short seed[3] = {15, 4, 3};
    for (int trial = 0; trial < 2000; trial++) {
        const off_t place = nrand48(seed) % bytes;
        assert_noticed(file, place, trial % 2 ? 1 << nrand48(seed) % 8 : 1 + nrand48(seed) % 255);
    }
    ck_assert(opens(NULL));
    test_run_refused(2, "do not match its checksum",
                     "echo >>run.gtally; gputally report run.gtally");
}

START_TEST(a_merged_run_has_a_checksum)
{
    make_run("a");
    make_run("b");
    ck_assert_ptr_null(strstr(test_run_ok("gputally merge a b -o run.gtally").err, "edited"));
    assert_noticed(open("run.gtally", O_RDWR), 5000, 1);
}

START_TEST(sqlite_finds_a_run_sound_and_queries_leave_it_so)
{
    make_run("run.gtally");
    ck_assert_str_eq(
        test_run_ok("sqlite3 run.gtally 'PRAGMA integrity_check; SELECT name FROM labels'").out,
        "ok\nScene\n");
    ck_assert_str_eq(test_run_ok("gputally report run.gtally").err, "");
}

static const char *const edits[] = {"UPDATE labels SET name = 'Other'", "VACUUM",
                                    "CREATE INDEX mine ON samples (label)"};

START_TEST(an_edited_run_opens_and_says_so_even_after_a_merge)
{
    make_run("run.gtally");
    make_run("other");
    test_run_ok("sqlite3 run.gtally \"%s\"", edits[_i]);
    test_assert_contains(test_run_ok("gputally report run.gtally").err, "was edited");
    test_run_ok("gputally merge other run.gtally -o merged");
    test_assert_contains(test_run_ok("gputally report merged").err, "was edited");
}

START_TEST(sqlites_own_copy_opens)
{
    make_run("run.gtally");
    test_run_ok("sqlite3 run.gtally '.backup copy' && gputally report copy >shown && "
                "gputally report run.gtally | cmp - shown");
}

void run_add_checksum(Suite *suite)
{
    TCase *tests = test_add_case(suite, "checksum");
    tcase_add_test(tests, a_changed_byte_anywhere_is_refused);
    tcase_add_test(tests, a_merged_run_has_a_checksum);
    tcase_add_test(tests, sqlite_finds_a_run_sound_and_queries_leave_it_so);
    tcase_add_loop_test(tests, an_edited_run_opens_and_says_so_even_after_a_merge, 0,
                        COUNT_OF(edits));
    tcase_add_test(tests, sqlites_own_copy_opens);
}
