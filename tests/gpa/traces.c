/* 4.x's streaming counters and thread traces, on the simulated AMD driver. Its trace has four
 * intervals, in the nth of which each raw counter is n times the work. */
#include "gpa/cases.h"
#include "simulated/traits/amd/rgp_writing.h"
#include "support/drivers.h"

#include <math.h>
#include <stdlib.h>

enum { STREAMING = 1, SQTT = 2, BOTH = 3, INTERVALS = 4 };

/* GpaSpmCounterInfo and GpaSpmData. */
typedef struct spm_counter {
    uint32_t block, instance, data_offset, event;
} spm_counter;

typedef struct spm_data {
    uint32_t timestamp_count, counter_count, value_count, value_bytes;
    const uint64_t *timestamps;
    spm_counter *counters;
    uint16_t *values;
} spm_data;

typedef struct trace {
    char *bytes;
    size_t length;
} trace;

static void start_session_on(const char *generation, uint32_t type)
{
    use_amd_card(generation);
    client_start(4, 0);
    GPA_OK(CreateSession, client.context, type, &client.session);
}

static void start_session(uint32_t type)
{
    start_session_on("gfx11", type);
}

static VkCommandBuffer record_trace(const char *begin, const char *end, uint32_t groups)
{
    VkCommandBuffer commands = work_vk_begin(client.vk, VK_NULL_HANDLE, 0);
    VkPipeline pipeline = work_vk_compute_pipeline(client.vk, NULL, 0);
    work_vk_dispatch(client.vk, commands, pipeline, 9, 1);
    client_require(client_find(begin)(client.session, commands), begin);
    work_vk_dispatch(client.vk, commands, pipeline, groups, 1);
    client_require(client_find(end)(client.session, commands), end);
    return commands;
}

static trace fetch(const char *get_size, const char *get_result)
{
    trace file;
    client_require(client_find(get_size)(client.session, &file.length), get_size);
    file.bytes = malloc(file.length);
    ck_assert_int_eq(client_find(get_result)(client.session, file.length - 1, file.bytes), -23);
    client_require(client_find(get_result)(client.session, file.length, file.bytes), get_result);
    return file;
}

static uint32_t word_at(const char *bytes, size_t index)
{
    uint32_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

/* What follows the chunk's header, or NULL. */
static const char *find_chunk(trace file, uint32_t type)
{
    for (size_t at = word_at(file.bytes, 4); at < file.length; at += word_at(file.bytes + at, 2)) {
        if (word_at(file.bytes + at, 0) == type)
            return file.bytes + at + 4 * sizeof(uint32_t);
    }
    return NULL;
}

/* A client does this with AMD's tools. */
static spm_data take_counters(trace file, uint32_t interval_clocks)
{
    static const uint64_t timestamps[INTERVALS];
    const char *chunk = find_chunk(file, RGP_RAW_COUNTERS);
    ck_assert_ptr_nonnull(chunk);
    ck_assert_uint_eq(word_at(chunk, 5), interval_clocks);
    const uint32_t count = word_at(chunk, 3);
    const spm_data data = {INTERVALS,
                           count,
                           count * INTERVALS,
                           sizeof(uint16_t),
                           timestamps,
                           calloc(count, sizeof(spm_counter)),
                           calloc(count, INTERVALS * sizeof(uint16_t))};
    const char *body = chunk + 6 * sizeof(uint32_t);
    for (uint32_t i = 0; i < count; i++) {
        const char *record = body + sizeof timestamps + (size_t)i * word_at(chunk, 4);
        data.counters[i] = (spm_counter){word_at(record, 0), word_at(record, 1), i * INTERVALS,
                                         word_at(record, 2)};
        memcpy(data.values + (size_t)i * INTERVALS, body + word_at(record, 3),
               INTERVALS * sizeof(uint16_t));
    }
    return data;
}

START_TEST(streams_counters_and_works_out_each_interval)
{
    enum { GROUPS = 5, SETUP_UNITS = 6, L2_SLICES = 24, BYTES_OF_ALL_SIZES = 32 + 64 + 96 + 128 };
    const bool with_threads = _i;
    start_session(with_threads ? BOTH : STREAMING);
    GPA_OK(EnableCounterByName, client.session, "PrimitivesIn");
    GPA_OK(EnableCounterByName, client.session, "FetchSize");
    GPA_OK(SpmSetSampleInterval, client.session, 512);
    GPA_OK(SpmSetDuration, client.session, 20000000);
    ck_assert_uint_eq(client_pass_count(), 1);
    GPA_OK(BeginSession, client.session);
    work_vk_run(client.vk, with_threads ? record_trace("SqttSpmBegin", "SqttSpmEnd", GROUPS)
                                        : record_trace("SpmBegin", "SpmEnd", GROUPS));
    GPA_OK(EndSession, client.session);
    GPA_OK(IsSessionComplete, client.session);
    const trace file = fetch("SpmGetSampleResultSize", "SpmGetSampleResult");
    ck_assert_int_eq(find_chunk(file, RGP_THREAD_TRACE) != NULL, with_threads);

    spm_data data = take_counters(file, 512);
    double results[2][INTERVALS];
    GPA_OK(SpmCalculateDerivedCounters, client.session, &data, 2 * INTERVALS, results);
    for (int i = 0; i < INTERVALS; i++) {
        ck_assert_double_eq(results[0][i], (i + 1) * GROUPS * SETUP_UNITS);
        ck_assert_double_eq(results[1][i], (i + 1) * GROUPS * L2_SLICES * BYTES_OF_ALL_SIZES);
    }

    data.values[1] = UINT16_MAX;
    ck_assert_int_eq(
        GPA(SpmCalculateDerivedCounters, client.session, &data, 2 * INTERVALS, results), -21);
    ck_assert(isnan(results[0][1]) != isnan(results[1][1]) && !isnan(results[0][2]));
    ck_assert_int_eq(GPA(SpmCalculateDerivedCounters, client.session, &data, 2, results), -23);
    data.value_count--;
    ck_assert_int_eq(
        GPA(SpmCalculateDerivedCounters, client.session, &data, 2 * INTERVALS, results), -27);
}
END_TEST

START_TEST(traces_waves_and_then_instructions_in_one_session)
{
    static const char *const tokens[] = {"waves", "instructions"};
    start_session(SQTT);
    GPA_OK(BeginSession, client.session);
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t mask;
        GPA_OK(SqttSetInstructionMask, client.session, i * INT32_MAX);
        GPA_OK(SqttGetInstructionMask, client.session, &mask);
        ck_assert_uint_eq(mask, i * INT32_MAX);
        VkCommandBuffer commands = record_trace("SqttBegin", "SqttEnd", 1);
        ck_assert_int_eq(GPA(IsPassComplete, client.session, 0), 1);
        work_vk_run(client.vk, commands);
        const trace file = fetch("SqttGetSampleResultSize", "SqttGetSampleResult");
        ck_assert_mem_eq(find_chunk(file, RGP_API), tokens[i], strlen(tokens[i]));
        ck_assert_ptr_null(find_chunk(file, RGP_RAW_COUNTERS));
    }
    GPA_OK(EndSession, client.session);
    ck_assert_str_eq(test_run_ok("find . -name '*.rgp'").out, "");
}
END_TEST

