/* Block counts, against the known trips of loop.comp and the known pixels of add.frag. */
#include "inspection/support.h"

#include <stdio.h>

enum { INVOCATIONS = 64, ALL_TRIPS = 2 * (3 + 5 + 7), DISPATCHES = 6, PIXELS = 16 * 16 };

static int64_t sum_of(const json_t *rows, const char *key)
{
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        sum += number_of(json_array_get(rows, i), key);
    return sum;
}

START_TEST(counts_a_loops_trips_by_source_line)
{
    use_checked_driver(_i / 2);
    const json_t *lines =
        rows_of("blocks", "--by line -- known-contents dispatches %s", _i % 2 ? "modern" : "");
    ck_assert_int_eq(executions_at(lines, "sum += id + i;"), INVOCATIONS * ALL_TRIPS);
    ck_assert_int_eq(executions_at(lines, "i < trips"), INVOCATIONS * (ALL_TRIPS + DISPATCHES));
    ck_assert_int_eq(executions_at(lines, "sum += 1000u;"), INVOCATIONS / 4 * DISPATCHES);
    ck_assert_int_eq(executions_at(lines, "values[id] += sum;"), INVOCATIONS * DISPATCHES);
    ck_assert_int_eq(number_of(test_row_with(lines, "text", "        sum += id + i;"), "line"), 11);
}
END_TEST

START_TEST(counts_only_the_events_asked_for)
{
    use_checked_driver(_i);
    const char *body = "sum += id + i;";
    ck_assert_int_eq(
        executions_at(rows_of("blocks", "--by line --event 4 -- known-contents dispatches"), body),
        INVOCATIONS * 5);
    ck_assert_int_eq(
        executions_at(
            rows_of("blocks", "--by line --event 2-3 -- known-contents dispatches forever"), body),
        INVOCATIONS * (7 + 3));
    ck_assert_int_eq(
        executions_at(
            rows_of(
                "blocks",
                "--by line --event 5- -- sh -c 'known-contents mesh; known-contents dispatches'"),
            body),
        INVOCATIONS * (ALL_TRIPS - 3));
    ck_assert_int_eq(json_array_size(rows_of("blocks", "--event 0 -- known-contents mesh")), 0);
}
END_TEST

static const char *const passes[] = {"plain", "secondary,dynamic", "suspended"};

START_TEST(counts_fragments_with_those_discarded)
{
    use_checked_driver(_i / COUNT_OF(passes));
    const char *words = passes[_i % COUNT_OF(passes)];
    const json_t *lines = rows_of("blocks", "--by line -- known-contents draws %s", words);
    ck_assert_int_eq(executions_at(lines, "discard;"), 6 * 16);
    ck_assert_int_eq(executions_at(lines, "colour = "), 6 * (PIXELS - 16));

    test_output output;
    const json_t *events =
        test_stat_rows(&output, "-c 'spirv.*' --by event -- known-contents draws %s", words);
    test_assert_contains(output.out, "second pixel 7\nsecond pixel 7\n");
    const json_t *draws = test_rows_with(events, "kind", "draw");
    ck_assert_int_eq(json_array_size(draws), 6);
    /* A fragment runs the first block and one of two more, and each of three vertices one. */
    for (size_t i = 0; i < json_array_size(draws); i++)
        ck_assert_double_eq(test_row_value(json_array_get(draws, i), "spirv.blocks"),
                            2 * PIXELS + 3);
    ck_assert_double_eq(test_rows_sum(events, "spirv.instructions"),
                        (double)sum_of(lines, "executed_instructions"));
}
END_TEST

/* Nothing in the program waits for the pass. Each pixel's shader has a loop of 250 trips. */
START_TEST(counts_the_fragments_of_a_buffers_last_pass)
{
    test_use_driver(_i);
    const json_t *draws = test_rows_with(
        test_stat_rows(NULL, "-c spirv.blocks --by event -- scenes fragment frames=3"), "kind",
        "draw");
    ck_assert_int_eq(json_array_size(draws), 3);
    for (size_t i = 0; i < json_array_size(draws); i++) {
        const double blocks = test_row_value(json_array_get(draws, i), "spirv.blocks");
        ck_assert_double_eq_tol(blocks / (64 * 64), 4 * 250, 10);
    }
}
END_TEST

