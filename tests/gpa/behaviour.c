/* Each row of behaviour.tsv, which has what AMD's releases 4.3 and 3.17 did on a simulated gfx11
 * driver. Where we differ, the expected result comes from the table in docs/gpuperfapi.md. */
#include "gpa/client.h"
#include "simulated/use.h"

#include <stdio.h>
#include <stdlib.h>

#define IS(text) (strcmp(call, (text)) == 0)
#define NOTHING ((void *)0)
#define UNKNOWN ((void *)0x1230)

enum { NO_SUCH_ROW = -1000, SAMPLE = 7 };

static client_list list;
static VkPipeline pipeline;

/* Where answers go. */
static uint32_t number;
static size_t bytes;
static void *handle;
static double results[2];

static long given(int status)
{
    client_require(status, "the call");
    return number;
}

static void sample(client_list on, uint32_t id, uint32_t groups)
{
    GPA_OK(BeginSample, id, on.id);
    work_vk_dispatch(client.vk, on.commands, pipeline, groups, 1);
    GPA_OK(EndSample, on.id);
}

static int ask_for_table(uint32_t major, uint32_t minor)
{
    client_table table = {.major = major, .minor = minor};
    const int status = GPA(GetFuncTable, &table);
    number = table.minor;
    return status;
}

static long when_loaded(const char *call)
{
    const client_table *table = &client.table;
    if (IS("GetFuncTable, null"))
        return GPA(GetFuncTable, NOTHING);
    if (IS("GetFuncTable, major 2"))
        return ask_for_table(2, table->minor);
    if (IS("GetFuncTable, minor 8 above the table size"))
        return ask_for_table(table->major, table->minor + 8);
    if (IS("GetFuncTable, minor 8 below the table size"))
        return ask_for_table(table->major, table->minor - 8);
    if (IS("value: minor field after asking with minor 16"))
        return given(ask_for_table(table->major, 16));
    if (IS("GetVersion, a null output"))
        return GPA(GetVersion, &number, &number, NOTHING, &number);
    if (IS("RegisterLoggingCallback, null callback with type 1"))
        return GPA(RegisterLoggingCallback, 1, NOTHING);
    if (IS("RegisterLoggingCallback, null callback with type 0"))
        return GPA(RegisterLoggingCallback, 0, NOTHING);
    if (IS("GetDataTypeAsStr, type 2"))
        return GPA(GetDataTypeAsStr, 2, &handle);
    if (IS("GetUsageTypeAsStr, type 8"))
        return GPA(GetUsageTypeAsStr, 8, &handle);
    if (IS("Destroy"))
        return GPA(Destroy);
    if (IS("OpenContext"))
        return client_open_context(0);
    if (IS("CloseContext, null"))
        return GPA(CloseContext, NOTHING);
    if (IS("BeginSession, null"))
        return GPA(BeginSession, NOTHING);
    if (IS("Initialize, flags 1"))
        return GPA(Initialize, 1);
    if (IS("Initialize, flags 2"))
        return GPA(Initialize, 2);
    if (IS("Initialize, flags 3"))
        return GPA(Initialize, 3);
    return NO_SUCH_ROW;
}

static int open_on_card_with(const char *variable, const char *value)
{
    work_vk *usual = client.vk;
    setenv(variable, value, 1);
    client_create_amd_device();
    const int status = client_open_context(0);
    test_use_simulated_amd("gfx11");
    client.vk = usual;
    return status;
}

