/* The C API. Each loop test runs on this machine, and then through ssh. */
#include "analysis/server.h"
#include "analysis/support.h"
#include "support/drivers.h"

#include <gputally/gputally.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HERE, THROUGH_SSH };

#define MUST(call) ck_assert_msg((call) == GTALLY_OK, "%s: %s", #call, error.message)
#define FAILS(call, status, text) \
    do { \
        const gtally_status got = (call); \
        ck_assert_msg(got == (status), "%s gave %d: %s", #call, got, error.message); \
        test_assert_contains(error.message, (text)); \
    } while (0)

static gtally_error error;
static gtally_analysis *analysis;
static char said[1 << 16];
static char printed[1 << 16];
static char printed_errors[1 << 16];
static void (*on_output)(void);

static void keep_progress(void *user_data, const char *text)
{
    (void)user_data;
    snprintf(said + strlen(said), sizeof said - strlen(said), "%s\n", text);
}

static void keep_output(void *user_data, int stream, const void *bytes, size_t count)
{
    (void)user_data;
    char *kept = stream == STDOUT_FILENO ? printed : printed_errors;
    snprintf(kept + strlen(kept), sizeof printed - strlen(kept), "%.*s", (int)count,
             (const char *)bytes);
    if (on_output && stream == STDOUT_FILENO)
        on_output();
}

static void prepare(int place)
{
    test_use_driver(0);
    use_pretend_plugin();
    setenv("PATH", test_run_ok("printf %%s \"$PATH\"").out, 1);
    if (place == THROUGH_SSH)
        start_server();
}

static gtally_status connect_to(int place)
{
    const gtally_connect_params params = {.struct_size = sizeof params,
                                          .host = place == THROUGH_SSH ? SERVER_NAME : NULL};
    return gtally_analysis_connect(analysis, &params, &error);
}

static void create(const char *capture, const char *const *arguments)
{
    const gtally_analysis_params params = {.struct_size = sizeof params,
                                           .capture = capture,
                                           .arguments = arguments,
                                           .progress = keep_progress,
                                           .output = keep_output};
    MUST(gtally_analysis_create(&params, &analysis, &error));
}

static void start(int place, const char *capture, const char *const *arguments)
{
    create(capture, arguments);
    MUST(connect_to(place));
    MUST(gtally_analysis_start(analysis, 0, &error));
}

#define SCRIPT(text) ((const char *const[]){"sh", "-c", text, NULL})
#define COLLECT(result, ...) \
    gtally_analysis_collect( \
        analysis, \
        &(gtally_collect_params){.struct_size = sizeof(gtally_collect_params), __VA_ARGS__}, \
        (result), &error)

/* Frame N is one dispatch of N + 1 groups of 64. */
START_TEST(a_capture_is_timed_and_counted)
{
    prepare(_i);
    test_run_ok("gputally capture -o \"it's here.gfxr\" -- known-work frames count=3");
    test_write_file("my own.ini", "[counter groups]\nformula = compute.invocations / 64\n");
    start(_i, "it's here.gfxr", NULL);
    ck_assert_str_eq(gtally_analysis_adapter(analysis, 0)->driver_name, "llvmpipe");
    ck_assert_ptr_null(gtally_analysis_adapter(analysis, 1));
    ck_assert_str_eq(gtally_analysis_counter_at(analysis, 0)->name, "gpu.time");

    gtally_collection *found;
    MUST(COLLECT(&found, .flags = GTALLY_COLLECT_TIMING, .counters = "groups,shader.occupancy",
                 .files = (const char *[]){"my own.ini", NULL}, .run_path = "kept.gtally"));
    gtally_analysis_destroy(analysis);
    test_assert_contains(said, "shader.occupancy has no value");
    test_run_ok("gputally report kept.gtally");
    ck_assert_ptr_nonnull(gtally_collection_counter(found, 1)->problem);

    double last_end = 0;
    for (uint64_t i = 0; i < 3; i++) {
        const gtally_collected_event *event = gtally_collection_event(found, i);
        const gtally_event_timing *time = &event->timing;
        ck_assert_str_eq(event->kind, "dispatch");
        ck_assert_uint_eq(event->frame, i);
        ck_assert_int_eq(event->label[strlen("frame ")], '0' + i);
        ck_assert_double_eq(event->values[0].number, i + 1);
        ck_assert_uint_eq(event->values[1].missing, GTALLY_MISSING_UNSUPPORTED);
        ck_assert(!time->top_start.missing && !time->end_start.missing);
        ck_assert_double_gt(time->top_duration.number, 0);
        ck_assert_double_ge(time->end_start.number, last_end);
        ck_assert_double_ge(time->top_start.number, time->end_start.number);
        last_end = time->end_start.number + time->end_duration.number;
    }
    ck_assert_ptr_null(gtally_collection_event(found, 3));
    gtally_collection_destroy(found);
}

START_TEST(a_doubt_about_the_capture_reaches_the_host)
{
    prepare(HERE);
    test_run_ok(
        "VK_INSTANCE_LAYERS=VK_LAYER_LUNARG_gfxreconstruct GFXRECON_CAPTURE_FILE=plain.gfxr "
        "GFXRECON_CAPTURE_FILE_TIMESTAMP=false known-work draws");
    cut_after_call("plain.gfxr", CALL_SUBMIT);
    start(HERE, "cut.gfxr", NULL);
    gtally_collection *found;
    MUST(COLLECT(&found, .flags = GTALLY_COLLECT_TIMING));
    test_assert_contains(gtally_collection_note(found, 0), "may be cut short");
    ck_assert_ptr_null(gtally_collection_note(found, 100));
    gtally_collection_destroy(found);

    gtally_experiments *tried;
    const gtally_experiment_params params = {
        .struct_size = sizeof params, .experiments = "viewport", .repeats = 3};
    MUST(gtally_analysis_experiment(analysis, &params, &tried, &error));
    test_assert_contains(gtally_experiments_note(tried, 0), "may be cut short");
    ck_assert_ptr_null(gtally_experiments_note(tried, 100));
    gtally_experiments_destroy(tried);
    gtally_analysis_destroy(analysis);
}

/* The plugin's level is always 42. */
START_TEST(a_counter_is_followed_over_time_or_has_a_reason)
{
    prepare(HERE);
    setenv("GPUTALLY_PLUGIN_PATH",
           test_run_ok("printf %%s '%s/tests/metronome-plugin'", test_build_dir()).out, 1);
    start(HERE, NULL, SCRIPT("known-work frames pause=20"));
    gtally_collection *found;
    MUST(COLLECT(&found, .counters = "beat.level,gpu.time,shader.occupancy",
                 .interval_ns = 2000000));
    gtally_analysis_destroy(analysis);
    const gtally_collected_series *level = gtally_collection_series(found, 0);
    ck_assert_ptr_null(level->problem);
    ck_assert_uint_gt(level->point_count, 10);
    ck_assert_double_eq(level->points[5].value.number, 42);
    ck_assert_double_eq(level->points[5].end_ns - level->points[5].start_ns, 2000000);
    ck_assert_double_lt(level->points[0].start_ns, 0);
    test_assert_contains(gtally_collection_series(found, 1)->problem, "only for events");
    test_assert_contains(gtally_collection_series(found, 2)->problem, "no plugin offers");
    ck_assert_ptr_null(gtally_collection_series(found, 3));
    gtally_collection_destroy(found);
}

START_TEST(experiments_are_listed_and_run)
{
    prepare(_i);
    test_write_file("my own.comp", "#version 450\nvoid main() {}\n");
    start(_i, NULL, SCRIPT("known-work dispatches; exit $PRETEND_NO_CACHES"));
    gtally_experiments *found;
    gtally_experiment_params params = {.struct_size = sizeof params,
                                       .flags = GTALLY_EXPERIMENTS_LIST};
    MUST(gtally_analysis_experiment(analysis, &params, &found, &error));
    ck_assert_str_eq(gtally_experiments_at(found, 0)->name, "viewport");
    ck_assert_ptr_null(gtally_experiments_result(found, 0));
    gtally_experiments_destroy(found);

    params = (gtally_experiment_params){.struct_size = sizeof params,
                                        .experiments = "no-caches",
                                        .shader = "my own.comp",
                                        .repeats = 3};
    MUST(gtally_analysis_experiment(analysis, &params, &found, &error));
    test_assert_contains(said, "round 3 of 3: replace-shader");
    ck_assert_ptr_null(gtally_experiments_at(found, 0)->problem);
    test_assert_contains(gtally_experiments_at(found, 1)->problem, "status 7");
    const gtally_experiment_result *total = gtally_experiments_result(found, 0);
    ck_assert_str_eq(total->experiment, "replace-shader");
    ck_assert(total->time.number > 0 && !total->saved.missing && total->margin.number > 0);
    ck_assert_uint_eq(total->value.missing, GTALLY_MISSING_NOT_APPLICABLE);
    test_assert_contains(gtally_experiments_answer(found, 0)->text, "replace-shader ");
    gtally_experiments_destroy(found);

    params.experiments = "absent";
    FAILS(gtally_analysis_experiment(analysis, &params, &found, &error), GTALLY_ERROR_INPUT,
          "absent");
    gtally_analysis_destroy(analysis);
}

START_TEST(calls_out_of_order_and_bad_input)
{
    prepare(HERE);
    gtally_collection *found;
    test_write_file("text.gfxr", "text");
    gtally_analysis_params params = {.struct_size = sizeof params};
    FAILS(gtally_analysis_create(&params, &analysis, &error), GTALLY_ERROR_ARGUMENT, "either");
    params.capture = "text.gfxr";
    FAILS(gtally_analysis_create(&params, &analysis, &error), GTALLY_ERROR_INPUT, "not a GFX");

    create(NULL, SCRIPT("known-work dispatches; exit 3"));
    FAILS(gtally_analysis_start(analysis, 0, &error), GTALLY_ERROR_STATE, "not connected");
    MUST(connect_to(HERE));
    FAILS(connect_to(HERE), GTALLY_ERROR_STATE, "is connected");
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_STATE, "not running");
    FAILS(gtally_analysis_set_power_state(analysis, "stable", &error), GTALLY_ERROR_STATE,
          "not running");
    FAILS(gtally_analysis_start(analysis, 7, &error), GTALLY_ERROR_NOT_FOUND, "no adapter 7");
    MUST(gtally_analysis_start(analysis, 0, &error));
    FAILS(COLLECT(&found, .counters = "gpu.tme"), GTALLY_ERROR_INPUT, "did you mean gpu.time");
    FAILS(COLLECT(&found, .frames = "x"), GTALLY_ERROR_INPUT, "--frames");
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_DRIVER, "exited with status 3");
    FAILS(gtally_analysis_set_power_state(analysis, "turbo", &error), GTALLY_ERROR_NOT_FOUND,
          "stable");
    gtally_analysis_destroy(analysis);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

