/* Sampling a whole device over time. It needs no VkDevice, so it runs in the command's process:
 *
 *     open, environment, start, (the program runs; drain...), stop, drain until empty, close
 *
 * Calls on one stream come from one thread at a time. */
#ifndef GPUTALLY_ABI_STREAM_H
#define GPUTALLY_ABI_STREAM_H

#include <gputally/abi/counters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_STREAM "gtally.stream/1"

/* The plugin defines the struct. */
typedef struct gtally_stream_sampler gtally_stream_sampler;

enum {
    /* A flag of gtally_block_event, for a sum that grows with time even while the GPU is idle, such
     * as elapsed cycles or energy. Work gets only the share of an interval that it ran for, while
     * other sums go wholly to the work that ran in the interval. */
    GTALLY_EVENT_ELAPSED = 1 << 16
};

enum {
    /* The values are for this process and those that it starts: log a warning if another process
     * uses the GPU. */
    GTALLY_STREAM_WATCH_OTHERS = 1 << 0,
    /* All of the work needs values: rather than sample in bursts, take a longer interval, and log
     * a warning. */
    GTALLY_STREAM_THROUGHOUT = 1 << 1
};

/* Valid only during `open`. */
typedef struct gtally_stream_config {
    uint32_t struct_size;
    const gtally_sampler_pass *pass;
    /* 0: the sampler's default. A sampler takes the nearest that it can do. */
    uint64_t interval_ns;
    /* For GTALLY_DELIVERY_FILE, and otherwise NULL. Private, and removed after `close`. */
    const char *scratch_directory;
    uint32_t flags;
    /* Without GTALLY_STREAM_WATCH_OTHERS: values that can be told apart by process are for this one
     * and those that it starts. 0: for all. */
    uint32_t process_id;
} gtally_stream_config;

#define GTALLY_NO_ORDINAL UINT64_MAX

/* The interval that one row of values covers. A gap is an interval whose values are missing. */
typedef struct gtally_interval {
    uint64_t start_ns; /* CLOCK_MONOTONIC */
    uint64_t end_ns;
    /* For a sampler whose finest scope is a submit or a frame: which one, from 0. Otherwise
     * GTALLY_NO_ORDINAL. */
    uint64_t ordinal;
    gtally_quality quality;
} gtally_interval;

typedef struct gtally_ext_stream {
    uint32_t struct_size;
    gtally_status (*open)(gtally_source *source, const gtally_stream_config *config,
                          gtally_stream_sampler **stream, gtally_error *error);
    /* Stops it if need be, and frees the hardware for others. */
    void (*close)(gtally_stream_sampler *stream);
    /* Optional. "NAME=value" strings that the program needs at launch: NULL-terminated, and valid
     * until `close`. */
    const char *const *(*environment)(gtally_stream_sampler *stream);
    gtally_status (*start)(gtally_stream_sampler *stream, gtally_error *error);
    gtally_status (*stop)(gtally_stream_sampler *stream, gtally_error *error);
    /* Never waits for samples. Writes up to `capacity` intervals in order of time, and for each a
     * row of raw values, one for each raw counter of the pass. The caller owns both arrays. */
    gtally_status (*drain)(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error);
    /* Optional, for samplers that go by time: the interval that `open` settled on. */
    uint64_t (*interval_ns)(gtally_stream_sampler *stream);
} gtally_ext_stream;

/* Optional, beside gtally_ext_stream, for samplers that cost less if they cover only one frame. */
#define GTALLY_EXT_STREAM_FRAME "gtally.stream_frame/1"

typedef struct gtally_ext_stream_frame {
    uint32_t struct_size;
    /* Called in place of that `open` when the only work that needs values is this frame's, counting
     * presents from 0. It is never 0. The sampler may cover more. */
    gtally_status (*open)(gtally_source *source, const gtally_stream_config *config, uint64_t frame,
                          gtally_stream_sampler **stream, gtally_error *error);
} gtally_ext_stream_frame;

GTALLY_END_DECLS

#endif
