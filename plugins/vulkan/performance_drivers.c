#include "performance_drivers.h"

#include <gputally/abi/helpers.h>
#include <vulkan/vulkan_core.h>

/* A query takes up to a few kilobytes. */
enum { USUAL_QUERIES = 1 << 15 };

static const performance_driver drivers[] = {
    {VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, USUAL_QUERIES,
     "perf.* counters need root, or 'sysctl dev.i915.perf_stream_paranoid=0' (with the kernel's xe "
     "driver, 'sysctl dev.xe.observation_paranoid=0')"},
    /* With perfcraw it offers only counters of a whole command buffer. */
    {VK_DRIVER_ID_MESA_TURNIP, USUAL_QUERIES,
     "perf.* counters need TU_DEBUG=perfc in the environment, without perfcraw"},
    /* It makes a kernel monitor and a sync object for each query. */
    {VK_DRIVER_ID_MESA_V3DV, 1 << 11, NULL},
};

const performance_driver *performance_driver_of(uint32_t id)
{
    static const performance_driver other = {.shared_queries = USUAL_QUERIES};
    for (size_t i = 0; i < GTALLY_COUNT_OF(drivers); i++) {
        if (drivers[i].id == id)
            return &drivers[i];
    }
    return &other;
}
