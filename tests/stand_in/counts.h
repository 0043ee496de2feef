/* The file that GTALLY_STAND_IN_COUNTS names, which gives each kind of work its own counts. The
 * README has its format. */
#ifndef TESTS_STAND_IN_COUNTS_H
#define TESTS_STAND_IN_COUNTS_H

#include "stand_in/work.h"

/* The first call reads the file. */
bool counts_are_given(void);

/* Sets the work's section and clocks, if the file has a section for it. */
void counts_find_section(gpu_work *work);

uint64_t counts_find(const gpu_work *work, const chip_block *block, const block_instance *instance,
                     uint32_t event, uint32_t stages);

#endif
