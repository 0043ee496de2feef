/* RADV's code for shaders whose source says what it must hold. */
#include "shader/support.h"
#include "support/radv.h"

#include <stdio.h>

static const struct {
    const char *target;
    const char *route;
    const char *counter;
} generations[] = {{"gfx9", "RADV_FORCE_FAMILY", "vmcnt"},
                   {"gfx10", "RADV_FORCE_FAMILY", "vmcnt"},
                   {"gfx103", "RADV_FORCE_FAMILY", "vmcnt"},
                   {"gfx11", "RADV_FORCE_FAMILY", "vmcnt"},
                   {"gfx12", "drm-shim", "loadcnt"}};
enum { GFX12 = 4 };

static bool is_awaited(json_t *document, size_t awaited, const char *counter)
{
    size_t index = 0;
    json_t *instruction = NULL;
    json_array_foreach (json_at(document, "shaders/0/instructions"), index, instruction) {
        size_t place = 0;
        json_t *wait = NULL;
        json_array_foreach (json_at(instruction, "waits_for"), place, wait) {
            json_t *type = json_array_get(json_at(document, "dependency_types"), integer_at(wait, "type"));
            if ((size_t)integer_at(wait, "instruction") == awaited && strcmp(text_at(type, "name"), counter) == 0)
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
    snprintf(arguments, sizeof arguments, "--tables all --target %s " SHADER_DATA "loop.comp", generations[_i].target);
    json_t *document = shader_document(arguments);
    ck_assert_str_eq(text_at(document, "vendor"), "AMD");
    ck_assert_str_eq(text_at(document, "family"), generations[_i].target);
    test_assert_contains(text_at(document, "back_end"), generations[_i].route);
    test_assert_contains(text_at(document, "isa_url"), "instruction-set-architecture");

    json_t *shader = json_at(document, "shaders/0");
    ck_assert_int_eq(integer_at(shader, "values/code.loops"), 1);
    json_t *block = json_array_get(json_at(shader, "blocks"), integer_at(instruction_with(shader, "v_sin_f32"), "block"));
    ck_assert(json_is_integer(json_at(block, "loop")));
    ck_assert_int_ge(integer_at(shader, "values/code.shared_bytes"), 256);
    ck_assert_int_eq(integer_at(shader, "values/code.occupancy"), 100);
    ck_assert(is_awaited(document, index_of_instruction(shader, "buffer_load"), generations[_i].counter));
    ck_assert_uint_eq(json_array_size(json_at(instruction_with(shader, "buffer_store"), "writes")), 0);
}
END_TEST

START_TEST(shows_pressure_and_spills)
{
    json_t *shader = json_at(shader_document("--target gfx103 -DCOUNT=16 " SHADER_DATA "pressure.comp"), "shaders/0");
    ck_assert_int_ge(integer_at(shader, "values/code.live_registers"), 64);
    ck_assert_int_eq(integer_at(shader, "values/code.spills"), 0);
    ck_assert_str_eq(text_at(shader, "occupancy/limited_by/0"), "vector_registers");
    test_assert_contains(text_at(shader, "occupancy/advice"), "fewer VGPRs give");
    shader = json_at(shader_document("--target gfx103 -DCOUNT=68 " SHADER_DATA "pressure.comp"), "shaders/0");
    ck_assert_int_ge(integer_at(shader, "values/code.spills"), 4 * 68 - 256);
    ck_assert_int_gt(integer_at(shader, "values/code.scratch_bytes"), 0);
}
END_TEST

START_TEST(says_which_mesa_can_and_goes_on)
{
    const test_output output = test_run("gputally shader --target gfx12,gfx9 --format csv " SHADER_DATA "loop.comp");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "Mesa 25.0 or later");
    test_assert_contains(output.err, "GPUTALLY_MESA");
    test_assert_contains(output.out, "compute,gfx9");
}
END_TEST

void add_machine_code_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "machine code");
    tcase_add_loop_test(tests, compiles_with_no_gpu, 0, GFX12 + test_has_radv("shaders on gfx12"));
    tcase_add_test(tests, shows_pressure_and_spills);
    tcase_add_test(tests, says_which_mesa_can_and_goes_on);
}
