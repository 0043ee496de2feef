/* The life of a session. */
#include "gpa/objects.h"

#include <stdlib.h>
#include <utlist.h>

gpa_status gpa_refuse_streaming(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    return GPA_FAIL(GPA_INCOMPATIBLE_SAMPLE_TYPES,
                    "a session has discrete counters only; use GpaBeginSample");
}

gpa_status gpa_CreateSession(gpa_handle context_handle, uint32_t type, gpa_handle *handle)
{
    GPA_FIND_CONTEXT(context, context_handle);
    if (!handle)
        return GPA_FAIL_NULL();
    if (type != GPA_SESSION_DISCRETE)
        return GPA_FAIL(
            type < GPA_SESSION_TYPES ? GPA_INCOMPATIBLE_SAMPLE_TYPES : GPA_INVALID_PARAMETER,
            "the sample type is %u, and only discrete counters, type 0, are offered", type);
    bool *is_enabled = calloc(context->listing.counters.count + 1, sizeof *is_enabled);
    gpa_session *session = is_enabled ? gpa_object_create(GPA_SESSION, sizeof *session) : NULL;
    if (!session) {
        free(is_enabled);
        return GPA_FAIL_MEMORY();
    }
    session->context = context;
    session->is_enabled = is_enabled;
    LL_PREPEND(context->sessions, session);
    *handle = session->object.handle;
    return GPA_OK;
}

static bool may_yet_run(const gpa_recording *recording)
{
    for (uint32_t pass = 0; recording->session && pass < gtally_plan_pass_count(recording->plan);
         pass++) {
        const gtally_status status = gtally_session_poll_pass(recording->session, pass, NULL);
        if (status == GTALLY_NOT_READY || status == GTALLY_ERROR_STATE)
            return true;
    }
    return false;
}

static void destroy_recording(const gpa_recording *recording)
{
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

/* Queries that a command buffer may yet use are kept until it has, or the context closes. */
static void forget_recording(gpa_session *session)
{
    gpa_context *context = session->context;
    gpa_recording *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = session->recording;
        LL_PREPEND(context->abandoned, kept);
    } else {
        destroy_recording(&session->recording);
    }
    sweep_abandoned(context, false);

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
    session->is_spoiled = false;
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
    if (!session->enabled.count)
        return GPA_FAIL(GPA_NO_COUNTERS_ENABLED, "enable a counter first");
    status = gpa_session_plan(session);
    if (status != GPA_OK)
        return status;

    const gpa_device *device = &session->context->device;
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = device->adapter,
                                          .plan = session->recording.plan,
                                          .device = device->vulkan.device,
                                          .device_info = &device->enabled};
    free(session->values);
    session->values = calloc(session->enabled.count, sizeof *session->values);
    if (!session->values)
        return GPA_FAIL_MEMORY();
    if (gtally_session_create(&params, &session->recording.session, GPA_ERROR) != GTALLY_OK)
        return GPA_FAILED;
    session->state = GPA_RUNNING;
    session->context->running = session;
    return GPA_OK;
}

gpa_status gpa_EndSession(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = check_no_other_runs(session);
    if (status != GPA_OK)
        return status;
    if (session->state != GPA_RUNNING)
        return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun, or has ended");
    const uint32_t pass_count = gtally_plan_pass_count(session->recording.plan);
    if (pass_count > 1 && session->begun_passes < pass_count)
        return GPA_FAIL(GPA_NOT_ENOUGH_PASSES, "the counters need %u passes; record each of them",
                        pass_count);
    const gtally_status ended = gtally_session_end(session->recording.session, GPA_ERROR);
    if (ended != GTALLY_OK)
        return ended == GTALLY_ERROR_STATE ? GPA_PASSES_DIFFER : GPA_FAILED;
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
