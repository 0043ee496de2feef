/* The calls that gave the GPU work, kept until their activity records come. A record names its call
 * by CUPTI's correlation id. */
#ifndef NVIDIA_CUDA_PROGRAM_LAUNCHES_H
#define NVIDIA_CUDA_PROGRAM_LAUNCHES_H

#include <gputally/abi/events.h>

typedef struct cuda_launch {
    uint32_t correlation;
    uint16_t device;
    bool is_measured;
    bool is_one_kernel; /* otherwise it may have any number of records */
    bool may_have_no_more;
    uint64_t found_ns; /* when it was last found, or 0 */
    gtally_event_submit submit;
    struct replay_result *replayed; /* NULL, or freed with it */
} cuda_launch;

/* Any thread. */
void launches_add(const cuda_launch *launch);

/* These need the tracer's lock. A collection starts by dropping. Only what has been taken can be
 * found, and what `find` gives, or NULL, lasts until the next of the other two. */
void launches_drop_old(void);
void launches_take_added(void);
cuda_launch *launches_find(uint32_t correlation);

/* So do these. A launch that is measured is awaited until its records stop coming, or until it is
 * known that none will. */
bool launches_are_awaited(void);
void launches_stop_awaiting(void);

void launches_forget_parent(void);

#endif
