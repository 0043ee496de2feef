#include "support/suite.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { TEST_TIME_LIMIT_S = 300, OPEN_FOLDERS = 16 };

static char scratch_root[] = P_tmpdir "/gputally-test-XXXXXX";
static bool skipped;

void test_create_scratch_root(void)
{
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        exit(EXIT_FAILURE);
    }
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void test_remove_scratch_root(void)
{
    nftw(scratch_root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void enter_scratch_folder(void)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/XXXXXX", scratch_root);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

TCase *test_add_case(Suite *suite, const char *name)
{
    TCase *test_case = tcase_create(name);
    tcase_set_timeout(test_case, TEST_TIME_LIMIT_S);
    tcase_add_checked_fixture(test_case, enter_scratch_folder, NULL);
    suite_add_tcase(suite, test_case);
    return test_case;
}

void test_skip(const char *tests, const char *reason)
{
    printf("SKIPPED %s: %s\n", tests, reason);
    skipped = true;
}

void test_skip_without_gpu(const char *tests)
{
    printf("SKIPPED %s: needs a real GPU\n", tests);
}

bool test_skip_if_sanitized(const char *tests, const char *reason)
{
    if (!*TEST_SANITIZE)
        return false;
    printf("SKIPPED %s under a sanitizer: %s\n", tests, reason);
    return true;
}

bool test_skipped_in_ci(void)
{
    return skipped && getenv("GTALLY_TEST_NO_SKIPS");
}

bool test_has_program(const char *name)
{
    char command[PATH_MAX];
    snprintf(command, sizeof command, "command -v '%s' >/dev/null", name);
    return system(command) == 0;
}
