/* Zones as rows: on runs of a profiler's own, with chosen times. */
#include "records/zones.h"
#include "check/cases.h"
#include "records/writer.h"
#include "run/saved_records.h"

#include <gputally/profiler.h>
#include <stdio.h>

enum { REPEATS = 5, FRAMES = 4 };

typedef struct planned_zone {
    gtally_side side;
    uint32_t depth;
    const char *name;
    double time_ms; /* in each frame */
} planned_zone;

typedef struct planned_run {
    const planned_zone *zones; /* end with a zeroed one */
    uint32_t frames;
    uint32_t repeats;
    uint32_t dropped;
} planned_run;

#define ZONES(...) ((const planned_zone[]){__VA_ARGS__, {0}})
#define GPU(depth, name, time_ms) \
    { \
        GTALLY_SIDE_GPU, (depth), (name), (time_ms) \
    }
#define CPU(depth, name, time_ms) \
    { \
        GTALLY_SIDE_CPU, (depth), (name), (time_ms) \
    }
#define GAME(blur_ms, update_ms) \
    ZONES(GPU(0, "scene", 8 + (blur_ms)), GPU(1, "blur", (blur_ms)), CPU(0, "update", (update_ms)))

static void write_zone(gtally_record_writer *writer, const planned_run *run,
                       const planned_zone *zone, uint32_t frame, double scale)
{
    static uint64_t clock_ns = 1;
    if (zone->depth == 0) {
        gtally_zone_frame_record *opened = gtally_record_writer_add(
            writer, (gtally_record_type)GTALLY_RECORD_ZONE_FRAME, sizeof *opened);
        opened->side = zone->side;
        opened->frame = frame;
        opened->begin_ns = clock_ns++;
        opened->dropped_zones = run->dropped;
        gtally_record_writer_add_text(writer, (gtally_record_type)GTALLY_RECORD_ZONE_LANE,
                                      sizeof(gtally_zone_lane_record), "lane", sizeof "lane");
    }
    gtally_zone_record *record =
        gtally_record_writer_add_text(writer, (gtally_record_type)GTALLY_RECORD_ZONE,
                                      sizeof *record, zone->name, GTALLY_MAX_NAME_BYTES);
    record->depth = zone->depth;
    record->start_ns = clock_ns;
    record->time_ns = (uint64_t)(zone->time_ms * MADE_MS * scale + 0.5);
}

/* Over five repeats the times are off by 0, 0.1%, -0.1%, 0.05% and -0.05%. */
static gtally_status write_repeat(void *user_data, uint32_t repeat, const char *folder,
                                  gtally_error *error)
{
    static const double noise[REPEATS] = {0, 1e-3, -1e-3, 5e-4, -5e-4};
    const planned_run *run = user_data;
    gtally_record_writer *writer = NULL;
    const gtally_status status = gtally_record_writer_open_as(
        folder, GTALLY_ZONES_SUFFIX, &(gtally_records_header){0}, &writer, error);
    for (uint32_t frame = 0; status == GTALLY_OK && frame < run->frames; frame++) {
        for (const planned_zone *zone = run->zones; zone->name; zone++)
            write_zone(writer, run, zone, frame, 1 + noise[repeat]);
    }
    gtally_record_writer_close(writer);
    return status;
}

static void make_run(const char *path, planned_run run)
{
    gtally_error error;
    ck_assert_msg(gtally_save_records(path, NULL, run.repeats, write_repeat, &run, &error) ==
                      GTALLY_OK,
                  "%s", error.message);
}

static void make_pair(const planned_zone *base, const planned_zone *changed)
{
    make_run("base", (planned_run){base, FRAMES, REPEATS, 0});
    make_run("new", (planned_run){changed, FRAMES, REPEATS, 0});
}

static const json_t *time_row(const json_t *document, const char *counter, const char *path)
{
    return test_row_with(test_rows_with(json_object_get(document, "rows"), "counter", counter),
                         "label", path);
}

static double number_at(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

START_TEST(a_slower_zone_on_the_gpu_fails_and_comes_first)
{
    make_pair(GAME(2, 3), GAME(2, 3));
    const json_t *same = check_compare(PASSED, "check");
    ck_assert(json_is_true(json_object_get(json_object_get(same, "new"), "complete")));
    ck_assert_str_eq(check_member(same, "cautions"), "[]");

    make_pair(GAME(2, 3), GAME(2.5, 3));
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check"), "failed"),
                     "scene/blur: gpu.time\nscene: gpu.time\n");
    test_assert_contains(test_run("gputally check base new").out, "GPU zone scene/blur");

    const json_t *blur =
        time_row(check_compare(PASSED, "diff --by zone"), "gpu.time", "scene/blur");
    ck_assert_str_eq(test_row_text(blur, "level"), "gpu_zone");
    ck_assert_str_eq(test_row_text(blur, "trend"), "higher");
    ck_assert_double_eq_tol(number_at(blur, "base"), FRAMES * 2 * MADE_MS, 1);
    ck_assert_double_eq_tol(number_at(blur, "new"), FRAMES * 2.5 * MADE_MS, 1);
    blur = time_row(check_compare(PASSED, "diff --frames 1-2"), "gpu.time", "scene/blur");
    ck_assert_double_eq_tol(number_at(blur, "base"), 2 * 2 * MADE_MS, 1);
}
END_TEST

