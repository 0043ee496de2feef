/* A thread that makes calls into a plugin, so that its owner can give up on one that never returns.
 * The thread takes no signals. One owning thread at a time. */
#ifndef GTALLY_CORE_STREAM_CALL_THREAD_H
#define GTALLY_CORE_STREAM_CALL_THREAD_H

#include <gputally/abi/status.h>
#include <stdbool.h>

/* How long a plugin gets for a call that must not wait, and for one that may set up hardware. */
enum { GTALLY_PROMPT_CALL_LIMIT_S = 5, GTALLY_SLOW_CALL_LIMIT_S = 20 };

typedef struct gtally_call_thread gtally_call_thread;
typedef void gtally_call(void *user_data);

gtally_status gtally_call_thread_create(gtally_call_thread **thread, gtally_error *error);

/* Only once its call has returned. After giving up, leave it, and all that the call can reach. */
void gtally_call_thread_destroy(gtally_call_thread *thread);

/* The call before must have returned. */
void gtally_call_thread_begin(gtally_call_thread *thread, gtally_call *call, void *user_data);

/* True once the call has returned. Gives up when it has taken `limit_ns`; with 0 it only looks. */
bool gtally_call_thread_await(gtally_call_thread *thread, uint64_t limit_ns);

/* Both of those. */
bool gtally_call_thread_run(gtally_call_thread *thread, gtally_call *call, void *user_data,
                            uint32_t limit_s);

/* What the last call took, or has taken so far. Time that the process spent stopped is left out. */
uint64_t gtally_call_thread_spent_ns(const gtally_call_thread *thread);

#endif
