/* The agent's requests that carry files. */
#include "remote/agent/state.h"
#include "util/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct local_path {
    char path[2 * PATH_MAX];
} local_path;

/* Makes the file's folder. */
static local_path place_of(const gtally_agent *agent, const char *name)
{
    local_path result;
    snprintf(result.path, sizeof result.path, "%s/%.*s", agent->scratch.path,
             (int)strcspn(name, "/"), name);
    mkdir(result.path, S_IRWXU);
    snprintf(result.path, sizeof result.path, "%s/%s", agent->scratch.path, name);
    return result;
}

static gtally_status refuse_write(const local_path *file, int cause, gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                       "the other machine cannot write %s: %s; give its TMPDIR room", file->path,
                       strerror(cause));
}

gtally_status gtally_agent_put(gtally_agent *agent, const gtally_message *request,
                               gtally_error *error)
{
    const local_path target = place_of(agent, request->body);
    if (access(target.path, F_OK) == 0)
        return GTALLY_OK;
    FILE *file = fopen(target.path, "we");
    if (!file)
        return refuse_write(&target, errno, error);
    gtally_agent_send(agent,
                      (gtally_message){.type = GTALLY_MESSAGE_DONE, .number = GTALLY_NOT_READY});

    int cause = 0;
    gtally_message next = {0};
    while (gtally_agent_receive(agent, &next) && next.type == GTALLY_MESSAGE_DATA) {
        if (!cause && fwrite(next.body, 1, next.bytes, file) != next.bytes)
            cause = errno;
    }
    if (fclose(file) != 0 && !cause)
        cause = errno;
    if (cause || next.number != GTALLY_OK)
        unlink(target.path);
    return cause ? refuse_write(&target, cause, error) : GTALLY_OK;
}

gtally_status gtally_agent_reserve(gtally_agent *agent, const gtally_message *request,
                                   gtally_error *error)
{
    const local_path target = place_of(agent, request->body);
    return unlink(target.path) == 0 || errno == ENOENT ? GTALLY_OK
                                                       : refuse_write(&target, errno, error);
}

gtally_status gtally_agent_get(gtally_agent *agent, const gtally_message *request,
                               gtally_error *error)
{
    const local_path source = place_of(agent, request->body);
    FILE *file = fopen(source.path, "re");
    if (!file)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "the command wrote no file");
    static char chunk[GTALLY_CHUNK_BYTES];
    for (size_t got; !agent->is_alone && (got = fread(chunk, 1, sizeof chunk, file));)
        gtally_agent_send(agent, (gtally_message){GTALLY_MESSAGE_DATA, 0, chunk, got});
    const gtally_status status =
        ferror(file) ? GTALLY_FAIL(error, GTALLY_ERROR_IO, "the other machine cannot read %s: %s",
                                   source.path, strerror(errno))
                     : GTALLY_OK;
    fclose(file);
    unlink(source.path);
    return status;
}
