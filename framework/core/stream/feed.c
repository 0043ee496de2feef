#include "core/stream/feed.h"

#include "core/plan/planned.h"
#include "util/error.h"

#include <stdlib.h>

#define TELL_ITS_AUTHOR "remove the plugin, or tell its author what 'gputally plugin-check' says"

enum { ROWS_PER_DRAIN = 256, MOST_STALLS = 64, FILE_LIMIT_S = 300 };

/* How long a running sampler may hold up the caller who takes its rows. */
#define PATIENCE_NS (250 * GTALLY_NS_PER_MS)

static void fail(gtally_feed *feed, gtally_status status, const gtally_error *cause)
{
    gtally_series *series = &feed->series;
    if (!series->unavailable)
        series->unavailable = gtally_missing_from_status(status);
    gtally_error_format(&feed->problem, "%s",
                        cause->message[0] ? cause->message : "the plugin gave no reason");
    series->problem = feed->problem.message;
    gtally_log(gtally_adapter_context(feed->adapter), GTALLY_LOG_WARNING,
               "no %svalues from %s/%s: %s", feed->is_open ? "more " : "", series->sampler->plugin,
               series->sampler->sampler, series->problem);
}

static void give_up(gtally_feed *feed, const char *call, uint32_t limit_s)
{
    gtally_binding_abandon(feed->calls->binding);
    feed->calls = NULL;
    feed->is_draining = false;
    feed->row_count = feed->rows_taken = 0;
    gtally_error cause;
    gtally_error_format(&cause, "its `%s` has not returned in %u s; " TELL_ITS_AUTHOR, call,
                        limit_s);
    fail(feed, GTALLY_ERROR_DRIVER, &cause);
}

static bool is_by_file(const gtally_feed *feed)
{
    return feed->series.sampler->delivery == GTALLY_DELIVERY_FILE;
}

/* A file can take minutes to decode. */
static uint32_t limit_of(const gtally_feed *feed, uint32_t usual_s)
{
    return is_by_file(feed) && feed->is_stopped ? FILE_LIMIT_S : usual_s;
}

/* Any call but a drain. False if the feed has failed in it. */
static bool call_plugin(gtally_feed *feed, gtally_call *call, const char *name)
{
    gtally_stream_calls *calls = feed->calls;
    const uint32_t limit_s = limit_of(feed, GTALLY_SLOW_CALL_LIMIT_S);
    if (!gtally_call_thread_run(calls->thread, call, calls, limit_s)) {
        give_up(feed, name, limit_s);
        return false;
    }
    if (calls->status != GTALLY_OK)
        fail(feed, calls->status, &calls->said);
    return calls->status == GTALLY_OK;
}

static uint32_t flags_of(const gtally_planned_sampler *found, const gtally_raw *raw)
{
    const gtally_block_info *block = &found->table->blocks[raw->block];
    for (uint32_t i = 0; raw->event_name && i < block->event_count; i++)
        if (strcmp(block->events[i].name, raw->event_name) == 0)
            return block->events[i].flags;

    const gtally_ext_counters *counters = found->binding->plugin->extension(GTALLY_EXT_COUNTERS);
    const gtally_block_event *event =
        raw->event_name && counters->find_event
            ? counters->find_event(found->binding->source, raw->block, raw->event_name)
            : NULL;
    return event ? event->flags : 0;
}

/* So that a value which the plugin does not write is no number. */
static void clear_rows(gtally_stream_calls *calls, uint32_t row_count)
{
    for (size_t i = 0; i < (size_t)row_count * calls->pass.raw_count; i++)
        calls->values[i] = gtally_raw_missing(GTALLY_MISSING_DRIVER);
}

static gtally_status prepare_calls(gtally_feed *feed, const gtally_plan *plan, gtally_error *error)
{
    const gtally_pass_sampler *planned = feed->series.sampler;
    gtally_planned_sampler found;
    gtally_status status = gtally_planned_find(feed->adapter, planned, &found, error);
    if (status == GTALLY_OK)
        status = gtally_planned_check(&found, &feed->series.unavailable, error);
    if (status == GTALLY_OK && gtally_binding_is_abandoned(found.binding))
        status = GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                             "an earlier call has not returned; " TELL_ITS_AUTHOR);
    if (status == GTALLY_OK && is_by_file(feed))
        status = gtally_scratch_create(&feed->scratch, error);
    gtally_raw *raws = NULL;
    if (status == GTALLY_OK)
        status = gtally_planned_raws(plan, planned, found.table, &raws, error);
    if (status != GTALLY_OK)
        return status;
    for (uint32_t i = 0; i < planned->column_count; i++)
        feed->event_flags[i] = flags_of(&found, &raws[i]);
    const gtally_sampler_pass pass = {sizeof pass, found.index, planned->mode,
                                      planned->column_count, raws};
    status = gtally_stream_calls_create(found.binding, &pass, ROWS_PER_DRAIN, &feed->calls, error);
    free(raws);
    return status;
}

bool gtally_feed_open(gtally_feed *feed, gtally_adapter *adapter, const gtally_plan *plan,
                      const gtally_pass_sampler *sampler, const gtally_stream_params *params,
                      uint64_t only_frame)
{
    *feed = (gtally_feed){.series = {.struct_size = sizeof feed->series, .sampler = sampler},
                          .adapter = adapter,
                          .event_flags = calloc(sampler->column_count, sizeof *feed->event_flags)};
    feed->series.event_flags = feed->event_flags;
    if (!feed->event_flags)
        return false;
    gtally_error cause = {""};
    const gtally_status status = prepare_calls(feed, plan, &cause);
    if (status != GTALLY_OK) {
        fail(feed, status, &cause);
        return true;
    }
    gtally_stream_calls *calls = feed->calls;
    clear_rows(calls, ROWS_PER_DRAIN);
    calls->only_frame = only_frame;
    calls->config.interval_ns = params->interval_ns;
    calls->config.flags = params->flags;
    calls->config.process_id = params->process_id;
    if (is_by_file(feed) &&
        !(calls->config.scratch_directory = gtally_arena_text(&calls->arena, feed->scratch.path)))
        return false;
    feed->is_open = call_plugin(feed, gtally_call_open, "open");
    if (feed->is_open)
        feed->series.interval_ns = calls->interval_ns;
    return true;
}

