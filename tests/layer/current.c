/* Vulkan 1.4 and its extensions, on Debian unstable's drivers and under its validation layer, which
 * checks synchronization too. current/ has the program. */
#include "layer/known_answers.h"
#include "support/radv.h"

#include <stdlib.h>

#define SHADERS TEST_SOURCE_DIR "/tests/layer/current/shaders/"
#define COMPILE "glslangValidator --quiet -g --target-env vulkan1.3"

enum { PIXELS = 8 * 8 };

static void compile(const char *names)
{
    test_run_ok("for name in %s; do " COMPILE " '" SHADERS "'$name -o $name.spv || exit; done",
                names);
}

static void validate(void)
{
    test_use_validation();
    setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true", 1);
}

static test_output run_on(const char *driver, const char *arguments, const char *program)
{
    const test_output output = test_run_ok("with-mesa %s gputally %s -- with-mesa %s %s", driver,
                                           arguments, driver, program);
    ck_assert_msg(!strstr(output.out, "Validation"), "%.3000s", output.out);
    return output;
}

static json_t *rows_on(const char *driver, const char *options, const char *program)
{
    char arguments[256];
    snprintf(arguments, sizeof arguments, "stat --format json -o rows.json %s", options);
    run_on(driver, arguments, program);
    return test_parse_rows(test_read_file("rows.json"));
}

static json_t *validated_rows(const char *options, const char *program)
{
    validate();
    return rows_on("lavapipe", options, program);
}

START_TEST(a_mesh_draw_has_statistics_beside_other_draws)
{
    compile("white.frag cover.mesh");
    const json_t *rows =
        validated_rows("--by event -s work -c mesh.invocations", "current-work meshes");
    const json_t *mesh = json_array_get(rows, 2);
    assert_value(mesh, "direct.groups", 6);
    assert_value(mesh, "mesh.invocations", 6 * 3);
    assert_value(mesh, "fragment.invocations", 6 * PIXELS);
    assert_value(mesh, "samples.passed", 6 * PIXELS);
    assert_missing(mesh, "input.vertices", "not_applicable");
    assert_event(json_array_get(rows, 3), "draw:2", PIXELS);
    assert_missing(json_array_get(rows, 3), "mesh.invocations", "not_applicable");
}

static const struct {
    const char *counter;
    double total;
} mesh_totals[] = {{"input.vertices", 3 * 3},
                   {"mesh.invocations", 6 * 3},
                   {"fragment.invocations", (3 + 6) * PIXELS}};

/* With each of them alone, and then with all. */
START_TEST(a_submit_of_both_kinds_of_draw_adds_up)
{
    compile("white.frag cover.mesh");
    const bool is_alone = _i < COUNT_OF(mesh_totals);
    char options[128];
    snprintf(options, sizeof options, "--by total --sample submit -c %s",
             is_alone ? mesh_totals[_i].counter
                      : "input.vertices,mesh.invocations,fragment.invocations");
    const json_t *total = json_array_get(validated_rows(options, "current-work meshes"), 0);
    for (int i = 0; i < COUNT_OF(mesh_totals); i++) {
        if (!is_alone || i == _i)
            assert_value(total, mesh_totals[i].counter, mesh_totals[i].total);
    }
}

static const struct {
    const char *macros, *set, *form;
    int triangles;
} geometries[] = {
    {"-DEMITS=true", "work", "", 4},
    {"-DEMITS=true -DEMPTY", "work", "", 0},
    {"-DEMITS=false", "overview", "", 0},
    {"-DEMITS=false", "light", "", 0},
    {"-DSPECIALIZED=false", "work", "inline", 0},
    {"-DSPECIALIZED=true", "work", "inline", 4},
};

