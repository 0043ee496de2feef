/* The messages between an analysis and its agent, `gputally agent`, which does the work on the
 * machine that has the GPU. Each is a header and a body, in little-endian order.
 *
 * The agent starts with GTALLY_GREETING and a DONE that names its private folder. It then takes one
 * request at a time, and ends each with a DONE. When its input ends, it stops its work, restores
 * the power state, removes the folder and exits.
 *
 * A command that it runs gets a socket, and sends there what it has to say, which the agent passes
 * on. Its stdout and stderr are the measured program's too, so nothing is read into them. */
#ifndef GTALLY_REMOTE_CHANNEL_H
#define GTALLY_REMOTE_CHANNEL_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <stddef.h>

/* A line, which a login's own output may come before. */
#define GTALLY_GREETING_START "gputally agent, protocol "
#define GTALLY_GREETING GTALLY_GREETING_START "2\n"

/* The number of that socket's descriptor. */
#define GTALLY_ENV_MESSAGES "GPUTALLY_MESSAGE_DESCRIPTOR"

enum { GTALLY_MOST_MESSAGE_BYTES = 1 << 20, GTALLY_CHUNK_BYTES = 1 << 16 };

typedef enum gtally_message_type {
    /* Requests. A file's name is "FOLDER/NAME", inside the agent's folder. */
    GTALLY_MESSAGE_ADAPTERS = 1, /* answered by a DATA for each: its gtally_adapter_info */
    GTALLY_MESSAGE_STATES,       /* of adapter `number`; a DATA for each: two words */
    GTALLY_MESSAGE_POWER,        /* holds the named state of adapter `number`; with no name, none */
    GTALLY_MESSAGE_PUT,          /* a file's name; DATA and a DONE follow */
    GTALLY_MESSAGE_RESERVE,      /* the name of a file that a command is to write */
    GTALLY_MESSAGE_GET,          /* a file's name; answered by DATA, and the file is removed */
    GTALLY_MESSAGE_RUN,          /* gputally's arguments, as words; DONE has its exit status */
    GTALLY_MESSAGE_CANCEL,       /* ends a RUN; it has no answer of its own */

    GTALLY_MESSAGE_DATA,  /* during a RUN, `number` is the stream: 1 or 2 */
    GTALLY_MESSAGE_DONE,  /* `number` is a gtally_status, and the body an error's message */
    GTALLY_MESSAGE_ALIVE, /* from the agent at any time, so that a dead link shows */

    /* From the command of a RUN. The body is one line of text. */
    GTALLY_MESSAGE_LINE,   /* for people: progress, a note or an error */
    GTALLY_MESSAGE_KEPT,   /* the line that says where a failed command kept its output */
    GTALLY_MESSAGE_RESULT, /* at most one: `number` is its gtally_status, and the body the cause */

    GTALLY_MESSAGE_TYPES
} gtally_message_type;

/* Words each end with a NUL. */
typedef struct gtally_message {
    gtally_message_type type;
    int32_t number;
    const char *body; /* a received one has a NUL after it, and lasts until the next */
    size_t bytes;
} gtally_message;

typedef struct gtally_channel {
    int input;
    int output;
    int alarm; /* a descriptor that, once readable, breaks off a wait within a message; or -1 */
    char *buffer;
} gtally_channel;

/* GTALLY_ERROR_IO once the other end is gone, GTALLY_ERROR_CANCELLED for the alarm, and
 * GTALLY_ERROR_INPUT for what is no message. After any of them the channel is of no more use. */
gtally_status gtally_channel_send(gtally_channel *channel, gtally_message message);
gtally_status gtally_channel_receive(gtally_channel *channel, gtally_message *message);
gtally_status gtally_channel_read(gtally_channel *channel, void *bytes, size_t count);

/* Leaves the descriptors open. */
void gtally_channel_release(gtally_channel *channel);

#endif