const char *const *gtally_feed_environment(const gtally_feed *feed)
{
    return feed->is_open && feed->calls ? feed->calls->environment : NULL;
}

void gtally_feed_start(gtally_feed *feed)
{
    if (!feed->series.unavailable)
        call_plugin(feed, gtally_call_start, "start");
}

/* What shows that the rows of the last drain, and those to come, have no end; or NULL. */
static const char *fault_of_rows(gtally_feed *feed)
{
    const gtally_stream_calls *calls = feed->calls;
    if (calls->written > ROWS_PER_DRAIN)
        return "it wrote more rows than there was room for";
    if (!calls->written)
        return NULL;
    if (feed->ending_ns > limit_of(feed, GTALLY_SLOW_CALL_LIMIT_S) * GTALLY_NS_PER_S)
        return "its rows go on after `stop`";
    if (is_by_file(feed))
        return NULL;
    const gtally_interval *last = &calls->intervals[calls->written - 1];
    const bool is_newer =
        last->end_ns > feed->newest.end_ns || last->ordinal != feed->newest.ordinal;
    feed->stalls = is_newer ? 0 : feed->stalls + 1;
    feed->newest = *last;
    if (feed->stalls > MOST_STALLS)
        return "it gives the same rows over and over";
    if (last->start_ns > gtally_monotonic_ns() + GTALLY_SLOW_CALL_LIMIT_S * GTALLY_NS_PER_S)
        return "its rows lie in the future of CLOCK_MONOTONIC";
    if (feed->is_stopped && calls->intervals[0].start_ns > feed->stopped_ns + PATIENCE_NS)
        return "its rows go on after `stop`";
    return NULL;
}

static void take_over_rows(gtally_feed *feed)
{
    gtally_stream_calls *calls = feed->calls;
    const uint64_t spent_ns = gtally_call_thread_spent_ns(calls->thread);
    feed->is_draining = false;
    feed->is_slow = spent_ns >= PATIENCE_NS;
    feed->ending_ns += feed->is_stopped ? spent_ns : 0;
    if (calls->status < 0)
        fail(feed, calls->status, &calls->said);
    if (calls->status != GTALLY_OK)
        return;
    const char *fault = fault_of_rows(feed);
    if (!fault) {
        feed->row_count = calls->written;
        return;
    }
    gtally_error cause;
    gtally_error_format(&cause, "%s; " TELL_ITS_AUTHOR, fault);
    fail(feed, GTALLY_ERROR_DRIVER, &cause);
}

static uint64_t drain_limit_ns(const gtally_feed *feed)
{
    return limit_of(feed, GTALLY_PROMPT_CALL_LIMIT_S) * GTALLY_NS_PER_S;
}

static void await_drain(gtally_feed *feed, uint64_t limit_ns)
{
    if (!feed->is_draining)
        return;
    if (gtally_call_thread_await(feed->calls->thread, limit_ns))
        take_over_rows(feed);
    else if (gtally_call_thread_spent_ns(feed->calls->thread) >= drain_limit_ns(feed))
        give_up(feed, "drain", limit_of(feed, GTALLY_PROMPT_CALL_LIMIT_S));
}

static void begin_drain(gtally_feed *feed)
{
    clear_rows(feed->calls, feed->row_count);
    feed->row_count = feed->rows_taken = feed->calls->written = 0;
    feed->is_draining = true;
    feed->drained_ns = gtally_monotonic_ns();
    gtally_call_thread_begin(feed->calls->thread, gtally_call_drain, feed->calls);
}

static void drain(gtally_feed *feed, uint64_t asked_ns)
{
    const bool has_had_its_turn =
        feed->drained_ns >= asked_ns &&
        (feed->newest.end_ns >= asked_ns || gtally_monotonic_ns() > asked_ns + PATIENCE_NS);
    if (!feed->is_draining && (feed->is_stopped || !has_had_its_turn))
        begin_drain(feed);
    await_drain(feed, feed->is_stopped ? drain_limit_ns(feed) : feed->is_slow ? 0 : PATIENCE_NS);
}

bool gtally_feed_next(gtally_feed *feed, uint64_t asked_ns, gtally_stream_row *row)
{
    if (feed->rows_taken == feed->row_count && !feed->series.unavailable)
        drain(feed, asked_ns);
    if (feed->rows_taken == feed->row_count)
        return false;
    const size_t index = feed->rows_taken++;
    row->interval = feed->calls->intervals[index];
    row->raw = feed->calls->values + index * feed->series.sampler->column_count;
    return true;
}

void gtally_feed_stop(gtally_feed *feed)
{
    await_drain(feed, drain_limit_ns(feed));
    feed->is_stopped = true;
    if (!feed->series.unavailable)
        call_plugin(feed, gtally_call_stop, "stop");
    feed->stopped_ns = gtally_monotonic_ns();
}

void gtally_feed_close(gtally_feed *feed)
{
    await_drain(feed, drain_limit_ns(feed));
    if (feed->is_open && feed->calls)
        call_plugin(feed, gtally_call_close, "close");
    gtally_stream_calls_destroy(feed->calls);
    gtally_scratch_remove(&feed->scratch);
    free(feed->event_flags);
}
