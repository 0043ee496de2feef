#include "remote/channel.h"

#include "util/io.h"

#include <endian.h>
#include <poll.h>
#include <stdlib.h>

/* How long a peer may stall before the alarm counts: giving up costs the connection. */
enum { PATIENCE_MS = 1000 };

typedef struct header {
    uint32_t type;
    uint32_t number;
    uint32_t bytes;
} header;

static gtally_status transfer(const gtally_channel *channel, gtally_io_direction direction,
                              struct iovec pieces[2])
{
    const int descriptor = direction == GTALLY_IO_WRITE ? channel->output : channel->input;
    for (;;) {
        const size_t left = pieces[0].iov_len + pieces[1].iov_len;
        const gtally_status status = gtally_io_transfer(descriptor, direction, pieces, 2,
                                                        gtally_deadline_after(PATIENCE_MS));
        if (status != GTALLY_ERROR_TIMEOUT)
            return status;
        const bool has_stalled = left == pieces[0].iov_len + pieces[1].iov_len;
        if (has_stalled && gtally_await_descriptor(channel->alarm, POLLIN, 0))
            return GTALLY_ERROR_CANCELLED;
    }
}

gtally_status gtally_channel_read(gtally_channel *channel, void *bytes, size_t count)
{
    return transfer(channel, GTALLY_IO_READ, (struct iovec[2]){{bytes, count}});
}

gtally_status gtally_channel_send(gtally_channel *channel, gtally_message message)
{
    header head = {htole32(message.type), htole32((uint32_t)message.number),
                   htole32((uint32_t)message.bytes)};
    return transfer(channel, GTALLY_IO_WRITE,
                    (struct iovec[]){{&head, sizeof head}, {(char *)message.body, message.bytes}});
}

gtally_status gtally_channel_receive(gtally_channel *channel, gtally_message *message)
{
    if (!channel->buffer && !(channel->buffer = malloc(GTALLY_MOST_MESSAGE_BYTES + 1)))
        return GTALLY_ERROR_MEMORY;
    header head;
    const gtally_status status = gtally_channel_read(channel, &head, sizeof head);
    if (status != GTALLY_OK)
        return status;
    if (le32toh(head.bytes) > GTALLY_MOST_MESSAGE_BYTES ||
        le32toh(head.type) >= GTALLY_MESSAGE_TYPES)
        return GTALLY_ERROR_INPUT;
    *message = (gtally_message){le32toh(head.type), (int32_t)le32toh(head.number), channel->buffer,
                                le32toh(head.bytes)};
    channel->buffer[message->bytes] = '\0';
    return gtally_channel_read(channel, channel->buffer, message->bytes);
}

void gtally_channel_release(gtally_channel *channel)
{
    free(channel->buffer);
    channel->buffer = NULL;
}
