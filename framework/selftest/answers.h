/* What counters must add up to over scenarios of workloads/known_work. */
#ifndef GTALLY_SELFTEST_ANSWERS_H
#define GTALLY_SELFTEST_ANSWERS_H

#include <stdbool.h>

typedef struct gtally_known_answer {
    const char *counter; /* an adapter whose catalog lacks the name is not asked */
    double least;
    double most;
} gtally_known_answer;

enum {
    /* The answers are sensors', which are read only now and then. */
    GTALLY_MAY_MISS_SAMPLES = 1 << 0,
    /* It shows that no default hangs a program. A route that must be asked for may do so. */
    GTALLY_MAY_HANG = 1 << 1
};

typedef struct gtally_answered_scenario {
    const char *scenario;
    const gtally_known_answer *answers; /* up to one with no counter */
    unsigned flags;
} gtally_answered_scenario;

/* Up to one with no scenario. */
extern const gtally_answered_scenario gtally_answered_scenarios[];

#endif
