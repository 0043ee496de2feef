/* The CUDA plugin with no GPU. ../gpu/verify_cuda.py checks it on one. */
#include "nvidia/cuda/cases.h"

static void drop_vulkan(void)
{
    setenv("VK_DRIVER_FILES", "/dev/null", 1);
    setenv("VK_ICD_FILENAMES", "/dev/null", 1);
}

TCase *add_cuda_case(Suite *suite, const char *name)
{
    TCase *tests = test_add_case(suite, name);
    tcase_add_checked_fixture(tests, use_stand_ins, NULL);
    tcase_add_checked_fixture(tests, drop_vulkan, NULL);
    return tests;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("cuda");
    test_skip_without_gpu("tests/nvidia/gpu/verify_cuda.py");
    add_name_tests(suite);
    add_event_tests(suite);
    add_mishap_tests(suite);
    if (!*CUPTI_LIBRARY) {
        test_skip("the tests that need NVTX's headers or CUPTI's catalog",
                  "build with CUDA_PATH set to the CUDA toolkit 13.0 or 13.1");
        return suite;
    }
    add_label_tests(suite);
    add_isolation_tests(suite);
    return suite;
}
