/* The AMD plugin's reading of a listing that few shaders make RADV print. */
#include "shader/analysis/listing.h"
#include "shader/profile.h"
#include "shader/support.h"

/* As Mesa 26.2 lists a load into s[104:107], whose second word LLVM joins with the wait. */
static const char text[] = "BB0:\n"
                           "\ts_waitcnt lgkmcnt(0)       ; bf89fc07\n"
                           "(invalid instruction)        ; f4081a02\n"
                           "\texp mrt2 off, off, off, off ; f8000020 bf89fc07\n"
                           "\ts_endpgm                   ; bfb00000\n";

START_TEST(an_instruction_that_llvm_cannot_read_keeps_its_size)
{
    const gtally_shader_profile *profile = open_profile("gfx11");
    gtally_arena arena = {0};
    gtally_shader_listing listing;
    gtally_shader_listing_start(&listing, profile->info.isa, &arena);
    gtally_shader shader = {0};
    gtally_shader_usage_init(&shader.usage);
    shader.usage.code_bytes = 5 * 4;
    const gtally_shader_code code = {sizeof code, .text = text, .wave_size = 32};
    gtally_error error;
    ck_assert_msg(profile->backend.calls->decode(profile->backend.handle, &code, &listing.sink,
                                                 &shader.usage, &error) == GTALLY_OK &&
                      gtally_shader_listing_finish(&listing, &shader, &error) == GTALLY_OK,
                  "%s", error.message);
    ck_assert_uint_eq(shader.instruction_count, 4);
    ck_assert_uint_eq(shader.instructions[1].size, 8);
    ck_assert(shader.instructions[1].flags & GTALLY_INSTRUCTION_UNKNOWN);
    ck_assert_str_eq(shader.instructions[2].text, "s_waitcnt lgkmcnt(0)");
    ck_assert_uint_eq(shader.instructions[3].offset, 16);
    gtally_shader_listing_release(&listing);
    gtally_arena_release(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-decoding");
    tcase_add_test(test_add_case(suite, "amd"),
                   an_instruction_that_llvm_cannot_read_keeps_its_size);
    return suite;
}
