/* Shaders as people keep them: their languages, and SPIR-V that is newer than our libraries. */
#include "shader/support.h"

#include <stdlib.h>

#define EMPTY_KERNEL "[numthreads(8, 1, 1)] void "

static const struct {
    const char *file, *text, *expected;
} sources[] = {
    {"a.comp", "#version 450\n#include \"lib.glsl\"\nvoid main() { twice(1); }\n",
     "a.comp (compute)\n"},
    {"a.glsl", "#version 450\n#pragma shader_stage(fragment)\nvoid main() {}\n",
     "a.glsl (fragment)\n"},
    {"a.glsl", "#version 450\nlayout(local_size_x = 4) in; void main() {}\n", "a.glsl (compute)\n"},
    {"a.vs", "#version 450\n// SV_Target\nvoid main() {}\n", "a.vs (vertex)\n"},
    {"a.frag", "float4 main(float2 uv : UV) : SV_TARGET { return uv.xyxy; }\n",
     "a.frag (fragment)\n"},
    {"mesh.hlsl", "float4 main() : SV_Target { return 1; }\n", "mesh.hlsl (fragment)\n"},
    {"a.txt",
     "RWStructuredBuffer<float> v : register(u0); StructuredBuffer<float> w : register(t0);\n"
     "cbuffer C : register(b0) { float k; }\n" EMPTY_KERNEL "main() { v[0] = w[0] * k; }\n",
     "a.txt (compute)\n"},
    {"a.hlsl",
     "struct V { float4 p : SV_POSITION; float2 uv : UV; };\n"
     "V helper(float4 p) { V v; v.p = p; v.uv = p.xy; return v; }\n"
     "V place(float4 p : P) { return helper(p); }\n"
     "/* float4 old() : SV_Target { */ void paint(V v, out float4 c : SV_Target0) { c = v.uv.xyxy; "
     "}\n" EMPTY_KERNEL "clear() {}\n",
     "a.hlsl (vertex)\na.hlsl (fragment)\na.hlsl:clear (compute)\n"},
    {"a.hlsl", "#include \"v.hlsli\"\nV VSMain() { return (V)0; }\n", "a.hlsl (vertex)\n"},
};

START_TEST(a_source_tells_its_language_and_stages)
{
    test_write_file("lib.glsl", "float twice(float x) { return 2 * x; }\n");
    test_write_file("v.hlsli", "struct V { float4 p : SV_Position; };\n");
    test_write_file(sources[_i].file, sources[_i].text);
    ck_assert_str_eq(shader_names(sources[_i].file), sources[_i].expected);
}
END_TEST

START_TEST(an_include_keeps_the_lines_of_its_file)
{
    test_write_file("lib.glsl", "layout(binding = 0) buffer B { float v; };\n");
    test_write_file("a.comp",
                    "#version 450\n#include \"lib.glsl\"\nvoid main() {\nv = sin(v); }\n");
    json_t *shader = json_at(shader_document("--target vulkan a.comp"), "shaders/0");
    ck_assert_int_eq(integer_at(instruction_with(shader, " Sin "), "location/line"), 4);
}
END_TEST

/* Each saves its input as some editor or tool would. */
static const char *const savers[] = {
    "cat",
    "{ printf '\\357\\273\\277'; cat; }",
    "sed 's/$/\\r/'",
    "tr '\\n' '\\r'",
    "{ cat; printf '\\0'; }",
    "{ cat; printf '\\32'; }",
};

/* One of these comments ends at each place of a word. */
#define COMMENTS "// é\n//  é\n//é\n//é\n// é\n"

static void assert_sine_at(const char *arguments, const char *file, int line, const char *text)
{
    json_t *shader = json_at(shader_document(arguments), "shaders/0");
    json_t *location = json_at(instruction_with(shader, " Sin "), "location");
    json_t *texts = json_at(shader, "sources");
    json_t *source = json_array_get(texts, json_array_size(texts) - 1);
    ck_assert_str_eq(text_at(location, "file"), file);
    ck_assert_str_eq(text_at(source, "name"), file);
    ck_assert_int_eq(integer_at(location, "line"), line);
    const char *at = text_at(source, "text");
    ck_assert_ptr_null(strstr(at, "\ufffd"));
    while (--line)
        ck_assert_ptr_nonnull(at = strchr(at + 1, '\n'));
    ck_assert_mem_eq(at + 1, text, strlen(text));
}

