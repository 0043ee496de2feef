/* Short names for kernels. The symbols are those of real programs, PyTorch's among them. */
#include "cuda/program/kernel_name.h"
#include "nvidia/cuda/cases.h"

#include <stdio.h>

static const struct {
    const char *symbol;
    const char *stem;
    const char *first_qualifiers;
} kernels[] = {
    {"nvjet_sm90_tst_32x64_64x16_4x2_h_bz_NTN", "nvjet_sm90_tst_32x64_64x16_4x2_h_bz_NTN", ""},
    {"_Z5shareILi19EEvPf", "share", "19 float "},
    {"_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_15CUDAFunctor_"
     "addIfEESt5arrayIPcLm3EEEEvi"
     "T0_T1_",
     "vectorized_elementwise_kernel<CUDAFunctor_add>", "CUDAFunctor_add float 4,3 "},
    {"_ZN7cutlass7Kernel2I41cutlass_80_simt_sgemm_64x64_8x5_nt_align1EEvNT_6ParamsE",
     "Kernel2<cutlass_80_simt_sgemm_64x64_8x5_nt_align1>", "cutlass_80"},
    {"_ZN12_GLOBAL__N_14scanEPd", "scan", "double "},
    {"_Zno_symbol", "", ""},
    {"", "", ""},
};

static char *join(const kernel_name *name)
{
    char *text;
    FILE *stream = open_memstream(&text, &(size_t){0});
    for (const char *const *each = name->qualifiers; *each; each++)
        fprintf(stream, "%s ", *each);
    fclose(stream);
    return text;
}

START_TEST(the_stem_says_what_the_kernel_does)
{
    kernel_name name;
    ck_assert(kernel_name_make(kernels[_i].symbol, &name));
    ck_assert_str_eq(name.stem, *kernels[_i].stem ? kernels[_i].stem : kernels[_i].symbol);
    const char *expected = kernels[_i].first_qualifiers;
    ck_assert_msg(strncmp(join(&name), expected, strlen(expected)) == 0, "%s", join(&name));
    kernel_name_release(&name);
}

START_TEST(a_symbol_too_long_to_demangle_is_read_all_the_same)
{
    char symbol[4096];
    char *end = stpcpy(symbol, "_ZN7cutlass13device_kernelIN5flash12FlashAttnFwdILi128E");
    for (int i = 0; i < 200; i++)
        end = stpcpy(end, "NS_5ShapeE");
    stpcpy(end, "Lb1EEEEEvNT_6ParamsE");
    kernel_name name;
    ck_assert(kernel_name_make(symbol, &name));
    ck_assert_str_eq(name.stem, "device_kernel<FlashAttnFwd>");
    test_assert_contains(join(&name), "128,1 ");
    kernel_name_release(&name);
}

/* Seeded. The sanitizers see what a wrong length would do. */
START_TEST(any_symbol_gets_a_name)
{
    unsigned seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        char *symbol = strdup(kernels[1 + trial % 4].symbol);
        const size_t length = strlen(symbol);
        for (int change = 0; change < 3; change++)
            symbol[(size_t)rand_r(&seed) % length] = "0199ILSTN_E<>()#"[rand_r(&seed) % 16];
        symbol[1 + (size_t)rand_r(&seed) % length] = '\0';
        kernel_name name;
        ck_assert(kernel_name_make(symbol, &name) && *name.stem);
        kernel_name_release(&name);
        free(symbol);
    }
}

void add_name_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "names");
    tcase_add_loop_test(tests, the_stem_says_what_the_kernel_does, 0, COUNT_OF(kernels));
    tcase_add_test(tests, a_symbol_too_long_to_demangle_is_read_all_the_same);
    tcase_add_test(tests, any_symbol_gets_a_name);
}