static long when_initialized(const char *call)
{
    void *info[] = {client.vk->instance, client.vk->physical, client.vk->device};
    void *no_device[] = {client.vk->instance, client.vk->physical, NULL};
    if (IS("Initialize again"))
        return GPA(Initialize, 0);
    if (IS("OpenContext, null info"))
        return GPA(OpenContext, NOTHING, 0, &handle);
    if (IS("OpenContext, null output"))
        return GPA(OpenContext, info, 0, NOTHING);
    if (IS("OpenContext, null VkDevice"))
        return GPA(OpenContext, no_device, 0, &handle);
    if (IS("OpenContext, two clock flags (0x18)"))
        return client_open_context(0x18);
    if (IS("OpenContext, flags 0x0a"))
        return client_open_context(0x0a);
    if (IS("OpenContext, flags 0x01 (no counters left)"))
        return client_open_context(0x01);
    if (IS("OpenContext, vendor 0x10de"))
        return open_on_card_with("GTALLY_SIM_VENDOR_ID", "0x10de");
    if (IS("OpenContext, unknown device id"))
        return open_on_card_with("GTALLY_SIM_DEVICE_ID", "0x1234");
    if (IS("OpenContext, known device id with unknown revision"))
        return open_on_card_with("GTALLY_SIM_AMD_REVISION", "0x77");
    if (IS("CloseContext, null"))
        return GPA(CloseContext, NOTHING);
    if (IS("CloseContext, unknown handle"))
        return GPA(CloseContext, UNKNOWN);
    if (IS("BeginSession, null"))
        return GPA(BeginSession, NOTHING);
    if (IS("BeginSession, unknown handle"))
        return GPA(BeginSession, UNKNOWN);
    if (IS("EndCommandList, null"))
        return GPA(EndCommandList, NOTHING);
    if (IS("EndCommandList, unknown handle"))
        return GPA(EndCommandList, UNKNOWN);
    return NO_SUCH_ROW;
}

static long with_context(const char *call)
{
    void *context = client.context;
    if (IS("OpenContext again on the same physical device"))
        return client_open_context(0);
    if (IS("CloseContext twice"))
        return GPA_OK(CloseContext, context), GPA(CloseContext, context);
    if (IS("Destroy with the context open"))
        return GPA(Destroy);
    if (IS("value: GetSupportedSampleTypes"))
        return given(GPA(GetSupportedSampleTypes, context, &number));
    if (IS("value: GetDeviceGeneration (gfx11 device)"))
        return given(GPA(GetDeviceGeneration, context, &number));
    if (IS("GetDeviceName, null output"))
        return GPA(GetDeviceName, context, NOTHING);
    if (IS("CreateSession, null output"))
        return GPA(CreateSession, context, 0, NOTHING);
    if (IS("CreateSession, sample type 1"))
        return GPA(CreateSession, context, 1, &handle);
    if (IS("CreateSession, sample type 4"))
        return GPA(CreateSession, context, 4, &handle);
    if (IS("UpdateDeviceInformation, a zero argument"))
        return GPA(UpdateDeviceInformation, context, 6, 96, 0, 16);
    return NO_SUCH_ROW;
}

static long with_session(const char *call)
{
    void *owner = client_owner();
    void *session = client.session;
    if (IS("value: GetCounterSampleType of counter 0"))
        return given(GPA(GetCounterSampleType, owner, 0, &number));
    if (IS("GetNumCounters, null output"))
        return GPA(GetNumCounters, owner, NOTHING);
    if (IS("GetCounterName, index = count"))
        return GPA(GetCounterName, owner, client_counter_count(), &handle);
    if (IS("GetCounterIndex, unknown name"))
        return GPA(GetCounterIndex, owner, "Nothing", &number);
    if (IS("GetCounterIndex, name in lower case"))
        return GPA(GetCounterIndex, owner, "gputime", &number);
    if (IS("GetCounterIndex, null name"))
        return GPA(GetCounterIndex, owner, NOTHING, &number);
    if (IS("EnableCounter, index = count"))
        return GPA(EnableCounter, session, client_counter_count());
    if (IS("EnableCounterByName, unknown name"))
        return GPA(EnableCounterByName, session, "Nothing");
    if (IS("EnableCounterByName, null name"))
        return GPA(EnableCounterByName, session, NOTHING);
    if (IS("DisableCounter, not enabled"))
        return GPA(DisableCounter, session, 0);
    if (IS("IsCounterEnabled, not enabled"))
        return GPA(IsCounterEnabled, session, 0);
    if (IS("IsCounterEnabled, index 99999"))
        return GPA(IsCounterEnabled, session, 99999);
    if (IS("GetEnabledIndex 0"))
        return GPA(GetEnabledIndex, session, 0, &number);
    if (IS("GetPassCount"))
        return GPA(GetPassCount, session, &number);
    if (IS("value: GetPassCount"))
        return client_pass_count();
    if (IS("BeginSession"))
        return GPA(BeginSession, session);
    if (IS("DeleteSession twice"))
        return GPA_OK(DeleteSession, session), GPA(DeleteSession, session);
    if (IS("CloseContext, then use the session"))
        return GPA_OK(CloseContext, client.context), GPA(EnableCounter, session, 0);
    return NO_SUCH_ROW;
}

