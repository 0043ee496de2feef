/* Folders and globs; which files are one shader, and which make a pipeline. */
#include "shader/support.h"

/* The fragment shader reads the location that the vertex shader writes, and `far` another. */
static void make_stages(void)
{
    test_write_file(
        "vert", "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }\n");
    test_write_file("frag", "#version 450\nlayout(location = 0) in vec4 c; layout(location = 0) "
                            "out vec4 o; void main() { o = c; }\n");
    test_run_ok("sed 's/0) in/3) in/' frag >far && mkdir -p s/deep s/.hidden");
}

static const struct {
    const char *preparation, *arguments, *expected;
} cases[] = {
    {"cp vert s/a.vert; cp frag s/deep/a.frag; cp frag s/.hidden/a.frag; ln -s .. s/deep/up; echo "
     "text >s/README.md; "
     "printf '#version 450\\nfloat f();' >s/lib.glsl",
     "s", "s/a.vert (vertex)\ns/deep/a.frag (fragment)\n"},
    {"cp vert s/a.vert; cp frag s/a.frag; cp frag s/deep/b.frag", "'s/**/*.frag'",
     "s/a.frag (fragment)\ns/deep/b.frag (fragment)\n"},
    {"cp vert s/a.vert; cp frag s/a.frag", "s --stage frag", "s/a.frag (fragment)\n"},
    {"cp vert s/a.vert; cp frag s/a.frag", "s/a.vert 's/*' ./s/a.frag",
     "s/a (vertex)\ns/a (fragment)\n"},
    {"cp vert a.vert; cp frag b.frag", "a.vert b.frag", "a.vert (vertex)\nb.frag (fragment)\n"},
    {"cp vert a.vert; cp frag c++.frag", "a.vert+c++.frag",
     "a.vert+c++.frag (vertex)\na.vert+c++.frag (fragment)\n"},
    {"cp vert a.vert; cp far a.frag", "a.vert a.frag", "a.vert (vertex)\na.frag (fragment)\n"},
    {"cp vert a.vert; cp frag a.frag; cp frag a.low.frag", "a.*",
     "a.low.frag (fragment)\na (vertex)\na (fragment)\n"},
    {"cp vert lit_vs.glsl; cp frag lit_ps.glsl", "lit_*", "lit (vertex)\nlit (fragment)\n"},
    {"for s in vert frag; do glslangValidator -V -S $s $s; done", "*.spv",
     "vert.spv+frag.spv (vertex)\nvert.spv+frag.spv (fragment)\n"},
    {"for s in vert frag; do cp $s s/a.$s; glslangValidator -V s/a.$s -o s/a.$s.spv; done", "s",
     "s/a (vertex)\ns/a (fragment)\n"},
    {"cp frag s/a.frag; glslangValidator -V s/a.frag -o s/a.spv", "s/a.*", "s/a.spv (fragment)\n"},
    {"cp frag s/a.frag; glslangValidator -V s/a.frag -o s/a.spv", "-DN s/a.*",
     "s/a.frag (fragment)\n"},
    {"cp frag s/a.frag; glslangValidator -V -S vert vert -o s/a.spv", "s",
     "s/a (vertex)\ns/a (fragment)\n"},
};

START_TEST(files_are_found_and_paired_by_name)
{
    make_stages();
    test_run_ok("%s", cases[_i].preparation);
    ck_assert_str_eq(shader_names(cases[_i].arguments), cases[_i].expected);
}
END_TEST

START_TEST(what_was_left_out_or_kept_apart_is_said)
{
    make_stages();
    test_write_file("s/lib.glsl", "float f();\n");
    const char *said = test_run_ok("cp vert s/a.vert; cp far s/a.frag; glslangValidator -V "
                                   "s/a.vert -o s/a.vert.spv; gputally shader --target vulkan s")
                           .err;
    test_assert_contains(said, "s/a.vert.spv and s/a.vert are one shader");
    test_assert_contains(said, "s/a.vert.spv and s/a.frag are profiled apart");
    test_assert_contains(said, "reads location 3");
    test_assert_contains(said, "s/lib.glsl is left out");
}
END_TEST

START_TEST(a_shader_has_one_hash_in_any_folder)
{
    make_stages();
    test_run_ok("cp frag s/a.frag; cp frag s/deep/a.frag; cp far s/far.frag");
    json_t *document = shader_document("--target vulkan s");
    ck_assert_str_eq(text_at(document, "shaders/0/hash"), text_at(document, "shaders/1/hash"));
    ck_assert_str_ne(text_at(document, "shaders/0/hash"), text_at(document, "shaders/2/hash"));
}
END_TEST

START_TEST(a_run_of_sources_is_compared_with_one_of_modules)
{
    make_stages();
    ck_assert_str_eq(
        test_run_ok("cp frag a.frag; sed 's/o = c/o = c * c/' frag >b.frag; glslangValidator "
                    "--quiet -V b.frag -o s/a.frag.spv; "
                    "gputally shader --target vulkan a.frag -o base.gtally && gputally shader "
                    "--target vulkan s -o new.gtally && "
                    "gputally diff base.gtally new.gtally >changes && sed -n '/^added:/p' changes")
            .out,
        "");
}
END_TEST

START_TEST(the_output_is_no_shader_of_the_folder)
{
    make_stages();
    test_run_ok("cp frag s/a.frag");
    test_run_refused(2, "s/a.frag", "gputally shader --target vulkan s -o s/a.frag");
    test_run_ok("cmp frag s/a.frag");
}
END_TEST

void add_pairing_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "pairing");
    tcase_add_loop_test(tests, files_are_found_and_paired_by_name, 0, COUNT_OF(cases));
    tcase_add_test(tests, what_was_left_out_or_kept_apart_is_said);
    tcase_add_test(tests, a_shader_has_one_hash_in_any_folder);
    tcase_add_test(tests, a_run_of_sources_is_compared_with_one_of_modules);
    tcase_add_test(tests, the_output_is_no_shader_of_the_folder);
}