START_TEST(says_which_counters_cannot_stream)
{
    start_session_on("gfx10", STREAMING);
    uint32_t index;
    uint32_t type;
    GPA_OK(GetCounterIndex, client.session, "FetchSize", &index);
    GPA_OK(GetCounterSampleType, client.session, index, &type);
    ck_assert_uint_eq(type, 2);
    GPA_OK(GetCounterIndex, client.session, "GPUTime", &index);
    GPA_OK(GetCounterSampleType, client.session, index, &type);
    ck_assert_uint_eq(type, 1);
    GPA_OK(EnableCounter, client.session, index);
    ck_assert_int_eq(GPA(BeginSession, client.session), -23);
    test_assert_contains(client.last_log, "cannot stream");

    GPA_OK(DisableAllCounters, client.session);
    GPA_OK(EnableCounterByName, client.session, "PreTessVALUInstCount");
    GPA_OK(EnableCounterByName, client.session, "CSVALUInsts");
    ck_assert_int_eq(GPA(GetPassCount, client.session, &index), -23);
    test_assert_contains(client.last_log, "different shader stages");
}
END_TEST

START_TEST(refuses_trace_calls_out_of_order)
{
    start_session(SQTT);
    VkCommandBuffer commands = work_vk_begin(client.vk, VK_NULL_HANDLE, 0);
    size_t length;
    void *list;
    ck_assert_int_eq(GPA(SqttBegin, client.session, commands), -36);
    GPA_OK(BeginSession, client.session);
    ck_assert_int_eq(GPA(SpmBegin, client.session, commands), -34);
    ck_assert_int_eq(GPA(SpmSetSampleInterval, client.session, 512), -34);
    ck_assert_int_eq(GPA(BeginCommandList, client.session, 0, commands, PRIMARY, &list), -34);
    ck_assert_int_eq(GPA(SqttSetComputeUnitId, client.session, 1), -25);
    ck_assert_int_eq(GPA(SqttEnd, client.session, commands), -8);
    ck_assert_int_eq(GPA(SqttBegin, client.session, NULL), -1);
    GPA_OK(SqttBegin, client.session, commands);
    ck_assert_int_eq(GPA(SqttBegin, client.session, commands), -6);
    ck_assert_int_eq(GPA(SqttGetSampleResultSize, client.session, &length), -8);
    ck_assert_int_eq(GPA(EndSession, client.session), -15);
    GPA_OK(SqttEnd, client.session, commands);
    /* The driver reports a violation if the trace is gone when it runs. */
    GPA_OK(DeleteSession, client.session);
    work_vk_run(client.vk, commands);
}
END_TEST

START_TEST(gives_an_error_for_a_trace_that_is_cut_short)
{
    setenv("GTALLY_SIM_AMD_CUT_TRACE_BYTES", "3", 1);
    start_session(SQTT);
    GPA_OK(BeginSession, client.session);
    work_vk_run(client.vk, record_trace("SqttBegin", "SqttEnd", 1));
    ck_assert_int_eq(GPA(SqttGetSampleResultSize, client.session, &(size_t){0}), -23);
    test_assert_contains(client.last_log, "is cut short");
}
END_TEST

START_TEST(offers_no_trace_on_another_driver)
{
    test_use_driver(0);
    client.vk = work_vk_create(&(work_vk_options){0});
    client_start(4, 0);
    uint32_t types;
    GPA_OK(GetSupportedSampleTypes, client.context, &types);
    ck_assert_uint_eq(types, 1);
    for (uint32_t type = STREAMING; type <= BOTH; type++)
        ck_assert_int_eq(GPA(CreateSession, client.context, type, &client.session), -34);
}
END_TEST

void add_trace_tests(Suite *suite)
{
    TCase *traces = add_client_case(suite, "traces");
    tcase_add_loop_test(traces, streams_counters_and_works_out_each_interval, 0, 2);
    tcase_add_test(traces, traces_waves_and_then_instructions_in_one_session);
    tcase_add_test(traces, says_which_counters_cannot_stream);
    tcase_add_test(traces, refuses_trace_calls_out_of_order);
    tcase_add_test(traces, gives_an_error_for_a_trace_that_is_cut_short);
    tcase_add_test(traces, offers_no_trace_on_another_driver);
}
