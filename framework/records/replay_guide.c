#include "records/replay_guide.h"

#include "records/environment.h"
#include "records/replayer_hooks/hooks.h"
#include "util/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The file is this, the polls' values, and then the counts of frame ends. */
typedef struct guide_header {
    char setup_end[128];
    char log_path[PATH_MAX];
    char hooks_path[PATH_MAX];
    uint64_t poll_count;
    uint64_t frame_end_count;
} guide_header;

struct gtally_replay_guide {
    guide_header head;
    const gtally_replayer_hooks *hooks;
    long log_offset; /* of the first line that has not been read whole */
    uint64_t admitted;
    uint64_t polled;
    const uint32_t *frame_ends;
    uint64_t polls[];
};

static bool write_items(FILE *file, const void *items, size_t item_bytes, size_t count)
{
    return !count || fwrite(items, item_bytes, count, file) == count;
}

gtally_status gtally_replay_guide_write(const gtally_replay_guide_params *params, const char *path,
                                        gtally_error *error)
{
    guide_header head = {.poll_count = params->poll_count,
                         .frame_end_count = params->frame_end_count};
    snprintf(head.hooks_path, sizeof head.hooks_path, "%s", params->hooks_path);
    if (params->setup_end) {
        snprintf(head.setup_end, sizeof head.setup_end, "%s", params->setup_end);
        snprintf(head.log_path, sizeof head.log_path, "%s", params->log_path);
    }
    FILE *file = fopen(path, "we");
    const bool written =
        file && write_items(file, &head, sizeof head, 1) &&
        write_items(file, params->polls, sizeof *params->polls, params->poll_count) &&
        write_items(file, params->frame_ends, sizeof *params->frame_ends, params->frame_end_count);
    if (!file || fclose(file) != 0 || !written)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write %s: %s; set TMPDIR to a folder with room", path,
                           strerror(errno));
    return GTALLY_OK;
}

static gtally_replay_guide *read_guide(FILE *file)
{
    enum { MOST_ITEMS = 1 << 28 }; /* so that their bytes fit 32 bits */
    guide_header head;
    if (fread(&head, sizeof head, 1, file) != 1 || head.poll_count > MOST_ITEMS ||
        head.frame_end_count > MOST_ITEMS)
        return NULL;
    head.setup_end[sizeof head.setup_end - 1] = '\0';
    head.log_path[PATH_MAX - 1] = head.hooks_path[PATH_MAX - 1] = '\0';
    const size_t bytes =
        (size_t)(head.poll_count * sizeof(uint64_t) + head.frame_end_count * sizeof(uint32_t));
    gtally_replay_guide *guide = calloc(1, sizeof *guide + bytes);
    if (guide && fread(guide->polls, 1, bytes, file) == bytes) {
        guide->head = head;
        guide->frame_ends = (const uint32_t *)(guide->polls + head.poll_count);
        return guide;
    }
    free(guide);
    return NULL;
}

static gtally_replay_guide *loaded;
static gtally_error load_failure;

static void load_once(void)
{
    const char *path = secure_getenv(GTALLY_ENV_REPLAY);
    if (!path || !*path)
        return;
    FILE *file = fopen(path, "re");
    gtally_replay_guide *guide = file ? read_guide(file) : NULL;
    if (file)
        fclose(file);
    if (!guide) {
        gtally_error_format(&load_failure,
                            GTALLY_ENV_REPLAY ": cannot read %s; only gputally should set this",
                            path);
        return;
    }
    void *module = dlopen(guide->head.hooks_path, RTLD_NOW | RTLD_LOCAL);
    guide->hooks = module ? dlsym(module, GTALLY_REPLAYER_HOOKS_SYMBOL) : NULL;
    if (guide->hooks) {
        loaded = guide;
    } else {
        gtally_error_format(&load_failure, "%s; install gputally again", dlerror());
        free(guide);
    }
}

gtally_status gtally_replay_guide_load(gtally_replay_guide **guide, gtally_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    *guide = loaded;
    return load_failure.message[0] ? GTALLY_FAIL(error, GTALLY_ERROR_IO, "%s", load_failure.message)
                                   : GTALLY_OK;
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
    if (guide->hooks->is_own_submit())
        return false;
    const bool is_first = guide->admitted == 0;
    if (is_first && guide->head.setup_end[0] && !setup_has_ended(guide))
        return false;
    guide->admitted++;
    if (ends)
        *ends = (gtally_frame_ends){is_first ? frame_ends_at(guide, 0) : 0,
                                    frame_ends_at(guide, guide->admitted)};
    return true;
}

bool gtally_replay_guide_is_own_command(const gtally_replay_guide *guide)
{
    return guide && guide->hooks->is_own_command();
}

uint64_t gtally_replay_guide_next_poll(gtally_replay_guide *guide)
{
    return !guide->hooks->is_own_command() && guide->polled < guide->head.poll_count
               ? guide->polls[guide->polled++]
               : 0;
}
