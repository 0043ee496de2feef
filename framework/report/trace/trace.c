#include "report/trace/trace.h"

#include "print/printer.h"
#include "print/text.h"
#include "report/timeline/timeline.h"
#include "run/read/contents.h"
#include "util/array.h"
#include "util/error.h"

#include <gputally/context.h>
#include <inttypes.h>
#include <stdlib.h>

/* A lane is a thread of the trace and a group is a process. Both count from 1, since viewers take
 * 0 for the idle task. */
typedef struct trace_lane {
    gtally_lane_kind kind;
    uint32_t pid;
    uint32_t tid;
    uint32_t counter;
    char *name; /* until the lane's first slice has announced it */
} trace_lane;

typedef struct trace_writer {
    gtally_run *run;
    FILE *out;
    GTALLY_ARRAY(trace_lane) lanes;
    uint32_t group_count;
    uint64_t untimed_events;
    bool has_events;
    bool out_of_memory;
} trace_writer;

static const char *const categories[] = {
    [GTALLY_LANE_ZONES] = "zone",      [GTALLY_LANE_FRAMES] = "frame",
    [GTALLY_LANE_LABELS] = "label",    [GTALLY_LANE_EVENTS] = "event",
    [GTALLY_LANE_COUNTER] = "missing", [GTALLY_LANE_CALLS] = "call",
};

/* Takes `value` over. */
static void put_json(trace_writer *trace, json_t *value)
{
    trace->out_of_memory |= !value || !gtally_put_json(trace->out, value, JSON_COMPACT);
    json_decref(value);
}

static void put_member(trace_writer *trace, const char *key, const char *text)
{
    fprintf(trace->out, ",\"%s\":", key);
    put_json(trace, gtally_json_text(text));
}

/* In microseconds, written from integers so that nothing is rounded. */
static void put_time(const trace_writer *trace, const char *key, uint64_t time_ns)
{
    fprintf(trace->out, ",\"%s\":%" PRIu64 ".%03u", key, time_ns / 1000,
            (unsigned)(time_ns % 1000));
}

static void begin_event(trace_writer *trace, char phase, const trace_lane *lane, const char *name,
                        uint64_t time_ns)
{
    fprintf(trace->out, "%s\n{\"ph\":\"%c\",\"pid\":%u,\"tid\":%u", trace->has_events ? "," : "",
            phase, lane->pid, lane->tid);
    trace->has_events = true;
    put_member(trace, "name", name);
    put_time(trace, "ts", time_ns);
}

static void put_metadata(trace_writer *trace, const trace_lane *lane, const char *name,
                         json_t *args)
{
    begin_event(trace, 'M', lane, name, 0);
    fputs(",\"cat\":\"__metadata\",\"args\":", trace->out);
    put_json(trace, args);
    putc('}', trace->out);
}

/* Leaves the slice's "args" open. */
static void begin_slice(trace_writer *trace, trace_lane *lane, const char *name,
                        const gtally_lane_span *span)
{
    if (lane->name) {
        put_metadata(trace, lane, "thread_name",
                     json_pack("{so}", "name", gtally_json_text(lane->name)));
        put_metadata(trace, lane, "thread_sort_index", json_pack("{si}", "sort_index", lane->tid));
        free(lane->name);
        lane->name = NULL;
    }
    begin_event(trace, 'X', lane, name, span->start_ns);
    put_time(trace, "dur", span->end_ns - span->start_ns);
    fprintf(trace->out, ",\"cat\":\"%s\",\"args\":{", categories[lane->kind]);
}

/* A viewer shows an argument as it is, so only a plain measurement is written as a plain number. */
static void put_value(const trace_writer *trace, gtally_value value)
{
    FILE *out = trace->out;
    if (value.missing && !gtally_is_partial(value)) {
        fprintf(out, "\"missing: %s\"", gtally_missing_name(value.missing));
    } else if (value.quality) {
        putc('"', out);
        gtally_put_number(out, value.number);
        fprintf(out, " (%s)\"", gtally_quality_in_words(value.quality).text);
    } else {
        gtally_put_number(out, value.number);
    }
}

static void put_work(trace_writer *trace, const trace_lane *lane, const gtally_lane_span *span)
{
    const gtally_work *work = span->work;
    FILE *out = trace->out;
    fprintf(out, ",\"frame\":%" PRIu64 ",\"events\":%" PRIu64, work->frame, work->events);
    if (lane->kind == GTALLY_LANE_EVENTS) {
        fprintf(out, ",\"event\":%" PRIu64 ",\"submit\":%" PRIu64, work->event, work->submit);
        put_member(trace, "kind", work->kind);
        put_member(trace, "command", work->command);
        put_member(trace, "label", gtally_run_label_path(trace->run, work->label));
        put_member(trace, "pipeline", gtally_run_pipeline_at(trace->run, work->pipeline)->name);
        if (work->first_use)
            fputs(",\"first_use\":true", out);
    }
}

static void put_values(trace_writer *trace, const gtally_lane_span *span)
{
    FILE *out = trace->out;
    fputs(",\"values\":{", out);
    for (uint32_t i = 0; i < gtally_plan_counter_count(span->plan); i++) {
        fputs(i ? "," : "", out);
        put_json(trace, gtally_json_text(gtally_plan_counter(span->plan, i)->name));
        putc(':', out);
        put_value(trace, span->values[i]);
    }
    putc('}', out);
}

