/* The APIs other than Vulkan, as they show from outside a process. Any thread. */
#ifndef GTALLY_LAUNCH_WATCH_OTHER_APIS_H
#define GTALLY_LAUNCH_WATCH_OTHER_APIS_H

#include "launch/watch/drivers.h"
#include "util/environment.h"

#include <gputally/abi/status.h>

/* What a process's mapped files say. Starts zeroed. */
typedef struct gtally_other_apis {
    const char *name;        /* of one that it has loaded, or NULL */
    uint32_t opencl_drivers; /* a bit for each */
    bool has_opencl_kernel;  /* a file that a driver maps only to run one */
    bool has_opencl_layer;
} gtally_other_apis;

void gtally_other_apis_take_file(gtally_other_apis *apis, const char *path);

/* Whether it has an OpenCL driver without our layer, though `given`, the environment that the
 * program was started with, asks for that. */
bool gtally_lacks_opencl_layer(const gtally_other_apis *apis, const gtally_environment *given);

/* Unless `has_opencl_kernel` is set, another API's work may look the same. */
bool gtally_opencl_seems_at_work(const gtally_other_apis *apis, pid_t process);

/* A clause that starts "it", with the remedy. `own` is the process's environment. */
void gtally_explain_opencl_layer(const gtally_environment *own, const gtally_environment *given,
                                 gtally_error *reason);

#endif
