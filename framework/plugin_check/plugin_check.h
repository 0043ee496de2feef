/* The conformance suite for plugins. It runs in a child process, so a plugin that crashes, exits or
 * hangs is a finding like any other. */
#ifndef GTALLY_PLUGIN_CHECK_PLUGIN_CHECK_H
#define GTALLY_PLUGIN_CHECK_PLUGIN_CHECK_H

#include "launch/launcher.h"
#include "util/finding.h"

/* It forks, so call it while there is one thread. `timeout_ns` is for each check. */
gtally_status gtally_plugin_check(gtally_launcher *launcher, const char *path, uint64_t timeout_ns,
                                  gtally_finding_callback report, void *user_data,
                                  gtally_error *error);

#endif
