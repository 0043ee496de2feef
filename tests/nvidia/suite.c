/* The NVIDIA plugin with no GPU. gpu/verify.py checks it on one. */
#include "nvidia/cases.h"

#include <dlfcn.h>

const gtally_plugin *load_plugin(void)
{
    void *library = dlopen(stand_in_path("../../lib/gputally/plugins/nvidia.so"), RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    return dlsym(library, "gtally_plugin_entry");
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
