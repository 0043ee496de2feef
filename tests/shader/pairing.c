/* Folders and globs; which files are one shader, and which make a pipeline. */
#include "shader/support.h"
#include "support/radv.h"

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
    {"cp vert s/a.vert; cp frag s/deep/b.frag; cp frag s/c.geom", "'s/**/*.{vert,frag}'",
     "s/a.vert (vertex)\ns/deep/b.frag (fragment)\n"},
    {"cp frag 's/a+(1).frag'; cp frag s/a1.frag", "'**/a+(1).frag'", "s/a+(1).frag (fragment)\n"},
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

START_TEST(an_invalid_stage_fails_alone)
{
    make_stages();
    test_run_ok(
        "cp vert a.vert; sed 's/o = c/o = c * c/' frag >b.frag; glslangValidator -V b.frag && "
        "spirv-dis frag.spv | sed s/OpFMul/OpIMul/ | spirv-as --target-env spv1.0 -o a.frag.spv -");
    json_t *document = test_parse_json(
        test_run_ok("gputally shader --target gfx11 a.* --format json; [ $? = 2 ]").out);
    ck_assert_uint_eq(json_array_size(json_at(document, "shaders")), 2);
    ck_assert(json_equal(json_at(document, "shaders/0/values"),
                         json_at(shader_document("--target gfx11 a.vert"), "shaders/0/values")));
    ck_assert_str_eq(text_at(document, "shaders/1/stage"), "fragment");
    test_assert_contains(text_at(document, "shaders/1/problem"), "invalid SPIR-V");
}
END_TEST

/* Each input and output has an operation of its own, which a compiler would drop with it. */
static void make_tessellation(void)
{
    test_write_file("a.tesc",
                    "#version 450\nlayout(vertices = 4) out; layout(location = 0) in vec2 v[];\n"
                    "layout(location = 0) out vec2 w[]; layout(location = 1) patch out int p;\n"
                    "void main() { w[gl_InvocationID] = sin(v[gl_InvocationID]);\n"
                    "gl_out[gl_InvocationID].gl_Position = exp2(gl_in[3].gl_Position);\n"
                    "p = int(sqrt(v[0].x)); gl_TessLevelInner[0] = 123 * gl_PatchVerticesIn; }\n");
    test_write_file(
        "a.tese", "#version 450\nlayout(quads) in; layout(location = 0) in vec2 w[];\n"
                  "layout(location = 1) patch in int p; layout(location = 0) out vec3 c;\n"
                  "void main() { vec3 t = gl_TessCoord; c = vec3(sin(w[3] * t.x), sqrt(p * t.y));\n"
                  "gl_Position = exp2(gl_in[1].gl_Position * t.x); }\n");
}

START_TEST(a_lone_tessellation_stage_keeps_its_work)
{
    make_tessellation();
    json_t *shaders =
        json_at(shader_document(_i ? "--target gfx11 a.tese" : "--target gfx11 a.tesc"), "shaders");
    ck_assert_uint_eq(json_array_size(shaders), 1);
    json_t *shader = json_array_get(shaders, 0);
    ck_assert_str_eq(text_at(shader, "stage"), _i ? "tess_evaluation" : "tess_control");
    instruction_with(shader, "v_sin_f32");
    instruction_with(shader, "v_exp_f32");
    instruction_with(shader, "v_sqrt_f32");
}
END_TEST

START_TEST(a_patch_of_four_vertices_takes_four)
{
    make_tessellation();
    json_t *shader = json_at(shader_document("--target gfx11 a.tesc a.tese"), "shaders/0");
    instruction_with(shader, "0x43f60000"); /* 123 * 4, as a float */
}
END_TEST

START_TEST(a_lone_task_stage_is_as_with_its_mesh_stage)
{
    use_new_mesa();
    test_write_file("head", "#version 450\n#extension GL_EXT_mesh_shader : require\n"
                            "taskPayloadSharedEXT uint n; layout(local_size_x = 1) in;\n");
    test_run_ok("{ cat head; echo 'void main() { n = gl_WorkGroupID.x * 1234567;"
                " EmitMeshTasksEXT(1, 1, 1); }'; } >a.task; "
                "{ cat head; echo 'layout(points, max_vertices = 1, max_primitives = 1) out;"
                " void main() { SetMeshOutputsEXT(n, n); }'; } >a.mesh");
    json_t *lone = json_at(shader_document("--target gfx11 a.task"), "shaders");
    ck_assert_uint_eq(json_array_size(lone), 1);
    instruction_with(json_at(lone, "0"), "0x12d687");
    ck_assert(
        json_equal(json_at(lone, "0/values"),
                   json_at(shader_document("--target gfx11 a.task a.mesh"), "shaders/0/values")));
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
    tcase_add_test(tests, an_invalid_stage_fails_alone);
    tcase_add_loop_test(tests, a_lone_tessellation_stage_keeps_its_work, 0, 2);
    tcase_add_test(tests, a_patch_of_four_vertices_takes_four);
    if (test_has_radv("a lone task shader"))
        tcase_add_test(tests, a_lone_task_stage_is_as_with_its_mesh_stage);
}
