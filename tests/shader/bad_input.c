/* Each fault is reported for its shader, and the others go on. */
#include "shader/support.h"
#include "support/drivers.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define GOOD_SPIRV "glslangValidator --quiet -V " SHADER_DATA "loop.comp -o good.spv"

static const struct {
    const char *preparation;
    const char *arguments;
    const char *cause;
} faults[] = {
    {"head -c 1001 good.spv > bad.spv", "bad.spv", "cut short"},
    {"head -c -4 good.spv > bad.spv", "bad.spv", "invalid SPIR-V"},
    {"head -c -4 good.spv > bad.spv", "--unchecked bad.spv", "invalid SPIR-V"},
    {"spirv-dis good.spv | sed 's/OpFAdd/OpIAdd/' | spirv-as - --target-env vulkan1.0 -o bad.spv",
     "bad.spv", "SPIRV-Tools"},
    {"mkdir bad; echo text > bad/README", "bad", "has no shaders"},
    {"mkdir bad; echo 'float f() { return 1; }' > bad/lib.glsl", "bad", "no file in this folder"},
    {":", "'bad*.frag'", "no file matches"},
    {"printf 'GFXR\\0\\0' > bad.gfxr; truncate -s 40M bad.gfxr", "bad.gfxr",
     "GFXReconstruct capture"},
    {"printf 'DXBC\\0\\1' > bad.spv", "bad.spv", "DXBC or DXIL"},
    {"echo 'version https://git-lfs.github.com/spec/v1' > bad.spv", "bad.spv", "Git LFS"},
    {"echo '#version 450' | iconv -t UTF-16 > bad.comp", "bad.comp", "UTF-16"},
    {"echo '@compute fn main() {}' > bad.wgsl", "bad.wgsl", "it is WGSL"},
    {"echo 'Some words.' > bad.md", "bad.md", "does not look like GLSL"},
    {"echo 'float f() { return 1; }' > bad.glsl", "bad.glsl", "that shaders include"},
    {"echo 'void main() {}' > bad.glsl", "bad.glsl", "gives its stage"},
    {"printf '\\201FOSSILIZEDB\\0\\0\\0\\6' > bad.foz", "bad.foz", "with no pipelines"},
    {"printf '\\201FOSSILIZEDB\\0\\0\\0\\7' > bad.foz", "bad.foz", "of version 7"},
    {": > bad.spv", "bad.spv", "it is empty"},
    {"echo text > bad.spv", "bad.spv", "magic number"},
    {":", "bad.spv", "No such file"},
    {"truncate -s 33M bad.spv", "bad.spv", "limit of 32 MiB"},
    {"spirv-dis good.spv | sed 's/\"main\"/\"other\"/' | spirv-as - --target-env vulkan1.0 -o "
     "bad.spv",
     "--entry main bad.spv", "no entry point named main; it has 'other'"},
    {"printf '#version 450\\nvoid main() { x = 1; }' > bad.comp", "bad.comp", "bad.comp:2"},
    {"printf '#version 450\\nvoid main() { gl_Position = vec4(0); }' > bad.vert; "
     "printf '#version 450\\nlayout(location=3) in vec4 c; layout(location=0) out vec4 o; void "
     "main() { o = c; }' > bad.frag",
     "bad.vert+bad.frag", "reads location 3, which the vertex shader does not write"},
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
                           " | spirv-as - --target-env vulkan1.0 -o $fault.spv; done");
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

/* The host's stdin is closed too, so that our own descriptors get the lowest numbers. */
START_TEST(the_compiler_inherits_no_signal_or_descriptor)
{
    enum { KEPT_OPEN = 40 };
    test_run_ok(GOOD_SPIRV);
    struct stat file;
    ck_assert_int_eq(stat("good.spv", &file), 0);
    const gtally_pipeline_stage stage = {.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                         .entry = "main",
                                         .spirv = (const void *)test_read_file("good.spv"),
                                         .spirv_bytes = file.st_size};
    const gtally_pipeline pipeline = {
        .struct_size = sizeof pipeline, .name = "good", .stages = &stage, .stage_count = 1};
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGHUP, SIG_IGN);
    ck_assert_int_eq(dup2(open("good.spv", O_RDONLY), KEPT_OPEN), KEPT_OPEN);
    close(STDIN_FILENO);
    gtally_shader_profile *profile = open_profile("vulkan");
    ck_assert_int_eq(gtally_shader_profile_add(profile, &pipeline, 1, NULL), GTALLY_OK);
    ck_assert_ptr_null(gtally_shader_profile_shader(profile, 0)->problem);

    const char *child =
        test_run_ok("cd /proc; grep -hs '^[0-9]* (gputally-compil) . %d ' [0-9]*/stat | "
                    "awk '{printf $1}'",
                    getpid())
            .out;
    ck_assert_str_eq(test_run_ok("ls /proc/%s/fd", child).out, "0\n1\n2\n3\n");
    const char *status = test_run_ok("cat /proc/%s/status", child).out;
    /* The signals from 32 on are the C library's own. */
    ck_assert_uint_eq(strtoull(strstr(status, "SigBlk:") + 7, NULL, 16) & INT32_MAX, 0);
    ck_assert_uint_eq(strtoull(strstr(status, "SigIgn:") + 7, NULL, 16) & INT32_MAX, 0);
    gtally_shader_profile_destroy(profile);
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
    if (test_has_mesa_22("a compiler that crashes or hangs"))
        tcase_add_test(tests, a_compiler_may_crash_or_hang);
    tcase_add_test(tests, the_compiler_inherits_no_signal_or_descriptor);
    tcase_add_test(tests, an_unknown_target_lists_the_known);
}