/* The loop has four blocks a trip. Outside it are the first, two for the last test, and the two or
 * three after. */
static double blocks_for(double trips)
{
    return INVOCATIONS * (4 * trips + 5.25);
}

START_TEST(has_counters_for_each_event)
{
    use_checked_driver(_i);
    test_output output;
    char expected[32];
    const json_t *events =
        test_stat_rows(&output, "-c 'spirv.*' --by event -- known-contents dispatches twice");
    snprintf(expected, sizeof expected, "last value %u\n", value_after(DISPATCHES, 63));
    test_assert_contains(output.out, expected);
    for (size_t i = 0; i < DISPATCHES; i++)
        ck_assert_double_eq(test_row_value(json_array_get(events, i), "spirv.blocks"),
                            blocks_for(3 + 2 * (i % 3)));
    const json_t *blocks = rows_of("blocks", "-- known-contents dispatches");
    ck_assert_double_eq(test_rows_sum(events, "spirv.instructions"),
                        (double)sum_of(blocks, "executed_instructions"));
    ck_assert_int_eq(
        sum_of(rows_of("blocks", "--by instruction -- known-contents dispatches untidy"),
               "executions"),
        sum_of(blocks, "executed_instructions"));
}
END_TEST

/* From SPIR-V 1.4 on, an entry point lists its variables, used or not. */
START_TEST(counts_a_shader_with_unused_push_constants)
{
    use_checked_driver(_i);
    test_write_file("idle.comp", "#version 450\nlayout(local_size_x = 64) in;\n"
                                 "layout(binding = 0) buffer V { uint values[64]; };\n"
                                 "layout(push_constant) uniform P { uint trips; };\n"
                                 "void main() { values[gl_LocalInvocationIndex]++; }\n");
    test_run_ok("glslangValidator -V --target-env vulkan1.2 -o idle.spv idle.comp");
    ck_assert_int_eq(
        sum_of(rows_of("blocks", "-- known-contents dispatches own:idle.spv"), "executions"),
        INVOCATIONS * DISPATCHES);
    ck_assert_double_eq(
        test_rows_sum(
            test_stat_rows(NULL, "-c spirv.blocks -- known-contents dispatches own:idle.spv"),
            "spirv.blocks"),
        INVOCATIONS * DISPATCHES);
}
END_TEST

/* With 1,500 instructions a trip, each dispatch runs more than 2^32. */
START_TEST(carries_past_32_bits)
{
    test_use_driver(0);
    FILE *source = fopen("long.comp", "w");
    fputs("#version 450\nlayout(local_size_x = 64) in;\nlayout(binding = 0) buffer V { uint "
          "values[64]; };\n"
          "layout(push_constant) uniform P { uint trips; };\nvoid main() { uint a = 0u; for (uint "
          "i = 0u; i < trips; i++) {",
          source);
    for (int i = 0; i < 500; i++)
        fputs("a += 1u;", source);
    fputs("} values[0] = a; }\n", source);
    fclose(source);
    test_run_ok("glslangValidator -V -o long.spv long.comp");
    const json_t *events = test_stat_rows(
        NULL, "-c spirv.instructions --by event -- known-contents dispatches many,own:long.spv");
    const double first = test_row_value(json_array_get(events, 0), "spirv.instructions");
    const double per_trip =
        (test_row_value(json_array_get(events, 1), "spirv.instructions") - first) / 2;
    ck_assert_double_ge(per_trip, INVOCATIONS * 1500);
    ck_assert_double_eq_tol(first, per_trip * 60003, per_trip);
}
END_TEST

START_TEST(lets_check_catch_a_longer_loop)
{
    test_use_driver(0);
    test_run_ok("gputally record -c 'spirv.*,compute.invocations' -o base.gtally -- known-contents "
                "dispatches && "
                "gputally record -c 'spirv.*,compute.invocations' -o same.gtally -- known-contents "
                "dispatches && "
                "gputally record -c 'spirv.*,compute.invocations' -o new.gtally -- known-contents "
                "dispatches longer");
    test_run_ok("gputally check base.gtally same.gtally --limits counts");
    const test_output verdict = test_run("gputally check base.gtally new.gtally --limits counts");
    ck_assert_int_eq(verdict.status, 1);
    test_assert_contains(verdict.out, "spirv.instructions");
    test_assert_contains(verdict.out, "Sum/second");
}
END_TEST

