/* RADV's code for shaders whose source says what it must hold. */
#include "shader/support.h"
#include "support/drivers.h"
#include "support/radv.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *target;
    const char *counter;
} generations[] = {{"gfx9", "vmcnt"},
                   {"gfx10", "vmcnt"},
                   {"gfx103", "vmcnt"},
                   {"gfx11", "vmcnt"},
                   {"gfx12", "loadcnt"}};
enum { GFX12 = 4 };

static bool has_system_shim(void)
{
    return system("ls /usr/lib/*/libamdgpu_noop_drm_shim.so >/dev/null 2>&1") == 0;
}

static bool is_awaited(json_t *document, size_t awaited, const char *counter)
{
    size_t index = 0;
    json_t *instruction = NULL;
    json_array_foreach (json_at(document, "shaders/0/instructions"), index, instruction) {
        size_t place = 0;
        json_t *wait = NULL;
        json_array_foreach (json_at(instruction, "waits_for"), place, wait) {
            json_t *type =
                json_array_get(json_at(document, "dependency_types"), integer_at(wait, "type"));
            if ((size_t)integer_at(wait, "instruction") == awaited &&
                strcmp(text_at(type, "name"), counter) == 0)
                return strncmp(text_at(instruction, "text"), "s_wait", 6) == 0;
        }
    }
    return false;
}

START_TEST(compiles_with_no_gpu)
{
    if (_i == GFX12)
        use_new_mesa();
    char arguments[4096];
    snprintf(arguments, sizeof arguments, "--tables all --target %s " SHADER_DATA "loop.comp",
             generations[_i].target);
    json_t *document = shader_document(arguments);
    ck_assert_str_eq(text_at(document, "vendor"), "AMD");
    ck_assert_str_eq(text_at(document, "family"), generations[_i].target);
    test_assert_contains(text_at(document, "back_end"),
                         _i == GFX12 || has_system_shim() ? "drm-shim" : "RADV_FORCE_FAMILY");
    test_assert_contains(text_at(document, "isa_url"), "instruction-set-architecture");

    json_t *shader = json_at(document, "shaders/0");
    ck_assert_int_eq(integer_at(shader, "values/code.loops"), 1);
    json_t *block = json_array_get(json_at(shader, "blocks"),
                                   integer_at(instruction_with(shader, "v_sin_f32"), "block"));
    ck_assert(json_is_integer(json_at(block, "loop")));
    ck_assert_int_ge(integer_at(shader, "values/code.shared_bytes"), 256);
    ck_assert_int_eq(integer_at(shader, "values/code.occupancy"), 100);
    ck_assert(
        is_awaited(document, index_of_instruction(shader, "buffer_load"), generations[_i].counter));
    ck_assert_uint_eq(json_array_size(json_at(instruction_with(shader, "buffer_store"), "writes")),
                      0);
}
END_TEST

START_TEST(shows_pressure_and_spills)
{
    json_t *shader = json_at(
        shader_document("--target gfx103 -DCOUNT=16 " SHADER_DATA "pressure.comp"), "shaders/0");
    ck_assert_int_ge(integer_at(shader, "values/code.live_registers"), 64);
    ck_assert_int_eq(integer_at(shader, "values/code.spills"), 0);
    ck_assert_str_eq(text_at(shader, "occupancy/limited_by/0"), "vector_registers");
    test_assert_contains(text_at(shader, "occupancy/advice"), "fewer VGPRs give");
    shader = json_at(shader_document("--target gfx103 -DCOUNT=68 " SHADER_DATA "pressure.comp"),
                     "shaders/0");
    ck_assert_int_ge(integer_at(shader, "values/code.spills"), 4 * 68 - 256);
    ck_assert_int_gt(integer_at(shader, "values/code.scratch_bytes"), 0);
}
END_TEST

/* Debian 12's LLVM prints 16 registers for this address of nine. */
START_TEST(an_image_address_takes_only_its_own_registers)
{
    test_write_file(
        "a.frag", "#version 450\nlayout(location = 0) in vec3 p; layout(location = 0) out vec4 o;\n"
                  "layout(location = 1) in vec3 dx; layout(location = 2) in vec3 dy;\n"
                  "layout(binding = 0) uniform sampler3D volume;\n"
                  "void main() { o = textureGrad(volume, p, dx, dy); }\n");
    json_t *shader = json_at(shader_document("--target gfx11 a.frag"), "shaders/0");
    json_t *reads = json_at(instruction_with(shader, "image_sample_d"), "reads");
    int vectors = 0;
    for (size_t i = 0; i < json_array_size(reads); i++) {
        json_t *reg = json_array_get(json_at(shader, "registers"),
                                     json_integer_value(json_array_get(reads, i)));
        vectors += integer_at(reg, "type") == 0;
    }
    ck_assert_int_eq(vectors, 3 + 3 + 3);
}
END_TEST

START_TEST(a_subgroup_size_is_given_or_said_not_to_be)
{
    const test_output output = test_run_ok(
        "gputally shader --target gfx9,gfx103 --subgroup-size 32 --format json " SHADER_DATA
        "loop.comp");
    test_assert_contains(output.err, "gfx9 cannot give 32");
    ck_assert_ptr_null(strstr(output.err, "gfx103"));
    ck_assert_int_eq(integer_at(test_parse_json(output.out), "targets/1/shaders/0/wave_size"), 32);
}
END_TEST

