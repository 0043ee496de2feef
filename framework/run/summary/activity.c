#include "run/summary/activity.h"

#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

/* Within a submit, a gap up to this is where a timestamp's own time was taken out. A longer one is
 * a wait for a semaphore or an event. */
enum { LONGEST_TIMESTAMP_NS = 20000 };

typedef struct work_reader {
    gtally_activity *activity;
    bool added_is_taken_out;
    int64_t first_sample; /* of the latest timed sample's submit */
    uint64_t end_ns;      /* of that sample */
} work_reader;

/* A damaged file must not make times wrap. */
static uint64_t time_at(sqlite3_stmt *row, int column)
{
    const int64_t time_ns = sqlite3_column_int64(row, column);
    return (uint64_t)MAX(time_ns, 0);
}

static gtally_period period_at(sqlite3_stmt *row, int column)
{
    const uint64_t start_ns = time_at(row, column);
    return (gtally_period){start_ns, start_ns + time_at(row, column + 1)};
}

static gtally_status read_sample(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    work_reader *reader = user_data;
    gtally_activity *activity = reader->activity;
    gtally_period period = period_at(row, 0);
    if (!period.start_ns) {
        activity->has_untimed_work = true;
        return GTALLY_OK;
    }
    activity->gpu_ns += (double)gtally_period_ns(period);
    const int64_t first_sample = sqlite3_column_int64(row, 2);
    if (first_sample != reader->first_sample) {
        activity->submit_count++;
    } else if (reader->added_is_taken_out && period.start_ns > reader->end_ns &&
               period.start_ns - reader->end_ns <= LONGEST_TIMESTAMP_NS) {
        activity->bridged_ns += (double)(period.start_ns - reader->end_ns);
        period.start_ns = reader->end_ns;
    }
    reader->first_sample = first_sample;
    reader->end_ns = period.end_ns;

    const uint64_t submit_ns = time_at(row, 3);
    const gtally_period fed = {MIN(submit_ns, period.start_ns), period.end_ns};
    gtally_period *active = &activity->active;
    *active = (gtally_period){active->end_ns ? MIN(active->start_ns, fed.start_ns) : fed.start_ns,
                              MAX(active->end_ns, fed.end_ns)};
    return gtally_coverage_add(&activity->states[GTALLY_STATE_BUSY], period) &&
                   gtally_coverage_add(&activity->states[GTALLY_STATE_FED], fed)
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static gtally_state state_of(const gtally_call_info *info)
{
    static const gtally_state states[GTALLY_CALL_KIND_COUNT] = {
        [GTALLY_CALLS_SUBMITTING] = GTALLY_STATE_SUBMITTING,
        [GTALLY_CALLS_WAITING] = GTALLY_STATE_WAITING,
        [GTALLY_CALLS_PRESENTING] = GTALLY_STATE_PRESENTING,
        [GTALLY_CALLS_CREATING] = GTALLY_STATE_CREATING,
    };
    return info->awaits_display ? GTALLY_STATE_PRESENTING : states[info->kind];
}

static gtally_status read_call(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    enum { START, TYPE = 2, THREAD, LAYER, RAN, THREAD_SUBMITS };
    gtally_activity *activity = user_data;
    const uint64_t type = (uint64_t)sqlite3_column_int64(row, TYPE);
    if (type >= GTALLY_CALL_TYPE_COUNT)
        return GTALLY_OK;
    const gtally_call_info *info = &gtally_calls[type];
    const gtally_period period = period_at(row, START);
    activity->has_calls = true;
    activity->call_ns[info->kind] += (double)gtally_period_ns(period);
    activity->layer_ns += (double)time_at(row, LAYER);
    if (sqlite3_column_int64(row, THREAD) == GTALLY_NO_THREAD) {
        activity->has_unplaced_calls = true;
        return GTALLY_OK;
    }
    bool kept = gtally_coverage_add(&activity->states[GTALLY_STATE_ANY_CALLING], period);
    if (info->kind == GTALLY_CALLS_CREATING)
        kept &= gtally_coverage_add(&activity->states[GTALLY_STATE_ANY_CREATING], period);
    if (sqlite3_column_int(row, THREAD_SUBMITS)) {
        const gtally_thread_time time = {period.start_ns, time_at(row, RAN)};
        kept &= gtally_coverage_add(&activity->states[state_of(info)], period) &&
                (!time.ran_ns || GTALLY_APPEND(&activity->thread_times, time));
    }
    return kept ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_activity_read(gtally_activity *activity, bool added_is_taken_out,
                                   gtally_error *error)
{
    work_reader reader = {activity, added_is_taken_out, .first_sample = -1};
    gtally_status status = gtally_run_select(
        activity->run,
        "SELECT samples.start_ns, duration_ns, first_sample, submit_ns FROM recordings"
        " CROSS JOIN submits ON recording = recordings.id CROSS JOIN samples"
        " ON samples.id BETWEEN first_sample AND first_sample + sample_count - 1"
        " WHERE" GTALLY_IN_LAUNCH,
        activity->launch, read_sample, &reader, error);
    if (status == GTALLY_OK && gtally_run_has(activity->run, "calls", "ran_ns"))
        status = gtally_run_select(
            activity->run,
            "SELECT calls.start_ns, duration_ns, type, thread, layer_ns, ran_ns, thread IN"
            " (SELECT thread FROM recordings CROSS JOIN submits ON recording = recordings.id"
            " WHERE" GTALLY_IN_LAUNCH ") FROM recordings CROSS JOIN calls"
            " ON recording = recordings.id WHERE" GTALLY_IN_LAUNCH,
            activity->launch, read_call, activity, error);
    for (size_t i = 0; i < GTALLY_STATE_COUNT; i++)
        gtally_coverage_close(&activity->states[i]);
    return status;
}

void gtally_activity_release(gtally_activity *activity)
{
    for (size_t i = 0; i < GTALLY_STATE_COUNT; i++)
        free(activity->states[i].items);
    free(activity->thread_times.items);
}

double gtally_time_running(const gtally_activity *activity, gtally_period period)
{
    double ran_ns = 0;
    for (size_t i = 0; i < activity->thread_times.count; i++) {
        const gtally_thread_time *time = &activity->thread_times.items[i];
        if (time->at_ns > period.start_ns && time->at_ns <= period.end_ns)
            ran_ns += (double)time->ran_ns;
    }
    return ran_ns;
}
