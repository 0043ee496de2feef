/* AMD's plugins on the real RADV. This shows what the driver is asked for and accepts. */
#include "amd/reference.h"
#include "support/radv.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name, *generation;
    bool has_queries; /* in Mesa 26.2 */
    bool is_whole;    /* it has as many instances as GPUPerfAPI's tables */
} chips[] = {
    {"navi21", "gfx103", true, false},  {"navi31", "gfx11", true, true},
    {"strix1", "gfx11", true, false},   {"navi10", "gfx10", false, false},
    {"gfx1201", "gfx12", false, false}, {"vangogh", "gfx103", true, false},
};

enum { QUERY_CHIPS = 3 };

static json_t *list(const char *key, const char *arguments)
{
    return json_object_get(
        test_parse_json(test_run_ok("with-radv gputally %s --format json", arguments).out), key);
}

START_TEST(adapters_names_the_routes)
{
    test_use_radv_chip(chips[_i].name);
    setenv("GPUTALLY_AMD_ROUTE", _i % 2 ? "capture" : "", 1);
    char plugin[32];
    snprintf(plugin, sizeof plugin, "amd-%s", chips[_i].generation);
    const json_t *route =
        test_row_with(json_object_get(json_array_get(list("adapters", "adapters"), 0), "routes"),
                      "plugin", plugin);
    ck_assert_int_eq(strstr(test_row_text(route, "route"), "captures") != NULL, _i % 2);
    ck_assert_int_eq(strstr(test_row_text(route, "advice"), "=capture") == NULL, _i % 2);
    if (chips[_i].has_queries)
        test_assert_contains(test_row_text(route, "route"), "performance_query");
    test_assert_contains(test_row_text(route, "advice"), "VK_AMD_gpa_interface");
}
END_TEST

START_TEST(the_drivers_own_names_are_ours)
{
    test_use_radv_chip(chips[_i].name);
    const json_t *counters = list("counters", "counters 'perf.*'");
    ck_assert_uint_eq(json_array_size(counters), _i ? 16 : 17);
    ck_assert_uint_eq(json_array_size(test_rows_with(counters, "origin", "vulkan")), 0);
    const json_t *events = list("raw", "counters --raw 'RADV.*'");
    ck_assert_str_eq(test_row_text(test_row_with(events, "name", "RADV.L2_HIT_RATIO"), "unit"),
                     "%");
}
END_TEST

START_TEST(work_that_never_ran_has_no_rows)
{
    const test_output printed = test_run_ok(
        "with-radv gputally stat --by event --format json -o rows.json -c shader.waves -- "
        "with-radv known-work unsubmitted");
    ck_assert_msg(json_array_size(test_parse_rows(test_read_file("rows.json"))) == 1, "%s",
                  printed.err);
}
END_TEST

static void write_list(const char *kind, size_t number, const json_t *row, long count,
                       long top_event, const char *instance)
{
    char path[32];
    snprintf(path, sizeof path, "%s-%02zu.conf", kind, number);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    for (long i = 0; i < count; i++)
        fprintf(file, "%sE%ld=%s,%ld,%s,sum\n", i % 8 ? "" : "[group]\n", i,
                test_row_text(row, "radv_name"), top_event - i, instance);
    fclose(file);
}

static void assert_answers(const char *kind, const json_t *rows, char expected)
{
    const char *answers = test_run_ok("with-radv try-lists %s-*.conf", kind).out;
    ck_assert_uint_eq(strlen(answers), json_array_size(rows));
    for (size_t i = 0; answers[i]; i++)
        ck_assert_msg(answers[i] == expected, "RADV says %c to the list '%s' of %s", answers[i],
                      kind, test_row_text(json_array_get(rows, i), "block"));
}

static void assert_instances(const json_t *rows, const json_t *blocks)
{
    const char *reasons = test_run_ok("with-radv try-lists absent-*.conf").err;
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        const json_t *block = test_row_with(blocks, "name", test_row_text(row, "block"));
        reasons = strstr(reasons, " has ");
        ck_assert_ptr_nonnull(reasons);
        reasons += strlen(" has ");
        ck_assert_int_eq(strtol(reasons, NULL, 10), cell_number(block, "instances"));
    }
}

START_TEST(our_limits_are_radvs)
{
    test_use_radv_chip(chips[_i].name);
    const char *const table = TEST_SOURCE_DIR "/plugins/amd/%s/%s.tsv";
    const json_t *rows = read_table(table, chips[_i].generation, "capture_blocks");
    const json_t *blocks = read_table(table, chips[_i].generation, "blocks");
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        const char *name = test_row_text(row, "block");
        const long slots = cell_number(test_row_with(blocks, "name", name), "streaming_slots");
        const long ids = cell_number(row, "event_ids");
        /* RADV gives two blocks more slots than AMD's tables, and takes one id past its own. */
        const bool has_more = strcmp(name, "RMI") == 0 || strcmp(name, "GDS") == 0;
        write_list("full", index, row, slots, ids - 1, "ALL");
        write_list("overfull", index, row, (has_more ? 16 : slots) + 1, ids - 1, "ALL");
        write_list("high", index, row, 1, ids + 1, "ALL");
        write_list("absent", index, row, 1, 1, "999");
    }
    assert_answers("full", rows, 'y');
    assert_answers("overfull", rows, 'n');
    assert_answers("high", rows, 'n');
    if (chips[_i].is_whole)
        assert_instances(rows, blocks);
}
END_TEST

START_TEST(our_declarations_of_amds_extension_are_khronoss)
{
    test_run_ok("cc -fsyntax-only -I\"$GTALLY_TEST_NEW_MESA/usr/include\" -I" TEST_SOURCE_DIR
                "/plugins/amd -x c " TEST_SOURCE_DIR "/tests/amd/gpa_layout.h");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("radv");
    if (!test_has_radv("radv"))
        return suite;
    TCase *tests = test_add_case(suite, "routes");
    tcase_add_loop_test(tests, adapters_names_the_routes, 0, COUNT_OF(chips));
    tcase_add_test(tests, our_declarations_of_amds_extension_are_khronoss);
    tests = test_add_case(suite, "queries");
    tcase_add_loop_test(tests, the_drivers_own_names_are_ours, 0, QUERY_CHIPS);
    tcase_add_test(tests, work_that_never_ran_has_no_rows);
    tests = test_add_case(suite, "limits");
    tcase_add_loop_test(tests, our_limits_are_radvs, 0, COUNT_OF(chips));
    return suite;
}
