/* What a layer cannot see for itself in a replayer: which work is the replayer's own, where frames
 * end when nothing is presented, and what the program saw when it polled a semaphore. The command
 * writes it, and GPUTALLY_REPLAY names it. */
#ifndef GTALLY_RECORDS_REPLAY_GUIDE_H
#define GTALLY_RECORDS_REPLAY_GUIDE_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct gtally_replay_guide_params {
    /* Submits are the replayer's own until this text is in that file. NULL: none is. */
    const char *setup_end;
    const char *log_path;
    /* How many frames end before the program's first submit, and then after each. */
    const uint32_t *frame_ends;
    size_t frame_end_count;
    const uint64_t *polls; /* what each vkGetSemaphoreCounterValue gave, or 0 if that is unknown */
    size_t poll_count;
    const char *hooks_path; /* of the module of replayer_hooks/hooks.h */
} gtally_replay_guide_params;

gtally_status gtally_replay_guide_write(const gtally_replay_guide_params *params, const char *path,
                                        gtally_error *error);

/* For one thread at a time: a replayer submits from one. It lasts as long as the process. */
typedef struct gtally_replay_guide gtally_replay_guide;

/* The one that the environment names, or NULL with GTALLY_OK if it names none. Each call gives the
 * same one, and may come from any thread. `error` may be NULL. */
gtally_status gtally_replay_guide_load(gtally_replay_guide **guide, gtally_error *error);

typedef struct gtally_frame_ends {
    uint32_t before;
    uint32_t after;
} gtally_frame_ends;

/* Call it once at the start of each submit call. False if that is the replayer's own. A NULL guide
 * admits all. `ends` may be NULL. */
bool gtally_replay_guide_admit(gtally_replay_guide *guide, gtally_frame_ends *ends);

/* Whether the command being recorded is one that the replayer adds. False for a NULL guide. */
bool gtally_replay_guide_is_own_command(const gtally_replay_guide *guide);

/* Call it once for each vkGetSemaphoreCounterValue. The value that the program saw, or 0. */
uint64_t gtally_replay_guide_next_poll(gtally_replay_guide *guide);

#endif
