/* What pipelines are called, in every command. */
#include "simulated/use.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define STAT "--sample event -c gpu.time "
#define RECORD "gputally record " STAT

static void write_shaders(void)
{
    test_use_driver(0);
    test_write_file("scale.comp.glsl",
                    "#version 450\n"
                    "layout(local_size_x = 8, local_size_y = 2, local_size_x_id = 0) in;\n"
                    "layout(constant_id = 1) const int SHIFT = 0;\n"
                    "layout(constant_id = 2) const float GAIN = 1.0;\n"
                    "layout(binding = 0) buffer Samples { float values[]; };\n"
                    "void main() { values[gl_LocalInvocationIndex] *= GAIN * MORE + SHIFT; }\n");
    test_write_file(
        "norm.comp",
        "#version 450\n"
        "layout(local_size_x = 32) in;\n"
        "layout(binding = 0) buffer Rows { float values[]; };\n"
        "shared float squares[32];\n"
        "float twice(float x) { return x + x; }\n"
        "void normalize_row(uint i) {\n"
        "    squares[i] = values[i] * values[i];\n"
        "    barrier();\n"
        "    values[i] *= inversesqrt(squares[0] + squares[31]);\n"
        "}\n"
        "void main() { values[0] = twice(1); normalize_row(gl_LocalInvocationIndex); }\n");
    test_run_ok("compile() { out=$1; shift; glslangValidator --quiet -V -o $out.spv \"$@\"; } && "
                "scale='-DMORE=1 scale.comp.glsl' && compile plain $scale && "
                "compile lines -g $scale && compile modern -gV $scale && "
                "compile bare -g0 $scale && compile ids -g0 --target-env vulkan1.3 $scale && "
                "compile edited -DMORE=2 scale.comp.glsl && "
                "compile entry -g0 -e rescale --source-entrypoint main $scale && "
                "compile norm norm.comp && compile bare-norm -g0 norm.comp");
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Sorted, and joined by '|'. Each hash is written as "#". */
static char *names_of(const json_t *rows)
{
    const char *names[16];
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows) && count < (size_t)COUNT_OF(names); i++) {
        if (*test_row_text(json_array_get(rows, i), "pipeline"))
            names[count++] = test_row_text(json_array_get(rows, i), "pipeline");
    }
    qsort(names, count, sizeof *names, by_text);
    static char text[1024];
    char *end = text;
    for (size_t i = 0; i < count; i++) {
        if (i)
            *end++ = '|';
        for (const char *at = names[i]; *at; at += *at == '#' ? 7 : 1)
            *end++ = *at;
    }
    *end = '\0';
    return strdup(text);
}

static const struct {
    const char *steps;
    const char *names;
} programs[] = {
    {"name=mine module=lib lines.spv", "mine"},
    {"module=lib lines.spv", "lib"},
    {"lines.spv", "scale.comp"},
    {"modern.spv", "scale.comp"},
    {"entry=rescale entry.spv", "rescale"},
    {"module=lib entry=rescale entry.spv", "lib:rescale"},
    {"norm.spv", "compute normalize_row (32x1x1)"},
    {"plain.spv", "compute Samples (8x2x1)"},
    {"bare-norm.spv", "compute shared+rsqrt (32x1x1)"},
    {"0=16 bare.spv 0=4 ids.spv", "compute 1 buffer (16x2x1)|compute 1 buffer (4x2x1)"},
    {"draw draw-dynamic", "graphics churn (R32F variant=0)|graphics churn (R32F variant=1)"},
    /* Labels. */
    {"'label=Blur (L8)' bare.spv 'label=Blur (L9)' bare.spv label=Sum bare-norm.spv",
     "Blur (#)|Sum (#)"},
    {"'label=Level 9' bare.spv 'label=Level 10' bare.spv", "Level N (#)"},
    {"label=Blur bare.spv label=Sum bare.spv", "compute 1 buffer (8x2x1)"},
    {"label=Blur bare.spv bare.spv", "compute 1 buffer (8x2x1)"},
    {"open=All bare.spv norm.spv", "compute 1 buffer (8x2x1)|compute normalize_row (32x1x1)"},
    {"label=Blur lines.spv", "scale.comp"},
    /* What is too long is cut between characters: these have three bytes each. */
    {"label=阴影贴图的第一级级联渲染通道以及 bare.spv", "阴影贴图的第一级级联渲染通道以 (#)"},
    {"module=x阴影贴图的第一级级联渲染通道以及它的模糊处理 bare.spv",
     "x阴影贴图的第一级级联渲染通道以及它的模糊"},
    /* Alike. */
    {"module=one lines.spv module=two lines.spv", "scale.comp"},
    {"name=mul plain.spv name=mul plain.spv", "mul"},
    {"name=mul 0=4 1=1 plain.spv name=mul 0=16 1=1 plain.spv", "mul (16x2x1)|mul (4x2x1)"},
    {"name=mul 1=-1 2=1.5 plain.spv name=mul 1=3 2=1.5 plain.spv name=mul 1=3 2=0.5 plain.spv",
     "mul (SHIFT=-1)|mul (SHIFT=3 GAIN=0.5)|mul (SHIFT=3 GAIN=1.5)"},
    {"1=1 bare.spv 1=2 bare.spv", "compute 1 buffer (8x2x1 c1=1)|compute 1 buffer (8x2x1 c1=2)"},
    {"name=mul plain.spv name=mul edited.spv", "mul (#)|mul (#)"},
    {"name=mul plain.spv name=mul 1=2 plain.spv", "mul (#)|mul (#)"},
};