/* Each digit is a sample of the pass, with that id. */
static void record(uint32_t pass, const char *ids)
{
    const client_list on = client_begin_list(pass, PRIMARY);
    for (; *ids; ids++)
        sample(on, (uint32_t)(*ids - '0'), 1);
    client_run_list(on);
}

/* NULL: the pass has no list. */
static void record_two_passes(const char *first_ids, const char *second_ids)
{
    GPA_OK(EnableCounterByName, client.session, "GPUTime");
    ck_assert_uint_eq(client_pass_count(), 2);
    GPA_OK(BeginSession, client.session);
    if (first_ids)
        record(0, first_ids);
    if (second_ids)
        record(1, second_ids);
}

static int end_session(void)
{
    return GPA(EndSession, client.session);
}

static int get_result(uint32_t id, size_t size)
{
    return GPA(GetSampleResult, client.session, id, size, results);
}

static void *second_session(void)
{
    GPA_OK(CreateSession, client.context, 0, &handle);
    GPA_OK(EnableCounter, handle, 0);
    return handle;
}

static int begin_list(uint32_t pass, VkCommandBuffer commands, uint32_t type, void **id)
{
    return GPA(BeginCommandList, client.session, pass, commands, type, id);
}

static VkCommandBuffer new_commands(void)
{
    return work_vk_begin(client.vk, VK_NULL_HANDLE, 0);
}

static long with_two_passes(const char *call)
{
    void *session = client.session;
    if (IS("two passes needed, only pass 0 recorded, EndSession"))
        return record_two_passes("1", NULL), end_session();
    if (IS("two passes needed, only pass 1 recorded, EndSession"))
        return record_two_passes(NULL, "1"), end_session();
    if (IS("two passes with 1 and 2 samples, EndSession"))
        return record_two_passes("1", "12"), end_session();
    if (IS("two passes, second list left open, EndSession"))
        return record_two_passes("1", NULL), sample(client_begin_list(1, PRIMARY), 1, 1),
               end_session();
    if (IS("two passes recorded in reverse order, EndSession"))
        return record_two_passes(NULL, "1"), record(0, "1"), end_session();
    if (IS("two passes with different sample ids, EndSession"))
        return record_two_passes("1", "2"), end_session();
    if (IS("two passes with different sample ids, GetSampleResult"))
        return record_two_passes("1", "2"), end_session(), get_result(1, sizeof results);
    if (IS("two passes, IsPassComplete 1 before any list of pass 1"))
        return record_two_passes("1", NULL), GPA(IsPassComplete, session, 1);
    if (IS("EndSession again after recording the missing pass"))
        return record_two_passes("1", NULL), end_session(), record(1, "1"), end_session();
    if (IS("two passes needed, none recorded, AbortSession"))
        return record_two_passes(NULL, NULL), GPA(AbortSession, session);
    if (IS("the same, then BeginSession on a second session"))
        return record_two_passes(NULL, NULL), GPA(AbortSession, session),
               GPA(BeginSession, second_session());
    return NO_SUCH_ROW;
}

