/* Tracing one range of commands for a host program, which gets the result in the vendor's format.
 *
 *     open, cmd_begin, the work, cmd_end, read..., close
 *
 * Calls on one tracer never overlap. No call may wait for the GPU. */
#ifndef GPUTALLY_ABI_TRACE_H
#define GPUTALLY_ABI_TRACE_H

#include <gputally/abi/counters.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_TRACE "gtally.trace/1"

/* The plugin's to define. */
typedef struct gtally_tracer gtally_tracer;

/* What a trace holds, as a mask. */
typedef uint32_t gtally_trace_contents;
enum {
    GTALLY_TRACE_COUNTERS = 1 << 0,    /* raw counters, with a value for each interval */
    GTALLY_TRACE_THREADS = 1 << 1,     /* when each wave of threads ran */
    GTALLY_TRACE_INSTRUCTIONS = 1 << 2 /* with threads: when each instruction did */
};

/* Valid only during `open`. */
typedef struct gtally_trace_config {
    uint32_t struct_size;
    gtally_trace_contents contents; /* some of those offered */
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_device_proc_addr;
    /* The rest is for GTALLY_TRACE_COUNTERS. The trace keeps the order of `raws`, which fit. */
    const gtally_raw *raws;
    uint32_t raw_count;
    uint32_t interval_clocks; /* 0: the plugin's choice */
    uint64_t duration_ns;     /* that the work may take; 0: unknown */
} gtally_trace_config;

/* The host asks for the source's counter table before any of these. */
typedef struct gtally_ext_trace {
    uint32_t struct_size;
    /* 0 if this adapter cannot be traced. */
    gtally_trace_contents (*offers)(gtally_source *source);
    /* Whether one trace can hold all these raw counters, which have no duplicates. */
    gtally_status (*fits)(gtally_source *source, const gtally_raw *raws, uint32_t raw_count,
                          gtally_error *error);
    gtally_status (*open)(gtally_source *source, const gtally_trace_config *config,
                          gtally_tracer **tracer, gtally_error *error);
    void (*close)(gtally_tracer *tracer);

    /* Each succeeds once, in primary command buffers that run in this order on one queue. */
    gtally_status (*cmd_begin)(gtally_tracer *tracer, VkCommandBuffer commands,
                               gtally_error *error);
    gtally_status (*cmd_end)(gtally_tracer *tracer, VkCommandBuffer commands, gtally_error *error);

    /* After cmd_end. GTALLY_NOT_READY until it has run; the tracer then owns the bytes. */
    gtally_status (*read)(gtally_tracer *tracer, const void **bytes, uint64_t *length,
                          gtally_error *error);
} gtally_ext_trace;

GTALLY_END_DECLS

#endif
