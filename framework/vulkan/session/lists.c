/* Lists, and the executions of secondary ones. */
#include "util/params.h"
#include "vulkan/session/state.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DEFAULT_RESERVED_SAMPLES = 512,
    MAX_RESERVED_SAMPLES = 1 << 20,
    SLOTS_PER_SAMPLE = 2, /* its own, and the empty one that starts its chain */
    KNOWN_FLAGS = GTALLY_LIST_SECONDARY | GTALLY_LIST_IN_RENDER_PASS | GTALLY_LIST_REUSABLE
};

static gtally_status find_list(gtally_session *session, gtally_list handle,
                               gtally_list_state **list, gtally_error *error)
{
    const uint32_t index = (uint32_t)handle - 1;
    if (handle >> 32 != session->serial || index >= session->lists.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the list is not one that this session has begun since its last reset");
    *list = session->lists.items[index];
    return GTALLY_OK;
}

gtally_status gtally_find_open_list(gtally_session *session, gtally_list handle,
                                    gtally_list_state **list, gtally_error *error)
{
    const gtally_status status = find_list(session, handle, list, error);
    if (status == GTALLY_OK && (*list)->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the list has already ended");
    return status;
}

static void free_list(gtally_list_state *list)
{
    gtally_cmd_queries_fini(&list->queries);
    free(list->originals.items);
    free(list->copies.items);
    free(list->unsaved.items);
    free(list);
}

void gtally_forget_lists(gtally_session *session)
{
    for (size_t i = 0; i < session->lists.count; i++) {
        gtally_list_state *list = session->lists.items[i];
        while (list->copies.count)
            free_list(list->copies.items[--list->copies.count]);
    }
    while (session->lists.count)
        free_list(session->lists.items[--session->lists.count]);
}

static gtally_status check_list_params(const gtally_session *session,
                                       const gtally_list_params *params, gtally_error *error)
{
    gtally_status status = GTALLY_CHECK_SIZED(params, error);
    if (status != GTALLY_OK)
        return status;
    if (!params->commands)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the command buffer is NULL");
    if (params->flags & ~(uint32_t)KNOWN_FLAGS)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the flags 0x%x are unknown",
                           params->flags & ~(uint32_t)KNOWN_FLAGS);
    if ((params->flags & GTALLY_LIST_REUSABLE) && !(params->flags & GTALLY_LIST_SECONDARY))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "only a secondary can be reusable; record a primary again for each run");
    if (params->reserved_samples > MAX_RESERVED_SAMPLES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                           "a list can reserve at most %d samples; for more, enable hostQueryReset",
                           MAX_RESERVED_SAMPLES);
    status = gtally_check_pass(session, params->pass, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_host_device_check_family(&session->device, params->queue_family, error);
}

gtally_status gtally_begin_list(gtally_session *session, const gtally_list_params *params,
                                gtally_list *handle, gtally_error *error)
{
    gtally_status status = check_list_params(session, params, error);
    if (status != GTALLY_OK)
        return status;
    if (!handle)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "`list` is NULL");
    if (session->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "the session has ended; reset it to record again");

    gtally_list_state *list = GTALLY_RESERVE(&session->lists, 1) ? calloc(1, sizeof *list) : NULL;
    if (!list)
        return GTALLY_FAIL_MEMORY(error);
    list->pass = &session->passes[params->pass];
    list->primary = list;
    gtally_streamed_drain(&list->pass->streamed);
    list->ready = !(params->flags & GTALLY_LIST_REUSABLE);
    const gtally_cmd_queries_params queries = {
        .cache = &list->pass->caches[params->queue_family],
        .lent = session->lent.queue ? &session->lent : NULL,
        .commands = params->commands,
        .reserved_slots = SLOTS_PER_SAMPLE * (params->reserved_samples ? params->reserved_samples
                                                                       : DEFAULT_RESERVED_SAMPLES),
        .secondary = params->flags & GTALLY_LIST_SECONDARY,
        .in_render_pass = params->flags & GTALLY_LIST_IN_RENDER_PASS,
        .reusable = params->flags & GTALLY_LIST_REUSABLE,
    };
    status = gtally_cmd_queries_open(&list->queries, &queries, error);
    if (status != GTALLY_OK) {
        free_list(list);
        return status;
    }
    session->lists.items[session->lists.count++] = list;
    list->pass->progress.list_count++;
    list->pass->progress.open_list_count++;
    *handle = (uint64_t)session->serial << 32 | session->lists.count;
    return GTALLY_OK;
}

static void save_copies(gtally_list_state *primary)
{
    for (size_t i = 0; i < primary->unsaved.count; i++)
        gtally_cmd_queries_cmd_save_results(&primary->unsaved.items[i]->queries,
                                            primary->queries.params.commands);
    primary->unsaved.count = 0;
}