static long when_enabled(const char *call)
{
    void *session = client.session;
    if (IS("EnableCounterByName, already enabled"))
        return GPA(EnableCounterByName, session, "PSPixelsOut");
    if (IS("EnableAllCounters"))
        return GPA(EnableAllCounters, session);
    if (IS("value: GetEnabledIndex 1 after also enabling counter 0"))
        return GPA_OK(EnableCounter, session, 0), given(GPA(GetEnabledIndex, session, 1, &number));
    if (IS("EndSession"))
        return end_session();
    if (IS("BeginCommandList"))
        return begin_list(0, new_commands(), PRIMARY, &handle);
    if (IS("IsSessionComplete"))
        return GPA(IsSessionComplete, session);
    if (IS("IsPassComplete 0"))
        return GPA(IsPassComplete, session, 0);
    if (IS("GetSampleCount"))
        return GPA(GetSampleCount, session, &number);
    if (IS("GetSampleResultSize"))
        return GPA(GetSampleResultSize, session, SAMPLE, &bytes);
    if (IS("SpmBegin"))
        return GPA(SpmBegin, session, new_commands());
    if (IS("SqttBegin"))
        return GPA(SqttBegin, session, new_commands());
    if (IS("SpmSetSampleInterval"))
        return GPA(SpmSetSampleInterval, session, 4096);
    if (IS("AbortSession"))
        return GPA(AbortSession, session);
    return with_two_passes(call);
}

static long continued_over_plain(void)
{
    const client_list first = client_begin_list(0, PRIMARY);
    sample(first, 1, 3);
    GPA_OK(BeginSample, 2, first.id);
    work_vk_dispatch(client.vk, first.commands, pipeline, 3, 1);
    client_run_list(first);
    const client_list second = client_begin_list(0, PRIMARY);
    GPA_OK(ContinueSampleOnCommandList, 2, second.id);
    work_vk_dispatch(client.vk, second.commands, pipeline, 3, 1);
    GPA_OK(EndSample, second.id);
    client_run_list(second);
    GPA_OK(EndSession, client.session);
    const double ratio = client_result(2) / client_result(1);
    ck_assert_double_eq(ratio, (long)ratio);
    return (long)ratio;
}

static long when_begun(const char *call)
{
    void *session = client.session;
    if (IS("BeginSession again"))
        return GPA(BeginSession, session);
    if (IS("BeginSession on a second session"))
        return GPA(BeginSession, second_session());
    if (IS("EndSession on a second session"))
        return GPA(EndSession, second_session());
    if (IS("EnableCounter"))
        return GPA(EnableCounter, session, 0);
    if (IS("DisableAllCounters"))
        return GPA(DisableAllCounters, session);
    if (IS("GetPassCount"))
        return GPA(GetPassCount, session, &number);
    if (IS("EndSession, single pass with no list"))
        return end_session();
    if (IS("DeleteSession"))
        return GPA(DeleteSession, session);
    if (IS("BeginCommandList, pass index = pass count"))
        return begin_list(1, new_commands(), PRIMARY, &handle);
    if (IS("BeginCommandList, null command buffer"))
        return begin_list(0, NULL, PRIMARY, &handle);
    if (IS("BeginCommandList, type 0"))
        return begin_list(0, new_commands(), 0, &handle);
    if (IS("BeginCommandList, type 3"))
        return begin_list(0, new_commands(), 3, &handle);
    if (IS("BeginCommandList, null output"))
        return begin_list(0, new_commands(), PRIMARY, NULL);
    if (IS("IsSessionComplete"))
        return GPA(IsSessionComplete, session);
    if (IS("GetSampleCount"))
        return GPA(GetSampleCount, session, &number);
    if (IS("value: result of a sample continued once / result of a plain sample"))
        return continued_over_plain();
    return NO_SUCH_ROW;
}

static const uint32_t copy_ids[] = {30, 31, 32};

/* Its samples are 20 and up, and each has as many workgroups as its id. */
static client_list open_secondary(uint32_t sample_count)
{
    const client_list secondary = client_begin_list(0, SECONDARY);
    for (uint32_t id = 20; id < 20 + sample_count; id++)
        sample(secondary, id, id);
    return secondary;
}

