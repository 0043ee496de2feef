/* The public calls: making and destroying a session, and the checks, lock and log around the rest.
 */
#include "core/context/binding.h"
#include "util/params.h"
#include "vulkan/session/public_call.h"

#include <gputally/abi/helpers.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

/* Every session that exists, so that a stale handle is an error and not a crash. */
static pthread_mutex_t live_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t caller_left = PTHREAD_COND_INITIALIZER;
static gtally_session *live_sessions;

static atomic_uint last_serial;

static bool is_listed(const gtally_session *session)
{
    const gtally_session *live = live_sessions;
    while (live && live != session)
        live = live->next_live;
    return live != NULL;
}

bool gtally_session_enter(gtally_session *session)
{
    pthread_mutex_lock(&live_lock);
    const bool live = session && is_listed(session);
    if (live)
        session->callers++;
    pthread_mutex_unlock(&live_lock);
    if (live)
        pthread_mutex_lock(&session->lock);
    return live;
}

void gtally_session_leave(gtally_session *session)
{
    pthread_mutex_lock(&live_lock);
    if (--session->callers == 0)
        pthread_cond_broadcast(&caller_left);
    pthread_mutex_unlock(&live_lock);
}

static bool is_live(const gtally_session *session)
{
    pthread_mutex_lock(&live_lock);
    const bool live = is_listed(session);
    pthread_mutex_unlock(&live_lock);
    return live;
}

gtally_status gtally_session_report(const gtally_adapter *adapter, const char *call,
                                    gtally_status status, const gtally_error *problem,
                                    gtally_error *error)
{
    if (status >= GTALLY_OK)
        return status;
    if (adapter)
        gtally_log(gtally_adapter_context(adapter), GTALLY_LOG_ERROR, "%s: %s", call,
                   problem->message);
    return GTALLY_FAIL(error, status, "%s: %s", call, problem->message);
}

static gtally_status reset_session(gtally_session *session)
{
    for (uint32_t i = 0; i < session->pass_count; i++) {
        gtally_session_pass *pass = &session->passes[i];
        while (pass->samples)
            gtally_remove_sample(pass, pass->samples);
        pass->progress = (gtally_pass_progress){.struct_size = sizeof pass->progress};
        gtally_streamed_drain(&pass->streamed);
        gtally_streamed_forget(&pass->streamed, gtally_monotonic_ns());
        if (pass->clocks)
            memset(pass->clocks, 0, pass->set->family_count * sizeof *pass->clocks);
    }
    gtally_forget_lists(session);
    session->ids.count = 0;
    session->ended = false;
    session->serial = atomic_fetch_add(&last_serial, 1) + 1;
    return GTALLY_OK;
}

static void free_session(gtally_session *session)
{
    reset_session(session);
    for (uint32_t i = 0; i < session->pass_count; i++) {
        gtally_query_caches_close(session->passes[i].caches);
        gtally_streamed_close(&session->passes[i].streamed);
        free(session->passes[i].clocks);
    }
    gtally_evaluator_destroy(session->evaluator);
    pthread_mutex_destroy(&session->lock);
    free(session->lists.items);
    free(session->ids.items);
    free(session->passes);
    free(session->row);
    free(session->quality);
    free(session);
}

static gtally_status open_passes(gtally_session *session, const VkDeviceCreateInfo *enabled,
                                 gtally_error *error)
{
    const uint32_t pass_count = gtally_plan_pass_count(session->plan);
    const size_t column_count = gtally_plan_column_count(session->plan);
    session->passes = calloc(pass_count, sizeof *session->passes);
    session->row = calloc(2 * column_count + 1, sizeof *session->row);
    session->quality = calloc(column_count + 1, sizeof *session->quality);
    if (!session->passes || !session->row || !session->quality)
        return GTALLY_FAIL_MEMORY(error);
    session->piece_row = session->row + column_count;
    session->pass_count = pass_count;

    for (uint32_t i = 0; i < pass_count; i++) {
        gtally_session_pass *pass = &session->passes[i];
        gtally_status status = gtally_query_caches_open(&session->device, session->plan, i, enabled,
                                                        &pass->caches, error);
        if (status == GTALLY_OK)
            status = gtally_streamed_open(&pass->streamed, session->device.adapter, session->plan,
                                          i, error);
        if (status != GTALLY_OK)
            return status;
        pass->set = pass->caches->set;
        pass->clocks = calloc(pass->set->family_count, sizeof *pass->clocks);
        if (!pass->clocks)
            return GTALLY_FAIL_MEMORY(error);
    }
    return gtally_evaluator_create(session->plan, &session->evaluator, error);
}

static gtally_status create(const gtally_session_params *params, gtally_session **made,
                            gtally_error *error)
{
    if (!made || !params->adapter || !params->plan || !params->device)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "it needs an adapter, a plan, a device and a place for the session");
    if (!params->lock_queue != !params->unlock_queue)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "give both lock_queue and unlock_queue, or neither");
    gtally_session *session = calloc(1, sizeof *session);
    if (!session)
        return GTALLY_FAIL_MEMORY(error);
    pthread_mutex_init(&session->lock, NULL);
    session->plan = params->plan;
    session->lent = (gtally_lent_queue){params->queue, params->queue_family, params->lock_queue,
                                        params->unlock_queue, params->queue_user_data};
    gtally_status status =
        gtally_host_device_init(&session->device, params->adapter, params->device, error);
    if (status == GTALLY_OK && params->queue)
        status = gtally_host_device_check_family(&session->device, params->queue_family, error);
    if (status == GTALLY_OK)
        status = open_passes(session, params->device_info, error);
    if (status != GTALLY_OK) {
        free_session(session);
        return status;
    }
    reset_session(session);
    pthread_mutex_lock(&live_lock);
    LL_PREPEND2(live_sessions, session, next_live);
    pthread_mutex_unlock(&live_lock);
    *made = session;
    return GTALLY_OK;
}