/* Lavapipe is apt to crash where no instruction that emits is left. */
START_TEST(a_geometry_shader_may_emit_nothing)
{
    compile("white.frag");
    test_run_ok(COMPILE " '" TEST_SOURCE_DIR
                        "/workloads/shaders/cover.vert' -o cover.vert.spv && " COMPILE
                        " %s '" SHADERS "copy.geom' -o copy.geom.spv",
                geometries[_i].macros);
    const bool counts = strcmp(geometries[_i].set, "light") != 0;
    char options[64], program[64];
    snprintf(options, sizeof options, "--by event -s %s %s", geometries[_i].set,
             counts ? "-c geometry.primitives" : "");
    snprintf(program, sizeof program, "current-work geometry %s", geometries[_i].form);
    const json_t *draw = json_array_get(validated_rows(options, program), 2);
    ck_assert_str_eq(test_row_text(draw, "kind"), "draw");
    if (counts) {
        assert_value(draw, "input.primitives", 4);
        assert_value(draw, "geometry.primitives", geometries[_i].triangles);
        assert_value(draw, "samples.passed", geometries[_i].triangles * PIXELS);
    }
}

/* RADV defers the pipelines' creation, and lavapipe does not. */
START_TEST(each_ray_pipeline_has_its_rays)
{
    compile("near.rgen far.rgen");
    test_use_radv_chip("navi31");
    if (_i == 0)
        validate();
    const test_output output =
        run_on(_i ? "radv" : "lavapipe",
               "stat --by pipeline -c direct.rays --format json -o rows.json", "current-work rays");
    if (_i)
        test_assert_contains(output.out, "deferred");
    const json_t *rows = test_parse_rows(test_read_file("rows.json"));
    assert_value(test_row_with(rows, "pipeline", "near.rgen"), "direct.rays", 4 * 3 * 2);
    assert_value(test_row_with(rows, "pipeline", "far.rgen"), "direct.rays", 5);
}

START_TEST(generated_dispatches_have_their_pipeline_and_statistics)
{
    const json_t *rows = validated_rows("--by event -s overview", "current-work generated");
    const json_t *generated = test_row_with(rows, "kind", "generated");
    ck_assert_str_eq(test_row_text(generated, "pipeline"), "sum");
    assert_value(generated, "compute.invocations", (3 + 4) * GROUP_INVOCATIONS);
    assert_event(json_array_get(rows, 0), "dispatch:1", 0);
}

START_TEST(transfers_by_address_have_their_bytes)
{
    static const double bytes[] = {64, 12, 20, 5 * 3 * 4, 5 * 3 * 4};
    const json_t *rows = validated_rows("--by event -s light", "current-work addresses");
    assert_row_count(rows, COUNT_OF(bytes));
    for (int i = 0; i < COUNT_OF(bytes); i++)
        assert_value(json_array_get(rows, i), "direct.bytes", bytes[i]);
}

START_TEST(a_pipeline_on_descriptor_heaps_is_named_and_counted)
{
    compile("narrow.comp");
    const json_t *rows = validated_rows("--by pipeline -s overview", "current-work heap");
    assert_value(test_row_with(rows, "pipeline", "narrow.comp"), "compute.invocations", 5 * 2);
}

/* Timestamps from the top and the bottom lie between each other, and other results after them. */
START_TEST(copying_results_is_no_hazard)
{
    static const char *const programs[] = {"known-work dispatches", "known-work multiview dynamic"};
    validate();
    const char *alone = test_run_ok("with-mesa lavapipe %s", programs[_i]).out;
    const test_output output = test_run_ok(
        "with-mesa lavapipe gputally record -s timing,work -o run.gtally -- with-mesa lavapipe %s",
        programs[_i]);
    ck_assert_str_eq(output.out, alone);
}

static const char *const cache_kinds[] = {"identifiers", "binaries", "objects"};

static test_output record_with_cache(const char *options, int kind)
{
    char arguments[64], program[64];
    snprintf(arguments, sizeof arguments, "record -c direct.groups %s", options);
    snprintf(program, sizeof program, "current-work cache %s", cache_kinds[kind]);
    return run_on("radv", arguments, program);
}

