/* A span is the time between two timestamps, with the events that share it. It is put together from
 * a file's sample records. */
#ifndef GTALLY_RUN_IMPORT_SPANS_H
#define GTALLY_RUN_IMPORT_SPANS_H

#include "records/format.h"
#include "util/array.h"

typedef struct gtally_span_event {
    uint32_t pipeline;
    uint32_t command;
    uint32_t work_hash;
    /* What gtally_estimator_divide gives it. */
    uint32_t part;
    double time_ns;
    double margin_ns;
} gtally_span_event;

/* Zeroed, it is empty. The caller frees `events.items`. */
typedef struct gtally_timed_span {
    GTALLY_ARRAY(gtally_span_event) events;
    uint32_t device;
    bool is_whole; /* its last event is there, so the next begins a new span */
    gtally_timestamp_place start_place;
    gtally_timestamp_place end_place;
    double duration_ns; /* 0 if it is not known */
} gtally_timed_span;

/* For each submit. It drops the events of a span that never ended. */
void gtally_timed_span_restart(gtally_timed_span *span, uint32_t device);

/* False if memory ran out. */
bool gtally_timed_span_add(gtally_timed_span *span, const gtally_sample_record *record);

/* Whether the record belongs in a span: the layer chose for it whether to share. */
static inline bool gtally_may_share_time(const gtally_sample_record *record)
{
    return record->flags & GTALLY_SAMPLE_MAY_SHARE;
}

/* 0 if the record has none, or an impossible one. */
uint64_t gtally_sample_duration_ns(const gtally_sample_record *record);

#endif
