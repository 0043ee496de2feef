#include "util/io.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>

static ssize_t write_some(int descriptor, struct iovec *pieces, size_t count)
{
    const struct msghdr message = {.msg_iov = pieces, .msg_iovlen = count};
    const ssize_t sent = sendmsg(descriptor, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    return sent < 0 && errno == ENOTSOCK ? writev(descriptor, pieces, (int)count) : sent;
}

gtally_status gtally_io_transfer(int descriptor, gtally_io_direction direction,
                                 struct iovec *pieces, size_t count, uint64_t deadline_ns)
{
    const bool writes = direction == GTALLY_IO_WRITE;
    for (size_t done = 0;;) {
        for (; count && done >= pieces->iov_len; pieces++, count--) {
            done -= pieces->iov_len;
            pieces->iov_len = 0;
        }
        if (!count)
            return GTALLY_OK;
        *pieces = (struct iovec){(char *)pieces->iov_base + done, pieces->iov_len - done};
        if (!gtally_await_descriptor(descriptor, writes ? POLLOUT : POLLIN, deadline_ns))
            return GTALLY_ERROR_TIMEOUT;
        const ssize_t moved =
            writes ? write_some(descriptor, pieces, count) : readv(descriptor, pieces, (int)count);
        if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR))
            return GTALLY_ERROR_IO;
        done = moved > 0 ? moved : 0;
    }
}

bool gtally_await_descriptor(int descriptor, short events, uint64_t deadline_ns)
{
    for (;;) {
        const uint64_t now = gtally_monotonic_ns();
        const uint64_t left_ms = now < deadline_ns ? (deadline_ns - now) / GTALLY_NS_PER_MS + 1 : 0;
        struct pollfd watched = {descriptor, events, 0};
        const int ready = poll(&watched, 1, left_ms < INT_MAX ? (int)left_ms : INT_MAX);
        if (ready > 0)
            return true;
        if (!left_ms || (ready < 0 && errno != EINTR))
            return false;
    }
}

uint64_t gtally_deadline_after(uint32_t timeout_ms)
{
    return gtally_monotonic_ns() +
           (timeout_ms ? timeout_ms : GTALLY_DEFAULT_TIMEOUT_MS) * GTALLY_NS_PER_MS;
}
