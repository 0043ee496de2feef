/* The work of `gputally compare`: measuring two workloads in turn, and checking after each pair of
 * runs whether the verdict is in. */
#ifndef GTALLY_SEQUENTIAL_SEQUENTIAL_TEST_H
#define GTALLY_SEQUENTIAL_SEQUENTIAL_TEST_H

#include "compare/check/check.h"
#include "launch/measurement.h"

typedef struct gtally_sequential_test {
    /* Each has a writer with a path, and no schedule. */
    gtally_measurement sides[GTALLY_SIDES];
    gtally_check *check; /* it has the verdict afterwards */
    uint32_t warmups;
    uint32_t most_runs;                 /* of each side */
    uint64_t most_ns;                   /* after which no pair is started */
    uint32_t fewest_in_time;            /* pairs that are run however long they take */
    void (*progress)(const char *line); /* may be NULL */

    /* These start zeroed. */
    gtally_run *runs[GTALLY_SIDES];
    gtally_outcome outcome; /* of the last run of a workload */
    int last_side;
} gtally_sequential_test;

/* A workload that does not end well stops it, and is no error: see `outcome`. An error is the
 * check's. */
gtally_status gtally_sequential_test_run(gtally_sequential_test *test, gtally_error *error);

/* Whether more pairs of runs would change nothing. */
bool gtally_is_decided(const gtally_judgement *judgement, uint32_t pairs);

/* Closes the runs, after which the writers can be saved and the verdict must not be read. */
void gtally_sequential_test_close(gtally_sequential_test *test);

#endif
