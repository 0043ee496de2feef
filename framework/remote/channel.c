#include "remote/channel.h"

#include <endian.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* How long a peer may stall before the alarm is heeded: giving up costs the connection. */
enum { PATIENCE_MS = 1000 };

typedef struct header {
    uint32_t type;
    uint32_t number;
    uint32_t bytes;
} header;

static gtally_status await(const gtally_channel *channel, int descriptor, short event)
{
    struct pollfd peer = {.fd = descriptor, .events = event};
    struct pollfd alarm = {.fd = channel->alarm, .events = POLLIN};
    for (int ready; (ready = poll(&peer, 1, PATIENCE_MS)) <= 0;) {
        if (ready == 0 && poll(&alarm, 1, 0) > 0)
            return GTALLY_ERROR_CANCELLED;
    }
    return GTALLY_OK;
}

/* A host program must get no SIGPIPE, so its end is a socket. */
static ssize_t write_some(int descriptor, const char *bytes, size_t count)
{
    const ssize_t sent = send(descriptor, bytes, count, MSG_NOSIGNAL | MSG_DONTWAIT);
    return sent < 0 && errno == ENOTSOCK ? write(descriptor, bytes, count) : sent;
}

static gtally_status move_bytes(const gtally_channel *channel, char *bytes, size_t count, bool out)
{
    const int descriptor = out ? channel->output : channel->input;
    while (count) {
        const gtally_status status = await(channel, descriptor, out ? POLLOUT : POLLIN);
        if (status != GTALLY_OK)
            return status;
        const ssize_t moved =
            out ? write_some(descriptor, bytes, count) : read(descriptor, bytes, count);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (moved <= 0)
            return GTALLY_ERROR_IO;
        bytes += moved;
        count -= (size_t)moved;
    }
    return GTALLY_OK;
}

gtally_status gtally_channel_read(gtally_channel *channel, void *bytes, size_t count)
{
    return move_bytes(channel, bytes, count, false);
}

gtally_status gtally_channel_send(gtally_channel *channel, gtally_message message)
{
    header head = {htole32(message.type), htole32((uint32_t)message.number),
                   htole32((uint32_t)message.bytes)};
    const gtally_status status = move_bytes(channel, (char *)&head, sizeof head, true);
    return status == GTALLY_OK ? move_bytes(channel, (char *)message.body, message.bytes, true)
                               : status;
}

gtally_status gtally_channel_receive(gtally_channel *channel, gtally_message *message)
{
    if (!channel->buffer && !(channel->buffer = malloc(GTALLY_MOST_MESSAGE_BYTES + 1)))
        return GTALLY_ERROR_MEMORY;
    header head;
    const gtally_status status = gtally_channel_read(channel, &head, sizeof head);
    if (status != GTALLY_OK)
        return status;
    *message = (gtally_message){le32toh(head.type), (int32_t)le32toh(head.number), channel->buffer,
                                le32toh(head.bytes)};
    if (message->bytes > GTALLY_MOST_MESSAGE_BYTES || message->type > GTALLY_MESSAGE_ALIVE)
        return GTALLY_ERROR_INPUT;
    channel->buffer[message->bytes] = '\0';
    return gtally_channel_read(channel, channel->buffer, message->bytes);
}

void gtally_channel_release(gtally_channel *channel)
{
    free(channel->buffer);
    channel->buffer = NULL;
}