START_TEST(a_zone_on_the_cpu_has_a_wider_limit)
{
    make_pair(GAME(2, 3), GAME(2, 3.15));
    check_compare(PASSED, "check");
    make_pair(GAME(2, 3), GAME(2, 4.5));
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check"), "failed"),
                     "update: cpu.time\n");
}
END_TEST

START_TEST(one_run_that_lost_its_core_for_a_while_does_not_fail)
{
    make_run("base", (planned_run){ZONES(CPU(0, "update", 1)), FRAMES, 1, 0});
    make_run("new", (planned_run){ZONES(CPU(0, "update", 10)), FRAMES, 1, 0});
    check_compare(INCONCLUSIVE, "check");
    make_run("new", (planned_run){ZONES(CPU(0, "update", 40)), FRAMES, 1, 0});
    check_compare(FAILED, "check");
}
END_TEST

START_TEST(a_new_zone_is_new_work_only_at_the_top)
{
    make_pair(ZONES(GPU(0, "scene", 10)),
              ZONES(GPU(0, "scene", 10), GPU(1, "blur", 2), CPU(0, "update", 3)));
    test_assert_contains(check_member(check_compare(PASSED, "check"), "added"), "scene/blur");
    make_pair(ZONES(GPU(0, "scene", 10)), ZONES(GPU(0, "scene", 10), GPU(0, "bloom", 2)));
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check"), "failed"),
                     "bloom: calls\nbloom: gpu.time\n: calls\n: gpu.time\n");
}
END_TEST

static const struct {
    const char *limit;
    int status;
    const char *said;
} limits[] = {
    {"zone = blur\ncounter = gpu.time\nmax_increase = 10%", FAILED, "GPU zone scene/blur"},
    {"zone = /scene\ncounter = gpu.time\nmax_increase = 10%", PASSED, "1 passed"},
    {"zone = scene/b*, update\ncounter = zone.time\nmax_increase = 30%", PASSED, "2 passed"},
    {"zone = blur\ncounter = calls\nmax = 3", FAILED, "is 4"},
    {"by = gpu_zone\nexcept = blur\ncounter = gpu.time\nmax_increase = 10%", PASSED, "1 passed"},
    {"zone = blurr\ncounter = gpu.time\nmax = 1s", FAILED, "a zone 'blurr' (did you mean blur?)"},
    {"label = blur\ncounter = gpu.time\nmax = 1s", FAILED, "neither run has a label 'blur'"},
    {"zone = blur\nlabel = a\ncounter = gpu.time\nmax = 1s", 2, "has no labels or pipelines"},
    {"zone = blur\nby = label\ncounter = gpu.time\nmax = 1s", 2, "a zone cannot apply by label"},
};

START_TEST(a_limit_can_name_zones)
{
    make_pair(GAME(2, 3), GAME(2.5, 3));
    char text[256];
    snprintf(text, sizeof text, "[limit mine]\n%s\n", limits[_i].limit);
    test_write_file("l.ini", text);
    const test_output output = test_run("gputally check --limits none -f l.ini base new 2>&1");
    test_assert_contains(output.out, limits[_i].said);
    ck_assert_int_eq(output.status, limits[_i].status);
}
END_TEST

START_TEST(fewer_frames_or_dropped_zones_never_pass)
{
    make_pair(GAME(2, 3), GAME(2, 3));
    make_run("new", (planned_run){GAME(2, 3), FRAMES - 1, REPEATS, 0});
    check_compare(INCONCLUSIVE, "check");
    check_compare(PASSED, "check --frames 0-2");
    make_run("new", (planned_run){GAME(2, 3), FRAMES, REPEATS, 1});
    test_assert_contains(check_member(check_compare(INCONCLUSIVE, "check"), "rows"),
                         "dropped zones");
    make_run("new", (planned_run){ZONES(CPU(0, "update", 3)), FRAMES, REPEATS, 0});
    test_assert_contains(check_member(check_compare(FAILED, "check"), "rows"),
                         "lost most of its work in GPU zones");
}
END_TEST

