#include "vulkan/layer_common/replay.h"

#include <gputally/abi/helpers.h>

/* What signalled it may be another process, which is not replayed. */
static const uint64_t patience_ns = 5 * GTALLY_NS_PER_S;

static void catch_up(const gtally_device *device, VkSemaphore semaphore)
{
    static _Thread_local VkSemaphore never_signalled;
    const uint64_t seen = gtally_replay_guide_next_poll(device->replay);
    const VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .semaphoreCount = 1,
                                      .pSemaphores = &semaphore,
                                      .pValues = &seen};
    const uint64_t timeout_ns = semaphore == never_signalled ? 0 : patience_ns;
    if (!seen)
        return;
    if (device->beneath.WaitSemaphores(device->handle, &wait, timeout_ns) == VK_TIMEOUT)
        never_signalled = semaphore;
    else if (semaphore == never_signalled)
        never_signalled = VK_NULL_HANDLE;
}

VkResult gtally_read_semaphore(const gtally_device *device, VkSemaphore semaphore, uint64_t *value)
{
    if (device->replay)
        catch_up(device, semaphore);
    return device->beneath.GetSemaphoreCounterValue(device->handle, semaphore, value);
}
