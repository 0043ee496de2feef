/* A queue's commands from their call until they are reported. Each holds a reference to its event,
 * which is polled: drivers run callbacks late, and some on a thread that they wake for each.
 * Any thread. */
#ifndef GTALLY_OPENCL_PENDING_H
#define GTALLY_OPENCL_PENDING_H

#include "busy_time.h"
#include "devices.h"

#include <pthread.h>

typedef struct pending_command {
    cl_event event;
    measured_device *device;
    gtally_reported_event report; /* but for its times and values */
    double raws[RAW_COUNT];       /* by id */
    command_times times;
    gtally_missing untimed; /* why it has no times, if that is known */
    struct pending_command *later;
} pending_command;

typedef struct pending_list {
    _Atomic(pending_command *) arrived; /* the newest first */
    atomic_size_t count;                /* with those that have arrived */
    atomic_size_t calls;                /* since the last harvest */
    atomic_size_t left;                 /* by that harvest */
    atomic_bool is_out_of_order;

    pthread_mutex_t harvesting; /* guards the rest; nobody waits long for it */
    pending_command *oldest, *newest;
    busy_time busy;
} pending_list;

typedef enum harvest_kind {
    HARVEST_AFTER_ENQUEUE, /* only now and then */
    HARVEST_AFTER_WAIT,    /* unless that would take long for each call */
    HARVEST_ALL,           /* all that has ended */
    HARVEST_LAST           /* the rest too, as unfinished */
} harvest_kind;

/* Also for the child of a fork, which leaves the parent's commands to the parent. */
void pending_init(pending_list *list);

/* Takes the command, which is from malloc, and its reference. */
void pending_add(pending_list *list, pending_command *command);

/* Reports commands that have ended. True if no earlier one is left. */
bool pending_harvest(pending_list *list, harvest_kind kind);

/* The event's reference count, less ours. */
cl_int pending_count_references(pending_list *list, cl_event event, size_t size, void *value,
                                size_t *size_ret);

#endif
