/* `blocks`, `resources`, `dump` and `experiment` on Vulkan 1.4 and current extensions, under the
 * current validation layer with its synchronisation checks. Most never destroy their device. */
#include "inspection/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PROGRAM "-- with-mesa lavapipe current-contents "
#define ON_RADV "-- with-mesa radv current-contents "

/* The two events of a scene have 3 and 5 trips, of four blocks each. */
enum { ALL_TRIPS = 3 + 5, MORE_BLOCKS = 4 * (5 - 3), PIXELS = 4 * 4, LAST_WORD = 100 };

static void validate(void)
{
    test_use_driver(0);
    test_use_validation();
    setenv("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true", 1);
}

static void assert_total(const char *out, int total)
{
    char line[32];
    snprintf(line, sizeof line, "total %d\n", total);
    test_assert_contains(out, line);
    test_assert_valid(out);
}

/* Over all shaders. */
static int64_t trips_in(const json_t *lines)
{
    int64_t trips = 0;
    const json_t *row;
    size_t i;
    json_array_foreach (lines, i, row) {
        if (strstr(test_row_text(row, "text"), "sum += 1u;"))
            trips += number_of(row, "executions");
    }
    return trips;
}

static const struct {
    const char *scene;
    const char *kind;
    int second_event;
    int loops; /* that one event runs */
    int extra; /* what the program adds to its total besides the trips */
} scenes[] = {
    {"compute heap", "dispatch", 1, 8, 0},
    {"compute object,heap", "dispatch", 1, 8, 0},
    {"compute object,binary", "dispatch", 1, 8, 0},
    {"compute address", "dispatch", 1, 8, 0},
    {"compute full", "dispatch", 1, 8, 2 * 8 * LAST_WORD},
    {"compute generated", "generated", 1, 8, 0},
    {"compute generated,set", "generated", 1, 2 * 8, 0},
    {"graphics mesh", "draw", 2, 1 + 1 + PIXELS, 0},
    {"graphics libraries,heap", "draw", 2, 3 + PIXELS, 0},
    {"rays", "trace_rays", 3, 4 * 4 + 3, 0},
};

START_TEST(counts_every_trip)
{
    const char *scene = scenes[_i].scene;
    const test_output counted =
        test_run_ok("gputally blocks --by line --format json -o rows.json " PROGRAM "%s", scene);
    assert_total(counted.out, scenes[_i].loops * ALL_TRIPS + scenes[_i].extra);
    ck_assert_int_eq(trips_in(test_parse_rows(test_read_file("rows.json"))),
                     scenes[_i].loops * ALL_TRIPS);
    ck_assert_int_eq(trips_in(rows_of("blocks", "--by line --event %d " PROGRAM "%s",
                                      scenes[_i].second_event, scene)),
                     scenes[_i].loops * 5);

    test_output output;
    const json_t *events =
        test_rows_with(test_stat_rows(&output, "-c spirv.blocks --by event " PROGRAM "%s", scene),
                       "kind", scenes[_i].kind);
    assert_total(output.out, scenes[_i].loops * ALL_TRIPS + scenes[_i].extra);
    ck_assert_double_eq(test_row_value(json_array_get(events, 1), "spirv.blocks") -
                            test_row_value(json_array_get(events, 0), "spirv.blocks"),
                        scenes[_i].loops * MORE_BLOCKS);
}
END_TEST

START_TEST(waits_at_the_exit_for_work_that_the_program_did_not)
{
    unsetenv("VK_INSTANCE_LAYERS");
    ck_assert_int_eq(trips_in(rows_of("blocks", "--by line " PROGRAM "compute hasty")),
                     8 * ALL_TRIPS);
}
END_TEST

START_TEST(gives_back_the_bytes_that_it_borrows)
{
    test_output output;
    test_stat_rows(&output, "-c spirv.blocks " PROGRAM "compute borrowed%s", _i ? ",heap" : "");
    assert_total(output.out, 8 * (ALL_TRIPS + LAST_WORD));
}
END_TEST

START_TEST(leaves_alone_the_bytes_that_a_mapping_reads)
{
    test_output output;
    const json_t *events =
        test_stat_rows(&output, "-c spirv.blocks --by event " PROGRAM "descriptors heap");
    test_assert_contains(output.out, "last sum 1144\n");
    test_assert_valid(output.out);
    ck_assert_double_eq(test_row_value(json_array_get(events, 0), "spirv.blocks"), 4);
}
END_TEST

