/* On the simulated AMD driver, against GPUPerfAPI's own tables and results. */
#include "gpa/cases.h"
#include "simulated/traits/amd/vector_values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HARDWARE_COUNTERS = 0x80, HIDE_DERIVED = 0x01 };

/* It has one unit of work, and so reads the driver's first vector. */
static void run_sample(void)
{
    VkPipeline pipeline = work_vk_compute_pipeline(client.vk, NULL, 0);
    GPA_OK(BeginSession, client.session);
    for (uint32_t pass = 0; pass < client_pass_count(); pass++) {
        const client_list list = client_begin_list(pass, PRIMARY);
        GPA_OK(BeginSample, 0, list.id);
        work_vk_dispatch(client.vk, list.commands, pipeline, 1, 1);
        GPA_OK(EndSample, list.id);
        client_run_list(list);
    }
    GPA_OK(EndSession, client.session);
}

static void assert_described_as(uint32_t index, const json_t *row)
{
    static const char *const usages[][2] = {{"%", "percentage"},
                                            {"bytes", "bytes"},
                                            {"count", "items"},
                                            {"cycles", "cycles"},
                                            {"ns", "nanoseconds"}};
    const char *text;
    uint32_t number;
    ck_assert_str_eq(client_counter_uuid(index), test_row_text(row, "uuid"));
    GPA_OK(GetCounterGroup, client_owner(), index, &text);
    ck_assert_str_eq(text, test_row_text(row, "group"));
    GPA_OK(GetCounterDescription, client_owner(), index, &text);
    ck_assert_str_ne(text, "");
    GPA_OK(GetCounterDataType, client_owner(), index, &number);
    ck_assert_uint_eq(number, 0);
    GPA_OK(GetCounterUsageType, client_owner(), index, &number);
    GPA_OK(GetUsageTypeAsStr, number, &text);
    int usage = 0;
    while (strcmp(usages[usage][0], test_row_text(row, "unit")) != 0)
        ck_assert_int_lt(++usage, COUNT_OF(usages));
    ck_assert_str_eq(text, usages[usage][1]);
}

START_TEST(gives_amds_counters_in_its_order_with_its_results)
{
    const char *generation = generations[_i / 2];
    const json_t *vector = json_array_get(read_reference(generation, "eval"), _i % 2 ? 1 : 12);
    const json_t *table = read_table(TEST_SOURCE_DIR "/plugins/amd/%s/counters.tsv", generation);
    client_use_vectors(&vector, 1);
    use_amd_card(generation);
    client_start(3 + _i % 2, 0);

    const uint32_t count = client_counter_count();
    char *names = strdup(reference_counters(generation));
    for (uint32_t i = 0; i < count; i++) {
        const char *name = strsep(&names, ",");
        ck_assert_pstr_eq(client_counter_name(i), name);
        assert_described_as(i, test_row_with(table, "name", name));
        /* Backwards, since a result is in the order of enabling. */
        GPA_OK(EnableCounter, client.session, count - 1 - i);
    }
    ck_assert_ptr_null(names);

    run_sample();
    double *values = calloc(count, sizeof *values);
    GPA_OK(GetSampleResult, client.session, 0, count * sizeof *values, values);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = client_counter_name(count - 1 - i);
        const double expected = strtod(test_row_text(vector, name), NULL);
        ck_assert_msg(fabs(values[i] - expected) <= 1e-12 * fabs(expected), "%s: %.17g, not %.17g",
                      name, values[i], expected);
    }
    ck_assert_uint_eq(client.log_count, 0);
}
END_TEST

static uint32_t count_words(const char *text)
{
    uint32_t count = 1;
    for (; *text; text++)
        count += *text == ' ';
    return count;
}