/* The program's exit statuses are those that gputally has for bad usage and for no such program. */
START_TEST(a_program_cannot_pass_for_gputally)
{
    prepare(_i);
    start(_i, NULL,
          SCRIPT("echo 'gputally: forged' >&2; printf 'no newline' >&2; "
                 "test -e ran && exit 127; : > ran; known-work dispatches; exit 2"));
    gtally_collection *found;
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_DRIVER, "'sh' exited with status 2");
    test_assert_contains(said, "what finished is in");
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_DRIVER, "'sh' exited with status 127");
    test_assert_contains(said, "\n'sh' exited with status 127");
    ck_assert_ptr_null(strstr(said, "forged"));
    test_assert_contains(printed_errors, "gputally: forged\nno newline");
    ck_assert_ptr_null(strstr(printed_errors, "exited"));
    gtally_analysis_destroy(analysis);
}

START_TEST(a_program_gets_nothing_of_the_message_channel)
{
    prepare(_i);
    start(_i, NULL, SCRIPT("ls /proc/$$/fd; env | grep -c MESSAGE_DESCRIPTOR"));
    gtally_collection *found;
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_DRIVER, "exited with status 1");
    ck_assert_str_eq(printed, "0\n1\n2\n0\n");
    gtally_analysis_destroy(analysis);
}

