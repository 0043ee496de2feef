/* Bad handles and calls out of order give a status and a log line, and change nothing. */
#include "session/recording.h"

#include <unistd.h>

#define ARGUMENT(text, ...) TEST_FAILS(GTALLY_ERROR_ARGUMENT, text, __VA_ARGS__)
#define STATE(text, ...) TEST_FAILS(GTALLY_ERROR_STATE, text, __VA_ARGS__)

static gtally_session_params session_params(void)
{
    return (gtally_session_params){.struct_size = sizeof(gtally_session_params),
                                   .adapter = host->adapter,
                                   .plan = host->plan,
                                   .device = host->vk->device};
}

static void assert_refused(gtally_session *bad, gtally_list list)
{
    const char *text = "NULL or has been destroyed";
    gtally_pass_progress progress = {.struct_size = sizeof progress};
    gtally_value value;
    ARGUMENT(text, gtally_session_reset, bad);
    ARGUMENT(text, gtally_session_begin_list, bad, NULL, &list);
    ARGUMENT(text, gtally_session_end_list, bad, list);
    ARGUMENT(text, gtally_session_begin_sample, bad, list, 1, NULL);
    ARGUMENT(text, gtally_session_continue_sample, bad, list, 1, NULL);
    ARGUMENT(text, gtally_session_end_sample, bad, list);
    ARGUMENT(text, gtally_session_copy_secondary, bad, list, list, NULL, 0);
    ARGUMENT(text, gtally_session_prepare_secondary, bad, list, list);
    ARGUMENT(text, gtally_session_pass_progress, bad, 0, &progress);
    ARGUMENT(text, gtally_session_end, bad);
    ARGUMENT(text, gtally_session_poll_pass, bad, 0);
    ARGUMENT(text, gtally_session_poll, bad);
    ARGUMENT(text, gtally_session_wait, bad, 0);
    ARGUMENT(text, gtally_session_sample_ids, bad, NULL, NULL);
    ARGUMENT(text, gtally_session_result, bad, 1, &value, 1, NULL);
    gtally_session_destroy(bad);
}

START_TEST(refuses_null_stale_and_foreign_handles)
{
    open_setup(0, "gpu.time");
    const recording on = begin_primary(0);
    const gtally_session_params params = session_params();
    gtally_session *other;
    TEST_OK(gtally_session_create, &params, &other);
    ARGUMENT("not one that this session", gtally_session_end_list, other, on.list);
    gtally_session_destroy(other);
    assert_refused(other, on.list);
    assert_refused(NULL, on.list);
    assert_refused((gtally_session *)host, on.list);

    ARGUMENT("not one that this session", gtally_session_end_list, session, 0);
    ARGUMENT("not one that this session", gtally_session_end_list, session, on.list + 1);
    TEST_OK(gtally_session_reset, session);
    begin_primary(0);
    ARGUMENT("since its last reset", gtally_session_begin_sample, session, on.list, 1, NULL);
    test_assert_contains(host->log, "error: gtally_session_begin_sample: the list is not");
}
END_TEST

START_TEST(refuses_bad_parameters)
{
    open_setup(0, "gpu.time");
    gtally_session *made;
    gtally_session_params bad = session_params();
    ARGUMENT("NULL", gtally_session_create, NULL, &made);
    ARGUMENT("a place for the session", gtally_session_create, &bad, NULL);
    bad.queue = host->vk->queue;
    bad.queue_family = 99;
    ARGUMENT("no queue family 99", gtally_session_create, &bad, &made);
    bad.plan = NULL;
    ARGUMENT("a plan", gtally_session_create, &bad, &made);
    bad.struct_size = 0;
    ARGUMENT("struct_size", gtally_session_create, &bad, &made);

    const recording on = begin_primary(0);
    gtally_list list;
#define LIST(...) (&(gtally_list_params){.struct_size = sizeof(gtally_list_params), __VA_ARGS__})
#define BAD_LIST(text, ...) \
    ARGUMENT(text, gtally_session_begin_list, session, LIST(__VA_ARGS__), &list)
    BAD_LIST("command buffer is NULL", .pass = 0);
    BAD_LIST("no pass 1", .commands = on.commands, .pass = 1);
    BAD_LIST("no queue family 40", .commands = on.commands, .queue_family = 40);
    BAD_LIST("0x80", .commands = on.commands, .flags = 0x80);
    BAD_LIST("only a secondary", .commands = on.commands, .flags = GTALLY_LIST_REUSABLE);
    ARGUMENT("NULL", gtally_session_begin_list, session, LIST(.commands = on.commands), NULL);
    TEST_FAILS(GTALLY_ERROR_LIMIT, "at most", gtally_session_begin_list, session,
               LIST(.commands = on.commands, .reserved_samples = UINT32_MAX), &list);
    ARGUMENT("struct_size", gtally_session_begin_sample, session, on.list, 1,
             &(gtally_sample_params){0});
    ARGUMENT("NULL", gtally_session_pass_progress, session, 0, NULL);
    ARGUMENT("no pass 1", gtally_session_poll_pass, session, 1);
    ARGUMENT("NULL", gtally_session_sample_ids, session, NULL, NULL);
    ARGUMENT("room", gtally_session_result, session, 1, NULL, 1, NULL);
    ARGUMENT("room", gtally_session_result, session, 1, &(gtally_value){0}, 0, NULL);
    ck_assert_int_eq(gtally_session_end_list(session, 0, NULL), GTALLY_ERROR_ARGUMENT);
}
END_TEST