static void *executed_secondary(uint32_t sample_count)
{
    const client_list secondary = open_secondary(sample_count);
    client_end_list(secondary);
    vkCmdExecuteCommands(list.commands, 1, &secondary.commands);
    return secondary.id;
}

static int copy(void *secondary, uint32_t count, const uint32_t *ids)
{
    return GPA(CopySecondarySamples, secondary, list.id, count, ids);
}

static void finish_with_copies(uint32_t count)
{
    client_require(copy(executed_secondary(count), count, copy_ids), "CopySecondarySamples");
    client_run_list(list);
    GPA_OK(EndSession, client.session);
}

static long original_of_first_copy(void)
{
    sample(list, 1, 1);
    finish_with_copies(3);
    return (long)(client_result(copy_ids[0]) / client_result(1));
}

static long with_list(const char *call)
{
    void *session = client.session;
    if (IS("BeginCommandList, same command buffer, fresh output variable"))
        return begin_list(0, list.commands, PRIMARY, &handle);
    if (IS("BeginCommandList, output variable still holds a live id"))
        return begin_list(0, new_commands(), PRIMARY, &list.id);
    if (IS("EndSample"))
        return GPA(EndSample, list.id);
    if (IS("IsPassComplete 0"))
        return GPA(IsPassComplete, session, 0);
    if (IS("EndSession, single pass"))
        return end_session();
    if (IS("ContinueSampleOnCommandList, unknown sample"))
        return GPA(ContinueSampleOnCommandList, 99, list.id);
    if (IS("CopySecondarySamples, correct use"))
        return copy(executed_secondary(1), 1, copy_ids);
    if (IS("CopySecondarySamples, wrong count"))
        return copy(executed_secondary(1), 2, copy_ids);
    if (IS("CopySecondarySamples, new id already in use"))
        return copy(executed_secondary(1), 1, &(uint32_t){20});
    if (IS("CopySecondarySamples, lists swapped"))
        return GPA(CopySecondarySamples, list.id, executed_secondary(1), 1, copy_ids);
    if (IS("CopySecondarySamples, null ids"))
        return copy(executed_secondary(1), 1, NULL);
    if (IS("CopySecondarySamples, secondary still open"))
        return copy(open_secondary(1).id, 1, copy_ids);
    if (IS("after a copy, GetSampleResult of the new id"))
        return finish_with_copies(1), get_result(30, 8);
    if (IS("after a copy, GetSampleResult of the secondary's own id"))
        return finish_with_copies(1), get_result(20, 8);
    if (IS("value: GetSampleId 0 after secondary sample 20 is copied as 30"))
        return finish_with_copies(1), given(GPA(GetSampleId, session, 0, &number));
    if (IS("value: GetSampleCount after one secondary sample copied once"))
        return finish_with_copies(1), given(GPA(GetSampleCount, session, &number));
    if (IS("value: secondary samples 20, 21, 22 copied as 30, 31, 32: which original is 30"))
        return original_of_first_copy();
    return NO_SUCH_ROW;
}

static int continue_on_new(uint32_t type)
{
    return GPA(ContinueSampleOnCommandList, SAMPLE, client_begin_list(0, type).id);
}

static long with_sample(const char *call)
{
    if (IS("BeginSample, another id"))
        return GPA(BeginSample, SAMPLE + 1, list.id);
    if (IS("BeginSample, id used before in the pass"))
        return GPA_OK(EndSample, list.id), GPA(BeginSample, SAMPLE, list.id);
    if (IS("EndCommandList"))
        return GPA(EndCommandList, list.id);
    if (IS("EndCommandList, then IsPassComplete 0"))
        return client_end_list(list), GPA(IsPassComplete, client.session, 0);
    if (IS("ContinueSampleOnCommandList, same list"))
        return GPA(ContinueSampleOnCommandList, SAMPLE, list.id);
    if (IS("ContinueSampleOnCommandList, secondary list"))
        return continue_on_new(SECONDARY);
    if (IS("ContinueSampleOnCommandList, new primary, first list still open"))
        return continue_on_new(PRIMARY);
    if (IS("ContinueSampleOnCommandList, new primary, first list ended"))
        return client_end_list(list), continue_on_new(PRIMARY);
    if (IS("CopySecondarySamples, primary has an open sample"))
        return copy(executed_secondary(1), 1, copy_ids);
    return NO_SUCH_ROW;
}

