#include "run/import/spans.h"

void gtally_timed_span_restart(gtally_timed_span *span, uint32_t device)
{
    span->device = device;
    span->events.count = 0;
    span->is_whole = false;
}

bool gtally_timed_span_add(gtally_timed_span *span, const gtally_sample_record *record)
{
    if (span->is_whole)
        span->events.count = 0;
    const gtally_span_event event = {
        .pipeline = record->pipeline, .command = record->command, .work_hash = record->work_hash};
    span->is_whole = !(record->flags & GTALLY_SAMPLE_SHARES_NEXT);
    span->start_place = record->start_place % GTALLY_TIMESTAMP_PLACES;
    span->end_place = record->end_place % GTALLY_TIMESTAMP_PLACES;
    span->duration_ns = (double)gtally_sample_duration_ns(record);
    return GTALLY_APPEND(&span->events, event);
}

uint64_t gtally_sample_duration_ns(const gtally_sample_record *record)
{
    return record->end_ns >= record->start_ns && record->end_ns <= INT64_MAX
               ? record->end_ns - record->start_ns
               : 0;
}
