/* Source lines for AMD's machine code. */
#include "shader/support.h"

#include <stdlib.h>

enum { FIRST_LINE = 6, LINES = 120, MARK = 0x12340000 };

/* Each line has a constant with its number. Their loads and the few registers that they share leave
 * the schedulers much to move. */
static void write_marked_shader(void)
{
    FILE *out = fopen("marked.comp", "w");
    fputs("#version 450\nlayout(local_size_x = 64) in;\n"
          "layout(binding = 0) readonly buffer In { uint from[]; };\n"
          "layout(binding = 1) buffer Out { uint to[]; };\n"
          "void main() { uint i = gl_GlobalInvocationID.x, v[4] = {i, from[i], 3 * i, i * i};\n",
          out);
    for (int line = FIRST_LINE; line < FIRST_LINE + LINES; line++) {
        if (line % 16 == 0)
            fprintf(out, "if (v[0] < v[1]) to[v[2]] = v[3] ^ %uu;\n", MARK + line);
        else
            fprintf(out, "v[%d] = (v[%d] ^ %uu) * %s;\n", line % 4, line % 4, MARK + line,
                    line % 3 ? "i" : "from[v[0]]");
    }
    fputs("to[i] = v[0] + v[1] + v[2] + v[3]; }\n", out);
    fclose(out);
}

static const char *const targets[] = {"gfx9", "gfx103", "gfx11 --subgroup-size 32", "gfx12"};

START_TEST(an_instruction_has_the_line_of_its_constant)
{
    use_new_mesa();
    write_marked_shader();
    char arguments[100];
    snprintf(arguments, sizeof arguments, "marked.comp --target %s", targets[_i]);
    json_t *shader = json_at(shader_document(arguments), "shaders/0");
    size_t index = 0, located = 0;
    json_t *instruction = NULL;
    json_array_foreach (json_at(shader, "instructions"), index, instruction) {
        const char *text = text_at(instruction, "text");
        const char *mark = strstr(text, "0x1234");
        /* Others are fused with a later line's work. */
        if (!mark || strncmp(text, "v_xor", 5) != 0)
            continue;
        ck_assert_int_eq(integer_at(instruction, "location/line"), strtol(mark, NULL, 16) - MARK);
        located++;
    }
    ck_assert_int_gt(located, LINES / 2);
    ck_assert_str_eq(text_at(shader, "sources/0/text"), test_read_file("marked.comp"));
}
END_TEST

START_TEST(lines_do_not_change_the_code)
{
    use_new_mesa();
    write_marked_shader();
    const char *plain = test_run_ok("gputally shader --target gfx11 marked.comp").out;
    const char *listed = test_run_ok("gputally shader --target gfx11 marked.comp --listing").out;
    test_assert_contains(listed, plain);
    test_assert_contains(listed, "  v[3] = (v[3] ^ 305397767u) * i;\n");
    /* RADV's own way to keep lines does. */
    ck_assert_str_ne(
        test_run_ok("RADV_DEBUG=nirdebuginfo gputally shader --target gfx11 marked.comp").out,
        plain);
}
END_TEST

START_TEST(each_stage_has_its_own_source)
{
    use_new_mesa();
    json_t *document = shader_document("--target gfx11 '" SHADER_DATA "'recorded/pass.*");
    json_t *sample = instruction_with(json_at(document, "shaders/1"), "image_sample");
    test_assert_contains(text_at(sample, "location/file"), "pass.frag");
    ck_assert_int_eq(integer_at(sample, "location/line"), 5);
    test_assert_contains(text_at(document, "shaders/0/sources/0/text"), "gl_Position");
}
END_TEST

void add_line_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "lines");
    tcase_add_loop_test(tests, an_instruction_has_the_line_of_its_constant, 0, COUNT_OF(targets));
    tcase_add_test(tests, lines_do_not_change_the_code);
    tcase_add_test(tests, each_stage_has_its_own_source);
}
