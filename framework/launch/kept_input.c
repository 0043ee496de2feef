#include "launch/kept_input.h"

#include "util/error.h"
#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* A piece fits in any empty pipe. */
enum { PIECE_BYTES = PIPE_BUF, COPY_BYTES = 64 << 10, FIRST_READ_POLL_MS = 2 };

struct gtally_kept_input {
    int source;
    bool is_socket;
    int kept; /* all that has been taken from the source */
    off_t kept_bytes;
    bool is_feeding;
    pthread_t feeder;
    int pipe[2];
    int stop;  /* an eventfd */
    int cause; /* the errno that ended feeding, or 0 */
};

gtally_status gtally_kept_input_create(int source, gtally_kept_input **input, gtally_error *error)
{
    *input = NULL;
    struct stat facts;
    if (fstat(source, &facts) != 0 || !(S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode)))
        return GTALLY_OK;
    gtally_scratch folder;
    const gtally_status status = gtally_scratch_create(&folder, error);
    if (status != GTALLY_OK)
        return status;
    char path[PATH_MAX + sizeof "/input"];
    snprintf(path, sizeof path, "%s/input", folder.path);
    const int kept = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const int cause = errno;
    gtally_scratch_remove(&folder);
    if (kept < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write %s: %s", path, strerror(cause));
    if (!(*input = calloc(1, sizeof **input))) {
        close(kept);
        return GTALLY_FAIL_MEMORY(error);
    }
    **input =
        (gtally_kept_input){.source = source, .is_socket = S_ISSOCK(facts.st_mode), .kept = kept};
    return GTALLY_OK;
}

void gtally_kept_input_destroy(gtally_kept_input *input)
{
    if (!input)
        return;
    gtally_kept_input_end(input, NULL);
    close(input->kept);
    free(input);
}

/* False once we are told to stop. A negative `descriptor` only waits for that, or the timeout. */
static bool await(const gtally_kept_input *input, int descriptor, short events, int timeout_ms)
{
    struct pollfd awaited[] = {{input->stop, POLLIN, 0}, {descriptor, events, 0}};
    TEMP_FAILURE_RETRY(poll(awaited, GTALLY_COUNT_OF(awaited), timeout_ms));
    return !awaited[0].revents;
}

/* Moves up to `most` bytes from the source to the file. False at its end, or on a failure. */
static bool take(gtally_kept_input *input, size_t most)
{
    char bytes[COPY_BYTES];
    const ssize_t count = TEMP_FAILURE_RETRY(read(input->source, bytes, most));
    if (count <= 0)
        return count < 0 && errno == EAGAIN;
    errno = ENOSPC;
    if (write(input->kept, bytes, (size_t)count) != count) {
        input->cause = errno;
        return false;
    }
    input->kept_bytes += count;
    return true;
}

/* Puts the start of the source in the pipe without taking it. Gives how much, or 0 at its end. */
static ssize_t lend(const gtally_kept_input *input)
{
    if (!input->is_socket)
        return tee(input->source, input->pipe[1], PIECE_BYTES, SPLICE_F_NONBLOCK);
    char bytes[PIECE_BYTES];
    const ssize_t count = recv(input->source, bytes, sizeof bytes, MSG_PEEK | MSG_DONTWAIT);
    return count > 0 ? write(input->pipe[1], bytes, (size_t)count) : count;
}

/* Takes the first piece once the program has read from it. False if it never does. */
static bool await_first_read(gtally_kept_input *input)
{
    ssize_t lent;
    do {
        if (!await(input, input->source, POLLIN, -1))
            return false;
    } while ((lent = lend(input)) < 0 && errno == EAGAIN);
    if (lent <= 0)
        return false;
    for (bool goes_on = true; goes_on;) {
        goes_on = await(input, -1, 0, FIRST_READ_POLL_MS);
        int unread = 0;
        if (ioctl(input->pipe[0], FIONREAD, &unread) == 0 && unread < lent)
            return take(input, (size_t)lent);
    }
    return false;
}

/* Gives how much of the file went into the pipe, from `offset`; or -1. */
static ssize_t give(gtally_kept_input *input, off_t offset)
{
    char bytes[COPY_BYTES];
    const ssize_t count = pread(input->kept, bytes, sizeof bytes, offset);
    const ssize_t given = count > 0 ? write(input->pipe[1], bytes, (size_t)count) : -1;
    if (given < 0 && errno != EAGAIN)
        input->cause = errno;
    return given < 0 && !input->cause ? 0 : given;
}

static void *feed(void *address)
{
    gtally_kept_input *input = address;
    off_t given = 0;
    bool goes_on = true;
    if (!input->kept_bytes) {
        goes_on = await_first_read(input);
        given = input->kept_bytes;
    }
    while (goes_on && await(input, input->pipe[1], POLLOUT, -1)) {
        if (given == input->kept_bytes) {
            goes_on = await(input, input->source, POLLIN, -1) && take(input, COPY_BYTES);
            continue;
        }
        const ssize_t count = give(input, given);
        goes_on = count >= 0;
        given += count;
    }
    close(input->pipe[1]);
    return NULL;
}

gtally_status gtally_kept_input_begin(gtally_kept_input *input, int *stream, gtally_error *error)
{
    const gtally_status status = gtally_kept_input_end(input, error);
    if (status != GTALLY_OK)
        return status;
    input->pipe[0] = input->pipe[1] = -1;
    input->stop = eventfd(0, EFD_CLOEXEC);
    const bool is_ready = input->stop >= 0 && pipe2(input->pipe, O_CLOEXEC) == 0 &&
                          fcntl(input->pipe[1], F_SETFL, O_NONBLOCK) == 0;
    const int cause = is_ready ? pthread_create(&input->feeder, NULL, feed, input) : errno;
    if (cause) {
        close(input->stop);
        close(input->pipe[0]);
        close(input->pipe[1]);
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "cannot pass the input on: %s",
                           strerror(cause));
    }
    input->is_feeding = true;
    *stream = input->pipe[0];
    return GTALLY_OK;
}

gtally_status gtally_kept_input_end(gtally_kept_input *input, gtally_error *error)
{
    if (input->is_feeding) {
        eventfd_write(input->stop, 1);
        pthread_join(input->feeder, NULL);
        close(input->stop);
        close(input->pipe[0]);
        input->is_feeding = false;
    }
    if (!input->cause)
        return GTALLY_OK;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_IO,
        "cannot keep the input for the program's next run: %s; set TMPDIR to a folder "
        "with room, or give it a file",
        strerror(input->cause));
}
