/* The new run's figures, for the services that keep a history of benchmarks. docs/trend.md says
 * which figures, and under what names. */
#ifndef GTALLY_REPORT_CHECK_TRACKERS_H
#define GTALLY_REPORT_CHECK_TRACKERS_H

#include "compare/check/judgement.h"

#include <stdio.h>

typedef enum gtally_tracker {
    GTALLY_TRACKER_GITHUB,    /* github-action-benchmark's tool customSmallerIsBetter */
    GTALLY_TRACKER_BENCHER,   /* Bencher Metric Format, version 1 */
    GTALLY_TRACKER_BENCHER_V0 /* A project of Bencher's reads one version, and refuses the other. */
} gtally_tracker;

/* Whether a format's name is "github-benchmark", "bencher" or "bencher-v0"; if so, whose it is. */
bool gtally_is_tracker_format(const char *format, gtally_tracker *tracker);

gtally_status gtally_print_for_tracker(const gtally_judgement *judgement, gtally_tracker tracker,
                                       FILE *out, gtally_error *error);

#endif
