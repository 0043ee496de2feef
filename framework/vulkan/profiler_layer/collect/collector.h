/* A device's collector: a thread that notices finished submits, and writes their results. */
#ifndef GTALLY_VULKAN_PROFILER_LAYER_COLLECT_COLLECTOR_H
#define GTALLY_VULKAN_PROFILER_LAYER_COLLECT_COLLECTOR_H

#include <gputally/abi/status.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct gtally_measured_device;
struct gtally_submission;

typedef struct gtally_collector {
    /* Guards the queues' submissions and the fields down to `round_lock`. It is held briefly. */
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool is_idle;
    bool has_new_submissions; /* since its last pause began */
    bool must_end;
    size_t submission_count;
    size_t measured_submissions; /* not yet written */
    bool has_measured;
    uint64_t finished_load; /* of the submissions that wait to be written */

    /* Held for a round of collecting, before `lock`, and guards the rest. */
    pthread_mutex_t round_lock;
    double *values; /* room for any pass's columns */
    bool is_counted_open;
    bool noted_loss;
    atomic_bool noted_calibration;

    pthread_t thread;
} gtally_collector;

gtally_status gtally_collector_start(struct gtally_measured_device *device, gtally_error *error);

/* At exit: ends the thread, waits a little for new work, and writes what has finished. The device
 * may still be used. With nothing pending, a later call asks nothing of the driver. */
void gtally_collector_settle(struct gtally_measured_device *device);

/* The same, and lists what is left as unfinished. */
void gtally_collector_finish(struct gtally_measured_device *device);

/* Finishes, and frees everything. */
void gtally_collector_stop(struct gtally_measured_device *device);

/* The rest are for any thread. */

/* Writes all that has finished, on the calling thread. */
void gtally_collect(struct gtally_measured_device *device);

/* Before a submit: notices what has finished, and collects it if the thread has fallen behind. */
void gtally_collector_keep_up(struct gtally_measured_device *device);

/* Takes over a submission that has been submitted. */
void gtally_collector_add(struct gtally_submission *submission, bool is_lost);

#endif
