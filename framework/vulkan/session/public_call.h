/* The checks, the lock and the log around a session's public calls. Any thread. */
#ifndef GTALLY_VULKAN_SESSION_PUBLIC_CALL_H
#define GTALLY_VULKAN_SESSION_PUBLIC_CALL_H

#include "vulkan/session/state.h"

/* Takes the session's lock, unless it is NULL or has been destroyed. Unlock it, and then leave. */
bool gtally_session_enter(gtally_session *session);
void gtally_session_leave(gtally_session *session);

/* Gives `status`. A failure is logged, and described in `error`, under the call's name. */
gtally_status gtally_session_report(const gtally_adapter *adapter, const char *call,
                                    gtally_status status, const gtally_error *problem,
                                    gtally_error *error);

/* The body of a public call. `step` runs under the lock, and describes a failure in `problem`. */
#define GTALLY_RETURN_LOCKED(step) \
    if (!gtally_session_enter(session)) \
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, \
                           "%s: the session is NULL or has been destroyed", __func__); \
    gtally_error problem; \
    problem.message[0] = '\0'; \
    const gtally_status status = (step); \
    pthread_mutex_unlock(&session->lock); \
    gtally_session_report(session->device.adapter, __func__, status, &problem, error); \
    gtally_session_leave(session); \
    return status

#endif
