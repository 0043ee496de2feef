#include "gpa/client.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

client_state client;

/* clang-format off */
static const char *const names_3[] = {
    "GetFuncTable", "RegisterLoggingCallback", "Initialize", "Destroy", "OpenContext",
    "CloseContext", "GetSupportedSampleTypes", "GetDeviceAndRevisionId", "GetDeviceName",
    "GetNumCounters", "GetCounterName", "GetCounterIndex", "GetCounterGroup",
    "GetCounterDescription", "GetCounterDataType", "GetCounterUsageType", "GetCounterUuid",
    "GetCounterSampleType", "GetDataTypeAsStr", "GetUsageTypeAsStr", "CreateSession",
    "DeleteSession", "BeginSession", "EndSession", "EnableCounter", "DisableCounter",
    "EnableCounterByName", "DisableCounterByName", "EnableAllCounters", "DisableAllCounters",
    "GetPassCount", "GetNumEnabledCounters", "GetEnabledIndex", "IsCounterEnabled",
    "BeginCommandList", "EndCommandList", "BeginSample", "EndSample", "ContinueSampleOnCommandList",
    "CopySecondarySamples", "GetSampleCount", "IsPassComplete", "IsSessionComplete",
    "GetSampleResultSize", "GetSampleResult", "GetStatusAsStr", "GetSampleId", "GetVersion",
    "GetDeviceGeneration", NULL};

static const char *const names_4[] = {
    "GetFuncTable", "RegisterLoggingCallback", "Initialize", "Destroy", "OpenContext",
    "CloseContext", "GetSupportedSampleTypes", "GetDeviceAndRevisionId", "GetDeviceName",
    "UpdateDeviceInformation", "GetNumCounters", "GetCounterName", "GetCounterIndex",
    "GetCounterGroup", "GetCounterDescription", "GetCounterDataType", "GetCounterUsageType",
    "GetCounterUuid", "GetCounterSampleType", "GetDataTypeAsStr", "GetUsageTypeAsStr",
    "CreateSession", "DeleteSession", "BeginSession", "EndSession", "ResetSession", "AbortSession",
    "SqttGetInstructionMask", "SqttSetInstructionMask", "SqttGetComputeUnitId",
    "SqttSetComputeUnitId", "SqttBegin", "SqttEnd", "SqttGetSampleResultSize",
    "SqttGetSampleResult", "SpmSetSampleInterval", "SpmSetDuration", "SpmBegin", "SpmEnd",
    "SpmGetSampleResultSize", "SpmGetSampleResult", "SpmCalculateDerivedCounters", "EnableCounter",
    "DisableCounter", "EnableCounterByName", "DisableCounterByName", "EnableAllCounters",
    "DisableAllCounters", "GetPassCount", "GetNumEnabledCounters", "GetEnabledIndex",
    "IsCounterEnabled", "BeginCommandList", "EndCommandList", "BeginSample", "EndSample",
    "ContinueSampleOnCommandList", "CopySecondarySamples", "GetSampleCount", "IsPassComplete",
    "IsSessionComplete", "GetSampleResultSize", "GetSampleResult", "GetStatusAsStr", "GetSampleId",
    "GetVersion", "GetDeviceGeneration", "GetDeviceMaxWaveSlots", "SqttSpmBegin", "SqttSpmEnd",
    "GetDeviceMaxVgprs", "GetDeviceMaxLdsBytes", NULL};
/* clang-format on */

const char *const *client_slot_names(uint32_t major)
{
    return major == 3 ? names_3 : names_4;
}

const char *client_library_folder(void)
{
    static char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/lib/gputally/gpa", test_build_dir());
    return folder;
}

static void keep_log(uint32_t type, const char *message)
{
    ck_assert_uint_eq(type, 1);
    client.log_count++;
    snprintf(client.last_log, sizeof client.last_log, "%s", message);
}

void client_load(uint32_t major)
{
    char *path;
    ck_assert_int_gt(asprintf(&path, "%s/libGPUPerfAPIVK.so",
                              client.folder ? client.folder : client_library_folder()),
                     0);
    client.library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(client.library, "%s", dlerror());
    client.table = (client_table){.major = major, .minor = major == 3 ? 400 : 584};
    ck_assert_int_eq(((client_function)dlsym(client.library, "GpaGetFuncTable"))(&client.table), 0);
    GPA_OK(RegisterLoggingCallback, 1, keep_log);
}

