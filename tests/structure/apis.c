/* Only plugins know an API other than Vulkan. The core, the run file and the reports serve any. */
#include "support/shell.h"
#include "support/suite.h"

#define FOLDERS \
    "abi framework/include framework/core framework/records framework/in_program " \
    "framework/event_sink framework/run framework/compare framework/report"

/* OpenCL.DebugInfo is a set of SPIR-V's instructions, which Vulkan's shaders have too. */
static char *mentions(const char *tree)
{
    const test_output found =
        test_run("cd '%s' && grep -rniIP 'cuda|cupti|nvtx|opencl(?!\\.DebugInfo)' " FOLDERS, tree);
    ck_assert_msg(found.status <= 1, "%s", found.err);
    return found.out;
}

START_TEST(no_other_api_is_named)
{
    const char *found = mentions(TEST_SOURCE_DIR);
    ck_assert_msg(!*found, "\n%.3000s", found);
}

START_TEST(a_planted_name_is_found)
{
    test_run_ok("mkdir -p " FOLDERS " && echo 'bool is_Cuda;' >framework/run/a.c");
    ck_assert_str_eq(mentions("."), "framework/run/a.c:1:bool is_Cuda;\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("structure-apis");
    TCase *tests = test_add_case(suite, "apis");
    tcase_add_test(tests, no_other_api_is_named);
    tcase_add_test(tests, a_planted_name_is_found);
    return suite;
}