static const struct {
    const char *const *arguments;
    gtally_status status;
    const char *message;
} failures[] = {
    {(const char *const[]){"./absent", NULL}, GTALLY_ERROR_NOT_FOUND, "no such file"},
    {(const char *const[]){"/dev/null", NULL}, GTALLY_ERROR_PERMISSION, "Permission denied"},
    {SCRIPT("true"), GTALLY_ERROR_DRIVER, "showed no events"},
    {SCRIPT("known-work dispatches; rm -r \"$GPUTALLY_OUTPUT\""), GTALLY_ERROR_IO, "cannot"},
    {SCRIPT("kill $PPID; exec sleep 600"), GTALLY_ERROR_CANCELLED, "interrupted by SIGTERM"},
    {SCRIPT("kill -KILL $PPID"), GTALLY_ERROR_DRIVER, "gputally ended with status 137"},
};

START_TEST(a_failure_has_its_own_status)
{
    const int place = _i / COUNT_OF(failures), failure = _i % COUNT_OF(failures);
    prepare(place);
    start(place, NULL, failures[failure].arguments);
    gtally_collection *found;
    FAILS(COLLECT(&found, .flags = 0), failures[failure].status, failures[failure].message);
    gtally_analysis_destroy(analysis);
}

START_TEST(a_run_path_that_cannot_be_written_is_bad_input)
{
    prepare(0);
    start(0, NULL, SCRIPT("known-work dispatches"));
    gtally_collection *found;
    FAILS(COLLECT(&found, .run_path = "absent/kept.gtally"), GTALLY_ERROR_INPUT, "cannot write");
    gtally_analysis_destroy(analysis);
}

