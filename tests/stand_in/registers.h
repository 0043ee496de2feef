/* The registers that steer the counters, and the counters' own. Addresses are in bytes. */
#ifndef TESTS_STAND_IN_REGISTERS_H
#define TESTS_STAND_IN_REGISTERS_H

#include "stand_in/work.h"

/* What a queue keeps from one submission to the next. */
typedef struct gpu_queue {
    bool is_compute;
    bool counts_dispatches; /* COMPUTE_PERFCOUNT_ENABLE */
} gpu_queue;

/* `resets_filter` is the packet's RESET_FILTER_CAM. */
void registers_write(gpu_queue *queue, uint32_t address, uint32_t value, bool resets_filter);

/* Both words of a counter, or one of anything else. */
uint64_t registers_read(uint32_t address, bool is_wide);

/* The event of an EVENT_WRITE packet. */
void registers_take_event(uint32_t event);

/* Lets the running counters count the work. */
void registers_count(const gpu_queue *queue, const gpu_work *work);

/* What an instance counts of that event now, after the windows, the stage mask and the clocks. */
uint64_t registers_gated_count(const gpu_queue *queue, const gpu_work *work,
                               const chip_block *block, const block_instance *instance,
                               uint32_t event);

/* The fields of a select register. */
uint32_t registers_selected_event(const chip_block *block, uint32_t select);

#endif