/* Gives the index after the block's last counter. */
static uint32_t assert_block_listed(const json_t *block, const json_t *events, uint32_t index)
{
    const char *name = test_row_text(block, "block");
    const json_t *listed = json_array_get(test_rows_with(events, "block", name), 0);
    const uint32_t event_count = listed ? count_words(test_row_text(listed, "event_ids")) : 0;
    const long instances = cell_number(block, "instances");
    for (long instance = 0; instance < instances; instance++) {
        char group[64];
        snprintf(group, sizeof group, instances == 1 ? "%s" : "%s%ld", name, instance);
        for (uint32_t event = 0; event < event_count; event++, index++) {
            const char *text;
            GPA_OK(GetCounterGroup, client.session, index, &text);
            if (strcmp(text, group) != 0 ||
                strncmp(client_counter_name(index), group, strlen(group)) != 0)
                ck_abort_msg("%s is not of %s", client_counter_name(index), group);
        }
    }
    return index;
}

START_TEST(lists_raw_counters_by_block_instance_and_event)
{
    use_amd_card(generations[_i]);
    client_start(4, HARDWARE_COUNTERS | HIDE_DERIVED);
    const json_t *blocks = read_reference(generations[_i], "blocks");
    const json_t *events = read_reference(generations[_i], "events");
    uint32_t index = 0;
    size_t position;
    const json_t *block;
    json_array_foreach (blocks, position, block)
        index = assert_block_listed(block, events, index);
    ck_assert_uint_eq(index, client_counter_count());
    GPA_OK(EnableAllCounters, client.session);
    ck_assert_uint_gt(client_pass_count(), 1);
}
END_TEST

START_TEST(reads_a_raw_counter_as_an_integer_beside_a_derived_one)
{
    setenv("GTALLY_SIM_AMD_VALUES", "flat:2", 1);
    use_amd_card("gfx11");
    client_start(3, HARDWARE_COUNTERS);
    GPA_OK(EnableCounterByName, client.session, "pa_su3_perf_clpr_input_prim");
    GPA_OK(EnableCounterByName, client.session, "GPUTime");
    run_sample();
    struct {
        uint64_t raw;
        double time_ns;
    } result;
    GPA_OK(GetSampleResult, client.session, 0, sizeof result, &result);
    ck_assert_uint_eq(result.raw, sim_amd_vector_value("flat", 2, 3, 0, 3, 8));
    ck_assert_double_eq(result.time_ns, 9257160);
}
END_TEST

START_TEST(describes_the_device)
{
    use_amd_card("gfx11");
    client_start(4, 0);
    enum { SIMDS = 192 }; /* of a Radeon RX 7900 XTX */
    uint32_t figure;
    uint32_t revision;
    GPA_OK(GetDeviceAndRevisionId, client.context, &figure, &revision);
    ck_assert(figure == 0x744c && revision == 0xc8);
    GPA_OK(GetDeviceMaxWaveSlots, client.context, &figure);
    ck_assert_int_eq(figure, SIMDS * 16);
    GPA_OK(GetDeviceMaxVgprs, client.context, &figure);
    ck_assert_int_eq(figure, SIMDS * 1536);
    GPA_OK(GetDeviceMaxLdsBytes, client.context, &figure);
    ck_assert_int_eq(figure, 6291456);
    GPA_OK(UpdateDeviceInformation, client.context, 1, 5, 10, 7);
    GPA_OK(GetDeviceMaxWaveSlots, client.context, &figure);
    ck_assert_int_eq(figure, 70);
}
END_TEST

START_TEST(sets_the_clock_mode_at_open_and_puts_it_back_at_close)
{
    static const struct {
        uint32_t flags;
        const char *modes;
    } cases[] = {{0, "2 0 "}, {0x08, ""}, {0x12, "5 0 "}, {0x20, "3 0 "}, {0x40, "4 0 "}};
    setenv("GTALLY_SIM_LOG", "log.txt", 1);
    test_write_file("log.txt", "");
    use_amd_card("gfx103");
    client_start(3, cases[_i].flags);
    GPA_OK(EnableCounterByName, client.session, "GPUBusyCycles");
    run_sample();
    client_result(0);
    GPA_OK(CloseContext, client.context);
    ck_assert_str_eq(test_run_ok("sed -n 's/.*ClockModeAMD mode=\\(.\\).*/\\1/p' log.txt | "
                                 "tr '\\n' ' '")
                         .out,
                     cases[_i].modes);
}
END_TEST

