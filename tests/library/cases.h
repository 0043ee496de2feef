/* The cases of the suite for saving, reading and checking runs from C, and what they share. */
#ifndef TESTS_LIBRARY_CASES_H
#define TESTS_LIBRARY_CASES_H

#include "session/host.h"
#include "support/drivers.h"
#include "support/rows.h"
#include "support/suite.h"

/* On the simulated driver's scripted clock. */
enum { DISPATCH_NS = 1000000 };

/* A host on that driver, whose plan takes two passes: gpu.time, and compute.invocations. */
test_host *library_host(void);

/* An ended session that has run. Sample i has `dispatches[i]` dispatches of one workgroup. */
gtally_session *library_measure(test_host *host, const uint32_t *dispatches, uint32_t count);

typedef struct library_row {
    char label[64];
    uint64_t count;
    bool is_cpu_zone;
    gtally_value zone_time_ns;
    gtally_value values[2];
} library_row;

typedef struct library_rows {
    library_row items[16];
    int count;
} library_rows;

library_rows library_read(gtally_run *run, gtally_reading_params params);
gtally_run *library_open(const char *path);

void library_add_saving(Suite *suite);
void library_add_reading(Suite *suite);
void library_add_checking(Suite *suite);

#endif
