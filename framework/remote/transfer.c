#include "remote/transfer.h"

#include "util/error.h"
#include "util/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRESS_INTERVAL_NS GTALLY_NS_PER_S

typedef struct meter {
    const gtally_job *job;
    const char *verb;
    const char *path;
    uint64_t bytes;
    uint64_t told_ns;
} meter;

static void count(meter *self, size_t bytes)
{
    self->bytes += bytes;
    if (!self->job->progress || gtally_monotonic_ns() - self->told_ns < PROGRESS_INTERVAL_NS)
        return;
    char line[512];
    snprintf(line, sizeof line, "%s %.0f MB of %s", self->verb, (double)self->bytes / 1e6,
             self->path);
    self->job->progress(self->job->user_data, line);
    self->told_ns = gtally_monotonic_ns();
}

static gtally_message naming(gtally_message_type type, const char *name)
{
    return (gtally_message){type, 0, name, strlen(name)};
}

static gtally_status refuse_read(const char *path, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
}

static gtally_status send_chunks(gtally_connection *connection, int file, meter *progress,
                                 gtally_error *error)
{
    char *chunk = malloc(GTALLY_CHUNK_BYTES);
    gtally_status status = chunk ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (ssize_t got; status == GTALLY_OK &&
                      (got = TEMP_FAILURE_RETRY(read(file, chunk, GTALLY_CHUNK_BYTES)));) {
        if (got < 0) {
            status = refuse_read(progress->path, error);
        } else if (gtally_connection_take_alarm(connection)) {
            status = GTALLY_FAIL(error, GTALLY_ERROR_CANCELLED, "cancelled");
        } else {
            status = gtally_connection_send(
                connection, (gtally_message){GTALLY_MESSAGE_DATA, 0, chunk, (size_t)got}, error);
            count(progress, (size_t)got);
        }
    }
    free(chunk);
    return status;
}

static gtally_status send_file(gtally_connection *connection, int file, const char *name,
                               meter *progress, gtally_error *error)
{
    gtally_status status =
        gtally_connection_ask(connection, naming(GTALLY_MESSAGE_PUT, name), NULL, NULL, error);
    if (status != GTALLY_NOT_READY)
        return status;
    status = send_chunks(connection, file, progress, error);
    const gtally_status stored =
        gtally_connection_ask(connection, (gtally_message){GTALLY_MESSAGE_DONE, status, "", 0},
                              NULL, NULL, status == GTALLY_OK ? error : NULL);
    return status == GTALLY_OK ? stored : status;
}

gtally_status gtally_transfer_send(gtally_connection *connection, gtally_job *job, const char *path,
                                   const char **name, gtally_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return refuse_read(path, error);
    struct stat facts = {0};
    fstat(file, &facts);
    *name =
        gtally_arena_format(&job->arena, "%jx-%jx-%jx-%jx.%ld/%s", (uintmax_t)facts.st_dev,
                            (uintmax_t)facts.st_ino, (uintmax_t)facts.st_size,
                            (uintmax_t)facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec, basename(path));
    meter progress = {job, "sent", path, 0, gtally_monotonic_ns()};
    const gtally_status status =
        *name ? send_file(connection, file, *name, &progress, error) : GTALLY_FAIL_MEMORY(error);
    close(file);
    return status;
}

gtally_status gtally_transfer_reserve(gtally_connection *connection, gtally_job *job,
                                      const char *path, const char **name, gtally_error *error)
{
    *name = gtally_arena_format(&job->arena, "output/%s", basename(path));
    return *name ? gtally_connection_ask(connection, naming(GTALLY_MESSAGE_RESERVE, *name), NULL,
                                         NULL, error)
                 : GTALLY_FAIL_MEMORY(error);
}

typedef struct fetching {
    meter progress;
    FILE *file;
} fetching;

static void store(void *user_data, const gtally_message *data)
{
    fetching *self = user_data;
    fwrite(data->body, 1, data->bytes, self->file);
    count(&self->progress, data->bytes);
}

gtally_status gtally_transfer_fetch(gtally_connection *connection, gtally_job *job,
                                    const char *name, const char *path, bool failed,
                                    gtally_error *error)
{
    gtally_output_file file;
    gtally_status status = gtally_output_file_open(&file, path, error);
    fetching self = {{job, "fetched", path, 0, gtally_monotonic_ns()}, file.draft};
    if (status == GTALLY_OK)
        status = gtally_connection_ask(connection, naming(GTALLY_MESSAGE_GET, name), store, &self,
                                       error);
    if (status == GTALLY_OK && failed)
        status = gtally_output_file_spare(&file, GTALLY_SPARE_FAILED, error);
    if (status == GTALLY_OK)
        status = gtally_output_file_commit(&file, error);
    if (status == GTALLY_OK)
        memcpy(job->kept_path, file.name, sizeof job->kept_path);
    gtally_output_file_close(&file);
    return status == GTALLY_ERROR_NOT_FOUND ? GTALLY_OK : status;
}
