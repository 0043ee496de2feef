#include "simulated/use.h"

#include "support/drivers.h"
#include "support/shell.h"

#include <stdio.h>
#include <stdlib.h>

#define LAYER "VK_LAYER_GPUTALLY_simulated"

static void append_to_path(const char *variable, const char *fallback, const char *folder,
                           const char *name)
{
    const char *old = getenv(variable);
    char *value;
    ck_assert_int_gt(asprintf(&value, "%s:%s/%s", old && *old ? old : fallback, folder, name), 0);
    setenv(variable, value, 1);
    free(value);
}

void test_use_simulated_driver(bool validated)
{
    ck_assert_msg(!test_on_gpu(), "the simulated driver runs only on lavapipe");
    test_use_driver(0);
    /* Some loaders stack layers as they find them, others as they are named: it is last in both. */
    append_to_path("XDG_DATA_DIRS", "/usr/local/share:/usr/share", test_build_dir(),
                   "tests/simulated");
    setenv("VK_INSTANCE_LAYERS", validated ? "VK_LAYER_KHRONOS_validation:" LAYER : LAYER, 1);
}

void test_use_second_adapter(void)
{
    test_run_ok("cp \"$VK_ICD_FILENAMES\" second-adapter.json");
    char *folder = realpath(".", NULL);
    append_to_path("VK_ICD_FILENAMES", "", folder, "second-adapter.json");
    free(folder);
}

void test_assert_no_violation(const char *errors)
{
    const char *report = strstr(errors, TEST_SIMULATED_VIOLATION);
    ck_assert_msg(!report, "%.3000s", report);
}
