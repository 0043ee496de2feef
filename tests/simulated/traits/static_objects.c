/* Has a static object, made at the third submit as C++ makes one at its first use. Its destructor
 * is an exit handler, after which the driver must not be asked about fences. */
#include "simulated/driver/trait.h"

#include <stdatomic.h>
#include <stdlib.h>

static struct {
    SIM_NEXT(QueueSubmit);
    SIM_NEXT(GetFenceStatus);
} next;

static atomic_int submit_count;
static atomic_bool is_destroyed;

static void destroy(void)
{
    is_destroyed = true;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    if (++submit_count == 3)
        atexit(destroy);
    return next.QueueSubmit(queue, count, infos, fence);
}

static VkResult get_fence_status(VkDevice device, VkFence fence)
{
    if (is_destroyed)
        sim_violation("vkGetFenceStatus came after the driver's exit handler");
    return next.GetFenceStatus(device, fence);
}

static const sim_hook hooks[] = {
    SIM_HOOK(QueueSubmit, submit),
    SIM_HOOK(GetFenceStatus, get_fence_status),
    {0},
};

const sim_trait sim_static_objects_trait = {.variable = "GTALLY_SIM_STATIC_OBJECTS",
                                            .hooks = hooks};
