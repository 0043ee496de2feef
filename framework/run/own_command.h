/* The command line of a program that writes its own run. */
#ifndef GTALLY_RUN_OWN_COMMAND_H
#define GTALLY_RUN_OWN_COMMAND_H

#include "run/store/store.h"

/* Such a program is told where its runs are, which makes it no other workload. So this puts "RUN"
 * in the stored command for each argument, or option's value, that is `path` or ends in .gtally. */
void gtally_drop_runs_from_command(gtally_store *store, const char *path);

#endif
