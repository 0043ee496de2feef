/* The life cycle of an analysis. */
#include "core/context/adapter_state.h"
#include "launch/capture/capture_file.h"
#include "remote/api/commands.h"
#include "util/params.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

static gtally_status check_workload(const gtally_analysis_params *params, gtally_error *error)
{
    if (!params->capture == !(params->arguments && params->arguments[0]))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "gtally_analysis_create: give either `capture` or `arguments`");
    if (!params->capture)
        return GTALLY_OK;
    gtally_capture_file capture;
    gtally_status status = gtally_capture_file_read(params->capture, &capture, error);
    if (status == GTALLY_OK)
        status = gtally_capture_file_check(&capture, params->capture, error);
    gtally_capture_file_release(&capture);
    return status;
}

static void copy_params(gtally_analysis_params *params, gtally_arena *arena)
{
    params->capture = gtally_arena_text(arena, params->capture);
    params->replayer = gtally_arena_text(arena, params->replayer);
    params->wsi = gtally_arena_text(arena, params->wsi);
    size_t count = 0;
    while (params->arguments && params->arguments[count])
        count++;
    const char **words = GTALLY_ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; words && i < count; i++)
        words[i] = gtally_arena_text(arena, params->arguments[i]);
    params->arguments = words;
}

gtally_status gtally_analysis_create(const gtally_analysis_params *given, gtally_analysis **result,
                                     gtally_error *error)
{
    if (!result)
        return GTALLY_FAIL_NULL(error);
    gtally_analysis_params params;
    gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    if (status == GTALLY_OK)
        status = check_workload(&params, error);
    if (status != GTALLY_OK)
        return status;
    gtally_analysis *analysis = calloc(1, sizeof *analysis);
    if (!analysis)
        return GTALLY_FAIL_MEMORY(error);
    copy_params(&params, &analysis->arena);
    analysis->params = params;
    analysis->alarm = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (analysis->alarm >= 0 && !analysis->arena.failed) {
        *result = analysis;
        return GTALLY_OK;
    }
    status = GTALLY_FAIL(error, GTALLY_ERROR_MEMORY, "cannot make an analysis: %s",
                         strerror(analysis->alarm < 0 ? errno : ENOMEM));
    gtally_analysis_destroy(analysis);
    return status;
}

void gtally_analysis_destroy(gtally_analysis *analysis)
{
    if (!analysis)
        return;
    gtally_analysis_disconnect(analysis);
    if (analysis->alarm >= 0)
        close(analysis->alarm);
    gtally_arena_release(&analysis->arena);
    free(analysis->adapters.items);
    free(analysis->states.items);
    free(analysis->counters.items);
    free(analysis);
}

void gtally_analysis_cancel(gtally_analysis *analysis)
{
    const int saved = errno;
    if (analysis)
        eventfd_write(analysis->alarm, 1);
    errno = saved;
}

static void take_adapter(void *user_data, const gtally_message *data)
{
    gtally_analysis *analysis = user_data;
    gtally_adapter_info info = {0};
    memcpy(&info, data->body, data->bytes < sizeof info ? data->bytes : sizeof info);
    gtally_adapter_info_tidy(&info);
    analysis->started_arena.failed |= !GTALLY_APPEND(&analysis->adapters, info);
}

/* For a request whose answers are kept. */
static gtally_status ask(gtally_analysis *analysis, gtally_message_type type,
                         gtally_data_visitor take, gtally_error *error)
{
    const gtally_status status = gtally_connection_ask(
        analysis->connection, (gtally_message){.type = type, .number = (int32_t)analysis->adapter},
        take, analysis, error);
    return status == GTALLY_OK && analysis->started_arena.failed ? GTALLY_FAIL_MEMORY(error)
                                                                 : status;
}

gtally_status gtally_analysis_connect(gtally_analysis *analysis, const gtally_connect_params *given,
                                      gtally_error *error)
{
    if (!analysis)
        return GTALLY_FAIL_NULL(error);
    if (analysis->connection)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "the analysis is connected: call gtally_analysis_disconnect first");
    gtally_connect_params params;
    gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    if (status == GTALLY_OK)
        status = gtally_connection_open(&params, analysis->alarm, &analysis->connection, error);
    if (status == GTALLY_OK)
        status = ask(analysis, GTALLY_MESSAGE_ADAPTERS, take_adapter, error);
    if (status != GTALLY_OK)
        gtally_analysis_disconnect(analysis);
    return status;
}

