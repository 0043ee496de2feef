/* What the files that a process has mapped say of its use of the GPU. Reading them holds up its own
 * calls of mmap for a moment. Any thread. */
#ifndef GTALLY_LAUNCH_WATCH_MAPPINGS_H
#define GTALLY_LAUNCH_WATCH_MAPPINGS_H

#include "launch/watch/other_apis.h"

#include <stdbool.h>

typedef struct gtally_mappings {
    gtally_driver_set drivers;
    gtally_driver_set drivers_at_work;
    gtally_other_apis others;
    bool has_loader;
    bool has_layer;    /* either of ours */
    bool has_handover; /* records in memory, as records/handover.h has them */
    char records[48];  /* the name of the file that it writes in the folder, or empty */
} gtally_mappings;

/* `folder` is the one for records. False with errno set, and `mappings` unchanged. */
bool gtally_mappings_read(pid_t process, const char *folder, gtally_mappings *mappings);

#endif
