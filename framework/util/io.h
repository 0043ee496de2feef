/* Whole reads and writes with a deadline, for messages to and from another process that may stall
 * or die. Deadlines are on gtally_monotonic_ns. Any thread. */
#ifndef GTALLY_UTIL_IO_H
#define GTALLY_UTIL_IO_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <sys/uio.h>

#define GTALLY_NO_DEADLINE UINT64_MAX

typedef enum gtally_io_direction { GTALLY_IO_READ, GTALLY_IO_WRITE } gtally_io_direction;

/* Fills or sends all of `pieces`, in as few calls as it can, since each may wake the other end.
 * GTALLY_ERROR_IO once that end is gone. `pieces` is left as what remains, so the same call goes on
 * after GTALLY_ERROR_TIMEOUT. Only to a socket does a write keep the deadline and raise no SIGPIPE,
 * so that is what a host program's end must be. */
gtally_status gtally_io_transfer(int descriptor, gtally_io_direction direction,
                                 struct iovec *pieces, size_t count, uint64_t deadline_ns);

/* False if `descriptor` is not ready for those poll events by then. */
bool gtally_await_descriptor(int descriptor, short events, uint64_t deadline_ns);

/* For a time limit as host programs give it, where 0 is the default. */
uint64_t gtally_deadline_after(uint32_t timeout_ms);
enum { GTALLY_DEFAULT_TIMEOUT_MS = 60000 };

#endif
