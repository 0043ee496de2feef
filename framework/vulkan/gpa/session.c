/* The life of a session. */
#include "vulkan/gpa/objects.h"

#include <stdlib.h>
#include <utlist.h>

gpa_status gpa_check_discrete(const gpa_session *session)
{
    if (session->type != GPA_SESSION_DISCRETE)
        return GPA_FAIL(GPA_INCOMPATIBLE_SAMPLE_TYPES,
                        "a session of type %u has no samples; use GpaSpmBegin or GpaSqttBegin",
                        session->type);
    return GPA_OK;
}

gpa_status gpa_CreateSession(gpa_handle context_handle, uint32_t type, gpa_handle *handle)
{
    GPA_FIND_CONTEXT(context, context_handle);
    if (!handle)
        return GPA_FAIL_NULL();
    if (type >= GPA_SESSION_TYPES)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "there is no sample type %u", type);
    if (type && (type & ~gpa_trace_types(context)))
        return GPA_FAIL(GPA_INCOMPATIBLE_SAMPLE_TYPES,
                        "the sample type %u needs version 4, and a driver that offers it through "
                        "VK_AMD_gpa_interface; use discrete counters, type 0",
                        type);
    bool *is_enabled = calloc(context->listing.counters.count + 1, sizeof *is_enabled);
    gpa_session *session = is_enabled ? gpa_object_create(GPA_SESSION, sizeof *session) : NULL;
    if (!session) {
        free(is_enabled);
        return GPA_FAIL_MEMORY();
    }
    session->context = context;
    session->type = type;
    session->is_enabled = is_enabled;
    LL_PREPEND(context->sessions, session);
    *handle = session->object.handle;
    return GPA_OK;
}

static bool is_unfinished(gtally_status status)
{
    return status == GTALLY_NOT_READY || status == GTALLY_ERROR_STATE;
}

static bool may_yet_run(const gpa_recording *recording)
{
    const void *bytes;
    uint64_t length;
    if (recording->trace)
        return is_unfinished(gtally_trace_read(recording->trace, &bytes, &length, NULL));
    for (uint32_t pass = 0; recording->session && pass < gtally_plan_pass_count(recording->plan);
         pass++) {
        if (is_unfinished(gtally_session_poll_pass(recording->session, pass, NULL)))
            return true;
    }
    return false;
}

static void destroy_recording(const gpa_recording *recording)
{
    gtally_trace_destroy(recording->trace);
    gtally_session_destroy(recording->session);
    gtally_plan_destroy(recording->plan);
}

static void sweep_abandoned(gpa_context *context, bool is_closing)
{
    for (gpa_recording **link = &context->abandoned; *link;) {
        gpa_recording *recording = *link;
        if (!is_closing && may_yet_run(recording)) {
            link = &recording->next;
            continue;
        }
        *link = recording->next;
        destroy_recording(recording);
        free(recording);
    }
}

void gpa_abandon(gpa_context *context, gpa_recording recording)
{
    gpa_recording *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = recording;
        LL_PREPEND(context->abandoned, kept);
    } else {
        destroy_recording(&recording);
    }
    sweep_abandoned(context, false);
}

static void forget_recording(gpa_session *session)
{
    gpa_context *context = session->context;
    gpa_abandon(context, session->recording);
    while (session->lists) {
        gpa_list *list = session->lists;
        session->lists = list->next;
        gpa_object_destroy(&list->object);
    }
    if (context->running == session)
        context->running = NULL;
    free(session->values);
    session->values = NULL;
    session->recording = (gpa_recording){0};
    session->state = GPA_CREATED;
    session->begun_passes = 0;
    session->reused_queries = session->is_tracing = false;
}

static void destroy_session(gpa_session *session)
{
    forget_recording(session);
    free(session->enabled.items);
    free(session->is_enabled);
    gpa_object_destroy(&session->object);
}

void gpa_sessions_destroy(gpa_context *context)
{
    while (context->sessions) {
        gpa_session *session = context->sessions;
        context->sessions = session->next;
        destroy_session(session);
    }
    sweep_abandoned(context, true);
}

gpa_status gpa_DeleteSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    LL_DELETE(session->context->sessions, session);
    destroy_session(session);
    return GPA_OK;
}

gpa_status gpa_ResetSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    forget_recording(session);
    return gpa_DisableAllCounters(handle);
}

static gpa_status check_no_other_runs(const gpa_session *session)
{
    const gpa_session *running = session->context->running;
    if (running && running != session)
        return GPA_FAIL(GPA_OTHER_SESSION_ACTIVE, "end the context's other session first");
    return GPA_OK;
}

gpa_status gpa_BeginSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    gpa_status status = check_no_other_runs(session);
    if (status != GPA_OK)
        return status;
    if (session->state != GPA_CREATED)
        return GPA_FAIL(GPA_SESSION_ALREADY_STARTED, "a session begins once; create another");
    const bool counts = session->type != GPA_SESSION_SQTT;
    if (counts && !session->enabled.count)
        return GPA_FAIL(GPA_NO_COUNTERS_ENABLED, "enable a counter first");
    status = counts ? gpa_session_plan(session) : GPA_OK;
    if (status != GPA_OK)
        return status;

    const gpa_device *device = &session->context->device;
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = device->adapter,
                                          .plan = session->recording.plan,
                                          .device = device->vulkan.device,
                                          .device_info = &device->enabled};
    free(session->values);
    session->values = calloc(session->enabled.count + 1, sizeof *session->values);
    if (!session->values)
        return GPA_FAIL_MEMORY();
    if (session->type == GPA_SESSION_DISCRETE &&
        gtally_session_create(&params, &session->recording.session, GPA_ERROR) != GTALLY_OK)
        return GPA_FAILED;
    session->state = GPA_RUNNING;
    session->context->running = session;
    return GPA_OK;
}

static gpa_status end_samples(const gpa_session *session)
{
    const uint32_t pass_count = gtally_plan_pass_count(session->recording.plan);
    if (pass_count > 1 && session->begun_passes < pass_count)
        return GPA_FAIL(GPA_NOT_ENOUGH_PASSES, "the counters need %u passes; record each of them",
                        pass_count);
    const gtally_status ended = gtally_session_end(session->recording.session, GPA_ERROR);
    if (ended != GTALLY_OK)
        return ended == GTALLY_ERROR_STATE ? GPA_PASSES_DIFFER : GPA_FAILED;
    return GPA_OK;
}

gpa_status gpa_EndSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    gpa_status status = check_no_other_runs(session);
    if (status != GPA_OK)
        return status;
    if (session->state != GPA_RUNNING)
        return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun, or has ended");
    if (session->is_tracing)
        return GPA_FAIL(GPA_SAMPLE_NOT_ENDED, "the session's trace has not ended");
    status = session->type == GPA_SESSION_DISCRETE ? end_samples(session) : GPA_OK;
    if (status != GPA_OK)
        return status;
    session->state = GPA_ENDED;
    session->context->running = NULL;
    return GPA_OK;
}

gpa_status gpa_AbortSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = gpa_EndSession(handle);
    if (session->state == GPA_RUNNING) {
        session->state = GPA_ABORTED;
        session->context->running = NULL;
    }
    return status;
}
