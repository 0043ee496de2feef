/* Checking an adapter's counters against work whose answers are known. */
#ifndef GTALLY_SELFTEST_SELFTEST_H
#define GTALLY_SELFTEST_SELFTEST_H

#include "launch/launcher.h"
#include "util/finding.h"

#include <gputally/adapter.h>

typedef struct gtally_selftest_params {
    gtally_launcher *launcher;
    gtally_adapter *adapter;
    uint32_t adapter_index; /* in gtally_adapters_list */
    const char *work;       /* a shell pattern for the scenarios to run */
    /* "NAME=value" for a variable that asks for a route, as this process had it when it opened the
     * adapter. With no value the routes are the default ones. NULL if there is no such variable. */
    const char *route_setting;
    gtally_finding_callback report;
    void *user_data;
} gtally_selftest_params;

/* A wrong answer is a finding, not an error. It ends early once the launcher has been interrupted.
 */
gtally_status gtally_selftest(const gtally_selftest_params *params, gtally_error *error);

/* Whether a shell pattern names any scenario. */
bool gtally_selftest_has_work(const char *pattern);

#endif
