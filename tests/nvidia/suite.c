/* The NVIDIA plugin with no GPU. gpu/verify.py checks it on one. */
#include "nvidia/cases.h"
#include "simulated/use.h"

#include <dlfcn.h>
#include <stdio.h>

char *stand_in_path(const char *name)
{
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s/tests/nvidia-stand-ins/%s", test_build_dir(), name), 0);
    return path;
}

const gtally_plugin *load_plugin(void)
{
    void *library = dlopen(stand_in_path("../../lib/gputally/plugins/nvidia.so"), RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    return dlsym(library, "gtally_plugin_entry");
}

void use_stand_ins(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_VENDOR_ID", "0x10de", 1);
    setenv("GTALLY_SIM_DRIVER_ID", "4", 1);
    setenv("LD_LIBRARY_PATH", stand_in_path(""), 1);
    setenv("GPUTALLY_CUPTI", stand_in_path("libcupti.so.1"), 1);
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s:%s", stand_in_path(""), getenv("PATH")), 0);
    setenv("PATH", path, 1);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("nvidia");
    test_skip_without_gpu("tests/nvidia/gpu/verify.py");
    add_attaching_tests(suite);
    add_fault_tests(suite);
    add_sensor_tests(suite);
    add_process_tests(suite);
    add_statistic_tests(suite);
    if (!*CUPTI_LIBRARY) {
        test_skip("the checks against NVIDIA's headers, and those that need CUPTI's catalog",
                  "build with CUDA_PATH set to the CUDA toolkit 13.0 or 13.1");
        return suite;
    }
    setenv("GPUTALLY_CUPTI", CUPTI_LIBRARY, 1);
    add_declaration_tests(suite);
    add_catalog_tests(suite);
    add_sampling_tests(suite);
    return suite;
}