static const struct {
    const char *scene;
    const char *kind;
    int loops, extra;
    const char *reason;
} uncountable[] = {
    {"graphics libraries,full", "draw", 3 + PIXELS, (2 * PIXELS * LAST_WORD), "the last 8 bytes"},
    {"compute generated,early", "generated", 8, 0, "were preprocessed"},
};

START_TEST(says_what_it_can_count_only_in_total)
{
    const char *scene = uncountable[_i].scene;
    const int trips = uncountable[_i].loops * ALL_TRIPS;
    ck_assert_int_eq(trips_in(rows_of("blocks", "--by line " PROGRAM "%s", scene)), trips);

    test_output output = test_run("gputally blocks --event 1- " PROGRAM "%s", scene);
    ck_assert_int_eq(output.status, 125);
    test_assert_contains(output.err, "the counts are incomplete");
    test_assert_contains(output.err, uncountable[_i].reason);

    const json_t *events =
        test_stat_rows(&output, "-c spirv.blocks --by event " PROGRAM "%s", scene);
    assert_total(output.out, trips + uncountable[_i].extra);
    test_assert_contains(output.err, uncountable[_i].reason);
    events = test_rows_with(events, "kind", uncountable[_i].kind);
    for (size_t i = 0; i < 2; i++)
        ck_assert_str_ne(test_row_missing(json_array_get(events, i), "spirv.blocks"), "");
}
END_TEST

/* Two ways to get `%total` and `%trips`. Debian 12's assembler takes newer instructions as words.
 */
static const struct {
    const char *capabilities, *variable, *loads;
} modules[] = {
    {"!0x00020011 !4473 OpExtension \"SPV_KHR_untyped_pointers\"",
     "%unused = OpConstant %word 9 !0x00031141 %any !9 !0x00051142 %any %push !9 %block",
     "OpNoLine !0x00061143 %any %first %block %push %zero %total = OpLoad %address %first "
     "OpNoLine !0x00061143 %any %second %block %push %one %trips = OpLoad %word %second"},
    {"", "%whole = OpTypePointer PushConstant %block %push = OpVariable %whole PushConstant",
     "%all = OpLoad %block %push %total = OpCompositeExtract %address %all 0 "
     "%trips = OpCompositeExtract %word %all 1"},
};

/* An invocation runs two blocks a trip, and three more. */
START_TEST(counts_untyped_push_constants_and_those_read_whole)
{
    FILE *text = fopen("own.spvasm", "w");
    fprintf(
        text,
        "OpCapability Shader OpCapability PhysicalStorageBufferAddresses %s\n"
        "OpMemoryModel PhysicalStorageBuffer64 GLSL450\n"
        "OpEntryPoint GLCompute %%main \"main\" %%push OpExecutionMode %%main LocalSize 8 1 1\n",
        modules[_i].capabilities);
    fputs("OpDecorate %block Block OpMemberDecorate %block 0 Offset 0\n"
          "OpMemberDecorate %block 1 Offset 8 %void = OpTypeVoid %bool = OpTypeBool\n"
          "%word = OpTypeInt 32 0 %zero = OpConstant %word 0 %one = OpConstant %word 1\n"
          "%address = OpTypePointer PhysicalStorageBuffer %word %plain = OpTypeFunction %void\n"
          "%block = OpTypeStruct %address %word\n",
          text);
    /* A raw word starts an instruction only after one that can take no more operands. */
    fprintf(text, "%s\n%%main = OpFunction %%void None %%plain %%start = OpLabel\n%s\n",
            modules[_i].variable, modules[_i].loads);
    fputs("OpBranch %test %test = OpLabel %i = OpPhi %word %zero %start %next %body\n"
          "%more = OpULessThan %bool %i %trips OpLoopMerge %end %body None\n"
          "OpBranchConditional %more %body %end %body = OpLabel %next = OpIAdd %word %i %one\n"
          "OpBranch %test %end = OpLabel %old = OpAtomicIAdd %word %total %one %zero %i\n"
          "OpReturn OpFunctionEnd\n",
          text);
    fclose(text);
    test_run_ok("spirv-as --target-env vulkan1.2 -o own.spv own.spvasm");

    const json_t *blocks = rows_of("blocks", PROGRAM "compute own:./own.spv");
    const int64_t executions[] = {2, ALL_TRIPS + 2, ALL_TRIPS, 2};
    ck_assert_int_eq(json_array_size(blocks), COUNT_OF(executions));
    int64_t instructions = 0;
    for (int i = 0; i < COUNT_OF(executions); i++) {
        ck_assert_int_eq(number_of(json_array_get(blocks, i), "executions"), 8 * executions[i]);
        instructions += number_of(json_array_get(blocks, i), "executed_instructions");
    }
    test_output output;
    const json_t *events =
        test_stat_rows(&output, "-c 'spirv.*' --by event " PROGRAM "compute own:./own.spv");
    assert_total(output.out, 8 * ALL_TRIPS);
    ck_assert_double_eq(test_row_value(json_array_get(events, 1), "spirv.blocks"), 8 * (2 * 5 + 3));
    ck_assert_double_eq(test_rows_sum(events, "spirv.instructions"), (double)instructions);
}
END_TEST

