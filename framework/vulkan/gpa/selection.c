/* The counters that a session has enabled, and their plan. */
#include "vulkan/gpa/objects.h"

#include <stdlib.h>

static gpa_status begin_change(gpa_session *session)
{
    if (session->state != GPA_CREATED)
        return GPA_FAIL(GPA_CANNOT_CHANGE_COUNTERS,
                        "the session has begun; choose other counters in a new session");
    gtally_plan_destroy(session->recording.plan);
    session->recording.plan = NULL;
    return GPA_OK;
}

static gpa_status enable(gpa_session *session, uint32_t index)
{
    if (session->is_enabled[index])
        return GPA_FAIL(GPA_ALREADY_ENABLED, "%s is enabled already",
                        session->context->listing.counters.items[index].name);
    if (!GTALLY_APPEND(&session->enabled, index))
        return GPA_FAIL_MEMORY();
    session->is_enabled[index] = true;
    return GPA_OK;
}

static gpa_status disable(gpa_session *session, uint32_t index)
{
    if (!session->is_enabled[index])
        return GPA_FAIL(GPA_NOT_ENABLED, "%s is not enabled",
                        session->context->listing.counters.items[index].name);
    uint32_t *place = session->enabled.items;
    while (*place != index)
        place++;
    const uint32_t *last = &session->enabled.items[--session->enabled.count];
    memmove(place, place + 1, (size_t)(last - place) * sizeof *place);
    session->is_enabled[index] = false;
    return GPA_OK;
}

typedef gpa_status (*change)(gpa_session *session, uint32_t index);

static gpa_status change_by_index(change make, gpa_handle handle, uint32_t index)
{
    GPA_FIND_SESSION(session, handle);
    gpa_status status = gpa_listing_check_index(&session->context->listing, index);
    if (status == GPA_OK)
        status = begin_change(session);
    return status == GPA_OK ? make(session, index) : status;
}

static gpa_status change_by_name(change make, gpa_handle handle, const char *name)
{
    GPA_FIND_SESSION(session, handle);
    uint32_t index;
    const gpa_status status = gpa_listing_find(&session->context->listing, name, &index);
    return status == GPA_OK ? change_by_index(make, handle, index) : status;
}

gpa_status gpa_EnableCounter(gpa_handle handle, uint32_t index)
{
    return change_by_index(enable, handle, index);
}

gpa_status gpa_DisableCounter(gpa_handle handle, uint32_t index)
{
    return change_by_index(disable, handle, index);
}

gpa_status gpa_EnableCounterByName(gpa_handle handle, const char *name)
{
    return change_by_name(enable, handle, name);
}

gpa_status gpa_DisableCounterByName(gpa_handle handle, const char *name)
{
    return change_by_name(disable, handle, name);
}

gpa_status gpa_DisableAllCounters(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    const gpa_status status = begin_change(session);
    while (status == GPA_OK && session->enabled.count)
        session->is_enabled[session->enabled.items[--session->enabled.count]] = false;
    return status;
}

/* It starts over, so that each counter's place in a result is its index. */
gpa_status gpa_EnableAllCounters(gpa_handle handle)
{
    GPA_FIND_SESSION(session, handle);
    gpa_status status = gpa_DisableAllCounters(handle);
    for (uint32_t i = 0; status == GPA_OK && i < session->context->listing.counters.count; i++)
        status = enable(session, i);
    return status;
}

gpa_status gpa_GetNumEnabledCounters(gpa_handle handle, uint32_t *count)
{
    GPA_FIND_SESSION(session, handle);
    if (!count)
        return GPA_FAIL_NULL();
    *count = (uint32_t)session->enabled.count;
    return GPA_OK;
}

gpa_status gpa_GetEnabledIndex(gpa_handle handle, uint32_t position, uint32_t *index)
{
    GPA_FIND_SESSION(session, handle);
    if (!index)
        return GPA_FAIL_NULL();
    if (position >= session->enabled.count)
        return GPA_FAIL(GPA_INDEX_OUT_OF_RANGE, "there is no position %u: %zu counters are enabled",
                        position, session->enabled.count);
    *index = session->enabled.items[position];
    return GPA_OK;
}

/* "No" is an answer, so it is not logged. */
gpa_status gpa_IsCounterEnabled(gpa_handle handle, uint32_t index)
{
    GPA_FIND_SESSION(session, handle);
    return index < session->context->listing.counters.count && session->is_enabled[index]
               ? GPA_OK
               : GPA_COUNTER_NOT_FOUND;
}

gpa_status gpa_session_plan(gpa_session *session)
{
    if (session->recording.plan)
        return GPA_OK;
    const gpa_counter *counters = session->context->listing.counters.items;
    size_t bytes = 1;
    for (size_t i = 0; i < session->enabled.count; i++)
        bytes += strlen(counters[session->enabled.items[i]].selector) + 1;
    char *names = calloc(bytes, 1);
    if (!names)
        return GPA_FAIL_MEMORY();
    char *end = names;
    for (size_t i = 0; i < session->enabled.count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), counters[session->enabled.items[i]].selector);

    const gtally_plan_params params = {.struct_size = sizeof params, .counters = names};
    const gpa_device *device = &session->context->device;
    gtally_plan *plan = NULL;
    gtally_status status = gtally_plan_create(device->catalog, &params, &plan, GPA_ERROR);
    free(names);
    if (status == GTALLY_OK && (session->type & GPA_SESSION_STREAMING))
        status = gtally_trace_check_plan(device->adapter, plan, GPA_ERROR);
    if (status != GTALLY_OK) {
        gtally_plan_destroy(plan);
        return GPA_FAILED;
    }
    session->recording.plan = plan;
    return GPA_OK;
}

gpa_status gpa_GetPassCount(gpa_handle handle, uint32_t *count)
{
    GPA_FIND_SESSION(session, handle);
    if (!count)
        return GPA_FAIL_NULL();
    const gpa_status status = session->enabled.count ? gpa_session_plan(session) : GPA_OK;
    if (status == GPA_OK && session->type != GPA_SESSION_DISCRETE)
        *count = 1;
    else if (status == GPA_OK)
        *count = session->enabled.count ? gtally_plan_pass_count(session->recording.plan) : 0;
    return status;
}