START_TEST(a_source_keeps_its_name_and_lines_however_it_is_saved)
{
    test_write_file("glsl", "#version 450\n" COMMENTS
                            "layout(binding = 0) buffer B { float v; }; void main() {\n"
                            "v = sin(v); } // é\n");
    test_write_file("hlsl", COMMENTS "RWStructuredBuffer<float> v;\n" EMPTY_KERNEL "clear() {\n"
                                     "v[0] = sin(v[0]); }\n");
    test_run_ok("glslangValidator -V -S comp glsl && spirv-dis comp.spv -o text && "
                "%1$s <glsl >é.comp && %1$s <hlsl >a.hlsl && %1$s <text >a.spvasm",
                savers[_i]);
    assert_sine_at("--target vulkan é.comp", "é.comp", 8, "v = sin(v); } // é");
    assert_sine_at("--target vulkan a.hlsl", "a.hlsl", 8, "v[0] = sin");
    ck_assert_str_eq(shader_names("a.spvasm"), "a.spvasm (compute)\n");
}
END_TEST

/* The header is too long for one instruction, and -I has another of its name. */
START_TEST(an_include_is_the_same_however_its_includer_is_saved)
{
    test_write_file("glsl", "#version 450\n#include \"lib.glsl\"\n"
                            "layout(binding = 0) buffer B { float v; };\n"
                            "void main() { v = f(v); }\n");
    test_run_ok("mkdir prøjé other && %s <glsl >prøjé/a.comp && "
                "echo 'float f(float x) { return x; }' >other/lib.glsl && "
                "{ yes '// éé' | head -n 40000; printf '" COMMENTS
                "float f(float x) { return sin(x); }\n'; } >prøjé/lib.glsl",
                savers[_i]);
    assert_sine_at("--target vulkan -I other prøjé/a.comp", "prøjé/lib.glsl", 40006,
                   "float f(float x)");
}
END_TEST

static const struct {
    const char *text, *expected;
} faults[] = {
    {"\xef\xbb\xbf#version 450\nvoid main() { x; }\n", "it: a.frag:2: 'x' : undeclared"},
    {"#version 450\n#include \"none.glsl\"\nvoid main() {}\n", "give its folder with -I"},
    {"#version 450\n#include \"marked.glsl\"\nvoid main() {}\n", "with no byte-order mark"},
    {"#version 330\nout vec4 c; void main() { c = vec4(1); }\n", "written for OpenGL"},
    {"#version 450\nuniform float k; void main() {}\n", "written for OpenGL"},
};

START_TEST(a_fault_in_a_source_has_its_place_and_remedy)
{
    test_write_file("marked.glsl", "\xef\xbb\xbf"
                                   "float f();\n");
    test_write_file("a.frag", faults[_i].text);
    const char *said = test_run_ok("! gputally shader --target vulkan a.frag").err;
    test_assert_contains(said, faults[_i].expected);
    ck_assert_ptr_null(strstr(said, "entry point"));
}
END_TEST

/* glslang writes SPIR-V 1.0 here, whose entry point lists no buffers. */
START_TEST(text_gives_what_its_binary_does)
{
    test_run_ok("glslangValidator --quiet -V " SHADER_DATA
                "loop.comp -o a.spv && spirv-dis a.spv -o b.spvasm && spirv-dis --no-header a.spv "
                "-o c.txt");
    json_t *document = shader_document("--target vulkan a.spv b.spvasm c.txt");
    ck_assert(
        json_equal(json_at(document, "shaders/0/values"), json_at(document, "shaders/1/values")));
    ck_assert(
        json_equal(json_at(document, "shaders/0/values"), json_at(document, "shaders/2/values")));
}
END_TEST

/* These stand for compilers that Debian lacks: each notes its words, and writes a module. */
static const struct {
    const char *program, *output_option, *file, *words, *front_end;
} stand_ins[] = {
    {"dxc", "-Fo", "a.hlsl", "-T cs_6_6 -E main", "DXC 1.8"},
    {"slangc", "-o", "a.slang", "-entry main -stage compute", "Slang 1.8"},
};

