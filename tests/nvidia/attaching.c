/* Which adapters the plugin takes, and how it finds one with no PCI address. */
#include "nvidia/cases.h"

#include <dlfcn.h>
#include <gputally/abi/counters.h>
#include <gputally/abi/plugin.h>

static const gtally_plugin *plugin;
static gtally_source *source;
static gtally_error error;

static gtally_status attach(const gtally_adapter_info *adapter, const gtally_vulkan_adapter *vulkan)
{
    plugin = load_plugin();
    const gtally_ext_adapters *adapters = plugin->extension(GTALLY_EXT_ADAPTERS);
    static const gtally_host host = {.struct_size = sizeof host};
    gtally_plugin_instance *instance;
    ck_assert_int_eq(plugin->create(&host, &instance, &error), GTALLY_OK);
    return adapters->attach(instance, adapter, vulkan, &source, &error);
}

START_TEST(another_vulkan_driver_is_told_what_it_lacks)
{
    const gtally_adapter_info adapter = {.vendor_id = 0x10de, .driver_id = VK_DRIVER_ID_MESA_DOZEN};
    ck_assert_int_eq(attach(&adapter, &(gtally_vulkan_adapter){0}), GTALLY_ERROR_UNSUPPORTED);
    test_assert_contains(error.message, "NVIDIA's own Vulkan driver");
}

/* Only the catalog of a GPU that was found knows units. */
START_TEST(an_integrated_gpu_is_found_by_its_uuid)
{
    ck_assert_ptr_nonnull(dlopen(stand_in_path("libcuda.so.1"), RTLD_NOW));
    setenv("GPUTALLY_CUPTI", stand_in_path("libcupti.so.1"), 1);
    const gtally_adapter_info adapter = {
        .vendor_id = 0x10de, .uuid = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 + _i}};
    ck_assert_int_eq(attach(&adapter, NULL), GTALLY_OK);
    const gtally_ext_counters *counters = plugin->extension(GTALLY_EXT_COUNTERS);
    ck_assert_str_eq(counters->find_counter(source, "dram__bytes.sum")->unit, _i ? "" : "bytes");
}

void add_attaching_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "attaching");
    tcase_add_test(tests, another_vulkan_driver_is_told_what_it_lacks);
    if (*CUPTI_LIBRARY)
        tcase_add_loop_test(tests, an_integrated_gpu_is_found_by_its_uuid, 0, 2);
}
