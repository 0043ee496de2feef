/* Running a stream sampler several times, on an adapter that is present. */
#include "core/stream/stream_calls.h"
#include "plugin_check/checker.h"
#include "plugin_check/leaks.h"

#include <sys/param.h>
#include <unistd.h>

enum { CAPACITY = 4, ROOM = 1024, UNWRITTEN = 0xff, LEAST_DRAINS = 3, LEAST_LEAK_BYTES = 64 << 10 };

#define RUN_NS (GTALLY_NS_PER_S / 8)
#define PROMPT_NS (5 * GTALLY_NS_PER_MS)

/* One life of the sampler. It is left, with `calls`, to a call that does not return. */
typedef struct stream_trial {
    gtally_stream_calls *calls;
    uint64_t opened_ns;
    uint64_t stopped_ns; /* 0 while it runs */
    uint64_t last_start_ns;
    uint64_t row_count;
    uint64_t drain_count;
    uint64_t quickest_empty_ns;
    double totals[GTALLY_MOST_TRIAL_RAWS];
    gtally_status status; /* of the last round of drains */
    gtally_error detail;
} stream_trial;

static bool is_unwritten(const void *start, size_t count)
{
    const unsigned char *bytes = start;
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != UNWRITTEN)
            return false;
    return true;
}

static gtally_status check_row(stream_trial *trial, uint32_t index)
{
    const gtally_interval *interval = &trial->calls->intervals[index];
    const uint32_t count = trial->calls->pass.raw_count;
    for (uint32_t i = 0; i < count; i++) {
        const double *value = &trial->calls->values[index * count + i];
        if (is_unwritten(value, sizeof *value))
            return GTALLY_FAULT(&trial->detail,
                                "drain left a value unwritten; use gtally_raw_missing()");
        trial->totals[i] += gtally_raw_reason(*value) ? 0 : *value;
    }
    if (interval->end_ns + GTALLY_NS_PER_S < trial->opened_ns ||
        interval->end_ns > gtally_monotonic_ns() + GTALLY_NS_PER_S)
        return GTALLY_FAULT(&trial->detail,
                            "its intervals are not in nanoseconds of CLOCK_MONOTONIC");
    if (interval->start_ns > interval->end_ns || interval->start_ns < trial->last_start_ns)
        return GTALLY_FAULT(&trial->detail, "its intervals are not in order of time");
    if (trial->stopped_ns && interval->start_ns > trial->stopped_ns + 2 * RUN_NS)
        return GTALLY_FAULT(&trial->detail, "after stop, drain never runs empty");
    trial->last_start_ns = interval->start_ns;
    trial->row_count++;
    return GTALLY_OK;
}

static gtally_status drain_once(stream_trial *trial)
{
    gtally_stream_calls *calls = trial->calls;
    const size_t row_bytes = calls->pass.raw_count * sizeof(double);
    memset(calls->intervals, UNWRITTEN, (calls->capacity + 1) * sizeof *calls->intervals);
    memset(calls->values, UNWRITTEN, (calls->capacity + 1) * row_bytes);
    calls->written = UINT32_MAX;
    const uint64_t start_ns = gtally_monotonic_ns();
    gtally_call_drain(calls);
    if (!calls->written)
        trial->quickest_empty_ns = MIN(trial->quickest_empty_ns, gtally_monotonic_ns() - start_ns);
    trial->drain_count++;
    if (calls->status != GTALLY_OK)
        return gtally_skip_if_explained("drain", &calls->said, &trial->detail);
    if (calls->written > calls->capacity ||
        !is_unwritten(&calls->intervals[calls->capacity], sizeof *calls->intervals) ||
        !is_unwritten((char *)calls->values + calls->capacity * row_bytes, row_bytes))
        return GTALLY_FAULT(&trial->detail,
                            "drain wrote past its capacity, or did not set `written`; a row has "
                            "one value for each of the pass's `raws`");
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < calls->written && status == GTALLY_OK; i++)
        status = check_row(trial, i);
    return status;
}

/* Until it is empty, or for a short while. */
static void drain_round(void *user_data)
{
    stream_trial *trial = user_data;
    const uint64_t end_ns = gtally_monotonic_ns() + RUN_NS;
    do
        trial->status = drain_once(trial);
    while (trial->status == GTALLY_OK && trial->calls->written && gtally_monotonic_ns() < end_ns);
}

static gtally_status give_up(const stream_trial *trial, const char *call, uint32_t limit_s,
                             gtally_error *detail)
{
    gtally_binding_abandon(trial->calls->binding);
    return GTALLY_FAULT(detail, "%s waits: it had not returned after %u s", call, limit_s);
}

static gtally_status call_plugin(stream_trial *trial, gtally_call *call, const char *name,
                                 gtally_error *detail)
{
    gtally_stream_calls *calls = trial->calls;
    if (!gtally_call_thread_run(calls->thread, call, calls, GTALLY_SLOW_CALL_LIMIT_S))
        return give_up(trial, name, GTALLY_SLOW_CALL_LIMIT_S, detail);
    return calls->status == GTALLY_OK ? GTALLY_OK
                                      : gtally_skip_if_explained(name, &calls->said, detail);
}