START_TEST(a_problem_names_its_targets_unless_all_have_it)
{
    test_write_file("a.rgen",
                    "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n");
    test_output output = test_run("gputally shader --target gfx9,gfx11,vulkan a.rgen");
    test_assert_contains(output.err, "a.rgen, on gfx9: this GPU lacks rayTracingPipeline");
    test_assert_contains(output.err, "a.rgen, on gfx11: this GPU lacks rayTracingPipeline");
    output = test_run("gputally shader --target gfx9,gfx11 a.rgen");
    test_assert_contains(output.err, "a.rgen: this GPU lacks rayTracingPipeline");
    ck_assert_ptr_null(strstr(output.err, ", on "));
}
END_TEST

static json_int_t statistic_of(json_t *shader, const char *name)
{
    size_t index = 0;
    json_t *statistic = NULL;
    json_array_foreach (json_at(shader, "statistics"), index, statistic) {
        if (strcmp(text_at(statistic, "name"), name) == 0)
            return integer_at(statistic, "value");
    }
    ck_abort_msg("there is no statistic %s", name);
}

START_TEST(lds_limits_stages_that_have_no_workgroups)
{
    use_new_mesa();
    test_write_file(
        "a.geom",
        "#version 450\nlayout(triangles) in; layout(triangle_strip, max_vertices = 12) out;\n"
        "layout(location = 0) in vec4 p[]; layout(location = 0) out vec4 c;\n"
        "void main() { for (int i = 0; i < 3; i++) { gl_Position = c = p[i]; EmitVertex(); } }\n");
    json_t *shader = json_at(shader_document("--target gfx103 a.geom"), "shaders/0");
    ck_assert_int_eq(integer_at(shader, "values/code.waves") * integer_at(shader, "wave_size") / 32,
                     statistic_of(shader, "Subgroups per SIMD"));
    ck_assert_str_eq(text_at(shader, "occupancy/limited_by/0"), "shared_bytes");
    test_assert_contains(text_at(shader, "occupancy/advice"), "inputs and outputs");
}
END_TEST

START_TEST(a_stand_in_of_the_named_mesa_comes_before_the_systems)
{
    use_new_mesa();
    json_t *document = shader_document("--target navi22 " SHADER_DATA "loop.comp");
    test_assert_contains(text_at(document, "back_end"), "drm-shim");
}
END_TEST

START_TEST(gfx12_knows_its_ray_instructions)
{
    use_new_mesa();
    test_write_file("a.comp", "#version 460\n#extension GL_EXT_ray_query : require\n"
                              "layout(binding = 0) uniform accelerationStructureEXT scene; "
                              "layout(binding = 1) buffer Rays { vec3 rays[]; };\n"
                              "void main() { rayQueryEXT query; rayQueryInitializeEXT(query, "
                              "scene, 0, 255, rays[0], 0, rays[1], 9);\n"
                              "while (rayQueryProceedEXT(query)) {} rays[0].x = "
                              "rayQueryGetIntersectionTEXT(query, true); }\n");
    const char *json = test_run_ok("gputally shader --target gfx12 --format json a.comp").out;
    test_assert_contains(json, "image_bvh8_intersect_ray");
    ck_assert_ptr_null(strstr(json, "\"unknown\""));
}
END_TEST

/* With that variable, Debian 12's RADV offers a device to any program. */
START_TEST(a_present_gpu_compiles_with_its_own_driver)
{
    json_t *document = test_parse_json(
        test_run_ok(
            "RADV_FORCE_FAMILY=navi21 VK_DRIVER_FILES=/usr/share/vulkan/icd.d/radeon_icd.$(uname "
            "-m).json gputally shader --format json " SHADER_DATA "loop.comp")
            .out);
    ck_assert_str_eq(text_at(document, "family"), "gfx103");
    test_assert_contains(text_at(document, "back_end"), "NAVI21");
    ck_assert_ptr_null(strstr(text_at(document, "back_end"), "through"));
    ck_assert_int_eq(integer_at(document, "shaders/0/mix/valu_trans"), 1);
}
END_TEST

START_TEST(says_which_mesa_can_and_goes_on)
{
    const test_output output =
        test_run("gputally shader --target gfx12,gfx9 --format csv " SHADER_DATA "loop.comp");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "Mesa 25.0 or later");
    test_assert_contains(output.err, "GPUTALLY_MESA");
    test_assert_contains(output.out, "compute,gfx9");
}
END_TEST

void add_machine_code_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "machine code");
    const bool has_new_mesa = test_has_radv("shaders on gfx12 and on a new RADV");
    tcase_add_loop_test(tests, compiles_with_no_gpu, 0, GFX12 + has_new_mesa);
    if (has_new_mesa) {
        tcase_add_test(tests, lds_limits_stages_that_have_no_workgroups);
        tcase_add_test(tests, a_stand_in_of_the_named_mesa_comes_before_the_systems);
        tcase_add_test(tests, gfx12_knows_its_ray_instructions);
    }
    tcase_add_test(tests, an_image_address_takes_only_its_own_registers);
    tcase_add_test(tests, a_subgroup_size_is_given_or_said_not_to_be);
    tcase_add_test(tests, a_problem_names_its_targets_unless_all_have_it);
    tcase_add_test(tests, shows_pressure_and_spills);
    if (test_has_mesa_22("shaders on an old RADV")) {
        tcase_add_test(tests, a_present_gpu_compiles_with_its_own_driver);
        tcase_add_test(tests, says_which_mesa_can_and_goes_on);
    }
}
