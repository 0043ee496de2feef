/* Sharing rows out among work, against sums worked out by hand. Times are in microseconds. */
#include "run/series/shares.h"
#include "series/cases.h"

enum { COUNT, CYCLES, LEVEL, PEAK, COLUMNS };
enum { ROWS = 6, ROW_US = 100, FIRST_US = 1000 };

static double rows[ROWS][sizeof(gtally_spooled_row) / sizeof(double) + COLUMNS];
static gtally_claimed_row claimed[ROWS];
static gtally_combine rules[COLUMNS] = {GTALLY_COMBINE_SUM, GTALLY_COMBINE_SUM, GTALLY_COMBINE_MEAN,
                                        GTALLY_COMBINE_MAX};
static uint32_t flags[COLUMNS] = {[CYCLES] = GTALLY_EVENT_ELAPSED};
static const gtally_spool spool = {
    .sampler = {.flags = GTALLY_SAMPLER_COUNTS_WORK, .column_count = COLUMNS},
    .interval_ns = UINT64_C(1000) * ROW_US,
    .event_flags = flags,
    .absence = GTALLY_MISSING_NOT_SAMPLED,
    .row_count = ROWS};
static double backgrounds[COLUMNS];
static gtally_shares shares = {&spool, claimed, rules, backgrounds};

static gtally_time_span span(uint64_t start_us, uint64_t end_us)
{
    return (gtally_time_span){.start_ns = start_us * 1000, .end_ns = end_us * 1000};
}

/* Row i counts 1000 * (i + 1) in 200 cycles, at a level of 10 * (i + 1). The last is a gap. */
static void make_rows(void)
{
    for (size_t i = 0; i < ROWS; i++) {
        const gtally_time_span time = span(FIRST_US + i * ROW_US, FIRST_US + (i + 1) * ROW_US);
        const gtally_spooled_row head = {time.start_ns, time.end_ns, 0};
        const double level = 10.0 * (double)(i + 1);
        const double values[COLUMNS] = {100 * level, 200, level, level};
        memcpy(rows[i], &head, sizeof head);
        for (size_t column = 0; column < COLUMNS; column++)
            rows[i][sizeof head / sizeof(double) + column] =
                i == ROWS - 1 ? gtally_raw_missing(GTALLY_MISSING_OVERFLOW) : values[column];
        claimed[i] = (gtally_claimed_row){.row = (const void *)rows[i]};
    }
}

static gtally_share take_alone(gtally_time_span work, double *raw)
{
    gtally_shares_claim(&shares, work);
    return gtally_shares_take(&shares, work, raw);
}

START_TEST(work_alone_gets_whole_counts_and_its_own_time)
{
    double raw[COLUMNS];
    const gtally_share share = take_alone(span(1075, 1250), raw);
    ck_assert_double_eq(raw[COUNT], 1000 + 2000 + 3000);
    ck_assert_double_eq(raw[CYCLES], 2 * 175);
    ck_assert_double_eq_tol(raw[LEVEL], (25 * 10 + 100 * 20 + 50 * 30) / 175.0, 1e-9);
    ck_assert_double_eq(raw[PEAK], 30);
    ck_assert(!share.is_shared && !share.is_short && !share.is_incomplete);
}

START_TEST(neighbours_split_a_row_by_their_time_in_it)
{
    double first[COLUMNS];
    double second[COLUMNS];
    gtally_shares_claim(&shares, span(1120, 1130));
    const gtally_share share = take_alone(span(1150, 1180), second);
    gtally_shares_take(&shares, span(1120, 1130), first);
    ck_assert_double_eq(first[COUNT], 500);
    ck_assert_double_eq(second[COUNT], 1500);
    ck_assert_double_eq(second[CYCLES], 60);
    ck_assert(share.is_shared && share.is_short);
}

START_TEST(a_row_just_past_the_end_goes_to_the_work_unless_other_work_ran_in_it)
{
    double raw[COLUMNS];
    ck_assert(!take_alone(span(1050, 1195), raw).is_shared);
    ck_assert_double_eq(raw[COUNT], 1000 + 2000 + 3000);
    gtally_shares_claim(&shares, span(1250, 1280));
    ck_assert(gtally_shares_take(&shares, span(1050, 1195), raw).is_shared);
    ck_assert_double_eq_tol(raw[COUNT], 1000 + 2000, 0.01);
}

/* The rows in the pause count 2000 to 6000, so 40 in a microsecond is their median. */
START_TEST(what_a_pause_counts_is_taken_out)
{
    double raw[COLUMNS];
    const size_t count = sizeof(gtally_spooled_row) / sizeof(double) + COUNT;
    rows[0][count] = 5000;
    rows[ROWS - 1][count] = 6000;
    gtally_shares_claim(&shares, span(1020, 1045));
    gtally_shares_note_pause(&shares, span(1045, 1600));
    gtally_shares_find_background(&shares);
    gtally_shares_take(&shares, span(1020, 1045), raw);
    ck_assert_double_eq_tol(raw[COUNT], 5000 - 75 * 40, 1e-6);
    ck_assert_double_eq(raw[CYCLES], 2 * 25);
}

START_TEST(beside_unlisted_work_counts_go_by_time_or_are_withheld)
{
    double raw[COLUMNS];
    gtally_shares_claim(&shares, span(1050, 1475));
    gtally_shares_take_among_unlisted(&shares, span(1050, 1475), raw);
    ck_assert_double_eq(raw[COUNT], 500 + 2000 + 3000 + 4000 + 3750);
    gtally_shares_take_among_unlisted(&shares, span(1050, 1350), raw);
    ck_assert_uint_eq(gtally_raw_reason(raw[COUNT]), GTALLY_MISSING_TOO_SHORT);
    ck_assert_double_eq(raw[PEAK], 40);
}

START_TEST(what_no_row_covers_is_missing)
{
    double raw[COLUMNS];
    take_alone(span(900, 1050), raw);
    ck_assert_uint_eq(gtally_raw_reason(raw[COUNT]), GTALLY_MISSING_NOT_SAMPLED);
    take_alone(span(2000, 2001), raw);
    ck_assert_uint_eq(gtally_raw_reason(raw[COUNT]), GTALLY_MISSING_NOT_SAMPLED);
    take_alone(span(1450, 1520), raw);
    ck_assert_uint_eq(gtally_raw_reason(raw[LEVEL]), GTALLY_MISSING_OVERFLOW);
}

void add_share_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "shares");
    tcase_add_checked_fixture(tests, make_rows, NULL);
    tcase_add_test(tests, work_alone_gets_whole_counts_and_its_own_time);
    tcase_add_test(tests, neighbours_split_a_row_by_their_time_in_it);
    tcase_add_test(tests, a_row_just_past_the_end_goes_to_the_work_unless_other_work_ran_in_it);
    tcase_add_test(tests, what_a_pause_counts_is_taken_out);
    tcase_add_test(tests, beside_unlisted_work_counts_go_by_time_or_are_withheld);
    tcase_add_test(tests, what_no_row_covers_is_missing);
}