/* In this state and the next, the list runs unless the row is about a GPU that has not finished. */
static long when_recorded(const char *call)
{
    void *session = client.session;
    if (IS("IsPassComplete 0, GPU not finished"))
        return GPA(IsPassComplete, session, 0);
    work_vk_run(client.vk, list.commands);
    if (IS("EndCommandList again"))
        return GPA(EndCommandList, list.id);
    if (IS("BeginSample on the ended list"))
        return GPA(BeginSample, SAMPLE + 1, list.id);
    if (IS("IsPassComplete 0"))
        return GPA(IsPassComplete, session, 0);
    if (IS("IsPassComplete 1"))
        return GPA(IsPassComplete, session, 1);
    if (IS("GetSampleResult"))
        return get_result(SAMPLE, 8);
    if (IS("GetSampleResultSize"))
        return GPA(GetSampleResultSize, session, SAMPLE, &bytes);
    return NO_SUCH_ROW;
}

static long when_ended(const char *call)
{
    void *session = client.session;
    if (IS("IsSessionComplete, GPU not finished"))
        return GPA(IsSessionComplete, session);
    if (IS("GetSampleResult, GPU never finishes"))
        return get_result(SAMPLE, 8);
    work_vk_run(client.vk, list.commands);
    if (IS("EndSession again"))
        return end_session();
    if (IS("BeginSession again"))
        return GPA(BeginSession, session);
    if (IS("EnableCounter"))
        return GPA(EnableCounter, session, 0);
    if (IS("BeginCommandList"))
        return begin_list(0, new_commands(), PRIMARY, &handle);
    if (IS("IsSessionComplete"))
        return GPA(IsSessionComplete, session);
    if (IS("GetSampleResult, unknown sample"))
        return get_result(99, 8);
    if (IS("GetSampleResult, size 4"))
        return get_result(SAMPLE, 4);
    if (IS("GetSampleResult, size 16"))
        return get_result(SAMPLE, 16);
    if (IS("GetSampleResult, null buffer"))
        return GPA(GetSampleResult, session, SAMPLE, sizeof results, NOTHING);
    if (IS("value: GetSampleResultSize"))
        return GPA_OK(GetSampleResultSize, session, SAMPLE, &bytes), (long)bytes;
    if (IS("GetSampleId, index = count"))
        return GPA(GetSampleId, session, 1, &number);
    if (IS("GetSampleId, index 0 (one ordinary sample exists)"))
        return GPA(GetSampleId, session, 0, &number);
    if (IS("value: GetNumEnabledCounters after ResetSession"))
        return GPA_OK(ResetSession, session), given(GPA(GetNumEnabledCounters, session, &number));
    if (IS("ResetSession, enable a counter, BeginSession"))
        return GPA_OK(ResetSession, session), GPA_OK(EnableCounter, session, 0),
               GPA(BeginSession, session);
    return NO_SUCH_ROW;
}

enum { LOADED, INITIALIZED, CONTEXT, SESSION, ENABLED, BEGUN, LIST, IN_SAMPLE, RECORDED, ENDED };

static const struct {
    const char *name;
    long (*play)(const char *call);
} states[] = {
    {"loaded", when_loaded},   {"initialized", when_initialized}, {"context", with_context},
    {"session", with_session}, {"enabled", when_enabled},         {"begun", when_begun},
    {"list", with_list},       {"sample", with_sample},           {"recorded", when_recorded},
    {"ended", when_ended},
};

