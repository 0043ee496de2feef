#include "cli/cases.h"

#include <limits.h>
#include <sys/stat.h>

static void set_up(void)
{
    char folder[PATH_MAX];
    ck_assert_int_eq(mkdir("tmp", S_IRWXU), 0);
    ck_assert_ptr_nonnull(realpath("tmp", folder));
    setenv("TMPDIR", folder, 1);
    test_use_driver(0);
}

static void check_nothing_is_left(void)
{
    ck_assert_str_eq(test_run_ok("ls -A tmp").out, "");
}

TCase *cli_add_case(Suite *suite, const char *name)
{
    TCase *test_case = test_add_case(suite, name);
    tcase_add_checked_fixture(test_case, set_up, check_nothing_is_left);
    return test_case;
}

test_output cli_expect_failure(int status, const char *message, const char *command)
{
    const test_output output = test_run("%s", command);
    ck_assert_msg(output.status == status && strstr(output.err, message),
                  "wanted exit %d and \"%s\" from: %s\ngot exit %d and: %.2000s", status, message,
                  command, output.status, output.err);
    return output;
}

double cli_reported_total(const char *run, const char *counter)
{
    const test_output output = test_run_ok("gputally report --by total --format json %s", run);
    return test_rows_sum(test_parse_rows(output.out), counter);
}