void gtally_analysis_disconnect(gtally_analysis *analysis)
{
    if (!analysis)
        return;
    gtally_analysis_stop(analysis);
    gtally_connection_close(analysis->connection);
    analysis->connection = NULL;
    analysis->adapters.count = 0;
}

const gtally_adapter_info *gtally_analysis_adapter(const gtally_analysis *analysis, uint32_t index)
{
    return analysis && index < analysis->adapters.count ? &analysis->adapters.items[index] : NULL;
}

static void take_state(void *user_data, const gtally_message *data)
{
    gtally_analysis *analysis = user_data;
    gtally_arena *arena = &analysis->started_arena;
    const size_t name_bytes = strlen(data->body) + 1;
    const gtally_power_state state = {
        sizeof state, gtally_arena_text(arena, data->body),
        gtally_arena_text(arena, name_bytes < data->bytes ? data->body + name_bytes : "")};
    arena->failed |= !GTALLY_APPEND(&analysis->states, state);
}

static gtally_status list_counters(gtally_analysis *analysis, gtally_error *error)
{
    gtally_job job;
    json_t *document = NULL;
    gtally_status status = gtally_analysis_begin(analysis, "counters", &job, error);
    if (status == GTALLY_OK)
        status = gtally_analysis_read_json(analysis, &job, false, &document, error);
    gtally_arena *arena = &analysis->started_arena;
    size_t index;
    const json_t *row;
    json_array_foreach (json_object_get(document, "counters"), index, row) {
        const gtally_analysis_counter counter = {
            .struct_size = sizeof counter,
            .name = gtally_copy_member(arena, row, "name"),
            .group = gtally_copy_member(arena, row, "group"),
            .unit = gtally_copy_member(arena, row, "unit"),
            .description = gtally_copy_member(arena, row, "description"),
            .problem = gtally_copy_member(arena, row, "problem"),
        };
        arena->failed |= !GTALLY_APPEND(&analysis->counters, counter);
    }
    json_decref(document);
    gtally_job_release(&job);
    return status;
}

gtally_status gtally_analysis_start(gtally_analysis *analysis, uint32_t adapter,
                                    gtally_error *error)
{
    if (!analysis)
        return GTALLY_FAIL_NULL(error);
    if (!analysis->connection || analysis->is_started)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the analysis is %s first",
                           analysis->connection ? "running: call gtally_analysis_stop"
                                                : "not connected: call gtally_analysis_connect");
    if (adapter >= analysis->adapters.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "there is no adapter %u: the machine has %zu, counted from 0", adapter,
                           analysis->adapters.count);
    analysis->adapter = adapter;
    analysis->is_started = true;
    gtally_status status = list_counters(analysis, error);
    if (status == GTALLY_OK)
        status = ask(analysis, GTALLY_MESSAGE_STATES, take_state, error);
    if (status != GTALLY_OK)
        gtally_analysis_stop(analysis);
    return status;
}

void gtally_analysis_stop(gtally_analysis *analysis)
{
    if (!analysis)
        return;
    /* If this fails the link is gone, which restores the state too. */
    gtally_analysis_set_power_state(analysis, NULL, NULL);
    analysis->is_started = false;
    analysis->states.count = analysis->counters.count = 0;
    gtally_arena_release(&analysis->started_arena);
}

const gtally_analysis_counter *gtally_analysis_counter_at(const gtally_analysis *analysis,
                                                          uint32_t index)
{
    return analysis && index < analysis->counters.count ? &analysis->counters.items[index] : NULL;
}

const gtally_power_state *gtally_analysis_power_state(const gtally_analysis *analysis,
                                                      uint32_t index)
{
    return analysis && index < analysis->states.count ? &analysis->states.items[index] : NULL;
}

gtally_status gtally_analysis_set_power_state(gtally_analysis *analysis, const char *name,
                                              gtally_error *error)
{
    if (!analysis)
        return GTALLY_FAIL_NULL(error);
    const gtally_message request = {GTALLY_MESSAGE_POWER, (int32_t)analysis->adapter, name,
                                    name ? strlen(name) + 1 : 0};
    const gtally_status status = gtally_analysis_check_started(analysis, error);
    return status == GTALLY_OK
               ? gtally_connection_ask(analysis->connection, request, NULL, NULL, error)
               : status;
}
