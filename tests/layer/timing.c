/* Time goes to the event that took it. The simulated driver's scripted clock says what each took.
 */
#include "layer/known_answers.h"
#include "simulated/use.h"

#include <stdlib.h>

#define BOTH_ENDS "-c gpu.time,gpu.time_top_to_bottom"

/* Each submit follows a millisecond of idleness, which is nobody's time. */
#define CLOCK "PERIOD_FS=2000000 TICKS_PER_ROUND=5 OVERLAP_TICKS=3 IDLE_TICKS=500000"
enum { ROUND_NS = 10, OVERLAP_NS = 6 };

/* Under lavapipe's name timestamps are late and commands copy them. Under another they are on time,
 * and the host reads them. */
static const char *const drivers[] = {"", "DRIVER_ID=4"};

static const json_t *measure_scripted(int driver, const char *options, const char *scenario)
{
    test_simulate(CLOCK " DEVICE_TYPE=4");
    test_simulate(drivers[driver]);
    test_output output;
    const json_t *rows = test_stat_rows(&output, "%s -- known-work %s", options, scenario);
    test_assert_no_violation(output.err);
    return rows;
}

/* The rounds of each event: its vertices or workgroups, times the cost that the scenario gives it.
 * The driver charges nothing for other commands, nor for indirect ones. A "|" follows an event that
 * Vulkan lets no timestamp precede, so that both of its times start with the event before. */
static const struct {
    const char *scenario;
    const char *rounds;
} events[] = {
    {"timed-draws count=2", "0 600 12000 3000 0 0 0 600 12000 3000 0 0"},
    {"timed-draws dynamic count=1", "0 600 12000 3000 0 0"},
    {"timed-dispatches count=1", "0 6 0 72000 1440000 360000"},
    {"draws", "0 0 6 24 18 0 0 0 0"},
    {"multiview dynamic", "0 6 12 18 0 0 2"},
    {"pass-secondaries count=2", "0| 6 12 18 0| 0 0| 6 12 18 0| 0"},
    {"suspended split", "2 0 6 12 18 0 0 4"},
    {"submit-calls", "2 4 6 8 10 12"},
    {"frames count=3", "2 4 6"},
};

START_TEST(each_event_has_its_time_from_both_ends_of_the_pipe)
{
    const json_t *rows = measure_scripted(_i % 2, "--by event " BOTH_ENDS, events[_i / 2].scenario);
    size_t count = 0;
    for (char *rest = (char *)events[_i / 2].rounds; *rest; count++) {
        const double time_ns = ROUND_NS * strtod(rest, &rest);
        const bool has_top = *rest != '|';
        rest += !has_top;
        assert_value(json_array_get(rows, count), "gpu.time", time_ns);
        assert_value(json_array_get(rows, count), "gpu.time_top_to_bottom",
                     time_ns + (has_top ? OVERLAP_NS : 0));
    }
    assert_row_count(rows, count);
}

static const struct {
    const char *scenario;
    double rounds; /* of "one", in both submits */
} labels[] = {{"timed-draws count=2", 2 * 600},
              {"timed-draws dynamic count=2", 2 * 600},
              {"timed-dispatches count=2", 2 * 72000}};

START_TEST(a_label_that_is_sampled_whole_has_its_time)
{
    const json_t *rows =
        measure_scripted(_i % 2, "--sample label --by label -c gpu.time", labels[_i / 2].scenario);
    const double one_ns = ROUND_NS * labels[_i / 2].rounds;
    assert_value(test_row_with(rows, "label", "one"), "gpu.time", one_ns);
    assert_value(test_row_with(rows, "label", "twenty"), "gpu.time", 20 * one_ns);
    assert_value(test_row_with(rows, "label", "five"), "gpu.time", 5 * one_ns);
}

START_TEST(a_real_clock_gives_work_some_time)
{
    static const char *const scenarios[] = {"timed-draws count=1", "timed-dispatches count=1"};
    const json_t *rows = measure("--by event " BOTH_ENDS, scenarios[start_variant(_i, 2)]);
    static const char *const names[] = {"one", "twenty", "five"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        const json_t *row = test_row_with(rows, "label", names[i]);
        ck_assert_double_gt(test_row_value(row, "gpu.time"), 0);
        ck_assert_double_gt(test_row_value(row, "gpu.time_top_to_bottom"), 0);
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("layer-timing");
    add_on_each_driver(suite, "real", a_real_clock_gives_work_some_time, 2);
    if (!test_on_gpu()) {
        TCase *scripted = test_add_case(suite, "scripted");
        tcase_add_loop_test(scripted, each_event_has_its_time_from_both_ends_of_the_pipe, 0,
                            2 * COUNT_OF(events));
        tcase_add_loop_test(scripted, a_label_that_is_sampled_whole_has_its_time, 0,
                            2 * COUNT_OF(labels));
    }
    return suite;
}
