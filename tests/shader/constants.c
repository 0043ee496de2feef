/* Specialization constants of shader files. */
#include "shader/support.h"

#include <stdlib.h>

static void make_tile(void)
{
    test_write_file(
        "tile.comp",
        "#version 450\nlayout(local_size_x_id = 0, local_size_y = 2) in;\n"
        "layout(constant_id = 1) const uint TILE = 256;\n"
        "layout(constant_id = 2) const int SHIFT = -3;\n"
        "layout(constant_id = 3) const float SCALE = 0.5;\n"
        "layout(constant_id = 4) const bool FAST = true;\n"
        "layout(binding = 0) buffer B { float v[]; }; shared float tile[TILE];\n"
        "void main() { uint i = gl_LocalInvocationIndex; tile[uint(v[i])] = v[i + SHIFT] * SCALE;\n"
        "barrier(); if (FAST) v[i] = tile[uint(v[i + 1])]; }\n");
    test_run_ok("glslangValidator --quiet -V tile.comp -o tile.spv");
}

START_TEST(defaults_are_shown)
{
    make_tile();
    test_assert_contains(
        test_run_ok("gputally shader --target vulkan tile.spv").err,
        "their defaults: local_size_x=1, TILE=256, SHIFT=-3, SCALE=0.5, FAST=true;");
    const test_output output =
        test_run_ok("gputally shader --target vulkan --format json tile.spv --constant 0=8 "
                    "--constant local_size_x=32 "
                    "--constant SHIFT=-7 --constant 3=1e3 --constant FAST=false");
    test_assert_contains(output.err, "their defaults: TILE=256;");
    json_t *shader = json_at(test_parse_json(output.out), "shaders/0");
    ck_assert_int_eq(integer_at(shader, "workgroup_size"), 32 * 2);
    ck_assert(json_equal(
        json_at(shader, "constants"),
        test_parse_json(
            "[{\"id\": 0, \"name\": \"local_size_x\", \"value\": \"32\", \"default\": false},"
            "{\"id\": 1, \"name\": \"TILE\", \"value\": \"256\", \"default\": true},"
            "{\"id\": 2, \"name\": \"SHIFT\", \"value\": \"-7\", \"default\": false},"
            "{\"id\": 3, \"name\": \"SCALE\", \"value\": \"1000\", \"default\": false},"
            "{\"id\": 4, \"name\": \"FAST\", \"value\": \"false\", \"default\": false}]")));
}
END_TEST

START_TEST(a_constant_reaches_the_driver)
{
    make_tile();
    json_t *document =
        shader_document("--target gfx103 tile.spv --constant 0=64 --constant TILE=2048");
    ck_assert_int_eq(integer_at(document, "shaders/0/values/code.shared_bytes"), 2048 * 4);
}
END_TEST

/* RDNA 3 has only matrices of 16 by 16. Debian 12's assembler takes their instructions as words. */
START_TEST(a_matrix_that_the_chip_lacks_is_said)
{
    use_new_mesa();
    test_write_file(
        "a.spvasm",
        "OpCapability Shader OpCapability VulkanMemoryModel !0x20011 !6022\n"
        "OpExtension \"SPV_KHR_cooperative_matrix\" OpMemoryModel Logical Vulkan\n"
        "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 64 1 1\n"
        "OpDecorate %side SpecId 7 %void = OpTypeVoid %plain = OpTypeFunction %void\n"
        "%word = OpTypeInt 32 0 %subgroup = OpConstant %word 3 %sums = OpConstant %word 2\n"
        "%side = OpSpecConstant %word 4 %bool = OpTypeBool\n"
        "!0x71168 %matrix %word %subgroup %side %side %sums\n"
        "%main = OpFunction %void None %plain %start = OpLabel OpReturn OpFunctionEnd\n");
    test_run_refused(2, "lacks cooperative matrices of 4 by 4",
                     "spirv-as a.spvasm -o a.spv && gputally shader --target gfx11 a.spv");
    test_run_ok("gputally shader --target gfx11 a.spv --constant 7=16");
}
END_TEST

static const char *const refused[][2] = {
    {"TILES=4", "no shader has such a constant; tile.spv has local_size_x=1, TILE=256"},
    {"TILE", "NAME=VALUE"},
    {"TILE=-1", "a whole number from 0"},
    {"TILE=4294967296", "has 32 bits"},
    {"SHIFT=2147483648", "has 32 bits"},
    {"SCALE=0,5", "such as 0.5"},
    {"FAST=2", "true or false"},
};

START_TEST(a_bad_setting_is_refused)
{
    make_tile();
    const test_output output =
        test_run("gputally shader --target vulkan tile.spv --constant %s", refused[_i][0]);
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, refused[_i][1]);
}
END_TEST

void add_constant_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "constants");
    tcase_add_test(tests, defaults_are_shown);
    tcase_add_test(tests, a_constant_reaches_the_driver);
    if (getenv("GTALLY_TEST_NEW_MESA"))
        tcase_add_test(tests, a_matrix_that_the_chip_lacks_is_said);
    else
        test_skip("cooperative matrices", "GTALLY_TEST_NEW_MESA is not set");
    tcase_add_loop_test(tests, a_bad_setting_is_refused, 0, COUNT_OF(refused));
}
