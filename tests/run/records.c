/* Making runs of the layer's records when those are cut or damaged, or the disk fills. */
#include "run/cases.h"
#include "run/rows.h"
#include "run/writer.h"
#include "workloads/work_vulkan.h"

#include <stdlib.h>
#include <sys/stat.h>

#define RECORDS "records/a" GTALLY_RECORDS_SUFFIX

/* Frame N is one dispatch of N + 1 groups. */
static char *record_frames(uint32_t frames, size_t *bytes)
{
    test_use_driver(0);
    test_run_ok("eval \"$(gputally env -c compute.invocations records)\" && "
                "known-work frames count=%u && mv records/* " RECORDS,
                frames);
    struct stat file;
    ck_assert_int_eq(stat(RECORDS, &file), 0);
    *bytes = (size_t)file.st_size;
    return test_read_file(RECORDS);
}

static gtally_status expect_next_frame(void *count, const gtally_row *row, gtally_error *error)
{
    (void)error;
    ck_assert_double_eq(row->values[0].number, (double)++*(uint64_t *)count * WORK_VK_GROUP_SIZE);
    return GTALLY_OK;
}

START_TEST(records_cut_anywhere_keep_what_came_before_and_count_the_rest)
{
    enum { FRAMES = 6 };
    size_t bytes;
    const char *whole = record_frames(FRAMES, &bytes);
    uint64_t most = 0;
    for (size_t length = bytes % 29; length <= bytes; length += 29) {
        test_write_bytes(RECORDS, whole, length);
        gtally_run *run = NULL;
        gtally_error error;
        if (gtally_run_open("records", &run, &error) != GTALLY_OK) {
            ck_assert_uint_eq(most, 0);
            test_assert_contains(error.message, "holds no measurements");
            continue;
        }
        uint64_t count = 0;
        ck_assert_int_eq(gtally_run_rows(run, &(gtally_query){.by = GTALLY_BY_EVENT},
                                         expect_next_frame, &count, &error),
                         GTALLY_OK);
        ck_assert_uint_ge(count, most);
        most = count;
        ck_assert_uint_eq(gtally_run_describe(run)->lost_events, FRAMES - count);
        ck_assert(count == FRAMES || !gtally_run_describe(run)->complete);
        gtally_run_close(run);
    }
    ck_assert_uint_eq(most, FRAMES);
}
END_TEST

START_TEST(damaged_records_never_make_an_unreadable_run)
{
    size_t bytes;
    char *whole = record_frames(6, &bytes);
    unsigned short seed[3] = {7, 7, 7};
    for (int trial = 0; trial < 500; trial++) {
        const size_t place = (size_t)nrand48(seed) % bytes;
        const char kept = whole[place];
        whole[place] = (char)nrand48(seed);
        test_write_bytes(RECORDS, whole, bytes);
        whole[place] = kept;
        gtally_run *run = NULL;
        gtally_error error;
        if (gtally_run_open("records", &run, &error) == GTALLY_OK)
            ck_assert_msg(gtally_run_compare_passes(run, &error) == GTALLY_OK, "%s", error.message);
        else
            test_assert_contains(error.message, "holds no measurements");
        gtally_run_close(run);
    }
}
END_TEST

/* A limit on file sizes, in blocks of 512 bytes, stands in for a full disk. */
START_TEST(a_full_disk_keeps_what_fitted_beside_the_earlier_run)
{
    test_use_driver(0);
    test_run_ok("eval \"$(gputally env -c compute.invocations records)\" && "
                "known-work twenty-labels rounds=0 count=600 && echo earlier >run.gtally");
    test_run_refused(125, "run.gtally is left as it was",
                     "ulimit -f 600; gputally import records -o run.gtally");
    ck_assert_str_eq(test_read_file("run.gtally"), "earlier\n");
    const json_t *kept =
        test_parse_json(test_run_ok("gputally report --by total --format json *.partial").out);
    const json_t *total = json_array_get(json_object_get(kept, "rows"), 0);
    const json_int_t events = json_integer_value(json_object_get(total, "events"));
    const json_int_t lost =
        json_integer_value(json_object_get(json_object_get(kept, "run"), "lost_events"));
    const json_t *all = json_array_get(test_report_rows("--by total records"), 0);
    ck_assert(events > 0 && lost > 0);
    ck_assert_int_eq(events + lost, json_integer_value(json_object_get(all, "events")));
    ck_assert_str_eq(test_row_missing(total, "compute.invocations"), "unfinished");
}
END_TEST

void run_add_records(Suite *suite)
{
    TCase *tests = test_add_case(suite, "records");
    tcase_add_test(tests, records_cut_anywhere_keep_what_came_before_and_count_the_rest);
    tcase_add_test(tests, damaged_records_never_make_an_unreadable_run);
    tcase_add_test(tests, a_full_disk_keeps_what_fitted_beside_the_earlier_run);
}
