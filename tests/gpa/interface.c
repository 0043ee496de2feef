/* Exports, tables, and handles that are wrong. */
#include "gpa/cases.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static client_function exported(const char *prefix, const char *name)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    const client_function function = (client_function)dlsym(client.library, symbol);
    ck_assert_msg(function, "%s is not exported", symbol);
    return function;
}

START_TEST(exports_each_function_and_nothing_else)
{
    client_load(3);
    for (const char *const *name = client_slot_names(3); *name; name++)
        exported("GPA_", *name);
    for (const char *const *name = client_slot_names(4); *name; name++)
        exported("Gpa", *name);
    const test_output count = test_run_ok("nm -D --defined-only '%s/libGPUPerfAPIVK.so' | wc -l",
                                          client_library_folder());
    ck_assert_int_eq(strtol(count.out, NULL, 10), 49 + 72);
}
END_TEST

/* A call with nothing but zeros fails, and its log line says which function it was. */
START_TEST(has_each_function_in_its_slot)
{
    client_load((uint32_t)_i);
    GPA_OK(Initialize, 0);
    for (const char *const *name = client_slot_names((uint32_t)_i); *name; name++) {
        if (strstr("RegisterLoggingCallback Destroy GetStatusAsStr", *name))
            continue;
        char start[64];
        snprintf(start, sizeof start, "Gpa%s: ", *name);
        ck_assert_int_lt(client_find(*name)(NULL, NULL, NULL, NULL, NULL), 0);
        test_assert_contains(client.last_log, start);
    }
    ck_assert_ptr_null(client.table.slots[_i == 3 ? 49 : 72]);
}
END_TEST

START_TEST(fills_only_the_bytes_that_an_older_client_has)
{
    client_load(4);
    client_table table = {.major = 3, .minor = 392};
    GPA_OK(GetFuncTable, &table);
    ck_assert(table.slots[47] && !table.slots[48]);
    uint32_t version[4];
    ck_assert_int_eq(table.slots[47](&version[0], &version[1], &version[2], &version[3]), 0);
    ck_assert(version[0] == 3 && version[1] == 17);

    const char *(*status_text)(int) = (const char *(*)(int))(void (*)(void))table.slots[45];
    for (int status = -50; status < 5; status++)
        ck_assert_str_ne(status_text(status), "");
    const char *text;
    GPA_OK(GetDataTypeAsStr, 1, &text);
    ck_assert_str_eq(text, "gpa_uint64");
    GPA_OK(GetUsageTypeAsStr, 7, &text);
    ck_assert_str_eq(text, "nanoseconds");
}
END_TEST

START_TEST(tells_the_versions_apart_by_the_owner)
{
    use_amd_card("gfx11");
    client_start(4, 0);
    uint32_t count;
    ck_assert_int_eq(GPA(GetNumCounters, client.context, &count), -17);
    ck_assert_int_eq(exported("GPA_", "GetNumCounters")(client.session, &count), -19);

    uint32_t words[2][6] = {{0}};
    ck_assert_int_eq(exported("Gpa", "GetCounterUuid")(client.context, 0, words[0]), 0);
    ck_assert_int_eq(exported("Gpa", "GetCounterUuid")(client.session, 0, words[1]), 0);
    ck_assert(words[0][0] == 0xcbd338f2 && words[0][1] == 0 && words[0][2] == 0x7b14de6c);
    ck_assert(words[1][0] == 0xcbd338f2 && words[1][1] == 0x7b14de6c && words[1][4] == 0);
}
END_TEST

static int status_in_callback;

static void call_back_in(uint32_t type, const char *message)
{
    (void)type;
    ck_assert_ptr_null(strchr(message, '%'));
    status_in_callback = GPA(Destroy);
}

START_TEST(logs_no_format_and_refuses_a_call_from_the_callback)
{
    use_amd_card("gfx11");
    client_start(3, 0);
    GPA_OK(RegisterLoggingCallback, 0xff, call_back_in);
    ck_assert_int_eq(GPA(EnableCounterByName, client.session, "%s%n"), -5);
    ck_assert_int_eq(status_in_callback, -23);
}
END_TEST

enum { THREADS = 4, CALLS = 4000, KNOWN_HANDLES = 16 };

static _Atomic(void *) known[KNOWN_HANDLES];
static atomic_int successes;

/* Calls that need no command buffer, on handles that other threads make and delete. */
static void *call_at_random(void *argument)
{
    static const char *const calls[] = {"DeleteSession",  "BeginSession",     "EndSession",
                                        "ResetSession",   "AbortSession",     "DisableAllCounters",
                                        "EnableCounter",  "EnableCounter",    "IsPassComplete",
                                        "EndCommandList", "IsSessionComplete"};
    unsigned seed = (unsigned)(uintptr_t)argument;
    for (int i = 0; i < CALLS; i++) {
        _Atomic(void *) *place = &known[rand_r(&seed) % KNOWN_HANDLES];
        const int choice = rand_r(&seed) % (COUNT_OF(calls) + 1);
        void *made = NULL;
        const int status = choice < COUNT_OF(calls)
                               ? client_find(calls[choice])(*place, rand_r(&seed) % 200)
                               : GPA(CreateSession, client.context, 0, &made);
        if (made)
            *place = made;
        successes += status == 0;
    }
    return NULL;
}

START_TEST(survives_calls_in_any_order_from_several_threads)
{
    use_amd_card("gfx11");
    client_start(4, 0);
    GPA_OK(RegisterLoggingCallback, 0, NULL);
    known[0] = client.context;
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, call_at_random, (void *)i), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    ck_assert(successes > CALLS && successes < (THREADS - 1) * CALLS);
}
END_TEST

void add_interface_tests(Suite *suite)
{
    TCase *interface = add_client_case(suite, "interface");
    tcase_add_test(interface, exports_each_function_and_nothing_else);
    tcase_add_loop_test(interface, has_each_function_in_its_slot, 3, 5);
    tcase_add_test(interface, fills_only_the_bytes_that_an_older_client_has);
    tcase_add_test(interface, tells_the_versions_apart_by_the_owner);
    tcase_add_test(interface, logs_no_format_and_refuses_a_call_from_the_callback);
    tcase_add_test(interface, survives_calls_in_any_order_from_several_threads);
}