/* Each name chooses its own row, and no other. */
START_TEST(a_pipeline_has_one_name_in_every_command)
{
    const char *steps = programs[_i].steps;
    test_run_ok(RECORD "-o run -- named-work %s", steps);
    const json_t *rows = test_report_rows("--by pipeline run");
    ck_assert_str_eq(names_of(rows), programs[_i].names);
    ck_assert_str_eq(names_of(test_stat_rows(NULL, STAT "-- named-work %s", steps)),
                     programs[_i].names);
    const json_t *shaders = json_object_get(
        test_parse_json(test_run_ok("gputally shader --format json run").out), "shaders");
    const json_t *blocks = test_parse_rows(
        test_run_ok("gputally blocks --by shader --format json -- named-work %s", steps).out);
    ck_assert_uint_gt(json_array_size(blocks), 0);
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const json_t *block = json_array_get(blocks, i);
        const json_t *row = test_row_with(rows, "hash", test_row_text(block, "pipeline_hash"));
        ck_assert_str_eq(test_row_text(block, "pipeline"), test_row_text(row, "pipeline"));
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = test_row_text(row, "pipeline"), *hash = test_row_text(row, "hash");
        if (!*name)
            continue;
        ck_assert_str_eq(
            test_row_text(json_array_get(test_rows_with(shaders, "pipeline_hash", hash), 0),
                          "name"),
            name);
        const json_t *chosen =
            test_stat_rows(NULL, STAT "--pipeline '%s' -- named-work %s", name, steps);
        ck_assert_uint_eq(json_array_size(chosen), 1);
        test_row_with(chosen, "hash", hash);
    }
}

#define THREE "name=mul 1=1 plain.spv name=mul 1=2 plain.spv norm.spv"
#define FOUR THREE " label=Blur bare.spv label=Blur name=sum plain.spv"

static const struct {
    const char *pattern;
    size_t rows;
} patterns[] = {{"Blur*", 1},        {"Blur (#*)", 1}, {"mul", 2},     {"m*", 2},
                {"m* (SHIFT=2)", 1}, {"*normal*", 1},  {"* (32x*)", 1}};

START_TEST(patterns_choose_pipelines)
{
    ck_assert_uint_eq(json_array_size(test_stat_rows(
                          NULL, STAT "--pipeline '%s' -- named-work " FOUR, patterns[_i].pattern)),
                      patterns[_i].rows);
}

#define SHADOWS "named-work label=Shadow bare.spv label=Shadow 1=2 bare.spv " THREE