/* The driver does not compile here, so this shows which code it is given. */
START_TEST(knows_a_shader_again_by_its_binary_or_identifier)
{
    const char *form = _i ? "binary" : "identifier";
    const test_output output = test_run_ok("gputally blocks " ON_RADV "compute %s", form);
    test_assert_contains(output.out, _i ? "from the binary" : "from the identifier");
    test_assert_valid(output.out);
}
END_TEST

static const char *const cached[] = {ON_RADV "compute binary,file",
                                     ON_RADV "compute identifier,file",
                                     PROGRAM "compute object,binary,file"};

START_TEST(keeps_changed_code_out_of_a_programs_cache)
{
    const char *bare = cached[_i] + strlen("-- ");
    if (_i != 1) {
        test_run_ok("gputally blocks %s", cached[_i]);
        test_assert_contains(test_run_ok("%s", bare).out, "from SPIR-V");
        remove("kept.bin");
    }
    test_assert_contains(test_run_ok("%s", bare).out, "from the ");
    const test_output warm = test_run("gputally blocks %s", cached[_i]);
    if (strstr(bare, "object")) {
        ck_assert_int_eq(warm.status, 125);
        test_assert_contains(warm.err, "clear the program's shader cache");
    } else {
        ck_assert_int_eq(warm.status, 0);
        test_assert_contains(warm.out, "from SPIR-V");
    }
}
END_TEST

#define GATHERED \
    "0.0 inputs read binding;0.0.1 inputs read binding;0.2 sums write shader;" \
    "0.3 settings read shader;0.4 picture read shader;"

static const struct {
    const char *scene;
    int event;
    const char *summary;
    const char *unlisted;
} listings[] = {
    {"descriptors", 0, GATHERED, ""},
    {"descriptors heap", 0, GATHERED, ""},
    {"descriptors heap,copied", 1, "0.3 settings read shader;", "descriptors"},
    {"transfers", 0, "destination first write command;", ""},
    {"transfers", 1, "source first read command;destination second write command;", ""},
    {"transfers", 2, "source second read command;destination image write command;", ""},
    {"compute address", 0, "indirect groups read command;", "addresses"},
    {"compute generated", 0, "indirect sequence read command;", "addresses"},
    {"graphics feedback", 1,
     "vertex0 given read binding;feedback0 fed write binding;color0 target write binding;",
     "addresses"},
};

START_TEST(lists_what_is_named_by_address_or_in_memory)
{
    const json_t *rows =
        rows_of("resources", "--event %d " PROGRAM "%s", listings[_i].event, listings[_i].scene);
    ck_assert_str_eq(summary_of(rows, listings[_i].event), listings[_i].summary);
    ck_assert_str_eq(test_row_text(json_array_get(rows, 0), "unlisted"), listings[_i].unlisted);
}
END_TEST

static const struct {
    const char *arguments;
    size_t count;
    uint32_t first, last;
} dumps[] = {
    {"--event 0 " PROGRAM "descriptors heap", 4, 1111, 1144},
    {"--event 0 --binding 0.0.1 " PROGRAM "descriptors", 4, 10, 40},
    {"--event 0 --binding 0.4 --before " PROGRAM "descriptors heap", 4 + 1, 1000, 2000},
    {"--event 1 --binding source " PROGRAM "transfers", 4, 7, 7},
    {"--event 1 " PROGRAM "graphics host,mesh", PIXELS, 3, 3},
    {"--event 1 --binding color0 " PROGRAM "graphics feedback", PIXELS, 3, 3},
    {"--event 2 --binding feedback0 " PROGRAM "graphics feedback", 6, 10 + 3, 30 + 5},
    {"--event 2 " PROGRAM "graphics conditional", PIXELS, 5, 5},
    {"--event 1 " PROGRAM "graphics remapped", PIXELS, 3, 3},
    {"--event 2 --resource total " PROGRAM "rays", 4, 3 * (4 * 4 + 3), 0},
};

