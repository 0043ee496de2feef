/* The run is cut where the GPU has done each tenth of its work, and most tenths must agree. So a
 * long start, in which the GPU does little, has one vote. But one slow submit can hold most of the
 * work, so failing that, tenths of the time vote if the GPU works in each. */
#include "run/summary/limit.h"

#include "util/median.h"

#include <math.h>

enum { PARTS = 10, AGREEING_PARTS = 7 };

static const double least_idle_share = 0.2;
static const double least_running_share = 0.8;
static const double most_blocked_share = 0.5;
/* Beyond this share of the idle time, the limit may be of the layer's making. */
static const double most_layer_share = 0.25;

static gtally_cause judge_part(const gtally_activity *activity, gtally_period part)
{
    const double length_ns = (double)gtally_period_ns(part);
    const double idle_ns = length_ns - gtally_time_in(activity, GTALLY_STATE_BUSY, part);
    if (idle_ns <= least_idle_share * length_ns)
        return GTALLY_CAUSE_UNKNOWN;
    const double unfed_ns = length_ns - gtally_time_in(activity, GTALLY_STATE_FED, part);
    const double presenting_ns =
        gtally_time_in_without(activity, GTALLY_STATE_PRESENTING, GTALLY_STATE_BUSY, part);
    const double creating_ns =
        gtally_time_in_without(activity, GTALLY_STATE_CREATING, GTALLY_STATE_FED, part);
    const double between_ns =
        unfed_ns - creating_ns -
        gtally_time_in_without(activity, GTALLY_STATE_PRESENTING, GTALLY_STATE_FED, part) -
        gtally_time_in_without(activity, GTALLY_STATE_WAITING, GTALLY_STATE_FED, part);
    /* A program that also waits for the display has time to spare, however much it computes. */
    if (presenting_ns > idle_ns / 2)
        return GTALLY_CAUSE_PRESENTING;
    if (presenting_ns > idle_ns / 5)
        return GTALLY_CAUSE_UNKNOWN;
    if (creating_ns > idle_ns / 2)
        return GTALLY_CAUSE_CREATION;
    return between_ns > idle_ns / 2 ? GTALLY_CAUSE_PROGRAM : GTALLY_CAUSE_UNKNOWN;
}

/* Whether the submitting threads ran nearly whenever they could, or could not even have filled the
 * time in which the GPU had nothing. Another thread's call excuses them while the GPU has work, as
 * they may be waiting for that thread. */
static gtally_cause judge_program(const gtally_activity *activity, gtally_period part)
{
    const double length_ns = (double)gtally_period_ns(part);
    const double unfed_ns = length_ns - gtally_time_in(activity, GTALLY_STATE_FED, part);
    const double free_ns = length_ns - gtally_time_in(activity, GTALLY_STATE_ANY_CALLING, part);
    const double ran_ns = gtally_time_running(activity, part);
    if (ran_ns >= least_running_share * fmax(free_ns, unfed_ns))
        return GTALLY_CAUSE_CPU;
    return ran_ns < most_blocked_share * unfed_ns ? GTALLY_CAUSE_BLOCKED : GTALLY_CAUSE_UNKNOWN;
}

static bool can_be_judged(const gtally_activity *activity, const gtally_run_summary *summary)
{
    const double idle_share = summary->figures[GTALLY_FIGURE_IDLE_SHARE];
    const double idle_ns = idle_share * (double)gtally_period_ns(activity->active);
    return activity->has_calls && !activity->has_unplaced_calls &&
           !activity->run->facts.is_isolated && activity->run->facts.process_count == 1 &&
           idle_share > least_idle_share && activity->layer_ns < most_layer_share * idle_ns;
}

typedef struct ballot {
    gtally_cause cause; /* on which most parts agree */
    double median_busy_share;
    double least_busy_share;
} ballot;

static ballot vote(const gtally_activity *activity, const uint64_t *ends_ns)
{
    double busy_shares[PARTS];
    unsigned votes[GTALLY_CAUSE_COUNT] = {0};
    gtally_period part = {.end_ns = activity->active.start_ns};
    ballot result = {.least_busy_share = 1};
    for (unsigned i = 0; i < PARTS; i++) {
        part = (gtally_period){part.end_ns, ends_ns[i]};
        busy_shares[i] =
            gtally_time_in(activity, GTALLY_STATE_BUSY, part) / (double)gtally_period_ns(part);
        result.least_busy_share = fmin(result.least_busy_share, busy_shares[i]);
        const gtally_cause cause = judge_part(activity, part);
        if (cause == GTALLY_CAUSE_PROGRAM)
            votes[judge_program(activity, part)]++;
        votes[cause]++;
    }
    result.median_busy_share = gtally_median_of(busy_shares, PARTS);
    /* The exact causes come before the one that holds both. */
    for (unsigned cause = GTALLY_CAUSE_CPU; cause < GTALLY_CAUSE_COUNT && !result.cause; cause++) {
        if (votes[cause] >= AGREEING_PARTS)
            result.cause = cause;
    }
    return result;
}

void gtally_find_limit(const gtally_activity *activity, gtally_run_summary *summary)
{
    const gtally_coverage *busy = &activity->states[GTALLY_STATE_BUSY];
    const uint64_t busy_ns = gtally_coverage_within(busy, activity->active);
    if (activity->submit_count < PARTS || busy_ns < PARTS)
        return;
    uint64_t work_ends_ns[PARTS];
    uint64_t time_ends_ns[PARTS];
    for (unsigned i = 0; i < PARTS; i++) {
        work_ends_ns[i] = gtally_coverage_reaches(busy, busy_ns / PARTS * (i + 1));
        time_ends_ns[i] =
            activity->active.start_ns + gtally_period_ns(activity->active) / PARTS * (i + 1);
    }
    ballot result = vote(activity, work_ends_ns);
    if (!result.cause) {
        const ballot by_time = vote(activity, time_ends_ns);
        if (by_time.cause && by_time.least_busy_share > 0)
            result = by_time;
    }
    summary->figures[GTALLY_FIGURE_WORKING_SHARE] = result.median_busy_share;
    if (can_be_judged(activity, summary))
        summary->limit = result.cause;
}
