/* What a run's figures depend on besides the program's code, and how that changes in a history. */
#ifndef GTALLY_TREND_CONDITIONS_H
#define GTALLY_TREND_CONDITIONS_H

#include "compare/outline.h"

/* Runs that differ in one of the first four have different setups, and are searched apart. Exact
 * counts are compared across the first two all the same. */
typedef enum gtally_condition {
    GTALLY_CONDITION_ADAPTER,
    GTALLY_CONDITION_TIMING, /* clean or inflated */
    GTALLY_CONDITION_SAMPLING,
    GTALLY_CONDITION_SCOPE, /* --pipeline, and whether there are frames */
    GTALLY_CONDITION_DRIVER,
    GTALLY_CONDITION_POWER,
    GTALLY_CONDITION_WINDOW,
    GTALLY_CONDITION_FRAMES,
    GTALLY_CONDITION_COMMAND,
    GTALLY_CONDITION_VERSION,
    GTALLY_CONDITIONS
} gtally_condition;

enum {
    GTALLY_SAME_WORK_CONDITIONS = 1 << GTALLY_CONDITION_SAMPLING | 1 << GTALLY_CONDITION_SCOPE,
    GTALLY_SETUP_CONDITIONS =
        GTALLY_SAME_WORK_CONDITIONS | 1 << GTALLY_CONDITION_ADAPTER | 1 << GTALLY_CONDITION_TIMING
};

typedef struct gtally_conditions {
    const char *texts[GTALLY_CONDITIONS];
    double frames; /* that were measured and ended, in the mean repeat */
} gtally_conditions;

/* "adapter", "driver" and so on. */
const char *gtally_condition_name(gtally_condition condition);

/* The texts are the arena's. */
gtally_status gtally_read_conditions(const gtally_outline *outline, gtally_arena *arena,
                                     gtally_conditions *conditions, gtally_error *error);

/* A bit for each condition. */
uint32_t gtally_differing_conditions(const gtally_conditions *a, const gtally_conditions *b);

#endif