static void reach(int state)
{
    if (state >= INITIALIZED)
        GPA_OK(Initialize, 0);
    if (state >= CONTEXT)
        client_require(client_open_context(0), "OpenContext");
    if (state >= SESSION)
        GPA_OK(CreateSession, client.context, 0, &client.session);
    if (state >= ENABLED)
        GPA_OK(EnableCounterByName, client.session, "PSPixelsOut");
    if (state >= BEGUN)
        GPA_OK(BeginSession, client.session);
    if (state >= LIST)
        list = client_begin_list(0, PRIMARY);
    if (state >= IN_SAMPLE)
        GPA_OK(BeginSample, SAMPLE, list.id);
    if (state >= RECORDED) {
        GPA_OK(EndSample, list.id);
        GPA_OK(EndCommandList, list.id);
    }
    if (state >= ENDED)
        GPA_OK(EndSession, client.session);
}

static long expected_result(const char *state, const char *call, const char *amds)
{
    char *start;
    ck_assert_int_gt(asprintf(&start, "\n| %s | %s | ", state, call), 0);
    const char *row = strstr(test_read_file(TEST_SOURCE_DIR "/docs/gpuperfapi.md"), start);
    if (!row)
        return strtol(amds, NULL, 10);
    char listed[2][16];
    ck_assert_int_eq(sscanf(row + strlen(start), "%15s | %15s |", listed[0], listed[1]), 2);
    if (strncmp(strchr(strchr(row + strlen(start), '|') + 1, '|'), "| In 4.x", 8) == 0 &&
        client.table.major == 3)
        return strtol(amds, NULL, 10);
    ck_assert_str_eq(listed[0], amds);
    ck_assert_str_ne(listed[1], amds);
    return strtol(listed[1], NULL, 10);
}

static const json_t *rows;

/* A process takes a tenth of a second to make a device, so a state's rows share one. */
START_TEST(plays_the_rows_of_a_state)
{
    const int state = _i / 2;
    const uint32_t major = 3 + _i % 2;
    test_use_simulated_driver(false);
    test_use_simulated_amd("gfx11");
    client_create_amd_device();
    pipeline = work_vk_compute_pipeline(client.vk, NULL, 0);

    size_t index;
    const json_t *row;
    json_array_foreach (test_rows_with(rows, "state", states[state].name), index, row) {
        const char *call = test_row_text(row, "call");
        const char *amds = test_row_text(row, major == 3 ? "gpa_3_17" : "gpa_4_3");
        if (strcmp(amds, "-") == 0)
            continue;
        client_load(major);
        reach(state);
        number = UINT32_MAX;
        handle = NULL;
        client.log_count = 0;
        const long result = states[state].play(call);
        const long expected = expected_result(states[state].name, call, amds);
        ck_assert_msg(result == expected, "version %u, %s, %s: %ld, not %ld", major,
                      states[state].name, call, result, expected);
        ck_assert_msg(result >= 0 || client.log_count || strstr(call, "IsCounterEnabled"),
                      "%s logged nothing", call);
        GPA(Initialize, 0);
        GPA_OK(Destroy);
    }
}
END_TEST

START_TEST(has_a_state_for_each_row)
{
    size_t count = 0;
    for (int state = 0; state < COUNT_OF(states); state++)
        count += json_array_size(test_rows_with(rows, "state", states[state].name));
    ck_assert_uint_eq(count, json_array_size(rows));
    ck_assert_uint_eq(count, 150);
}
END_TEST

static void read_rows(void)
{
    rows = read_table(TEST_SOURCE_DIR "/tests/gpa/behaviour.tsv");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("gpa-behaviour");
    TCase *behaviour = test_add_case(suite, "behaviour");
    tcase_add_checked_fixture(behaviour, read_rows, NULL);
    tcase_add_test(behaviour, has_a_state_for_each_row);
    tcase_add_loop_test(behaviour, plays_the_rows_of_a_state, 0, 2 * COUNT_OF(states));
    return suite;
}
