/* A run's figures are those of the code that ran. */
#include "shader/support.h"
#include "simulated/use.h"
#include "support/radv.h"

#include <stdlib.h>

#define RECORDED SHADER_DATA "recorded/"

/* As `current-work statistics` prints them. */
static char *statistics_of(json_t *document)
{
    char *text = NULL;
    size_t length = 0, index = 0, k = 0;
    FILE *out = open_memstream(&text, &length);
    json_t *shader = NULL, *statistic = NULL;
    json_array_foreach (json_at(document, "shaders"), index, shader) {
        json_array_foreach (json_at(shader, "statistics"), k, statistic)
            fprintf(out, "%s=%lld ", text_at(statistic, "name"), integer_at(statistic, "value"));
        fputc('\n', out);
    }
    fclose(out);
    return text;
}

static char *record_on_radv(const char *options, const char *kind)
{
    use_new_mesa();
    test_use_radv_chip("navi31");
    test_run_ok("for f in '" RECORDED
                "'*; do glslangValidator --quiet --target-env vulkan1.3 \"$f\""
                " -o \"${f##*/}.spv\" || exit; done");
    return test_run_ok("with-radv gputally record -q -c gpu.time %s -o run.gtally -- "
                       "with-radv current-work statistics %s",
                       options, kind)
        .out;
}

static const struct {
    const char *kind;
    const char *stages;
} kinds[] = {{"robust", "compute "},
             {"not-robust", "compute "},
             {"robust-twins", "compute "},
             {"linked", "vertex fragment "},
             {"optimized", "vertex fragment "},
             {"rays", "ray_generation "},
             {"ray-library", "miss ray_generation miss-2 any_hit traversal "}};

START_TEST(compiling_again_gives_what_radv_gave_the_program)
{
    const char *own = record_on_radv("", kinds[_i].kind);
    json_t *document = shader_document("--target navi31 run.gtally");
    ck_assert_str_eq(statistics_of(document), own);
    ck_assert_str_eq(text_at(document, "shaders/0/figures_from"), "compiler");
    char stages[200] = "";
    size_t index = 0;
    json_t *shader = NULL;
    json_array_foreach (json_at(document, "shaders"), index, shader)
        snprintf(stages + strlen(stages), sizeof stages - strlen(stages), "%s ",
                 text_at(shader, "stage"));
    ck_assert_str_eq(stages, kinds[_i].stages);
}
END_TEST

START_TEST(each_ray_stage_has_its_spirv)
{
    record_on_radv("", "ray-library");
    ck_assert_int_eq(
        json_array_size(json_at(shader_document("--target vulkan run.gtally"), "shaders")), 4);
}
END_TEST

START_TEST(a_listing_of_other_code_is_marked)
{
    const char *own = record_on_radv("--details", "robust");
    const char *command = "%s with-radv gputally shader run.gtally --format json";
    json_t *same = test_parse_json(test_run_ok(command, "").out);
    ck_assert_ptr_null(json_object_get(json_at(same, "shaders/0"), "other_listing"));
    json_t *other = test_parse_json(test_run_ok(command, "ACO_DEBUG=noopt").out);
    ck_assert(json_is_true(json_at(other, "shaders/0/other_listing")));
    ck_assert_str_eq(statistics_of(other), own);
}
END_TEST

#ifdef HAS_NVIDIA
#define H100 "VENDOR_ID=0x10de DEVICE_ID=0x2330 DRIVER_ID=4 "

/* The driver that is there afterwards would say otherwise, or is another GPU's. */
static const char *const afterwards[] = {"GTALLY_SIM_REGISTERS=40", "GTALLY_SIM_DEVICE_ID=0x2684"};

START_TEST(the_programs_own_statistics_are_kept)
{
    test_simulate(H100 "REGISTERS=64");
    test_run_ok("gputally record -q -c gpu.time -o run.gtally -- known-work draws");
    json_t *document = test_parse_json(
        test_run_ok("%s gputally shader run.gtally --format json", afterwards[_i]).out);
    ck_assert_int_eq(integer_at(document, "shaders/0/values/code.vector_registers"), 32);
    json_t *fragment = json_at(document, "shaders/1");
    ck_assert_str_eq(text_at(fragment, "figures_from"), "run");
    ck_assert_int_eq(integer_at(fragment, "values/code.vector_registers"), 64);
    ck_assert_int_eq(integer_at(fragment, "values/code.shared_bytes"), 1024);
    ck_assert(json_is_null(json_at(fragment, "values/code.live_registers")));
    /* An SM has 65,536 registers, and a warp 32 threads. */
    ck_assert_int_eq(integer_at(fragment, "values/code.waves"), 65536 / 32 / 64);
}
END_TEST

START_TEST(another_gpu_does_not_get_them)
{
    test_simulate(H100 "REGISTERS=64");
    test_run_ok("gputally record -q -c gpu.time -o run.gtally -- known-work dispatches");
    ck_assert(json_is_null(json_at(shader_document("--target ad102 run.gtally"),
                                   "shaders/0/values/code.vector_registers")));
    test_assert_contains(test_run_ok("gputally shader --target ad102 run.gtally").out,
                         "from the GPU that was recorded");
}
END_TEST
#endif

START_TEST(each_ray_stage_compiles_alone)
{
    use_new_mesa();
    json_t *shaders = json_at(shader_document("--target gfx11 '" RECORDED "'*.r*"), "shaders");
    ck_assert_int_eq(json_array_size(shaders), 4);
    instruction_with(json_at(shaders, "2"), "v_sqrt_f32");
}
END_TEST

START_TEST(a_feature_that_the_chip_lacks_is_said)
{
    test_write_file("a.frag",
                    "#version 450\n#extension GL_EXT_fragment_invocation_density : require\n"
                    "layout(location = 0) out vec2 size;\n"
                    "void main() { size = gl_FragSizeEXT; }\n");
    test_run_refused(2, "this GPU lacks fragmentDensityMap",
                     "gputally shader --target gfx11 a.frag");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-recorded");
    TCase *tests = test_add_case(suite, "any Mesa");
    tcase_add_test(tests, a_feature_that_the_chip_lacks_is_said);
#ifdef HAS_NVIDIA
    tcase_add_loop_test(tests, the_programs_own_statistics_are_kept, 0, COUNT_OF(afterwards));
    tcase_add_test(tests, another_gpu_does_not_get_them);
#endif
    if (!test_has_radv("pipelines as RADV compiled them"))
        return suite;
    tests = test_add_case(suite, "radv");
    tcase_add_loop_test(tests, compiling_again_gives_what_radv_gave_the_program, 0,
                        COUNT_OF(kinds));
    tcase_add_test(tests, each_ray_stage_has_its_spirv);
    tcase_add_test(tests, a_listing_of_other_code_is_marked);
    tcase_add_test(tests, each_ray_stage_compiles_alone);
    add_line_tests(suite);
    return suite;
}
