#include "library/cases.h"
#include "simulated/use.h"

#include <stdio.h>
#include <stdlib.h>

test_host *library_host(void)
{
    test_use_simulated_driver(false);
    setenv("GTALLY_SIM_TICKS_PER_DISPATCH", "1000000", 1);
    test_host *host =
        test_host_create((test_host_options){.counters = "gpu.time,compute.invocations"});
    ck_assert_uint_eq(gtally_plan_pass_count(host->plan), 2);
    return host;
}

gtally_session *library_measure(test_host *host, const uint32_t *dispatches, uint32_t count)
{
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = host->adapter,
                                          .plan = host->plan,
                                          .device = host->vk->device,
                                          .device_info = &host->device_info};
    gtally_session *session;
    TEST_OK(gtally_session_create, &params, &session);
    for (uint32_t pass = 0; pass < gtally_plan_pass_count(host->plan); pass++) {
        const gtally_list_params commands = {.struct_size = sizeof commands,
                                             .commands = work_vk_begin(host->vk, VK_NULL_HANDLE, 0),
                                             .pass = pass};
        gtally_list list;
        TEST_OK(gtally_session_begin_list, session, &commands, &list);
        for (uint32_t id = 0; id < count; id++) {
            TEST_OK(gtally_session_begin_sample, session, list, id, NULL);
            for (uint32_t i = 0; i < dispatches[id]; i++)
                work_vk_dispatch(host->vk, commands.commands, host->compute, 1, 1);
            TEST_OK(gtally_session_end_sample, session, list);
        }
        TEST_OK(gtally_session_end_list, session, list);
        work_vk_run(host->vk, commands.commands);
    }
    TEST_OK(gtally_session_end, session);
    TEST_OK(gtally_session_wait, session, UINT64_MAX);
    return session;
}

static gtally_status keep_row(void *user_data, const gtally_run_row *row)
{
    library_rows *rows = user_data;
    ck_assert_int_lt(rows->count, COUNT_OF(rows->items));
    library_row *kept = &rows->items[rows->count++];
    *kept = (library_row){"", row->count, row->is_cpu_zone, .zone_time_ns = row->zone_time_ns};
    snprintf(kept->label, sizeof kept->label, "%s", row->label);
    for (int i = 0; i < COUNT_OF(kept->values); i++)
        kept->values[i] = row->plan && gtally_plan_counter(row->plan, (uint32_t)i)
                              ? row->values[i]
                              : (gtally_value){.missing = GTALLY_MISSING_NOT_SAMPLED};
    return GTALLY_OK;
}

library_rows library_read(gtally_run *run, gtally_reading_params params)
{
    library_rows rows = {0};
    params.struct_size = sizeof params;
    TEST_OK(gtally_run_read_rows, run, &params, keep_row, &rows);
    return rows;
}

gtally_run *library_open(const char *path)
{
    gtally_run *run;
    TEST_OK(gtally_run_open, path, &run);
    return run;
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("library");
    library_add_saving(suite);
    library_add_reading(suite);
    library_add_checking(suite);
    return suite;
}