START_TEST(dxc_and_slang_are_used_where_installed)
{
    test_write_file(stand_ins[_i].file, "[shader(\"compute\")] " EMPTY_KERNEL "main() {}\n");
    test_run_ok("glslangValidator --quiet -V " SHADER_DATA
                "loop.comp -o made && printf '%%s\\n' '#!/bin/sh' "
                "'[ $# = 1 ] && echo version: 1.8 && exit' 'echo \"$@\" >words' "
                "'until [ \"$1\" = %2$s ]; do shift; done; cp made \"$2\"' >%1$s && chmod +x %1$s",
                stand_ins[_i].program, stand_ins[_i].output_option);
    json_t *document = test_parse_json(
        test_run_ok("PATH=$PWD:$PATH gputally shader --target vulkan --format json -DN=2 %s",
                    stand_ins[_i].file)
            .out);
    ck_assert_str_eq(text_at(document, "shaders/0/front_end"), stand_ins[_i].front_end);
    ck_assert_int_eq(integer_at(document, "shaders/0/values/code.loops"), 1);
    test_assert_contains(test_read_file("words"), stand_ins[_i].words);
    test_assert_contains(test_read_file("words"), "-DN=2");
}
END_TEST

START_TEST(a_missing_compiler_is_named)
{
    test_write_file("a.slang", "[shader(\"compute\")] " EMPTY_KERNEL "main() {}\n");
    test_run_refused(2, "it is Slang, which needs slangc",
                     "g=$(command -v gputally); PATH=/none $g shader --target vulkan a.slang");
}
END_TEST

/* Debian 12's assembler takes newer instructions as words, after one that can take no more. */
static const struct {
    const char *declarations, *types, *code;
} newer[] = {
    /* A cooperative matrix of 16 by 16, and its length. */
    {"!0x20011 !6022 OpExtension \"SPV_KHR_cooperative_matrix\"",
     "!0x71168 %matrix %word %c3 %c16 %c16 %c0", "!0x4116c %word %length %matrix"},
    /* OpTypeFloat with an encoding. */
    {"!0x20011 !5116 OpExtension \"SPV_KHR_bfloat16\"", "!0x40016 %brain !16 !0",
     "%x = OpUndef %word"},
    {"!0x20011 !4473 OpExtension \"SPV_KHR_untyped_pointers\"",
     "!0x31141 %any !4 !0x51142 %any %shared !4 %word", "%x = OpLoad %word %shared"},
    /* Of no SPIR-V yet: a capability, a type and an instruction; and a rule that is lifted. */
    {"!0x20011 !60000", "!0x2ea61 %future", "!0x4ea62 %word %x %c3"},
    {"OpExtension \"SPV_KHR_lifts_a_rule\"", "", "%x = OpFAdd %word %c3 %c3"},
};

START_TEST(newer_spirv_is_not_refused)
{
    FILE *text = fopen("a.spvasm", "w");
    fprintf(text,
            "OpCapability Shader %s OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %%main "
            "\"main\"\n"
            "OpExecutionMode %%main LocalSize 8 4 2 %%void = OpTypeVoid %%plain = OpTypeFunction "
            "%%void\n"
            "%%word = OpTypeInt 32 0 %%c0 = OpConstant %%word 0 %%c3 = OpConstant %%word 3 %%c16 = "
            "OpConstant %%word 16\n"
            "%%bool = OpTypeBool %s %%main = OpFunction %%void None %%plain %%start = OpLabel "
            "OpNoLine %s OpReturn OpFunctionEnd\n",
            newer[_i].declarations, newer[_i].types, newer[_i].code);
    fclose(text);
    test_run_ok("spirv-as --target-env vulkan1.1 a.spvasm -o a.spv");
    json_t *shader = json_at(shader_document("--target vulkan a.spv"), "shaders/0");
    ck_assert_int_eq(integer_at(shader, "values/code.instructions"), 2);
    ck_assert_int_eq(integer_at(shader, "workgroup_size"), 8 * 4 * 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-inputs");
    TCase *tests = test_add_case(suite, "languages");
    tcase_add_loop_test(tests, a_source_tells_its_language_and_stages, 0, COUNT_OF(sources));
    tcase_add_test(tests, an_include_keeps_the_lines_of_its_file);
    tcase_add_loop_test(tests, a_source_keeps_its_name_and_lines_however_it_is_saved, 0,
                        COUNT_OF(savers));
    tcase_add_loop_test(tests, an_include_is_the_same_however_its_includer_is_saved, 0, 2);
    tcase_add_loop_test(tests, a_fault_in_a_source_has_its_place_and_remedy, 0, COUNT_OF(faults));
    tcase_add_test(tests, text_gives_what_its_binary_does);
    tcase_add_loop_test(tests, dxc_and_slang_are_used_where_installed, 0, COUNT_OF(stand_ins));
    tcase_add_test(tests, a_missing_compiler_is_named);
    tcase_add_loop_test(tests, newer_spirv_is_not_refused, 0, COUNT_OF(newer));
    add_pairing_tests(suite);
    add_constant_tests(suite);
    add_fossilize_tests(suite);
    return suite;
}
