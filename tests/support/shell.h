/* Running commands and handling files, as a user would. A failure here fails the test. Results are
 * never freed: each test is a process of its own. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include <check.h>
#include <jansson.h>
#include <string.h>

typedef struct test_output {
    int status; /* 128 + the signal if it was killed */
    char *out;
    char *err;
} test_output;

/* Runs a line of sh with the build's `gputally` and test programs first on PATH. */
test_output test_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, and it must exit 0. */
test_output test_run_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, and it must exit with `status` and say `message` on stderr. */
test_output test_run_refused(int status, const char *message, const char *command);

char *test_read_file(const char *path);
void test_write_file(const char *path, const char *text);
void test_write_bytes(const char *path, const void *bytes, size_t length);
json_t *test_parse_json(const char *text);

/* The build tree: the folder above the running suite, so a tree can be moved to another machine. */
const char *test_build_dir(void);

/* Put before a command whose child is meant to crash, so that a sanitizer lets it. */
#define TEST_MAY_CRASH \
    "ASAN_OPTIONS=$ASAN_OPTIONS:handle_segv=0 TSAN_OPTIONS=$TSAN_OPTIONS:handle_segv=0 "

#define test_assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)), "no \"%s\" in: %.3000s", (part), (text))

#endif
