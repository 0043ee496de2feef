/* The environment variables that put the inspector layer into a program. */
#ifndef GTALLY_LAUNCH_INSPECTOR_SETUP_H
#define GTALLY_LAUNCH_INSPECTOR_SETUP_H

#include "launch/adapter_plans.h"
#include "util/environment.h"

#include <gputally/abi/status.h>

/* It lies beneath the profiler layer and above those that the user names. `folder` is absolute,
 * and not one that the profiler layer writes to; with NULL the tool's notes are dropped. */
gtally_status gtally_inspector_enable(gtally_environment *environment, const char *tool,
                                      const char *folder, gtally_error *error);

/* Enables it if the pass counts executed SPIR-V. It would slow the other passes of a rotation. */
gtally_status gtally_inspector_enable_for_pass(gtally_environment *environment,
                                               const gtally_adapter_plans *plans, uint32_t pass,
                                               bool rotates, gtally_error *error);

#endif
