#include "support/drivers.h"

#include "support/suite.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_LAVAPIPE "/usr/share/vulkan/icd.d/lvp_icd*.json"
#define NEW_LAVAPIPE_VARIABLE "GTALLY_TEST_NEW_LAVAPIPE"

static const char *first_preloads;

bool test_on_gpu(void)
{
    const char *value = getenv("GTALLY_TEST_GPU");
    return value && strcmp(value, "1") == 0;
}

bool test_has_mesa_22(const char *what)
{
    if (system("vulkaninfo --summary 2>/dev/null | grep -q 'driverInfo.*Mesa 22'") == 0)
        return true;
    test_skip(what, "the system's Mesa is not 22, as Debian 12's is");
    return false;
}

int test_driver_count(void)
{
    static bool told;
    if (test_on_gpu())
        return 1;
    if (getenv(NEW_LAVAPIPE_VARIABLE))
        return 2;
    if (!told)
        test_skip("tests on a newer lavapipe", NEW_LAVAPIPE_VARIABLE " is not set");
    told = true;
    return 1;
}

static void use_manifest(const char *path)
{
    ck_assert_ptr_nonnull(path);
    setenv("VK_ICD_FILENAMES", path, 1);
    unsetenv("VK_DRIVER_FILES");
}

/* A program that has loaded the system's xcb libraries would hand the driver ones that are too old
 * for it. The manifest is in share/vulkan/icd.d. */
static void use_libraries_beside(const char *manifest)
{
    const int length = (int)(strrchr(manifest, '/') - manifest);
    if (!first_preloads)
        first_preloads = strdup(getenv("LD_PRELOAD") ? getenv("LD_PRELOAD") : "");
    char paths[3 * PATH_MAX];
    snprintf(paths, sizeof paths,
             "%.*s/../../../lib/libxcb-dri3.so.0:%.*s/../../../lib/libxcb-present.so.0:%s", length,
             manifest, length, manifest, first_preloads);
    setenv("LD_PRELOAD", paths, 1);
}

void test_drop_driver_libraries(void)
{
    if (first_preloads)
        setenv("LD_PRELOAD", first_preloads, 1);
}

const char *test_ffmpeg(int driver)
{
    return driver > 0                   ? getenv("GTALLY_TEST_NEW_FFMPEG")
           : test_has_program("ffmpeg") ? "ffmpeg"
                                        : NULL;
}

void test_use_driver(int index)
{
    if (test_on_gpu())
        return;
    if (index > 0) {
        use_manifest(getenv(NEW_LAVAPIPE_VARIABLE));
        use_libraries_beside(getenv(NEW_LAVAPIPE_VARIABLE));
        return;
    }
    glob_t found;
    ck_assert_msg(glob(SYSTEM_LAVAPIPE, 0, NULL, &found) == 0,
                  "no " SYSTEM_LAVAPIPE ": install mesa-vulkan-drivers");
    use_manifest(found.gl_pathv[0]);
    globfree(&found);
}

void test_use_validation(void)
{
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
}

void test_assert_valid(const char *output)
{
    const char *report = strstr(output, "Validation Error");
    ck_assert_msg(!report, "%.3000s", report);
}
