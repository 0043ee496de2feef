/* The files of --start and --stop, over several launches. One that a launch leaves behind is stale
 * in the next, where it fires only once it changes. No file of the user's is ever removed. */
#ifndef GTALLY_LAUNCH_TRIGGER_FILES_H
#define GTALLY_LAUNCH_TRIGGER_FILES_H

#include "launch/layer_setup.h"
#include "records/settings.h"

typedef struct gtally_trigger_files {
    gtally_trigger start;
    gtally_trigger stop;
} gtally_trigger_files;

/* Before a launch: notes which are stale, and tells the layer. */
void gtally_trigger_files_arm(const gtally_layer_options *options, gtally_trigger_files *files,
                              gtally_environment *environment);

/* After it: fails if a stale one never fired, so that this launch had another window. */
gtally_status gtally_trigger_files_check(const gtally_trigger_files *files, gtally_error *error);

#endif
