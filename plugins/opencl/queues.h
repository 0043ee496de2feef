/* The program's command queues. Each is made with profiling on, and the program sees only what it
 * asked for. Any thread. */
#ifndef GTALLY_OPENCL_QUEUES_H
#define GTALLY_OPENCL_QUEUES_H

#include "pending.h"

/* An event can lead back to a queue that the program has released. So an entry is never freed, and
 * serves the next queue that gets the same handle. */
typedef struct cl_measured_queue {
    cl_command_queue handle;
    cl_device_id device_id;
    measured_device *device; /* NULL if its work is left alone */
    uint32_t id;
    bool is_open;               /* whether those three are set in this process */
    bool hides_profiling;       /* the program did not ask for it */
    cl_queue_properties *asked; /* the list that it gave, if it hides profiling */
    size_t asked_size;
    pending_list pending;
    struct cl_measured_queue *older;
    UT_hash_handle hh;
} measured_queue;

/* NULL if we have not met it. */
measured_queue *queue_find(cl_command_queue handle);

/* For a command. NULL if the handle is not valid, or the queue's work is left alone. */
measured_queue *queue_to_measure(cl_command_queue handle);

/* clCreateCommandQueueWithProperties, by way of `create`. */
typedef cl_command_queue (*queue_creator)(cl_context, cl_device_id, const cl_queue_properties *,
                                          cl_int *);
cl_command_queue queue_create(queue_creator create, cl_context context, cl_device_id device,
                              const cl_queue_properties *properties, cl_int *result);

/* pending_harvest, for every queue. */
bool queues_harvest(harvest_kind kind);

void queues_hook(cl_icd_dispatch *hooks);
void queues_after_fork(void);

#endif
