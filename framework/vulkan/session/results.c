/* Ending a recording, learning that it has run, and working out its values. */
#include "core/plan/pieces.h"
#include "util/params.h"
#include "vulkan/session/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

enum { MAX_NAMED_IDS = 8 };

typedef struct id_names {
    uint32_t count;
    char text[(MAX_NAMED_IDS + 1) * sizeof ", 18446744073709551615"];
} id_names;

static void name_id(id_names *names, uint64_t id)
{
    char *end = names->text + strlen(names->text);
    const size_t room = sizeof names->text - (size_t)(end - names->text);
    if (names->count < MAX_NAMED_IDS)
        snprintf(end, room, "%s%" PRIu64, names->count ? ", " : "", id);
    else if (names->count == MAX_NAMED_IDS)
        snprintf(end, room, ", ...");
    names->count++;
}

gtally_status gtally_check_pass(const gtally_session *session, uint32_t pass, gtally_error *error)
{
    if (pass >= session->pass_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "there is no pass %u: the plan has %u, numbered from 0", pass,
                           session->pass_count);
    return GTALLY_OK;
}

gtally_status gtally_get_progress(gtally_session *session, uint32_t pass,
                                  gtally_pass_progress *progress, gtally_error *error)
{
    gtally_status status = GTALLY_CHECK_SIZED(progress, error);
    if (status == GTALLY_OK)
        status = gtally_check_pass(session, pass, error);
    if (status == GTALLY_OK) {
        const uint32_t struct_size = progress->struct_size;
        *progress = session->passes[pass].progress;
        progress->struct_size = struct_size;
    }
    return status;
}

static gtally_status check_recorded(const gtally_session_pass *pass, gtally_error *error)
{
    if (pass->progress.open_list_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "%u of pass %u's lists have not ended",
                           pass->progress.open_list_count, pass->set->pass);
    if (!pass->progress.open_sample_count)
        return GTALLY_OK;
    id_names open = {0};
    for (const gtally_sample *sample = pass->samples; sample; sample = sample->hh.next) {
        if (sample->open)
            name_id(&open, sample->id);
    }
    return GTALLY_FAIL(
        error, GTALLY_ERROR_STATE,
        "pass %u has samples that have not ended (%s); continue each on another list "
        "and end it there",
        pass->set->pass, open.text);
}

static gtally_status check_has_ids_of(const gtally_session_pass *pass,
                                      const gtally_session_pass *other, gtally_error *error)
{
    id_names lacking = {0};
    for (const gtally_sample *sample = other->samples; sample; sample = sample->hh.next) {
        const gtally_sample *twin = gtally_find_sample(pass, sample->id);
        if (!sample->original && (!twin || twin->original))
            name_id(&lacking, sample->id);
    }
    if (!lacking.count)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "pass %u lacks %u of pass %u's samples (%s)",
                       pass->set->pass, lacking.count, other->set->pass, lacking.text);
}

static gtally_status check_same_ids(const gtally_session_pass *first,
                                    const gtally_session_pass *later, gtally_error *error)
{
    gtally_error lost = {""};
    gtally_error gained = {""};
    const bool loses = check_has_ids_of(later, first, &lost) != GTALLY_OK;
    const bool gains = check_has_ids_of(first, later, &gained) != GTALLY_OK;
    if (!loses && !gains)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                       "%s%s%s; record the same samples in each of the plan's passes", lost.message,
                       loses && gains ? ", and " : "", gained.message);
}

gtally_status gtally_end_recording(gtally_session *session, gtally_error *error)
{
    if (session->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE, "the session has already ended");
    const gtally_session_pass *first = session->passes;
    for (uint32_t i = 0; i < session->pass_count; i++) {
        gtally_status status = check_recorded(&session->passes[i], error);
        if (status == GTALLY_OK && i > 0)
            status = check_same_ids(first, &session->passes[i], error);
        if (status != GTALLY_OK)
            return status;
    }
    if (!GTALLY_RESERVE(&session->ids, first->progress.sample_count))
        return GTALLY_FAIL_MEMORY(error);
    for (const gtally_sample *sample = first->samples; sample; sample = sample->hh.next) {
        if (!sample->original)
            session->ids.items[session->ids.count++] = sample->id;
    }
    session->ended = true;
    return GTALLY_OK;
}

static gtally_status check_ended(const gtally_session *session, gtally_error *error)
{
    if (!session->ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                           "the session has not ended; call gtally_session_end first");
    return GTALLY_OK;
}

static bool has_finished(gtally_session *session, gtally_list_state *list)
{
    const gtally_status status = gtally_cmd_queries_read(&list->queries, &list->primary->queries);
    session->device_lost |= status == GTALLY_ERROR_DEVICE_LOST;
    return status != GTALLY_NOT_READY;
}

/* With no `pass`, all of them. */
static gtally_status poll_lists(gtally_session *session, const gtally_session_pass *pass,
                                gtally_error *error)
{
    for (uint32_t i = 0; i < session->pass_count; i++)
        gtally_streamed_drain(&session->passes[i].streamed);
    bool has_rows = true;
    for (size_t i = 0; i < session->lists.count; i++) {
        gtally_list_state *list = session->lists.items[i];
        if (list->queries.params.secondary || (pass && list->pass != pass))
            continue;
        bool finished = has_finished(session, list);
        for (size_t copy = 0; finished && copy < list->copies.count; copy++)
            finished = has_finished(session, list->copies.items[copy]);
        if (!finished)
            return GTALLY_NOT_READY;
        has_rows &= gtally_streamed_has_passed(&list->pass->streamed, list->queries.ran.latest_ns);
    }
    if (session->device_lost)
        return GTALLY_FAIL(error, GTALLY_ERROR_DEVICE_LOST,
                           "the device was lost, so results that had not been fetched are missing");
    return has_rows ? GTALLY_OK : GTALLY_NOT_READY;
}

