/* Loses the device at the Nth submit that has a command buffer, counted from 1. That submit never
 * runs; those before it finish, and their fences stay signalled. */
#include "simulated/driver/trait.h"

#include <stdatomic.h>

#define VARIABLE "GTALLY_SIM_LOSE_AT_SUBMIT"

typedef struct fate {
    atomic_int submits;
    atomic_bool lost;
} fate;

static struct {
    SIM_NEXT(QueueSubmit);
    SIM_NEXT(QueueSubmit2);
    SIM_NEXT(QueueWaitIdle);
    SIM_NEXT(DeviceWaitIdle);
    SIM_NEXT(WaitForFences);
    SIM_NEXT(GetFenceStatus);
    SIM_NEXT(GetEventStatus);
    SIM_NEXT(WaitSemaphores);
    SIM_NEXT(GetQueryPoolResults);
} next;

static sim_table fates; /* by device */

static void add_fate(sim_device *device, const VkDeviceCreateInfo *info)
{
    (void)info;
    sim_table_add(&fates, device, sizeof(fate));
}

static void remove_fate(sim_device *device)
{
    sim_table_remove(&fates, device);
}

static fate *fate_of(const void *handle)
{
    return sim_table_find(&fates, sim_device_of(handle));
}

/* False when the submit must not run, with what to tell its caller. */
static bool survives(VkQueue queue, bool has_commands, VkResult *result)
{
    fate *device = fate_of(queue);
    *result = VK_ERROR_DEVICE_LOST;
    if (device->lost)
        return false;
    if (!has_commands || ++device->submits != sim_setting(VARIABLE, 0))
        return true;
    sim_finish(sim_device_of(queue));
    device->lost = true;
    if (sim_setting("GTALLY_SIM_LOSE_SILENTLY", 0))
        *result = VK_SUCCESS;
    return false;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    bool has_commands = false;
    for (uint32_t i = 0; i < count; i++)
        has_commands |= infos[i].commandBufferCount > 0;
    VkResult result;
    return survives(queue, has_commands, &result) ? next.QueueSubmit(queue, count, infos, fence)
                                                  : result;
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    bool has_commands = false;
    for (uint32_t i = 0; i < count; i++)
        has_commands |= infos[i].commandBufferInfoCount > 0;
    VkResult result;
    return survives(queue, has_commands, &result) ? next.QueueSubmit2(queue, count, infos, fence)
                                                  : result;
}

static VkResult wait_for_queue(VkQueue queue)
{
    return fate_of(queue)->lost ? VK_ERROR_DEVICE_LOST : next.QueueWaitIdle(queue);
}

static VkResult wait_for_device(VkDevice device)
{
    return fate_of(device)->lost ? VK_ERROR_DEVICE_LOST : next.DeviceWaitIdle(device);
}

/* What a lost device has not finished, it never will. */
static VkResult unless_lost(bool lost, VkResult result)
{
    return lost && result != VK_SUCCESS ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout_ns)
{
    const bool lost = fate_of(device)->lost;
    return unless_lost(lost, next.WaitForFences(device, count, fences, all, lost ? 0 : timeout_ns));
}

static VkResult get_fence_status(VkDevice device, VkFence fence)
{
    const bool lost = fate_of(device)->lost;
    return unless_lost(lost, next.GetFenceStatus(device, fence));
}

static VkResult get_event_status(VkDevice device, VkEvent event)
{
    const bool lost = fate_of(device)->lost;
    const VkResult result = next.GetEventStatus(device, event);
    return lost && result != VK_EVENT_SET ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult wait_for_semaphores(VkDevice device, const VkSemaphoreWaitInfo *info,
                                    uint64_t timeout_ns)
{
    const bool lost = fate_of(device)->lost;
    return unless_lost(lost, next.WaitSemaphores(device, info, lost ? 0 : timeout_ns));
}

static VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t bytes, void *data, VkDeviceSize stride, VkQueryResultFlags flags)
{
    if (fate_of(device)->lost)
        return VK_ERROR_DEVICE_LOST;
    return next.GetQueryPoolResults(device, pool, first, count, bytes, data, stride, flags);
}

static const sim_hook hooks[] = {
    SIM_HOOK(QueueSubmit, submit),
    SIM_HOOK(QueueSubmit2, submit2),
    SIM_HOOK(QueueWaitIdle, wait_for_queue),
    SIM_HOOK(DeviceWaitIdle, wait_for_device),
    SIM_HOOK(WaitForFences, wait_for_fences),
    SIM_HOOK(GetFenceStatus, get_fence_status),
    SIM_HOOK(GetEventStatus, get_event_status),
    SIM_HOOK(WaitSemaphores, wait_for_semaphores),
    SIM_HOOK(GetQueryPoolResults, get_results),
    {0},
};

const sim_trait sim_device_loss_trait = {
    .variable = VARIABLE,
    .hooks = hooks,
    .device_created = add_fate,
    .device_destroyed = remove_fate,
};
