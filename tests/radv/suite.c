/* AMD's plugins on the real RADV. This shows what the driver is asked for and accepts. */
#include "radv/command_dump.h"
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
    char plugin[32];
    snprintf(plugin, sizeof plugin, "amd-%s", chips[_i].generation);
    const json_t *route =
        test_row_with(json_object_get(json_array_get(list("adapters", "adapters"), 0), "routes"),
                      "plugin", plugin);
    test_assert_contains(test_row_text(route, "route"), "captures");
    if (chips[_i].has_queries)
        test_assert_contains(test_row_text(route, "route"), "performance_query");
    test_assert_contains(test_row_text(route, "advice"), "VK_AMD_gpa_interface");
}
END_TEST

/* RADV's own second pass would select none of FetchSize's events. The ids are GPUPerfAPI's. */
START_TEST(each_pass_of_queries_selects_its_events)
{
    test_use_radv_chip(chips[_i].name);
    const dumped_run run = measure_and_dump("FetchSize,WriteSize,L2CacheHit,shader.waves");
    ck_assert_uint_eq(json_array_size(run.selected), 2);
    ck_assert_str_eq(selected_events(&run, 0, "GL2C"), "99 100 101 102 ");
    ck_assert_str_eq(selected_events(&run, 1, "GL2C"), "3 43 83 85 ");
    ck_assert_str_eq(selected_events(&run, 0, _i ? "SQG" : "SQ"), _i ? "20 " : "4 ");
}
END_TEST

START_TEST(the_defects_of_queries_are_flagged)
{
    test_use_radv_chip(chips[_i].name);
    test_write_file("counts", "");
    setenv("GTALLY_STAND_IN_COUNTS", "counts", 1);
    const dumped_run run = measure_and_dump("WriteSize,L0CacheHit,l2.hit_rate,shader.instructions");
    const json_t *row = json_array_get(run.rows, 0);
    ck_assert(has_quality(row, "WriteSize", "unreliable"));
    ck_assert_int_eq(has_quality(row, "shader.instructions", "unreliable"), _i > 0);
    ck_assert_str_eq(test_row_missing(row, "l2.hit_rate"), "not_applicable"); /* RADV gives NaN */

    const json_t *events = list("raw", "counters --raw 'RADV.*'");
    ck_assert_str_eq(test_row_text(test_row_with(events, "name", "RADV.L2_HIT_RATIO"), "unit"),
                     "%");
    test_write_file("raw.csv", "RADV,0,L0_HIT_RATIO,50\nRADV,0,L2_HIT_RATIO,50\n");
    const json_t *derived = test_parse_json(
        test_run_ok("with-radv gputally derive -c L0CacheHit,L2CacheHit --format json raw.csv")
            .out);
    ck_assert(has_quality(derived, "L0CacheHit", "estimated"));
    ck_assert(!has_quality(derived, "L2CacheHit", "estimated"));
}
END_TEST

START_TEST(the_drivers_own_names_have_the_same_flags)
{
    test_use_radv_chip(chips[_i].name);
    const json_t *counters = list("counters", "counters 'perf.*'");
    ck_assert_uint_eq(json_array_size(counters), _i ? 16 : 17);
    ck_assert_uint_eq(json_array_size(test_rows_with(counters, "origin", "vulkan")), 0);
    const dumped_run run = measure_and_dump("perf.vram_write_size,perf.waves,L2CacheHit");
    ck_assert_uint_eq(json_array_size(run.selected), 1);
    ck_assert(has_quality(json_array_get(run.rows, 0), "perf.vram_write_size", "unreliable"));
    ck_assert(!has_quality(json_array_get(run.rows, 0), "perf.waves", "unreliable"));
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

/* How the registers name one of GPUPerfAPI's blocks. */
static const char *register_name(const char *block)
{
    static const char *const renamed[][2] = {{"SQWGP", "SQ"}, {"GE_SE", "GE2_SE"}, {"GE", "GE1"}};
    char *name = strdup(block);
    if (strstr(name, "_MAX"))
        *strstr(name, "_MAX") = '\0';
    for (int i = 0; i < COUNT_OF(renamed); i++)
        if (strcmp(name, renamed[i][0]) == 0)
            return renamed[i][1];
    return name;
}

static void assert_selected(const dumped_run *run, size_t pass, const json_t *raws)
{
    size_t index;
    const json_t *raw;
    json_array_foreach (raws, index, raw) {
        const char *block = test_row_text(raw, "block");
        const json_t *selected = json_array_get(run->selected, pass);
        const json_t *events = json_object_get(selected, register_name(block));
        if (!events)
            events = json_object_get(selected, block);
        char event[16];
        snprintf(event, sizeof event, "%lld", json_integer_value(json_object_get(raw, "event")));
        if (block[0] >= 'A' && block[0] <= 'Z' && strcmp(event, "0") != 0)
            ck_assert_msg(json_object_get(events, event), "%s.%s is not in %.3000s", block, event,
                          json_dumps(selected, 0));
    }
}

static char *list_captured_counters(int *count)
{
    const json_t *passes = list("passes", "plan -c all");
    json_t *names = json_object();
    size_t index, place;
    const json_t *pass, *name;
    json_array_foreach (passes, index, pass)
        if (json_array_size(test_rows_with(json_object_get(pass, "samplers"), "name", "capture")))
            json_array_foreach (json_object_get(pass, "counters"), place, name)
                json_object_set_new(names, json_string_value(name), json_true());
    char *text = calloc(json_object_size(names), 64);
    const char *key;
    json_object_foreach (names, key, name)
        sprintf(text + strlen(text), "%s%s", *text ? "," : "", key);
    *count = (int)json_object_size(names);
    return text;
}

START_TEST(captures_select_the_events_of_every_counter)
{
    test_use_radv_chip(chips[_i].name);
    int count;
    const char *counters = list_captured_counters(&count);
    ck_assert_int_ge(count, 90);
    char *arguments;
    ck_assert_int_gt(asprintf(&arguments, "plan -c %s", counters), 0);
    const json_t *passes = list("passes", arguments);
    setenv("GPUTALLY_AMD_TRACE_DIR", "kept", 1);
    const dumped_run run = measure_and_dump(counters);
    ck_assert_uint_eq(json_array_size(run.selected), json_array_size(passes));
    size_t index;
    const json_t *pass;
    json_array_foreach (passes, index, pass)
        if (json_array_size(test_rows_with(json_object_get(pass, "samplers"), "name", "capture")))
            assert_selected(&run, index, json_object_get(pass, "raw"));

    /* RADV's files were read and known for ours. */
    test_run_ok("ls kept/*.rgp");
    ck_assert_ptr_null(strstr(run.errors, "it stays in"));
    ck_assert_str_eq(test_row_missing(json_array_get(run.rows, 0), "CSBusy"), "");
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
    tcase_add_loop_test(tests, each_pass_of_queries_selects_its_events, 0, QUERY_CHIPS);
    tcase_add_loop_test(tests, the_defects_of_queries_are_flagged, 0, QUERY_CHIPS);
    tcase_add_loop_test(tests, the_drivers_own_names_have_the_same_flags, 0, QUERY_CHIPS);
    tcase_add_test(tests, work_that_never_ran_has_no_rows);
    tests = test_add_case(suite, "captures");
    tcase_add_loop_test(tests, captures_select_the_events_of_every_counter, 0, COUNT_OF(chips) - 1);
    tests = test_add_case(suite, "limits");
    tcase_add_loop_test(tests, our_limits_are_radvs, 0, COUNT_OF(chips));
    return suite;
}
