/* Run files with chosen contents, made without a GPU: records go through the real importer. Their
 * counters are gpu.time and fragment.invocations. Any failure prints its cause and exits.
 *
 *     begin, (launch, (submit, add...)...)..., save */
#ifndef TESTS_RUN_MADE_RUN_H
#define TESTS_RUN_MADE_RUN_H

#include "records/format.h"

#include <gputally/abi/value.h>
#include <stdbool.h>

/* A time in nanoseconds. */
#define MADE_MS 1e6

typedef struct made_run made_run;

/* Zeroed, it is one pass of "game" on "Made GPU", sampled by event. */
typedef struct made_options {
    const char *command;
    const char *adapter;
    const char *driver;
    gtally_sampling sampling;
    bool two_passes; /* the time, then the fragments */
    bool rotating;   /* over those two, frame by frame */
    bool inflated;
    uint32_t shard;
    uint32_t shard_count;
    const char *power_state;
} made_options;

typedef struct made_event {
    const char *label;    /* a path with '|' between its names; NULL for none */
    const char *pipeline; /* NULL for none; "" for one with no name */
    double time_ns;       /* raw values, so either may be gtally_raw_missing() */
    double fragments;
    uint64_t hash;    /* of the pipeline; 0: made from its name */
    const char *kind; /* "draw" if NULL; or "dispatch" or "copy" */
    uint32_t events;  /* 0: 1 */
    gtally_quality quality;
} made_event;

/* `options` may be NULL. Records are kept in the current folder until their launch ends. */
made_run *made_run_begin(const char *path, const made_options *options);

/* Starts a run of the program. */
void made_launch(made_run *run, uint32_t repeat, uint32_t pass);

/* Its events follow each other from `offset_ns` into the frame. Frames are 10 ms apart, unless the
 * queue is still busy. */
void made_submit(made_run *run, uint32_t queue, uint64_t frame, uint64_t offset_ns, uint32_t flags);
void made_add(made_run *run, made_event event);

void made_end_frame(made_run *run, uint64_t frame, uint64_t end_ns);
void made_create_pipeline(made_run *run, uint64_t time_ns);

/* A CPU zone of the thread "Main", as the frame profiler keeps it. Parents come first. */
void made_zone(made_run *run, uint64_t frame, uint32_t depth, const char *name, uint64_t offset_ns,
               uint64_t time_ns);

/* Counts events as submitted that no record will have. */
void made_lose(made_run *run, uint32_t events);

void made_run_save(made_run *run);

/* A run that does the same `events`, which end with a zeroed one, in one submit in each pass that
 * it has. Over five repeats the times are off by 0, 1, -1, 0.5 and -0.5 times `noise`, a share. */
void made_repeats(const char *path, made_options options, uint32_t repeats, double noise,
                  const made_event *events);

#define MADE_EVENTS(...) ((const made_event[]){__VA_ARGS__, {0}})

/* Labels and names that are markup, formulas, control characters or no UTF-8. */
enum { MADE_HOSTILE_NAMES = 10 };
extern const char *const made_hostile_names[MADE_HOSTILE_NAMES];

#endif