/* A counter event has no room for a quality, so that goes into its track's name. */
static void put_counter(trace_writer *trace, const trace_lane *lane, uint32_t index,
                        const gtally_lane_span *span, gtally_value value)
{
    const gtally_counter *counter = gtally_plan_counter(span->plan, index);
    char *name = NULL;
    if (asprintf(&name, "%s%s (%s%s%s)", counter->name,
                 lane->kind == GTALLY_LANE_FRAMES ? " by frame" : "", counter->unit,
                 value.quality ? ", " : "", gtally_quality_in_words(value.quality).text) < 0) {
        trace->out_of_memory = true;
        return;
    }
    begin_event(trace, 'C', lane, name, span->start_ns);
    fputs(",\"cat\":\"counter\",\"args\":{\"value\":", trace->out);
    gtally_put_number(trace->out, value.number);
    fputs("}}", trace->out);
    free(name);
}

/* The format cannot break a counter's line, so a gap becomes a slice beside it. */
static void put_sample(trace_writer *trace, trace_lane *lane, const gtally_lane_span *span)
{
    const gtally_value value = span->values[0];
    if (!value.missing) {
        put_counter(trace, lane, lane->counter, span, value);
        return;
    }
    begin_slice(trace, lane, "missing", span);
    fprintf(trace->out, "\"reason\":\"%s\"}}", gtally_missing_name(value.missing));
}

static void put_slice(trace_writer *trace, trace_lane *lane, const gtally_lane_span *span)
{
    begin_slice(trace, lane, span->name, span);
    fprintf(trace->out, "\"start\":\"%s\"", span->unaligned ? "estimated" : "measured");
    if (span->work)
        put_work(trace, lane, span);
    if (span->plan)
        put_values(trace, span);
    fputs("}}", trace->out);
    if (lane->kind != GTALLY_LANE_FRAMES)
        return;
    for (uint32_t i = 0; i < gtally_plan_counter_count(span->plan); i++) {
        if (!span->values[i].missing)
            put_counter(trace, lane, i, span, span->values[i]);
    }
}

static gtally_status add_span(void *user_data, const gtally_lane_span *span, gtally_error *error)
{
    trace_writer *trace = user_data;
    trace_lane *lane = &trace->lanes.items[span->lane];
    if (!span->end_ns)
        trace->untimed_events += lane->kind == GTALLY_LANE_EVENTS ? span->work->events : 0;
    else if (lane->kind == GTALLY_LANE_COUNTER)
        put_sample(trace, lane, span);
    else
        put_slice(trace, lane, span);
    return trace->out_of_memory ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

static gtally_status add_lane(void *user_data, const gtally_lane *lane, gtally_error *error)
{
    trace_writer *trace = user_data;
    if (!GTALLY_RESERVE(&trace->lanes, 1))
        return GTALLY_FAIL_MEMORY(error);
    trace_lane *added = &trace->lanes.items[trace->lanes.count++];
    *added = (trace_lane){.kind = lane->kind,
                          .pid = lane->group + 1,
                          .tid = lane->id + 1,
                          .counter = lane->counter,
                          .name = strdup(lane->name)};
    if (lane->group == trace->group_count) {
        trace->group_count++;
        put_metadata(trace, added, "process_name",
                     json_pack("{so}", "name", gtally_json_text(lane->group_name)));
    }
    return added->name ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static void put_facts(trace_writer *trace, uint32_t repeat)
{
    const gtally_run_facts *facts = gtally_run_describe(trace->run);
    fprintf(trace->out,
            "\"otherData\":{\"repeat\":%u,\"complete\":%s,\"lost_events\":%" PRIu64
            ",\"untimed_events\":%" PRIu64,
            repeat + 1, facts->complete ? "true" : "false", facts->lost_events,
            trace->untimed_events);
    put_member(trace, "command", facts->command);
    put_member(trace, "date", facts->date);
    fputs(",\"notes\":[", trace->out);
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(trace->run, i)); i++) {
        fputs(i ? "," : "", trace->out);
        put_json(trace, gtally_json_text(note->text));
    }
    fputs("]}", trace->out);
}

gtally_status gtally_report_trace(gtally_run *run, const gtally_query *query, FILE *out,
                                  gtally_error *error)
{
    trace_writer trace = {.run = run, .out = out};
    const gtally_timeline_visitor visitor = {&trace, add_lane, add_span, .parts_overlaps = true};
    const uint32_t repeat = gtally_timeline_repeat(run, query);
    fputs("{\"traceEvents\":[", out);
    gtally_status status = gtally_timeline_walk(run, repeat, &visitor, error);
    if (status == GTALLY_OK && trace.untimed_events)
        status = gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                                     "%" PRIu64 " events have no time, so the trace leaves them "
                                     "out: --by event lists them, and -c gpu.time times them",
                                     trace.untimed_events);
    if (status == GTALLY_OK) {
        fputs("\n],\"displayTimeUnit\":\"ns\",", out);
        put_facts(&trace, repeat);
        fputs("}\n", out);
    }
    for (size_t i = 0; i < trace.lanes.count; i++)
        free(trace.lanes.items[i].name);
    free(trace.lanes.items);
    return status == GTALLY_OK && trace.out_of_memory ? GTALLY_FAIL_MEMORY(error) : status;
}
