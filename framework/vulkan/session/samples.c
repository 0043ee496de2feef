/* Samples, and recording their pieces. */
#include "core/context/binding.h"
#include "util/params.h"
#include "vulkan/session/state.h"

#include <inttypes.h>
#include <stdlib.h>

gtally_sample *gtally_find_sample(const gtally_session_pass *pass, uint64_t id)
{
    gtally_sample *sample;
    HASH_FIND(hh, pass->samples, &id, sizeof id, sample);
    return sample;
}

static uint32_t *count_of(gtally_session_pass *pass, const gtally_sample *sample)
{
    return sample->original ? &pass->progress.secondary_sample_count : &pass->progress.sample_count;
}

gtally_status gtally_add_sample(gtally_list_state *list, uint64_t id, gtally_sample **added,
                                gtally_error *error)
{
    gtally_session_pass *pass = list->pass;
    if (gtally_find_sample(pass, id))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "pass %u already has a sample %" PRIu64 "; choose another id, or "
                           "continue that sample",
                           pass->set->pass, id);
    gtally_sample *sample = calloc(1, sizeof *sample);
    if (!sample)
        return GTALLY_FAIL_MEMORY(error);
    sample->id = id;
    sample->original = list->primary == list && list->queries.params.secondary;
    sample->first = (gtally_sample_piece){.list = list, .sample = sample};
    sample->last = &sample->first;
    HASH_ADD(hh, pass->samples, id, sizeof id, sample);
    if (!GTALLY_HASH_ADDED(sample)) {
        free(sample);
        return GTALLY_FAIL_MEMORY(error);
    }
    ++*count_of(pass, sample);
    *added = sample;
    return GTALLY_OK;
}

void gtally_remove_sample(gtally_session_pass *pass, gtally_sample *sample)
{
    while (sample->first.next) {
        gtally_sample_piece *piece = sample->first.next;
        sample->first.next = piece->next;
        free(piece);
    }
    --*count_of(pass, sample);
    HASH_DEL(pass->samples, sample);
    free(sample);
}

static void set_open(gtally_session_pass *pass, gtally_sample *sample, bool open)
{
    if (!sample->original)
        pass->progress.open_sample_count += (uint32_t)open - (uint32_t)sample->open;
    sample->open = open;
}

static void warn_once(gtally_session *session, gtally_missing reason)
{
    if (session->warned >> reason & 1)
        return;
    session->warned |= 1U << reason;
    const char *advice = gtally_cmd_queries_advice(reason);
    if (advice)
        gtally_log(gtally_adapter_context(session->device.adapter), GTALLY_LOG_WARNING,
                   "some samples will lack values: %s", advice);
}

static void open_piece(gtally_session *session, gtally_sample_piece *piece,
                       const gtally_sample_params *params)
{
    static const gtally_sample_params defaults = {.struct_size = sizeof defaults};
    gtally_list_state *list = piece->list;
    params = params ? params : &defaults;
    piece->range = gtally_cmd_queries_begin_range(
        &list->queries, params->flags & GTALLY_SAMPLE_OUTSIDE_RENDER_PASS,
        gtally_view_count(params->view_mask), params->work);
    list->open_piece = piece;
    set_open(list->pass, piece->sample, true);

    const gtally_sampler_mask lacking = list->queries.family->usable & ~piece->range.samplers;
    GTALLY_EACH_SAMPLER (i, lacking)
        warn_once(session, gtally_cmd_queries_why_left_out(&list->queries, &piece->range, i));
}

void gtally_close_piece(gtally_list_state *list)
{
    gtally_cmd_queries_end_range(&list->queries, &list->open_piece->range);
    list->open_piece = NULL;
}

static gtally_status find_idle_list(gtally_session *session, gtally_list handle,
                                    const gtally_sample_params *params, gtally_list_state **list,
                                    gtally_error *error)
{
    gtally_status status = params ? GTALLY_CHECK_SIZED(params, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = gtally_find_open_list(session, handle, list, error);
    if (status != GTALLY_OK)
        return status;
    if (params && (params->flags & ~(uint32_t)GTALLY_SAMPLE_OUTSIDE_RENDER_PASS))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the flags 0x%x are unknown",
                           params->flags & ~(uint32_t)GTALLY_SAMPLE_OUTSIDE_RENDER_PASS);
    const gtally_cmd_queries_params *queries = &(*list)->queries.params;
    if (params && params->flags &&
        (params->view_mask || (queries->secondary && queries->in_render_pass)))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "a sample with a view mask, or on a secondary for a render pass, is not "
                           "outside a render pass");
    if ((*list)->open_piece)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "sample %" PRIu64 " is still open on this list, and samples do not nest",
                           (*list)->open_piece->sample->id);
    return GTALLY_OK;
}

gtally_status gtally_begin_sample(gtally_session *session, gtally_list handle, uint64_t id,
                                  const gtally_sample_params *params, gtally_error *error)
{
    gtally_list_state *list;
    gtally_status status = find_idle_list(session, handle, params, &list, error);
    if (status != GTALLY_OK)
        return status;
    if (list->queries.params.secondary && !GTALLY_RESERVE(&list->originals, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_sample *sample;
    status = gtally_add_sample(list, id, &sample, error);
    if (status != GTALLY_OK)
        return status;
    open_piece(session, &sample->first, params);
    if (list->queries.params.secondary)
        list->originals.items[list->originals.count++] = sample->first.range;
    return GTALLY_OK;
}

gtally_status gtally_continue_sample(gtally_session *session, gtally_list handle, uint64_t id,
                                     const gtally_sample_params *params, gtally_error *error)
{
    gtally_list_state *list;
    const gtally_status status = find_idle_list(session, handle, params, &list, error);
    if (status != GTALLY_OK)
        return status;
    gtally_sample *sample = gtally_find_sample(list->pass, id);
    if (!sample)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "pass %u has no sample %" PRIu64,
                           list->pass->set->pass, id);
    if (list->queries.params.secondary || sample->original)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "a sample can be continued only from a primary list to a primary list");
    gtally_sample_piece *piece = calloc(1, sizeof *piece);
    if (!piece)
        return GTALLY_FAIL_MEMORY(error);
    *piece = (gtally_sample_piece){.list = list, .sample = sample};
    sample->last->next = piece;
    sample->last = piece;
    open_piece(session, piece, params);
    return GTALLY_OK;
}

gtally_status gtally_end_sample(gtally_session *session, gtally_list handle, gtally_error *error)
{
    gtally_list_state *list;
    const gtally_status status = gtally_find_open_list(session, handle, &list, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sample_piece *piece = list->open_piece;
    if (!piece)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "no sample is open on this list");
    if (piece == piece->sample->last)
        set_open(list->pass, piece->sample, false);
    gtally_close_piece(list);
    return GTALLY_OK;
}
