/* Programs that show no events: their totals, what CI makes of them, and the commands that are for
 * Vulkan alone. */
#include "support/drivers.h"
#include "telemetry/cards.h"

#include <stdio.h>
#include <stdlib.h>

#define NO_DRIVER "VK_ICD_FILENAMES=/nonexistent.json "
#define RECORD "gputally record -q "

static void use_from_build(const char *variable, const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tests/%s", test_build_dir(), folder);
    setenv(variable, path, 1);
}

static void use_lavapipe(void)
{
    test_use_driver(0);
}

static const json_t *run_facts(const char *path)
{
    return json_object_get(
        test_parse_json(test_run_ok("gputally report --format json %s", path).out), "run");
}

static const json_t *only_row(const char *arguments)
{
    const json_t *rows = test_report_rows(arguments);
    ck_assert_uint_eq(json_array_size(rows), 1);
    return json_array_get(rows, 0);
}

static const char *const eventless[] = {
    RECORD "-o run.gtally -- sleep 0.1",
    NO_DRIVER RECORD "-o run.gtally -- sleep 0.1",
    RECORD "-o run.gtally -- sh -c 'sleep 0.1; vulkaninfo --summary'",
    RECORD "-s overview -o run.gtally -- sleep 0.1",
};

START_TEST(any_program_gets_its_wall_time_and_no_gpu_time)
{
    test_run_refused(0, "showed no events", eventless[_i]);
    const json_t *row = only_row("run.gtally --by total");
    const json_t *facts = run_facts("run.gtally");
    const json_t *summary = json_object_get(facts, "summary");
    ck_assert_double_ge(test_row_value(row, "wall.time"), 1e8);
    ck_assert_double_eq(test_row_value(row, "wall.time"),
                        json_number_value(json_object_get(summary, "wall_ns")));
    ck_assert_ptr_null(json_object_get(row, "gpu.time"));
    ck_assert(json_is_null(json_object_get(summary, "busy_share")));
    ck_assert(json_is_true(json_object_get(facts, "complete")));
}

/* The figures are those of the stand-in for NVML, whose energy grows by 5 J at each reading. */
START_TEST(an_nvidia_gpu_with_no_vulkan_driver_gives_energy_and_memory)
{
    use_from_build("LD_LIBRARY_PATH", "nvidia-stand-ins");
    test_run_ok("%s" RECORD "-o run.gtally -- sleep 0.25", _i ? NO_DRIVER : "");
    const json_t *row = only_row("run.gtally --by total");
    const size_t readings = json_array_size(
        test_parse_rows(test_run_ok("gputally series --format json run.gtally").out));
    ck_assert_double_eq_tol(test_row_value(row, "gpu.power"), 250, 1e-6);
    ck_assert_double_eq(test_row_value(row, "memory.used"), 5 * 0x1p30);
    ck_assert_double_ge(test_row_value(row, "gpu.energy"), 5);
    ck_assert_double_le(test_row_value(row, "gpu.energy"), 5.0 * (double)readings + 1e-6);
}

START_TEST(each_amd_card_gives_its_energy_from_its_power)
{
    cards_add_typical(FIRST_CARD);
    cards_add_typical(SECOND_CARD);
    cards_add_file("hwmon/hwmon3/power1_average", "99000000\n");
    test_run_ok("with-cards " RECORD "-o run.gtally -- sleep 0.2");
    const json_t *rows = test_report_rows("run.gtally --by total");
    ck_assert_uint_eq(json_array_size(rows), 2);
    const json_t *row = json_array_get(rows, 0);
    ck_assert_double_eq(test_row_value(row, "memory.used"), 1 << 30);
    ck_assert_double_eq_tol(test_rows_sum(rows, "gpu.energy"),
                            (41.5 + 99) * test_row_value(row, "wall.time") / 1e9, 1e-6);
}

START_TEST(the_counters_asked_for_come_in_their_passes)
{
    use_from_build("GPUTALLY_PLUGIN_PATH", "metronome-plugin");
    test_run_ok(RECORD
                "-c beat.elapsed,beat.level,gpu.time --pass-size 1 -o run.gtally -- sleep 0.05");
    const json_t *row = only_row("run.gtally --by total");
    ck_assert_double_eq_tol(test_row_value(row, "beat.level"), 42, 1e-6);
    ck_assert_double_ge(test_row_value(row, "beat.elapsed"), 5e7);
    ck_assert(json_is_true(json_object_get(run_facts("run.gtally"), "complete")));
}

START_TEST(the_page_and_the_trace_have_the_series)
{
    use_from_build("LD_LIBRARY_PATH", "nvidia-stand-ins");
    test_run_ok(RECORD "-o run.gtally -- sleep 0.1");
    test_assert_contains(test_run_ok("gputally report run.gtally --format html").out, "<title>");
    test_assert_contains(test_run_ok("gputally report run.gtally --format trace").out, "gpu.power");
}

START_TEST(a_program_with_events_gets_no_totals)
{
    use_from_build("LD_LIBRARY_PATH", "nvidia-stand-ins");
    const test_output output = test_run_ok(RECORD "-o run.gtally -- known-work one-dispatch");
    ck_assert_ptr_null(strstr(output.err, "totals"));
    const json_t *row = only_row("run.gtally --by total");
    ck_assert_ptr_null(json_object_get(row, "wall.time"));
    ck_assert_ptr_null(json_object_get(row, "gpu.power"));
}

