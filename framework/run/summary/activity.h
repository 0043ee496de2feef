/* What the GPU and the program's threads did over time, in one run of the program. */
#ifndef GTALLY_RUN_SUMMARY_ACTIVITY_H
#define GTALLY_RUN_SUMMARY_ACTIVITY_H

#include "records/calls.h"
#include "run/read/launches.h"
#include "run/summary/coverage.h"
#include "run/summary/summary.h"

typedef enum gtally_state {
    GTALLY_STATE_BUSY, /* the GPU is at work */
    GTALLY_STATE_FED,  /* it has been given work that it has not finished */
    /* A thread that submits is in such a call. Others may wait or compile beside it for ever. */
    GTALLY_STATE_SUBMITTING,
    GTALLY_STATE_WAITING,
    GTALLY_STATE_PRESENTING, /* or waits for the display */
    GTALLY_STATE_CREATING,
    GTALLY_STATE_ANY_CREATING, /* any thread is */
    GTALLY_STATE_ANY_CALLING,
    GTALLY_STATE_COUNT
} gtally_state;

/* CPU time that a submitting thread had used up to a moment, since the one before. */
typedef struct gtally_thread_time {
    uint64_t at_ns;
    uint64_t ran_ns;
} gtally_thread_time;

typedef struct gtally_activity {
    gtally_run *run;
    int64_t launch[2]; /* the arguments for GTALLY_IN_LAUNCH */
    gtally_coverage states[GTALLY_STATE_COUNT];
    GTALLY_ARRAY(gtally_thread_time) thread_times;

    gtally_period active; /* empty if no work was timed */
    double gpu_ns;        /* the sum of the samples' times */
    double bridged_ns;    /* gaps that timestamps left, and that count as busy */
    uint64_t submit_count;
    bool has_untimed_work;

    bool has_calls;
    bool has_unplaced_calls;
    double call_ns[GTALLY_CALL_KIND_COUNT];
    double layer_ns;
} gtally_activity;

/* Set `run` and `launch` in a zeroed one first. Release it even after a failure. */
gtally_status gtally_activity_read(gtally_activity *activity, bool added_is_taken_out,
                                   gtally_error *error);
void gtally_activity_release(gtally_activity *activity);

static inline double gtally_time_in(const gtally_activity *activity, gtally_state state,
                                    gtally_period period)
{
    return (double)gtally_coverage_within(&activity->states[state], period);
}

static inline double gtally_time_in_without(const gtally_activity *activity, gtally_state state,
                                            gtally_state other, gtally_period period)
{
    return (double)gtally_coverage_without(&activity->states[state], &activity->states[other],
                                           period);
}

/* The CPU time of the submitting threads, outside long calls. It reads every thread time. */
double gtally_time_running(const gtally_activity *activity, gtally_period period);

#endif