static void hold_power(void)
{
    ck_assert_str_eq(gtally_analysis_power_state(analysis, 0)->name, "stable");
    MUST(gtally_analysis_set_power_state(analysis, "stable", &error));
    ck_assert_int_eq(access("power", F_OK), 0);
}

START_TEST(a_power_state_is_held_and_restored)
{
    prepare(_i);
    start(_i, NULL, SCRIPT("echo state=$PRETEND_STATE; known-work dispatches"));
    hold_power();
    gtally_collection *found;
    MUST(COLLECT(&found, .flags = 0));
    gtally_collection_destroy(found);
    test_assert_contains(printed, "state=stable");
    ck_assert_int_eq(access("power", F_OK), 0);
    gtally_analysis_stop(analysis);
    ck_assert_int_ne(access("power", F_OK), 0);

    MUST(gtally_analysis_start(analysis, 0, &error));
    hold_power();
    gtally_analysis_destroy(analysis);
    ck_assert_int_ne(access("power", F_OK), 0);
}

static void die(void)
{
    raise(SIGKILL);
}

static void assert_program_ends(void)
{
    char condition[64];
    snprintf(condition, sizeof condition, "! grep -qs sleep /proc/%ld/cmdline",
             strtol(printed, NULL, 10));
    wait_until(condition);
}

