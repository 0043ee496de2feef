#include "launch/watch/other_apis.h"

#include "launch/watch/proc.h"
#include "util/error.h"

#include <fnmatch.h>
#include <gputally/abi/events.h>
#include <stdlib.h>
#include <string.h>

#define OPENCL_LAYERS "OPENCL_LAYERS"
#define OPENCL_LAYER_SIGN "/memfd:gputally-opencl*" /* which the plugin maps once it is a layer */

/* In its cache: the program's hash, the kernel, and the size of a work-group. */
#define POCL_KERNEL "*/[A-Z][A-Z]/*/*/[0-9]*-[0-9]*-[0-9]*/*.so"

static const struct {
    const char *library;
    const char *api;
} libraries[] = {
    {"libcuda.so*", "CUDA"},    {"libOpenCL.so*", "OpenCL"},
    {"libamdhip64.so*", "HIP"}, {"libze_loader.so*", "Level Zero"},
    {"libGLX_*.so*", "OpenGL"}, {"libEGL_*.so*", "OpenGL"},
};

static bool has_drm_work(pid_t process)
{
    return gtally_probe_drm(process) == GTALLY_DRIVERS_WORKED;
}

/* Each context has this thread. */
static bool has_nvidia_context(pid_t process)
{
    return gtally_has_thread(process, "cuda-EvtHandlr");
}

static bool has_kfd_queue(pid_t process)
{
    char folder[64];
    snprintf(folder, sizeof folder, "/sys/class/kfd/kfd/proc/%d/queues", (int)process);
    gtally_number_list queues = {0};
    gtally_proc_list(folder, &queues);
    free(queues.items);
    return queues.count;
}

static const struct {
    const char *library;
    bool (*probe)(pid_t process);
} opencl_drivers[] = {
    {"libpocl.so*", NULL},
    {"libnvidia-opencl.so*", has_nvidia_context},
    {"libamdocl64.so*", has_kfd_queue},
    {"libigdrcl*.so*", has_drm_work},
    {"libRusticlOpenCL.so*", has_drm_work},
    {"libMesaOpenCL.so*", has_drm_work},
};

void gtally_other_apis_take_file(gtally_other_apis *apis, const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    apis->has_opencl_layer |= fnmatch(OPENCL_LAYER_SIGN, path, 0) == 0;
    apis->has_opencl_kernel |= fnmatch(POCL_KERNEL, path, 0) == 0;
    for (size_t i = 0; !apis->name && i < GTALLY_COUNT_OF(libraries); i++) {
        if (fnmatch(libraries[i].library, name, 0) == 0)
            apis->name = libraries[i].api;
    }
    for (size_t i = 0; i < GTALLY_COUNT_OF(opencl_drivers); i++) {
        if (fnmatch(opencl_drivers[i].library, name, 0) == 0)
            apis->opencl_drivers |= 1U << i;
    }
}

bool gtally_lacks_opencl_layer(const gtally_other_apis *apis, const gtally_environment *given)
{
    return apis->opencl_drivers && !apis->has_opencl_layer &&
           gtally_environment_get(given, GTALLY_EVENT_SINK_VARIABLE) &&
           gtally_environment_get(given, OPENCL_LAYERS);
}

bool gtally_opencl_seems_at_work(const gtally_other_apis *apis, pid_t process)
{
    bool is_at_work = apis->has_opencl_kernel;
    for (size_t i = 0; !is_at_work && i < GTALLY_COUNT_OF(opencl_drivers); i++)
        is_at_work = (apis->opencl_drivers >> i & 1U) && opencl_drivers[i].probe &&
                     opencl_drivers[i].probe(process);
    return is_at_work;
}

void gtally_explain_opencl_layer(const gtally_environment *own, const gtally_environment *given,
                                 gtally_error *reason)
{
    static const char *const needed[] = {OPENCL_LAYERS, GTALLY_EVENT_SINK_VARIABLE};
    for (size_t i = 0; i < GTALLY_COUNT_OF(needed); i++) {
        const char *value = gtally_environment_get(own, needed[i]);
        if (!value || !strstr(value, gtally_environment_get(given, needed[i]))) {
            gtally_error_format(reason,
                                "it was started %s %s; pass on " OPENCL_LAYERS
                                " and the variables that start with GPUTALLY_, or put gputally "
                                "inside the command that sets its environment",
                                value ? "with another" : "without", needed[i]);
            return;
        }
    }
    gtally_error_format(reason,
                        "it loaded no OpenCL layer; have it use ocl-icd 2.3 or Khronos's loader, "
                        "as with LD_PRELOAD of the system's libOpenCL.so.1");
}
