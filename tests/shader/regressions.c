/* Shaders' figures as runs, through `check`; and the shaders that `record` keeps. */
#include "shader/support.h"
#include "support/drivers.h"

#include <math.h>

static void save(const char *name, int count)
{
    test_run_ok("gputally shader --target gfx9,gfx11 -DCOUNT=%d " SHADER_DATA
                "pressure.comp -o %s.gtally",
                count, name);
}

START_TEST(check_fails_lost_occupancy_and_spills)
{
    save("base", 2);
    save("longer", 3);
    save("tight", 16);
    save("spilling", 68);
    test_run_ok("gputally check base.gtally base.gtally && gputally check --limits shaders "
                "base.gtally longer.gtally");
    test_output output = test_run("gputally check --limits shaders base.gtally tight.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "code.occupancy");
    test_assert_contains(output.out, "gfx9");
    test_assert_contains(output.out, "gfx11");
    ck_assert_ptr_null(strstr(output.out, "code.spills"));
    output = test_run("gputally check --limits shaders tight.gtally spilling.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "code.spills");
    test_run_ok("gputally check --limits shaders spilling.gtally base.gtally");
    output = test_run("gputally check base.gtally tight.gtally");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "code.occupancy");
    test_assert_contains(output.out, "the command lines differ");
    test_assert_contains(test_run_ok("gputally diff base.gtally tight.gtally").out,
                         "code.vector_registers");
}
END_TEST

/* Each word of `counts` is a shader of the folder. Its ray shader sets this colour. */
static int check_folder(const char *folder, const char *counts, int colour)
{
    return test_run(
               "f=%s; mkdir $f; n=0; for count in %s; do n=$((n + 1)); glslangValidator --quiet -V "
               "-DCOUNT=$count " SHADER_DATA "pressure.comp -o $f/$n.spv; done; "
               "printf '#version 460\\n#extension GL_EXT_ray_tracing : require\\n"
               "layout(location = 0) rayPayloadInEXT vec3 c; void main() { c = vec3(%d); }' "
               ">sky.rmiss; glslangValidator --quiet --target-env vulkan1.2 sky.rmiss -o "
               "$f/sky.spv; "
               "gputally shader --target gfx9 $f/* -o $f.gtally; "
               "gputally check --limits shaders base.gtally $f.gtally",
               folder, counts, colour)
        .status;
}

START_TEST(each_shader_of_a_folder_is_judged_by_itself)
{
    ck_assert_int_eq(check_folder("base", "80 2", 1), 0);
    ck_assert_int_eq(check_folder("added", "80 3 2", 1), 0);
    ck_assert_int_eq(check_folder("spills", "80 2 68", 1), 1);
    ck_assert_int_eq(check_folder("unseen", "80 2", 2), 3);
}
END_TEST

START_TEST(a_shader_is_matched_whatever_it_is_paired_with)
{
    test_write_file("a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }\n");
    test_write_file(
        "b.frag", "#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(1); }\n");
    const char *changes =
        test_run_ok(
            "mkdir base new; cp a.vert b.frag base; cp a.vert b.frag new; cp b.frag new/c.frag; "
            "for f in base new; do gputally shader --target gfx9 $f/* -o $f.gtally; done; "
            "gputally diff base.gtally new.gtally | grep '^added:\\|^removed:'")
            .out;
    ck_assert_str_eq(changes, "added: new/c.frag (fragment)\n");
}
END_TEST

#define FFMPEG \
    " -- ffmpeg -nostdin -v error -init_hw_device vulkan=vk:0 -filter_hw_device vk -f lavfi -i " \
    "testsrc2=s=64x64:r=2:d=1 -vf format=yuv420p,hwupload,avgblur_vulkan,hflip_vulkan,hwdownload," \
    "format=yuv420p -f null -"

/* A report's rows go by their median share, which need not be the order of their median times. */
static double time_of_pipeline_ns(json_t *rows, const char *name)
{
    size_t i;
    json_t *row;
    json_array_foreach (rows, i, row) {
        const char *pipeline = text_at(row, "pipeline");
        if (pipeline && strcmp(pipeline, name) == 0)
            return json_number_value(json_at(row, "values/gpu.time"));
    }
    ck_abort_msg("no row is of %s", name);
    return NAN;
}

START_TEST(a_run_gives_its_shaders_by_cost)
{
    test_use_driver(0);
    test_run_ok("gputally record -c gpu.time -o one.gtally" FFMPEG);
    test_run_ok("gputally record -c gpu.time -o two.gtally" FFMPEG);
    test_run_ok("gputally merge one.gtally two.gtally -o run.gtally");
    json_t *shaders = json_at(shader_document("--target vulkan run.gtally"), "shaders");
    /* ffmpeg 5.1 blurs with two pipelines, and later releases with one. */
    const size_t count = json_array_size(shaders);
    ck_assert_uint_ge(count, 2);
    json_t *rows = json_at(
        test_parse_json(test_run_ok("gputally report run.gtally --format json").out), "rows");
    double previous_ns = INFINITY;
    size_t pipelines = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        pipelines += text_at(json_array_get(rows, i), "pipeline") != NULL;
    ck_assert_uint_eq(count, pipelines);
    for (size_t i = 0; i < count; i++) {
        json_t *shader = json_array_get(shaders, i);
        const double time_ns = json_number_value(json_at(shader, "measured/time_ns"));
        ck_assert_double_eq_tol(time_ns, time_of_pipeline_ns(rows, text_at(shader, "name")), 1);
        ck_assert_double_le(time_ns, previous_ns);
        previous_ns = time_ns;
    }
    ck_assert_uint_eq(
        json_array_size(json_at(shader_document("--target vulkan --top 1 run.gtally"), "shaders")),
        1);
}
END_TEST

START_TEST(shaders_can_be_left_out)
{
    test_use_driver(0);
    test_run_ok("gputally record --no-shaders -c gpu.time -o run.gtally" FFMPEG);
    const test_output output = test_run("gputally shader --target vulkan run.gtally");
    ck_assert_int_eq(output.status, 2);
    test_assert_contains(output.err, "holds no shaders");
}
END_TEST

void add_regression_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "runs");
    tcase_add_test(tests, check_fails_lost_occupancy_and_spills);
    tcase_add_test(tests, each_shader_of_a_folder_is_judged_by_itself);
    tcase_add_test(tests, a_shader_is_matched_whatever_it_is_paired_with);
    tcase_add_test(tests, a_run_gives_its_shaders_by_cost);
    tcase_add_test(tests, shaders_can_be_left_out);
}
