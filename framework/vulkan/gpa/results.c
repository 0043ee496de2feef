/* Learning that a session has run, and reading its samples. */
#include "vulkan/gpa/objects.h"

#include <math.h>

static gpa_status refuse_unbegun(void)
{
    return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun");
}

static gpa_status check_ended(const gpa_session *session)
{
    if (session->state == GPA_ENDED)
        return GPA_OK;
    return GPA_FAIL(GPA_SESSION_NOT_ENDED, session->state == GPA_ABORTED
                                               ? "the session was aborted, and has no results"
                                               : "call GpaEndSession first");
}

gpa_status gpa_status_of_poll(gtally_status status)
{
    return status == GTALLY_OK ? GPA_OK : status == GTALLY_NOT_READY ? GPA_NOT_READY : GPA_FAILED;
}

static gtally_pass_progress progress_of(const gpa_session *session, uint32_t pass)
{
    gtally_pass_progress progress = {.struct_size = sizeof progress};
    gtally_session_pass_progress(session->recording.session, pass, &progress, NULL);
    return progress;
}

static gpa_status poll_trace(const gpa_session *session)
{
    const void *bytes;
    uint64_t length;
    return gpa_trace_read(session, &bytes, &length);
}

gpa_status gpa_IsPassComplete(gpa_handle handle, uint32_t pass)
{
    GPA_FIND_SESSION(session, handle);
    if (session->state == GPA_CREATED)
        return refuse_unbegun();
    if (session->type != GPA_SESSION_DISCRETE && pass == 0)
        return poll_trace(session);
    if (pass >= session->begun_passes)
        return GPA_FAIL(GPA_INDEX_OUT_OF_RANGE, "pass %u has no command list", pass);
    const gtally_status status =
        gtally_session_poll_pass(session->recording.session, pass, GPA_ERROR);
    if (status != GTALLY_ERROR_STATE)
        return gpa_status_of_poll(status);
    return progress_of(session, pass).open_list_count ? GPA_LIST_NOT_ENDED : GPA_SAMPLE_NOT_ENDED;
}

gpa_status gpa_IsSessionComplete(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status =
        session->state == GPA_CREATED ? refuse_unbegun() : check_ended(session);
    if (status != GPA_OK)
        return status;
    return session->type == GPA_SESSION_DISCRETE
               ? gpa_status_of_poll(gtally_session_poll(session->recording.session, GPA_ERROR))
               : poll_trace(session);
}

/* A session that has not begun has no samples, which is no error. */
static gpa_status check_readable(const gpa_session *session, const void *answer)
{
    if (!answer)
        return GPA_FAIL_NULL();
    const gpa_status status = gpa_check_discrete(session);
    return status != GPA_OK || session->state == GPA_CREATED ? status : check_ended(session);
}

gpa_status gpa_GetSampleCount(gpa_handle handle, uint32_t *count)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = check_readable(session, count);
    if (status == GPA_OK) {
        const gtally_pass_progress first = progress_of(session, 0);
        *count = first.sample_count + first.secondary_sample_count;
    }
    return status;
}

gpa_status gpa_GetSampleId(gpa_handle handle, uint32_t position, uint32_t *id)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = check_readable(session, id);
    if (status != GPA_OK)
        return status;
    const uint64_t *ids = NULL;
    uint32_t count = 0;
    gtally_session_sample_ids(session->recording.session, &ids, &count, NULL);
    if (position >= count)
        return GPA_FAIL(GPA_SAMPLE_NOT_FOUND, "there is no position %u: %u samples have results",
                        position, count);
    *id = (uint32_t)ids[position];
    return GPA_OK;
}

/* Leaves the sample's values in the session. */
static gpa_status evaluate(gpa_session *session, uint32_t id, const void *answer)
{
    const gpa_status status = check_readable(session, answer);
    if (status != GPA_OK)
        return status;
    if (session->state == GPA_CREATED)
        return GPA_FAIL(GPA_SAMPLE_NOT_FOUND, "the session has not begun, and has no samples");
    const gtally_status read =
        gtally_session_result(session->recording.session, id, session->values,
                              (uint32_t)session->enabled.count, NULL, GPA_ERROR);
    if (read == GTALLY_ERROR_UNSUPPORTED)
        return GPA_FAIL(GPA_SAMPLE_IN_SECONDARY,
                        "sample %u is on a secondary; ask for an id that GpaCopySecondarySamples "
                        "gave it",
                        id);
    return read == GTALLY_ERROR_NOT_FOUND ? GPA_SAMPLE_NOT_FOUND : gpa_status_of_poll(read);
}

static size_t result_bytes(const gpa_session *session)
{
    return session->enabled.count * sizeof(uint64_t);
}

gpa_status gpa_GetSampleResultSize(gpa_handle handle, uint32_t id, size_t *bytes)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = evaluate(session, id, bytes);
    if (status < GPA_OK && status != GPA_SAMPLE_IN_SECONDARY)
        return status;
    *bytes = result_bytes(session);
    return GPA_OK;
}

/* Some clients ignore the status, so a missing value is also no plausible number. */
gpa_status gpa_write_values(const gpa_session *session, const char *what, uint32_t number,
                            size_t stride, void *result)
{
    gpa_status status = GPA_OK;
    for (size_t i = 0; i < session->enabled.count; i++) {
        const gpa_counter *counter =
            &session->context->listing.counters.items[session->enabled.items[i]];
        const gtally_missing missing =
            session->reused_queries ? GTALLY_MISSING_REUSED : session->values[i].missing;
        const double value = missing ? NAN : session->values[i].number;
        char *place = (char *)result + i * stride * sizeof value;
        if (counter->type == GPA_TYPE_UINT64)
            memcpy(place, &(uint64_t){missing ? UINT64_MAX : (uint64_t)value}, sizeof(uint64_t));
        else
            memcpy(place, &value, sizeof value);
        if (missing && status == GPA_OK)
            status = GPA_FAIL(GPA_READING_RESULT, "%s %u has no value for %s: %s", what, number,
                              counter->name, gtally_missing_text(missing));
    }
    return status;
}

static gpa_status try_result(gpa_handle handle, uint32_t id, size_t bytes, void *result)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = evaluate(session, id, result);
    if (status >= GPA_OK && bytes < result_bytes(session))
        return GPA_FAIL(GPA_READING_RESULT, "the result has %zu bytes, and the buffer %zu",
                        result_bytes(session), bytes);
    return status == GPA_OK ? gpa_write_values(session, "sample", id, 1, result) : status;
}

gpa_status gpa_GetSampleResult(gpa_handle handle, uint32_t id, size_t bytes, void *result)
{
    uint64_t start_ns = 0;
    gpa_status status;
    do {
        status = try_result(handle, id, bytes, result);
    } while (gpa_keep_waiting(&status, &start_ns));
    return status;
}
