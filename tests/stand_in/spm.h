/* The streaming performance monitor. At each interval it writes a sample to a ring: 16 bits for
 * each mux select, in a global segment and then a segment for each shader engine. */
#ifndef TESTS_STAND_IN_SPM_H
#define TESTS_STAND_IN_SPM_H

#include "stand_in/registers.h"

/* Ignores a register that is not the monitor's. `engine` is GRBM_GFX_INDEX's. */
void spm_write(uint32_t address, uint32_t value, uint32_t engine);

void spm_set_running(bool runs);

/* Writes the samples of the work, whose counts are spread evenly over them. */
void spm_stream(const gpu_queue *queue, const gpu_work *work);

#endif
