/* The packets before and after one sample, and the values in what they write. They follow RADV's
 * performance query step for step, and PAL where that differs; docs/amd-direct.md has the list.
 * None waits for anything but the queue's own earlier work. Any thread. */
#ifndef GTALLY_AMD_DIRECT_SAMPLE_H
#define GTALLY_AMD_DIRECT_SAMPLE_H

#include "common/direct/pass.h"
#include "common/direct/pm4.h"

typedef enum direct_edge { DIRECT_BEGIN, DIRECT_END, DIRECT_EDGES } direct_edge;

/* In the GPU's memory, one for all samples of a device. */
typedef struct direct_shared {
    /* The GPU has one set of counters. This names the sample that last reset them, until any ends.
     */
    uint32_t owner;
    _Alignas(16) uint8_t zpass_results[512];
} direct_shared;

/* In the GPU's memory, one for each sample. It is zeroed before each run. */
typedef struct direct_results {
    uint32_t has_run[DIRECT_EDGES];
    uint32_t fence;
    uint32_t last_owner;
    uint32_t handshakes[DIRECT_EDGES][DIRECT_MAX_ENGINES];
    _Alignas(8) uint64_t counts[][DIRECT_EDGES]; /* for each read of the pass */
} direct_results;

/* The GPU's addresses for one sample. */
typedef struct direct_sample {
    const direct_pass *pass;
    uint64_t shared;
    uint64_t results;
} direct_sample;

void direct_sample_write(const direct_sample *sample, direct_edge edge, pm4_stream *stream);

/* Gives a raw value for each column of the pass. */
void direct_sample_decode(const direct_sample *sample, const direct_results *results,
                          double *values);

void direct_fill_missing(const direct_pass *pass, gtally_missing reason, double *values);

#endif
