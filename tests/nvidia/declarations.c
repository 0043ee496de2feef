/* The plugin's own declarations of CUDA, CUPTI and NVML, against NVIDIA's headers. */
#include "nvidia/cases.h"

static test_output compile_after(const char *edit)
{
    return test_run("mkdir vendor && sed '%s' '%s' >vendor/declarations.def && "
                    "cc -fsyntax-only -Werror -I. " NVIDIA_INCLUDES " '%s'",
                    edit, TEST_SOURCE_DIR "/plugins/nvidia/vendor/declarations.def",
                    TEST_SOURCE_DIR "/tests/nvidia/against_headers.c");
}

START_TEST(every_declaration_agrees)
{
    const test_output output = compile_after("");
    ck_assert_msg(output.status == 0, "%.3000s", output.err);
}

static const char *const mistakes[][2] = {
    {"s/int, CUdevice/long, CUdevice/", "differs: CUdevice"},
    {"s/BUSY, 26/BUSY, 27/", "differs: CUPTI_ERROR_HARDWARE_BUSY"},
    {"s/uint32_t, maxSamples/uint64_t, maxSamples/", "differs: maxSamples"},
    {"s/startTimestamp\\(.*\\)endTimestamp/endTimestamp\\1startTimestamp/", "differs: endTime"},
    {"s/ FIELD(char.32., busId)//", "differs: nvmlPciInfo_t"},
    /* Only its STRUCT_SIZE changes: the field is where there would be padding. */
    {"s/ FIELD(uint8_t, overflow)//", "differs: CUpti_PmSampling_DecodeData_Params"},
    {"s/Start, PmSampling_Start/Start, PmSampling_Stop/", "differs: cuptiPmSamplingStart"},
};

START_TEST(a_mistake_is_named)
{
    const test_output output = compile_after(mistakes[_i][0]);
    ck_assert_int_ne(output.status, 0);
    test_assert_contains(output.err, mistakes[_i][1]);
}

void add_declaration_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "declarations");
    tcase_add_test(tests, every_declaration_agrees);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, COUNT_OF(mistakes));
}
