/* The records of settings that change what a run's times mean. format.h has the file's rules. */
#ifndef GTALLY_RECORDS_CONDITIONS_H
#define GTALLY_RECORDS_CONDITIONS_H

#include "records/format.h"

enum { GTALLY_RECORD_CONDITIONS = 24, GTALLY_RECORD_WINDOW = 25 };

/* It follows the process record. The text is the pattern that chose pipelines, or empty. */
typedef struct gtally_conditions_record {
    gtally_record head;
    uint64_t pause_ns; /* between samples, in the isolating mode; otherwise 0 */
    char text[];
} gtally_conditions_record;

/* It follows that. The text is the options that choose the window and the frames, in one order and
 * spelling, or "all". A trigger file's path is left out. */
typedef struct gtally_window_record {
    gtally_record head;
    char text[];
} gtally_window_record;

#endif
