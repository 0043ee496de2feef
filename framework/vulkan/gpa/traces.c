/* 4.x's sessions of streaming counters (SPM) and thread traces (SQTT). Each is one trace. */
#include "vulkan/gpa/objects.h"

#include <stdlib.h>

enum { BOTH = GPA_SESSION_STREAMING | GPA_SESSION_SQTT };

static gpa_status refuse_type(const gpa_session *session)
{
    return GPA_FAIL(GPA_INCOMPATIBLE_SAMPLE_TYPES,
                    "it is not a call for a session of type %u; create one of another type",
                    session->type);
}

/* Declares `name`, a session of a type that includes `part`, or returns from the call. */
#define FIND_SESSION_WITH(part, name, handle) \
    GPA_FIND_SESSION(name, handle); \
    if (!((name)->type & (part))) \
    return refuse_type(name)

uint32_t gpa_trace_types(const gpa_context *context)
{
    const gtally_trace_contents offers =
        context->listing.is_amds && gpa_this_call.version != GPA_VERSION_3
            ? gtally_trace_offers(context->device.adapter)
            : 0;
    return (offers & GTALLY_TRACE_COUNTERS ? GPA_SESSION_STREAMING : 0) |
           (offers & GTALLY_TRACE_THREADS ? GPA_SESSION_SQTT : 0);
}

gpa_status gpa_SqttGetInstructionMask(gpa_handle handle, uint32_t *mask)
{
    FIND_SESSION_WITH(GPA_SESSION_SQTT, session, handle);
    if (!mask)
        return GPA_FAIL_NULL();
    *mask = session->instruction_mask;
    return GPA_OK;
}

gpa_status gpa_SqttSetInstructionMask(gpa_handle handle, uint32_t mask)
{
    FIND_SESSION_WITH(GPA_SESSION_SQTT, session, handle);
    session->instruction_mask = mask;
    return GPA_OK;
}

gpa_status gpa_SqttGetComputeUnitId(gpa_handle handle, uint32_t *unit)
{
    FIND_SESSION_WITH(GPA_SESSION_SQTT, session, handle);
    if (!unit)
        return GPA_FAIL_NULL();
    *unit = 0;
    return GPA_OK;
}

gpa_status gpa_SqttSetComputeUnitId(gpa_handle handle, uint32_t unit)
{
    FIND_SESSION_WITH(GPA_SESSION_SQTT, session, handle);
    if (unit)
        return GPA_FAIL(GPA_DRIVER_NOT_SUPPORTED,
                        "Vulkan's interface cannot choose the compute unit; leave it at 0");
    return GPA_OK;
}

gpa_status gpa_SpmSetSampleInterval(gpa_handle handle, uint32_t clocks)
{
    enum { FEWEST = 32, MOST = 65504 };
    FIND_SESSION_WITH(GPA_SESSION_STREAMING, session, handle);
    if (clocks < FEWEST || clocks > MOST)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "the interval is %u clocks; give %d to %d", clocks,
                        FEWEST, MOST);
    session->interval_clocks = clocks;
    return GPA_OK;
}

gpa_status gpa_SpmSetDuration(gpa_handle handle, uint32_t duration_ns)
{
    FIND_SESSION_WITH(GPA_SESSION_STREAMING, session, handle);
    session->duration_ns = duration_ns;
    return GPA_OK;
}

static gtally_trace_contents contents_of(const gpa_session *session)
{
    return (session->type & GPA_SESSION_STREAMING ? GTALLY_TRACE_COUNTERS : 0) |
           (session->type & GPA_SESSION_SQTT ? GTALLY_TRACE_THREADS : 0) |
           (session->instruction_mask ? GTALLY_TRACE_INSTRUCTIONS : 0);
}

static gpa_status begin(uint32_t type, gpa_handle handle, void *commands)
{
    GPA_FIND_SESSION(session, handle);
    if (session->type != type)
        return refuse_type(session);
    if (!commands)
        return GPA_FAIL_NULL();
    if (session->state != GPA_RUNNING)
        return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun, or has ended");
    if (session->is_tracing)
        return GPA_FAIL(GPA_ALREADY_ENABLED, "the session's last trace has not ended");

    const gpa_device *device = &session->context->device;
    const gtally_trace_params params = {.struct_size = sizeof params,
                                        .contents = contents_of(session),
                                        .adapter = device->adapter,
                                        .device = device->vulkan.device,
                                        .plan = session->recording.plan,
                                        .interval_clocks = session->interval_clocks,
                                        .duration_ns = session->duration_ns};
    gtally_trace *trace;
    if (gtally_trace_begin(&params, commands, &trace, GPA_ERROR) != GTALLY_OK)
        return GPA_FAILED;
    gpa_abandon(session->context, (gpa_recording){.trace = session->recording.trace});
    session->recording.trace = trace;
    session->is_tracing = true;
    return GPA_OK;
}

static gpa_status end(uint32_t type, gpa_handle handle, void *commands)
{
    GPA_FIND_SESSION(session, handle);
    if (session->type != type)
        return refuse_type(session);
    if (!commands)
        return GPA_FAIL_NULL();
    if (!session->is_tracing)
        return GPA_FAIL(GPA_NOT_ENABLED, "no trace has begun");
    if (gtally_trace_end(session->recording.trace, commands, GPA_ERROR) != GTALLY_OK)
        return GPA_FAILED;
    session->is_tracing = false;
    return GPA_OK;
}

gpa_status gpa_trace_read(const gpa_session *session, const void **bytes, uint64_t *length)
{
    if (!session->recording.trace || session->is_tracing)
        return GPA_FAIL(GPA_NOT_ENABLED, "the session has no trace that has ended");
    return gpa_status_of_poll(
        gtally_trace_read(session->recording.trace, bytes, length, GPA_ERROR));
}