START_TEST(refuses_calls_out_of_order_and_carries_on)
{
    open_setup(0, "compute.invocations");
    gtally_value value;
    const recording first = begin_primary(0);
    STATE("no sample is open", gtally_session_end_sample, session, first.list);
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "no sample 7", gtally_session_continue_sample, session,
               first.list, 7, NULL);
    sample_dispatch(first, 6, 1);
    ARGUMENT("already has a sample 6", gtally_session_begin_sample, session, first.list, 6, NULL);
    TEST_OK(gtally_session_begin_sample, session, first.list, 7, NULL);
    work_vk_dispatch(host->vk, first.commands, host->compute, 2, 1);
    STATE("do not nest", gtally_session_begin_sample, session, first.list, 8, NULL);
    STATE("do not nest", gtally_session_continue_sample, session, first.list, 7, NULL);
    STATE("lists have not ended", gtally_session_poll_pass, session, 0);
    STATE("lists have not ended", gtally_session_end, session);
    submit_list(first);
    STATE("already ended", gtally_session_end_list, session, first.list);
    STATE("already ended", gtally_session_begin_sample, session, first.list, 8, NULL);
    STATE("not ended (7)", gtally_session_end, session);
    STATE("gtally_session_end first", gtally_session_wait, session, UINT64_MAX);
    STATE("gtally_session_end first", gtally_session_result, session, 6, &value, 1, NULL);

    const recording second = begin_primary(0);
    TEST_OK(gtally_session_continue_sample, session, second.list, 7, NULL);
    TEST_OK(gtally_session_end_sample, session, second.list);
    submit_list(second);
    finish();
    STATE("already ended", gtally_session_end, session);
    gtally_list list;
    STATE("reset it", gtally_session_begin_list, session, LIST(.commands = first.commands), &list);
    TEST_FAILS(GTALLY_ERROR_NOT_FOUND, "no sample 8", gtally_session_result, session, 8, &value, 1,
               NULL);
    ck_assert_double_eq(number_of(7, "compute.invocations"), 2 * WORK_VK_GROUP_SIZE);
}
END_TEST

static _Atomic pid_t waiter_id;

static void *wait_for_session(void *status)
{
    waiter_id = gettid();
    *(gtally_status *)status = gtally_session_wait(session, WAIT_LIMIT_NS, NULL);
    return NULL;
}

START_TEST(can_be_destroyed_while_another_thread_waits)
{
    open_setup(0, "gpu.time");
    end_list(begin_primary(0));
    TEST_OK(gtally_session_end, session);
    pthread_t waiter;
    gtally_status status = GTALLY_OK;
    ck_assert_int_eq(pthread_create(&waiter, NULL, wait_for_session, &status), 0);
    while (!waiter_id)
        sched_yield();
    /* From there on, the only place where that thread can sleep is inside the call. */
    test_run_ok("until grep -q '^State:.S' /proc/%d/task/%d/status; do :; done", getpid(),
                waiter_id);
    gtally_session_destroy(session);
    pthread_join(waiter, NULL);
    ck_assert_int_eq(status, GTALLY_ERROR_CANCELLED);
}
END_TEST

START_TEST(names_the_ids_in_which_passes_differ)
{
    open_setup(0, "gpu.time,compute.invocations");
    ck_assert_uint_eq(pass_count(), 2);
    recording on = begin_primary(0);
    for (uint64_t id = 1; id <= 20; id++)
        sample_dispatch(on, id, 1);
    submit_list(on);
    STATE("pass 1 lacks 20 of pass 0's samples (1, 2, 3, 4, 5, 6, 7, 8, ...)", gtally_session_end,
          session);
    on = begin_primary(1);
    for (uint64_t id = 3; id <= 21; id++)
        sample_dispatch(on, id, 1);
    submit_list(on);
    STATE("pass 1 lacks 2 of pass 0's samples (1, 2), and pass 0 lacks 1 of pass 1's samples (21)",
          gtally_session_end, session);
}
END_TEST

START_TEST(stays_valid_when_a_primary_is_submitted_again)
{
    open_setup(_i, "compute.invocations");
    const recording on = begin_primary(0);
    sample_dispatch(on, 1, 3);
    submit_list(on);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
    work_vk_submit(host->vk->queue, 1, &on.commands);
    WORK_VK_OK(vkQueueWaitIdle(host->vk->queue));
    finish();
    ck_assert_double_eq(number_of(1, "compute.invocations"), 3 * WORK_VK_GROUP_SIZE);
}
END_TEST

void add_misuse_tests(Suite *suite)
{
    TCase *misuse = add_session_case(suite, "misuse");
    tcase_add_test(misuse, refuses_null_stale_and_foreign_handles);
    tcase_add_test(misuse, refuses_bad_parameters);
    tcase_add_test(misuse, refuses_calls_out_of_order_and_carries_on);
    tcase_add_loop_test(misuse, stays_valid_when_a_primary_is_submitted_again, 0, setup_count());
    tcase_add_test(misuse, can_be_destroyed_while_another_thread_waits);
    tcase_add_test(misuse, names_the_ids_in_which_passes_differ);
}
