/* Reading the counters in an .rgp file, the format of AMD's Radeon GPU Profiler. Nothing is copied
 * or allocated: results point into the file's bytes. Any thread. */
#ifndef GTALLY_AMD_RGP_FILE_H
#define GTALLY_AMD_RGP_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rgp_bytes {
    const uint8_t *start;
    size_t length;
} rgp_bytes;

/* Streamed counters, with one value for each interval. AMD's driver gives raw ones, by block,
 * instance and event. RADV gives derived ones, by name. */
typedef struct rgp_counters {
    uint32_t interval_count;
    uint32_t interval_clocks;
    uint32_t count;        /* that rgp_next_counter has yet to give */
    rgp_bytes first_group; /* its name, for derived counters */

    /* The reader's own. */
    bool are_derived;
    uint32_t record_bytes;
    rgp_bytes body; /* starts with the timestamps */
    rgp_bytes records;
    rgp_bytes values;
} rgp_counters;

typedef struct rgp_counter {
    rgp_bytes name;
    uint32_t block; /* VkGpaPerfBlockAMD */
    uint32_t instance;
    uint32_t event;
    uint32_t value_bytes;
    const uint8_t *values;
} rgp_counter;

enum { RGP_MAX_ENGINES = 32 };

/* What the file does not tell is zero. */
typedef struct rgp_file {
    uint32_t device_id;
    uint64_t calibration_ns; /* CLOCK_MONOTONIC when RADV began the capture */
    uint64_t calibration_ticks;
    uint64_t last_submit_ns;
    uint64_t first_work_ticks; /* the start of the first command buffer */
    uint64_t last_work_ticks;  /* the end of the last command buffer */
    rgp_counters counters;
    uint32_t engine_count;
    rgp_bytes thread_traces[RGP_MAX_ENGINES]; /* one for each shader engine */
} rgp_file;

/* NULL if the file is good, and otherwise what is wrong with it, as in "is cut short". */
const char *rgp_parse(const void *bytes, size_t length, rgp_file *file);

/* Takes the next counter off `counters`. False past the last. */
bool rgp_next_counter(rgp_counters *counters, rgp_counter *counter);

/* `interval` is below interval_count. The value is a raw one: missing if the hardware clamped it.
 */
double rgp_value(const rgp_counter *counter, uint32_t interval);

#endif
