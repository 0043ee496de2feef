/* The waves of one thread trace over time, from the starts and ends in each shader engine's tokens.
 * Times are in shader clocks. It reads each byte once and allocates nothing: when a trace outgrows
 * the intervals, they double in length. One thread at a time.
 *
 *     begin, add_engine..., finish, next... */
#ifndef GTALLY_AMD_SQTT_TIMELINE_H
#define GTALLY_AMD_SQTT_TIMELINE_H

#include "common/sqtt/format.h"

#include <stddef.h>

enum { SQTT_MOST_INTERVALS = 4096, SQTT_LEAST_INTERVAL_SHIFT = 12 };

typedef struct sqtt_params {
    /* Of an engine's buffer, which the hardware stops at without a sign. 0: it was not filled. */
    uint64_t buffer_bytes;
    /* The trace was begun well before its work, and the driver has put markers around that. Time
     * then runs from the first marker to the last marker or wave. */
    bool is_marked;
} sqtt_params;

typedef struct sqtt_interval {
    uint64_t start;
    uint64_t end;
    bool is_gap; /* an engine's tokens are missing here, and what follows means nothing */
    uint64_t waves_started;
    uint64_t wave_clocks; /* the waves in flight, summed over its clocks */
} sqtt_interval;

typedef struct sqtt_tally {
    uint32_t starts;
    uint32_t ends;
    uint64_t moment; /* the times of the ends less those of the starts, modulo 2^64 */
} sqtt_tally;

/* Begin sets it up, so it need not be zeroed. */
typedef struct sqtt_timeline {
    uint64_t clocks; /* its length */
    bool has_gap;

    /* The rest is its own. */
    const sqtt_format *format;
    sqtt_params params;
    bool has_whole_engine;
    double clocks_per_tick; /* of the fixed clock; 0 if the trace does not say */
    uint64_t good_from;
    uint64_t good_until;
    uint32_t shift;
    uint32_t used; /* the tallies past these hold nothing */
    uint64_t next_start;
    uint64_t in_flight;
    sqtt_tally tallies[SQTT_MOST_INTERVALS];
} sqtt_timeline;

/* `format` must outlive its use. */
void sqtt_timeline_begin(sqtt_timeline *timeline, const sqtt_format *format, sqtt_params params);

/* Any bytes will do. What cannot be decoded becomes a gap. */
void sqtt_timeline_add_engine(sqtt_timeline *timeline, const uint8_t *bytes, size_t length);

/* `ticks` is how long the work took by the GPU's fixed clock, or 0. It gives the length of a trace
 * whose engines were all cut short. */
void sqtt_timeline_finish(sqtt_timeline *timeline, uint64_t ticks);

/* The intervals cover the whole length in order, and there is at least one. False past the last. */
bool sqtt_timeline_next(sqtt_timeline *timeline, sqtt_interval *interval);

#endif
