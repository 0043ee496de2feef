/* An analysis: measuring a capture or a repeatable program again and again, on this machine or
 * another. docs/analysis.md is the guide.
 *
 *     create, connect, start, (collect | experiment | set a power state)..., stop, disconnect
 *
 * The work is done by a child process, so the host's signals, environment and Vulkan are left
 * alone. An analysis is for one thread at a time, but for gtally_analysis_cancel. */
#ifndef GPUTALLY_ANALYSIS_H
#define GPUTALLY_ANALYSIS_H

#include <gputally/abi/power.h>
#include <gputally/context.h>
#include <stddef.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_analysis gtally_analysis;

/* Both are called within a long call, on its thread. Of the analysis they may only cancel. */
typedef void (*gtally_progress_callback)(void *user_data, const char *text);
typedef void (*gtally_output_callback)(void *user_data, int stream, const void *bytes,
                                       size_t count);

enum {
    /* The capture is from another GPU: adapt its memory, and drop unsupported features. */
    GTALLY_ANALYSIS_PORTABLE = 1 << 0
};

/* It has either `capture` or `arguments`. All that it points to is copied. */
typedef struct gtally_analysis_params {
    uint32_t struct_size;
    uint32_t flags;
    const char *capture;               /* a GFXReconstruct capture on this machine */
    const char *const *arguments;      /* a program on the connected machine; NULL-terminated */
    const char *replayer;              /* NULL: gfxrecon-replay */
    const char *wsi;                   /* where a capture's frames are presented; NULL: nowhere */
    uint64_t replay_timeout_ns;        /* how long a replayer may get no further; 0: two minutes */
    gtally_progress_callback progress; /* a line for people; may be NULL */
    gtally_output_callback output;     /* the program's stdout (1) and stderr (2); may be NULL */
    void *user_data;
} gtally_analysis_params;

/* A file that is no whole capture is GTALLY_ERROR_INPUT. */
GTALLY_EXPORT gtally_status gtally_analysis_create(const gtally_analysis_params *params,
                                                   gtally_analysis **analysis, gtally_error *error);

/* Stops and disconnects first. */
GTALLY_EXPORT void gtally_analysis_destroy(gtally_analysis *analysis);

/* Makes the long call that is running, or else the next one, fail with GTALLY_ERROR_CANCELLED.
 * From any thread, and from a signal handler. */
GTALLY_EXPORT void gtally_analysis_cancel(gtally_analysis *analysis);

typedef struct gtally_connect_params {
    uint32_t struct_size;
    const char *host; /* as ssh takes it; NULL: this machine */
    /* Both are shell text. NULL: GPUTALLY_SSH, or "ssh"; GPUTALLY_REMOTE_COMMAND, or "gputally". */
    const char *ssh;
    const char *command;
} gtally_connect_params;

/* When a connection is lost, calls fail with GTALLY_ERROR_IO: disconnect, and connect again. */
GTALLY_EXPORT gtally_status gtally_analysis_connect(gtally_analysis *analysis,
                                                    const gtally_connect_params *params,
                                                    gtally_error *error);
GTALLY_EXPORT void gtally_analysis_disconnect(gtally_analysis *analysis);

/* The connected machine's; NULL past the last. Valid until disconnecting. */
GTALLY_EXPORT const gtally_adapter_info *gtally_analysis_adapter(const gtally_analysis *analysis,
                                                                 uint32_t index);

/* A capture is replayed on that adapter. A program picks its own, and only that one is measured. */
GTALLY_EXPORT gtally_status gtally_analysis_start(gtally_analysis *analysis, uint32_t adapter,
                                                  gtally_error *error);
GTALLY_EXPORT void gtally_analysis_stop(gtally_analysis *analysis);

typedef struct gtally_analysis_counter {
    uint32_t struct_size;
    const char *name;
    const char *group;
    const char *unit;
    const char *description;
    const char *problem; /* NULL if the adapter can give it a value; otherwise why not */
} gtally_analysis_counter;

/* Of the started adapter; NULL past the last. Valid until stopping. */
GTALLY_EXPORT const gtally_analysis_counter *
gtally_analysis_counter_at(const gtally_analysis *analysis, uint32_t index);
GTALLY_EXPORT const gtally_power_state *gtally_analysis_power_state(const gtally_analysis *analysis,
                                                                    uint32_t index);

/* Holds the GPU in the state of that name, for all its programs. The earlier state comes back with
 * a NULL `name`, a failure here, a stop, a lost connection, or the death of either process. */
GTALLY_EXPORT gtally_status gtally_analysis_set_power_state(gtally_analysis *analysis,
                                                            const char *name, gtally_error *error);

GTALLY_END_DECLS

#endif
