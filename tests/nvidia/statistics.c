/* Shader profiling through the plugin's ABI, against what an H100 and its driver 580 gave. */
#include "nvidia/cases.h"

#include <dlfcn.h>
#include <gputally/abi/plugin.h>
#include <gputally/abi/shader.h>
#include <sys/param.h>

static const gtally_ext_shader *calls;
static gtally_shader_backend *backend;
static gtally_shader_usage usage;

static void open_backend(void)
{
    static const gtally_host host = {.struct_size = sizeof host};
    static const gtally_adapter_info adapter = {
        .struct_size = sizeof adapter, .vendor_id = 0x10de, .pci_address = "0000:e0:00.0"};
    ck_assert_ptr_nonnull(dlopen(stand_in_path("libnvidia-ml.so.1"), RTLD_NOW));
    const gtally_plugin *plugin = load_plugin();
    const gtally_ext_adapters *adapters = plugin->extension(GTALLY_EXT_ADAPTERS);
    calls = plugin->extension(GTALLY_EXT_SHADER);
    gtally_plugin_instance *instance;
    gtally_source *source;
    gtally_error error;
    ck_assert_int_eq(plugin->create(&host, &instance, &error), GTALLY_OK);
    ck_assert_int_eq(adapters->attach(instance, &adapter, NULL, &source, &error), GTALLY_OK);
    ck_assert_int_eq(calls->open(source, &adapter, &backend, &error), GTALLY_OK);
    memset(&usage, 0xff, sizeof usage);
}

static bool is_shown(const char *name, double value)
{
    return calls->statistic(backend, &(gtally_driver_statistic){name, "", value}, &usage);
}

START_TEST(statistics_become_usage)
{
    ck_assert_str_eq(calls->describe(backend)->family, "sm_90");
    ck_assert(is_shown("Register Count", 17) && is_shown("Shared Memory Size", 19456) &&
              is_shown("Binary Size", 2560) && is_shown("Stack Size", 0));
    ck_assert(usage.vector_registers == 17 && usage.shared_bytes == 19456 &&
              usage.code_bytes == 2560);
    /* For a shader with an array of 1000 words. */
    ck_assert(!is_shown("Local Memory Size", 68719480736));
    ck_assert_uint_eq(usage.scratch_bytes, 32 * 4000);
}

/* Threads, KiB of shared memory, and the groups that sm__warps_active showed an SM to hold. */
static const uint32_t measured[][3] = {{32, 1, 32},  {32, 2, 24},  {32, 3, 16},  {32, 6, 8},
                                       {32, 10, 4},  {128, 2, 16}, {128, 4, 12}, {128, 16, 3},
                                       {128, 19, 2}, {128, 24, 2}, {512, 12, 4}, {512, 15, 3},
                                       {512, 31, 1}, {512, 48, 1}};

START_TEST(a_present_gpu_has_the_shared_memory_that_vulkan_gets)
{
    for (size_t i = 0; i < sizeof measured / sizeof *measured; i++) {
        usage.vector_registers = 17;
        usage.workgroup_size = measured[i][0];
        usage.shared_bytes = measured[i][1] << 10;
        gtally_wave_limits limits;
        gtally_error error;
        ck_assert_int_eq(calls->occupancy(backend, &usage, &limits, &error), GTALLY_OK);
        const uint32_t warps = MIN(limits.by_resource[GTALLY_RESOURCE_SHARED_BYTES],
                                   limits.by_resource[GTALLY_RESOURCE_WORKGROUPS]);
        ck_assert_uint_eq(warps, measured[i][2] * measured[i][0] / 32);
    }
}

void add_statistic_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "statistics");
    tcase_add_checked_fixture(tests, open_backend, NULL);
    tcase_add_test(tests, statistics_become_usage);
    tcase_add_test(tests, a_present_gpu_has_the_shared_memory_that_vulkan_gets);
}