START_TEST(dumps_the_known_contents)
{
    const dumped result = dump_of("%s", dumps[_i].arguments);
    const uint32_t *words = result.data;
    ck_assert_uint_eq(result.bytes, dumps[_i].count * sizeof *words);
    ck_assert_uint_eq(words[0], dumps[_i].first);
    ck_assert_uint_eq(words[dumps[_i].count - 1], dumps[_i].last);
}
END_TEST

/* That driver has the extension and runs nothing, so only the commands can be judged. */
START_TEST(copies_an_image_whose_usage_is_in_the_second_form)
{
    const test_output output =
        test_run("gputally dump --event 2 -o image " ON_RADV "transfers wide");
    test_assert_contains(output.err, "run 2 of 2");
    test_assert_valid(output.out);
}
END_TEST

#define EXPERIMENT "gputally experiment -q --repeat 3 --warmup 0 "

static const struct {
    const char *arguments;
    const char *changed;
} experiments[] = {
    {"-e smallest-mip " PROGRAM "descriptors heap", "last sum 2144\n"},
    {"-e smallest-mip " PROGRAM "descriptors heap,embedded", "last sum 2144\n"},
    {"-e constant-color " PROGRAM "graphics mesh,heap", "total 16\n"},
    {"--skip event:1 " PROGRAM "compute generated", "total 24\n"},
};

START_TEST(makes_an_experiments_change)
{
    const char *out = test_run_ok(EXPERIMENT "%s", experiments[_i].arguments).out;
    test_assert_contains(out, experiments[_i].changed);
    test_assert_valid(out);
}
END_TEST

START_TEST(reports_on_no_change_that_did_not_run)
{
    test_run_ok("with-mesa lavapipe current-contents compute object,binary,file");
    const test_output output =
        test_run(EXPERIMENT "-e smallest-mip " PROGRAM "compute object,binary,file 2>&1");
    test_assert_contains(output.out, "a shader ran unchanged");
}
END_TEST

/* A missing layer would pass all the others. */
START_TEST(has_the_validation_layer)
{
    test_assert_contains(
        test_run_ok("VK_LOADER_DEBUG=layer gputally blocks " PROGRAM "compute").err,
        "Inserted device layer \"VK_LAYER_KHRONOS_validation\"");
}
END_TEST

static TCase *add_case(Suite *suite, const char *name)
{
    TCase *tests = test_add_case(suite, name);
    tcase_add_checked_fixture(tests, validate, NULL);
    return tests;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("inspection-current");
    char program[4096];
    snprintf(program, sizeof program, "%s/tests/current-contents", test_build_dir());
    if (!getenv("GTALLY_TEST_NEW_MESA") || access(program, X_OK) != 0) {
        test_skip(
            "tests of current extensions",
            "GTALLY_TEST_NEW_MESA must name a folder from setup/unpack-mesa.sh, for cmake too");
        return suite;
    }
    TCase *tests = add_case(suite, "blocks");
    tcase_add_test(tests, has_the_validation_layer);
    tcase_add_loop_test(tests, counts_every_trip, 0, COUNT_OF(scenes));
    tcase_add_test(tests, waits_at_the_exit_for_work_that_the_program_did_not);
    tcase_add_loop_test(tests, gives_back_the_bytes_that_it_borrows, 0, 2);
    tcase_add_test(tests, leaves_alone_the_bytes_that_a_mapping_reads);
    tcase_add_loop_test(tests, says_what_it_can_count_only_in_total, 0, COUNT_OF(uncountable));
    tcase_add_loop_test(tests, counts_untyped_push_constants_and_those_read_whole, 0,
                        COUNT_OF(modules));
    tests = add_case(suite, "caches");
    tcase_add_loop_test(tests, knows_a_shader_again_by_its_binary_or_identifier, 0, 2);
    tcase_add_loop_test(tests, keeps_changed_code_out_of_a_programs_cache, 0, COUNT_OF(cached));
    tests = add_case(suite, "resources");
    tcase_add_loop_test(tests, lists_what_is_named_by_address_or_in_memory, 0, COUNT_OF(listings));
    tcase_add_loop_test(tests, dumps_the_known_contents, 0, COUNT_OF(dumps));
    tcase_add_test(tests, copies_an_image_whose_usage_is_in_the_second_form);
    tests = add_case(suite, "experiments");
    tcase_add_loop_test(tests, makes_an_experiments_change, 0, COUNT_OF(experiments));
    tcase_add_test(tests, reports_on_no_change_that_did_not_run);
    return suite;
}