static gtally_status drain(stream_trial *trial, gtally_error *detail)
{
    if (!gtally_call_thread_run(trial->calls->thread, drain_round, trial,
                                GTALLY_PROMPT_CALL_LIMIT_S))
        return give_up(trial, "drain", GTALLY_PROMPT_CALL_LIMIT_S, detail);
    if (trial->status != GTALLY_OK)
        *detail = trial->detail;
    return trial->status;
}

/* Other programs' load only adds time, so it is the quickest drain that is judged. */
static gtally_status drain_running(stream_trial *trial, gtally_error *detail)
{
    const uint64_t end_ns = gtally_monotonic_ns() + RUN_NS;
    gtally_status status = GTALLY_OK;
    while (status == GTALLY_OK &&
           (gtally_monotonic_ns() < end_ns || trial->drain_count < LEAST_DRAINS)) {
        status = drain(trial, detail);
        usleep(5000);
    }
    if (status == GTALLY_OK && trial->quickest_empty_ns > PROMPT_NS)
        return GTALLY_FAULT(detail, "drain waits for a row, or makes one at each call; when none "
                                    "is due, set `written` to 0 and return at once");
    return status;
}

static gtally_status run_open(stream_trial *trial, gtally_error *detail)
{
    gtally_status status = call_plugin(trial, gtally_call_start, "start", detail);
    if (status == GTALLY_OK)
        status = drain_running(trial, detail);
    if (status == GTALLY_OK)
        status = call_plugin(trial, gtally_call_stop, "stop", detail);
    trial->stopped_ns = gtally_monotonic_ns();
    const uint64_t end_ns = trial->stopped_ns + GTALLY_SLOW_CALL_LIMIT_S * GTALLY_NS_PER_S;
    while (status == GTALLY_OK && (status = drain(trial, detail)) == GTALLY_OK &&
           trial->calls->written)
        if (gtally_monotonic_ns() > end_ns)
            return GTALLY_FAULT(detail, "after stop, drain never runs empty");
    return status;
}

typedef struct stream_result {
    uint64_t row_count;
    double *totals; /* may be NULL */
} stream_result;

static gtally_status run_trial(const gtally_binding *binding, const gtally_sampler_pass *pass,
                               uint32_t capacity, stream_result *result, gtally_error *detail)
{
    gtally_stream_calls *calls = NULL;
    gtally_status status = gtally_stream_calls_create(binding, pass, ROOM, &calls, detail);
    stream_trial *trial = calls ? GTALLY_ARENA_NEW(&calls->arena, stream_trial, 1) : NULL;
    if (!trial) {
        gtally_stream_calls_destroy(calls);
        return status == GTALLY_OK ? GTALLY_FAIL_MEMORY(detail) : status;
    }
    *trial = (stream_trial){calls, gtally_monotonic_ns(), .quickest_empty_ns = UINT64_MAX};
    calls->capacity = capacity;
    status = call_plugin(trial, gtally_call_open, "open", detail);
    if (status == GTALLY_OK) {
        status = run_open(trial, detail);
        if (!gtally_binding_is_abandoned(binding) &&
            call_plugin(trial, gtally_call_close, "close", detail) != GTALLY_OK)
            status = GTALLY_ERROR_INPUT;
    }
    if (gtally_binding_is_abandoned(binding))
        return status;
    result->row_count += trial->row_count;
    if (result->totals)
        memcpy(result->totals, trial->totals, sizeof trial->totals);
    gtally_stream_calls_destroy(calls);
    return status;
}

gtally_status gtally_test_stream(gtally_plugin_checker *checker, gtally_error *detail)
{
    _Static_assert((int)GTALLY_ORDER_RUNS == (int)GTALLY_LEAK_ROUNDS, "the runs serve both");
    const gtally_trial_passes *passes = checker->passes;
    gtally_trial_totals totals;
    gtally_leak_watch leaks = {0};
    stream_result result = {0};
    gtally_status status = GTALLY_OK;
    for (int run = 0; run < GTALLY_ORDER_RUNS && status == GTALLY_OK; run++) {
        result.totals = totals[run];
        status = run_trial(checker->binding, run % 2 ? &passes->reversed : &passes->whole, CAPACITY,
                           &result, detail);
        gtally_leak_watch_note(&leaks);
    }
    if (status == GTALLY_OK)
        status = gtally_check_order(passes, totals, detail);
    if (status == GTALLY_OK)
        status = gtally_leak_watch_check(&leaks, LEAST_LEAK_BYTES, "close", detail);
    /* With room for one row, a row that is too wide shows. */
    result.totals = NULL;
    if (status == GTALLY_OK && passes->part_count > 1)
        status =
            run_trial(checker->binding, &passes->parts[passes->part_count - 1], 1, &result, detail);
    return status == GTALLY_OK
               ? GTALLY_FAIL(detail, GTALLY_OK, "%llu rows", (unsigned long long)result.row_count)
               : status;
}
