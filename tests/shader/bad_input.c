/* Each fault is reported for its shader, and the others go on. */
#include "shader/support.h"

#include <stdlib.h>

#define GOOD_SPIRV "glslangValidator --quiet -V " SHADER_DATA "loop.comp -o good.spv"

static const struct {
    const char *preparation;
    const char *arguments;
    const char *cause;
} faults[] = {
    {"head -c 1001 good.spv > bad.spv", "bad.spv", "cut short"},
    {"head -c -4 good.spv > bad.spv", "bad.spv", "invalid SPIR-V"},
    {"head -c -4 good.spv > bad.spv", "--unchecked bad.spv", "invalid SPIR-V"},
    {"spirv-dis good.spv | sed 's/OpFAdd/OpIAdd/' | spirv-as --target-env vulkan1.0 -o bad.spv",
     "bad.spv", "SPIRV-Tools"},
    {": > bad.spv", "bad.spv", "it is empty"},
    {"echo text > bad.spv", "bad.spv", "magic number"},
    {":", "bad.spv", "No such file"},
    {"truncate -s 33M bad.spv", "bad.spv", "limit of 32 MiB"},
    {"spirv-dis good.spv | sed 's/\"main\"/\"other\"/' | spirv-as --target-env vulkan1.0 -o "
     "bad.spv",
     "--entry main bad.spv", "no entry point named main; it has 'other'"},
    {"printf '#version 450\\nvoid main() { x = 1; }' > bad.comp", "bad.comp", "bad.comp:2"},
    {"printf '#version 450\\nvoid main() { gl_Position = vec4(0); }' > bad.vert; "
     "printf '#version 450\\nlayout(location=3) in vec4 c; layout(location=0) out vec4 o; void "
     "main() { o = c; }' > bad.frag",
     "bad.vert bad.frag", "reads location 3, which the vertex shader does not write"},
};

START_TEST(a_bad_file_fails_alone)
{
    test_run_ok(GOOD_SPIRV " && { %s; }", faults[_i].preparation);
    const test_output output =
        test_run("gputally shader --target vulkan --format json %s good.spv", faults[_i].arguments);
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "gputally: bad");
    json_t *document = test_parse_json(output.out);
    test_assert_contains(text_at(document, "shaders/0/problem"), faults[_i].cause);
    ck_assert(json_is_null(json_at(document, "shaders/0/values/code.instructions")));
    ck_assert_int_eq(integer_at(document, "shaders/1/values/code.loops"), 1);
}
END_TEST

START_TEST(damaged_spirv_never_ends_the_command)
{
    enum { COPIES = 150 };
    test_run_ok(GOOD_SPIRV);
    uint32_t words[1024];
    FILE *file = fopen("good.spv", "rb");
    const size_t count = fread(words, sizeof *words, 1024, file);
    fclose(file);
    unsigned seed = 7;
    for (int i = 0; i < COPIES; i++) {
        char name[32];
        snprintf(name, sizeof name, "damaged%d.spv", i);
        uint32_t *word = &words[1 + rand_r(&seed) % (count - 1)];
        const uint32_t flipped = 1U << rand_r(&seed) % (i % 2 ? 6 : 20);
        *word ^= flipped;
        test_write_bytes(name, words, count * sizeof *words);
        *word ^= flipped;
    }
    const test_output output = test_run(
        TEST_MAY_CRASH "gputally shader --target vulkan --unchecked --format json damaged*.spv");
    ck_assert_int_eq(output.status, 2);
    ck_assert_uint_eq(json_array_size(json_at(test_parse_json(output.out), "shaders")), COPIES);
}
END_TEST

START_TEST(a_compiler_may_crash_or_hang)
{
    test_run_ok(GOOD_SPIRV " && for fault in crash hang; do spirv-dis good.spv | sed "
                           "\"s/\\\"sum\\\"/\\\"please_$fault\\\"/\""
                           " | spirv-as --target-env vulkan1.0 -o $fault.spv; done");
    const test_output output =
        test_run("GPUTALLY_MESA='%s/tests/troubled-mesa' gputally shader --target gfx103 -j1 "
                 "--timeout 5s --format json crash.spv hang.spv good.spv",
                 test_build_dir());
    ck_assert_int_eq(output.status, 2);
    json_t *document = test_parse_json(output.out);
    test_assert_contains(text_at(document, "shaders/0/problem"), "crashed (Aborted)");
    test_assert_contains(text_at(document, "shaders/1/problem"), "did not finish within 5 s");
    ck_assert_int_eq(integer_at(document, "shaders/2/values/code.waves"), 16);
}
END_TEST

START_TEST(an_unknown_target_lists_the_known)
{
    const test_output output = test_run("gputally shader --target gfx13 " SHADER_DATA "loop.comp");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "gfx103");
    test_assert_contains(output.err, "vulkan");
}
END_TEST

void add_bad_input_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "bad input");
    tcase_add_loop_test(tests, a_bad_file_fails_alone, 0, sizeof faults / sizeof *faults);
    tcase_add_test(tests, damaged_spirv_never_ends_the_command);
    tcase_add_test(tests, a_compiler_may_crash_or_hang);
    tcase_add_test(tests, an_unknown_target_lists_the_known);
}
