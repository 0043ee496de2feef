#include "records/replay_guide.h"

#include "records/environment.h"
#include "util/error.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The file is this, and then the counts of frame ends. */
typedef struct guide_header {
    char setup_end[128];
    char log_path[PATH_MAX];
    uint64_t frame_end_count;
} guide_header;

struct gtally_replay_guide {
    guide_header head;
    long log_offset; /* of the first line that has not been read whole */
    uint64_t admitted;
    uint32_t frame_ends[];
};

gtally_status gtally_replay_guide_write(const gtally_replay_guide_params *params, const char *path,
                                        gtally_error *error)
{
    const size_t count = params->frame_end_count;
    guide_header head = {.frame_end_count = count};
    if (params->setup_end) {
        snprintf(head.setup_end, sizeof head.setup_end, "%s", params->setup_end);
        snprintf(head.log_path, sizeof head.log_path, "%s", params->log_path);
    }
    FILE *file = fopen(path, "we");
    const bool written =
        file && fwrite(&head, sizeof head, 1, file) == 1 &&
        (!count || fwrite(params->frame_ends, sizeof *params->frame_ends, count, file) == count);
    if (!file || fclose(file) != 0 || !written)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write %s: %s; set TMPDIR to a folder with room", path,
                           strerror(errno));
    return GTALLY_OK;
}

static gtally_replay_guide *read_guide(FILE *file)
{
    guide_header head;
    if (fread(&head, sizeof head, 1, file) != 1 || head.frame_end_count > UINT32_MAX)
        return NULL;
    head.setup_end[sizeof head.setup_end - 1] = head.log_path[sizeof head.log_path - 1] = '\0';
    const size_t count = head.frame_end_count;
    gtally_replay_guide *guide = calloc(1, sizeof *guide + count * sizeof(uint32_t));
    if (guide && fread(guide->frame_ends, sizeof(uint32_t), count, file) == count) {
        guide->head = head;
        return guide;
    }
    free(guide);
    return NULL;
}

gtally_status gtally_replay_guide_load(gtally_replay_guide **guide, gtally_error *error)
{
    *guide = NULL;
    const char *path = secure_getenv(GTALLY_ENV_REPLAY);
    if (!path || !*path)
        return GTALLY_OK;
    FILE *file = fopen(path, "re");
    if (file) {
        *guide = read_guide(file);
        fclose(file);
    }
    return *guide ? GTALLY_OK
                  : GTALLY_FAIL(error, GTALLY_ERROR_IO,
                                GTALLY_ENV_REPLAY ": cannot read %s; only gputally should set this",
                                path);
}

static bool setup_has_ended(gtally_replay_guide *guide)
{
    FILE *log = fopen(guide->head.log_path, "re");
    if (!log)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    bool found = false;
    fseek(log, guide->log_offset, SEEK_SET);
    for (ssize_t length; !found && (length = getline(&line, &capacity, log)) > 0;) {
        found = strstr(line, guide->head.setup_end) != NULL;
        if (line[length - 1] == '\n')
            guide->log_offset += length;
    }
    free(line);
    fclose(log);
    return found;
}

static uint32_t frame_ends_at(const gtally_replay_guide *guide, uint64_t index)
{
    return index < guide->head.frame_end_count ? guide->frame_ends[index] : 0;
}

bool gtally_replay_guide_admit(gtally_replay_guide *guide, gtally_frame_ends *ends)
{
    if (ends)
        *ends = (gtally_frame_ends){0};
    if (!guide)
        return true;
    const bool is_first = guide->admitted == 0;
    if (is_first && guide->head.setup_end[0] && !setup_has_ended(guide))
        return false;
    guide->admitted++;
    if (ends)
        *ends = (gtally_frame_ends){is_first ? frame_ends_at(guide, 0) : 0,
                                    frame_ends_at(guide, guide->admitted)};
    return true;
}