gtally_status gtally_session_create(const gtally_session_params *params, gtally_session **session,
                                    gtally_error *error)
{
    gtally_error problem;
    const gtally_status status = GTALLY_CHECK_SIZED(params, &problem);
    if (status != GTALLY_OK)
        return gtally_session_report(NULL, __func__, status, &problem, error);
    return gtally_session_report(params->adapter, __func__, create(params, session, &problem),
                                 &problem, error);
}

void gtally_session_destroy(gtally_session *session)
{
    pthread_mutex_lock(&live_lock);
    const bool live = session && is_listed(session);
    if (live)
        LL_DELETE2(live_sessions, session, next_live);
    while (live && session->callers)
        pthread_cond_wait(&caller_left, &live_lock);
    pthread_mutex_unlock(&live_lock);
    if (live)
        free_session(session);
}

gtally_status gtally_session_reset(gtally_session *session, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(reset_session(session));
}

gtally_status gtally_session_begin_list(gtally_session *session, const gtally_list_params *params,
                                        gtally_list *list, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_begin_list(session, params, list, &problem));
}

gtally_status gtally_session_end_list(gtally_session *session, gtally_list list,
                                      gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_end_list(session, list, &problem));
}

gtally_status gtally_session_begin_sample(gtally_session *session, gtally_list list, uint64_t id,
                                          const gtally_sample_params *params, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_begin_sample(session, list, id, params, &problem));
}

gtally_status gtally_session_end_sample(gtally_session *session, gtally_list list,
                                        gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_end_sample(session, list, &problem));
}

gtally_status gtally_session_continue_sample(gtally_session *session, gtally_list list, uint64_t id,
                                             const gtally_sample_params *params,
                                             gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_continue_sample(session, list, id, params, &problem));
}

gtally_status gtally_session_copy_secondary(gtally_session *session, gtally_list primary,
                                            gtally_list secondary, const uint64_t *ids,
                                            uint32_t id_count, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(
        gtally_copy_secondary(session, primary, secondary, ids, id_count, &problem));
}

gtally_status gtally_session_prepare_secondary(gtally_session *session, gtally_list primary,
                                               gtally_list secondary, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_prepare_secondary(session, primary, secondary, &problem));
}

gtally_status gtally_session_pass_progress(gtally_session *session, uint32_t pass,
                                           gtally_pass_progress *progress, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_get_progress(session, pass, progress, &problem));
}

gtally_status gtally_session_end(gtally_session *session, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_end_recording(session, &problem));
}

gtally_status gtally_session_poll_pass(gtally_session *session, uint32_t pass, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_poll_pass(session, pass, &problem));
}

gtally_status gtally_session_poll(gtally_session *session, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_poll_session(session, &problem));
}

/* The host cannot block on an event, so this sleeps between polls, with the lock released. */
static gtally_status poll_until(gtally_session *session, uint64_t timeout_ns, gtally_error *error)
{
    enum { FIRST_PAUSE_NS = 20000, LONGEST_PAUSE_NS = 1000000 };
    const uint64_t start_ns = gtally_monotonic_ns();
    for (uint64_t pause_ns = FIRST_PAUSE_NS;; pause_ns = MIN(2 * pause_ns, LONGEST_PAUSE_NS)) {
        const uint64_t waited_ns = gtally_monotonic_ns() - start_ns;
        const gtally_status status = gtally_poll_session(session, error);
        if (status != GTALLY_NOT_READY)
            return status;
        if (!is_live(session))
            return GTALLY_FAIL(error, GTALLY_ERROR_CANCELLED, "the session has been destroyed");
        if (waited_ns >= timeout_ns)
            return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT,
                               "the GPU has not finished; check that every primary command buffer "
                               "with a list was submitted, or wait longer");
        const struct timespec pause = {.tv_nsec = (long)MIN(pause_ns, timeout_ns - waited_ns)};
        pthread_mutex_unlock(&session->lock);
        nanosleep(&pause, NULL);
        pthread_mutex_lock(&session->lock);
    }
}

gtally_status gtally_session_wait(gtally_session *session, uint64_t timeout_ns, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(poll_until(session, timeout_ns, &problem));
}

gtally_status gtally_session_sample_ids(gtally_session *session, const uint64_t **ids,
                                        uint32_t *count, gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_get_ids(session, ids, count, &problem));
}

gtally_status gtally_session_result(gtally_session *session, uint64_t id, gtally_value *values,
                                    uint32_t value_capacity, gtally_sample_span *span,
                                    gtally_error *error)
{
    GTALLY_RETURN_LOCKED(gtally_get_result(session, id, values, value_capacity, span, &problem));
}
