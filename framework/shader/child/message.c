#include "shader/child/message.h"

#include "shader/child/process.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct header {
    uint32_t part_count;
    uint32_t json_length;
    uint32_t lengths[GTALLY_MAX_PARTS];
} header;

static gtally_status transfer(int socket, bool sending, const void *bytes, size_t length,
                              uint64_t deadline_ns)
{
    for (char *next = (char *)bytes; length;) {
        const ssize_t moved = sending ? send(socket, next, length, MSG_DONTWAIT | MSG_NOSIGNAL)
                                      : recv(socket, next, length, MSG_DONTWAIT);
        if (moved > 0) {
            next += moved;
            length -= moved;
        } else if (moved == 0 || (errno != EAGAIN && errno != EINTR)) {
            return GTALLY_ERROR_IO;
        } else if (!gtally_await_descriptor(socket, sending ? POLLOUT : POLLIN, deadline_ns)) {
            return GTALLY_ERROR_TIMEOUT;
        }
    }
    return GTALLY_OK;
}

gtally_status gtally_message_send(int socket, const gtally_message *message, uint64_t deadline_ns)
{
    char *text = message->json ? json_dumps(message->json, JSON_COMPACT) : NULL;
    if (!text)
        return GTALLY_ERROR_MEMORY;
    header head = {message->part_count, strlen(text), {0}};
    for (uint32_t i = 0; i < message->part_count; i++)
        head.lengths[i] = message->parts[i].length;
    gtally_status status = transfer(socket, true, &head, sizeof head, deadline_ns);
    if (status == GTALLY_OK)
        status = transfer(socket, true, text, head.json_length, deadline_ns);
    for (uint32_t i = 0; i < message->part_count && status == GTALLY_OK; i++)
        status = transfer(socket, true, message->parts[i].bytes, head.lengths[i], deadline_ns);
    free(text);
    return status;
}

static gtally_status receive_part(int socket, size_t length, gtally_part *part,
                                  uint64_t deadline_ns)
{
    char *bytes = malloc(length + 1);
    *part = (gtally_part){bytes, length};
    if (!bytes)
        return GTALLY_ERROR_MEMORY;
    bytes[length] = '\0';
    return transfer(socket, false, bytes, length, deadline_ns);
}

gtally_status gtally_message_receive(int socket, gtally_message *message, uint64_t deadline_ns)
{
    *message = (gtally_message){0};
    header head = {0};
    gtally_part text = {0};
    gtally_status status = transfer(socket, false, &head, sizeof head, deadline_ns);
    if (status == GTALLY_OK && head.part_count > GTALLY_MAX_PARTS)
        status = GTALLY_ERROR_IO;
    if (status == GTALLY_OK)
        status = receive_part(socket, head.json_length, &text, deadline_ns);
    while (status == GTALLY_OK && message->part_count < head.part_count) {
        const uint32_t index = message->part_count++;
        status = receive_part(socket, head.lengths[index], &message->parts[index], deadline_ns);
    }
    if (status == GTALLY_OK && !(message->json = json_loadb(text.bytes, text.length, 0, NULL)))
        status = GTALLY_ERROR_IO;
    free((void *)text.bytes);
    if (status != GTALLY_OK)
        gtally_message_release(message);
    return status;
}

void gtally_message_release(gtally_message *message)
{
    json_decref(message->json);
    for (uint32_t i = 0; i < message->part_count; i++)
        free((void *)message->parts[i].bytes);
    *message = (gtally_message){0};
}
