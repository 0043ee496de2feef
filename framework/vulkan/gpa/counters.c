/* The calls that describe counters. */
#include "vulkan/gpa/objects.h"

static bool is_asked_of_context(gpa_handle owner)
{
    return gpa_this_call.version == GPA_VERSION_3 ||
           (gpa_this_call.version == GPA_VERSION_EITHER && gpa_object_peek(GPA_CONTEXT, owner));
}

/* Both give NULL, and the status to return, unless `answer` can be written. */
static const gpa_listing *find_listing(gpa_handle owner, const void *answer, gpa_status *status)
{
    const bool of_context = is_asked_of_context(owner);
    const void *object = gpa_object_find(of_context ? GPA_CONTEXT : GPA_SESSION, owner, status);
    if (object && !answer)
        *status = GPA_FAIL_NULL();
    if (!object || !answer)
        return NULL;
    return of_context ? &((const gpa_context *)object)->listing
                      : &((const gpa_session *)object)->context->listing;
}

static const gpa_counter *find_counter(gpa_handle owner, uint32_t index, const void *answer,
                                       gpa_status *status)
{
    const gpa_listing *listing = find_listing(owner, answer, status);
    if (!listing)
        return NULL;
    *status = gpa_listing_check_index(listing, index);
    return *status == GPA_OK ? &listing->counters.items[index] : NULL;
}

/* The body of a call that gives `value`, which may use `counter`. */
#define RETURN_ANSWER(answer, value) \
    gpa_status status; \
    const gpa_counter *counter = find_counter(owner, index, (answer), &status); \
    if (counter) \
        *(answer) = (value); \
    return status

gpa_status gpa_GetNumCounters(gpa_handle owner, uint32_t *count)
{
    gpa_status status;
    const gpa_listing *listing = find_listing(owner, count, &status);
    if (listing)
        *count = (uint32_t)listing->counters.count;
    return status;
}

gpa_status gpa_GetCounterIndex(gpa_handle owner, const char *name, uint32_t *index)
{
    gpa_status status;
    const gpa_listing *listing = find_listing(owner, index, &status);
    return listing ? gpa_listing_find(listing, name, index) : status;
}

gpa_status gpa_GetCounterName(gpa_handle owner, uint32_t index, const char **name)
{
    RETURN_ANSWER(name, counter->name);
}

gpa_status gpa_GetCounterGroup(gpa_handle owner, uint32_t index, const char **group)
{
    RETURN_ANSWER(group, counter->group);
}

gpa_status gpa_GetCounterDescription(gpa_handle owner, uint32_t index, const char **description)
{
    RETURN_ANSWER(description, counter->description);
}

gpa_status gpa_GetCounterDataType(gpa_handle owner, uint32_t index, uint32_t *type)
{
    RETURN_ANSWER(type, counter->type);
}

gpa_status gpa_GetCounterUsageType(gpa_handle owner, uint32_t index, uint32_t *usage)
{
    RETURN_ANSWER(usage, counter->usage);
}

static bool streams_in(const gpa_session *session, const gpa_counter *counter)
{
    if (!session || !(session->type & GPA_SESSION_STREAMING))
        return false;
    const gpa_device *device = &session->context->device;
    const gtally_plan_params params = {.struct_size = sizeof params, .counters = counter->selector};
    gtally_plan *plan = NULL;
    const bool streams = gtally_plan_create(device->catalog, &params, &plan, NULL) == GTALLY_OK &&
                         gtally_trace_check_plan(device->adapter, plan, NULL) == GTALLY_OK;
    gtally_plan_destroy(plan);
    return streams;
}

gpa_status gpa_GetCounterSampleType(gpa_handle owner, uint32_t index, uint32_t *type)
{
    enum { DISCRETE = 1, STREAMING = 2 };
    RETURN_ANSWER(type,
                  streams_in(gpa_object_peek(GPA_SESSION, owner), counter) ? STREAMING : DISCRETE);
}

gpa_status gpa_GetCounterUuid(gpa_handle owner, uint32_t index, void *uuid)
{
    gpa_status status;
    const gpa_counter *counter = find_counter(owner, index, uuid, &status);
    if (!counter)
        return status;
    gpa_uuid_4 narrow;
    memcpy(&narrow, counter->uuid, sizeof narrow);
    narrow.data_1 = be32toh(narrow.data_1);
    narrow.data_2 = be16toh(narrow.data_2);
    narrow.data_3 = be16toh(narrow.data_3);
    if (!is_asked_of_context(owner)) {
        *(gpa_uuid_4 *)uuid = narrow;
        return GPA_OK;
    }
    gpa_uuid_3 *wide = uuid;
    *wide = (gpa_uuid_3){narrow.data_1, narrow.data_2, narrow.data_3, {0}};
    memcpy(wide->data_4, narrow.data_4, sizeof wide->data_4);
    return GPA_OK;
}
