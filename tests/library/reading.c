/* gputally/run.h, on runs that the command and the frame profiler wrote. */
#include "library/cases.h"

#define V1_RUN TEST_SOURCE_DIR "/tests/promises/v1/run.gtally"

/* zoned_work.c says what it does. */
START_TEST(gives_zones_with_their_counters)
{
    test_use_driver(0);
    test_run_ok("zoned-work own.gtally");
    gtally_run *run = library_open("own.gtally");
    ck_assert(gtally_run_is_complete(run));
    const library_rows rows = library_read(run, (gtally_reading_params){0});
    ck_assert_int_eq(rows.count, 4);
    for (int i = 0; i < rows.count; i++) {
        const library_row *row = &rows.items[i];
        ck_assert_str_eq(row->label, i % 2 ? "frame/blur" : "frame");
        ck_assert_uint_eq(row->count, i % 2 ? 6 : 3);
        ck_assert(!row->zone_time_ns.missing);
        ck_assert_int_eq(row->values[0].missing != 0, row->is_cpu_zone);
        if (!row->is_cpu_zone)
            ck_assert_double_eq(row->values[0].number, 6 * 5 * WORK_VK_GROUP_SIZE);
    }

    test_write_file("f.ini", "[counter halves]\nformula = compute.invocations / 2\n");
    gtally_definitions *definitions;
    TEST_OK(gtally_definitions_create, &definitions);
    TEST_OK(gtally_definitions_load, definitions, "f.ini");
    gtally_plan_params chosen = {.struct_size = sizeof chosen, .counters = "halfs"};
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "halfs", gtally_run_reselect, run, definitions, &chosen);
    chosen.counters = "zone.time,halves";
    TEST_OK(gtally_run_reselect, run, definitions, &chosen);
    gtally_definitions_destroy(definitions);
    const library_rows halves = library_read(run, (gtally_reading_params){0});
    ck_assert_double_eq(halves.items[halves.items[0].is_cpu_zone ? 2 : 0].values[0].number,
                        3 * 5 * WORK_VK_GROUP_SIZE);
    gtally_run_close(run);
}
END_TEST

typedef struct row_matcher {
    const json_t *printed;
    size_t next;
} row_matcher;

static gtally_status match_event(void *user_data, const gtally_run_row *row)
{
    row_matcher *match = user_data;
    const json_t *printed = json_array_get(match->printed, match->next++);
    ck_assert_str_eq(row->label, test_row_text(printed, "label"));
    ck_assert_str_eq(row->pipeline, test_row_text(printed, "pipeline"));
    ck_assert_str_eq(row->kind, test_row_text(printed, "kind"));
    const struct {
        const char *key;
        uint64_t value;
    } numbers[] = {{"event", row->event},
                   {"frame", row->frame},
                   {"submit", row->submit},
                   {"start_ns", row->start_ns},
                   {"end_ns", row->end_ns}};
    for (int i = 0; i < COUNT_OF(numbers); i++)
        ck_assert_int_eq(numbers[i].value,
                         json_integer_value(json_object_get(printed, numbers[i].key)));
    ck_assert_double_eq(row->values[0].number,
                        test_row_value(printed, gtally_plan_counter(row->plan, 0)->name));
    return GTALLY_OK;
}

START_TEST(gives_the_events_that_the_command_prints)
{
    row_matcher match = {test_report_rows("--by event '" V1_RUN "'"), 0};
    gtally_run *run = library_open(V1_RUN);
    const gtally_reading_params params = {sizeof params, .by = GTALLY_ROWS_BY_EVENT};
    TEST_OK(gtally_run_read_rows, run, &params, match_event, &match);
    ck_assert_uint_gt(match.next, 0);
    ck_assert_uint_eq(match.next, json_array_size(match.printed));
    gtally_run_close(run);
}
END_TEST

typedef struct point_sums {
    uint64_t count;
    uint64_t covered_ns;
    uint64_t end_ns;
    uint32_t series;
} point_sums;

static gtally_status add_point(void *user_data, const gtally_run_point *point)
{
    point_sums *sums = user_data;
    ck_assert(point->series == sums->series ? point->start_ns >= sums->end_ns
                                            : point->series == sums->series + 1);
    ck_assert_str_eq(gtally_plan_counter(point->plan, 0)->name, "gpu.time");
    ck_assert(point->values[0].missing);
    *sums = (point_sums){sums->count + 1, sums->covered_ns + point->end_ns - point->start_ns,
                         point->end_ns, point->series};
    return GTALLY_OK;
}

START_TEST(gives_the_intervals_that_the_file_holds)
{
    gtally_run *run = library_open(V1_RUN);
    point_sums each = {0};
    point_sums combined = {0};
    const gtally_reading_params params = {sizeof params, .step_ns = UINT64_MAX};
    TEST_OK(gtally_run_read_points, run, NULL, add_point, &each);
    TEST_OK(gtally_run_read_points, run, &params, add_point, &combined);
    /* SELECT count(*), sum(duration_ns) FROM intervals WHERE series = 0 */
    ck_assert_uint_eq(each.count, 3);
    ck_assert_uint_eq(each.covered_ns, 254343094);
    ck_assert_uint_eq(combined.count, 1);
    ck_assert_uint_eq(combined.covered_ns, each.covered_ns);
    gtally_run_close(run);
}
END_TEST

static gtally_status stop(void *calls, const gtally_run_row *row)
{
    (void)row;
    ++*(int *)calls;
    return GTALLY_ERROR_CANCELLED;
}

START_TEST(refuses_what_it_cannot_read)
{
    gtally_run *run = NULL;
    test_write_file("text", "no run");
    TEST_FAILS(GTALLY_ERROR_IO, "absent", gtally_run_open, "absent", &run);
    TEST_FAILS(GTALLY_ERROR_INPUT, "not a gputally run", gtally_run_open, "text", &run);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", gtally_run_open, NULL, &run);
    ck_assert(!run && !gtally_run_is_complete(NULL) && !gtally_run_warning(NULL, 0));
    gtally_run_close(NULL);

    run = library_open(V1_RUN);
    int calls = 0;
    gtally_reading_params params = {0};
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "struct_size", gtally_run_read_rows, run, &params, stop,
               &calls);
    params = (gtally_reading_params){sizeof params, .by = 99};
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "99", gtally_run_read_rows, run, &params, stop, &calls);
    params = (gtally_reading_params){sizeof params, GTALLY_READ_ONE_REPEAT, .repeat = 9};
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "no repeat 9", gtally_run_read_rows, run, &params, stop,
               &calls);
    TEST_FAILS(GTALLY_ERROR_ARGUMENT, "NULL", gtally_run_read_points, run, NULL, NULL, NULL);
    TEST_FAILS(GTALLY_ERROR_CANCELLED, "callback", gtally_run_read_rows, run, NULL, stop, &calls);
    ck_assert_int_eq(calls, 1);
    gtally_run_close(run);
}
END_TEST

void library_add_reading(Suite *suite)
{
    TCase *reading = test_add_case(suite, "reading");
    tcase_add_test(reading, gives_zones_with_their_counters);
    tcase_add_test(reading, gives_the_events_that_the_command_prints);
    tcase_add_test(reading, gives_the_intervals_that_the_file_holds);
    tcase_add_test(reading, refuses_what_it_cannot_read);
}