START_TEST(a_failed_program_keeps_its_status_and_its_totals)
{
    test_run_refused(7, "status 7", RECORD "-o run.gtally -- sh -c 'exit 7'");
    ck_assert_double_gt(test_row_value(only_row("run.gtally --by total"), "wall.time"), 0);
    ck_assert(json_is_false(json_object_get(run_facts("run.gtally"), "complete")));
}

static const struct {
    const char *arguments;
    const char *message;
} refused[] = {
    {"--require-events -- true", "showed no events"},
    {"--frames 0 -- true", "no part of it to choose"},
    {"--pipeline 'a*' -- true", "no part of it to choose"},
    {"--repeat 2 --warmup 0 -- sh -c 'mkdir once && known-work one-dispatch; true'",
     "it did in an earlier run"},
    {"--repeat 2 --warmup 0 -- sh -c 'mkdir once || known-work one-dispatch'",
     "none in an earlier run"},
};

START_TEST(totals_do_not_stand_in_for_events_that_were_expected)
{
    char command[256];
    snprintf(command, sizeof command, "gputally stat %s", refused[_i].arguments);
    test_run_refused(125, refused[_i].message, command);
}

static const char *const lenient[] = {"", "--allow-less-work", "--limits counts",
                                      "--limits none -f wall.ini"};

START_TEST(a_job_that_lost_its_gpu_work_passes_no_check)
{
    test_write_file("wall.ini", "[limit wall]\ncounter = wall.time\nmax = 100s\n");
    test_run_ok(RECORD "-o base.gtally -- known-work one-dispatch");
    test_run_ok(RECORD "-o new.gtally -- true");
    for (int i = 0; i < COUNT_OF(lenient); i++)
        ck_assert_int_eq(test_run("gputally check base.gtally new.gtally %s", lenient[i]).status,
                         1);
}

/* So that no verdict depends on a real clock. The value is a little-endian double. */
static void set_wall_time(const char *path, const char *hex)
{
    test_run_ok("sqlite3 %s \"UPDATE samples SET raw = x'%s'\"", path, hex);
}

START_TEST(check_judges_the_wall_time)
{
    test_run_ok(RECORD "--repeat 3 -o base.gtally -- true && cp base.gtally new.gtally");
    set_wall_time("base.gtally", "0000000065CDCD41"); /* 1 s */
    set_wall_time("new.gtally", "000000C02A64D041");  /* 1.1 s */
    const test_output slower = test_run("gputally check base.gtally new.gtally");
    ck_assert_int_eq(slower.status, 1);
    test_assert_contains(slower.out, "+10");
    test_run_ok("gputally check new.gtally base.gtally");
}

START_TEST(compare_fails_a_build_that_lost_its_gpu_work)
{
    const test_output output = test_run("gputally compare 'known-work one-dispatch' true");
    ck_assert_int_eq(output.status, 1);
    test_assert_contains(output.out, "the new run showed no events");
}

static const char *const vulkan_only[][2] = {
    {"resources", ""}, {"blocks", ""}, {"dump", "--event 0 -o a.bin"}, {"experiment", ""}};

START_TEST(a_command_for_vulkan_alone_says_so)
{
    const char *command = vulkan_only[_i][0];
    test_assert_contains(test_run_ok("gputally %s --help", command).out,
                         "for Vulkan programs only");
    const test_output output = test_run("gputally %s %s -- true", command, vulkan_only[_i][1]);
    ck_assert_int_eq(output.status, 125);
    test_assert_contains(output.err, "for Vulkan programs only");

    const char *said = test_run(NO_DRIVER "gputally %s %s -- sh -c 'echo started >&2'", command,
                                vulkan_only[_i][1])
                           .err;
    const char *started = strstr(said, "started\n");
    test_assert_contains(said, "Vulkan driver");
    ck_assert(!started || strstr(said, "Vulkan driver") < started);
}

/* The program waits for the warning. */
START_TEST(it_warns_while_a_program_of_another_api_still_runs)
{
    test_run("gputally resources -- env LD_PRELOAD='%s'/tests/nvidia-stand-ins/libcuda.so.1 "
             "sh -c 'until grep -q warning log; do sleep 0.05; done' 2>log",
             test_build_dir());
    test_assert_contains(test_read_file("log"), "has loaded CUDA and not Vulkan");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("totals");
    if (test_on_gpu())
        return suite;
    TCase *tests = test_add_case(suite, "totals");
    tcase_add_checked_fixture(tests, use_lavapipe, NULL);
    tcase_add_loop_test(tests, any_program_gets_its_wall_time_and_no_gpu_time, 0,
                        COUNT_OF(eventless));
    tcase_add_loop_test(tests, an_nvidia_gpu_with_no_vulkan_driver_gives_energy_and_memory, 0, 2);
    tcase_add_test(tests, each_amd_card_gives_its_energy_from_its_power);
    tcase_add_test(tests, the_counters_asked_for_come_in_their_passes);
    tcase_add_test(tests, the_page_and_the_trace_have_the_series);
    tcase_add_test(tests, a_program_with_events_gets_no_totals);
    tcase_add_test(tests, a_failed_program_keeps_its_status_and_its_totals);
    tcase_add_loop_test(tests, totals_do_not_stand_in_for_events_that_were_expected, 0,
                        COUNT_OF(refused));
    tcase_add_test(tests, a_job_that_lost_its_gpu_work_passes_no_check);
    tcase_add_test(tests, compare_fails_a_build_that_lost_its_gpu_work);
    tcase_add_test(tests, check_judges_the_wall_time);
    tcase_add_loop_test(tests, a_command_for_vulkan_alone_says_so, 0, COUNT_OF(vulkan_only));
    tcase_add_test(tests, it_warns_while_a_program_of_another_api_still_runs);
    return suite;
}