/* With no `result`, it gives only the size. */
static gpa_status try_result(uint32_t part, gpa_handle handle, size_t *bytes, void *result)
{
    FIND_SESSION_WITH(part, session, handle);
    if (!bytes)
        return GPA_FAIL_NULL();
    const void *trace;
    uint64_t length;
    const gpa_status status = gpa_trace_read(session, &trace, &length);
    if (status != GPA_OK)
        return status;
    if (result && *bytes < length)
        return GPA_FAIL(GPA_FAILED, "the result has %zu bytes, and the buffer %zu", (size_t)length,
                        *bytes);
    if (result)
        memcpy(result, trace, length);
    *bytes = length;
    return GPA_OK;
}

static gpa_status await_result(uint32_t part, gpa_handle handle, size_t *bytes, void *result)
{
    uint64_t start_ns = 0;
    gpa_status status;
    do {
        status = try_result(part, handle, bytes, result);
    } while (gpa_keep_waiting(&status, &start_ns));
    return status;
}

#define BEGIN_AND_END(name, type) \
    gpa_status gpa_##name##Begin(gpa_handle handle, void *commands) \
    { \
        return begin((type), handle, commands); \
    } \
    gpa_status gpa_##name##End(gpa_handle handle, void *commands) \
    { \
        return end((type), handle, commands); \
    }

#define RESULT(name, part) \
    gpa_status gpa_##name##GetSampleResultSize(gpa_handle handle, size_t *bytes) \
    { \
        return await_result((part), handle, bytes, NULL); \
    } \
    gpa_status gpa_##name##GetSampleResult(gpa_handle handle, size_t bytes, void *result) \
    { \
        return await_result((part), handle, result ? &bytes : NULL, result); \
    }

BEGIN_AND_END(Spm, GPA_SESSION_STREAMING)
BEGIN_AND_END(Sqtt, GPA_SESSION_SQTT)
BEGIN_AND_END(SqttSpm, BOTH)
RESULT(Spm, GPA_SESSION_STREAMING)
RESULT(Sqtt, GPA_SESSION_SQTT)

static gpa_status check_data(const gtally_plan *plan, const gpa_spm_data *data, uint32_t *positions)
{
    const uint32_t raw_count = gtally_trace_positions(plan, positions);
    if (data->counter_count != raw_count ||
        (data->value_bytes != sizeof(uint16_t) && data->value_bytes != sizeof(uint32_t)))
        return GPA_FAIL(GPA_INVALID_PARAMETER,
                        "the data must have the trace's %u raw counters, of 2 or 4 bytes a value",
                        raw_count);
    const gtally_column *column;
    for (uint32_t i = 0; (column = gtally_plan_column(plan, i)); i++) {
        const gpa_spm_counter *counter = &data->counters[positions[i]];
        if (counter->instance != column->instance ||
            (uint64_t)counter->first_value + data->interval_count > data->value_count)
            return GPA_FAIL(GPA_INVALID_PARAMETER,
                            "raw counter %u is out of the trace's order, or reaches past the data",
                            positions[i]);
    }
    return GPA_OK;
}

/* The hardware stops counting at the largest value that fits. */
static double raw_value(const gpa_spm_data *data, uint32_t position, uint32_t interval)
{
    const size_t index = (size_t)data->counters[position].first_value + interval;
    const bool is_wide = data->value_bytes == sizeof(uint32_t);
    const uint32_t value =
        is_wide ? ((const uint32_t *)data->values)[index] : ((const uint16_t *)data->values)[index];
    return value == (is_wide ? UINT32_MAX : UINT16_MAX)
               ? gtally_raw_missing(GTALLY_MISSING_OVERFLOW)
               : value;
}

static gpa_status calculate(gpa_session *session, const gpa_spm_data *data, uint32_t *positions,
                            double *row, uint64_t *results)
{
    const gtally_plan *plan = session->recording.plan;
    gpa_status status = check_data(plan, data, positions);
    if (status != GPA_OK)
        return status;
    gtally_evaluator *evaluator;
    if (gtally_evaluator_create(plan, &evaluator, GPA_ERROR) != GTALLY_OK)
        return GPA_FAILED;
    const uint32_t column_count = gtally_plan_column_count(plan);
    for (uint32_t interval = 0; interval < data->interval_count; interval++) {
        for (uint32_t i = 0; i < column_count; i++)
            row[i] = raw_value(data, positions[i], interval);
        gtally_evaluate(evaluator, row, NULL, session->values);
        if (gpa_write_values(session, "interval", interval, data->interval_count,
                             results + interval) != GPA_OK)
            status = GPA_READING_RESULT;
    }
    gtally_evaluator_destroy(evaluator);
    return status;
}

gpa_status gpa_SpmCalculateDerivedCounters(gpa_handle handle, const gpa_spm_data *data,
                                           uint32_t count, uint64_t *results)
{
    FIND_SESSION_WITH(GPA_SESSION_STREAMING, session, handle);
    if (!data || !data->counters || !data->values || !results)
        return GPA_FAIL_NULL();
    if (session->state == GPA_CREATED)
        return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun");
    if (count != session->enabled.count * data->interval_count)
        return GPA_FAIL(GPA_FAILED, "the count is %u; give %zu counters times %u timestamps", count,
                        session->enabled.count, data->interval_count);
    const uint32_t column_count = gtally_plan_column_count(session->recording.plan);
    uint32_t *positions = calloc(column_count, sizeof *positions);
    double *row = calloc(column_count, sizeof *row);
    const gpa_status status =
        positions && row ? calculate(session, data, positions, row, results) : GPA_FAIL_MEMORY();
    free(positions);
    free(row);
    return status;
}