START_TEST(a_power_state_is_restored_when_the_host_dies)
{
    prepare(_i);
    const pid_t host = fork();
    if (host == 0) {
        start(_i, NULL, SCRIPT("echo $$; exec sleep 600"));
        hold_power();
        on_output = die;
        gtally_collection *found;
        COLLECT(&found, .flags = 0);
        _exit(EXIT_FAILURE);
    }
    int state;
    ck_assert_int_eq(waitpid(host, &state, 0), host);
    ck_assert(WIFSIGNALED(state));
    wait_until("test ! -e power");
}

static void cancel(void)
{
    gtally_analysis_cancel(analysis);
}

START_TEST(a_long_call_is_cancelled_and_the_next_one_works)
{
    prepare(_i);
    start(_i, NULL,
          SCRIPT("test -e ran && exec known-work dispatches; : > ran; echo $$; exec sleep 600"));
    gtally_collection *found;
    on_output = cancel;
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_CANCELLED, "cancelled");
    assert_program_ends();
    on_output = NULL;
    cancel();
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_CANCELLED, "cancelled");
    MUST(COLLECT(&found, .flags = 0));
    ck_assert_str_eq(gtally_collection_event(found, 0)->kind, "dispatch");
    gtally_collection_destroy(found);
    gtally_analysis_destroy(analysis);
}

START_TEST(a_lost_connection_leaves_nothing_behind)
{
    prepare(THROUGH_SSH);
    start(THROUGH_SSH, NULL, SCRIPT("echo $$; exec sleep 600"));
    hold_power();
    on_output = cut_connection;
    gtally_collection *found;
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_IO,
          "the connection to " SERVER_NAME " was lost");
    FAILS(COLLECT(&found, .flags = 0), GTALLY_ERROR_IO, "was lost");
    assert_program_ends();
    wait_until("test ! -e power && test -z \"$(ls far/temporary)\"");
    gtally_analysis_disconnect(analysis);
    MUST(connect_to(THROUGH_SSH));
    gtally_analysis_destroy(analysis);
}

START_TEST(a_connection_that_never_answers_is_cancelled)
{
    write_script("mute", "exec sleep 600");
    create(NULL, SCRIPT("true"));
    cancel();
    const gtally_connect_params params = {
        .struct_size = sizeof params, .host = "unused", .ssh = "./mute"};
    FAILS(gtally_analysis_connect(analysis, &params, &error), GTALLY_ERROR_CANCELLED, "cancelled");
    gtally_analysis_destroy(analysis);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("analysis");
    const bool remote = can_serve();
    const int places = remote ? THROUGH_SSH + 1 : HERE + 1;
    TCase *api = test_add_case(suite, "api");
    if (can_capture("analyses of captures")) {
        tcase_add_loop_test(api, a_capture_is_timed_and_counted, 0, places);
        tcase_add_test(api, a_doubt_about_the_capture_reaches_the_host);
    }
    tcase_add_test(api, a_counter_is_followed_over_time_or_has_a_reason);
    tcase_add_loop_test(api, experiments_are_listed_and_run, 0, places);
    tcase_add_test(api, calls_out_of_order_and_bad_input);
    tcase_add_loop_test(api, a_program_cannot_pass_for_gputally, 0, places);
    tcase_add_loop_test(api, a_program_gets_nothing_of_the_message_channel, 0, places);
    tcase_add_loop_test(api, a_failure_has_its_own_status, 0, places * COUNT_OF(failures));
    tcase_add_test(api, a_run_path_that_cannot_be_written_is_bad_input);
    tcase_add_loop_test(api, a_power_state_is_held_and_restored, 0, places);
    tcase_add_loop_test(api, a_power_state_is_restored_when_the_host_dies, 0, places);
    tcase_add_loop_test(api, a_long_call_is_cancelled_and_the_next_one_works, 0, places);
    tcase_add_test(api, a_connection_that_never_answers_is_cancelled);
    if (remote) {
        tcase_add_test(api, a_lost_connection_leaves_nothing_behind);
        add_remote_commands(suite);
    }
    return suite;
}