client_function client_find(const char *name)
{
    const char *const *names = client_slot_names(client.table.major);
    size_t slot = 0;
    while (names[slot] && strcmp(names[slot], name) != 0)
        slot++;
    if (!names[slot])
        ck_abort_msg("version %u has no %s", client.table.major, name);
    return client.table.slots[slot];
}

void client_require(int status, const char *name)
{
    if (status != 0)
        ck_abort_msg("%s gave %d: %s", name, status, client.last_log);
}

void client_create_amd_device(void)
{
    static const char *const extensions[] = {"VK_AMD_gpa_interface", NULL};
    client.vk = work_vk_create(&(work_vk_options){.device_extensions = extensions});
}

void client_use_vectors(const json_t *const *vectors, size_t count)
{
    char *list;
    size_t length;
    FILE *out = open_memstream(&list, &length);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s:%s", i ? " " : "", test_row_text(vectors[i], "mode"),
                test_row_text(vectors[i], "seed"));
    fclose(out);
    setenv("GTALLY_SIM_AMD_VALUES", list, 1);
    free(list);
}

int client_open_context(uint32_t flags)
{
    void *info[] = {client.vk->instance, client.vk->physical, client.vk->device};
    return GPA(OpenContext, info, flags, &client.context);
}

void client_start(uint32_t major, uint32_t flags)
{
    client_load(major);
    GPA_OK(Initialize, 0);
    client_require(client_open_context(flags), "OpenContext");
    GPA_OK(CreateSession, client.context, 0, &client.session);
}

void *client_owner(void)
{
    return client.table.major == 3 ? client.context : client.session;
}

uint32_t client_counter_count(void)
{
    uint32_t count;
    GPA_OK(GetNumCounters, client_owner(), &count);
    return count;
}

const char *client_counter_name(uint32_t index)
{
    const char *name;
    GPA_OK(GetCounterName, client_owner(), index, &name);
    return name;
}

const char *client_counter_uuid(uint32_t index)
{
    enum { UNTOUCHED = 0x5a };
    union {
        uint64_t wide[4];
        uint32_t words[8];
        uint16_t halves[16];
        uint8_t bytes[32];
    } uuid;
    memset(&uuid, UNTOUCHED, sizeof uuid);
    GPA_OK(GetCounterUuid, client_owner(), index, &uuid);
    const bool is_3 = client.table.major == 3;
    ck_assert_int_eq(uuid.bytes[is_3 ? 24 : 16], UNTOUCHED);
    const uint16_t *middle = &uuid.halves[is_3 ? 4 : 2];
    const uint8_t *end = &uuid.bytes[is_3 ? 12 : 8];
    char *text;
    ck_assert_int_gt(asprintf(&text, "%08lx-%04x-%04x-%02x%02x-%02x%02x%02x%02x%02x%02x",
                              is_3 ? uuid.wide[0] : uuid.words[0], middle[0], middle[1], end[0],
                              end[1], end[2], end[3], end[4], end[5], end[6], end[7]),
                     0);
    return text;
}

uint32_t client_pass_count(void)
{
    uint32_t count;
    GPA_OK(GetPassCount, client.session, &count);
    return count;
}

client_list client_begin_list(uint32_t pass, uint32_t type)
{
    client_list list = {
        .commands = type == PRIMARY ? work_vk_begin(client.vk, VK_NULL_HANDLE, 0)
                                    : work_vk_begin_secondary(
                                          client.vk, VK_NULL_HANDLE,
                                          VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, NULL, 0)};
    GPA_OK(BeginCommandList, client.session, pass, list.commands, type, &list.id);
    return list;
}

void client_end_list(client_list list)
{
    GPA_OK(EndCommandList, list.id);
    work_vk_end(list.commands);
}

void client_run_list(client_list list)
{
    GPA_OK(EndCommandList, list.id);
    work_vk_run(client.vk, list.commands);
}

double client_result(uint32_t id)
{
    double values[8];
    GPA_OK(GetSampleResult, client.session, id, sizeof values, values);
    return values[0];
}
