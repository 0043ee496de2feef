/* Checking an adapter's counters against work whose answers are known. */
#ifndef GTALLY_SELFTEST_SELFTEST_H
#define GTALLY_SELFTEST_SELFTEST_H

#include "launch/launcher.h"
#include "util/finding.h"

#include <gputally/adapter.h>

/* `index` is the adapter's in gtally_adapters_list. A wrong answer is a finding, not an error. It
 * ends early once the launcher has been interrupted. */
gtally_status gtally_selftest(gtally_launcher *launcher, gtally_adapter *adapter, uint32_t index,
                              gtally_finding_callback report, void *user_data, gtally_error *error);

#endif