START_TEST(a_run_of_chosen_pipelines_keeps_their_label_and_says_so)
{
    test_run_ok("gputally record -o all -- " SHADOWS " && "
                "gputally record --pipeline Shadow -o some -- " SHADOWS);
    const json_t *rows = test_report_rows("some");
    const json_t *all = test_report_rows("all");
    ck_assert_uint_ge(json_array_size(rows), 2);
    for (size_t i = 0; i < 2; i++) {
        const char *name = test_row_text(json_array_get(rows, i), "pipeline");
        test_assert_contains(name, "Shadow (#");
        test_row_with(all, "pipeline", name);
    }
    test_assert_contains(test_run("gputally check all some 2>&1").out, "the same --pipeline");
    test_assert_contains(test_run_ok("eval \"$(gputally env --pipeline none records)\" && " SHADOWS
                                     " && gputally report records")
                             .err,
                         "no pipeline matched 'none'");
}

START_TEST(the_start_of_a_hash_chooses_a_pipeline)
{
    const char *hash =
        test_row_text(test_row_with(test_stat_rows(NULL, STAT "-- named-work " THREE), "pipeline",
                                    "mul (SHIFT=2)"),
                      "hash");
    const json_t *rows = test_stat_rows(NULL, STAT "--pipeline %.5s -- named-work " THREE, hash);
    ck_assert_uint_eq(json_array_size(rows), 1);
    test_row_with(rows, "hash", hash);
}

START_TEST(passes_repeats_and_merged_runs_agree)
{
    const char *names = "compute normalize_row (32x1x1)|mul (SHIFT=1)|mul (SHIFT=2)";
    ck_assert_str_eq(names_of(test_stat_rows(NULL, "--repeat 2 --pass-size 1 -c gpu.time,compute."
                                                   "invocations -- named-work " THREE)),
                     names);
    ck_assert_str_eq(
        names_of(test_stat_rows(NULL, STAT "-- sh -c 'named-work name=mul 1=1 plain.spv "
                                           "norm.spv; named-work " THREE "'")),
        names);
    test_run_ok("for run in a b; do " RECORD "-o $run -- named-work " THREE
                "; done && gputally merge a b -o both");
    ck_assert_str_eq(names_of(test_report_rows("--by pipeline both")), names);
}

START_TEST(a_pipeline_that_never_ran_has_a_name)
{
    test_run_ok(RECORD "-o run -- named-work plain.spv unused norm.spv");
    test_assert_contains(test_run_ok("gputally shader run").out, "compute normalize_row (32x1x1)");
}

/* By their numbers in Vulkan's VkFormat: the depth format first. */
static const struct {
    const char *formats, *name, *fact;
} targets[] = {
    {"124", "graphics (depth-only)", "depth-only D16"},
    {"0", "graphics (no-target)", "no-target"},
    {"126,97", "graphics (RGBA16F)", "RGBA16F D32F"},
    {"129,50,0,122", "graphics (BGRA8_SRGB+1)", "BGRA8_SRGB+B10G11R11F D24S8"},
    {"130,37,98", "graphics (RGBA8+R32UI)", "RGBA8+R32UI D32FS8"},
};

START_TEST(targets_have_short_names)
{
    test_write_file("a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }\n");
    test_run_ok("glslangValidator -V -o vertex.spv a.vert && " RECORD
                "-o run -- named-work plain.spv target=%s",
                targets[_i].formats);
    test_assert_contains(test_run_ok("gputally shader run").out, targets[_i].name);
    test_assert_contains(test_run_ok("sqlite3 run 'SELECT description FROM shader_pipelines'").out,
                         targets[_i].fact);
}

START_TEST(a_limit_finds_a_pipeline_by_its_kind_and_hash)
{
    test_run_ok("for run in base new; do gputally record -c compute.invocations -o $run -- "
                "named-work plain.spv norm.spv; done");
    const json_t *row =
        test_row_with(test_report_rows("--by pipeline new"), "pipeline", "compute Samples (8x2x1)");
    test_run_ok("printf '[limit one]\\ncounter = compute.invocations\\npipeline = compute "
                "%.8s\\nmax = 15\\n' >limits.ini",
                test_row_text(row, "hash"));
    const test_output output = test_run("gputally check -f limits.ini base new");
    test_assert_contains(output.out, "compute Samples (8x2x1)");
    test_assert_contains(output.out, "1 failed");
}

