/* The environment variables that put the inspecting layer into a program. */
#ifndef GTALLY_ANALYSIS_INSPECTOR_SETUP_H
#define GTALLY_ANALYSIS_INSPECTOR_SETUP_H

#include "analysis/environment.h"

#include <gputally/abi/status.h>

/* It lies beneath the measuring layer and above those that the user names. `folder` is absolute,
 * and not one that the measuring layer writes to; with NULL the tool's notes are dropped. */
gtally_status gtally_inspector_enable(gtally_environment *environment, const char *tool,
                                      const char *folder, gtally_error *error);

#endif
