/* How long a draw or dispatch takes, and what each instance counts for it. No shader runs. */
#ifndef TESTS_STAND_IN_WORK_H
#define TESTS_STAND_IN_WORK_H

#include "stand_in/chip.h"

typedef struct gpu_work {
    bool is_draw;
    uint64_t size; /* vertices or workgroups */
    uint64_t clocks;
    uint32_t section; /* of the file of counts, from 1; 0: none is for this work */
} gpu_work;

/* The bits of SQ_PERFCOUNTER_CTRL. */
enum { STAGE_PS = 1 << 0, STAGE_GS = 1 << 2, STAGE_CS = 1 << 6, STAGES_ALL = 0x7f };

gpu_work work_describe(bool is_draw, uint64_t size);

uint64_t work_count(const gpu_work *work, const chip_block *block, const block_instance *instance,
                    uint32_t event, uint32_t stages);

/* The GPU's time is CLOCK_MONOTONIC when a submission begins, and then moves only with work. Ending
 * a submission waits until the wall has caught up. */
void work_begin_submission(void);
void work_spend(const gpu_work *work);
void work_end_submission(void);
uint64_t work_ticks(void);
uint64_t work_wall_ticks(void);

#endif