/* The variants run in the other order, so that only their marks can pair them. */
START_TEST(an_edited_shader_is_compared_with_its_former_self)
{
    test_write_file("limits.ini", "[limit mul]\ncounter = compute.invocations\npipeline = mul\n"
                                  "max = 8\n");
    test_run_ok("record() { out=$1; shift; gputally record -c compute.invocations -o $out -- "
                "named-work \"$@\"; } && "
                "record base name=mul 0=4 plain.spv name=mul 0=8 plain.spv 0=2 plain.spv 0=3 "
                "plain.spv && "
                "record new 0=3 edited.spv 0=2 edited.spv name=mul 0=8 edited.spv name=mul 0=4 "
                "edited.spv");
    test_run_ok("gputally check --limits counts base new");
    const test_output limited = test_run("gputally check -f limits.ini base new");
    test_assert_contains(limited.out, "mul (8x2x1)  compute.invocations");
    test_assert_contains(limited.out, "1 failed");
}

static json_t *details_of(const char *steps)
{
    const test_output output = test_run_ok(RECORD "--details -o run -- named-work %s", steps);
    test_assert_no_violation(output.err);
    test_assert_valid(output.out);
    return test_parse_json(
        test_run_ok("sqlite3 run 'SELECT json_group_object(name, value) FROM pipeline_facts'").out);
}

START_TEST(a_run_keeps_the_facts)
{
    const json_t *facts = details_of("0=4 1=-3 2=0.25 lines.spv");
    ck_assert_str_eq(test_row_text(facts, "source"), "scale.comp.glsl");
    ck_assert_str_eq(test_row_text(facts, "workgroup"), "4x2x1");
    test_assert_contains(test_row_text(facts, "constants"), "SHIFT=-3");
    test_assert_contains(test_row_text(facts, "constants"), "GAIN=0.25");
    ck_assert_str_eq(test_row_text(facts, "registers"), "");
    ck_assert_str_eq(test_row_text(details_of("draw-dynamic"), "target"), "R32F 4xMSAA");
}

START_TEST(without_shaders_the_driver_is_asked_only_for_details)
{
    test_simulate("REGISTERS=48");
    const json_t *facts = details_of(_i ? "draw" : "plain.spv");
    ck_assert_str_eq(test_row_text(facts, "registers"), "48");
    ck_assert_str_eq(test_row_text(facts, "shared_memory"), "1024");
    test_run_ok(RECORD "--no-shaders -o plain -- named-work plain.spv");
    ck_assert_ptr_null(strstr(test_run_ok("gputally report --details plain").out, "registers"));
}

START_TEST(a_known_engines_switch_is_named_while_it_is_off)
{
    test_assert_contains(test_run_ok("gputally stat -- named-work engine=DXVK bare.spv").err,
                         "DXVK_DEBUG=markers");
    static const char *const quiet[] = {"engine=DXVK label=Pass", "engine=DXVK name=mine",
                                        "engine=Other"};
    for (int i = 0; i < COUNT_OF(quiet); i++)
        ck_assert_ptr_null(strstr(
            test_run_ok("gputally stat -- named-work %s bare.spv", quiet[i]).err, "guessed"));
}

#define OBJECTS "objects-work near far paint"

START_TEST(shader_objects_that_share_a_fragment_shader_are_apart)
{
    test_use_driver(1);
    test_write_file("depth.vert", "#version 450\nvoid main() { gl_Position = vec4(DEPTH); }\n");
    test_write_file("paint.frag", "#version 450\nvoid main() {}\n");
    test_run_ok("glslangValidator -V -DDEPTH=1 -o near depth.vert && glslangValidator -V -DDEPTH=2 "
                "-o far depth.vert && glslangValidator -V -o paint paint.frag && " RECORD
                "-o run -- " OBJECTS);
    const json_t *rows = test_report_rows("--by pipeline run");
    ck_assert_str_eq(names_of(rows), "paint (vs=far)|paint (vs=near)");
    ck_assert_int_eq(json_integer_value(json_object_get(
                         test_row_with(rows, "pipeline", "paint (vs=far)"), "events")),
                     2);
    ck_assert_str_eq(
        test_run_ok("gputally shader --format csv run | cut -d, -f1,2 | LC_ALL=C sort").out,
        "paint (vs=far),fragment\npaint (vs=far),vertex\n"
        "paint (vs=near),fragment\npaint (vs=near),vertex\npipeline,stage\n");
    ck_assert_str_eq(names_of(test_parse_rows(
                         test_run_ok("gputally blocks --by shader --format json -- " OBJECTS).out)),
                     "paint (vs=far)|paint (vs=near)");
    ck_assert_uint_eq(
        json_array_size(test_stat_rows(NULL, STAT "--pipeline 'paint (vs=near)' -- " OBJECTS)), 1);
}