static void make_run_with_events(const char *path, double zone_ms)
{
    made_run *run = made_run_begin(path, NULL);
    for (uint32_t repeat = 0; repeat < REPEATS; repeat++) {
        made_launch(run, repeat, 0);
        made_submit(run, 0, 0, 0, 0);
        made_add(run, (made_event){"scene", "lit", MADE_MS, .fragments = 100});
        if (zone_ms > 0)
            made_zone(run, 0, 0, "update", 0, (uint64_t)(zone_ms * MADE_MS));
    }
    made_run_save(run);
}

START_TEST(zones_stand_beside_events)
{
    make_run_with_events("base", 0);
    make_run_with_events("new", 3);
    check_compare(PASSED, "check");
    test_run_ok("gputally check new base");
    make_run_with_events("base", 2);
    ck_assert_str_eq(check_findings(check_compare(FAILED, "check"), "failed"),
                     "update: cpu.time\n");
}
END_TEST

START_TEST(a_zones_time_can_be_chosen_beside_events)
{
    make_run_with_events("base", 2);
    make_run_with_events("new", 3);
    const json_t *update =
        time_row(check_compare(PASSED, _i ? "diff -c cpu.time" : "diff -c gpu.time,zone.time"),
                 "cpu.time", "update");
    ck_assert_double_eq(number_at(update, "new"), 3 * MADE_MS);
    const json_t *rows = test_report_rows("--zones -c zone.time base");
    ck_assert_double_eq(test_row_value(test_row_with(rows, "zone", "update"), "zone.time"),
                        2 * MADE_MS);
    test_run_refused(2, "no counter 'zone.tim'", "gputally report -c zone.tim base");
}
END_TEST

START_TEST(runs_of_zones_merge_into_repeats)
{
    make_run("a", (planned_run){GAME(1, 3), FRAMES, 1, 0});
    make_run("b", (planned_run){GAME(2, 3), FRAMES, 1, 0});
    make_run("c", (planned_run){GAME(6, 3), FRAMES, 1, 0});
    test_run_ok("gputally merge a b c -o base && cp base new");
    const json_t *document = check_compare(PASSED, "diff");
    ck_assert_double_eq(number_at(json_object_get(document, "base"), "repeats"), 3);
    ck_assert_double_eq(number_at(time_row(document, "gpu.time", "scene/blur"), "base"),
                        FRAMES * 3 * MADE_MS);
    test_assert_contains(test_run_ok("gputally report base").err, "repeat 1 alone; the run has 3");
    const json_t *second = test_report_rows("--repeat 2 base");
    ck_assert_double_eq(test_row_value(test_row_with(second, "zone", "scene/blur"), "zone.time"),
                        FRAMES * 2 * MADE_MS);
    test_run_refused(2, "name each run once", "gputally merge a base -o twice");
    make_run("short", (planned_run){GAME(1, 3), FRAMES - 1, 1, 0});
    test_run_refused(2, "over the same frames", "gputally merge a short -o mixed");
}
END_TEST

START_TEST(a_trend_finds_the_zone_that_got_slower)
{
    for (int i = 0; i < 12; i++) {
        char path[16];
        snprintf(path, sizeof path, "%02d.gtally", i);
        make_run(path, (planned_run){GAME((i < 6 ? 2 : 3) + 0.001 * (i % 3), 3), FRAMES, 1, 0});
    }
    const json_t *rows = test_parse_rows(test_run_ok("gputally trend --format json *.gtally").out);
    const json_t *step = test_row_with(rows, "label", "scene/blur");
    ck_assert_str_eq(test_row_text(step, "level"), "gpu_zone");
    ck_assert_str_eq(test_row_text(step, "to_run"), "06");
}
END_TEST

void check_add_zones(Suite *suite)
{
    TCase *zones = test_add_case(suite, "zones");
    tcase_add_test(zones, a_slower_zone_on_the_gpu_fails_and_comes_first);
    tcase_add_test(zones, a_zone_on_the_cpu_has_a_wider_limit);
    tcase_add_test(zones, one_run_that_lost_its_core_for_a_while_does_not_fail);
    tcase_add_test(zones, a_new_zone_is_new_work_only_at_the_top);
    tcase_add_loop_test(zones, a_limit_can_name_zones, 0, COUNT_OF(limits));
    tcase_add_test(zones, fewer_frames_or_dropped_zones_never_pass);
    tcase_add_test(zones, zones_stand_beside_events);
    tcase_add_loop_test(zones, a_zones_time_can_be_chosen_beside_events, 0, 2);
    tcase_add_test(zones, runs_of_zones_merge_into_repeats);
    tcase_add_test(zones, a_trend_finds_the_zone_that_got_slower);
}
