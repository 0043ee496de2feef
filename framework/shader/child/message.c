#include "shader/child/message.h"

#include "util/io.h"

#include <stdlib.h>
#include <string.h>

typedef struct message_header {
    uint32_t part_count;
    uint32_t json_length;
    uint32_t lengths[GTALLY_MAX_PARTS];
} message_header;

gtally_status gtally_compiler_message_send(int socket, const gtally_compiler_message *message,
                                           uint64_t deadline_ns)
{
    char *text = message->json ? json_dumps(message->json, JSON_COMPACT) : NULL;
    if (!text)
        return GTALLY_ERROR_MEMORY;
    message_header head = {message->part_count, strlen(text), {0}};
    struct iovec pieces[GTALLY_MAX_PARTS + 2] = {{&head, sizeof head}, {text, head.json_length}};
    for (uint32_t i = 0; i < message->part_count; i++) {
        head.lengths[i] = message->parts[i].length;
        pieces[i + 2] = (struct iovec){(void *)message->parts[i].bytes, head.lengths[i]};
    }
    const gtally_status status =
        gtally_io_transfer(socket, GTALLY_IO_WRITE, pieces, head.part_count + 2, deadline_ns);
    free(text);
    return status;
}

static bool make_room(size_t length, gtally_part *part, struct iovec *piece)
{
    char *bytes = malloc(length + 1);
    *part = (gtally_part){bytes, length};
    *piece = (struct iovec){bytes, length};
    if (bytes)
        bytes[length] = '\0';
    return bytes;
}

gtally_status gtally_compiler_message_receive(int socket, gtally_compiler_message *message,
                                              uint64_t deadline_ns)
{
    *message = (gtally_compiler_message){0};
    message_header head = {0};
    gtally_status status = gtally_io_transfer(socket, GTALLY_IO_READ,
                                              &(struct iovec){&head, sizeof head}, 1, deadline_ns);
    if (status != GTALLY_OK)
        return status;
    if (head.part_count > GTALLY_MAX_PARTS)
        return GTALLY_ERROR_IO;
    gtally_part text = {0};
    struct iovec pieces[GTALLY_MAX_PARTS + 1];
    bool has_room = make_room(head.json_length, &text, &pieces[0]);
    for (uint32_t i = 0; i < head.part_count; i++)
        has_room &= make_room(head.lengths[i], &message->parts[i], &pieces[i + 1]);
    message->part_count = head.part_count;
    status = has_room ? gtally_io_transfer(socket, GTALLY_IO_READ, pieces, head.part_count + 1,
                                           deadline_ns)
                      : GTALLY_ERROR_MEMORY;
    if (status == GTALLY_OK && !(message->json = json_loadb(text.bytes, text.length, 0, NULL)))
        status = GTALLY_ERROR_IO;
    free((void *)text.bytes);
    if (status != GTALLY_OK)
        gtally_compiler_message_release(message);
    return status;
}

void gtally_compiler_message_release(gtally_compiler_message *message)
{
    json_decref(message->json);
    for (uint32_t i = 0; i < message->part_count; i++)
        free((void *)message->parts[i].bytes);
    *message = (gtally_compiler_message){0};
}