static void assert_both_shaders(const char *run)
{
    char arguments[64];
    snprintf(arguments, sizeof arguments, "--by pipeline %s", run);
    const json_t *rows = test_report_rows(arguments);
    assert_row_count(rows, 2);
    assert_value(test_row_with(rows, "pipeline", "narrow.comp"), "direct.groups", 2 * 1);
    assert_value(test_row_with(rows, "pipeline", "wide.comp"), "direct.groups", 2 * 2);
}

START_TEST(warm_repeats_join_the_cold_one)
{
    compile("narrow.comp wide.comp");
    test_assert_contains(record_with_cache("--repeat 2 --warmup 0 -o run.gtally", _i).out,
                         "cold\nwarm\n");
    assert_both_shaders("run.gtally");
}

START_TEST(a_warm_run_keeps_its_shaders_apart)
{
    compile("narrow.comp wide.comp");
    record_with_cache("-o cold.gtally", _i);
    assert_both_shaders("cold.gtally");
    test_assert_contains(record_with_cache("-o warm.gtally", _i).out, "warm");
    const json_t *rows = test_report_rows("--by pipeline warm.gtally");
    assert_row_count(rows, 2);
    ck_assert_int_eq(row_integer(json_array_get(rows, 0), "events"), 2);
    const json_t *changes =
        test_parse_json(test_run_ok("gputally diff --format json cold.gtally warm.gtally").out);
    ck_assert_uint_eq(json_array_size(json_object_get(changes, "added")), 0);
    ck_assert_uint_eq(json_array_size(json_object_get(changes, "changed_shaders")), 0);
    test_run_ok("gputally merge cold.gtally warm.gtally -o cold-first.gtally && "
                "gputally merge warm.gtally cold.gtally -o warm-first.gtally");
    assert_both_shaders("cold-first.gtally");
    assert_both_shaders("warm-first.gtally");
}

START_TEST(threads_may_share_an_internally_synchronized_queue)
{
    const json_t *total =
        json_array_get(rows_on("radv", "--by total -s light", "current-work shared-queue"), 0);
    ck_assert_int_eq(row_integer(total, "events"), 40000);
    assert_value(total, "direct.bytes", 40000 * 4);
}

START_TEST(asahi_has_occlusion_queries_left_for_the_program)
{
    test_assert_contains(
        run_on("asahi", "stat --by total -c samples.passed", "current-work own-queries").err,
        "more occlusion queries");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-current");
    if (!test_has_radv("the layer on current drivers"))
        return suite;
    TCase *tests = test_add_case(suite, "lavapipe");
    tcase_add_test(tests, a_mesh_draw_has_statistics_beside_other_draws);
    tcase_add_loop_test(tests, a_submit_of_both_kinds_of_draw_adds_up, 0,
                        COUNT_OF(mesh_totals) + 1);
    tcase_add_loop_test(tests, a_geometry_shader_may_emit_nothing, 0, COUNT_OF(geometries));
    tcase_add_loop_test(tests, each_ray_pipeline_has_its_rays, 0, 2);
    tcase_add_test(tests, generated_dispatches_have_their_pipeline_and_statistics);
    tcase_add_test(tests, transfers_by_address_have_their_bytes);
    tcase_add_test(tests, a_pipeline_on_descriptor_heaps_is_named_and_counted);
    tcase_add_loop_test(tests, copying_results_is_no_hazard, 0, 2);
    tests = test_add_case(suite, "shims");
    tcase_add_loop_test(tests, warm_repeats_join_the_cold_one, 0, COUNT_OF(cache_kinds));
    tcase_add_loop_test(tests, a_warm_run_keeps_its_shaders_apart, 0, COUNT_OF(cache_kinds));
    tcase_add_test(tests, threads_may_share_an_internally_synchronized_queue);
    tcase_add_test(tests, asahi_has_occlusion_queries_left_for_the_program);
    return suite;
}
