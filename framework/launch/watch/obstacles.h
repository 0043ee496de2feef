/* Why a layer is not recording in a process, worked out from outside while that lives. */
#ifndef GTALLY_LAUNCH_WATCH_OBSTACLES_H
#define GTALLY_LAUNCH_WATCH_OBSTACLES_H

#include "launch/watch/mappings.h"
#include "launch/watch/proc.h"
#include "util/environment.h"

#include <gputally/abi/status.h>

typedef struct gtally_obstacle {
    bool is_chosen;      /* the user has switched the layer off for this process */
    gtally_error reason; /* a clause that starts "it", with the remedy */
} gtally_obstacle;

/* `given` is the environment that the program was started with. False, with `obstacle` unchanged,
 * if the process ended meanwhile. */
bool gtally_obstacle_find(pid_t process, const gtally_proc_status *status,
                          const gtally_mappings *mappings, const gtally_environment *given,
                          gtally_obstacle *obstacle);

/* The same for OpenCL's layer. */
bool gtally_opencl_obstacle_find(pid_t process, const gtally_environment *given,
                                 gtally_obstacle *obstacle);

#endif
