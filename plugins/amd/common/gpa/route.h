/* The route through VK_AMD_gpa_interface, the only one that reaches every counter: its state for a
 * source, and how a pass becomes the driver's description of a sample. */
#ifndef GTALLY_AMD_GPA_ROUTE_H
#define GTALLY_AMD_GPA_ROUTE_H

#include "common/gpa/budget.h"
#include "common/source.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

/* Makes counters stream, with a value for every so many clocks. */
#define GPA_ENV_STREAM "GPUTALLY_AMD_STREAM"
/* A trace's buffer: for streamed counters, or for each shader engine's thread trace. */
#define GPA_ENV_TRACE_MEGABYTES "GPUTALLY_AMD_TRACE_MEGABYTES"

#define GPA_GAP_WARNING \
    "a thread trace was cut short or lost tokens, so some of its waves are missing; " \
    "raise " GPA_ENV_TRACE_MEGABYTES

/* How the name of a file of streamed counters starts: with its start and end, on CLOCK_MONOTONIC.
 */
#define GPA_SPOOL_TIMES "%" PRIu64 "-%" PRIu64 "-"

enum { GPA_MAX_NEEDS = 6, GPA_SPOOL_VARIABLE_BYTES = 64 };

enum {
    GPA_MOST_TRACE_MEGABYTES = 2048,
    GPA_FEWEST_INTERVAL_CLOCKS = 32,
    GPA_MOST_INTERVAL_CLOCKS = UINT16_MAX
};

/* Events and modes of the block ThreadTrace. */
enum { GPA_TRACE_WAVES, GPA_TRACE_INSTRUCTIONS, GPA_TRACE_BYTES, GPA_TRACE_EVENTS };
enum { GPA_MODE_WAVES, GPA_MODE_INSTRUCTIONS };

/* Events of the block Clocks. */
enum { GPA_ENGINE_MHZ, GPA_MEMORY_MHZ, GPA_ENGINE_RATIO, GPA_MEMORY_RATIO, GPA_CLOCK_EVENTS };

typedef enum gpa_clock_state {
    GPA_CLOCKS_FREE,
    GPA_CLOCKS_OWNED,
    GPA_CLOCKS_BORROWED
} gpa_clock_state;

/* For clocks.c. */
typedef struct gpa_clocks {
    pthread_mutex_t lock; /* guards the rest */
    gpa_clock_state state;
    uint32_t holders;
    uint32_t stops;
} gpa_clocks;

typedef struct gpa_route {
    uint32_t timing_sampler;
    uint32_t wave_stream_sampler; /* AMD_NO_SAMPLER if there is none */
    gtally_range_info range;
    gtally_need needs[GPA_MAX_NEEDS];
    uint32_t calibration_need; /* its index, or one that is not in use */

    uint64_t trace_bytes;
    uint32_t stream_interval_clocks;
    char spool_variable[GPA_SPOOL_VARIABLE_BYTES]; /* names the folder for streamed counters */
    atomic_uint trace_count;

    gpa_clocks clocks;
    gpa_budget submit_us; /* of the samples that the next submit may hold */
    pthread_mutex_t waiting_lock;
    LIST_HEAD(, gpa_pool) waiting; /* recorded, and the host has told of no run */
    gpa_budget session_megabytes;
    gpa_budget trace_memory_bytes;

    struct gpa_probe *probe;
    bool cannot_probe;
    uint32_t largest_accepted; /* raw counters in a pass */
    uint32_t smallest_refused; /* 0: none was */
} gpa_route;

/* False if the device lacks one of the functions that every driver has. */
bool gpa_functions_load(gpa_functions *functions, VkDevice device,
                        PFN_vkGetDeviceProcAddr get_device_proc_addr);

/* Whether the driver can be asked for this raw counter, and if so how. */
bool gpa_counter_of(const gtally_source *source, const gtally_raw *raw, gpa_perf_counter *counter);

/* A cumulative sample of a pass. `counters` has room for all of its raw counters. */
gpa_sample_info gpa_cumulative_sample(const gtally_source *source, const gtally_sampler_pass *pass,
                                      gpa_perf_counter *counters);

gpa_sample_info gpa_timing_sample(uint32_t mode);

/* Leaves `number` alone if the variable is not set, and `info` unavailable if it is wrong. False if
 * memory ran out. */
bool gpa_read_setting(gtally_source *source, const char *variable, uint32_t least, uint32_t most,
                      uint32_t *number, gtally_sampler_info *info);

/* Adds the samplers that take traces, once the blocks have been taken. False if memory ran out. */
bool gpa_traces_serve(gtally_source *source);

/* For each shader engine. */
uint64_t gpa_thread_trace_bytes(const gtally_source *source);

/* `sample` is zeroed, or one of streamed counters. */
void gpa_add_thread_trace(const gtally_source *source, bool has_instructions,
                          gpa_sample_info *sample);

gpa_sample_info gpa_streaming_sample(const gtally_source *source, const gtally_sampler_pass *pass,
                                     uint32_t interval_clocks, gpa_perf_counter *counters);

/* How many events each instance of a block can stream. */
uint32_t gpa_streaming_slots(const gtally_source *source, const amd_block_origin *origin);

/* What an interval whose values have so many bytes may take of a trace's buffer. */
uint64_t gpa_most_interval_bytes(const gtally_source *source, uint64_t value_bytes);

extern const gtally_ext_range gpa_counting_functions;
extern const gtally_ext_range gpa_tracing_functions;
extern const gtally_ext_stream gpa_stream_functions;

#endif
