/* The host's side of gtally.events/1 inside a program. It is linked into the profiler layer's file,
 * so that a process has one record file, window and guard of its exits, whichever APIs it uses.
 *
 * Nothing here is ever freed. Lists only grow, under `setup_lock`, and are read without it. */
#ifndef GTALLY_EVENT_SINK_STATE_H
#define GTALLY_EVENT_SINK_STATE_H

#include "in_program/progress.h"

#include <gputally/abi/events.h>
#include <semaphore.h>

enum { GTALLY_REMEMBERED_LABELS = 1 << 14 };

/* Set in the id of a pipeline that --pipeline leaves out. */
#define GTALLY_PIPELINE_LEFT_OUT (UINT32_C(1) << 31)

typedef struct gtally_sink_part {
    gtally_process_part base;
    gtally_event_producer *_Atomic producers;

    struct gtally_reported_command *commands; /* guarded by `writer_lock` */
    atomic_uint command_count;
    /* Some that the file defines, by hash. The others are defined again. */
    _Atomic gtally_event_label labels[GTALLY_REMEMBERED_LABELS];

    /* Held while producers collect. They may call the sink, so it comes before every other lock. */
    pthread_mutex_t round_lock;
    bool is_exiting;
    sem_t wake;
    atomic_uint drains_asked, drains_done;
    _Atomic uint64_t rounds_begun, rounds_ended;
} gtally_sink_part;

struct gtally_event_producer {
    gtally_process *process;
    gtally_event_producer *next;
    gtally_event_producer_info info;
    gtally_event_device *_Atomic devices;
    gtally_progress start; /* where labels have brought a device that has done no work */
    atomic_bool noted_fault;

    _Atomic uint64_t admitted_submits;
    atomic_bool has_work_left; /* the file's header says so; it changes under `left_lock` */
    pthread_mutex_t left_lock;
    atomic_bool is_counted_left;

    /* Guarded by `round_lock`: `admitted_submits` as it was at these steps of ending. */
    uint64_t awaited_submits, concluded_submits;
};

struct gtally_event_device {
    gtally_event_producer *producer;
    gtally_event_device *next;
    gtally_progress progress;
    gtally_adapter *adapter;
    gtally_plan *plan; /* the request points into it */
    gtally_event_request request;
    uint32_t *columns; /* for each of the request's values, its place in the pass */
    uint32_t column_count;
    atomic_uint queue_count;
    _Atomic uint64_t last_submit_ns;
    atomic_bool has_measured;
    bool was_over, is_counted_open; /* guarded by `round_lock` */
};

static inline gtally_sink_part *gtally_sink_part_of(const gtally_process *process)
{
    return (gtally_sink_part *)process->parts[GTALLY_SINK_PART];
}

/* False for NULL, and for one that a fork has inherited. */
static inline bool gtally_producer_is_live(const gtally_event_producer *producer)
{
    return producer && !producer->process->is_disowned;
}

static inline bool gtally_event_device_is_live(const gtally_event_device *device)
{
    return device && gtally_producer_is_live(device->producer);
}

/* Fails the run, once, for a call that breaks the contract. `fault` follows "the plugin NAME". */
void gtally_producer_blame(gtally_event_producer *producer, const char *fault);

#endif
