/* Steady clocks. The stand-in kernel logs each hold and release, and refuses a second holder. */
#include "telemetry/cases.h"

#include <stdlib.h>
#include <unistd.h>

#define STAT "gputally stat -q -c gpu.time "
#define WORK "known-work dispatches"

/* Starts a measurement that holds the clocks until it is killed. $! is its command. */
#define START_HOLDER \
    STAT "--power stable -- sh -c \"touch ready; exec sleep 300\" & " \
         "until [ -e ready ]; do kill -0 $! || exit; sleep 0.02; done; "

static const char *clock_events(void)
{
    return test_run("grep -v wake kernel.log").out;
}

/* The numbers are AMDGPU_CTX_STABLE_PSTATE_... of the kernel, and the words are RADV's. */
static const char *const states[][3] = {
    {"stable", "renderD128 hold 1\n", "standard"},
    {"min-gpu-clock", "renderD128 hold 2\n", "min_sclk"},
    {"min-memory-clock", "renderD128 hold 3\n", "min_mclk"},
    {"PEAK", "renderD128 hold 4\n", "peak"},
};

START_TEST(a_state_is_held_while_the_program_runs)
{
    cards_add_measurable();
    test_run_ok("with-cards " STAT "--power %s -- sh -c 'grep -v wake kernel.log >during; "
                "printf %%s $RADV_PROFILE_PSTATE >asked; exec " WORK "'",
                states[_i][0]);
    ck_assert_str_eq(test_read_file("during"), states[_i][1]);
    ck_assert_str_eq(test_read_file("asked"), states[_i][2]);
    ck_assert_str_eq(clock_events() + strlen(states[_i][1]), "renderD128 release 0\n");
}
END_TEST

START_TEST(nothing_is_held_unless_asked)
{
    cards_add_measurable();
    test_run_ok("with-cards sh -c 'gputally power && " STAT "-c busy.ta,gpu.power -- " WORK "'");
    test_assert_contains(test_read_file("kernel.log"), "wake");
    ck_assert_str_eq(clock_events(), "");
}
END_TEST

static const char *const bad_programs[] = {"false", "no-such-program", "known-work sigkill"};

START_TEST(a_failed_program_gives_the_clocks_back)
{
    cards_add_measurable();
    ck_assert_int_ne(test_run("with-cards " STAT "--power stable -- %s", bad_programs[_i]).status,
                     0);
    ck_assert_str_eq(clock_events(), "renderD128 hold 1\nrenderD128 release 0\n");
}
END_TEST

/* After SIGKILL the program lives on, and must not have inherited the hold. */
START_TEST(a_killed_command_gives_the_clocks_back)
{
    cards_add_measurable();
    test_run_ok("with-cards sh -c '" START_HOLDER "kill -%s $!; wait $!; " STAT
                "--power peak -- " WORK "'",
                _i ? "KILL" : "TERM");
    test_assert_contains(clock_events(),
                         _i ? "hold 1\nrenderD128 hold 4" : "release 0\nrenderD128 hold 4");
}
END_TEST

static void assert_refused(test_output output, const char *message)
{
    test_assert_contains(output.err, message);
    ck_assert_int_ne(output.status, 0);
    ck_assert_msg(access("ran", F_OK) != 0, "the program ran without the state");
}

START_TEST(clocks_that_another_process_holds_are_named)
{
    cards_add_measurable();
    assert_refused(test_run("with-cards sh -c '" START_HOLDER STAT "--power peak -- touch ran'"),
                   "another process holds the clocks of " FIRST_CARD);
}
END_TEST

START_TEST(what_stands_in_the_way_is_named)
{
    cards_add_measurable();
    assert_refused(test_run("with-cards " STAT "--power turbo -- touch ran"),
                   "no power state 'turbo'; it has: stable, peak");
    assert_refused(cards_run_denied(STAT "--power stable -- touch ran"), "join the group");
    setenv("FAKE_DRM_MINOR", "42", 1);
    assert_refused(test_run("with-cards " STAT "--power stable -- touch ran"), "use Linux 6.1");
    ck_assert_str_eq(clock_events(), "");
}
END_TEST

static const struct {
    const char *level;
    bool is_restored; /* by amdgpu_ctx.c */
} levels[] = {{"auto\n", true},
              {"profile_peak\n", true},
              {"manual\n", false},
              {"high\n", false},
              {"low\n", false}};

START_TEST(a_level_that_would_be_lost_is_left_alone)
{
    cards_add_measurable();
    cards_add_file(LEVEL_FILE, levels[_i].level);
    const test_output output =
        test_run("with-cards " STAT "--power stable -- sh -c 'touch ran; exec " WORK "'");
    if (levels[_i].is_restored) {
        ck_assert_int_eq(output.status, 0);
        return;
    }
    assert_refused(output, "would not restore");
    ck_assert_str_eq(clock_events(), "");
}
END_TEST

/* Rembrandt, Phoenix, Raphael and Strix, each with the last amdgpu that sets no clock on it. */
static const char *const early_apus[][4] = {{"146", "52", "54", "use Linux 6.5"},
                                            {"148", "49", "54", "use Linux 6.5"},
                                            {"149", "49", "54", "use Linux 6.5"},
                                            {"150", "57", "58", "use Linux 6.11"}};

START_TEST(a_kernel_that_sets_no_clock_on_an_apu_is_refused)
{
    cards_add_measurable();
    setenv("FAKE_FAMILY", early_apus[_i][0], 1);
    setenv("FAKE_DRM_MINOR", early_apus[_i][1], 1);
    assert_refused(test_run("with-cards " STAT "--power stable -- touch ran"), early_apus[_i][3]);
    setenv("FAKE_DRM_MINOR", early_apus[_i][2], 1);
    test_run_ok("with-cards " STAT "--power stable -- " WORK);
}
END_TEST

START_TEST(of_two_cards_only_the_chosen_is_held)
{
    cards_add_typical(SECOND_CARD);
    cards_add_measurable();
    test_run_ok("with-cards " STAT "--adapter " FIRST_CARD " --power stable -- " WORK);
    ck_assert_str_eq(clock_events(), "renderD129 hold 1\nrenderD129 release 0\n");
}
END_TEST

START_TEST(power_lists_the_states)
{
    cards_add_typical(FIRST_CARD);
    const test_output names = test_run_ok(
        "with-cards gputally power --format csv --adapter " FIRST_CARD " | cut -d, -f1 | xargs");
    ck_assert_str_eq(names.out, "name stable peak min-gpu-clock min-memory-clock\n");
    test_assert_contains(test_run_ok("with-cards gputally power --adapter 0").err,
                         "has no power states");
}
END_TEST

void add_clock_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "clocks");
    tcase_add_loop_test(tests, a_state_is_held_while_the_program_runs, 0, COUNT_OF(states));
    tcase_add_test(tests, nothing_is_held_unless_asked);
    tcase_add_loop_test(tests, a_failed_program_gives_the_clocks_back, 0, COUNT_OF(bad_programs));
    tcase_add_loop_test(tests, a_killed_command_gives_the_clocks_back, 0, 2);
    tcase_add_test(tests, clocks_that_another_process_holds_are_named);
    tcase_add_test(tests, what_stands_in_the_way_is_named);
    tcase_add_loop_test(tests, a_level_that_would_be_lost_is_left_alone, 0, COUNT_OF(levels));
    tcase_add_loop_test(tests, a_kernel_that_sets_no_clock_on_an_apu_is_refused, 0,
                        COUNT_OF(early_apus));
    tcase_add_test(tests, of_two_cards_only_the_chosen_is_held);
    tcase_add_test(tests, power_lists_the_states);
}
