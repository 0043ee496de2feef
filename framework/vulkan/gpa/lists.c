/* Command lists and their samples. GPUPerfAPI's interface never says where in a command buffer a
 * call is, so each is taken to be inside a render pass, and that pass to have several views. */
#include "vulkan/gpa/objects.h"

#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

enum { FOUR_VIEWS = 0xf };

static gtally_session *host_session(const gpa_list *list)
{
    return list->session->recording.session;
}

static bool uses_queries(const gpa_session *session)
{
    return !session->context->listing.is_amds;
}

/* AMD's interface can save a secondary's results anywhere, and queries only after the last pass. */
static uint32_t flags_for(const gpa_session *session, uint32_t type)
{
    if (type == GPA_LIST_PRIMARY)
        return GTALLY_LIST_IN_RENDER_PASS;
    return GTALLY_LIST_SECONDARY |
           (uses_queries(session) ? GTALLY_LIST_IN_RENDER_PASS : GTALLY_LIST_REUSABLE);
}

gpa_status gpa_BeginCommandList(gpa_handle session_handle, uint32_t pass, void *commands,
                                uint32_t type, gpa_handle *handle)
{
    GPA_FIND_SESSION(session, session_handle);
    if (session->state != GPA_RUNNING)
        return GPA_FAIL(GPA_SESSION_NOT_STARTED, "the session has not begun, or has ended");
    const gpa_status status = gpa_check_discrete(session);
    if (status != GPA_OK)
        return status;
    if (type != GPA_LIST_PRIMARY && type != GPA_LIST_SECONDARY)
        return GPA_FAIL(GPA_INVALID_PARAMETER, "the type is %u; give 1, primary, or 2, secondary",
                        type);
    if (!commands || !handle)
        return GPA_FAIL_NULL();
    gpa_list *list = gpa_object_create(GPA_LIST, sizeof *list);
    if (!list)
        return GPA_FAIL_MEMORY();
    list->session = session;
    const gtally_list_params params = {.struct_size = sizeof params,
                                       .flags = flags_for(session, type),
                                       .commands = commands,
                                       .queue_family = session->context->device.queue_family,
                                       .pass = pass};
    if (gtally_session_begin_list(host_session(list), &params, &list->list, GPA_ERROR) !=
        GTALLY_OK) {
        gpa_object_destroy(&list->object);
        return GPA_FAILED;
    }
    LL_PREPEND(session->lists, list);
    session->begun_passes = MAX(session->begun_passes, pass + 1);
    *handle = list->object.handle;
    return GPA_OK;
}

gpa_status gpa_EndCommandList(gpa_handle handle)
{
    GPA_FIND_LIST(list, handle);
    if (gtally_session_end_list(host_session(list), list->list, GPA_ERROR) != GTALLY_OK)
        return list->has_ended ? GPA_LIST_ALREADY_ENDED : GPA_SAMPLE_NOT_ENDED;
    list->has_ended = true;
    return GPA_OK;
}

static gtally_sample_params sample_params(const gpa_list *list)
{
    return (gtally_sample_params){.struct_size = sizeof(gtally_sample_params),
                                  .view_mask = uses_queries(list->session) ? FOUR_VIEWS : 0};
}

static gpa_status status_of(gtally_status status)
{
    return status == GTALLY_OK                ? GPA_OK
           : status == GTALLY_ERROR_NOT_FOUND ? GPA_SAMPLE_NOT_FOUND
                                              : GPA_FAILED;
}

gpa_status gpa_BeginSample(uint32_t id, gpa_handle handle)
{
    GPA_FIND_LIST(list, handle);
    const gtally_sample_params params = sample_params(list);
    const gtally_status status =
        gtally_session_begin_sample(host_session(list), list->list, id, &params, GPA_ERROR);
    list->sample_count += status == GTALLY_OK;
    return status_of(status);
}

gpa_status gpa_ContinueSampleOnCommandList(uint32_t id, gpa_handle handle)
{
    GPA_FIND_LIST(list, handle);
    const gtally_sample_params params = sample_params(list);
    return status_of(
        gtally_session_continue_sample(host_session(list), list->list, id, &params, GPA_ERROR));
}

gpa_status gpa_EndSample(gpa_handle handle)
{
    GPA_FIND_LIST(list, handle);
    return status_of(gtally_session_end_sample(host_session(list), list->list, GPA_ERROR));
}

gpa_status gpa_CopySecondarySamples(gpa_handle secondary_handle, gpa_handle primary_handle,
                                    uint32_t count, const uint32_t *ids)
{
    GPA_FIND_LIST(secondary, secondary_handle);
    GPA_FIND_LIST(primary, primary_handle);
    if (count && !ids)
        return GPA_FAIL_NULL();
    if (secondary->was_copied && uses_queries(secondary->session)) {
        secondary->session->reused_queries = true;
        return GPA_FAIL(GPA_FAILED, "without VK_AMD_gpa_interface a secondary with samples can run "
                                    "only once; record one for each execution");
    }
    if (count != secondary->sample_count)
        return GPA_FAIL(GPA_FAILED, "the list has %u samples, and %u ids were given",
                        secondary->sample_count, count);
    uint64_t *wide_ids = calloc((size_t)count + 1, sizeof *wide_ids);
    if (!wide_ids)
        return GPA_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++)
        wide_ids[i] = ids[i];
    const gtally_status status = gtally_session_copy_secondary(
        host_session(primary), primary->list, secondary->list, wide_ids, count, GPA_ERROR);
    free(wide_ids);
    secondary->was_copied |= status == GTALLY_OK && count > 0;
    return status_of(status);
}