#define TARGETS "sqlite3 run \"SELECT value FROM pipeline_facts WHERE name = 'target'\""

static void write_library_shaders(void)
{
    test_use_driver(1);
    test_write_file("place.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }\n");
    test_write_file("paint.frag", "#version 450\nvoid main() {}\n");
    test_run_ok("for name in place.vert paint.frag; do glslangValidator -V -g -o $name.spv $name; "
                "done");
}

START_TEST(a_linked_pipeline_is_one_with_its_whole_twin)
{
    write_library_shaders();
    test_run_ok(RECORD "-o run -- libraries-work whole linked");
    const json_t *rows = test_report_rows("--by pipeline run");
    ck_assert_str_eq(names_of(rows), "paint.frag");
    ck_assert_int_eq(json_integer_value(
                         json_object_get(test_row_with(rows, "pipeline", "paint.frag"), "events")),
                     2);
    ck_assert_str_eq(test_run_ok(TARGETS).out, "R32F\n");
    ck_assert_str_eq(
        names_of(test_stat_rows(NULL, STAT "--pipeline paint.frag -- libraries-work linked")),
        "paint.frag");
    test_assert_contains(test_run_ok("gputally blocks --by shader -- libraries-work linked").out,
                         "paint.frag");
}

START_TEST(a_library_that_discards_leaves_no_target)
{
    write_library_shaders();
    test_run_ok(RECORD "-o run -- libraries-work discarding");
    ck_assert_str_eq(names_of(test_report_rows("--by pipeline run")), "place.vert");
    ck_assert_str_eq(test_run_ok(TARGETS).out, "no-raster\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("names");
    TCase *names = test_add_case(suite, "names");
    tcase_add_checked_fixture(names, write_shaders, NULL);
    tcase_add_loop_test(names, a_pipeline_has_one_name_in_every_command, 0, COUNT_OF(programs));
    TCase *uses = test_add_case(suite, "uses");
    tcase_add_checked_fixture(uses, write_shaders, NULL);
    tcase_add_loop_test(uses, patterns_choose_pipelines, 0, COUNT_OF(patterns));
    tcase_add_test(uses, a_run_of_chosen_pipelines_keeps_their_label_and_says_so);
    tcase_add_test(uses, the_start_of_a_hash_chooses_a_pipeline);
    tcase_add_test(uses, passes_repeats_and_merged_runs_agree);
    tcase_add_test(uses, a_pipeline_that_never_ran_has_a_name);
    tcase_add_test(uses, an_edited_shader_is_compared_with_its_former_self);
    tcase_add_loop_test(uses, targets_have_short_names, 0, COUNT_OF(targets));
    tcase_add_test(uses, a_limit_finds_a_pipeline_by_its_kind_and_hash);
    tcase_add_test(uses, a_run_keeps_the_facts);
    tcase_add_loop_test(uses, without_shaders_the_driver_is_asked_only_for_details, 0, 2);
    tcase_add_test(uses, a_known_engines_switch_is_named_while_it_is_off);
    if (test_driver_count() > 1) {
        tcase_add_test(uses, shader_objects_that_share_a_fragment_shader_are_apart);
        tcase_add_test(uses, a_linked_pipeline_is_one_with_its_whole_twin);
        tcase_add_test(uses, a_library_that_discards_leaves_no_target);
    }
    return suite;
}