gtally_status gtally_poll_pass(gtally_session *session, uint32_t pass, gtally_error *error)
{
    gtally_status status = gtally_check_pass(session, pass, error);
    if (status == GTALLY_OK)
        status = check_recorded(&session->passes[pass], error);
    return status == GTALLY_OK ? poll_lists(session, &session->passes[pass], error) : status;
}

gtally_status gtally_poll_session(gtally_session *session, gtally_error *error)
{
    const gtally_status status = check_ended(session, error);
    return status == GTALLY_OK ? poll_lists(session, NULL, error) : status;
}

gtally_status gtally_get_ids(gtally_session *session, const uint64_t **ids, uint32_t *count,
                             gtally_error *error)
{
    if (!ids || !count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "`ids` or `count` is NULL");
    const gtally_status status = check_ended(session, error);
    if (status == GTALLY_OK) {
        *ids = session->ids.items;
        *count = (uint32_t)session->ids.count;
    }
    return status;
}

/* A list keeps the clock that first placed it, so a result reads the same each time. A clock that
 * is only estimated is set once, so lists keep their distances. */
static gtally_sample_span place_piece(gtally_list_state *list, const gtally_span *span)
{
    gtally_sample_span placed = {.pass = list->pass->set->pass};
    if (span->known && !list->clock.bits) {
        const uint32_t family = list->queries.family->index;
        gtally_gpu_clock *shared = &list->pass->clocks[family];
        if (!shared->bits || shared->alignment == GTALLY_ALIGNED)
            gtally_gpu_clock_align(shared, list->pass->set, family, span, list->queries.ran);
        list->clock = *shared;
    }
    placed.flags =
        gtally_place_span(&list->clock, list->queries.ran, span, &placed.start_ns, &placed.end_ns);
    return placed;
}

static gtally_sample_span join_spans(gtally_sample_span a, gtally_sample_span b)
{
    if (!a.flags || !b.flags)
        return (gtally_sample_span){0};
    a.flags |= b.flags;
    a.start_ns = MIN(a.start_ns, b.start_ns);
    a.end_ns = MAX(a.end_ns, b.end_ns);
    return a;
}

/* Fills in the pass's part of the session's row. False if a piece has not run yet. */
static bool gather(gtally_session *session, gtally_session_pass *pass, uint64_t id,
                   gtally_sample_span *whole)
{
    const gtally_sample *sample = gtally_find_sample(pass, id);
    double total_ns = 0;
    gtally_streamed_drain(&pass->streamed);
    for (const gtally_sample_piece *piece = &sample->first; piece; piece = piece->next) {
        if (!has_finished(session, piece->list))
            return false;
        gtally_span span;
        gtally_cmd_queries_decode(&piece->list->queries, &piece->range, session->piece_row, &span);
        const gtally_sample_span placed = place_piece(piece->list, &span);
        gtally_streamed_take(&pass->streamed, (gtally_time_bounds){placed.start_ns, placed.end_ns},
                             session->piece_row, session->quality + pass->set->first_column);
        gtally_add_piece(session->plan, pass->set->pass, session->row + pass->set->first_column,
                         &total_ns, session->piece_row, (double)(placed.end_ns - placed.start_ns));
        *whole = piece == &sample->first ? placed : join_spans(*whole, placed);
    }
    return true;
}

static gtally_status check_result(const gtally_session *session, uint64_t id,
                                  const gtally_value *values, uint32_t value_capacity,
                                  gtally_error *error)
{
    const uint32_t counter_count = gtally_plan_counter_count(session->plan);
    if (!values || value_capacity < counter_count)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "`values` needs room for the plan's %u counters", counter_count);
    const gtally_status status = check_ended(session, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_sample *sample = gtally_find_sample(session->passes, id);
    if (!sample)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "there is no sample %" PRIu64, id);
    if (sample->original)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "sample %" PRIu64 " is on a secondary list; ask for an id that "
                           "gtally_session_copy_secondary gave it",
                           id);
    return GTALLY_OK;
}

gtally_status gtally_get_result(gtally_session *session, uint64_t id, gtally_value *values,
                                uint32_t value_capacity, gtally_sample_span *span,
                                gtally_error *error)
{
    gtally_status status = span ? GTALLY_CHECK_SIZED(span, error) : GTALLY_OK;
    if (status == GTALLY_OK)
        status = check_result(session, id, values, value_capacity, error);
    if (status != GTALLY_OK)
        return status;

    gtally_sample_span first_known = {0};
    for (uint32_t i = 0; i < session->pass_count; i++) {
        gtally_sample_span in_pass = {0};
        if (!gather(session, &session->passes[i], id, &in_pass))
            return GTALLY_NOT_READY;
        if (!first_known.flags && in_pass.flags)
            first_known = in_pass;
    }
    gtally_evaluate(session->evaluator, session->row, session->quality, values);
    if (span) {
        first_known.struct_size = span->struct_size;
        *span = first_known;
    }
    return GTALLY_OK;
}
