/* The analysis, on SPIR-V whose answers are worked out by hand; and the forms of input. */
#include "shader/support.h"

/* Two nested loops. %vector is live across both, and %i across the inner one. */
static const char nested_loops[] =
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"\n"
    "OpExecutionMode %main LocalSize 8 4 2\n"
    "OpName %i \"i\" OpName %j \"j\" OpName %vector \"vector\" OpName %next_i \"next_i\"\n"
    "%void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1 %bool = OpTypeBool\n"
    "%v4 = OpTypeVector %int 4 %zero = OpConstant %int 0 %one = OpConstant %int 1\n"
    "%main = OpFunction %void None %fn %entry = OpLabel\n"
    "%vector = OpCompositeConstruct %v4 %one %one %one %one OpBranch %outer\n"
    "%outer = OpLabel %i = OpPhi %int %zero %entry %next_i %latch\n"
    "OpLoopMerge %end %latch None OpBranch %inner\n"
    "%inner = OpLabel %j = OpPhi %int %zero %outer %next_j %inner\n"
    "%next_j = OpISub %int %j %one %more = OpSGreaterThan %bool %next_j %i\n"
    "OpLoopMerge %after %inner None OpBranchConditional %more %inner %after\n"
    "%after = OpLabel OpBranch %latch\n"
    "%latch = OpLabel %next_i = OpIAdd %int %i %one %again = OpSLessThan %bool %next_i %one\n"
    "OpBranchConditional %again %outer %end\n"
    "%end = OpLabel %last = OpCompositeExtract %int %vector 0 OpReturn OpFunctionEnd\n"
    "%unused = OpFunction %void None %fn %start = OpLabel OpReturn OpFunctionEnd\n";

START_TEST(finds_loops_live_values_and_dependencies)
{
    test_write_file("a.spvasm", nested_loops);
    test_run_ok("spirv-as --target-env vulkan1.0 a.spvasm -o a.spv");
    json_t *shader = json_at(shader_document("--target vulkan a.spv"), "shaders/0");
    ck_assert_int_eq(integer_at(shader, "workgroup_size"), 64);
    ck_assert_uint_eq(json_array_size(json_at(shader, "blocks")), 6);
    ck_assert_int_eq(integer_at(shader, "values/code.instructions"), 14);
    ck_assert_int_eq(integer_at(shader, "values/code.branches"), 5);
    ck_assert_int_eq(integer_at(shader, "mix/arithmetic"), 2);
    ck_assert(json_equal(json_at(shader, "loops"),
                         test_parse_json("[{\"header\": 1, \"parent\": null, \"depth\": 1,"
                                         "  \"block_count\": 4, \"instruction_count\": 12},"
                                         " {\"header\": 2, \"parent\": 0, \"depth\": 2,"
                                         "  \"block_count\": 1, \"instruction_count\": 5}]")));
    /* Four words of %vector, then %i, %next_j and %more. */
    ck_assert_int_eq(integer_at(instruction_with(shader, "OpSGreaterThan"), "live/0"), 7);
    ck_assert_int_eq(integer_at(shader, "values/code.live_registers"), 7);
    ck_assert_int_eq(integer_at(instruction_with(shader, "OpReturn"), "live/0"), 0);
    ck_assert_int_eq(integer_at(instruction_with(shader, "%i = OpPhi"), "waits_for/0/instruction"),
                     index_of_instruction(shader, "%next_i = "));
    ck_assert(json_is_null(json_at(shader, "values/code.spills")));
    ck_assert(json_is_null(json_at(shader, "occupancy/waves")));
}
END_TEST

/* Language 10 is WGSL, which Debian 12's SPIRV-Tools does not know. */
START_TEST(lists_a_module_from_a_newer_language)
{
    test_write_file("a.spvasm", nested_loops);
    test_run_ok("sed -i 's/OpName %%i /!0x30003 !10 !100 &/' a.spvasm && "
                "spirv-as --target-env vulkan1.0 a.spvasm -o a.spv");
    json_t *shader = json_at(shader_document("--target vulkan a.spv"), "shaders/0");
    ck_assert_int_eq(integer_at(shader, "values/code.instructions"), 14);
}
END_TEST

START_TEST(gives_source_lines_and_both_kinds_of_table)
{
    json_t *used = shader_document("--target vulkan " SHADER_DATA "loop.comp");
    json_t *shader = json_at(used, "shaders/0");
    ck_assert_int_eq(integer_at(instruction_with(shader, " Sin "), "location/line"), 9);
    ck_assert_str_eq(text_at(shader, "sources/0/text"), test_read_file(SHADER_DATA "loop.comp"));
    json_t *all = shader_document("--target vulkan --tables all " SHADER_DATA "loop.comp");
    ck_assert_uint_lt(json_array_size(json_at(used, "instruction_types")), 30);
    ck_assert_uint_gt(json_array_size(json_at(all, "instruction_types")), 400);
    ck_assert_uint_eq(json_array_size(json_at(used, "branch_types")), 3);
}
END_TEST

START_TEST(reads_source_as_editors_save_it)
{
    test_run_ok("sed 's/$/\\r/' " SHADER_DATA "loop.comp > crlf.comp && "
                "{ printf '\\357\\273\\277'; cat crlf.comp; } > marked.comp && cp " SHADER_DATA
                "loop.comp .");
    json_t *document = shader_document("--target vulkan loop.comp crlf.comp marked.comp");
    ck_assert(
        json_equal(json_at(document, "shaders/0/values"), json_at(document, "shaders/1/values")));
    ck_assert(
        json_equal(json_at(document, "shaders/0/values"), json_at(document, "shaders/2/values")));
}
END_TEST

START_TEST(compiles_hlsl_and_pairs_stages_by_name)
{
    test_write_file(
        "tint.frag.hlsl",
        "Texture2D image : register(t0); SamplerState near : register(s0);\n"
        "cbuffer Tint : register(b0) { float4 tint; };\n"
        "float4 main(float2 uv : UV) : SV_Target { return image.Sample(near, uv) * tint; }\n");
    test_write_file(
        "flat.vert",
        "#version 450\nlayout(location = 0) in vec4 p; layout(location = 0) out vec4 c;\n"
        "void main() { gl_Position = p; c = p * SCALE; }\n");
    test_write_file(
        "flat.frag",
        "#version 450\nlayout(location = 0) in vec4 c; layout(location = 0) out vec4 o;\n"
        "void main() { o = c; }\n");
    json_t *document =
        shader_document("--target gfx103 -DSCALE=3 flat.vert tint.frag.hlsl flat.frag");
    ck_assert_uint_eq(json_array_size(json_at(document, "shaders")), 3);
    ck_assert_str_eq(text_at(document, "shaders/1/name"), "flat");
    ck_assert_str_eq(text_at(document, "shaders/1/stage"), "fragment");
    ck_assert_int_eq(integer_at(document, "shaders/2/mix/vmem_sample"), 1);
    /* The made-up vertex shader must keep the compiler from folding the input. */
    ck_assert_int_eq(integer_at(document, "shaders/2/mix/interp"), 4);
}
END_TEST

void add_spirv_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "spirv");
    tcase_add_test(tests, finds_loops_live_values_and_dependencies);
    tcase_add_test(tests, lists_a_module_from_a_newer_language);
    tcase_add_test(tests, gives_source_lines_and_both_kinds_of_table);
    tcase_add_test(tests, reads_source_as_editors_save_it);
    tcase_add_test(tests, compiles_hlsl_and_pairs_stages_by_name);
}
