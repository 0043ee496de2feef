/* Streams through the host API, on the metronome. */
#include "series/cases.h"

#include <gputally/gputally.h>
#include <unistd.h>

enum { INTERVAL_NS = 50000 };
enum { TIME, ELAPSED, LEVEL, COUNTER_COUNT };

static gtally_stream *open_metronome(void)
{
    const gtally_plan_params wanted = {sizeof wanted,
                                       .counters = "gpu.time,beat.elapsed,beat.level"};
    const gtally_stream_params params = {sizeof params, .interval_ns = INTERVAL_NS};
    gtally_context *context;
    gtally_adapter *const *adapters;
    uint32_t adapter_count;
    gtally_catalog *catalog;
    gtally_plan *plan;
    gtally_stream *stream;
    ck_assert_int_eq(gtally_context_create(NULL, &context, NULL), GTALLY_OK);
    ck_assert_int_eq(gtally_adapters_list(context, &adapters, &adapter_count, NULL), GTALLY_OK);
    ck_assert_int_eq(gtally_catalog_create(adapters[0], NULL, &catalog, NULL), GTALLY_OK);
    ck_assert_int_eq(gtally_plan_create(catalog, &wanted, &plan, NULL), GTALLY_OK);
    ck_assert_uint_eq(gtally_plan_series_count(plan, 0), 1);
    ck_assert_int_eq(gtally_stream_open(adapters[0], plan, &params, &stream, NULL), GTALLY_OK);
    return stream;
}

START_TEST(a_row_gives_its_own_counters_and_no_others)
{
    gtally_stream *stream = open_metronome();
    ck_assert_str_eq(gtally_stream_environment(stream)[0], "BEATING=yes");
    ck_assert_int_eq(gtally_stream_start(stream, NULL), GTALLY_OK);
    usleep(1000);
    ck_assert_int_eq(gtally_stream_stop(stream, NULL), GTALLY_OK);
    uint32_t row_count = 0;
    for (const gtally_stream_row *row; (row = gtally_stream_next(stream)); row_count++) {
        gtally_value values[COUNTER_COUNT];
        gtally_stream_evaluate(stream, row, values);
        ck_assert_uint_eq(values[TIME].missing, GTALLY_MISSING_NOT_SAMPLED);
        ck_assert_double_eq(values[ELAPSED].number, INTERVAL_NS);
        ck_assert_double_eq(values[LEVEL].number, 42);
    }
    ck_assert_uint_ge(row_count, 1000000 / INTERVAL_NS);
    gtally_stream_close(stream);
}

START_TEST(a_call_out_of_order_is_refused)
{
    gtally_stream *stream = open_metronome();
    ck_assert_ptr_null(gtally_stream_next(stream));
    ck_assert_str_eq(gtally_status_name(gtally_stream_stop(stream, NULL)), "state");
    ck_assert_str_eq(gtally_status_name(gtally_stream_start(stream, NULL)), "ok");
    ck_assert_str_eq(gtally_status_name(gtally_stream_start(stream, NULL)), "state");
    gtally_stream_close(stream);
}

void add_api_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "api");
    tcase_add_checked_fixture(tests, use_metronome, NULL);
    tcase_add_test(tests, a_row_gives_its_own_counters_and_no_others);
    tcase_add_test(tests, a_call_out_of_order_is_refused);
}