/* From gfx11 the hardware would count 0. */
START_TEST(gives_an_error_and_no_zero_without_profiling_clocks)
{
    if (_i)
        setenv("GTALLY_SIM_AMD_CLOCK_RESULT", "-3", 1);
    use_amd_card("gfx11");
    client_start(3, _i ? 0 : 0x08);
    GPA_OK(EnableCounterByName, client.session, "GPUBusyCycles");
    GPA_OK(EnableCounterByName, client.session, "GPUTime");
    run_sample();
    test_assert_contains(client.last_log, "counts only at profiling clocks");
    double values[2] = {1, NAN};
    ck_assert_int_eq(GPA(GetSampleResult, client.session, 0, sizeof values, values), -21);
    test_assert_contains(client.last_log, "no value for GPUBusyCycles");
    ck_assert(isnan(values[0]) && !isnan(values[1]));
}
END_TEST

/* The passes' samples come to over 10 ms, and their results are read only at the end. */
START_TEST(a_pass_that_has_run_leaves_the_next_its_time)
{
    setenv("GPUTALLY_AMD_SUBMIT_MS", "2", 1);
    use_amd_card("gfx11");
    client_start(3, 0);
    GPA_OK(EnableAllCounters, client.session);
    run_sample();
    double values[128];
    GPA_OK(GetSampleResult, client.session, 0, sizeof values, values);
}
END_TEST

START_TEST(keeps_each_execution_of_a_secondary_apart)
{
    use_amd_card("gfx11");
    client_start(4, 0);
    VkPipeline pipeline = work_vk_compute_pipeline(client.vk, NULL, 0);
    GPA_OK(EnableCounterByName, client.session, "GPUBusyCycles");
    GPA_OK(BeginSession, client.session);
    const client_list secondary = client_begin_list(0, SECONDARY);
    GPA_OK(BeginSample, 0, secondary.id);
    work_vk_dispatch(client.vk, secondary.commands, pipeline, 5, 1);
    GPA_OK(EndSample, secondary.id);
    client_end_list(secondary);
    const client_list primary = client_begin_list(0, PRIMARY);
    for (uint32_t id = 1; id <= 2; id++) {
        vkCmdExecuteCommands(primary.commands, 1, &secondary.commands);
        GPA_OK(CopySecondarySamples, secondary.id, primary.id, 1, &id);
    }
    client_run_list(primary);
    GPA_OK(EndSession, client.session);
    ck_assert(client_result(1) == 5 && client_result(2) == 5);
}
END_TEST

void add_amd_tests(Suite *suite)
{
    TCase *amd = add_client_case(suite, "amd");
    tcase_add_loop_test(amd, gives_amds_counters_in_its_order_with_its_results, 0,
                        2 * GENERATION_COUNT);
    tcase_add_loop_test(amd, lists_raw_counters_by_block_instance_and_event, 0, GENERATION_COUNT);
    tcase_add_test(amd, reads_a_raw_counter_as_an_integer_beside_a_derived_one);
    tcase_add_test(amd, describes_the_device);
    tcase_add_loop_test(amd, sets_the_clock_mode_at_open_and_puts_it_back_at_close, 0, 5);
    tcase_add_loop_test(amd, gives_an_error_and_no_zero_without_profiling_clocks, 0, 2);
    tcase_add_test(amd, a_pass_that_has_run_leaves_the_next_its_time);
    tcase_add_test(amd, keeps_each_execution_of_a_secondary_apart);
}