gtally_status gtally_end_list(gtally_session *session, gtally_list handle, gtally_error *error)
{
    gtally_list_state *list;
    const gtally_status status = gtally_find_open_list(session, handle, &list, error);
    if (status != GTALLY_OK)
        return status;
    if (list->open_piece && list->queries.params.secondary)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "sample %" PRIu64 " is open, and cannot be continued from a secondary; "
                           "end it first",
                           list->open_piece->sample->id);
    if (list->open_piece)
        gtally_close_piece(list);
    save_copies(list);
    gtally_cmd_queries_close(&list->queries);
    list->ended = true;
    list->pass->progress.open_list_count--;
    return GTALLY_OK;
}

static gtally_status find_pair(gtally_session *session, gtally_list primary_handle,
                               gtally_list secondary_handle, gtally_list_state **primary,
                               gtally_list_state **secondary, gtally_error *error)
{
    gtally_status status = gtally_find_open_list(session, primary_handle, primary, error);
    if (status == GTALLY_OK)
        status = find_list(session, secondary_handle, secondary, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_cmd_queries_params *outer = &(*primary)->queries.params;
    const gtally_cmd_queries_params *inner = &(*secondary)->queries.params;
    if (outer->secondary || !inner->secondary)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "give a primary list first, and then a secondary");
    if (outer->cache != inner->cache)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the lists must be of one pass and one queue family");
    if (!(*secondary)->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the secondary list has not ended");
    if ((*primary)->open_piece)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "sample %" PRIu64 " is open on the primary; end it first",
                           (*primary)->open_piece->sample->id);
    return GTALLY_OK;
}

static void remove_samples(gtally_session_pass *pass, const uint64_t *ids, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        gtally_remove_sample(pass, gtally_find_sample(pass, ids[i]));
}

/* Gives the copy its samples and blocks, or leaves everything as it was. */
static gtally_status fill_copy(gtally_list_state *copy, gtally_list_state *secondary,
                               const uint64_t *ids, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    uint32_t added = 0;
    while (status == GTALLY_OK && added < secondary->originals.count) {
        gtally_sample *sample;
        status = gtally_add_sample(copy, ids[added], &sample, error);
        if (status == GTALLY_OK)
            sample->first.range = secondary->originals.items[added++];
    }
    if (status == GTALLY_OK)
        status = gtally_cmd_queries_open_copy(&copy->queries, &secondary->queries, error);
    if (status != GTALLY_OK)
        remove_samples(copy->pass, ids, added);
    return status;
}

static gtally_status check_execution(const gtally_list_state *secondary, const uint64_t *ids,
                                     uint32_t id_count, gtally_error *error)
{
    if (id_count != secondary->originals.count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "the secondary has %zu samples, and %u ids were given",
                           secondary->originals.count, id_count);
    if (id_count && !ids)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "`ids` is NULL");
    if (secondary->queries.params.in_render_pass && !secondary->ready)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "the secondary's queries were not reset for this execution; make it "
                           "GTALLY_LIST_REUSABLE, and call gtally_session_prepare_secondary before "
                           "each render pass that executes it");
    return GTALLY_OK;
}

gtally_status gtally_copy_secondary(gtally_session *session, gtally_list primary_handle,
                                    gtally_list secondary_handle, const uint64_t *ids,
                                    uint32_t id_count, gtally_error *error)
{
    gtally_list_state *primary;
    gtally_list_state *secondary;
    gtally_status status =
        find_pair(session, primary_handle, secondary_handle, &primary, &secondary, error);
    if (status == GTALLY_OK)
        status = check_execution(secondary, ids, id_count, error);
    if (status != GTALLY_OK)
        return status;

    const bool room = GTALLY_RESERVE(&primary->copies, 1) && GTALLY_RESERVE(&primary->unsaved, 1);
    gtally_list_state *copy = room ? calloc(1, sizeof *copy) : NULL;
    if (!copy)
        return GTALLY_FAIL_MEMORY(error);
    copy->pass = primary->pass;
    copy->primary = primary;
    status = fill_copy(copy, secondary, ids, error);
    if (status != GTALLY_OK) {
        free_list(copy);
        return status;
    }
    primary->copies.items[primary->copies.count++] = copy;
    if (secondary->queries.params.in_render_pass) {
        primary->unsaved.items[primary->unsaved.count++] = copy;
        secondary->ready = false;
    } else {
        gtally_cmd_queries_cmd_save_results(&copy->queries, primary->queries.params.commands);
        gtally_cmd_queries_cmd_reset(&secondary->queries, primary->queries.params.commands);
    }
    return GTALLY_OK;
}

gtally_status gtally_prepare_secondary(gtally_session *session, gtally_list primary_handle,
                                       gtally_list secondary_handle, gtally_error *error)
{
    gtally_list_state *primary;
    gtally_list_state *secondary;
    const gtally_status status =
        find_pair(session, primary_handle, secondary_handle, &primary, &secondary, error);
    if (status != GTALLY_OK)
        return status;
    if (!secondary->queries.params.reusable || !secondary->queries.params.in_render_pass)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_ARGUMENT,
            "only a list with GTALLY_LIST_REUSABLE and GTALLY_LIST_IN_RENDER_PASS is "
            "prepared");
    save_copies(primary);
    gtally_cmd_queries_cmd_reset(&secondary->queries, primary->queries.params.commands);
    secondary->ready = true;
    return GTALLY_OK;
}
