/* Fossilize databases: one that Fossilize wrote, and others made here that refer to it. */
#include "shader/support.h"

#include <stdlib.h>

#define DRAWS SHADER_DATA "draws.foz"
/* Objects in it. */
#define VERTEX_MODULE "5536ca7d8d41aa6b"
#define FRAGMENT_MODULE "577d47c1b5e5b067"
#define LAYOUT "78a736e8306231b0"

static const gtally_pipeline *load(const char *const *paths, uint32_t path_count, uint32_t expected)
{
    gtally_pipeline_list *list = NULL;
    ck_assert_int_eq(gtally_pipeline_list_load(paths, path_count, NULL, &list, NULL), GTALLY_OK);
    uint32_t count = 0;
    const gtally_pipeline *pipelines = gtally_pipeline_list_items(list, &count);
    ck_assert_uint_eq(count, expected);
    return pipelines;
}

static void assert_state(const gtally_pipeline *pipeline, const char *path, const char *expected)
{
    ck_assert_msg(!pipeline->problem, "%s", pipeline->problem);
    ck_assert_str_eq(
        json_dumps(json_at(test_parse_json(pipeline->state), path), JSON_COMPACT | JSON_ENCODE_ANY),
        expected);
}

/* The program adds into one channel of floats, and has a buffer and a word of push constants. */
START_TEST(a_real_database_gives_the_programs_pipeline)
{
    const gtally_pipeline *pipeline = load((const char *[]){DRAWS}, 1, 1);
    assert_state(pipeline, "color_formats", "[100]");
    assert_state(pipeline, "color_blends", "[[1,1,1,0,0,0,0,1]]");
    assert_state(pipeline, "layout/push_constants", "[[16,0,4]]");
    assert_state(pipeline, "layout/sets/0/bindings", "[[0,7,1,32,0]]");
    json_t *document = shader_document("--target gfx103 " DRAWS);
    ck_assert_str_eq(text_at(document, "shaders/0/name"), DRAWS ":d3b994dee630a757");
    ck_assert_str_eq(text_at(document, "shaders/1/stage"), "fragment");
    ck_assert_int_eq(integer_at(document, "shaders/1/values/code.loops"), 1);
    ck_assert(json_is_false(json_at(document, "shaders/1/constants/0/default")));
}
END_TEST

static void add_graphics(FILE *file, unsigned hash, const char *members)
{
    char *json = NULL;
    const uint32_t length = asprintf(
        &json, "{\"version\": 6, \"graphicsPipelines\": {\"%016x\": {%s}}}", hash, members);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    fprintf(file, "%024x%016x", 6, hash);
    fwrite((uint32_t[]){length, 1, 0, length}, sizeof length, 4, file);
    fputs(json, file);
    free(json);
}

/* A library of each part, with its flag in VkPipelineCreateFlags2CreateInfo, and one left over. */
static void make_linked(void)
{
#define LIBRARY(part, more) \
    "'pNext': [{'sType': 1000470005, 'flags': 2048}, {'sType': 1000320002, 'flags': " part \
    "}" more "]"
    FILE *file = fopen("linked.foz", "w");
    fwrite("\201FOSSILIZEDB\0\0\0\6", 1, 16, file);
    add_graphics(
        file, 1,
        LIBRARY("3", "") ", 'stages': [{'stage': 1, 'name': 'main', 'module': '" VERTEX_MODULE
                         "'}]");
    for (unsigned hash = 2; hash <= 3; hash++)
        add_graphics(
            file, hash,
            LIBRARY("4",
                    "") ", 'stages': [{'stage': 16, 'name': 'main', 'module': '" FRAGMENT_MODULE
                        "', "
                        "'specializationInfo': {'data': 'AAAAAAECAwQ=', 'mapEntries': "
                        "[{'constantID': 0, 'offset': 4, 'size': 4}]}}]");
    add_graphics(file, 4, LIBRARY("8", ", {'sType': 1000044002, 'colorAttachmentFormats': [37]}"));
    add_graphics(file, 5,
                 "'layout': '" LAYOUT
                 "', 'pNext': [{'sType': 1000290000, 'libraries': ['1', '2', '4']}]");
    fclose(file);
#undef LIBRARY
}

START_TEST(libraries_are_linked_across_files)
{
    make_linked();
    test_run_ok("cp " DRAWS " again.foz");
    const gtally_pipeline *all = load((const char *[]){"linked.foz", DRAWS, "again.foz"}, 3, 3);
    ck_assert_str_eq(all[0].name, "linked.foz:0000000000000005");
    assert_state(&all[0], "library_parts", "[3,4,8]");
    assert_state(&all[0], "color_formats", "[37]");
    ck_assert_uint_eq(all[0].stage_count, 2);
    ck_assert_uint_eq(all[0].stages[1].constants->bits, 0x04030201);
    ck_assert_str_eq(all[2].name, "linked.foz:0000000000000003");
    test_run_ok("gputally shader --target gfx103 linked.foz " DRAWS);
}
END_TEST

START_TEST(what_is_missing_or_damaged_is_said)
{
    make_linked();
    test_run_refused(2, "give the game's other .foz files too",
                     "gputally shader --target vulkan linked.foz");
    test_assert_contains(test_run_ok("{ cat " DRAWS
                                     "; head -c 70 /dev/zero | tr '\\0' 1; } >cut.foz; gputally "
                                     "shader --target vulkan cut.foz")
                             .err,
                         "its last 70 bytes are left out");
    test_run_refused(2, "its checksum is wrong",
                     "{ head -c -1 " DRAWS
                     "; printf x; } >bad.foz; gputally shader --target vulkan bad.foz");
}
END_TEST

void add_fossilize_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "fossilize");
    tcase_add_test(tests, a_real_database_gives_the_programs_pipeline);
    tcase_add_test(tests, libraries_are_linked_across_files);
    tcase_add_test(tests, what_is_missing_or_damaged_is_said);
}
