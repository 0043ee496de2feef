/* Measuring a program on the real RADV, and reading from RADV's dump of its commands which events
 * the hardware was told to count. A failure here fails the test. */
#ifndef TESTS_RADV_COMMAND_DUMP_H
#define TESTS_RADV_COMMAND_DUMP_H

#include "amd/reference.h"

typedef struct dumped_run {
    json_t *rows; /* by event */
    const char *errors;
    /* For each pass: an object by the registers' name for a block, of objects whose keys are the
     * event ids in decimal. Event 0 is left out, as a register that is not in use selects it. */
    json_t *selected;
} dumped_run;

/* One dispatch, with these counters. */
dumped_run measure_and_dump(const char *counters);

/* The ids that a pass selects in a block, ascending, each followed by a space. */
const char *selected_events(const dumped_run *run, size_t pass, const char *block);

#endif
