/* The drop-in beside a program, where AMD's loader header opens it by its full path. */
#include "gpa/cases.h"
#include "session/host.h"
#include "support/drivers.h"

static const char *const placements[] = {"cp", "ln -s"};

static void place(int how)
{
    test_run_ok("mkdir -p game/bin && %s '%s/libGPUPerfAPIVK.so' game/bin", placements[how],
                client_library_folder());
    client.folder = "game/bin";
}

START_TEST(measures_from_beside_a_program)
{
    place(_i);
    test_use_driver(0);
    const test_host *host =
        test_host_create((test_host_options){.counters = "gpu.time,compute.invocations"});
    client.vk = host->vk;
    client_start(4, 0);
    GPA_OK(EnableCounterByName, client.session, "CSThreadsLaunched");
    GPA_OK(BeginSession, client.session);
    const client_list list = client_begin_list(0, PRIMARY);
    GPA_OK(BeginSample, 7, list.id);
    work_vk_dispatch(client.vk, list.commands, host->compute, 3, 1);
    GPA_OK(EndSample, list.id);
    client_run_list(list);
    GPA_OK(EndSession, client.session);
    ck_assert_double_eq(client_result(7), 3 * WORK_VK_GROUP_SIZE);
    ck_assert_uint_eq(client.log_count, 0);
}
END_TEST

START_TEST(a_copy_has_amds_counters_for_each_generation)
{
    place(0);
    use_amd_card(generations[_i]);
    client_start(4, 0);
    GPA_OK(EnableCounterByName, client.session, "CSBusyCycles");
}
END_TEST

START_TEST(needs_no_library_but_the_systems)
{
    client_load(4);
    const test_output needed =
        test_run_ok("readelf -d '%s/libGPUPerfAPIVK.so' | grep NEEDED | grep -Ev "
                    "'\\[(ld-|lib(c|m|gcc_s|stdc\\+\\+|[a-z]+san)\\.so)' || true",
                    client_library_folder());
    ck_assert_str_eq(needed.out, "");
}
END_TEST

void add_loading_tests(Suite *suite)
{
    TCase *loading = add_client_case(suite, "loading");
    tcase_add_loop_test(loading, measures_from_beside_a_program, 0, COUNT_OF(placements));
    tcase_add_test(loading, needs_no_library_but_the_systems);
    if (!test_on_gpu())
        tcase_add_loop_test(loading, a_copy_has_amds_counters_for_each_generation, 0,
                            COUNT_OF(generations));
}