/* The loader says which libraries it loads. */
START_TEST(costs_other_measurements_nothing)
{
    test_use_driver(0);
    setenv("VK_LOADER_DEBUG", "layer", 1);
    const char *loading = "Loading layer library";
    for (int counts = 0; counts < 2; counts++) {
        const test_output found =
            test_run("gputally stat -c %s -- known-contents dispatches 2>&1 | grep '%s'",
                     counts ? "spirv.blocks" : "all", loading);
        test_assert_contains(found.out, "libVkLayer_gputally.so");
        ck_assert_int_eq(strstr(found.out, "libVkLayer_gputally_inspector.so") != NULL, counts);
    }
}
END_TEST

START_TEST(counts_where_a_layout_has_all_the_push_constants)
{
    use_checked_driver(0);
    const json_t *events =
        test_stat_rows(NULL, "-c spirv.blocks --by event -- known-contents dispatches crowded");
    ck_assert_double_eq(test_row_value(json_array_get(events, 0), "spirv.blocks"), blocks_for(3));
}
END_TEST

static const char *const querying[] = {"own-statistics", "own-occlusion", "own-occlusion around",
                                       "own-timestamps"};

START_TEST(counts_beside_a_programs_own_queries)
{
    use_checked_driver(_i / COUNT_OF(querying));
    const char *scene = querying[_i % COUNT_OF(querying)];
    test_output output;
    const json_t *events =
        test_stat_rows(&output, "-c spirv.instructions --by event -- known-work %s", scene);
    test_assert_valid(output.out);
    if (!strstr(scene, "timestamps"))
        test_assert_contains(output.out, test_run_ok("known-work %s", scene).out);
    ck_assert_double_eq(
        test_rows_sum(events, "spirv.instructions"),
        (double)sum_of(rows_of("blocks", "-- known-work %s", scene), "executed_instructions"));
}
END_TEST

START_TEST(keeps_the_counts_of_a_program_that_ends_with_no_handlers)
{
    test_use_driver(0);
    ck_assert_int_eq(
        executions_at(rows_of("blocks", "--by line -- known-contents dispatches abrupt"),
                      "sum += id + i;"),
        INVOCATIONS * ALL_TRIPS);
}
END_TEST

START_TEST(lets_a_harness_wrap_a_program_that_does_no_work)
{
    ck_assert_int_eq(
        json_array_size(rows_of(_i ? "blocks" : "resources", "--allow-no-work -- true")), 0);
}
END_TEST

START_TEST(says_what_it_cannot_count)
{
    use_checked_driver(0);
    test_assert_contains(
        test_run_ok("gputally stat -c spirv.blocks,gpu.time --rotate -- known-work frames").err,
        "leave out --rotate");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("blocks");
    const int drivers = test_driver_count();
    TCase *known = test_add_case(suite, "known");
    tcase_add_loop_test(known, counts_a_loops_trips_by_source_line, 0, 2 * drivers);
    tcase_add_loop_test(known, has_counters_for_each_event, 0, drivers);
    tcase_add_loop_test(test_add_case(suite, "queries"), counts_beside_a_programs_own_queries, 0,
                        drivers * COUNT_OF(querying));
    TCase *tests = test_add_case(suite, "others");
    tcase_add_loop_test(tests, counts_only_the_events_asked_for, 0, drivers);
    tcase_add_loop_test(tests, counts_fragments_with_those_discarded, 0,
                        drivers * COUNT_OF(passes));
    tcase_add_loop_test(tests, counts_a_shader_with_unused_push_constants, 0, drivers);
    tcase_add_loop_test(tests, counts_the_fragments_of_a_buffers_last_pass, 0, drivers);
    tcase_add_test(tests, carries_past_32_bits);
    tcase_add_test(tests, lets_check_catch_a_longer_loop);
    tcase_add_test(tests, costs_other_measurements_nothing);
    tcase_add_test(tests, counts_where_a_layout_has_all_the_push_constants);
    tcase_add_test(tests, keeps_the_counts_of_a_program_that_ends_with_no_handlers);
    tcase_add_loop_test(tests, lets_a_harness_wrap_a_program_that_does_no_work, 0, 2);
    tcase_add_test(tests, says_what_it_cannot_count);
    return suite;
}
