/* A run's pipelines get their names when it is opened, since a name depends on all the others: of
 * every process, pass and repeat, and of every run that was merged. */
#ifndef GTALLY_RUN_READ_NAMING_H
#define GTALLY_RUN_READ_NAMING_H

#include "run/run.h"

/* Once the pipelines are loaded. */
gtally_status gtally_run_name_pipelines(gtally_run *run, gtally_error *error);

#endif
