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

void test_simulate(const char *settings)
{
    test_use_simulated_driver(true);
    char name[64] = "GTALLY_SIM_";
    char *suffix = name + strlen(name);
    char value[64];
    int length;
    for (; sscanf(settings, " %40[^=]=%63s%n", suffix, value, &length) == 2; settings += length)
        setenv(name, value, 1);
}

void test_use_simulated_amd(const char *generation)
{
    static const struct {
        const char *generation, *device_id, *revision, *compute_units, *sq_max_events;
    } cards[] = {
        {"gfx9", "0x687f", "0xc1", "64", "8"},    {"gfx10", "0x731f", "0xc1", "40", "16"},
        {"gfx103", "0x73bf", "0xc1", "72", "16"}, {"gfx11", "0x744c", "0xc8", "96", "8"},
        {"gfx12", "0x7550", "0xc0", "64", "8"},
    };
    size_t i = 0;
    while (strcmp(cards[i].generation, generation) != 0)
        ck_assert_uint_lt(++i, sizeof cards / sizeof *cards);
    char *blocks;
    ck_assert_int_gt(asprintf(&blocks, TEST_SOURCE_DIR "/plugins/amd/%s/blocks.tsv", generation),
                     0);
    setenv("GTALLY_SIM_AMD_BLOCKS", blocks, 1);
    free(blocks);
    setenv("GTALLY_SIM_VENDOR_ID", "0x1002", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "2", 1);
    setenv("GTALLY_SIM_PERIOD_FS", "10000000", 1);
    setenv("GTALLY_SIM_DEVICE_ID", cards[i].device_id, 1);
    setenv("GTALLY_SIM_AMD_REVISION", cards[i].revision, 1);
    setenv("GTALLY_SIM_AMD_COMPUTE_UNITS", cards[i].compute_units, 1);
    setenv("GTALLY_SIM_AMD_SQ_MAX_EVENTS", cards[i].sq_max_events, 1);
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
