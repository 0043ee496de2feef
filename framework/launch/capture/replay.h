/* Replaying a capture with gfxrecon-replay, so that a layer sees the captured program's work alone.
 */
#ifndef GTALLY_LAUNCH_CAPTURE_REPLAY_H
#define GTALLY_LAUNCH_CAPTURE_REPLAY_H

#include "launch/launcher.h"

/* Zeroed, these are the defaults. */
typedef struct gtally_replay_options {
    const char *replayer;               /* NULL: gfxrecon-replay, on PATH */
    const char *wsi;                    /* the window system to present to; NULL: stand-in images */
    uint64_t timeout_ns;                /* how long the replayer may read nothing */
    bool portable;                      /* adapt memory types and features to another GPU */
    bool verbose;                       /* pass on all that the replayer prints, to stderr */
    bool chooses_adapter;               /* otherwise the replayer picks the likeliest */
    uint32_t adapter_index;             /* as Vulkan lists them */
    void (*progress)(const char *line); /* may be NULL */
} gtally_replay_options;

typedef struct gtally_replay gtally_replay;

/* Checks the capture; GTALLY_ERROR_INPUT if it cannot be replayed whole. `path` and `options` must
 * outlive the replay, and the options may change between runs. */
gtally_status gtally_replay_open(const char *path, const gtally_replay_options *options,
                                 gtally_replay **replay, gtally_error *error);
void gtally_replay_close(gtally_replay *replay);

/* A run: start, watch after each wait for the replayer, finish. Starting fails as
 * gtally_launcher_start does. Watching yields false once the replayer has hung. */
gtally_status gtally_replay_start(gtally_replay *replay, gtally_launcher *launcher,
                                  const gtally_environment *environment, pid_t *replayer,
                                  gtally_error *error);
bool gtally_replay_watch(gtally_replay *replay, pid_t replayer, uint64_t waited_ns);
void gtally_replay_finish(gtally_replay *replay, const gtally_program_end *end);

/* Why the last run ended as it did, given that this was not with status 0. */
void gtally_replay_explain(const gtally_replay *replay, const gtally_program_end *end,
                           gtally_error *reason);

/* What casts doubt on the runs so far, though they ended well; NULL past the last. */
const char *gtally_replay_caution(const gtally_replay *replay, uint32_t index);

#endif
